//! Values.

use rutter_model::{CompoundKind, Expr, ExprId, LiteralKind};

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
            let (value, class) = (b.visit(node.first().first()), ty(b, node.field("type_arguments").first()));
            let like = b.of(class);
            b.cast(value, like)
        }
        "generic_function" => {
            let function = b.visit(node.field("function"));
            with_arguments(b, function, node.field("type_arguments"))
        }
        "call_expression" => {
            let (function, list) = (node.field("function"), node.field("arguments"));
            let (callee, args) = (b.visit(function), arguments(b, list));
            if function.is("identifier") && function.text() != "this" {
                let is_target = node.role() == "left" && node.parent().is("assignment_expression");
                b.implicit_invocation(callee, if is_target { "update" } else { "apply" }, None, function.end());
            }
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
            b.either(&arms)
        }
        "ascription_expression" => {
            let (value, declared) = (b.visit(node.first()), ty(b, node.last()));
            if node.text().ends_with('*') { b.expr(Expr::Spread(value)) } else { b.typed(declared, value).0 }
        }
        "vararg" => b.spread(node, node.first()),
        "tuple_expression" => {
            let items = b.visit_each(node);
            let like = b.tuple(&items);
            b.compound(CompoundKind::List, &items, like)
        }
        "assignment_expression" => {
            let (target, value) = (node.field("left"), b.visit(node.field("right")));
            let place = b.visit(target);
            // `a(i) = v` calls `update`.
            if !target.is("call_expression") {
                b.assign(place, value);
            }
            UNKNOWN
        }
        "prefix_expression" => {
            let operand = b.visit_last(node);
            b.implicit_call(
                operand,
                b.compose(&["unary_", node.text().get(..1).unwrap_or_default()]),
                None,
                node.end(),
            );
            b.operation(&[operand], operand)
        }
        "parenthesized_expression" | "colon_argument" => b.visit_last(node),
        "throw_expression" | "return_expression" => {
            b.visit_children(node);
            b.null()
        }
        "null_literal" => b.null_literal(node),
        "string" => b.string_literal(node.between_quotes(), "String"),
        "interpolated_string_expression" => interpolated(b, node),
        "integer_literal" => {
            b.token_literal(LiteralKind::Number, node, if node.text().ends_with(['l', 'L']) { "Long" } else { "Int" })
        }
        "floating_point_literal" => b.token_literal(LiteralKind::Number, node, "Double"),
        "character_literal" => b.string_literal(node.between_quotes(), "Char"),
        "boolean_literal" => b.token_literal(LiteralKind::Bool, node, "Boolean"),
        _ => b.visit_children(node),
    }
}

fn interpolated<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (string, like) = (node.child("interpolated_string"), b.literal("String"));
    if !matches!(node.field("interpolator").text(), "s" | "f" | "raw") {
        // Any other, such as `sql`, is given the values apart from the text.
        b.visit_children(string);
        return like;
    }
    b.interpolated(string.between_quotes(), string.all("interpolation"), like, Builder::visit_last)
}

/// Arguments in parentheses, or the one that stands in their place.
pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    if list.exists() && !list.is("arguments") && !list.is("tuple_expression") {
        return [b.visit(list)][..].into();
    }
    let is_named = |node: Node<'t>| node.is("assignment_expression") && node.field("left").is("identifier");
    let name_of = |node: Node<'t>| if is_named(node) { node.field("left").text() } else { "" };
    b.arguments(list.children(), name_of, |b, node| b.visit(if is_named(node) { node.field("right") } else { node }))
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
    let call = b.call(callee, &args);
    match (operator.text(), &args[..]) {
        ("+", &[right]) => b.joined(&[receiver, right], call),
        ("+=" | "-=" | "*=" | "/=" | "++=", &[right]) => {
            b.assign(receiver, right);
            call
        }
        _ => call,
    }
}
