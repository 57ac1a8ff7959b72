//! Where a string, a comment or the like ends, in text that may be broken. Each takes the offset of its first byte.

use std::ops::Range;

/// The offset after a lexeme, or else the place at which its closing mark most likely belongs.
pub(super) type End = Result<usize, usize>;

/// Patterns and templates' tags are looked through no further, so that a line full of their openers stays cheap.
const LONGEST: usize = 2048;

pub(super) fn line_around(text: &str, at: usize) -> Range<usize> {
    let at = at.min(text.len());
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1)..line_end(text, at)
}

pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '#')
}

/// What follows the quote at `at` on its line, without what looks like the code after the string.
fn rest_of_value(text: &str, at: usize) -> usize {
    let line = text[at + 1..line_end(text, at)].trim_end();
    let (mut depth, mut end, mut comma) = (0, line.len(), None);
    for (index, byte) in line.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => {
                end = index;
                break;
            }
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 0 => comma = Some(index),
            _ => {}
        }
    }
    // `it("adds up, () => {`
    let end = comma.filter(|_| depth > 0).unwrap_or(end);
    at + 1 + line[..end].trim_end_matches([';', ',', '{', '\\', ' ']).len()
}

pub(super) fn string(text: &str, start: usize) -> End {
    let (bytes, mut at) = (text.as_bytes(), start + 1);
    loop {
        match bytes.get(at) {
            None | Some(b'\n') => return Err(rest_of_value(text, start)),
            Some(b'\\') => at += if bytes[at + 1..].starts_with(b"\r\n") { 3 } else { 2 },
            Some(&byte) if byte == bytes[start] => return Ok(at + 1),
            Some(_) => at += 1,
        }
    }
}

/// A JSX attribute's value, which has no escapes and may span lines.
pub(super) fn attribute(text: &str, start: usize) -> End {
    let end = memchr::memchr(text.as_bytes()[start], &text.as_bytes()[start + 1..]).map(|length| start + length + 2);
    let may_follow = |c: char| c.is_whitespace() || c == '/' || c == '>';
    end.filter(|&end| text[end..].starts_with(may_follow) && !text[start..end - 1].ends_with('=')).ok_or_else(|| {
        let line = &text[start + 1..line_end(text, start)];
        start + 1 + line.find(['>', ' ', '\r']).map_or(line.len(), |length| line[..length].trim_end_matches('/').len())
    })
}

/// A piece of a template, from its `` ` `` or `}` to the next `` ` `` or `${`.
pub(super) fn template(text: &str, start: usize) -> End {
    let (bytes, mut at) = (text.as_bytes(), start + 1);
    loop {
        match bytes.get(at) {
            None => return Err(rest_of_value(text, start)),
            Some(b'\\') => at += 2,
            Some(b'$') if bytes.get(at + 1) == Some(&b'{') => return Ok(at + 2),
            Some(b'`') if text[start..at].contains('\n') && opens_template(text, at) => {
                return Err(rest_of_value(text, start));
            }
            Some(b'`') => return Ok(at + 1),
            Some(_) => at += 1,
        }
    }
}

/// Whether the backtick at `at` looks like the start of a template, and not like the end of one.
fn opens_template(text: &str, at: usize) -> bool {
    let after = text[at + 1..].trim_start_matches([' ', '\t']);
    let may_follow = after.is_empty()
        || after.starts_with([';', ',', ')', ']', '}', '.', ':', '+', '?', '|', '&', '=', '!', '\r', '\n'])
        || ["as ", "satisfies ", "//", "/*"].iter().any(|word| after.starts_with(word));
    !may_follow || [" = ", "return ", "=> "].iter().any(|before| text[..at].ends_with(before))
}

