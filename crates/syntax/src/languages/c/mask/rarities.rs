//! Valid or customary code that the grammars lack, rewritten as something near it that they have.

use super::{Context, Mask};
use crate::languages::c::tokens::{Class, Word, is_upper_case};

impl Mask<'_> {
    /// If such code starts with the mark at `at`, rewrites it and gives the token after it.
    pub(super) fn rarity(&mut self, at: usize) -> Option<usize> {
        let before = at.wrapping_sub(1);
        if self.text(at).starts_with('"') && self.text(before) != "operator" {
            self.join_strings(at);
        }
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
            // `case FIRST ... LAST:`
            [_, ".", "."] if !self.cpp && self.text(at + 2) == "." && self.level.parentheses.is_empty() => (3, b'+'),
            _ => return None,
        };
        Some(self.replace(at..at + length, first))
    }

    /// The same for code that starts with the word at `at`.
    pub(super) fn rare_word(&mut self, at: usize) -> Option<usize> {
        let (before, start) = (self.text(at.wrapping_sub(1)), self.tokens[at].start);
        match self.text(at) {
            // Unlike these, `sizeof` takes a value as well as a type.
            "__alignof__" | "__alignof" => {
                self.blank(at..at + 1);
                self.out[start..][..6].copy_from_slice(b"sizeof");
            }
            "offsetof" => return self.offset_of(at),
            "__attribute__" if before == "}" => return Some(self.replace(at..self.after_arguments(at), b' ')),
            _ if self.is_in_call() && !self.is_name(at) => return self.argument_keyword(at),
            _ if !self.token(at + 1).is_word() && !matches!(self.text(at + 1), "*" | "." | "[" | "{") => return None,
            _ if self.is_name(at) && self.is_name(at + 1) && self.is_in_string(at) => self.append(at, b'+'),
            // `(__cdecl *callback)(..)`
            _ if before == "(" && self.is_macro(at) && self.is_pointer_to_function(at + 1) => self.blank(at..at + 1),
            word if self.level.context == Context::List && is_upper_case(word) && self.token(at + 1).starts_line => {
                self.end_list_macro(at);
            }
            _ => return None,
        }
        Some(at + 1)
    }

    /// Whether the run of names at `at` stands beside a string, and so is made of macros for strings.
    fn is_in_string(&self, at: usize) -> bool {
        const LONGEST: usize = 8;
        let is_string = |other: Option<usize>| other.is_some_and(|other| self.text(other).starts_with('"'));
        let is_other = |other: &usize| !self.is_name(*other);
        let is_in_value = !self.holds_declarations() || self.level.announced == Some(Context::List);
        is_in_value
            && (is_string((at..at + LONGEST).find(is_other))
                || is_string((at.saturating_sub(LONGEST)..at).rfind(is_other)))
    }

    fn is_pointer_to_function(&self, star: usize) -> bool {
        self.text(star) == "*" && self.is_name(star + 1) && [self.text(star + 2), self.text(star + 3)] == [")", "("]
    }

    /// The grammar takes only a bare field in `offsetof(struct a, b.c[1])`, so the rest of a path goes.
    fn offset_of(&mut self, keyword: usize) -> Option<usize> {
        const LONGEST_TYPE: usize = 6;
        let end = self.after_arguments(keyword);
        let comma = (keyword + 2..end.min(keyword + 2 + LONGEST_TYPE)).find(|&at| self.text(at) == ",")?;
        if !self.is_name(comma + 1) || !matches!(self.text(comma + 2), "." | "[") {
            return None;
        }
        self.blank(comma + 2..end - 1);
        Some(end)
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
