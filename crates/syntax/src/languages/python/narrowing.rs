//! What `isinstance` proves about a variable in the code that it guards.

use std::ops::Range;

use rutter_model::ExprId;

use super::statements::instance_of;
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

/// An `if`, `elif`, `while` or `assert`.
pub(super) fn guarded<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let condition = node.first();
    let body = node.field("consequence").or(node.field("body"));
    if node.is("assert_statement") {
        assume(b, condition, true, b.rest_of_block(node.end()));
    } else {
        assume(b, condition, true, body.start()..body.end());
        let leaves = matches!(
            body.last().kind(),
            "return_statement" | "raise_statement" | "continue_statement" | "break_statement"
        );
        let otherwise =
            if leaves && node.is("if_statement") { b.rest_of_block(body.end()) } else { body.end()..node.end() };
        assume(b, condition, false, otherwise);
    }
    b.visit_children(node);
}

/// Narrows what can be narrowed in `range`, given that `condition` came out as `outcome`.
pub(super) fn assume<'t>(b: &mut Builder<'t>, condition: Node<'t>, outcome: bool, range: Range<u32>) {
    match condition.kind() {
        "parenthesized_expression" => assume(b, condition.first(), outcome, range),
        "not_operator" => assume(b, condition.first(), !outcome, range),
        "boolean_operator" if condition.has("and") == outcome => {
            for side in condition.children() {
                assume(b, side, outcome, range.clone());
            }
        }
        "call" if condition.field("function").text() == "isinstance" => {
            let arguments = condition.field("arguments");
            if arguments.first().is("identifier") {
                let value = instance_of(b, arguments.nth(1), class);
                if outcome {
                    b.narrow(arguments.first().text(), value, range);
                } else {
                    b.exclude(arguments.first(), value, range);
                }
            }
        }
        _ => {}
    }
}

/// The class that `node` names, with no reference: the condition's own visit makes that.
fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => {
            let name = b.lookup(node.text(), node.start());
            b.expr(name)
        }
        "attribute" => {
            let base = class(b, node.field("object"));
            b.implied_member(base, node.field("attribute").text())
        }
        "binary_operator" => {
            let sides = [class(b, node.field("left")), class(b, node.field("right"))];
            b.union(&sides)
        }
        _ => UNKNOWN,
    }
}
