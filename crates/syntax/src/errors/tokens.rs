//! The leaves of a tree that has faults, with each literal as one token.

use std::ops::Range;

use super::{SyntaxError, line_around, refusals};
use crate::Language;
use crate::tree::{Node, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Word,
    Literal,
    Mark,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'t> {
    pub(crate) text: &'t str,
    pub(crate) class: Class,
    pub(crate) start: usize,
    pub(super) end: usize,
    /// Whether it is on a line that the grammar refused, or next to one, and is surely code.
    pub(super) is_near_fault: bool,
}

pub(crate) struct Tokens<'t> {
    pub(crate) language: &'t Language,
    pub(super) tree: &'t Tree<'t>,
    pub(crate) text: &'t str,
    pub(crate) all: Vec<Token<'t>>,
    /// The tokens that start a string which does not end on its line.
    unclosed: Vec<usize>,
    /// Whether the grammar lost its way in a here-document, and so may have taken its text for code.
    pub(super) is_astray: bool,
}

impl<'t> Tokens<'t> {
    pub(super) fn of(language: &'t Language, tree: &'t Tree<'t>) -> Self {
        let text = tree.text;
        let mut tokens = Self { language, tree, text, all: Vec::new(), unclosed: Vec::new(), is_astray: false };
        let (near, mut resume) = (near_faults(tree), 0);
        for node in tree.root().descendants() {
            let (start, mut end) = (node.start() as usize, node.end() as usize);
            if start < resume || node.text().is_empty() {
                continue;
            }
            tokens.is_astray |= node.kind().starts_with("heredoc") && node.parent().is("ERROR");
            let class = if is_literal(node) {
                Class::Literal
            } else if !node.is_leaf() {
                continue;
            } else if let Some(quote) = tokens.opening_quote(node) {
                end = string_end(text, quote).unwrap_or_else(|| {
                    tokens.unclosed.push(tokens.all.len());
                    line_around(text, quote).end
                });
                Class::Literal
            } else if node.text().starts_with(|c: char| c.is_alphabetic() || c == '_') && !node.text().contains('(') {
                Class::Word
            } else if node.is_named() && !node.is("ERROR") {
                Class::Literal
            } else {
                Class::Mark
            };
            // The kind is what the grammar saw, where a repair has written over the text.
            let written = if class == Class::Mark && !node.is_named() { node.kind() } else { &text[start..end] };
            let lines = near.get(near.partition_point(|lines| lines.end < start));
            let is_near_fault = lines.is_some_and(|lines| lines.start <= start);
            tokens.all.push(Token { text: written, class, start, end, is_near_fault });
            resume = end;
        }
        tokens
    }

    /// Where a quote stands in a leaf that the grammar could not make part of a string.
    fn opening_quote(&self, leaf: Node<'_>) -> Option<usize> {
        let is_quote = |c: char| self.language.error_signs.quotes.contains(c);
        let is_loose = !leaf.is_named() || matches!(leaf.kind(), "ERROR" | "string_start");
        leaf.text().find(is_quote).filter(|_| is_loose).map(|at| leaf.start() as usize + at)
    }

    /// A string that starts where a value may, in a language whose strings end with their line.
    pub(super) fn open_string(&self) -> Option<SyntaxError> {
        let at = *self.unclosed.first()?;
        let (before, string) = (self.all[at.checked_sub(1)?], self.all[at]);
        let quote = string.text.matches(['"', '\'', '`']).next()?;
        let line = &self.text[line_around(self.text, string.start)];
        let is_value = ["=", ":=", "(", "[", ",", ":", "+", "==", "return"].contains(&before.text)
            && self.text[before.end..string.start].trim().is_empty();
        let is_plain =
            quote != "`" && !string.text.contains(&quote.repeat(3)) && !string.text.starts_with(['@', '$', 'R']);
        let is_open = line.matches(quote).count() % 2 == 1 && !line.ends_with('\\');
        (self.language.error_signs.strings_end_with_line && string.is_near_fault && is_value && is_plain && is_open)
            .then(|| SyntaxError::certain(string.start, "a string is never closed"))
    }
}

/// Whether a node was read whole as something whose inside is not code.
fn is_literal(node: Node<'_>) -> bool {
    const KINDS: &[&str] = &["string", "char", "regex", "heredoc_body", "nowdoc", "sigil", "scalar", "token_tree"];
    let is_whole = || node.descendants().all(|part| !part.is("ERROR") && (part.is_named() || !part.text().is_empty()));
    let is_quoted =
        || node.is_named() && !node.is("string_start") && KINDS.iter().any(|kind| node.kind().contains(kind));
    matches!(node.kind(), "jsx_text" | "text" | "word" | "preproc_arg") || is_quoted() && is_whole()
}

/// The end of the string whose first quote is at `start`.
fn string_end(text: &str, start: usize) -> Option<usize> {
    let rest = &text.as_bytes()[start..];
    let quote = &rest[..if rest.starts_with(&[rest[0]; 3]) { 3 } else { 1 }];
    let may_span_lines = quote.len() == 3 || quote == b"`";
    let mut at = quote.len();
    while !rest.get(at..)?.starts_with(quote) {
        match rest.get(at)? {
            b'\n' if !may_span_lines => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    Some(start + at + quote.len())
}

/// The lines of each refusal with one more on each side, in order. Those with markup are left out, since the grammar may
/// have taken its prose for code.
fn near_faults(tree: &Tree<'_>) -> Vec<Range<usize>> {
    let mut merged: Vec<Range<usize>> = Vec::new();
    for fault in refusals(tree) {
        let (start, end) = (fault.span.start as usize, fault.span.end as usize);
        if merged.last().is_some_and(|last| end < last.end) {
            continue;
        }
        let start = line_around(tree.text, line_around(tree.text, start).start.saturating_sub(1)).start;
        let end = line_around(tree.text, line_around(tree.text, end).end + 1).end;
        match merged.last_mut() {
            Some(last) if start <= last.end => last.end = end,
            _ => merged.push(start..end),
        }
    }
    merged.retain(|lines| !["</", "/>"].iter().any(|tag| tree.text[lines.clone()].contains(tag)));
    merged
}
