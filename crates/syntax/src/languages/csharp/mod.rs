//! C#. A generic type is bound with its arity, as ``List`1``, since `List` is another type.

mod conventions;
mod expressions;
mod implicit;
mod members;
mod project;
mod razor;
mod repair;
mod signs;
mod statements;
mod types;

pub(super) use project::PROJECT;
pub(super) use razor::RAZOR;
use rutter_model::{Binding, BindingFlags, DefId, ExprId};

use crate::builder::{Builder, Extent, PRELUDE, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level};

pub(super) static CSHARP: Language = Language::new("csharp", || tree_sitter_c_sharp::LANGUAGE.into(), visit)
    .level(Level::Types)
    .aliases(&["c#"])
    .conventions(&conventions::CONVENTIONS)
    .error_signs(&signs::SIGNS)
    .extensions(&[".cs", ".csx"])
    .repairs(repair::RULES)
    .has_conditions()
    .prelude(concat!(include_str!("prelude.stub"), include_str!("libraries.stub")));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => file(b, node),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            let name = node.field("name");
            b.namespace(DefId::NONE, name.text(), |b| name.following().for_each(|item| _ = b.visit(item)));
        }
        "using_directive" => using(b, node),
        "class_declaration"
        | "struct_declaration"
        | "interface_declaration"
        | "record_declaration"
        | "enum_declaration" => types::declaration(b, node),
        "delegate_declaration" => members::delegate(b, node),
        "method_declaration"
        | "local_function_statement"
        | "constructor_declaration"
        | "destructor_declaration"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "indexer_declaration"
        | "property_declaration"
        | "event_declaration" => members::method(b, node),
        "field_declaration" | "event_field_declaration" => members::fields(b, node),
        "enum_member_declaration" => members::enum_member(b, node),
        "attribute" => return members::attribute(b, node),
        "preproc_if" | "preproc_elif" => node.children().skip(1).for_each(|item| _ = b.visit(item)),
        "preproc_pragma" | "goto_statement" | "extern_alias_directive" => {}
        _ => return statements::statement(b, node),
    }
    UNKNOWN
}

fn file<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = if node.first().field("name").text() == PRELUDE { PRELUDE } else { "" };
    b.namespace(DefId::NONE, name, |b| {
        node.children().filter(|item| !item.is("global_statement")).for_each(|item| _ = b.visit(item));
        // Top-level statements are the body of the program's entry point.
        if node.has("global_statement") {
            b.closure(|b| node.all("global_statement").for_each(|statement| _ = b.visit(statement)));
        }
    });
}

fn using<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let flags = if node.has("global") { BindingFlags::EXPORTED } else { BindingFlags::empty() };
    open(b, node.field("name"), node.last(), node.has("static"), flags);
}

fn open<'t>(b: &mut Builder<'t>, alias: Node<'t>, target: Node<'t>, is_static: bool, flags: BindingFlags) {
    let path = |node: Node<'t>| node.text().trim_start_matches("global::");
    if alias.exists() || is_static {
        let named = if target.is("qualified_name") && !target.field("qualifier").text().contains('<') {
            let namespace = b.namespace_at(path(target.field("qualifier")));
            types::simple_name(b, Some(namespace), target.field("name"))
        } else {
            b.outside(|b| types::ty(b, target))
        };
        return b.import(if alias.exists() { alias.text() } else { Binding::WILDCARD }, named, Extent::Block, flags);
    }
    // Inside a namespace, the path may start from that one or from any around it.
    let mut around = b.namespace_path();
    loop {
        let full = b.compose(&[&around, if around.is_empty() { "" } else { "." }, path(target)]);
        let namespace = b.namespace_at(full);
        b.import(Binding::WILDCARD, namespace, Extent::Block, flags);
        if around.is_empty() {
            break;
        }
        around.truncate(around.rfind('.').unwrap_or(0));
    }
}
