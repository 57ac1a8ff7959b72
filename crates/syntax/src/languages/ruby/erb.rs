//! ERB: what stands in its tags is read as one Ruby file.

use super::RUBY;
use crate::Language;
use crate::embedded::{Embedded, blank};

pub(crate) static ERB: Language = Language::embedding("erb", read)
    .family("ruby")
    .level(crate::Level::Calls)
    .aliases(&["html+erb"])
    .extensions(&[".erb"]);

fn read(text: &str) -> Embedded {
    let mut code = text.as_bytes().to_vec();
    blank(&mut code, 0..text.len());
    let mut at = 0;
    while let Some(open) = text[at..].find("<%") {
        at += open + "<%".len();
        // `<%%` stands for the two characters themselves.
        if text[at..].starts_with('%') {
            continue;
        }
        let Some(close) = text[at..].find("%>").map(|length| at + length) else { break };
        let inside = text[at..close].trim_start_matches(['=', '-']);
        let (start, inside) = (close - inside.len(), inside.trim_end_matches('-'));
        if !text[at..].starts_with('#') {
            let kept = &inside[..comment_start(inside)];
            code[start..start + kept.len()].copy_from_slice(kept.as_bytes());
            code[close] = b';';
        }
        at = close + "%>".len();
    }
    Embedded::new(&RUBY, code)
}

/// A comment on a tag's last line ends with the tag, and must not hide the tags that follow it on that line.
fn comment_start(code: &str) -> usize {
    let line = code.rfind('\n').map_or(0, |end| end + 1);
    let mut quote = None;
    let starts = |&(_, c): &(usize, char)| {
        match c {
            '"' | '\'' | '/' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
        c == '#' && quote.is_none()
    };
    code[line..].char_indices().find(starts).map_or(code.len(), |(at, _)| line + at)
}
