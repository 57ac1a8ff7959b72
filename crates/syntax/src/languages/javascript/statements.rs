//! Statements that bind names or narrow their types.

use std::ops::Range;

use rutter_model::{BindingFlags, Expr, List};

use super::{types, variables};
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn for_each<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let source = b.visit(node.field("right"));
    let mut value = if node.has("of") { b.element(source) } else { b.literal("String") };
    if node.has("await") {
        value = b.unwrap(value, types::AWAIT);
    }
    let (declares, from) = (node.field("kind").exists(), node.field("right").end());
    b.block(node, |b| {
        variables::destructure(b, node.field("left"), value, &mut |b, name, part| {
            if declares { b.local(name.text(), part, from) } else { b.reassign(name, part) }
        });
        b.visit(node.field("body"));
    });
}

pub(super) fn catch<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    b.block(node, |b| {
        variables::destructure(b, node.field("parameter"), UNKNOWN, &mut |b, name, part| {
            b.bind(name.text(), part, Extent::Block, BindingFlags::VALUE);
        });
        b.visit(node.field("body"));
    });
}

/// An `if` or a `while`.
pub(super) fn guarded<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (condition, body) = (node.field("condition"), node.field("consequence").or(node.field("body")));
    let last = if body.is("statement_block") { body.last() } else { body };
    let leaves =
        matches!(last.kind(), "return_statement" | "throw_statement" | "continue_statement" | "break_statement");
    assume(b, condition, true, body.start()..body.end());
    let is_last_word = leaves && node.is("if_statement") && !node.parent().is("else_clause");
    assume(b, condition, false, if is_last_word { b.rest_of_block(body.end()) } else { body.end()..node.end() });
    b.visit_children(node);
}

/// Narrows what `instanceof` proves in `range`, given that `condition` came out as `outcome`.
pub(super) fn assume<'t>(b: &mut Builder<'t>, condition: Node<'t>, outcome: bool, range: Range<u32>) {
    let (left, right) = (condition.field("left"), condition.field("right"));
    match condition.field("operator").or(condition).kind() {
        "parenthesized_expression" => assume(b, condition.first(), outcome, range),
        "!" => assume(b, condition.field("argument"), !outcome, range),
        operator @ ("&&" | "||") if (operator == "&&") == outcome => {
            assume(b, left, outcome, range.clone());
            assume(b, right, outcome, range);
        }
        "instanceof" if left.is("identifier") && right.is("identifier") && !range.is_empty() => {
            let ty = b.implied_name(right.text(), right.start());
            let instance = b.expr(Expr::New { ty, args: List::default() });
            if outcome { b.narrow(left.text(), instance, range) } else { b.exclude(left, instance, range) }
        }
        _ => {}
    }
}
