//! Variables, branches and loops, with the promotions that their conditions prove.

use std::ops::Range;

use rutter_model::{BindingFlags, ExprId};

use super::expressions::each;
use super::patterns::{Match, guarded, is_pattern};
use super::selectors::{extent, heads, is_bare, value};
use super::types::{self, is_type, ty, type_in};
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn variables<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let declared = ty(b, type_in(node));
    let others = node.all("initialized_identifier").map(|other| (other.first(), other.nth(1)));
    for (name, first) in [(node.field("name"), node.field("value"))].into_iter().chain(others) {
        let given = value(b, first);
        // One with neither a type nor a value, or that starts as null, is dynamic.
        let is_dynamic = first.is("null_literal") || type_in(node).text() == "dynamic";
        let (held, flags) = b.typed(declared, if is_dynamic { UNKNOWN } else { given });
        b.bind(name.text(), held, Extent::After(name.end()), flags);
    }
}

/// A use of a name. A private field is promoted as a variable is, but stays a reference.
pub(super) fn name<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let named = b.name(node);
    let promoted = if node.text().starts_with('_') { b.compose(&["is ", node.text()]) } else { return named };
    if !b.is_declared(promoted, node.start()) {
        return named;
    }
    let like = b.implied_name(promoted, node.start());
    b.cast(named, like)
}

/// Says that within `range` a plain variable has the type that starts with `written`.
fn promote<'t>(b: &mut Builder<'t>, variable: Node<'t>, written: Node<'t>, range: Range<u32>) {
    if !variable.is("identifier") || !is_bare(variable) || !written.exists() || !b.in_function() {
        return;
    }
    // The test's own visit makes the references.
    let class = types::implied(b, written);
    let value = b.of(class);
    if b.is_declared(variable.text(), variable.start()) && b.kind_named(variable).is_none() {
        b.narrow(variable.text(), value, range);
    } else if variable.text().starts_with('_') {
        b.bind(b.compose(&["is ", variable.text()]), value, Extent::Within(range), BindingFlags::VALUE);
    }
}

/// Promotes what can be in `range`, given that `condition` came out as `outcome`.
pub(super) fn assume<'t>(b: &mut Builder<'t>, condition: Node<'t>, outcome: bool, range: Range<u32>) {
    match condition.kind() {
        _ if !is_bare(condition) => {}
        "parenthesized_expression" => assume(b, condition.first(), outcome, range),
        "unary_expression" if condition.first().text() == "!" => assume(b, condition.nth(1), !outcome, range),
        "logical_and_expression" | "logical_or_expression" if condition.is("logical_and_expression") == outcome => {
            heads(condition).for_each(|side| assume(b, side, outcome, range.clone()));
        }
        "type_test_expression" if condition.last().first().has("!") != outcome => {
            promote(b, condition.first(), type_in(condition.last()), range);
        }
        _ => {}
    }
}

fn leaves(statement: Node<'_>) -> bool {
    let last = if statement.is("block") { statement.last() } else { statement };
    matches!(last.kind(), "return_statement" | "break_statement" | "continue_statement")
        || last.is("expression_statement") && matches!(last.first().kind(), "throw_expression" | "rethrow_expression")
}

/// An `if` or a `while`.
pub(super) fn conditional<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (condition, then, otherwise) =
        (node.first(), node.field("consequence").or(node.field("body")), node.field("alternative"));
    let (subject, end) = (value(b, condition), extent(then).end.max(condition.end()));
    let after = if leaves(then) && !node.is("while_statement") { b.rest_of_block(end) } else { end..node.end() };
    let first = b.block(node.start()..end, |b| {
        if node.has("case") {
            let parts: Vec<_> = node.child("case").following().take_while(|&part| part != then).collect();
            case(b, condition, &parts, subject, end);
        } else {
            assume(b, condition, true, then.start()..end);
            assume(b, condition, false, after);
        }
        value(b, then)
    });
    if !otherwise.exists() {
        return first;
    }
    let second = value(b, otherwise);
    b.either(&[first, second])
}

/// A pattern with its guard, which holds until the offset `end`. `variable` is where its subject is written.
fn case<'t>(b: &mut Builder<'t>, variable: Node<'t>, parts: &[Node<'t>], value: ExprId, end: u32) {
    let mut patterns = parts.iter().filter(|part| is_pattern(part));
    if let (Some(&only), None) = (patterns.next(), patterns.next()) {
        promote(b, variable, type_in(only), only.end()..end);
    }
    guarded(b, parts, Match { value, binds: false });
}

pub(super) fn switch<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (condition, mut arms) = (node.field("condition"), Exprs::new());
    let subject = b.visit(condition);
    for arm in node.child("switch_block").children().chain(node.all("switch_expression_case")) {
        let mark = arm.child("=>").or(arm.child(":")).start();
        let (parts, body): (Vec<_>, Vec<_>) = heads(arm).partition(|part| part.start() < mark);
        // Cases that share a body promote nothing.
        let variable = if arm.previous().text().ends_with(':') { node.absent() } else { condition.first() };
        b.block(arm, |b| {
            case(b, variable, &parts, subject, arm.end());
            arms.push(body.into_iter().fold(UNKNOWN, |_, head| value(b, head)));
        });
    }
    if node.is("switch_expression") { b.either(&arms) } else { UNKNOWN }
}

pub(super) fn for_loop<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let parts = node.child("for_loop_parts");
    b.block(node, |b| {
        if parts.has("in") {
            let (declared, sequence) = (ty(b, type_in(parts)), value(b, parts.field("value")));
            let iterator = b.implied_member(sequence, "iterator");
            let element = b.implied_member(iterator, "current");
            let (value, _) = b.typed(declared, element);
            b.local(parts.field("name").text(), value, parts.end());
            guarded(b, &parts.children().filter(is_pattern).collect::<Vec<_>>(), Match { value, binds: true });
        } else {
            each(b, parts);
        }
        value(b, node.field("body"))
    })
}

pub(super) fn try_statement<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let mut caught = UNKNOWN;
    for part in node.children() {
        if is_type(&part) {
            let class = ty(b, part);
            caught = b.of(class);
        } else if part.is("catch_clause") {
            let (end, trace) = (part.following().next().unwrap_or(part).end(), b.literal("StackTrace"));
            for (name, value) in part.first().children().zip([caught, trace]) {
                b.bind(name.text(), value, Extent::Within(part.end()..end), BindingFlags::VALUE);
            }
        } else if matches!(part.kind(), "block" | "finally_clause" | "ERROR") {
            b.visit(part);
            caught = UNKNOWN;
        }
    }
}
