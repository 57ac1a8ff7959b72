//! Values.

use rutter_model::{Expr, ExprId};

use super::classes::instance;
use super::functions::lambda;
use super::patterns::{case, cases, partial_function};
use super::types::{ty, with_arguments};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" | "operator_identifier" => match node.text() {
            "this" => b.this(),
            "super" => b.this_super(),
            _ => b.name(node),
        },
        "field_expression" | "stable_identifier" | "postfix_expression" => {
            let base = b.visit(node.first());
            if node.last().text() == "this" { b.of(base) } else { b.member(base, node.last()) }
        }
        "generic_function" if node.first().field("field").text() == "asInstanceOf" => {
            b.visit(node.first().first());
            let class = ty(b, node.field("type_arguments").first());
            b.of(class)
        }
        "generic_function" => {
            let function = b.visit(node.field("function"));
            with_arguments(b, function, node.field("type_arguments"))
        }
        "call_expression" => {
            let (function, list) = (node.field("function"), node.field("arguments"));
            let (callee, args) = (b.visit(function), arguments(b, list));
            if function.text() == "this" { b.implied_construct(function, callee, &args) } else { b.call(callee, &args) }
        }
        "infix_expression" => infix(b, node),
        "instance_expression" => instance(b, node),
        "lambda_expression" => lambda(b, node.fields("parameters").next().unwrap_or(node.first())),
        "colon_argument" if node.field("lambda_start").exists() => lambda(b, node.first()),
        "case_block" | "indented_cases" => partial_function(b, node),
        "catch_clause" if node.field("pattern").exists() => case(b, node, UNKNOWN),
        "match_expression" => {
            let subject = b.visit(node.field("value"));
            cases(b, node.field("body"), subject)
        }
        "if_expression" => {
            node.fields("condition").for_each(|condition| _ = b.visit(condition));
            let arms = [b.visit(node.field("consequence")), b.visit(node.field("alternative"))];
            b.union(&arms)
        }
        "ascription_expression" => {
            let (value, declared) = (b.visit(node.first()), ty(b, node.last()));
            if node.text().ends_with('*') { b.expr(Expr::Spread(value)) } else { b.typed(declared, value).0 }
        }
        "vararg" => {
            let value = b.visit(node.first());
            b.expr(Expr::Spread(value))
        }
        "tuple_expression" => {
            let items = b.visit_each(node);
            b.tuple(&items)
        }
        "parenthesized_expression" | "colon_argument" | "prefix_expression" => b.visit_last(node),
        "throw_expression" | "null_literal" | "return_expression" => {
            b.visit_children(node);
            b.null()
        }
        "string" | "interpolated_string_expression" => {
            b.visit(node.child("interpolated_string"));
            b.literal("String")
        }
        "integer_literal" => b.literal(if node.text().ends_with(['l', 'L']) { "Long" } else { "Int" }),
        "floating_point_literal" => b.literal("Double"),
        "character_literal" => b.literal("Char"),
        "boolean_literal" => b.literal("Boolean"),
        _ => b.visit_children(node),
    }
}

/// Arguments in parentheses, or the one that stands in their place.
pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    if list.exists() && !list.is("arguments") && !list.is("tuple_expression") {
        return [b.visit(list)][..].into();
    }
    let argument = |node: Node<'t>| {
        if !node.is("assignment_expression") || !node.field("left").is("identifier") {
            return b.visit(node);
        }
        let value = b.visit(node.field("right"));
        b.named_argument(node.field("left").text(), value)
    };
    list.children().map(argument).collect()
}

/// `a op b` calls a method of `a`, or of `b` if the operator ends in a colon.
fn infix<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, operator, right) = (node.field("left"), node.field("operator"), node.field("right"));
    if matches!(operator.text(), "==" | "!=" | "&&" | "||" | "eq" | "ne") {
        b.visit(left);
        b.visit(right);
        return b.literal("Boolean");
    }
    let (receiver, operand) = if operator.text().ends_with(':') { (right, left) } else { (left, right) };
    let receiver = b.visit(receiver);
    let (callee, args) = (b.member(receiver, operator), arguments(b, operand));
    b.call(callee, &args)
}
