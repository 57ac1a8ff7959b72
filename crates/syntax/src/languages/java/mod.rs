//! Java. A file's contents are members of its package.

mod conventions;
mod definitions;
mod expressions;
mod repair;
mod signs;
mod statements;
mod types;

use rutter_model::{Binding, BindingFlags, DefId, ExprId};

use super::jvm;
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level};

pub(super) static JAVA: Language = Language::new("java", || tree_sitter_java::LANGUAGE.into(), visit)
    .level(Level::Types)
    .conventions(&conventions::CONVENTIONS)
    .error_signs(&signs::SIGNS)
    .extensions(&[".java"])
    .repairs(repair::RULES)
    .family(jvm::FAMILY);

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => {
            let package = jvm::dotted(b, &jvm::identifiers(node.child("package_declaration").last()));
            b.namespace(DefId::NONE, package, |b| _ = b.visit_children(node));
        }
        "package_declaration" | "break_statement" | "continue_statement" => {}
        "import_declaration" => import(b, node),
        "module_declaration" => module(b, node),
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => definitions::class(b, node),
        "method_declaration"
        | "annotation_type_element_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration" => definitions::method(b, node),
        "field_declaration" | "constant_declaration" => definitions::fields(b, node),
        "enum_constant" => definitions::enum_constant(b, node),
        "local_variable_declaration" => statements::locals(b, node),
        // An initialiser is code, whose variables are no fields.
        "block" if b.in_type() => _ = b.closure(|b| _ = b.visit_children(node)),
        "block" | "for_statement" | "try_with_resources_statement" => _ = b.visit_block(node),
        "enhanced_for_statement" => statements::for_each(b, node),
        "resource" if node.field("name").exists() => statements::resource(b, node.field("type"), node),
        "catch_clause" => statements::catch(b, node),
        "switch_expression" => return statements::switch(b, node),
        "labeled_statement" => _ = b.visit(node.last()),
        "return_statement" => {
            let value = b.visit(node.first());
            jvm::keep_view(b, value);
            b.returns(value);
        }
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}

fn import<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (parts, is_wildcard) = (jvm::identifiers(node), node.has("asterisk"));
    let members = usize::from(!is_wildcard) + usize::from(node.has("static"));
    let target = jvm::imported(b, &parts, parts.len().saturating_sub(members));
    let name = if is_wildcard { Binding::WILDCARD } else { parts.last().map_or("", |name| name.text()) };
    b.import(name, target, Extent::Block, BindingFlags::empty());
}

/// The services that `module-info.java` names are its only uses of the project's code.
fn module<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let is_service = |directive: &Node<'_>| directive.has("provides") || directive.has("uses");
    for class in node.field("body").children().filter(is_service).flat_map(Node::children) {
        let parts = jvm::identifiers(class);
        match parts[..] {
            [imported] => _ = b.type_name(imported),
            _ => _ = jvm::imported(b, &parts, parts.len().saturating_sub(1)),
        }
    }
}
