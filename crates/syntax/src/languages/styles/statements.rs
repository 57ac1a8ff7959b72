//! Splits a style sheet into its rules and declarations.
//!
//! CSS and all that compiles to it agree on this much, whatever they allow in a selector or a value.

use std::ops::Range;

use rutter_model::{GapKind, Span};

use crate::builder::{Source, Tokens};

pub(super) struct Statement {
    /// A selector, an at-rule's head, or a whole declaration.
    pub(super) head: Span,
    /// The offset after its block, if it has one.
    pub(super) block_end: Option<u32>,
    /// The index of the statement whose block it is in.
    pub(super) parent: Option<usize>,
}

struct Splitter<'s, 't> {
    source: &'s mut Source<'t>,
    statements: Vec<Statement>,
    /// Of the statement that is being read.
    head: Option<Span>,
    /// Each with the offset of its brace.
    blocks: Vec<(usize, usize)>,
    /// The offsets of the brackets that are open within the head.
    brackets: Vec<usize>,
}

pub(super) fn split(source: &mut Source<'_>, tokens: &mut Tokens, has_line_comments: bool) -> Vec<Statement> {
    let (text, mut at) = (source.text, 0);
    let bytes = text.as_bytes();
    let mut splitter =
        Splitter { source, statements: Vec::new(), head: None, blocks: Vec::new(), brackets: Vec::new() };
    while at < bytes.len() {
        let start = at;
        let line_end = || start + memchr::memchr(b'\n', &bytes[start..]).unwrap_or(bytes.len() - start);
        let is_comment = bytes[at..].starts_with(b"/*") || has_line_comments && bytes[at..].starts_with(b"//");
        at = match bytes[at..] {
            [b'/', b'*', ..] => text[at + 2..].find("*/").map(|length| at + length + 4).unwrap_or_else(|| {
                splitter.fault(start, "a comment is never closed".into());
                text.len()
            }),
            _ if is_comment => line_end(),
            [b'"' | b'\'', ..] => string_end(bytes, at).unwrap_or_else(|| {
                splitter.fault(start, "a string is never closed".into());
                line_end()
            }),
            [b'#' | b'@', b'{', ..] | [b'\\', _, ..] => text.ceil_char_boundary(at + 2),
            _ => address_end(text, at).unwrap_or_else(|| {
                let word = bytes[at..].iter().take_while(|&&byte| is_in_name(byte)).count();
                at + word.max(1)
            }),
        };
        if is_comment {
            splitter.source.comments.push(start as u32..at as u32);
        } else if !bytes[start].is_ascii_whitespace() {
            tokens.push(start as u32, &text[start..at]);
            splitter.token(start..at);
        }
    }
    splitter.finish()
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | 0x80..)
}

/// An interpolation in a string may hold strings of its own.
fn string_end(bytes: &[u8], open: usize) -> Option<usize> {
    let (mut at, mut depth) = (open + 1, 0u32);
    loop {
        match bytes.get(at..)? {
            [] | [b'\n', ..] => return None,
            [b'\\', b'\r', b'\n', ..] => at += 2,
            [b'\\', ..] => at += 1,
            [b'#', b'{', ..] => depth += 1,
            [b'}', ..] => depth = depth.saturating_sub(1),
            [quote, ..] if *quote == bytes[open] && depth == 0 => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}

/// That of `url(..)` with no quotes, in which slashes and semicolons are plain text.
fn address_end(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix("url(")?;
    let length = rest.find([')', '(', '"', '\'', '\n'])?;
    rest[length..].starts_with(')').then_some(text.len() - rest.len() + length + 1)
}

impl Splitter<'_, '_> {
    fn fault(&mut self, at: usize, cause: String) {
        self.source.fault(GapKind::Unexpected, Span::new(at as u32, at as u32 + 1), cause);
    }

    fn unclosed(&mut self, at: usize) {
        self.fault(at, format!("`{}` is never closed", &self.source.text[at..=at]));
    }

    fn token(&mut self, at: Range<usize>) {
        let text = self.source.text;
        let innermost = self.brackets.last().map(|&open| &text[open..=open]);
        match (&text[at.clone()], innermost) {
            (";", None) => return self.end_statement(),
            ("{", None) => {
                self.head.get_or_insert(Span::new(at.start as u32, at.start as u32));
                self.end_statement();
                return self.blocks.push((self.statements.len() - 1, at.start));
            }
            ("(" | "[" | "{" | "#{" | "@{", _) => self.brackets.push(at.end - 1),
            (")", Some("(")) | ("]", Some("[")) | ("}", Some("{")) => _ = self.brackets.pop(),
            ("}", _) => return self.end_block(at),
            (closer @ (")" | "]"), _) => self.fault(at.start, format!("`{closer}` closes nothing")),
            _ => {}
        }
        self.head = Some(Span::new(self.head.map_or(at.start as u32, |head| head.start), at.end as u32));
    }

    fn end_statement(&mut self) {
        if let Some(&open) = self.brackets.last() {
            self.unclosed(open);
            self.brackets.clear();
        }
        let parent = self.blocks.last().map(|block| block.0);
        self.statements.extend(self.head.take().map(|head| Statement { head, block_end: None, parent }));
    }

    fn end_block(&mut self, brace: Range<usize>) {
        self.end_statement();
        match self.blocks.pop() {
            Some((statement, _)) => self.statements[statement].block_end = Some(brace.end as u32),
            None => self.fault(brace.start, "`}` closes nothing".into()),
        }
    }

    fn finish(mut self) -> Vec<Statement> {
        self.end_statement();
        let unclosed = std::mem::take(&mut self.blocks);
        if let Some(&(_, brace)) = unclosed.last().filter(|_| self.source.faults.is_empty()) {
            self.unclosed(brace);
        }
        unclosed.iter().for_each(|block| self.statements[block.0].block_end = Some(self.source.text.len() as u32));
        self.statements
    }
}
