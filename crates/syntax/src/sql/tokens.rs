//! The words and marks of SQL.

use std::ops::Range;

/// Those that no dialect lets a column have without quotes, or that nobody gives one. Sorted.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "all", "and", "any", "as", "asc", "between", "by", "case", "collate", "conflict", "cross", "default", "delete", "desc", "distinct",
    "do", "duplicate", "else", "end", "escape", "except", "exists", "false", "fetch", "for", "from", "full", "group", "having", "ignore",
    "ilike", "in", "inner", "insert", "intersect", "interval", "into", "is", "join", "lateral", "left", "like", "limit", "locked",
    "natural", "not", "nothing", "null", "nulls", "offset", "on", "only", "or", "order", "outer", "over", "partition", "recursive",
    "returning", "right", "rows", "select", "set", "then", "true", "union", "update", "using", "values", "when", "where", "with",
];

/// What follows one of these in a migration undoes it.
const UNDOING: [&str; 4] = ["+goose down", "+migrate down", "migrate:down", "//@undo"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Keyword,
    Word,
    Quoted,
    Mark,
    /// A literal or a placeholder.
    Value,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    kind: Kind,
    /// Without its quotes.
    pub(super) text: &'t str,
    start: usize,
}

impl Token<'_> {
    /// Stands before the first token and after the last.
    pub(super) const NONE: Token<'static> = Token { kind: Kind::Mark, text: "", start: 0 };

    pub(super) fn is(self, word: &str) -> bool {
        !matches!(self.kind, Kind::Quoted | Kind::Value) && self.text.eq_ignore_ascii_case(word)
    }

    pub(super) fn is_any(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub(super) fn is_name(self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }

    pub(super) fn is_value(self) -> bool {
        self.kind == Kind::Value
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The token at an index, which may have wrapped around.
pub(super) fn nth<'t>(tokens: &[Token<'t>], index: usize) -> Token<'t> {
    tokens.get(index).copied().unwrap_or(Token::NONE)
}

/// The index of the last name in `schema.table`.
pub(super) fn last_of_path(tokens: &[Token<'_>], mut index: usize) -> usize {
    while nth(tokens, index + 1).is(".") {
        index += 2;
    }
    index
}

/// Without the blanks, escaped line ends and line comments that it starts with.
pub(super) fn without_lead(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        text = match text.as_bytes() {
            [b'\\', b'n' | b't' | b'\n' | b'\r', ..] => &text[2..],
            [b'-', b'-', b' ', ..] => text.split_once('\n').map_or("", |(_, rest)| rest),
            _ => return text,
        };
    }
}

pub(super) fn split(text: &str) -> Vec<Token<'_>> {
    let (bytes, mut tokens, mut at) = (text.as_bytes(), Vec::new(), 0);
    let is_placeholder = |byte: &u8| b"$?%@#{}".contains(byte);
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || *byte >= 0x80 || is_placeholder(byte);
    let until = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |length| from + length);
    while at < bytes.len() {
        let (start, before) = (at, bytes[at.saturating_sub(1)]);
        let mut push = |kind, range: Range<usize>| tokens.push(Token { kind, start: range.start, text: &text[range] });
        match bytes[at..] {
            [b'-', b'-', ..] => {
                at = until(at, "\n");
                let comment = text[start + 2..at].trim().to_ascii_lowercase();
                if UNDOING.iter().any(|mark| comment.starts_with(mark)) {
                    break;
                }
            }
            [b'/', b'*', ..] => at = until(at + 2, "*/") + 2,
            // The escapes are those of the string that holds it.
            [b'\\', b'n' | b't' | b'r', ..] => at += 2,
            [b'\\' | b' ' | b'\t' | b'\n' | b'\r', ..] => at += 1,
            [b'\'', ..] => {
                at = until(at + 1, "'");
                while before != b'\\' && at < text.len() && ends_in_escape(&text[start + 1..at]) {
                    at = until(at + 1, "'");
                }
                push(Kind::Value, start..start);
                at += 1;
            }
            [quote @ (b'"' | b'`' | b'['), ..] if quote != b'[' || at == 0 || !is_in_word(&before) => {
                at = until(at + 1, if quote == b'[' { "]" } else { &text[at..=at] });
                let name = text[start + 1..at].trim_end_matches('\\');
                let is_known = !name.is_empty() && !name.as_bytes().iter().any(is_placeholder);
                push(if is_known { Kind::Quoted } else { Kind::Value }, start + 1..start + 1 + name.len());
                at += 1;
            }
            [b'%', b'(', ..] => {
                at = until(at, ")") + 1;
                at += usize::from(bytes.get(at).is_some_and(u8::is_ascii_alphabetic));
                push(Kind::Value, start..start);
            }
            [first, ..] if is_in_word(&first) => {
                at += bytes[at..].iter().take_while(|byte| is_in_word(byte)).count();
                let word = &bytes[start..at];
                let order = |keyword: &&str| keyword.bytes().cmp(word.iter().map(u8::to_ascii_lowercase));
                let kind = if first.is_ascii_digit() || before == b':' || word.iter().any(is_placeholder) {
                    Kind::Value
                } else if before != b'.' && KEYWORDS.binary_search_by(order).is_ok() {
                    Kind::Keyword
                } else {
                    Kind::Word
                };
                push(kind, start..at);
            }
            _ => {
                at += 1;
                push(Kind::Mark, start..at);
            }
        }
    }
    tokens
}

/// MySQL escapes a quote so. A backslash alone is the usual character of `ESCAPE`.
fn ends_in_escape(content: &str) -> bool {
    content.len() > 1 && content.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}
