//! Blade: its echoes, the arguments of its directives, its bound attributes and its blocks of PHP are read as one PHP file.

use std::ops::Range;

use super::PHP;
use crate::Language;
use crate::embedded::{Embedded, blank};

pub(crate) static BLADE: Language = Language::embedding("blade", read).family("php").extensions(&[".blade.php"]);

/// No directive's arguments are longer, and one that is never closed must not cost the rest of the file.
const LONGEST_ARGUMENTS: usize = 8 << 10;

struct Page<'t> {
    text: &'t str,
    code: Vec<u8>,
}

fn read(text: &str) -> Embedded {
    let mut page = Page { text, code: text.as_bytes().to_vec() };
    blank(&mut page.code, 0..text.len());
    let mut at = 0;
    while let Some(next) = text[at..].find(['{', '@', '<', ':']) {
        at = page.construct(at + next).unwrap_or(at + next + 1);
    }
    let mut code = page.code;
    // Each construct leaves at least two bytes before its code.
    let first = code.iter().position(|byte| !b" ;\n".contains(byte));
    if let Some(tag) = first.and_then(|first| code[..first].windows(2).position(|pair| !pair.contains(&b'\n'))) {
        code[tag..tag + 2].copy_from_slice(b"<?");
        let end = code.iter().rposition(|byte| !byte.is_ascii_whitespace()).unwrap_or(0);
        code[end..].iter_mut().filter(|byte| **byte == b' ').take(1).for_each(|byte| *byte = b';');
    }
    Embedded::new(&PHP, code)
}

impl Page<'_> {
    /// Reads what starts at `at`, if anything does, and gives the offset after it.
    fn construct(&mut self, at: usize) -> Option<usize> {
        let text = self.text;
        let between = |open: &str, close: &str| {
            let rest = text[at..].strip_prefix(open)?;
            let start = at + open.len();
            Some(start..start + rest.find(close).unwrap_or(rest.len()))
        };
        let mut skipped = [("{{--", "--}}"), ("@{{", "}}"), ("@verbatim", "@endverbatim"), ("@@", "")].into_iter();
        if let Some(inside) = skipped.find_map(|(open, close)| between(open, close)) {
            return Some(inside.end);
        }
        let has_arguments = text[at..].strip_prefix("@php").is_some_and(|rest| rest.trim_start().starts_with('('));
        let block = || between("@php", "@endphp").filter(|_| !has_arguments).or_else(|| between("<?php", "?>"));
        if let Some(inside) = block() {
            self.code[at] = b';';
            self.keep(inside.clone());
            self.code.get_mut(inside.end).into_iter().for_each(|byte| *byte = b';');
            return Some(inside.end);
        }
        let mut echoes = [("{{", "}}"), ("{!!", "!!}"), ("<?=", "?>")].into_iter();
        if let Some(inside) = echoes.find_map(|(open, close)| between(open, close)).or_else(|| self.bound_attribute(at))
        {
            if inside.end < text.len() && is_php(&text[inside.clone()]) {
                self.keep(inside.clone());
                (self.code[at], self.code[inside.end]) = (b';', b';');
            }
            return Some(inside.end);
        }
        self.directive(at)
    }

    /// The value of `:name="value"` on a component. On another element it is a script's.
    fn bound_attribute(&self, at: usize) -> Option<Range<usize>> {
        let rest = self.text[at..].strip_prefix(':').filter(|_| self.text[..at].ends_with(char::is_whitespace))?;
        let value = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "-_".contains(c)).strip_prefix("=\"")?;
        let before = &self.text[self.text.ceil_char_boundary(at.saturating_sub(LONGEST_ARGUMENTS))..at];
        let start = self.text.len() - value.len();
        before[before.rfind('<')?..].starts_with("<x-").then_some(start..start + value.find('"')?)
    }

    /// `@name(a, b)` is read as the list `[a, b]`, or as `view(a, b)` if it renders one. `View` renders one that may be missing, and `__` translates.
    fn directive(&mut self, at: usize) -> Option<usize> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let rest = self.text[at..].strip_prefix('@').filter(|_| !self.text[..at].ends_with(is_word))?;
        let name = &rest[..rest.find(|c| !is_word(c)).filter(|&length| length > 0)?];
        let open = self.text.len() - rest[name.len()..].trim_start_matches([' ', '\t']).len();
        let close = open + closing_parenthesis(&self.text[open..])?;
        let mut inside = &self.text[open + 1..close];
        if matches!(name, "foreach" | "forelse") {
            inside = inside.rsplit_once(" as ")?.0;
        }
        if !is_php(&format!("[{inside}]")) {
            return None;
        }
        self.keep(open + 1..open + 1 + inside.len());
        (self.code[at], self.code[open], self.code[close]) = (b';', b'[', b']');
        let call = match name {
            "lang" | "choice" => "__(",
            "includeIf" => "View(",
            "extends" | "component" | "each" => "view(",
            _ if name.starts_with("include") => "view(",
            _ => "",
        };
        if !call.is_empty() && open >= "<?view".len() {
            self.code[open + 1 - call.len()..=open].copy_from_slice(call.as_bytes());
            self.code[close] = b')';
        }
        Some(close + 1)
    }

    fn keep(&mut self, bytes: Range<usize>) {
        self.code[bytes.clone()].copy_from_slice(self.text[bytes].as_bytes());
    }
}

fn is_php(expression: &str) -> bool {
    PHP.accepts(&format!("<?php {expression};"))
}

/// The offset of the one that closes the parenthesis with which `text` starts.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (1, None, false);
    let closes = |byte: u8| {
        match byte {
            _ if is_escaped => {}
            _ if quote.is_some() => quote = quote.filter(|&open| open != byte),
            b'"' | b'\'' => quote = Some(byte),
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
        is_escaped = !is_escaped && byte == b'\\';
        depth == 0
    };
    Some(1 + text.strip_prefix('(')?.bytes().take(LONGEST_ARGUMENTS).position(closes)?)
}
