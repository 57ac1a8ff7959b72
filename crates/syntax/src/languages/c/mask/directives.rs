//! Directives. The grammar reads them only between whole statements, so any others are blanked.

use std::ops::Range;

use crate::languages::c::tokens::{Class, Token, tokens};

/// An `#if` whose `#endif` is yet to come.
struct Conditional {
    directives: Vec<Range<usize>>,
    /// How many tokens were kept, and how many brackets were open, when it started.
    first: usize,
    depth: i32,
    /// Every branch so far is a run of whole statements.
    is_regular: bool,
    /// The branch that is being read is left out: the same two counts, and the offset, at its start.
    skipping: Option<(usize, i32, usize)>,
    /// A branch opened something, such as a function, that the next would open again; or the next is not C.
    is_exclusive: bool,
}

struct Pass<'t, 'o> {
    out: &'o mut [u8],
    kept: Vec<Token<'t>>,
    open: Vec<Conditional>,
    depth: i32,
}

/// Gives the tokens that are left for the grammar, without the directives.
pub(super) fn mask<'t>(all: &[Token<'t>], out: &mut [u8]) -> Vec<Token<'t>> {
    let mut pass = Pass { out, kept: Vec::with_capacity(all.len()), open: Vec::new(), depth: 0 };
    for (index, &token) in all.iter().enumerate() {
        if token.class == Class::Directive {
            pass.directive(token, all.get(index + 1).map_or("", |next| next.text));
            continue;
        }
        pass.depth += match token.text {
            "{" | "(" => 1,
            "}" | ")" => -1,
            _ => 0,
        };
        // A branch that closes what was opened before it, as `} else {` does, is no run of statements.
        if let Some(conditional) = pass.open.last_mut().filter(|conditional| pass.depth < conditional.depth) {
            conditional.is_regular = false;
        }
        pass.kept.push(token);
    }
    pass.kept
}

impl Pass<'_, '_> {
    fn last(&self) -> &str {
        self.kept.last().map_or("", |token| token.text)
    }

    /// Whether the last token is the brace before initial values or enumerators.
    fn opens_list(&self) -> bool {
        let back = |count: usize| self.kept.len().checked_sub(count).map_or("", |at| self.kept[at].text);
        back(1) == "{" && (matches!(back(2), "=" | "enum") || back(3) == "enum")
    }

    fn is_between_statements(&self, next: &str) -> bool {
        let opens_list = matches!(self.kept[..], [.., before, _] if before.text == "=");
        !opens_list
            && matches!(self.last(), "" | ";" | "{" | "}")
            && !matches!(next, "else" | "catch" | "," | ";" | "{" | "." | "case")
    }

    fn directive(&mut self, token: Token<'_>, next: &str) {
        let (range, rest) = (token.start..token.end(), token.text.get(1..).unwrap_or_default().trim_start());
        let (name, argument) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
        match name {
            "if" | "ifdef" | "ifndef" => {
                let (first, depth) = (self.kept.len(), self.depth);
                let is_regular = self.is_between_statements(next);
                let is_assembler = matches!(argument.trim(), "__ASSEMBLY__" | "__ASSEMBLER__");
                let skipping = (argument.trim() == "0" || (is_assembler && name == "ifdef")).then_some((
                    first,
                    depth,
                    token.end(),
                ));
                self.open.push(Conditional {
                    directives: vec![range],
                    first,
                    depth,
                    is_regular,
                    skipping,
                    is_exclusive: is_assembler && name == "ifndef",
                });
                if name == "if" {
                    self.simplify_condition(token, argument);
                }
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                if name == "elif" {
                    self.simplify_condition(token, argument);
                }
                self.end_branch(range, name == "endif", next);
            }
            "define" | "include" if !matches!(self.last(), "," | "=" | "(") && !self.opens_list() => {
                if name == "define" {
                    self.hide_replacement(token);
                }
            }
            _ => self.out[range].fill(b' '),
        }
    }

    /// `__has_include(<a.h>)` is no expression.
    fn simplify_condition(&mut self, token: Token<'_>, condition: &str) {
        if condition.contains("__has_") || condition.contains("(<") || condition.contains(['?', '"', '\\']) {
            self.out[token.end() - condition.len()..token.end()].fill(b' ');
            self.out[token.end() - 1] = b'1';
        }
    }

    /// Makes a macro's replacement one word, however many lines and comments it has.
    fn hide_replacement(&mut self, token: Token<'_>) {
        let parts = tokens(token.text, token.start, false);
        let Some(name) = parts.get(2) else { return };
        let has_parameters = parts.get(3).is_some_and(|open| open.text == "(" && open.start == name.end());
        let header = if has_parameters { parts.iter().position(|part| part.text == ")") } else { Some(2) };
        let Some(header) = header else { return };
        for dots in parts[..header].windows(2).filter(|pair| pair[0].is_word() && pair[1].text == ".") {
            self.out[dots[1].start..parts[header].start].fill(b' ');
        }
        if let Some(first) = parts.get(header + 1) {
            self.out[parts[header].end()..first.start].fill(b' ');
            self.out[first.start..token.end()].fill(b'_');
        }
    }

    fn end_branch(&mut self, directive: Range<usize>, is_last: bool, next: &str) {
        let Some(mut conditional) = self.open.pop() else { return self.out[directive].fill(b' ') };
        if let Some((count, depth, start)) = conditional.skipping.take() {
            self.out[start..directive.start].fill(b' ');
            self.out[directive.start - 1] = b'\n';
            self.kept.truncate(count);
            self.depth = depth;
        }
        let is_balanced = self.depth == conditional.depth;
        let has_code = self.kept.len() > conditional.first;
        conditional.is_regular &= is_balanced && self.is_between_statements(next);
        conditional.is_exclusive |= !is_balanced || (has_code && self.last() == ")" && self.depth == 0);
        conditional.directives.push(directive.clone());
        if !is_last {
            conditional.skipping = conditional.is_exclusive.then_some((self.kept.len(), self.depth, directive.end));
            self.open.push(conditional);
        } else if !conditional.is_regular {
            conditional.directives.into_iter().for_each(|range| self.out[range].fill(b' '));
        }
    }
}
