//! What `isinstance` proves about a variable in the code that it guards.

use std::ops::Range;

use ruff_python_ast::{self as ast, BoolOp, Expr, Stmt, UnaryOp};
use rutter_model::ExprId;

use super::expressions::{expression, optional};
use super::statements::{block, instance_of};
use super::{end, start};
use crate::builder::{Builder, Spanned, UNKNOWN};

pub(super) fn branches(b: &mut Builder<'_>, node: &ast::StmtIf) {
    let leaves =
        matches!(node.body.last(), Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_) | Stmt::Break(_)));
    guarded(b, &node.test, &node.body, if leaves { b.rest_of_block(end(node)).end } else { end(node) });
    for clause in &node.elif_else_clauses {
        match &clause.test {
            Some(condition) => guarded(b, condition, &clause.body, end(node)),
            None => block(b, &clause.body),
        }
    }
}

pub(super) fn while_loop(b: &mut Builder<'_>, node: &ast::StmtWhile) {
    guarded(b, &node.test, &node.body, end(node));
    block(b, &node.orelse);
}

pub(super) fn assertion(b: &mut Builder<'_>, node: &ast::StmtAssert) {
    assume(b, &node.test, true, b.rest_of_block(end(node)));
    expression(b, &node.test);
    optional(b, node.msg.as_deref());
}

/// The condition holds in `body`, and from there to the offset `false_until` it does not.
fn guarded(b: &mut Builder<'_>, condition: &Expr, body: &[Stmt], false_until: u32) {
    if let Some(span) = body.span().get() {
        assume(b, condition, true, span.start..span.end);
        assume(b, condition, false, span.end..false_until);
    }
    let tested = expression(b, condition);
    // A field or a result that is tested is nearly always a flag, or may be `None`.
    if condition.is_name_expr() {
        b.implicit_call(tested, "__bool__", None, end(condition));
    }
    block(b, body);
}

/// Narrows what can be narrowed in `range`, given that `condition` came out as `outcome`.
pub(super) fn assume(b: &mut Builder<'_>, condition: &Expr, outcome: bool, range: Range<u32>) {
    match condition {
        _ if range.is_empty() => {}
        Expr::UnaryOp(it) if it.op == UnaryOp::Not => assume(b, &it.operand, !outcome, range),
        Expr::BoolOp(it) if (it.op == BoolOp::And) == outcome => {
            it.values.iter().for_each(|side| assume(b, side, outcome, range.clone()));
        }
        Expr::Call(it) if b.source(&*it.func) == "isinstance" => {
            let [name @ Expr::Name(_), classes] = &it.arguments.args[..] else { return };
            let value = instance_of(b, classes, class);
            if outcome { b.narrow(b.source(name), value, range) } else { b.exclude(name, value, range) }
        }
        _ => {}
    }
}

/// The class that `node` names, with no reference: the condition's own visit makes that.
fn class(b: &mut Builder<'_>, node: &Expr) -> ExprId {
    match node {
        Expr::Name(_) => b.implied_name(b.source(node), start(node)),
        Expr::Attribute(it) => {
            let base = class(b, &it.value);
            b.implied_member(base, b.source(&it.attr))
        }
        Expr::BinOp(it) => {
            let sides = [class(b, &it.left), class(b, &it.right)];
            b.union(&sides)
        }
        _ => UNKNOWN,
    }
}
