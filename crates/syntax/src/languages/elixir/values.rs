//! Literals, variables and operators.

use rutter_model::{CompoundKind, ExprId, LiteralKind, Span, WordKind};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => variable(b, node),
        "integer" | "float" | "char" => b.scalar(LiteralKind::Number, node.text(), UNKNOWN),
        "boolean" => b.scalar(LiteralKind::Bool, node.text(), UNKNOWN),
        "nil" => b.scalar(LiteralKind::Null, node.text(), UNKNOWN),
        "atom" => b.scalar(LiteralKind::Symbol, node.text().trim_start_matches(':'), UNKNOWN),
        "keyword" => b.scalar(LiteralKind::String, node.text().trim_end().trim_end_matches(':'), UNKNOWN),
        "string" | "charlist" | "sigil" | "quoted_atom" | "quoted_keyword" => quoted(b, node),
        "list" if node.first().is("keywords") => b.visit_last(node),
        "list" | "tuple" => b.visit_list(node),
        "keywords" | "map" => {
            if node.has("struct") {
                b.visit(node.child("struct"));
            }
            let mut entries = Exprs::new();
            node.child("map_content")
                .or(node)
                .children()
                .filter(|part| !part.is("struct"))
                .for_each(|part| add_entries(b, part, &mut entries));
            b.compound(CompoundKind::Map, &entries, UNKNOWN)
        }
        "access_call" => {
            let (base, key) = (b.visit(node.field("target")), b.visit(node.field("key")));
            b.subscript(base, &[key], UNKNOWN)
        }
        "block" if !node.nth(1).exists() => {
            let value = b.visit(node.first());
            b.cast(value, UNKNOWN)
        }
        "binary_operator" => operation(b, node),
        _ => b.visit_children(node),
    }
}

/// A variable or a module's `@attribute`. Nothing is known of the module that it may hold.
pub(super) fn variable<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if !b.is_detailed() {
        return UNKNOWN;
    }
    let name = b.local_use(node.text(), node);
    b.cast(name, UNKNOWN)
}

fn quoted<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let start = node.field("quoted_start").end();
    let content = Span::new(start, node.field("quoted_end").start().max(start));
    match (node.kind(), node.child("sigil_name").text()) {
        ("quoted_atom", _) if !node.has("interpolation") => b.scalar(LiteralKind::Symbol, b.source(content), UNKNOWN),
        (_, "r" | "R") if !node.has("interpolation") => b.scalar(LiteralKind::Regex, b.source(content), UNKNOWN),
        _ => b.interpolated(content, node.all("interpolation"), UNKNOWN, Builder::visit_last),
    }
}

/// Adds what one part of a map gives: `a: 1, b: 2`, `a => 1`, or `old | a: 1`.
fn add_entries<'t>(b: &mut Builder<'t>, part: Node<'t>, entries: &mut Exprs) {
    let (key, value) = (part.field("key").or(part.field("left")), part.field("value").or(part.field("right")));
    match (part.kind(), part.field("operator").text()) {
        ("keywords", _) => part.children().for_each(|pair| add_entries(b, pair, entries)),
        ("pair", _) | (_, "=>") => entries.push(b.entry_at(part, |b| (b.visit(key), b.visit(value)))),
        (_, "|") => {
            entries.push(b.spread(key, key));
            add_entries(b, value, entries);
        }
        _ => entries.push(b.visit(part)),
    }
}

fn operation<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, operator) = (node.field("left"), node.field("operator").text());
    if operator == "=" && left.is("identifier") {
        let value = b.visit(node.field("right"));
        b.note_token(left, WordKind::Binding);
        b.assign_variable(left.text(), left, value);
        return b.cast(value, UNKNOWN);
    }
    let sides = b.visit_each(node);
    match operator {
        "<>" | "++" => b.joined(&sides, UNKNOWN),
        "||" | "or" => b.compound(CompoundKind::Either, &sides, UNKNOWN),
        _ => UNKNOWN,
    }
}
