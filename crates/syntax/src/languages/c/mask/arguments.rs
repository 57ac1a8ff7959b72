//! What only a macro can take as an argument: an operator, a statement, half a name, or nothing.

use super::Mask;
use crate::languages::c::tokens::Class;

impl Mask<'_> {
    /// If the token at `at`, which is no word, is such a thing, rewrites it and gives the token after it.
    pub(super) fn argument_mark(&mut self, at: usize) -> Option<usize> {
        if !self.is_in_call() {
            return None;
        }
        let starts_argument = matches!(self.text(at.wrapping_sub(1)), "(" | ",");
        let (length, first) = match self.text(at) {
            "," if starts_argument || self.text(at + 1) == ")" => (1, b' '),
            ";" => (1, if self.ends_argument(at + 1) { b' ' } else { b',' }),
            text if !self.cpp && is_end_of_name(text) => (1, b'0'),
            _ if starts_argument => {
                let is_operator = |&at: &usize| {
                    self.token(at).class == Class::Mark && self.text(at).starts_with(|c| "+-*/%&|^<>=!~".contains(c))
                };
                let length = (at..at + 3).take_while(is_operator).count();
                (length > 0 && self.ends_argument(at + length)).then_some((length, b'0'))?
            }
            _ => return None,
        };
        Some(self.replace(at..at + length, first))
    }

    /// Makes a value of the statement that the keyword at `at` starts.
    pub(super) fn argument_keyword(&mut self, at: usize) -> Option<usize> {
        let is_whole = self.ends_argument(at + 1) || self.text(at + 1) == ";";
        let (length, first) = match self.text(at) {
            "return" if !is_whole => (1, b' '),
            "return" | "break" | "continue" => (1, b'0'),
            "goto" if self.is_name(at + 1) => (2, b'0'),
            _ => return None,
        };
        Some(self.replace(at..at + length, first))
    }

    fn ends_argument(&self, at: usize) -> bool {
        matches!(self.text(at), "," | ")")
    }
}

/// `802_3` or `26BIT`: it starts like a number, and is to be pasted to a name.
fn is_end_of_name(text: &str) -> bool {
    let is_foreign = |byte: u8| !byte.is_ascii_digit() && !b".'eflu".contains(&byte.to_ascii_lowercase());
    match text.as_bytes() {
        [b'0', b'x' | b'X' | b'b' | b'B', ..] => false,
        [b'0'..=b'9', rest @ ..] => rest.iter().copied().any(is_foreign),
        _ => false,
    }
}
