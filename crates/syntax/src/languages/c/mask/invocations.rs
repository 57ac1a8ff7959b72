//! Macros that stand for a whole statement, a declaration, or the header of a function or loop.

use super::{Context, Mask};
use crate::languages::c::tokens::{Word, is_upper_case};

impl Mask<'_> {
    /// If the statement starts with a macro at `at`, masks that and gives the token after it.
    pub(super) fn statement_macro(&mut self, at: usize) -> Option<usize> {
        if at != self.level.statement || self.level.context == Context::List {
            return None;
        }
        let is_qualifier = |&at: &usize| self.kind(at) == Some(Word::Qualifier) && self.text(at) != "typedef";
        let name = at + (at..).take_while(is_qualifier).count();
        let next = self.after_arguments(name);
        if !self.is_name(name) || self.level.context == Context::Record(self.text(name)) {
            return None;
        }
        let is_static_local = self.text(at) == "static" && is_upper_case(self.text(name));
        let is_initialised = self.text(next) == "=" && self.text(next + 1) == "{" && is_upper_case(self.text(name));
        if next > name + 1 && (self.holds_declarations() || is_static_local || is_initialised) {
            self.invocation(at, name, next)?;
        } else if next == at + 1 && self.is_lone_word(at) {
            self.blank(at..next);
        } else {
            return None;
        }
        self.level.statement = next;
        Some(next)
    }

    /// `Q_OBJECT`, `BEGIN_DECLS` or `emit`, with no semicolon after it.
    fn is_lone_word(&self, at: usize) -> bool {
        let (word, next) = (self.text(at), self.token(at + 1));
        if self.cpp && matches!(word, "emit" | "Q_EMIT") {
            return self.is_name(at + 1);
        }
        self.is_macro(at)
            && match self.level.context {
                Context::Statements => (next.starts_line && (next.is_word() || next.text == "}")) || next.text == "{",
                _ if matches!(next.text, "" | "}" | "~" | "typedef" | "extern" | "static") => true,
                _ if next.starts_line && self.is_macro(at + 1) => {
                    self.level.context != Context::File || self.token(at + 2).starts_line || self.text(at + 2) == "("
                }
                _ => matches!(self.kind(at + 1), Some(Word::Reserved | Word::Tag)),
            }
    }

    /// `late_initcall(start)` with no semicolon: nothing after it continues a declaration.
    fn stands_alone(&self, name: usize) -> bool {
        let next = self.after_arguments(name);
        let starts_anew = self.text(next).is_empty() || (self.token(next).is_word() && self.token(next).starts_line);
        let continues =
            self.text(next).starts_with("__") || matches!(self.text(next), "const" | "noexcept" | "override");
        self.text(name).contains('_') && next > name + 1 && starts_anew && !continues
    }

    /// `NAME(..)` where a declaration belongs. It becomes a variable or function whose name is the
    /// rest of the invocation, which the walk knows by the parenthesis in it.
    fn invocation(&mut self, first: usize, name: usize, next: usize) -> Option<()> {
        let is_macro = self.is_macro(name)
            || (self.level.context == Context::File && (self.text(next) == ";" || self.stands_alone(name)));
        let is_type = self.text(next) == "*"
            || (self.is_name(next)
                && !self.is_macro(next)
                && !self.stands_alone(next)
                && matches!(self.text(next + 1), "(" | ";" | "=" | "[" | ","));
        let ending = match self.text(next) {
            _ if !is_macro || is_type || self.text(name).len() < 2 => return None,
            ";" | "=" => "",
            "{" if is_upper_case(self.text(name)) || self.text(name).contains('_') => "()",
            "const" | "noexcept" | "override" | ":" | "->" | "." | "(" | "[" | "," | "{" => return None,
            _ if first == name && self.token(next).starts_line => ";",
            _ => return None,
        };
        let span = &mut self.out[self.tokens[name].start..self.tokens[next - 1].end()];
        let body = span.len().checked_sub(ending.len()).filter(|&body| body > self.tokens[name].text.len())?;
        span.fill(b'_');
        span[1] = b' ';
        span[body..].copy_from_slice(ending.as_bytes());
        Some(())
    }

    /// `for_each(item, list) { .. }` becomes a call and then a block. `close` ends the call.
    pub(super) fn end_loop_macro(&mut self, close: usize) {
        let next = self.token(close + 1);
        let continues = matches!(next.text, "and" | "or" | "xor" | "else");
        let is_statement = next.text == "{" || (next.is_word() && !continues);
        if is_statement && self.level.context == Context::Statements && self.level.announced.is_none() {
            self.append(close, b';');
            self.level.statement = close + 1;
        }
    }

    /// Among initial values, a macro may bring its own comma. `last` is its last token.
    pub(super) fn end_list_macro(&mut self, last: usize) {
        let next = self.token(last + 1);
        let starts_entry =
            self.is_name(last + 1) || next.text == "{" || (next.starts_line && matches!(next.text, "." | "["));
        if starts_entry && self.level.context == Context::List && self.level.parentheses.is_empty() && !self.cpp {
            self.append(last, b',');
        }
    }

    /// Blanks the macros after a type's body, up to the last with arguments: a bare one may be a name.
    pub(super) fn record_attributes(&mut self, start: usize) -> usize {
        let (mut at, mut end) = (start, start);
        while self.is_macro(at) {
            let next = self.after_arguments(at);
            (at, end) = (next, if next > at + 1 { next } else { end });
        }
        self.blank(start..end);
        self.record_end = Some(end - 1);
        end
    }

    /// Blanks the macros after the parameters of a function or the bounds of an array.
    pub(super) fn trailing_attributes(&mut self, start: usize) -> usize {
        let is_keyword = |text| matches!(text, "const" | "noexcept" | "override" | "final");
        let mut end = start;
        while self.is_macro(end) || is_keyword(self.text(end)) {
            end = self.after_arguments(end);
        }
        if self.level.announced.is_some() || !matches!(self.text(end), ";" | "{" | "=" | ":" | "," | "->") {
            return start;
        }
        let mut at = start;
        while at < end {
            let next = self.after_arguments(at);
            if !is_keyword(self.text(at)) {
                self.blank(at..next);
            }
            at = next;
        }
        end
    }
}
