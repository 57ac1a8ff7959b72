//! Literals and assignments.

use rutter_model::{CompoundKind, ExprId, LiteralKind};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// The children that are expressions, of which the grammar leaves some unnamed.
pub(super) fn operands(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.tokens().filter(|token| token.is_named() || matches!(token.kind(), "null" | "undefined" | "unreachable"))
}

/// The last of them.
pub(super) fn value_in(node: Node<'_>) -> Node<'_> {
    operands(node).last().unwrap_or(node.absent())
}

pub(super) fn literal<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (kind, text) = match node.kind() {
        "string" | "character" => (LiteralKind::String, b.source(node.between_delimiters())),
        "multiline_string" => (LiteralKind::String, node.text().trim_start_matches('\\')),
        "integer" | "float" => (LiteralKind::Number, node.text()),
        "boolean" => (LiteralKind::Bool, node.text()),
        "null" => (LiteralKind::Null, node.text()),
        _ => return b.visit_children(node),
    };
    b.scalar(kind, text, UNKNOWN)
}

/// The braces of a literal that is like `whole`.
pub(super) fn braces<'t>(b: &mut Builder<'t>, list: Node<'t>, whole: ExprId) -> ExprId {
    let (mut kind, mut parts) = (CompoundKind::List, Exprs::new());
    for part in operands(list) {
        let name = match part.kind() {
            "field_initializer" => part.first(),
            "assignment_expression" => part.field("left").field("member"),
            _ => {
                parts.push(b.visit(part));
                continue;
            }
        };
        kind = CompoundKind::Map;
        b.member(whole, name);
        parts.push(b.entry_at(part, |b| (b.bare_word(name), b.visit(value_in(part)))));
    }
    b.compound(kind, &parts, whole)
}

pub(super) fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let parts: Vec<_> = operands(node).collect();
    let Some((&value, targets)) = parts.split_last() else { return };
    let value = b.visit(value);
    for &target in targets.iter().filter(|target| target.text() != "_") {
        let place = match target.kind() {
            "index_expression" | "dereference_expression" => {
                b.element_target(target, target.first(), target.children().skip(1))
            }
            _ => b.visit(target),
        };
        b.assign(place, if targets.len() == 1 { value } else { UNKNOWN });
    }
}
