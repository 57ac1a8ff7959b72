//! Kotlin. Its prelude serves Java and Scala too.

mod annotations;
mod classes;
mod expressions;
mod flow;
mod functions;
mod mask;
mod operators;
mod repair;
mod signs;
mod types;

use rutter_model::{Binding, BindingFlags, DefId, ExprId};

use super::jvm;
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level};

pub(super) static KOTLIN: Language = Language::new("kotlin", || tree_sitter_kotlin_ng::LANGUAGE.into(), visit)
    .level(Level::Types)
    .error_signs(&signs::SIGNS)
    .extensions(&[".kt", ".kts"])
    .repairs(repair::RULES)
    .interpreters(&["kotlin"])
    .mask(mask::mask)
    .expand(annotations::detach)
    .family(jvm::FAMILY)
    .prelude(concat!(include_str!("prelude.stub"), include_str!("libraries.stub")));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => {
            let package = jvm::dotted(b, &jvm::identifiers(node.child("package_header")));
            b.namespace(DefId::NONE, package, |b| {
                node.children().filter(|&item| !annotations::is_detached(item)).for_each(|item| _ = b.visit(item))
            });
        }
        _ if annotations::is_detached(node) => return annotations::detached(b, node),
        "package_header" => {}
        "import" => import(b, node),
        "class_declaration" | "object_declaration" => classes::class(b, node),
        "companion_object" => classes::companion(b, node),
        "object_literal" => return b.class(DefId::NONE, |b| classes::contents(b, node)),
        "enum_entry" => classes::enum_entry(b, node),
        "type_alias" => classes::type_alias(b, node),
        "function_declaration" | "secondary_constructor" => functions::function(b, node),
        "property_declaration" => functions::property(b, node),
        "anonymous_initializer" => _ = b.closure(|b| _ = b.visit_children(node)),
        "block" => return b.visit_block(node),
        "for_statement" => flow::for_loop(b, node),
        "catch_block" => return flow::catch(b, node),
        "if_expression" => return flow::conditional(b, node),
        "when_expression" => return flow::when(b, node),
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}

fn import<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (parts, is_wildcard) = (jvm::identifiers(node.first()), node.has("*"));
    let target = jvm::imported(b, &parts, parts.len().saturating_sub(usize::from(!is_wildcard)));
    let name = if is_wildcard { Binding::WILDCARD } else { node.child("identifier").or(node.first().last()).text() };
    b.import(name, target, Extent::Block, BindingFlags::empty());
}
