//! Literals.

use rutter_model::{CompoundKind, ExprId, LiteralKind, Span};

use super::calls::call;
use super::definitions::symbol_name;
use crate::builder::{Builder, Exprs, Spanned, UNKNOWN};
use crate::tree::Node;

pub(super) fn literal<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "nil" => b.null_literal(node),
        "true" | "false" => b.scalar(LiteralKind::Bool, node.text(), UNKNOWN),
        "integer" | "float" | "rational" | "complex" => b.scalar(LiteralKind::Number, node.text(), UNKNOWN),
        "simple_symbol" | "bare_symbol" => b.scalar(LiteralKind::Symbol, symbol_name(node), UNKNOWN),
        "delimited_symbol" if !node.has("interpolation") => {
            b.scalar(LiteralKind::Symbol, b.source(node.between_delimiters()), UNKNOWN)
        }
        "regex" => {
            let like = instance(b, "Regexp");
            if node.has("interpolation") {
                b.visit_children(node);
                return like;
            }
            b.scalar(LiteralKind::Regex, b.source(node.between_delimiters()), like)
        }
        "string" => string(b, node, node.between_delimiters()),
        "bare_string" => string(b, node, node.span()),
        "character" => string(b, node, Span::new(node.start() + 1, node.end())),
        "heredoc_beginning" => {
            let body = heredoc_body(node);
            string(b, body, Span::new(body.start(), body.child("heredoc_end").start().max(body.start())))
        }
        // It was read where it began.
        "heredoc_body" => UNKNOWN,
        "chained_string" => {
            let parts = b.visit_each(node);
            b.joined(&parts, UNKNOWN)
        }
        "subshell" => {
            let content = node.between_delimiters();
            let command = b.spanned(content, |b| string(b, node, content));
            b.keyword_call("`", &[command], UNKNOWN)
        }
        "array" | "hash" => {
            let parts: Exprs = operands(node).map(|part| b.visit(part)).collect();
            let (kind, class) =
                if node.is("hash") { (CompoundKind::Map, "Hash") } else { (CompoundKind::List, "Array") };
            let like = instance(b, class);
            b.compound(kind, &parts, like)
        }
        "string_array" | "symbol_array" | "right_assignment_list" => b.visit_list(node),
        "pair" => {
            let key = node.field("key");
            let key = if key.is("hash_key_symbol") { b.bare_word(key) } else { b.visit(key) };
            let value = pair_value(b, node);
            b.entry(key, value)
        }
        "splat_argument" | "hash_splat_argument" | "forward_argument" => b.spread(node, node.first()),
        _ => b.visit_children(node),
    }
}

/// The children of a list, among which the grammar puts the text of a here-document.
pub(super) fn operands(list: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    list.children().filter(|part| !part.is("heredoc_body"))
}

/// `name:` by itself gives the variable or the method of that name.
pub(super) fn pair_value<'t>(b: &mut Builder<'t>, pair: Node<'t>) -> ExprId {
    let (key, value) = (pair.field("key"), pair.field("value"));
    if value.exists() || !key.is("hash_key_symbol") {
        return b.visit(value);
    }
    b.spanned(key, |b| if b.is_variable(key.text()) { b.local_use(key.text(), key) } else { call(b, key) })
}

/// Looked up by name, since the project may have reopened the class.
fn instance(b: &mut Builder<'_>, class: &'static str) -> ExprId {
    b.once(class, |b| {
        let global = b.namespace_at("");
        let class = b.implied_member(global, class);
        b.of(class)
    })
}

fn string<'t>(b: &mut Builder<'t>, node: Node<'t>, content: Span) -> ExprId {
    let like = instance(b, "String");
    let read = |b: &mut Builder<'t>| b.interpolated(content, node.all("interpolation"), like, Builder::visit_last);
    if node.is("heredoc_body") { b.spanned(node, read) } else { read(b) }
}

/// The bodies of the here-documents that begin on one line follow it in the same order.
fn heredoc_body(beginning: Node<'_>) -> Node<'_> {
    /// No line has more nodes than this after a beginning, and a broken file may have no body at all.
    const REACH: usize = 4096;
    let mut others = 0;
    let mut later = beginning.later().take(REACH).inspect(|node| others += usize::from(node.is("heredoc_beginning")));
    let Some(first) = later.find(|node| node.is("heredoc_body")) else { return beginning.absent() };
    let bodies: Vec<_> =
        [first].into_iter().chain(first.following().take_while(|next| next.is("heredoc_body"))).collect();
    bodies.into_iter().nth_back(others).unwrap_or(first)
}
