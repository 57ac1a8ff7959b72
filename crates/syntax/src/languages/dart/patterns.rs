//! Patterns, and the variables that they bind.

use rutter_model::ExprId;

use super::expressions::each;
use super::selectors::{is_head, value};
use super::types::{positional, ty, type_in};
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

/// What a pattern is matched against.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) value: ExprId,
    /// It stands in a declaration, so that each bare name in it is a new variable.
    pub(super) binds: bool,
}

pub(super) fn is_pattern(node: &Node<'_>) -> bool {
    node.kind().ends_with("_pattern")
}

/// `final (a, b) = pair` and `(a, b) = pair`.
pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let value = value(b, node.child("=").following().next().unwrap_or(node.absent()));
    let patterns: Vec<_> = node.children().filter(is_pattern).collect();
    guarded(b, &patterns, Match { value, binds: node.is("pattern_variable_declaration") });
}

/// Patterns, and the expressions that stand among them.
pub(super) fn guarded<'t>(b: &mut Builder<'t>, parts: &[Node<'t>], against: Match) {
    for &part in parts.iter().filter(|part| is_head(part)) {
        if is_pattern(&part) { pattern(b, part, against) } else { _ = value(b, part) }
    }
}

fn pattern<'t>(b: &mut Builder<'t>, node: Node<'t>, against: Match) {
    let written = type_in(node);
    let declared = ty(b, written);
    let value = if written.exists() { b.of(declared) } else { against.value };
    let inner = |b: &mut Builder<'t>, value| {
        node.children().filter(is_pattern).for_each(|inner| pattern(b, inner, Match { value, ..against }));
    };
    match node.kind() {
        "constant_pattern" if matches!(node.text(), "" | "_") => {}
        // A repair has made a variable of empty parentheses.
        "variable_pattern" if node.last().text() == ")" => {}
        "constant_pattern" if !against.binds || !node.has("identifier") => _ = each(b, node),
        "constant_pattern" | "variable_pattern" => b.local(node.last().text(), value, node.end()),
        "object_pattern" | "record_pattern" => fields(b, node, Match { value, ..against }),
        "list_pattern" | "map_pattern" => {
            let element = b.implied_call(value, "[]", &[UNKNOWN]);
            inner(b, element);
        }
        "rest_pattern" => inner(b, UNKNOWN),
        _ => inner(b, value),
    }
}

fn fields<'t>(b: &mut Builder<'t>, node: Node<'t>, against: Match) {
    let mut places = 0..;
    for field in node.children().filter(is_pattern) {
        let (mark, label) = (field.previous(), field.previous().previous());
        // `:final size` names its getter by its variable.
        let variable = || field.descendants().filter(|part| part.is("identifier")).last().unwrap_or(field.absent());
        let value = match mark.kind() {
            ":" => b.member(against.value, if label.is("identifier") { label } else { variable() }),
            "(" | "," => b.implied_member(against.value, positional(b, places.next().unwrap_or(0))),
            _ => UNKNOWN,
        };
        pattern(b, field, Match { value, ..against });
    }
}
