//! Enough of a language's spelling to tell its code from its comments and strings without parsing it.

#[derive(Clone, Copy)]
pub struct Lexicon {
    pub line_comments: &'static [&'static str],
    pub block_comment: Option<(&'static str, &'static str)>,
    /// Otherwise an apostrophe may stand alone, as in a lifetime, and quotes one character at most.
    pub has_single_quoted_strings: bool,
    /// Any string may run over several lines, and `#"` opens a raw one.
    pub has_multiline_strings: bool,
}

impl Lexicon {
    /// What a language has unless it says otherwise.
    pub const SLASH_COMMENTS: Self = Self::comments(&["//"], Some(("/*", "*/")));
    pub const HASH_COMMENTS: Self = Self::comments(&["#"], None);

    pub const fn comments(line: &'static [&'static str], block: Option<(&'static str, &'static str)>) -> Self {
        Self {
            line_comments: line,
            block_comment: block,
            has_single_quoted_strings: true,
            has_multiline_strings: false,
        }
    }

    pub const fn without_single_quoted_strings(self) -> Self {
        Self { has_single_quoted_strings: false, ..self }
    }

    /// Of the comment that `rest` starts with.
    pub fn comment_length(&self, rest: &str) -> Option<usize> {
        if let Some((open, close)) = self.block_comment.filter(|(open, _)| rest.starts_with(open)) {
            return Some(rest[open.len()..].find(close).map_or(rest.len(), |at| open.len() + at + close.len()));
        }
        self.line_comments.iter().any(|it| rest.starts_with(it)).then(|| rest.find('\n').unwrap_or(rest.len()))
    }

    /// A string's text and whole length. A quote that is never closed opens none.
    pub fn string<'t>(&self, rest: &'t str) -> Option<(&'t str, usize)> {
        let (open, close) = match rest.as_bytes() {
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => (3, &rest[..3]),
            [b'#', b'"', ..] if self.has_multiline_strings => (2, "\"#"),
            [b'\'', ..] if !self.has_single_quoted_strings && !is_character(rest) => return None,
            [b'"' | b'\'' | b'`', ..] => (1, &rest[..1]),
            _ => return None,
        };
        let spans_lines = open > 1 || close == "`" || self.has_multiline_strings;
        let mut at = open;
        while let Some(&byte) = rest.as_bytes().get(at).filter(|&&byte| spans_lines || byte != b'\n') {
            if rest.as_bytes()[at..].starts_with(close.as_bytes()) {
                return Some((&rest[open..at], at + close.len()));
            }
            at += if byte == b'\\' && open != 2 { 2 } else { 1 };
        }
        None
    }
}

fn is_character(quoted: &str) -> bool {
    quoted.starts_with("'\\") || quoted.chars().nth(2) == Some('\'')
}
