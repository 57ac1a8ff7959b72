//! The functions that the language calls where no name is written.

use rutter_model::{Expr, ExprId};

use crate::builder::Builder;
use crate::tree::Node;

pub(super) fn arithmetic(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        _ => return None,
    })
}

/// An assignment such as `+=` is one too.
pub(super) fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>, left: ExprId, right: ExprId) {
    let method = match node.field("operator").text() {
        "<" | ">" | "<=" | ">=" => Some("compareTo"),
        "==" | "!=" => Some("equals").filter(|_| node.children().all(|side| side.text() != "null")),
        operator => match operator.strip_suffix('=') {
            Some(plain) => arithmetic(plain).map(|method| b.compose(&[method, "Assign"])),
            None => arithmetic(operator),
        },
    };
    method.into_iter().for_each(|method| b.implicit_call(left, method, Some(&[right]), node.field("left").end()));
}

pub(super) fn unary<'t>(b: &mut Builder<'t>, node: Node<'t>, operand: ExprId) {
    let methods = [("-", "unaryMinus"), ("+", "unaryPlus"), ("!", "not"), ("++", "inc"), ("--", "dec")];
    if let Some((_, method)) = methods.into_iter().find(|(operator, _)| node.has(operator)) {
        b.implicit_call(operand, method, Some(&[]), node.last().end());
    }
}

pub(super) fn index<'t>(b: &mut Builder<'t>, node: Node<'t>, base: ExprId, indexes: &[ExprId]) {
    let is_target = node.parent().is("assignment") && node.role() == "left";
    if is_target {
        b.implicit_call(base, "set", None, node.first().end());
    }
    if !is_target || !node.parent().has("=") {
        b.implicit_call(base, "get", Some(indexes), node.first().end());
    }
}

pub(super) fn invoke<'t>(b: &mut Builder<'t>, written: Node<'t>, callee: ExprId, args: &[ExprId]) {
    // Nearly every member that is called is a method. The exception that is a custom has these words in its path.
    let is_member = matches!(b.read(callee), Expr::Member { .. });
    let is_use_case =
        |name: Node<'_>| ["seCase", "nteractor"].iter().any(|word| name.is("identifier") && name.text().contains(word));
    let is_variable = match is_member {
        true => [written.last(), written.first(), written.first().last()].into_iter().any(is_use_case),
        false => written.is("identifier") && is_class_parameter(written),
    };
    if is_variable {
        b.implicit_call(callee, "invoke", Some(args), written.end());
    } else {
        b.implicit_invocation(callee, "invoke", Some(args), written.end());
    }
}

/// One that is no property is not among the builder's variables.
fn is_class_parameter(name: Node<'_>) -> bool {
    let class = name.ancestors().find(|node| node.is("class_declaration")).unwrap_or(name.absent());
    let mut parameters = class.child("primary_constructor").child("class_parameters").children();
    parameters.any(|parameter| parameter.child("identifier").text() == name.text())
}

pub(super) fn iterate(b: &mut Builder<'_>, sequence: ExprId, at: u32) {
    b.implicit_call(sequence, "iterator", Some(&[]), at);
    let iterator = b.implied_call(sequence, "iterator", &[]);
    ["hasNext", "next"].into_iter().for_each(|method| b.implicit_call(iterator, method, None, at));
}

pub(super) fn delegate(b: &mut Builder<'_>, delegate: ExprId, is_mutable: bool, at: u32) {
    for method in ["provideDelegate", "getValue"].into_iter().chain(is_mutable.then_some("setValue")) {
        b.implicit_call(delegate, method, None, at);
    }
}
