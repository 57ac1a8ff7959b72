//! Reading the text around a token.

use std::ops::Range;

pub(crate) use rutter_edit::lines::{indent_at, line_at, line_end, line_start, start_of_line};

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Whether it may be one part of a module's or a package's name.
pub(crate) fn is_name(text: &str) -> bool {
    !text.starts_with(char::is_numeric) && text.chars().all(is_word)
}

/// `list` has white space between its words.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// Where `word` stands with no word character on either side.
pub(crate) fn find<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let spans = text.match_indices(word).map(move |(at, _)| at..at + word.len());
    spans.filter(move |span| !text[..span.start].ends_with(is_word) && !text[span.end..].starts_with(is_word))
}

/// Where the path begins whose parts, joined by `separator`, lead up to `offset`.
pub(crate) fn path_start(text: &str, mut offset: usize, separator: &str) -> usize {
    while let Some(before) = text[..offset].strip_suffix(separator).filter(|before| before.ends_with(is_word)) {
        offset = before.trim_end_matches(is_word).len();
    }
    offset
}

/// `span`, and the characters on each side that `belongs` accepts.
pub(crate) fn widened(text: &str, span: &Range<usize>, belongs: impl Fn(char) -> bool) -> Range<usize> {
    let start = text[..span.start].trim_end_matches(&belongs).len();
    start..text.len() - text[span.end..].trim_start_matches(&belongs).len()
}

/// Whether `span` is all of a string.
pub(crate) fn is_quoted(text: &str, span: &Range<usize>) -> bool {
    ['"', '\'', '`'].into_iter().any(|quote| text[..span.start].ends_with(quote) && text[span.end..].starts_with(quote))
}

/// The innermost bracket that is open at the end of `text`.
pub(crate) fn open_bracket(text: &str) -> Option<usize> {
    let mut closed = 0usize;
    for (at, byte) in text.bytes().enumerate().rev() {
        match byte {
            b')' | b'}' | b']' => closed += 1,
            b'(' | b'{' | b'[' if closed == 0 => return Some(at),
            b'(' | b'{' | b'[' => closed -= 1,
            _ => {}
        }
    }
    None
}

pub(crate) fn ends_in_braces(text: &str) -> bool {
    open_bracket(text).is_some_and(|at| text[at..].starts_with('{'))
}

/// The offsets at which the lines of a text start.
pub(crate) struct LineStarts(Vec<usize>);

impl LineStarts {
    pub(crate) fn of(text: &str) -> Self {
        Self([0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    pub(crate) fn offset(&self, line: u32, column: u32) -> usize {
        self.0[(line as usize).clamp(1, self.0.len()) - 1] + column as usize
    }

    /// The line and the column.
    pub(crate) fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.0.partition_point(|&start| start <= offset);
        (line as u32, (offset - self.0[line - 1]) as u32)
    }
}
