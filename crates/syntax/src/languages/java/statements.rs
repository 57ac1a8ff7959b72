//! The statements and patterns that bind names.

use rutter_model::{BindingFlags, Expr, ExprId, Role};

use super::types::{ty, with_dimensions};
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn locals<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    b.visit(node.child("modifiers"));
    let declared = ty(b, node.field("type"));
    for declarator in node.fields("declarator") {
        declare(b, declared, declarator);
    }
}

pub(super) fn resource<'t>(b: &mut Builder<'t>, written: Node<'t>, declarator: Node<'t>) {
    let declared = ty(b, written);
    let resource = declare(b, declared, declarator);
    b.implicit_call(resource, "close", Some(&[]), declarator.end());
}

fn declare<'t>(b: &mut Builder<'t>, element: ExprId, declarator: Node<'t>) -> ExprId {
    let declared = with_dimensions(b, element, declarator.field("dimensions"));
    let value = b.visit(declarator.field("value"));
    let (value, _) = b.typed(declared, value);
    b.local(declarator.field("name").text(), value, declarator.field("name").end());
    value
}

pub(super) fn for_each<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (declared, sequence) = (ty(b, node.field("type")), b.visit(node.field("value")));
    b.implicit_call(sequence, "iterator", Some(&[]), node.field("value").end());
    let element = b.element(sequence);
    let (value, _) = b.typed(declared, element);
    b.block(node, |b| {
        b.local(node.field("name").text(), value, node.field("value").end());
        b.visit(node.field("body"));
    });
}

pub(super) fn catch<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let parameter = node.first();
    let classes: Exprs = parameter.child("catch_type").children().map(|class| ty(b, class)).collect();
    let class = b.union(&classes);
    let error = b.of(class);
    b.block(node, |b| {
        b.local(parameter.field("name").text(), error, parameter.end());
        b.visit(node.field("body"));
    });
}

pub(super) fn switch<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let subject = b.visit(node.field("condition"));
    let mut results = Exprs::new();
    b.block(node, |b| {
        for arm in node.field("body").children() {
            for part in arm.children() {
                match part.kind() {
                    "switch_label" => part.children().for_each(|case| label(b, case, subject, arm.end())),
                    "expression_statement" if arm.is("switch_rule") => results.push(b.visit(part.first())),
                    _ => _ = b.visit(part),
                }
            }
        }
    });
    if results.is_empty() { UNKNOWN } else { b.either(&results) }
}

fn label<'t>(b: &mut Builder<'t>, case: Node<'t>, subject: ExprId, until: u32) {
    match case.kind() {
        "pattern" => pattern(b, case.first(), UNKNOWN, until),
        // A bare name is a constant of the subject's enum, or else one that is in scope.
        "identifier" => {
            b.member(subject, case);
            b.name(case);
        }
        _ => _ = b.visit(case),
    }
}

pub(super) fn instance_of<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    b.visit(node.field("left"));
    // The variable of a negated test lives on after the statement.
    let (mut statement, mut is_negated) = (node, false);
    while statement.kind().ends_with("_expression") || statement.is("argument_list") {
        is_negated |= statement.is("unary_expression");
        statement = statement.parent();
    }
    let until = if is_negated { b.rest_of_block(0).end } else { statement.field("consequence").or(statement).end() };
    let declared = ty(b, node.field("right"));
    let value = b.of(declared);
    b.bind(node.field("name").text(), value, Extent::Within(node.end()..until), BindingFlags::VALUE);
    pattern(b, node.field("pattern"), UNKNOWN, until);
    b.literal("Boolean")
}

/// Binds the variables of a pattern that is matched against `value`.
fn pattern<'t>(b: &mut Builder<'t>, node: Node<'t>, value: ExprId, until: u32) {
    let declared = ty(b, node.first());
    let (value, _) = b.typed(declared, value);
    if node.is("record_pattern") {
        b.mark(declared, Role::Type);
        for (index, part) in node.child("record_pattern_body").children().enumerate() {
            let item = b.expr(Expr::Item { base: value, index: index as u32 });
            pattern(b, part, item, until);
        }
    } else if node.last().is("identifier") {
        b.bind(node.last().text(), value, Extent::Within(node.end()..until), BindingFlags::VALUE);
    }
}
