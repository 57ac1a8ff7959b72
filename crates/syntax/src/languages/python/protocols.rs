//! The special methods that Python's syntax and its built-in functions call.

use ruff_python_ast::{self as ast, CmpOp, UnaryOp};
use rutter_model::ExprId;

use super::end;
use crate::builder::Builder;

/// A loop over `node`, whose value is `sequence`.
pub(super) fn iterate(b: &mut Builder<'_>, node: &ast::Expr, sequence: ExprId, is_async: bool) {
    let (start, next) = if is_async { ("__aiter__", "__anext__") } else { ("__iter__", "__next__") };
    b.implicit_call(sequence, start, None, end(node));
    let iterator = b.unwrap(sequence, start);
    b.implicit_call(iterator, next, None, end(node));
}

pub(super) fn binary(b: &mut Builder<'_>, node: &ast::ExprBinOp, left: ExprId, right: ExprId) {
    // A built-in value leaves the operation to the other side, but for the `%` of a string.
    if node.left.is_literal_expr() && node.op != ast::Operator::Mod {
        b.implicit_call(right, node.op.reflected_dunder(), None, end(&*node.left));
    } else {
        b.implicit_call(left, node.op.dunder(), None, end(&*node.left));
    }
}

pub(super) fn unary(b: &mut Builder<'_>, node: &ast::ExprUnaryOp, operand: ExprId) {
    let method = match node.op {
        UnaryOp::Invert => "__invert__",
        UnaryOp::Not => "__bool__",
        UnaryOp::UAdd => "__pos__",
        UnaryOp::USub => "__neg__",
    };
    b.implicit_call(operand, method, None, end(node));
}

/// `values` has one for each operand.
pub(super) fn comparison(b: &mut Builder<'_>, node: &ast::ExprCompare, values: &[ExprId]) {
    let lefts = std::iter::once(&*node.left).chain(&node.comparators);
    for ((op, left), sides) in node.ops.iter().zip(lefts).zip(values.windows(2)) {
        let (receiver, method) = match op {
            CmpOp::Eq => (sides[0], "__eq__"),
            CmpOp::NotEq => (sides[0], "__ne__"),
            CmpOp::Lt => (sides[0], "__lt__"),
            CmpOp::LtE => (sides[0], "__le__"),
            CmpOp::Gt => (sides[0], "__gt__"),
            CmpOp::GtE => (sides[0], "__ge__"),
            CmpOp::In | CmpOp::NotIn => (sides[1], "__contains__"),
            CmpOp::Is | CmpOp::IsNot => continue,
        };
        b.implicit_call(receiver, method, None, end(left));
    }
}

pub(super) fn call(b: &mut Builder<'_>, node: &ast::ExprCall, callee: ExprId, args: &[ExprId]) {
    let at = end(&*node.func);
    match (built_in(b.source(&*node.func)), args) {
        (Some(method), &[first, ..]) => b.implicit_call(first, method, None, at),
        _ if node.func.as_attribute_expr().is_some_and(|it| b.source(&*it.value) != "self") => {}
        _ => b.implicit_invocation(callee, "__call__", None, at),
    }
}

/// The method of its first argument that a built-in function calls.
fn built_in(function: &str) -> Option<&'static str> {
    Some(match function {
        "abs" => "__abs__",
        "aiter" => "__aiter__",
        "anext" => "__anext__",
        "bool" => "__bool__",
        "bytes" => "__bytes__",
        "float" => "__float__",
        "format" => "__format__",
        "hash" => "__hash__",
        "int" => "__int__",
        "len" => "__len__",
        "next" => "__next__",
        "print" | "str" => "__str__",
        "repr" => "__repr__",
        "reversed" => "__reversed__",
        "round" => "__round__",
        "all" | "any" | "enumerate" | "frozenset" | "iter" | "list" | "set" | "sorted" | "sum" | "tuple" => "__iter__",
        _ => return None,
    })
}
