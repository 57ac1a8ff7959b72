//! What binds a variable, and what `instanceof` proves about one.

use std::ops::Range;

use rutter_model::{BindingFlags, DefFlags, ExprId, Kind, WordKind};

use super::docs;
use super::names::{ARRAY, qualified, ty};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, value) = (node.field("left"), b.visit(node.field("right")));
    let value = with_comment(b, node, left, value);
    assign(b, left, value, node.end());
    value
}

/// `$a .= $b` and its like.
pub(super) fn augmented<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let sides = [b.visit(node.field("left")), b.visit(node.field("right"))];
    b.assign(sides[0], sides[1]);
    if node.has("??=") { b.either(&sides) } else { UNKNOWN }
}

/// The value of a variable, unless a `@var` comment above `statement` says what it is.
fn with_comment<'t>(b: &mut Builder<'t>, statement: Node<'t>, variable: Node<'t>, value: ExprId) -> ExprId {
    let documented = docs::documented(b, b.comment_above(statement), "var", variable.text(), statement.start());
    b.typed(documented, value).0
}

fn assign<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId, at: u32) {
    match target.kind() {
        "variable_name" => {
            // A script's variable is no member of its namespace.
            let own = if b.in_function() { BindingFlags::empty() } else { BindingFlags::NARROWED };
            b.bind(target.text(), value, Extent::Assigned(at), BindingFlags::VALUE | own);
            b.note_token(target, WordKind::Binding);
            b.assign_variable(target.text(), target, value);
        }
        "by_ref" => assign(b, target.first(), value, at),
        "list_literal" => target.children().for_each(|part| assign(b, part, UNKNOWN, at)),
        "subscript_expression" => {
            let place = b.element_target(target, target.first(), target.children().skip(1));
            if let rutter_model::Expr::Index { base, .. } = b.read(place) {
                b.implicit_call(base, "offsetSet", None, target.first().end());
            }
            b.assign(place, value);
            append(b, target.first(), value, at);
        }
        _ => {
            assign_field(b, target, value);
            let place = b.visit(target);
            // The keys of a list that is taken apart are no targets.
            if !target.parent().is("list_literal") || target.kind().ends_with("_expression") {
                b.assign(place, value);
            }
        }
    }
}

/// A property that the class does not declare itself is most often its parent's.
fn assign_field<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId) {
    let name = target.field("name");
    if target.field("object").text() == "$this" && name.is("name") && b.has_field(name.text()) {
        b.assign_field(Decl::new(Kind::Field, target, name).flags(DefFlags::PUBLIC), value);
    }
}

/// `$items[] = $value`, with or without a key.
fn append<'t>(b: &mut Builder<'t>, items: Node<'t>, value: ExprId, at: u32) {
    let longer = b.container(ARRAY, &[value]);
    if items.is("variable_name") && b.in_function() {
        // It adds to what the variable may hold, and replaces nothing.
        b.bind(items.text(), longer, Extent::Within(at..at), BindingFlags::VALUE | BindingFlags::ESCAPES);
    } else if items.is("member_access_expression") {
        assign_field(b, items, longer);
    }
}

pub(super) fn for_each<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (sequence, target) = (b.visit(node.first()), node.nth(1));
    let (key, item) = if target.is("pair") { (target.first(), target.last()) } else { (node.absent(), target) };
    b.implicit_call(sequence, "getIterator", None, node.first().end());
    let element = b.element(sequence);
    let element = with_comment(b, node, item, element);
    b.block(node, |b| {
        assign(b, key, UNKNOWN, target.end());
        assign(b, item, element, target.end());
        b.visit(node.field("body"));
    });
}

pub(super) fn catch<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let class = ty(b, node.field("type"));
    let error = b.of(class);
    b.block(node, |b| {
        assign(b, node.field("name"), error, node.start());
        b.visit(node.field("body"));
    });
}

/// An `if`, `elseif` or `while`.
pub(super) fn guarded<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (condition, body) = (node.field("condition"), node.field("body"));
    let last = if body.is("compound_statement") { body.last() } else { body };
    let leaves = matches!(last.kind(), "return_statement" | "continue_statement" | "break_statement")
        || last.first().is("throw_expression");
    assume(b, condition, true, body.start()..body.end());
    let goes_on = leaves && node.is("if_statement");
    assume(b, condition, false, if goes_on { b.rest_of_block(body.end()) } else { body.end()..node.end() });
    b.visit_children(node);
}

/// Narrows what can be narrowed in `range`, given that `condition` came out as `outcome`.
pub(super) fn assume<'t>(b: &mut Builder<'t>, condition: Node<'t>, outcome: bool, range: Range<u32>) {
    let (left, right) = (condition.field("left"), condition.field("right"));
    match (condition.kind(), condition.field("operator").text()) {
        ("parenthesized_expression", _) => assume(b, condition.first(), outcome, range),
        ("unary_op_expression", "!") => assume(b, condition.first(), !outcome, range),
        (_, operator @ ("&&" | "||")) if (operator == "&&") == outcome => {
            assume(b, left, outcome, range.clone());
            assume(b, right, outcome, range);
        }
        (_, "instanceof") if outcome && left.is("variable_name") && left.text() != "$this" => {
            // The condition's own visit makes the reference.
            let class = match (right.kind(), right.text()) {
                (_, "self" | "static") => b.this(),
                ("name" | "qualified_name", path) => {
                    let class = qualified(b, path, right.start());
                    b.expr(class)
                }
                _ => return,
            };
            let (before, class) = (b.implied_name(left.text(), left.start()), b.of(class));
            let both = b.all(&[class, before]);
            b.narrow(left.text(), both, range);
        }
        _ => {}
    }
}
