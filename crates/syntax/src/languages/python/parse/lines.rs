//! The lines and brackets of a text that the parser refused. What would derail the parser beyond its own line is
//! overwritten on the way. Ruff's lexer cannot serve here: it tells no positions, and it is what derails.

use std::ops::Range;

use rutter_model::{Fault, GapKind, Span};

/// No line within brackets starts with one of these.
const STATEMENT_WORDS: [&[u8]; 16] = [
    b"assert",
    b"break",
    b"class",
    b"continue",
    b"def",
    b"del",
    b"elif",
    b"except",
    b"finally",
    b"global",
    b"import",
    b"pass",
    b"raise",
    b"return",
    b"try",
    b"while",
];

/// A line with code on it, and those that a backslash or a string joins to it.
pub(super) struct Line {
    pub(super) start: usize,
    /// Without indentation and comment.
    pub(super) code: Range<usize>,
    /// The innermost bracket that is open at its start.
    pub(super) inside: Option<usize>,
    /// The first bracket that is opened on it, or after it.
    pub(super) first_bracket: usize,
}

pub(super) struct Bracket {
    pub(super) at: usize,
    pub(super) closer: u8,
    pub(super) is_closed: bool,
}

#[derive(Default)]
pub(super) struct Lines {
    pub(super) code: Vec<u8>,
    pub(super) lines: Vec<Line>,
    pub(super) brackets: Vec<Bracket>,
    pub(super) faults: Vec<Fault>,
    open: Vec<usize>,
    /// Where triple quotes stand that are known never to be closed.
    lone_quotes: Option<usize>,
    /// The first triple quotes whose closing ones look like the start of another string.
    suspect_quotes: Option<usize>,
    /// Triple quotes that the end of the text leaves open.
    open_quotes: Option<usize>,
}

impl Lines {
    pub(super) fn of(text: &str) -> Self {
        let first = Self::scan(text, None);
        match first.open_quotes {
            // From the quotes that lack their pair on, code has been taken for strings and strings for code.
            Some(last) => Self::scan(text, Some(first.suspect_quotes.unwrap_or(last))),
            None => first,
        }
    }

    fn scan(text: &str, lone_quotes: Option<usize>) -> Self {
        let mut lines = Self { code: text.as_bytes().to_vec(), lone_quotes, ..Self::default() };
        let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
        while at < text.len() {
            at = lines.line(at) + 1;
        }
        lines
    }

    pub(super) fn fault(&mut self, at: Range<usize>, cause: impl Into<String>) {
        let span = Span::new(at.start as u32, at.end as u32);
        self.faults.push(Fault { kind: GapKind::Unexpected, span, cause: cause.into() });
    }

    /// Reads the line that starts at `start`, and gives its end.
    fn line(&mut self, start: usize) -> usize {
        let end = line_end(&self.code, start);
        let content = self.code[start..end].trim_ascii();
        if let Some(cause) = foreign(content) {
            self.code[start..end].fill(b' ');
            self.fault(start..end, cause);
            return end;
        }
        if starts_statement(content) {
            self.open.clear();
        }
        let (inside, first_bracket) = (self.open.last().copied(), self.brackets.len());
        let (mut at, mut code) = (start, None::<Range<usize>>);
        while let Some(&byte) = self.code.get(at).filter(|byte| !b"\n\r#".contains(byte)) {
            let next = self.token(at, byte);
            if !self.code[at].is_ascii_whitespace() {
                code = Some(code.map_or(at, |code| code.start)..next);
            }
            at = next;
        }
        self.lines.extend(code.map(|code| Line { start, code, inside, first_bracket }));
        line_end(&self.code, at)
    }

    /// Reads the token that starts with `byte`, and gives its end.
    fn token(&mut self, at: usize, byte: u8) -> usize {
        match byte {
            b'"' | b'\'' => return self.string(at),
            b'\\' => return past_escape(&self.code, at),
            b'(' | b'[' | b'{' => {
                let closer = if byte == b'(' { b')' } else { byte + 2 };
                self.open.push(self.brackets.len());
                self.brackets.push(Bracket { at, closer, is_closed: false });
            }
            b')' | b']' | b'}' => self.closer(at, byte),
            _ if is_word(byte) => {
                let end = at + word(&self.code[at..]).len();
                if is_old_name(&self.code, at..end) {
                    self.code[at] = b'_';
                }
                return end;
            }
            _ => {}
        }
        at + 1
    }

    fn closer(&mut self, at: usize, byte: u8) {
        let Some(mut index) = self.open.pop() else {
            self.code[at] = b' ';
            return self.fault(at..at + 1, format!("`{}` closes nothing", char::from(byte)));
        };
        let Bracket { at: opener, closer, .. } = self.brackets[index];
        if closer != byte {
            self.never_closed(opener..at);
            self.brackets[index].is_closed = true;
            match self.open.pop_if(|outer| self.brackets[*outer].closer == byte) {
                Some(outer) if matches!(self.code[at - 1], b' ' | b',') => (index, self.code[at - 1]) = (outer, closer),
                Some(outer) => (index, self.code[opener]) = (outer, b' '),
                None => self.code[at] = closer,
            }
        }
        self.brackets[index].is_closed = true;
    }

    /// For a bracket at the start of `at`.
    pub(super) fn never_closed(&mut self, at: Range<usize>) {
        self.fault(at.clone(), format!("`{}` is never closed", char::from(self.code[at.start])));
    }

