//! Just enough of HTML to find tags, their attributes and the expressions in braces.

use std::ops::Range;

pub(super) struct Tag {
    pub(super) name: Range<usize>,
    pub(super) attributes: Vec<Attribute>,
    /// The offset after its `>`.
    pub(super) end: usize,
}

pub(super) struct Attribute {
    pub(super) name: Range<usize>,
    /// Without its quotes, but with its braces.
    pub(super) value: Range<usize>,
}

impl Tag {
    /// The opening tag whose `<` is at `at`.
    pub(super) fn at(text: &str, at: usize) -> Option<Self> {
        let bytes = text.as_bytes();
        bytes.get(at + 1).filter(|first| first.is_ascii_alphabetic())?;
        let until = |from: usize, stops: &dyn Fn(u8) -> bool| {
            bytes[from..].iter().position(|&byte| stops(byte)).map_or(bytes.len(), |length| from + length)
        };
        let ends_name = |byte: u8| byte.is_ascii_whitespace() || b"=/>{".contains(&byte);
        let name = at + 1..until(at + 1, &ends_name);
        let (mut at, mut attributes) = (name.end, Vec::new());
        loop {
            at = until(at, &|byte| !byte.is_ascii_whitespace() && byte != b'/');
            if bytes.get(at).is_none_or(|&byte| byte == b'>') {
                return Some(Self { name, attributes, end: (at + 1).min(bytes.len()) });
            }
            let key = at..until(at, &ends_name);
            at = until(key.end, &|byte| !byte.is_ascii_whitespace());
            let has_value = bytes.get(at) == Some(&b'=');
            if has_value {
                at = until(at + 1, &|byte| !byte.is_ascii_whitespace());
            }
            let mut value = at..at;
            match bytes.get(at) {
                Some(&quote @ (b'"' | b'\'')) if has_value => {
                    value = at + 1..until(at + 1, &|byte| byte == quote);
                    at = (value.end + 1).min(bytes.len());
                }
                Some(b'{') => (value.end, at) = [closing_brace(text, at).map_or(at + 1, |close| close + 1); 2].into(),
                _ if has_value => {
                    (value.end, at) = [until(at, &|byte| byte.is_ascii_whitespace() || byte == b'>'); 2].into()
                }
                _ => {}
            }
            attributes.push(Attribute { name: key, value });
        }
    }

    pub(super) fn value(&self, text: &str, name: &str) -> Option<Range<usize>> {
        self.attributes.iter().find(|it| text[it.name.clone()].eq_ignore_ascii_case(name)).map(|it| it.value.clone())
    }

    /// What follows the tag, up to its closing one, for an element that holds no markup.
    pub(super) fn raw_content(&self, text: &str) -> Range<usize> {
        if text[..self.end].ends_with("/>") {
            return self.end..self.end;
        }
        let (name, rest) = (&text.as_bytes()[self.name.clone()], &text.as_bytes()[self.end..]);
        let closes = |&at: &usize| rest[at + 2..].get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        self.end..self.end + memchr::memmem::find_iter(rest, "</").find(closes).unwrap_or(rest.len())
    }
}

/// The `}` that matches the `{` at `open`, if it is near enough to end an expression.
pub(super) fn closing_brace(text: &str, open: usize) -> Option<usize> {
    const LONGEST: usize = 4096;
    let mut depth = 0;
    let length = text.as_bytes()[open..].iter().take(LONGEST).position(|&byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    Some(open + length)
}
