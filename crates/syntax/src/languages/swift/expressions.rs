//! Values that have no operator and no suffix.

use rutter_model::{CompoundKind, Expr, ExprId, LiteralKind, Role, Span};

use super::calls::{macro_use, named_function, own_type};
use super::flow::{conditional, switch};
use super::functions::closure;
use super::operators::value;
use super::types::{is_type, labelled_tuple, ty};
use super::word;
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::{Hole, Node};

pub(super) fn primary<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    match node.kind() {
        "simple_identifier" | "self_expression" => match b.source(word(node)) {
            "self" if b.is_declared("self", node.start()) => b.implied_name("self", node.start()),
            "self" => b.this(),
            "Self" => own_type(b),
            // A repair has made a name of the empty tuple.
            "_" | "()" => UNKNOWN,
            _ => b.name(word(node)),
        },
        "super_expression" => b.this_super(),
        "lambda_literal" => closure(b, node),
        "if_statement" => conditional(b, node, expected),
        "switch_statement" => switch(b, node, expected),
        "tuple_expression" => tuple(b, node, expected),
        "array_literal" => array(b, node, expected),
        "dictionary_literal" => dictionary(b, node, expected),
        "macro_invocation" => macro_use(b, node),
        "selector_expression" => {
            let named = b.visit(node.last());
            if !matches!(b.read(named), Expr::Function(_)) && !node.has("getter:") && !node.has("setter:") {
                named_function(b, named, None);
            }
            b.literal("Selector")
        }
        "line_string_literal" | "multi_line_string_literal" => string(b, node),
        "raw_string_literal" if !node.has("raw_str_interpolation") => b.string_literal(node.between_quotes(), "String"),
        "raw_string_literal" => {
            let holes = node.all("raw_str_interpolation").flat_map(|hole| hole.all("interpolated_expression"));
            let (parts, like): (Exprs, _) = (holes.map(|hole| b.visit(hole.last())).collect(), b.literal("String"));
            b.joined(&parts, like)
        }
        "integer_literal" | "hex_literal" | "oct_literal" | "bin_literal" => {
            b.token_literal(LiteralKind::Number, node, "Int")
        }
        "real_literal" => b.token_literal(LiteralKind::Number, node, "Double"),
        "boolean_literal" => b.token_literal(LiteralKind::Bool, node, "Bool"),
        "regex_literal" => b.token_literal(LiteralKind::Regex, node, "Regex"),
        "nil_literal" => b.null_literal(node),
        "open_start_range_expression" | "open_end_range_expression" | "fully_open_range" => {
            let bound = b.visit_last(node);
            b.container("Range", &[bound])
        }
        "playground_literal" => UNKNOWN,
        _ if is_type(&node) => ty(b, node),
        _ => b.visit_children(node),
    }
}

fn string<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let hole = |part: Node<'t>| Hole(Span::new(part.previous().start(), (part.end() + 1).min(node.end())), part.last());
    let like = b.literal("String");
    b.interpolated(node.between_delimiters(), node.all("interpolated_expression").map(hole), like, |b, hole| {
        b.visit(hole.1)
    })
}

fn tuple<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    if node.first() == node.last() {
        return value(b, node.first(), expected);
    }
    let part = |(index, part): (usize, Node<'t>)| {
        let label = if part.previous().is(":") { part.previous().previous() } else { part.absent() };
        let expected = b.implied_member(expected, super::types::place(b, index));
        (label, value(b, part, expected))
    };
    let parts: Vec<_> = node.fields("value").enumerate().map(part).collect();
    let values: Exprs = parts.iter().map(|part| part.1).collect();
    let like = if parts.iter().any(|part| part.0.exists()) { labelled_tuple(b, &parts) } else { b.tuple(&values) };
    b.compound(CompoundKind::List, &values, like)
}

fn array<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    // The elements of a set of options are of its own type.
    let element = b.unwrap(expected, "removeFirst");
    let items: Exprs = node.children().map(|item| value(b, item, element)).collect();
    let sample = sample(b, &items);
    let like = b.container("Array", &[sample]);
    b.compound(CompoundKind::List, &items, like)
}

/// A value like any of the first few.
fn sample(b: &mut Builder<'_>, items: &[ExprId]) -> ExprId {
    if items.is_empty() { UNKNOWN } else { b.union(&items[..items.len().min(4)]) }
}

fn dictionary<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    let expected = ["keys", "values"].map(|side| {
        let side = b.implied_member(expected, side);
        b.implied_member(side, "first")
    });
    let (mut keys, mut values) = (Exprs::new(), Exprs::new());
    let entry = |(key, held): (Node<'t>, Node<'t>)| {
        b.entry_at(key.start()..held.end().max(key.end()), |b| {
            let pair = (value(b, key, expected[0]), value(b, held, expected[1]));
            keys.push(pair.0);
            values.push(pair.1);
            pair
        })
    };
    let entries: Exprs = node.fields("key").zip(node.fields("value")).map(entry).collect();
    let samples = [sample(b, &keys), sample(b, &values)];
    let like = b.container("Dictionary", &samples);
    b.compound(CompoundKind::Map, &entries, like)
}

/// A type that the grammar has read as a value, as in `[String: Item]()`.
pub(super) fn spelled_type<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "simple_identifier" | "type_identifier" if node.text() == "Self" => b.this(),
        "simple_identifier" | "type_identifier" => b.type_name(word(node)),
        "array_literal" | "dictionary_literal" => {
            let arguments: Exprs = node.children().map(|part| spelled_type(b, part)).collect();
            b.builtin(if node.is("array_literal") { "Array" } else { "Dictionary" }, &arguments)
        }
        "navigation_expression" => {
            let base = spelled_type(b, node.first());
            let path = b.path(base, word(node.last().last()));
            b.mark(path, Role::Type)
        }
        _ if is_type(&node) => ty(b, node),
        _ => {
            b.visit(node);
            UNKNOWN
        }
    }
}
