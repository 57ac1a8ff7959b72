//! Values.

use rutter_model::{DefId, Expr, ExprId, Role};

use super::{definitions, types};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" if node.text() == "_" => UNKNOWN,
        "identifier" => b.name(node),
        "selector_expression" => {
            let base = b.visit(node.field("operand"));
            b.member(base, node.field("field"))
        }
        "call_expression" => call(b, node),
        "variadic_argument" => {
            let value = b.visit(node.first());
            b.expr(Expr::Spread(value))
        }
        "composite_literal" => {
            let ty = b.visit(node.field("type"));
            let value = b.of(ty);
            let is_collection = !matches!(
                node.field("type").kind(),
                "type_identifier" | "qualified_type" | "generic_type" | "struct_type"
            );
            elements(b, node.field("body"), value, is_collection);
            value
        }
        "func_literal" => definitions::function_scope(b, DefId::NONE, node),
        "index_expression" => {
            let (base, index) = (b.visit(node.field("operand")), b.visit(node.field("index")));
            if node.role() == "function" { b.apply(base, &[index]) } else { b.index(base, &[]) }
        }
        "type_instantiation_expression" => {
            let parts = b.visit_each(node);
            parts.split_first().map_or(UNKNOWN, |(&base, args)| instantiate(b, base, args))
        }
        "type_conversion_expression" if node.field("type").is("generic_type") => {
            // `f[T](x)` reads the same as a conversion, and is far more often a call.
            let (callee, argument) = (b.visit(node.field("type")), b.visit(node.field("operand")));
            b.call(callee, &[argument])
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            b.visit(node.field("operand"));
            let ty = b.visit(node.field("type"));
            b.of(ty)
        }
        "unary_expression" => {
            let operand = b.visit(node.field("operand"));
            if node.has("<-") { b.index(operand, &[]) } else { operand }
        }
        "binary_expression" => {
            let sides = [b.visit(node.field("left")), b.visit(node.field("right"))];
            match node.field("operator").text() {
                "==" | "!=" | "<" | ">" | "<=" | ">=" => b.literal("bool"),
                "<<" | ">>" => sides[0],
                // A literal takes the type of the other side.
                _ => sides[usize::from(node.field("left").kind().ends_with("_literal"))],
            }
        }
        "slice_expression" | "parenthesized_expression" => b.visit_each(node).first().copied().unwrap_or(UNKNOWN),
        "interpreted_string_literal" | "raw_string_literal" => b.literal("string"),
        "int_literal" | "rune_literal" | "float_literal" | "iota" => b.literal("int"),
        "true" | "false" => b.literal("bool"),
        "nil" => b.null(),
        _ => types::spelled(b, node),
    }
}

/// `f[A, B]`, whose `f` the grammar takes for a type.
fn instantiate(b: &mut Builder<'_>, base: ExprId, args: &[ExprId]) -> ExprId {
    b.mark(base, Role::Value);
    b.apply(base, args)
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let function = node.field("function");
    let (callee, type_args) = (b.visit(function), b.visit_each(node.field("type_arguments")));
    let callee = b.apply(callee, &type_args);
    let args: Exprs = b.visit_each(node.field("arguments"));
    let call = b.call(callee, &args);
    match args.first() {
        Some(&ty) if matches!(function.text(), "make" | "new") => b.of(ty),
        _ => call,
    }
}

/// The braces of a literal that is like `whole`. Inner literals may leave out their type.
fn elements<'t>(b: &mut Builder<'t>, body: Node<'t>, whole: ExprId, is_collection: bool) {
    let mut element = None;
    for entry in body.children() {
        let key = entry.field("key").first();
        if key.is("identifier") && !is_collection {
            b.member(whole, key);
        } else {
            b.visit(key);
        }
        let value = entry.field("value").or(entry).first();
        if value.is("literal_value") {
            let element = *element.get_or_insert_with(|| b.index(whole, &[]));
            elements(b, value, element, false);
        } else {
            b.visit(value);
        }
    }
}
