//! The members that the language calls where no name is written.

use rutter_model::{Expr, ExprId};

use crate::builder::Builder;
use crate::tree::Node;

/// The names under which a type binds its conversions too.
pub(super) const IMPLICIT: &str = "op_Implicit";
pub(super) const EXPLICIT: &str = "op_Explicit";

/// The type of any operand may declare it. `a += b` is `a + b`.
pub(super) fn operator<'t>(b: &mut Builder<'t>, node: Node<'t>, operands: &[ExprId]) {
    let Some(written) = node.tokens().find(|token| !token.is_named()).map(Node::text) else { return };
    let operator = if node.is("assignment_expression") { written.trim_end_matches('=') } else { written };
    if !matches!(operator, "" | "??" | "&&" | "||") {
        b.implicit_call(operands[0], b.compose(&["operator ", operator]), Some(operands), node.first().end());
    }
}

/// `value` goes into a place like `place`. `how` is [`IMPLICIT`] or [`EXPLICIT`].
pub(super) fn conversion(b: &mut Builder<'_>, how: &'static str, value: ExprId, place: ExprId, at: u32) {
    if !b.is_unknown(place) && !matches!(b.read(value), Expr::Unknown | Expr::Function(_) | Expr::New { .. }) {
        b.implicit_call(place, how, Some(&[value]), at);
    }
}

pub(super) fn enumerate<'t>(b: &mut Builder<'t>, statement: Node<'t>, sequence: ExprId) {
    let [start, step] =
        if statement.has("await") { ["GetAsyncEnumerator", "MoveNextAsync"] } else { ["GetEnumerator", "MoveNext"] };
    let (enumerator, at) = (b.implied_call(sequence, start, &[]), statement.field("right").end());
    b.implicit_call(sequence, start, Some(&[]), at);
    b.implicit_call(enumerator, step, Some(&[]), at);
}

/// Disposes of a resource, if `statement` is a `using`.
pub(super) fn dispose<'t>(b: &mut Builder<'t>, statement: Node<'t>, resource: ExprId, at: u32) {
    if statement.has("using") {
        b.implicit_call(resource, if statement.has("await") { "DisposeAsync" } else { "Dispose" }, Some(&[]), at);
    }
}
