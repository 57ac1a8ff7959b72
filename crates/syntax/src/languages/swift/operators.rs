//! Operators, and the order in which they apply.
//!
//! The grammar reads `a + f(x)` as a call of `a + f`, and groups operators as it comes. So an expression is first laid out
//! flat, with each call or member on the operand that it follows, and then grouped as Swift does.

use rutter_model::{ExprId, Span};

use super::calls::chain;
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

pub(super) struct Operand<'t> {
    pub(super) head: Node<'t>,
    /// The members, calls and casts after it, each as the node that ends with it.
    pub(super) suffixes: Vec<Node<'t>>,
    /// `!` or `-` stands before it.
    is_negated: bool,
    pub(super) is_awaited: bool,
    /// The expression whose operator follows it.
    operator: Node<'t>,
}

impl Operand<'_> {
    /// A member that leaves its type out starts at its dot.
    pub(super) fn start(&self) -> u32 {
        self.head.start() - u32::from(self.is_implicit())
    }

    fn end(&self) -> u32 {
        self.suffixes.last().unwrap_or(&self.head).end()
    }

    pub(super) fn is_implicit(&self) -> bool {
        let before = self.head.text_before();
        self.head.is("simple_identifier") && before.ends_with('.') && !before.ends_with("..")
    }
}

/// The value of `node`, in a place that wants one like `expected`.
pub(super) fn value<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    if node.exists() { b.spanned(node, |b| expression(b, node, expected)) } else { UNKNOWN }
}

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    let mut operands = Vec::new();
    lay_out(node, Vec::new(), &mut operands);
    group(b, &operands, expected)
}

/// How tightly an operator binds, and whether it groups from the right.
fn precedence(operator: Node<'_>) -> Option<(u8, bool)> {
    Some(match operator.kind() {
        "assignment" => (0, true),
        "ternary_expression" => (1, true),
        "disjunction_expression" => (2, false),
        "conjunction_expression" => (3, false),
        "equality_expression" | "comparison_expression" | "infix_expression" => (4, false),
        "nil_coalescing_expression" => (5, true),
        "range_expression" => (6, false),
        "additive_expression" | "bitwise_operation" => (7, false),
        "multiplicative_expression" => (8, false),
        _ => return None,
    })
}

/// `suffixes` are those that follow `node`, last first.
fn lay_out<'t>(mut node: Node<'t>, mut suffixes: Vec<Node<'t>>, operands: &mut Vec<Operand<'t>>) {
    let first = operands.len();
    let (mut is_negated, mut is_awaited) = (false, false);
    loop {
        match node.kind() {
            "call_expression"
            | "constructor_expression"
            | "navigation_expression"
            | "postfix_expression"
            | "as_expression"
            | "check_expression" => {
                suffixes.push(node);
                node = node.first();
            }
            "prefix_expression"
            | "try_expression"
            | "await_expression"
            | "consume_expression"
            | "unsafe_expression"
            | "directly_assignable_expression" => {
                is_awaited |= node.is("await_expression");
                is_negated |= node.is("prefix_expression") && !node.text().starts_with(['.', '&']);
                node = node.last();
            }
            _ if precedence(node).is_some() && node.first() != node.last() => {
                lay_out(node.first(), Vec::new(), operands);
                operands.last_mut().into_iter().for_each(|left| left.operator = node);
                node = node.last();
            }
            _ => break,
        }
    }
    suffixes.reverse();
    operands.push(Operand { head: node, suffixes, is_negated: false, is_awaited, operator: node.absent() });
    operands[first].is_negated |= is_negated && (operands.len() == first + 1);
}

fn group<'t>(b: &mut Builder<'t>, operands: &[Operand<'t>], expected: ExprId) -> ExprId {
    let rank = |&at: &usize| {
        let (tightness, is_from_right) = precedence(operands[at].operator).unwrap_or_default();
        (tightness, if is_from_right { at } else { usize::MAX - at })
    };
    let Some(loosest) = (0..operands.len() - 1).min_by_key(rank) else {
        let only = chain(b, &operands[0], expected);
        return if operands[0].is_negated { b.operation(&[only], only) } else { only };
    };
    let (operator, (left, right)) = (operands[loosest].operator, operands.split_at(loosest + 1));
    let side = |b: &mut Builder<'t>, side: &[Operand<'t>], expected| {
        let start = side[0].start();
        let span = Span::new(start, side[side.len() - 1].end().max(start));
        b.nested(span, |b| b.spanned(span, |b| group(b, side, expected))).unwrap_or(UNKNOWN)
    };
    let end = operands[loosest].end();
    let is_test = matches!(precedence(operator), Some((0..=4, _)));
    let first = side(b, left, if is_test { UNKNOWN } else { expected });
    match operator.kind() {
        "assignment" => {
            let assigned = side(b, right, first);
            if !operator.has("=") {
                b.implicit_call(first, operator.field("operator").text(), Some(&[first, assigned]), end);
            }
            b.expect(assigned, first);
            b.assign(first, assigned);
            UNKNOWN
        }
        "ternary_expression" => {
            let then = value(b, operator.field("if_true"), expected);
            let otherwise = side(
                b,
                right,
                if b.is_unknown(expected) && !operator.field("if_true").text().starts_with('.') {
                    then
                } else {
                    expected
                },
            );
            b.either(&[then, otherwise])
        }
        "nil_coalescing_expression" => {
            let otherwise = side(b, right, first);
            b.either(&[first, otherwise])
        }
        "equality_expression" => {
            let second = side(b, right, first);
            // A comparison with nil is the optional's own.
            if !right[0].head.is("nil_literal") {
                b.implicit_call(first, operator.field("op").text(), Some(&[first, second]), end);
            }
            b.literal("Bool")
        }
        "comparison_expression" => {
            let second = side(b, right, UNKNOWN);
            b.implicit_call(first, operator.field("op").text(), Some(&[first, second]), end);
            b.literal("Bool")
        }
        "conjunction_expression" | "disjunction_expression" => {
            side(b, right, UNKNOWN);
            b.literal("Bool")
        }
        "range_expression" => {
            side(b, right, first);
            b.container("Range", &[first])
        }
        _ => {
            let (name, second) = (operator.field("op").text(), side(b, right, UNKNOWN));
            b.implicit_call(first, name, Some(&[first, second]), end);
            let like = b.implied_call(first, name, &[first, second]);
            if name == "+" { b.joined(&[first, second], like) } else { b.operation(&[first, second], like) }
        }
    }
}
