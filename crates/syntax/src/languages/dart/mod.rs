//! Dart. A nullable type is the type itself.
//!
//! The grammar gives most expressions, types and members no node of their own, but a run of siblings. Each is known here by
//! its first node.

mod classes;
mod conventions;
mod expressions;
mod flow;
mod functions;
mod generics;
mod libraries;
mod members;
mod patterns;
mod repair;
mod selectors;
mod types;

use rutter_model::ExprId;

pub(super) use self::conventions::PUBSPEC;
use crate::builder::{Builder, UNKNOWN};
use crate::errors::Signs;
use crate::tree::Node;
use crate::{Language, Level};

pub(super) static DART: Language = Language::new("dart", || arborium_dart::language().into(), visit)
    .level(Level::Types)
    .error_signs(&Signs::BRACKETS.with_single_quotes())
    .conventions(&conventions::CONVENTIONS)
    .extensions(&[".dart"])
    .interpreters(&["dart"])
    .expand(generics::blank)
    .repairs(repair::RULES)
    .had_bare_definitions(true)
    .prelude(include_str!("prelude.stub"));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => members::all(b, node),
        "import_or_export" => libraries::import(b, node.first()),
        "part_directive" | "part_of_directive" | "library_name" => libraries::part(b, node),
        "class_definition" | "mixin_declaration" | "enum_declaration" | "extension_type_declaration" => {
            classes::class(b, node)
        }
        "extension_declaration" => classes::extension(b, node),
        "enum_constant" => classes::constant(b, node),
        "type_alias" => classes::alias(b, node),
        "annotation" => return selectors::annotation(b, node),
        "lambda_expression" => members::local_function(b, node),
        "initialized_variable_definition" => flow::variables(b, node),
        "pattern_variable_declaration" | "pattern_assignment" => patterns::declaration(b, node),
        "block" => return b.visit_block(node),
        "if_statement" | "if_element" | "while_statement" => return flow::conditional(b, node),
        "for_statement" | "for_element" => return flow::for_loop(b, node),
        "switch_statement" | "switch_expression" => return flow::switch(b, node),
        "try_statement" => flow::try_statement(b, node),
        "return_statement" => {
            let result = selectors::value(b, node.first());
            b.returns(result);
        }
        "break_statement" | "continue_statement" | "symbol_literal" | "label" => {}
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}
