//! Valid or customary code that the grammars lack, rewritten as something near it that they have.

use super::Mask;
use crate::languages::c::tokens::Class;

impl Mask<'_> {
    /// If such code starts with the mark at `at`, rewrites it and gives the token after it.
    pub(super) fn rarity(&mut self, at: usize) -> Option<usize> {
        let before = at.wrapping_sub(1);
        let is_in_call = self.level.parentheses.last() == Some(&true);
        let (length, first) = match [self.text(before), self.text(at), self.text(at + 1)] {
            // A pointer to a member, and its use.
            [_, "::", "*"] if self.token(before).is_word() => {
                self.blank(before..at);
                (1, b' ')
            }
            [_, "->", "*"] => (2, b'+'),
            // A default argument.
            ["=", "{", "}"] if !self.level.parentheses.is_empty() => (2, b'0'),
            // `new T*[n]`
            [_, "*", "["] if self.cpp => (1, b' '),
            // An operator as the argument of a macro.
            ["(" | ",", ..] if is_in_call => {
                let is_operator = |&at: &usize| {
                    self.token(at).class == Class::Mark && self.text(at).starts_with(|c| "+-*/%&|^<>=!~".contains(c))
                };
                let length = (at..at + 3).take_while(is_operator).count();
                (length > 0 && matches!(self.text(at + length), "," | ")")).then_some((length, b'0'))?
            }
            _ => return None,
        };
        self.blank(at..at + length);
        self.out[self.tokens[at].start] = first;
        Some(at + length)
    }

    /// Blanks the arguments of the macros among a template's parameters, and gives the token after those.
    pub(super) fn template_head(&mut self, keyword: usize) -> usize {
        let Some(end) = self.after_angles(keyword + 1) else { return keyword + 1 };
        let mut at = keyword;
        while at < end {
            let next = self.after_arguments(at);
            if self.is_macro(at) {
                self.blank(at + 1..next);
            }
            at = next;
        }
        end
    }
}