    fn string(&mut self, at: usize) -> usize {
        let (quote, is_long) = (self.code[at], is_triple(&self.code, at));
        let is_lone = is_long && self.lone_quotes.is_some_and(|lone| lone == at || self.open_quotes.is_some());
        let end = match if is_lone { Err(line_end(&self.code, at)) } else { string_end(&self.code, at) } {
            Ok(end) => end,
            Err(_) if is_long && !is_lone => {
                self.open_quotes = Some(at);
                return self.string_without_end(at, quote, line_end(&self.code, at));
            }
            Err(end) => return self.string_without_end(at, quote, end),
        };
        if is_long && self.code.get(end).is_some_and(|&next| is_word(next)) {
            self.suspect_quotes.get_or_insert(at);
        }
        let Some(prefix) = interpolation_prefix(&self.code, at) else { return end };
        interpolated_end(&self.code, at, end).unwrap_or_else(|| {
            self.code[prefix..at].fill(b' ');
            self.fault(at..end, "a bracket in an f-string is never closed");
            end
        })
    }

    /// Leaves a short string in its place.
    fn string_without_end(&mut self, at: usize, quote: u8, end: usize) -> usize {
        self.fault(at..end, "a string is never closed");
        let second_end = (at + 2..end).find(|&next| !is_continuation(self.code[next])).unwrap_or(end);
        self.code[at..end].fill(b' ');
        if at + 1 < end {
            (self.code[at], self.code[second_end - 1]) = (quote, quote);
        }
        second_end
    }
}

/// Why a line is no Python at all.
fn foreign(line: &[u8]) -> Option<&'static str> {
    if [b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"].iter().any(|marker| line.starts_with(*marker)) {
        return Some("a merge conflict is not resolved");
    }
    (line.starts_with(b"{%") && line.ends_with(b"%}")).then_some("a template's tag")
}

fn starts_statement(line: &[u8]) -> bool {
    let first = word(line.strip_prefix(b"async ").unwrap_or(line));
    STATEMENT_WORDS.contains(&first) || first == b"with"
}

/// Whether `async` or `await` is a name here, as it could be until Python 3.6.
fn is_old_name(code: &[u8], name: Range<usize>) -> bool {
    let (before, after) = (|| code[..name.start].trim_ascii_end(), || code[name.end..].trim_ascii_start());
    match &code[name.clone()] {
        b"async" => !matches!(word(after()), b"def" | b"for" | b"with") && !after().starts_with(b"\\"),
        b"await" => code[..name.start].ends_with(b".") || before().ends_with(b"def") || after().starts_with(b"="),
        _ => false,
    }
}

/// Where the prefix starts, if the string whose quote is at `at` is an f-string or a template.
fn interpolation_prefix(code: &[u8], at: usize) -> Option<usize> {
    let start = at - code[..at].iter().rev().take(3).take_while(|&&byte| is_word(byte)).count();
    let prefix = code[start..at].to_ascii_lowercase();
    matches!(&prefix[..], b"f" | b"t" | b"fr" | b"rf" | b"tr" | b"rt").then_some(start)
}

/// The end of an f-string, which as a plain string would end at `end`. Its own quotes may stand within its braces.
fn interpolated_end(code: &[u8], start: usize, mut end: usize) -> Option<usize> {
    const MOST_INNER_STRINGS: usize = 16;
    let (mut at, mut depth) = (start, 0u32);
    for _ in 0..MOST_INNER_STRINGS {
        while at < end {
            match code[at] {
                b'{' if depth == 0 && code.get(at + 1) == Some(&b'{') => at += 1,
                b'"' | b'\'' if depth > 0 && code[at] != code[start] => {
                    at = string_end(&code[..end], at).map_or(at, |inner_end| inner_end - 1);
                }
                b'{' => depth += 1,
                b'(' | b'[' if depth > 0 => depth += 1,
                b'}' | b')' | b']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += 1;
        }
        if depth == 0 {
            return Some(end);
        }
        at = string_end(code, end - 1).ok()?;
        end = string_end_from(code, at, &code[start..=start]).ok()?;
    }
    None
}

/// The end of the string whose first quote is at `at`, or else where it breaks off.
pub(super) fn string_end(code: &[u8], at: usize) -> Result<usize, usize> {
    let quotes = &code[at..at + if is_triple(code, at) { 3 } else { 1 }];
    string_end_from(code, at + quotes.len(), quotes)
}

fn string_end_from(code: &[u8], mut at: usize, quotes: &[u8]) -> Result<usize, usize> {
    while let Some(&byte) = code.get(at) {
        match byte {
            b'\\' => at = past_escape(code, at),
            b'\n' | b'\r' if quotes.len() == 1 => break,
            _ if byte == quotes[0] && code[at..].starts_with(quotes) => return Ok(at + quotes.len()),
            _ => at += 1,
        }
    }
    Err(at)
}

fn is_triple(code: &[u8], at: usize) -> bool {
    code[at..].starts_with(&[code[at]; 3])
}

pub(super) fn past_escape(code: &[u8], backslash: usize) -> usize {
    let length = match code[backslash + 1..] {
        [b'\r', b'\n', ..] => 3,
        [next, ..] if next.is_ascii() => 2,
        _ => 1,
    };
    backslash + length
}

pub(super) fn line_end(code: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &code[at..]).map_or(code.len(), |length| at + length)
}

/// The word that `code` starts with.
pub(super) fn word(code: &[u8]) -> &[u8] {
    &code[..code.iter().take_while(|&&byte| is_word(byte)).count()]
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
