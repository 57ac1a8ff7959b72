//! Operands and operators.

use rutter_model::{CompoundKind, DefId, Expr, ExprId, LiteralKind};

use super::flow::{assume, name};
use super::functions::closure;
use super::selectors::{construction, extent, heads, value};
use super::types::{self, is_type, record, ty, type_in};
use crate::builder::{Builder, Exprs, Spanned, UNKNOWN};
use crate::tree::{Hole, Node};

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A repair has made one word of `.large`, which leaves its type out.
        "identifier" if node.text().starts_with('.') => b.member(UNKNOWN, node.start() + 1..node.end()),
        "identifier" | "identifier_dollar_escaped" if node.text() != "this" => name(b, node),
        "this" | "identifier_dollar_escaped" => b.this(),
        "super" => b.this_super(),
        "function_expression" => closure(b, DefId::NONE, node),
        "new_expression"
        | "const_object_expression"
        | "constructor_invocation"
        | "constructor_tearoff"
        | "qualified" => construction(b, node),
        "parenthesized_expression" | "assignable_expression" | "expression_statement" => value(b, node.first()),
        "assignment_expression" | "assignment_expression_without_cascade" => {
            let (place, assigned) = (b.visit(node.first()), value(b, node.nth(1)));
            b.expect(assigned, place);
            b.assign(place, assigned);
            b.operation(&[assigned], place)
        }
        "unary_expression" | "postfix_expression" => {
            let operand = each(b, node).pop().unwrap_or(UNKNOWN);
            match node.has("assignable_expression") {
                true => b.update(operand),
                false if node.has("prefix_operator") => b.operation(&[operand], operand),
                false => operand,
            }
        }
        "await_expression" => {
            let future = value(b, node.first());
            let awaited = b.unwrap(future, "__await");
            b.cast(future, awaited)
        }
        "type_cast_expression" => {
            let (given, declared) = (value(b, node.first()), ty(b, type_in(node.last())));
            let like = b.of(declared);
            b.cast(given, like)
        }
        "conditional_expression" => {
            if let [condition, then, otherwise] = heads(node).collect::<Vec<_>>()[..] {
                assume(b, condition, true, then.start()..otherwise.start());
                assume(b, condition, false, otherwise.start()..node.end());
            }
            let parts = each(b, node);
            b.either(parts.get(1..).unwrap_or_default())
        }
        "if_null_expression" => {
            let arms = each(b, node);
            b.either(&arms)
        }
        "logical_and_expression" | "logical_or_expression" => {
            for side in heads(node) {
                assume(b, side, node.is("logical_and_expression"), extent(side).end..node.end());
            }
            each(b, node);
            b.literal("bool")
        }
        "type_test_expression" => {
            each(b, node);
            b.literal("bool")
        }
        "equality_expression" | "relational_expression" => {
            // A comparison with null runs no method.
            let operator = operators(node).next().filter(|_| !node.has("null_literal"));
            if let ([left, right], Some(operator)) = (&each(b, node)[..], operator) {
                let method = if operator.text() == "!=" { "==" } else { operator.text() };
                b.implicit_call(*left, method, Some(&[*right]), operator.start());
            }
            b.literal("bool")
        }
        "additive_expression" | "multiplicative_expression" => arithmetic(b, node),
        "throw_expression" | "throw_expression_without_cascade" | "rethrow_expression" => {
            each(b, node);
            b.null()
        }
        "list_literal" | "set_or_map_literal" => collection(b, node),
        "pair" => match each(b, node)[..] {
            [key, held] => b.entry(key, held),
            _ => UNKNOWN,
        },
        "spread_element" => {
            let all = value(b, node.first());
            b.expr(Expr::Spread(all))
        }
        "record_literal" => record_literal(b, node),
        "string_literal" => string(b, node),
        "decimal_integer_literal" | "hex_integer_literal" => b.token_literal(LiteralKind::Number, node, "int"),
        "decimal_floating_point_literal" => b.token_literal(LiteralKind::Number, node, "double"),
        "true" | "false" => b.token_literal(LiteralKind::Bool, node, "bool"),
        "null_literal" => b.null_literal(node),
        _ if is_type(&node) => ty(b, node),
        // The rest of a type.
        "type_identifier" | "type_arguments" => UNKNOWN,
        _ => {
            each(b, node);
            UNKNOWN
        }
    }
}

/// The value of each expression among the children of `node`.
pub(super) fn each<'t>(b: &mut Builder<'t>, node: Node<'t>) -> Exprs {
    heads(node).map(|head| value(b, head)).collect()
}

fn arithmetic<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let operands = each(b, node);
    let Some((&first, rest)) = operands.split_first() else { return UNKNOWN };
    let like = operators(node).zip(rest).fold(first, |left, (operator, &right)| {
        b.implicit_call(left, operator.text(), Some(&[right]), operator.start());
        b.implied_call(left, operator.text(), &[right])
    });
    if operators(node).all(|it| it.text() == "+") { b.joined(&operands, like) } else { b.operation(&operands, like) }
}

fn operators(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|child| child.kind().ends_with("_operator"))
}

fn collection<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let given = types::arguments(b, node.child("type_arguments"));
    let written = || heads(node).filter(|head| !head.is("type_arguments"));
    let items: Exprs = written().map(|head| value(b, head)).collect();
    let is_map =
        node.is("set_or_map_literal") && (given.len() == 2 || node.has("pair") || given.is_empty() && items.is_empty());
    let class = if is_map {
        "Map"
    } else if node.is("list_literal") {
        "List"
    } else {
        "Set"
    };
    let like = if !given.is_empty() {
        let declared = b.builtin(class, &given);
        b.of(declared)
    } else if is_map || items.is_empty() || written().any(|head| head.is("spread_element")) {
        b.literal(class)
    } else {
        let sample = b.union(&items);
        b.container(class, &[sample])
    };
    b.compound(if is_map { CompoundKind::Map } else { CompoundKind::List }, &items, like)
}

fn record_literal<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let field = |field: Node<'t>| {
        let head = heads(field).find(|head| !head.is("label")).unwrap_or(field.absent());
        (field.child("label").first().text(), value(b, head))
    };
    // A record's only field has no node of its own.
    let fields: Vec<_> =
        node.all("record_field").chain((!node.has("record_field")).then_some(node)).map(field).collect();
    let (values, like): (Exprs, _) = (fields.iter().map(|field| field.1).collect(), record(b, &fields));
    b.compound(CompoundKind::List, &values, like)
}

/// Strings side by side are one, and the quotes between them count as its text.
fn string<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let holes = node.all("template_substitution").map(|hole| Hole(hole.span(), hole.first()));
    let (like, content) = (b.literal("String"), node.between_delimiters());
    b.interpolated(content, holes, like, |b, hole| value(b, hole.1))
}