/// No `*/` lies beyond `last_end`, which spares each of many open comments a search to the end of the text.
pub(super) fn block_comment(text: &str, start: usize, last_end: usize) -> End {
    text.get(start + 2..last_end).and_then(|rest| rest.find("*/")).map(|length| start + length + 4).ok_or_else(|| {
        let first = line_end(text, start);
        let starred = text[first..].split('\n').skip(1).take_while(|line| line.trim_start().starts_with('*'));
        first + starred.map(|line| line.len() + 1).sum::<usize>()
    })
}

/// None if the `/` starts no regular expression.
pub(super) fn regex(text: &str, start: usize) -> Option<usize> {
    let (bytes, mut at, mut is_in_class) = (text.as_bytes(), start + 1, false);
    while at - start < 8 * LONGEST {
        match bytes.get(at)? {
            b'\n' => break,
            b'\\' => at += 1,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            b'/' if !is_in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

pub(super) fn word(text: &str, start: usize) -> usize {
    text[start..].find(|c| !is_in_word(c)).map_or(text.len(), |length| start + length)
}

/// The name of a JSX element or attribute, which may be empty.
pub(super) fn tag_name(text: &str, start: usize) -> usize {
    let length = text[start..].find(|c| !is_in_word(c) && !matches!(c, '.' | '-' | ':'));
    length.map_or(text.len(), |length| start + length)
}

/// Whether a `<` where an operand belongs starts an element, and not a list of type parameters.
pub(super) fn opens_element(text: &str, at: usize) -> bool {
    let (name, rest) = text[at + 1..].split_at(tag_name(text, at + 1) - at - 1);
    let is_closed = || rest[..rest.floor_char_boundary(LONGEST)].contains(&format!("</{name}>"));
    let is_generic = [",", " extends ", " = ", "= "].iter().any(|after| rest.starts_with(after))
        || rest.starts_with(">(") && !is_closed()
        || name.ends_with(':');
    if name.is_empty() { rest.starts_with('>') } else { !is_generic && name != "const" }
}

/// An operator or any other character. A `>` stands alone, as it may close type arguments.
pub(super) fn mark(text: &str, start: usize) -> usize {
    const LONG: [&str; 21] = [
        "...", "===", "!==", "&&=", "||=", "??=", "=>", "==", "!=", "<=", "&&", "||", "??", "?.", "++", "--", "+=",
        "-=", "*=", "<<", "**",
    ];
    let long = LONG.iter().find(|mark| text[start..].starts_with(**mark));
    long.map_or_else(|| text.ceil_char_boundary(start + 1), |mark| start + mark.len())
}

/// A tag of Django, Jinja, ERB, PHP or their like.
pub(super) fn template_tag(text: &str, start: usize) -> Option<usize> {
    const TAGS: [(&str, &str); 6] =
        [("{%", "%}"), ("{# ", "#}"), ("{{", "}}"), ("<%", "%>"), ("<?php", "?>"), ("<?=", "?>")];
    let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
    let (opener, closer) = TAGS.iter().find(|(opener, _)| rest.starts_with(opener))?;
    let inside = &rest[opener.len()..][..rest[opener.len()..].find(closer)?];
    let is_code = inside.contains(['\n', '{', ';']) || inside.contains(':') && !inside.contains('|');
    (*opener != "{{" || !is_code).then_some(start + opener.len() + inside.len() + closer.len())
}

/// A line that git writes into a file with a conflict.
pub(super) fn conflict_marker(text: &str, start: usize) -> Option<usize> {
    let is_marker = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| text[start..].starts_with(marker));
    (is_marker && (start == 0 || text[..start].ends_with('\n'))).then(|| line_end(text, start))
}

/// The end of the line that ends a conflict, unless another starts first.
pub(super) fn rest_of_conflict(text: &str, from: usize) -> Option<usize> {
    let starts = memchr::memchr_iter(b'\n', &text.as_bytes()[from..]).map(|length| from + length + 1);
    let markers = starts.filter_map(|start| Some((start, conflict_marker(text, start)?)));
    let (start, end) = markers.take(2).find(|&(start, _)| text[start..].starts_with(['<', '>']))?;
    text[start..].starts_with('>').then_some(end)
}
