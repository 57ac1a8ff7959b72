//! Items that stand inside a macro's braces, where the grammar sees only tokens.
//!
//! Blanking the wrapper lets a second reading find them. `macro_rules! name { (…) => { items } }`
//! becomes `mod name { items }`, which the walk tells from a module by its real text.

use crate::tree::{Node, Tree};

pub(super) fn items_in_macros<'t>(tree: &'t Tree<'t>, code: &str) -> Option<String> {
    let mut expanded: Option<Vec<u8>> = None;
    for node in tree.root().descendants() {
        let Some(unwrapped) = unwrapped(node).filter(|piece| tree.would_accept(&piece.bytes)) else { continue };
        let text = expanded.get_or_insert_with(|| code.into());
        text.get_mut(node.start() as usize..node.end() as usize)?.copy_from_slice(&unwrapped.bytes);
    }
    String::from_utf8(expanded?).ok()
}

fn unwrapped(node: Node<'_>) -> Option<Piece> {
    match node.kind() {
        "macro_definition" => definition(node),
        "macro_invocation" if stands_among_items(node) => invocation(node),
        _ => None,
    }
}

fn stands_among_items(node: Node<'_>) -> bool {
    let holder = if node.parent().is("expression_statement") { node.parent().parent() } else { node.parent() };
    matches!(holder.kind(), "source_file" | "declaration_list")
}

fn starts_an_item(group: Node<'_>) -> bool {
    const FIRST_WORDS: [&str; 15] = [
        "#", "async", "const", "enum", "extern", "fn", "impl", "mod", "pub", "static", "struct", "trait", "type",
        "unsafe", "use",
    ];
    let first = group.tokens().find(|token| !matches!(token.text(), "{" | "(" | "[" | "$"));
    first.is_some_and(|first| {
        FIRST_WORDS.contains(&first.text()) || (first.is("token_repetition") && starts_an_item(first))
    })
}

fn invocation(node: Node<'_>) -> Option<Piece> {
    let group = node.child("token_tree");
    let mut bodies = vec![group];
    // `cfg_if! { if #[cfg(unix)] { items } else { items } }` and `cfg_select! { unix => { items } }`
    if !starts_an_item(group) {
        bodies = group.all("token_tree").filter(|inner| inner.text().starts_with('{')).collect();
    }
    bodies.retain(|body| starts_an_item(*body));
    // These statics are keys, and not of the types that they are written with.
    if bodies.is_empty() || node.field("macro").text().ends_with("_local") {
        return None;
    }
    let mut piece = Piece::blank(node);
    bodies.into_iter().for_each(|body| piece.keep_inside(body));
    Some(piece)
}

fn definition(node: Node<'_>) -> Option<Piece> {
    let bodies: Vec<_> = node.all("macro_rule").map(|rule| rule.field("right")).collect();
    let has_items = |body: &Node<'_>| {
        starts_an_item(*body) && body.descendants().any(|token| matches!(token.kind(), "fn" | "struct" | "enum"))
    };
    if !bodies.iter().any(has_items) || !node.has("{") {
        return None;
    }
    let mut piece = Piece::blank(node);
    piece.write(node.start(), "mod");
    for kept in [node.field("name"), node.child("{"), node.child("}")] {
        piece.write(kept.start(), kept.text());
    }
    for body in bodies {
        piece.keep_inside(body);
        // As plain names, the macro's variables may stand anywhere.
        body.descendants()
            .filter(|token| token.is("metavariable"))
            .for_each(|variable| piece.write(variable.start(), "_"));
        for repetition in body.descendants().filter(|inner| inner.is("token_repetition")) {
            let close = repetition.all(")").last()?;
            piece.clear(repetition.start(), repetition.child("(").end());
            piece.clear(close.start(), repetition.end());
        }
    }
    Some(piece)
}

/// A replacement for the text of one node, of the same length.
struct Piece {
    start: u32,
    bytes: Vec<u8>,
}

impl Piece {
    fn blank(node: Node<'_>) -> Self {
        let mut piece = Self { start: node.start(), bytes: node.text().into() };
        piece.clear(node.start(), node.end());
        piece
    }

    fn range(&mut self, from: u32, to: u32) -> &mut [u8] {
        let range = from.saturating_sub(self.start) as usize..to.saturating_sub(self.start) as usize;
        self.bytes.get_mut(range).unwrap_or_default()
    }

    fn clear(&mut self, from: u32, to: u32) {
        self.range(from, to).iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }

    fn write(&mut self, at: u32, text: &str) {
        self.range(at, at + text.len() as u32).iter_mut().zip(text.bytes()).for_each(|(old, new)| *old = new);
    }

    /// Keeps a bracketed group without its brackets.
    fn keep_inside(&mut self, group: Node<'_>) {
        self.write(group.start() + 1, group.text().get(1..group.text().len().saturating_sub(1)).unwrap_or_default());
    }
}
