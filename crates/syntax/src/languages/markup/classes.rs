//! The classes of style that any markup names, whatever makes a template of it.

use crate::builder::Builder;

/// Each tag of a template, with what stands for it. One that prints may be a part of a name.
const TAGS: [(&str, &str, u8); 7] = [
    ("{%", "%}", b' '),
    ("<%=", "%>", b'?'),
    ("<%", "%>", b' '),
    ("<?", "?>", b'?'),
    ("{{", "}}", b'?'),
    ("{", "}", b'?'),
    ("(", ")", b'?'),
];

pub(crate) fn read(b: &mut Builder<'_>, text: &str) {
    for at in memchr::memmem::find_iter(text.as_bytes(), "class") {
        let (before, rest) = (&text[..at], &text[at + "class".len()..]);
        let start = (at + "class".len()) as u32;
        if before.ends_with(char::is_whitespace) && (rest.starts_with("=\"") || rest.starts_with("='")) {
            let value = &rest[2..];
            let length = value.find(&rest[1..2]).unwrap_or(0);
            b.classes(&without_tags(&value[..length]), start + 2);
        } else if before.ends_with('[') && rest.starts_with('.') || before.ends_with(' ') && rest.starts_with(':') {
            // Angular's `[class.open]="..."` and Svelte's `class:open={...}`.
            let length = rest[1..].find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(0);
            if rest[1 + length..].starts_with([']', '=']) {
                b.classes(&rest[1..=length], start + 1);
            }
        }
    }
}

fn without_tags(value: &str) -> String {
    let (mut plain, mut rest) = (String::new(), value);
    while let Some(next) = rest.chars().next() {
        match TAGS.iter().find(|tag| rest.starts_with(tag.0)) {
            Some(&(_, close, filler)) => {
                let length = rest.find(close).map_or(rest.len(), |at| at + close.len());
                plain.extend(std::iter::repeat_n(char::from(filler), length));
            }
            None => plain.push(next),
        }
        rest = &value[plain.len()..];
    }
    plain
}
