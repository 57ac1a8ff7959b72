//! What any parser says of a text beside its syntax: lines, comments, tokens and faults.

use std::cell::Cell;
use std::ops::Range;

use bumpalo::Bump;
use rutter_model::{Fault, GapKind, Span};

/// Anything that has a place in the text. Each parser's adapter implements it for its own nodes.
pub(crate) trait Spanned {
    fn span(&self) -> Span;
}

impl Spanned for Span {
    fn span(&self) -> Span {
        *self
    }
}

impl Spanned for Range<u32> {
    fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }
}

impl<T: Spanned> Spanned for Option<T> {
    fn span(&self) -> Span {
        self.as_ref().map(T::span).unwrap_or_default()
    }
}

/// Each list is in the order of the text.
pub(crate) struct Source<'t> {
    pub(crate) text: &'t str,
    line_starts: Vec<u32>,
    /// The line that was last asked for, which the next offset is likely to lie on too.
    last_asked: Cell<usize>,
    pub(crate) comments: Vec<Range<u32>>,
    /// Annotations and decorators that stand inside the span of a definition, and are no part of its signature.
    pub(crate) annotations: Vec<Range<u32>>,
    pub(crate) faults: Vec<Fault>,
    /// Holds the names that the text does not spell in one piece.
    pub(super) arena: Bump,
}

impl<'t> Source<'t> {
    /// Lines are counted in `file`, which has the same offsets as `text`.
    pub(crate) fn new(text: &'t str, file: &str) -> Self {
        let newlines = memchr::memchr_iter(b'\n', file.as_bytes()).map(|at| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(newlines).collect();
        let (comments, annotations, faults, arena) = Default::default();
        Self { text, line_starts, last_asked: Cell::new(1), comments, annotations, faults, arena }
    }

    /// Records text that gave no syntax. One that lies within the last fault is part of that.
    pub(crate) fn fault(&mut self, kind: GapKind, at: impl Spanned, cause: String) {
        let span = at.span();
        let repeats = |last: &Fault| last.kind == kind && (span.end <= last.span.end || kind == GapKind::TooDeep);
        match self.faults.last_mut() {
            Some(last) if repeats(last) => last.span.end = last.span.end.max(span.end),
            _ => self.faults.push(Fault { kind, span, cause }),
        }
    }

    pub(crate) fn slice(&self, at: impl Spanned) -> &'t str {
        at.span().of(self.text)
    }

    /// Where `piece` lies, if it is a slice of this very text.
    pub(super) fn span_of(&self, piece: &str) -> Option<Span> {
        let start = piece.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (!piece.is_empty() && start + piece.len() <= self.text.len())
            .then(|| Span::new(start as u32, (start + piece.len()) as u32))
    }

    /// What spells `name` at the offset `at`, or after a quote or a mark there. For a name that is only implied, as by
    /// `super`, it is the word that stands there.
    pub(super) fn token_for(&self, name: &str, at: u32) -> Span {
        let spelled = Span::new(at, at + name.len() as u32);
        // The markup around a script is blank here.
        let is_blank = self.text.get(spelled.range()).is_some_and(|text| text.trim().is_empty());
        if is_blank || self.slice(spelled).eq_ignore_ascii_case(name) {
            return spelled;
        }
        self.span_of(name).filter(|span| span.start > at && !self.slice(at..span.start).contains('\n')).unwrap_or_else(
            || {
                let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
                let rest = self.slice(at..self.text.len() as u32);
                let word = rest.trim_start_matches(|c: char| c.is_ascii_punctuation() && c != '_');
                let start = at + (rest.len() - word.len()) as u32;
                Span::new(start, start + word.find(|c| !is_in_word(c)).unwrap_or(word.len()) as u32)
            },
        )
    }

    /// The line of an offset, from 1, and its distance from the start of that line.
    pub(crate) fn position(&self, offset: u32) -> (u32, u32) {
        let starts = &self.line_starts;
        let holds = |&line: &usize| starts.get(line).is_some_and(|&end| (starts[line - 1]..end).contains(&offset));
        let near = (self.last_asked.get()..).take(3).find(holds);
        let line = near.unwrap_or_else(|| starts.partition_point(|&start| start <= offset));
        self.last_asked.set(line);
        (line as u32, offset - self.line_starts[line - 1])
    }

    /// The last line in a span that has anything on it.
    pub(crate) fn last_line(&self, at: impl Spanned) -> u32 {
        self.position(at.span().start + (self.slice(at).trim_end().len() as u32).saturating_sub(1)).0
    }
}
