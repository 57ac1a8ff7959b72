//! Valid or customary code that the grammars lack, rewritten as something near it that they have.

use super::Mask;
use crate::languages::c::tokens::{Class, Word};

impl Mask<'_> {
    /// If such code starts with the mark at `at`, rewrites it and gives the token after it.
    pub(super) fn rarity(&mut self, at: usize) -> Option<usize> {
        let before = at.wrapping_sub(1);
        if self.text(at).starts_with('"') && self.text(before) != "operator" {
            self.join_strings(at);
        }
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

    /// Whether the colon at `at` is that of a bit-field with no name.
    pub(super) fn is_padding(&self, at: usize) -> bool {
        let mut words = self.level.statement..at;
        let is_type = words.len() == 1 || words.all(|word| self.kind(word) == Some(Word::Primitive));
        is_type && self.token(at + 1).class == Class::Literal && self.text(at + 2) == ";"
    }

    /// Assembly is full of macros, so a statement becomes a call with the sum of its operands, and
    /// a label on a declaration goes. Gives the next token to look at.
    pub(super) fn assembly(&mut self, keyword: usize) -> usize {
        let qualifiers = (keyword + 1..keyword + 4).take_while(|&at| self.token(at).is_word()).count();
        let (open, end) = (keyword + qualifiers + 1, self.after_arguments(keyword + qualifiers));
        if self.text(open) != "(" || end <= open + 1 {
            return keyword + 1;
        }
        if self.holds_declarations() || self.is_name(keyword.wrapping_sub(1)) {
            self.blank(keyword..end);
            return end;
        }
        self.blank(keyword + 1..open);
        self.out[self.tokens[keyword].start] = b'z';
        let mut at = open + 1;
        while at < end - 1 {
            let next = self.after_arguments(at).min(end - 1);
            let is_operand = self.token(at).class == Class::Literal && next > at + 1;
            self.blank(at..if is_operand { at + 1 } else { next });
            if is_operand {
                self.out[self.tokens[at].start] = b'+';
            }
            at = next;
        }
        end
    }

    /// Puts a `+` between the string at `at` and a macro beside it.
    fn join_strings(&mut self, at: usize) {
        let (string, before) = (self.tokens[at], at.wrapping_sub(1));
        let follows_macro = self.is_name(before) || (self.text(before) == ")" && !self.level.parentheses.is_empty());
        let gaps = [follows_macro.then(|| string.start - 1), self.is_name(at + 1).then(|| string.end())];
        for gap in gaps.into_iter().flatten() {
            if self.out[gap].is_ascii_whitespace() {
                self.out[gap] = b'+';
            }
        }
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
