//! Variables, and the patterns that bind them.

use std::ops::Range;

use rutter_model::{BindingFlags, ExprId, Kind, ParamFlags, Role};

use super::classes::flags;
use super::functions::local;
use super::types::ty;
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn variable<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let target = node.field("pattern").or(node.field("name"));
    let initial = |b: &mut Builder<'t>| {
        let (declared, value) = (ty(b, node.field("type")), b.visit(node.field("value")));
        b.typed(declared, value).0
    };
    let is_local = b.in_function() || matches!(node.parent().kind(), "block" | "indented_block" | "case_clause");
    if !is_local && target.kind().ends_with("identifier") {
        let decl = Decl::new(Kind::Variable, node, target).flags(flags(node)).binding(BindingFlags::CALLABLE);
        let def = b.define_with(decl.typed(node.field("type")), initial);
        b.decorate_all(def, node.all("annotation"));
        return;
    }
    let (value, range) = (initial(b), b.rest_of_block(node.end()));
    if target.is("identifier") {
        local(b, target.text(), value, Extent::Within(range));
    } else {
        pattern(b, target, value, &range);
    }
}

/// Binds, within `range`, the variables of a pattern that is matched against `value`. Gives what matches.
fn pattern<'t>(b: &mut Builder<'t>, node: Node<'t>, value: ExprId, range: &Range<u32>) -> ExprId {
    match node.kind() {
        "identifier" if !node.text().starts_with(char::is_uppercase) && !node.text().starts_with('`') => {
            local(b, node.text(), value, Extent::Within(range.clone()));
            value
        }
        "identifier" | "stable_identifier" => b.visit(node),
        "typed_pattern" | "capture_pattern" => {
            let declared = ty(b, node.field("type"));
            let matched = if node.is("typed_pattern") { b.of(declared) } else { pattern(b, node.last(), value, range) };
            if node.first().is("identifier") {
                local(b, node.first().text(), matched, Extent::Within(range.clone()));
            }
            matched
        }
        "case_class_pattern" => extractor(b, node, range),
        "tuple_pattern" | "identifiers" => {
            for (index, part) in node.children().enumerate() {
                let item = if node.is("identifiers") { value } else { b.item(value, index) };
                pattern(b, part, item, range);
            }
            value
        }
        _ => {
            node.children()
                .filter(|part| part.role() != "operator")
                .for_each(|part| _ = pattern(b, part, UNKNOWN, range));
            value
        }
    }
}

/// `Line(item, count)`. What its parts are is up to an `unapply`, so they stay unknown.
fn extractor<'t>(b: &mut Builder<'t>, node: Node<'t>, range: &Range<u32>) -> ExprId {
    let class = ty(b, node.field("type"));
    b.mark(class, Role::Type);
    node.fields("pattern").for_each(|part| _ = pattern(b, part, UNKNOWN, range));
    b.of(class)
}

/// The arms of a match on `subject`.
pub(super) fn cases<'t>(b: &mut Builder<'t>, node: Node<'t>, subject: ExprId) -> ExprId {
    let results: Exprs = node.children().map(|arm| case(b, arm, subject)).collect();
    b.either(&results)
}

pub(super) fn case<'t>(b: &mut Builder<'t>, arm: Node<'t>, subject: ExprId) -> ExprId {
    let written = arm.field("pattern");
    pattern(b, written, subject, &(written.end()..arm.end()));
    b.block(arm, |b| arm.children().filter(|&part| part != written).fold(UNKNOWN, |_, part| b.visit(part)))
}

/// `{ case … }` as a function.
pub(super) fn partial_function<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    b.closure(|b| {
        let subject = b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC);
        let value = cases(b, node, subject);
        b.returns(value);
    })
}

pub(super) fn for_loop<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    for step in node.child("enumerators").children() {
        let Some(source) = step.first().following().next().filter(|_| !step.first().is("guard")) else {
            b.visit(step);
            continue;
        };
        let value = b.visit(source);
        let value = if step.has("=") { value } else { b.element(value) };
        pattern(b, step.first(), value, &(source.end()..node.end()));
        source.following().for_each(|guard| _ = b.visit(guard));
    }
    b.visit(node.fields("body").last().unwrap_or(node.absent()));
}
