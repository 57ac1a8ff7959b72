//! Swift. An optional is read as what it wraps.

mod calls;
mod conventions;
mod declarations;
mod expressions;
mod flow;
mod functions;
mod modules;
mod operators;
mod properties;
mod repair;
mod types;

use rutter_model::{DefId, ExprId, Span};

use crate::builder::{Builder, PRELUDE, Spanned, UNKNOWN};
use crate::errors::Signs;
use crate::tree::Node;
use crate::{Language, Level, Lexicon};

pub(super) static SWIFT: Language = Language::new("swift", || tree_sitter_swift::LANGUAGE.into(), visit)
    .level(Level::Types)
    .lexicon(Lexicon::SLASH_COMMENTS.without_single_quoted_strings())
    .error_signs(&Signs::BRACKETS)
    .conventions(&conventions::CONVENTIONS)
    .extensions(&[".swift"])
    .interpreters(&["swift"])
    .repairs(repair::RULES)
    .has_conditions()
    .prelude(include_str!("prelude.stub"));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => {
            let is_prelude = node.child("import_declaration").last().text() == PRELUDE;
            b.namespace(DefId::NONE, if is_prelude { PRELUDE } else { "" }, |b| _ = b.visit_children(node));
        }
        "import_declaration" => modules::import(b, node),
        "class_declaration" if node.has("extension") => declarations::extension(b, node),
        "class_declaration" | "protocol_declaration" => declarations::nominal(b, node),
        "enum_entry" => declarations::cases(b, node),
        "typealias_declaration" | "associatedtype_declaration" => declarations::alias(b, node),
        "function_declaration"
        | "protocol_function_declaration"
        | "init_declaration"
        | "deinit_declaration"
        | "subscript_declaration"
        | "macro_declaration" => functions::function(b, node),
        "property_declaration" | "protocol_property_declaration" => properties::declaration(b, node),
        "attribute" => return declarations::attribute(b, node),
        "statements" => return b.visit_block(node),
        "guard_statement" => flow::guard(b, node),
        "for_statement" => flow::for_loop(b, node),
        "while_statement" => _ = flow::conditional(b, node, UNKNOWN),
        "catch_block" => flow::catch(b, node),
        "control_transfer_statement" => return flow::transfer(b, node),
        "directive" | "availability_condition" | "operator_declaration" | "precedence_group_declaration" => {}
        _ if types::is_type(&node) => return types::ty(b, node),
        _ => return operators::expression(b, node, UNKNOWN),
    }
    UNKNOWN
}

/// A name without the backticks that let it be a keyword.
fn word(name: Node<'_>) -> Span {
    let is_quoted = name.text().len() > 2 && name.text().starts_with('`') && name.text().ends_with('`');
    if is_quoted { Span::new(name.start() + 1, name.end() - 1) } else { name.span() }
}
