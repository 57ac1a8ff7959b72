//! Branches and loops, with the smart casts that their conditions prove.

use std::ops::Range;

use rutter_model::{Expr, ExprId};

use super::functions::{bind, target_of};
use super::types::{ty, type_in};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn for_loop<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let target = target_of(node);
    let mut rest = target.following();
    let Some(sequence) = rest.next() else { return };
    let (declared, value) = (ty(b, type_in(target)), b.visit(sequence));
    super::operators::iterate(b, value, sequence.end());
    let element = b.element(value);
    let (element, _) = b.typed(declared, element);
    b.block(node, |b| {
        bind(b, target, element, sequence.end());
        rest.for_each(|body| _ = b.visit(body));
    });
}

pub(super) fn catch<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let class = ty(b, type_in(node));
    let error = b.of(class);
    b.block(node, |b| {
        b.local(node.child("identifier").text(), error, node.start());
        b.visit(node.child("block"))
    })
}

pub(super) fn conditional<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (condition, then) = (node.field("condition"), node.nth(1));
    let last = if then.is("block") { then.last() } else { then };
    let leaves =
        matches!(last.kind(), "return_expression" | "throw_expression") || matches!(last.text(), "continue" | "break");
    b.visit(condition);
    assume(b, condition, true, then.start()..then.end());
    assume(b, condition, false, if leaves { b.rest_of_block(then.end()) } else { then.end()..node.end() });
    let arms: Exprs = condition.following().map(|arm| b.visit(arm)).collect();
    b.either(&arms)
}

pub(super) fn when<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let subject = node.child("when_subject");
    let variable = subject.child("variable_declaration");
    let name = if variable.exists() { variable.child("identifier") } else { subject.last() };
    b.block(node, |b| {
        let value = b.visit(subject.last());
        bind(b, variable, value, subject.end());
        let mut arms = Exprs::new();
        for entry in node.all("when_entry") {
            let range = entry.last().start()..entry.end();
            let is_alone = entry.fields("condition").count() == 1;
            for condition in entry.fields("condition") {
                if condition.is("type_test") {
                    let class = ty(b, type_in(condition));
                    if is_alone && condition.has("is") {
                        cast(b, name, class, range.clone());
                    }
                } else {
                    b.visit(condition);
                    if is_alone {
                        assume(b, condition, true, range.clone());
                    }
                }
            }
            arms.push(b.visit(entry.last()));
        }
        b.either(&arms)
    })
}

/// Narrows what can be narrowed in `range`, given that `condition` came out as `outcome`.
pub(super) fn assume<'t>(b: &mut Builder<'t>, condition: Node<'t>, outcome: bool, range: Range<u32>) {
    match condition.kind() {
        "parenthesized_expression" => assume(b, condition.first(), outcome, range),
        "unary_expression" if condition.has("!") => assume(b, condition.first(), !outcome, range),
        "binary_expression" if condition.has(if outcome { "&&" } else { "||" }) => {
            condition.children().for_each(|side| assume(b, side, outcome, range.clone()));
        }
        "is_expression" if condition.has("is") == outcome => {
            // The condition's own visit makes the references.
            let mut names = condition.field("right").all("identifier");
            let Some(first) = names.next() else { return };
            let head = b.implied_name(first.text(), first.start());
            let class = names.fold(head, |base, name| b.implied_member(base, name.text()));
            cast(b, condition.field("left"), class, range);
        }
        _ => {}
    }
}

/// Narrows what a call of the standard library's or of kotlin.test's asserts, for the rest of the block.
pub(super) fn assert<'t>(b: &mut Builder<'t>, call: Node<'t>, callee: ExprId) {
    let (first, rest) = (call.child("value_arguments").first().last(), b.rest_of_block(call.end()));
    match (call.first().text(), b.read(callee)) {
        ("require" | "check" | "assertTrue", _) => assume(b, first, true, rest),
        ("assertIs", Expr::Apply { args, .. }) => {
            let class = b.items(args)[0];
            cast(b, first, class, rest);
        }
        _ => {}
    }
}

/// Says that within `range` a plain variable, or `this`, is a `class`.
pub(super) fn cast<'t>(b: &mut Builder<'t>, variable: Node<'t>, class: ExprId, range: Range<u32>) {
    let name = if variable.text() == "this" { "<cast this>" } else { variable.text() };
    if (variable.is("identifier") || variable.text() == "this") && class != UNKNOWN {
        let value = b.of(class);
        b.narrow(name, value, range);
    }
}
