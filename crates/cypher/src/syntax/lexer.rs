//! Text to tokens.

use super::Offset;
use crate::{Error, Result};

/// Arrows are left in pieces, since `a<-1` has none.
const SYMBOLS: &[&str] = &[
    "<=", ">=", "<>", "!=", "=~", "..", "(", ")", "[", "]", "{", "}", ",", ".", ":", ";", "|", "&", "!", "+", "-", "*",
    "/", "%", "^", "=", "<", ">",
];

pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// As written.
    pub(super) text: &'a str,
    pub(super) at: Offset,
}

#[derive(PartialEq)]
pub(super) enum Kind {
    /// A name or a keyword.
    Word,
    /// A name in backticks.
    Quoted(String),
    Text(String),
    Number,
    Symbol,
    End,
}

/// The last one is [`Kind::End`].
pub(super) fn tokens(query: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = query;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let at = Offset(query.len() - rest.len());
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").ok_or_else(|| Error::at(at, "this comment has no closing `*/`"))?.1;
        } else if let Some(first) = rest.chars().next() {
            let (kind, length) = token(first, rest).map_err(|error| error.or_at(at))?;
            tokens.push(Token { kind, text: &rest[..length], at });
            rest = &rest[length..];
        } else {
            tokens.push(Token { kind: Kind::End, text: "", at: Offset(query.trim_end().len()) });
            return Ok(tokens);
        }
    }
}

fn token(first: char, rest: &str) -> Result<(Kind, usize)> {
    let starts_fraction = first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit());
    match first {
        '\'' | '"' => text(first, rest),
        '`' => quoted(rest),
        '$' => Err(Error::invalid("parameters are not supported; write the value in the query")),
        '‘' | '’' | '“' | '”' => Err(Error::invalid("this is a curly quote; write strings between ' or \"")),
        _ if first.is_ascii_digit() || starts_fraction => Ok((Kind::Number, number_length(rest))),
        _ if is_in_word(first) => Ok((Kind::Word, rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()))),
        _ => match SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol)) {
            Some(symbol) => Ok((Kind::Symbol, symbol.len())),
            None => Err(Error::invalid(format!("unexpected character {first:?}"))),
        },
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Takes in any letters that follow, so that `12ab` is one bad number.
fn number_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let goes_on = |at: usize| match bytes[at] {
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !rest.starts_with("0x"),
        byte => byte.is_ascii_alphanumeric(),
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}

fn quoted(rest: &str) -> Result<(Kind, usize)> {
    let mut name = String::new();
    let mut chars = rest.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        if c == '`' && chars.next_if(|&(_, next)| next == '`').is_none() {
            if name.is_empty() || name.contains('\0') {
                return Err(Error::invalid("this is not a name"));
            }
            return Ok((Kind::Quoted(name), at + 1));
        }
        name.push(c);
    }
    Err(Error::invalid("this name has no closing backtick"))
}

fn text(quote: char, rest: &str) -> Result<(Kind, usize)> {
    let mut text = String::new();
    let mut chars = rest[1..].chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => escape(&mut chars, &mut text)?,
            _ if c == quote => return Ok((Kind::Text(text), rest.len() - chars.as_str().len())),
            _ => text.push(c),
        }
    }
    Err(Error::invalid(format!("this string has no closing {quote}")))
}

fn escape(chars: &mut std::str::Chars<'_>, text: &mut String) -> Result<()> {
    match chars.next() {
        Some('n') => text.push('\n'),
        Some('r') => text.push('\r'),
        Some('t') => text.push('\t'),
        Some('b') => text.push('\u{8}'),
        Some('f') => text.push('\u{c}'),
        Some(c @ ('\\' | '\'' | '"')) => text.push(c),
        Some(letter @ ('u' | 'U')) => {
            let digits: String = chars.take(if letter == 'u' { 4 } else { 8 }).collect();
            let c = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
            text.push(c.ok_or_else(|| Error::invalid(format!("`\\{letter}{digits}` is not a character")))?);
        }
        // Kept as written, so that '\d+\.py' is the regular expression that it looks like.
        Some(other) => text.extend(['\\', other]),
        None => {}
    }
    Ok(())
}
