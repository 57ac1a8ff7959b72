//! The text of an answer. Everything that a repository wrote leaves through [`Text`].

mod diff;
mod lines;
mod source;
mod tokens;

use std::borrow::Cow;
use std::fmt::{self, Write};

pub use diff::hunks;
pub use lines::{Lines, joined};
pub use source::Source;
pub use tokens::estimate;

/// Adds one line to a [`Text`], as `format!` would write it.
#[macro_export]
macro_rules! say {
    ($text:expr, $($format:tt)*) => { $text.line(format_args!($($format)*)) };
}
pub use say;

const CUT: &str = "[cut here to fit token_budget]";

/// Beyond this a line is data, not code to read.
pub const LONGEST_SOURCE_LINE: usize = 600;

/// Lines within a token budget.
///
/// A tool chooses what to show with a [`Budget`]; the limit here only makes the promise hold whatever it chose.
/// Each quoted line starts with a mark of ours, so a repository's text cannot pose as Rutter's own.
pub struct Text {
    out: String,
    tokens: usize,
    limit: usize,
    /// The length at which the mark of a cut still fits.
    safe_len: usize,
    is_cut: bool,
}

impl Text {
    pub fn within(limit: usize) -> Self {
        Self { out: String::new(), tokens: 0, limit, safe_len: 0, is_cut: false }
    }

    /// One line, whatever the names in it hold. See [`say!`].
    pub fn line(&mut self, line: fmt::Arguments<'_>) {
        if self.is_cut {
            return;
        }
        let start = self.out.len();
        let _ = self.out.write_fmt(line);
        if let Cow::Owned(escaped) = visible(&self.out[start..]) {
            self.out.replace_range(start.., &escaped);
        }
        self.out.push('\n');
        self.tokens += estimate(&self.out[start..]);
        if self.tokens > self.limit {
            self.is_cut = true;
            self.out.replace_range(self.safe_len.., CUT);
        } else if self.limit - self.tokens >= CUT.len() / 2 {
            self.safe_len = self.out.len();
        }
    }

    pub fn blank(&mut self) {
        say!(self, "");
    }

    /// Verbatim source, each line after its number and a tab.
    pub fn source(&mut self, first_line: u32, source: &str) {
        for (number, line) in (first_line..).zip(source.lines()) {
            say!(self, "{number}\t{}", shorten(line, LONGEST_SOURCE_LINE));
        }
    }

    /// Lines of a diff, each of which starts with its mark.
    pub fn diff(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| say!(self, "{line}"));
    }

    /// Text that has no line numbers, such as a note.
    pub fn quote(&mut self, quoted: &str) {
        quoted.lines().for_each(|line| say!(self, "> {line}"));
    }

    pub fn finish(mut self) -> String {
        self.out.truncate(self.out.trim_end_matches('\n').len());
        self.out
    }
}

/// The tokens that a tool may still use. The cost of something is found by rendering it.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    left: usize,
}

impl Budget {
    pub fn new(tokens: usize) -> Self {
        Self { left: tokens }
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn cost(render: impl FnOnce(&mut Text)) -> usize {
        let mut text = Text::within(usize::MAX);
        render(&mut text);
        text.tokens
    }

    /// For what is shown in any case.
    pub fn spend(&mut self, render: impl FnOnce(&mut Text)) {
        self.left = self.left.saturating_sub(Self::cost(render));
    }

    /// Spends nothing, and returns false, if it does not fit.
    pub fn try_spend(&mut self, render: impl FnOnce(&mut Text)) -> bool {
        self.left.checked_sub(Self::cost(render)).map(|left| self.left = left).is_some()
    }
}

/// Spells out what would break a line, drive a terminal or reorder what a reader sees.
pub fn visible(line: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| {
        c.is_control() && c != '\t'
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    if line.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) || !line.contains(is_hidden) {
        return line.into();
    }
    line.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// One line of a log: with no secret in it, and nothing that could drive a terminal.
pub fn sanitize(message: &str) -> String {
    visible(&rutter_secrets::mask(message)).into_owned()
}

/// The first `most` bytes or so, with a mark if there was more.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    /// How far past the cut a secret is followed.
    const OVERHANG: usize = 2000;
    if text.len() <= most {
        return text.into();
    }
    // Once cut, a secret could no longer be told from other text.
    let text = rutter_secrets::mask(&text[..text.floor_char_boundary(most.saturating_add(OVERHANG))]);
    format!("{}…", &text[..text.floor_char_boundary(most)]).into()
}

pub fn first_sentence(doc: &str) -> Cow<'_, str> {
    let ends_sentence = |&(at, _): &(usize, &str)| doc[at + 2..].starts_with(char::is_uppercase);
    shorten(doc.match_indices(". ").find(ends_sentence).map_or(doc, |(at, _)| &doc[..=at]), 120)
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `most`, and how many more there are.
pub fn some<T: ToString>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// What a count or a claim of absence must add while the index is unfinished.
pub fn so_far(view: &rutter_graph::View) -> &'static str {
    if view.is_complete() { "" } else { " so far" }
}

/// Each row with the one before it, whose heading it need not repeat.
pub fn with_previous<R>(rows: &[R]) -> impl Iterator<Item = (&R, Option<&R>)> {
    rows.iter().zip(std::iter::once(None).chain(rows.iter().map(Some)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repository_text_cannot_start_a_line_or_drive_a_terminal() {
        let mut text = Text::within(1000);
        say!(text, "in {}", "a\nb.py");
        text.source(9, "\tx = 'é'\n\u{1b}[2J\u{202e}");
        assert_eq!(text.finish(), "in a\\nb.py\n9\t\tx = 'é'\n10\t\\u{1b}[2J\\u{202e}");
    }

    #[test]
    fn text_over_the_limit_is_cut_and_says_so() {
        let mut text = Text::within(100);
        text.source(1, &"let total = price * count;\n".repeat(50));
        let text = text.finish();
        assert!(text.starts_with("1\tlet total") && text.ends_with(&format!("count;\n{CUT}")), "{text}");
        assert!(estimate(&text) <= 100);
    }
}
