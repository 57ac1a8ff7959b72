//! One file's tokens, read as calls, chains of calls and assignments.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, Facts, FileId, LanguageId, RefId, Role};

use super::lookup::{Lookup, target_of};
use crate::tokens::{Token, TokenKind, tokenise};

/// A run of tokens.
pub(super) type Span = Range<usize>;

pub(super) struct Code<'t> {
    pub(super) view: &'t View,
    pub(super) file: FileId,
    pub(super) facts: Facts<'t>,
    text: &'t str,
    pub(super) tokens: Vec<Token<'t>>,
    /// For each bracket, the one that matches it. Any other token has itself.
    partners: Vec<usize>,
    /// For each token, the innermost bracket that is open at it.
    openers: Vec<Option<usize>>,
    /// For each name, where it is given a value: the places of the `=`.
    assignments: FxHashMap<&'t str, Vec<usize>>,
    pub(super) lookups: RefCell<Vec<Lookup>>,
}

pub(super) struct Call<'t> {
    /// The place of its name.
    pub(super) at: usize,
    pub(super) name: &'t str,
    pub(super) args: Vec<Span>,
    /// The place after its last token.
    pub(super) end: usize,
}

impl<'t> Code<'t> {
    pub(super) fn new(view: &'t View, file: FileId, text: &'t str) -> Self {
        let facts = view.facts(file);
        let tokens = tokenise(facts.language(), text);
        let (mut partners, mut openers, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new(), Vec::<usize>::new());
        for (at, token) in tokens.iter().enumerate() {
            openers.push(open.last().copied());
            for (opener, closer) in [("(", ")"), ("[", "]"), ("{", "}")] {
                if token.is(opener) {
                    open.push(at);
                } else if token.is(closer) {
                    // A regular expression or markup may leave a bracket unmatched.
                    let depth = open.iter().rev().take(3).position(|&it| tokens[it].is(opener));
                    if let Some(index) = depth.map(|depth| open.len() - 1 - depth) {
                        (partners[at], partners[open[index]]) = (open[index], at);
                        open.truncate(index);
                    }
                }
            }
        }
        let (assignments, lookups) = Default::default();
        let mut code = Self { view, file, facts, text, tokens, partners, openers, assignments, lookups };
        for at in 0..code.tokens.len() {
            if let Some(name) = code.assigned_by(at) {
                code.assignments.entry(code.tokens[name].text).or_default().push(at);
            }
        }
        code
    }

    pub(super) fn is(&self, at: usize, any: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| any.iter().any(|text| token.is(text)))
    }

    pub(super) fn follows(&self, at: usize, any: &[&str]) -> bool {
        self.is(at.wrapping_sub(1), any)
    }

    pub(super) fn word(&self, at: usize) -> Option<&'t str> {
        self.tokens.get(at).filter(|token| token.sort == TokenKind::Word).map(|token| token.text)
    }

    pub(super) fn opener(&self, at: usize) -> Option<usize> {
        self.openers[at]
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.tokens[at - 1].line < self.tokens[at].line
    }

    /// The places in a span that no bracket within it encloses.
    pub(super) fn outermost(&self, span: Span) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| self.partners.get(at).map(|&partner| partner.max(at) + 1);
        std::iter::successors(Some(span.start), next).take_while(move |&at| at < span.end)
    }

    pub(super) fn split(&self, span: Span, separator: &str) -> Vec<Span> {
        let cuts = self.outermost(span.clone()).filter(|&at| self.is(at, &[separator])).chain([span.end]);
        let parts = cuts.scan(span.start, |start, cut| Some(std::mem::replace(start, cut + 1)..cut));
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// From `start` to the end of its statement or of the list that it is an item of.
    pub(super) fn rest_of_statement(&self, start: usize, stops: &[&str]) -> Span {
        let breaks = |at: usize| at > start && self.starts_line(at) && !self.follows(at, &[",", "+"]);
        let ends = |&at: &usize| breaks(at) || self.is(at, &[";", ")", "]", "}"]) || self.is(at, stops);
        start..self.outermost(start..self.tokens.len()).find(ends).unwrap_or(self.tokens.len())
    }

    /// The call or annotation whose name is at `at`.
    pub(super) fn call(&self, at: usize) -> Option<Call<'t>> {
        let name = self.word(at).filter(|_| !self.follows(at, &["def", "fn", "func", "function"]))?;
        let mut open = at + 1;
        if self.is(open, &["<"]) {
            open = (open..open + 40).find(|&it| self.is(it, &[">"]) && self.is(it + 1, &["("]))? + 1;
        }
        open += usize::from(self.is(open, &["!"]));
        let (inside, end) = if self.is(open, &["("]) && self.partners[open] > open {
            (open + 1..self.partners[open], self.partners[open] + 1)
        } else if self.is_annotation(at) {
            (open..open, open)
        } else if self.starts_line(at) && self.facts.family_id() == LanguageId::Ruby && !self.is(open, &["=", "."]) {
            let inside = open..self.rest_of_statement(at, &["do", "if", "unless"]).end.max(open);
            (inside.clone(), inside.end)
        } else {
            return None;
        };
        Some(Call { at, name, args: self.split(inside, ","), end })
    }

    /// The places of the names that lead up to `at`, first first: `a`, `b` and `c` for `d` in `a.b(x).c.d`.
    pub(super) fn chain(&self, mut at: usize) -> Vec<usize> {
        let mut links = Vec::new();
        while at >= 2 && self.follows(at, &[".", "?.", "->", "::"]) {
            at = if self.is(at - 2, &[")"]) { self.partners[at - 2].saturating_sub(1) } else { at - 2 };
            links.extend(self.word(at).map(|_| at));
        }
        links.reverse();
        links
    }

    pub(super) fn head(&self, at: usize) -> usize {
        self.chain(at).first().copied().unwrap_or(at)
    }

    pub(super) fn is_annotation(&self, at: usize) -> bool {
        let head = self.head(at);
        let is_attribute = |open: usize| {
            let stands_alone =
                self.facts.family_id() == LanguageId::CSharp && (self.starts_line(open) || self.follows(open, &["]"]));
            self.is(open, &["["]) && (stands_alone || self.follows(open, &["#"]))
        };
        self.follows(head, &["@"]) || self.follows(head, &["[", ","]) && self.opener(head).is_some_and(is_attribute)
    }

    /// The lines of a Ruby block, by the indentation of its `end`.
    pub(super) fn block_after(&self, call: &Call<'_>) -> Option<Span> {
        let column = |at: usize| self.text[..self.tokens[at].start as usize].bytes().rev().position(|it| it == b'\n');
        let closes = |&at: &usize| self.is(at, &["end"]) && self.starts_line(at) && column(at) <= column(call.at);
        self.is(call.end, &["do"]).then(|| call.end..(call.end..self.tokens.len()).find(closes).unwrap_or(call.end))
    }

    /// The value of the first argument, or of a field of one, that has one of these names.
    pub(super) fn keyed(&self, call: &Call<'_>, keys: &[&str]) -> Option<Span> {
        let fields = |arg: &Span| {
            let last = arg.end - 1;
            let is_record = self.is(last, &["}", "]"]) && !self.follows(self.partners[last], &[")", "=>"]);
            let inner = is_record.then(|| self.split(self.partners[last] + 1..last, ","));
            [arg.clone()].into_iter().chain(inner.into_iter().flatten())
        };
        call.args.iter().flat_map(fields).find_map(|field| {
            let key = field.start + usize::from(self.is(field.start, &[":"]));
            let is_wanted =
                keys.iter().any(|it| self.tokens.get(key).is_some_and(|key| key.text.eq_ignore_ascii_case(it)));
            (is_wanted && key + 2 < field.end && self.is(key + 1, &[":", "=", "=>"])).then_some(key + 2..field.end)
        })
    }

    /// The place of the name to which the `=` at `at` gives a value.
    pub(super) fn assigned_by(&self, at: usize) -> Option<usize> {
        if at == 0 || !self.is(at, &["=", ":="]) || self.opener(at).is_some_and(|open| self.is(open, &["("])) {
            return None;
        }
        let line = (0..at).rev().take(12).take_while(|&it| self.tokens[it].line == self.tokens[at].line);
        let colon = line.take_while(|&it| !self.is(it, &[";", "{", "(", ")"])).find(|&it| self.is(it, &[":"]));
        let name = colon.unwrap_or(at).checked_sub(1)?;
        self.word(name).map(|_| name)
    }

    /// What `name` was last given before `before`; or, if it is given a value only once, that.
    pub(super) fn value_of(&self, name: &str, before: usize) -> Option<Span> {
        let places = self.assignments.get(name)?;
        let is_visible =
            |&&at: &&usize| [DefId::NONE, self.function_at(before).def].contains(&self.function_at(at).def);
        let last = places.iter().rev().filter(|&&at| at < before).take(4).find(is_visible);
        let only =
            || places.first().filter(|&&at| places.len() == 1 && (is_visible(&&at) || self.follows(at - 1, &["."])));
        Some(self.rest_of_statement(last.or_else(only)? + 1, &[","]))
    }

    /// The definition or file that the name at `at` is proven to mean.
    pub(super) fn target(&self, at: usize) -> Option<DefRef> {
        let (name, line, refs) = (self.word(at)?.trim_start_matches('$'), self.tokens[at].line, self.facts.refs());
        let on_line =
            (refs.partition_point(|it| it.line < line)..refs.len()).take_while(|&it| refs.at(it).line == line);
        let mut named: Vec<usize> = on_line.filter(|&it| self.facts.str(refs.at(it).name) == name).collect();
        // Of namesakes on the line, as in `a.router, b.router`, the nearest to its column.
        let column = self.text[..self.tokens[at].start as usize].bytes().rev().take_while(|&it| it != b'\n').count();
        named.sort_by_key(|&it| (refs.at(it).column as usize).abs_diff(column));
        let imported = || refs.iter().position(|it| it.role() == Role::Import && self.facts.str(it.name) == name);
        let reference = RefId(named.first().copied().or_else(imported)? as u32);
        let site = Site { file: self.file, reference };
        let target = target_of(self.view, site);
        self.lookups.borrow_mut().push(Lookup::Target(site, target));
        target
    }

    /// The innermost function around a token, or else the file.
    pub(super) fn function_at(&self, at: usize) -> DefRef {
        let offset = self.tokens[at].start;
        let holds = |&id: &DefId| {
            let def = self.facts.def(id);
            def.kind().is_callable() && (def.start..def.end).contains(&offset)
        };
        DefRef { file: self.file, def: self.facts.def_ids().rev().find(holds).unwrap_or(DefId::NONE) }
    }

    /// The function or type that an annotation stands on.
    pub(super) fn annotated(&self, call: &Call<'_>) -> Option<DefRef> {
        let token = self.tokens[call.at];
        let is_next = |&id: &DefId| {
            let def = self.facts.def(id);
            (def.kind().is_callable() || def.kind().is_type()) && def.line >= token.line && def.end > token.start
        };
        let next = || self.facts.def_ids().filter(is_next);
        let def = next().rfind(|&id| self.facts.def(id).start <= token.start).or_else(|| next().next())?;
        Some(DefRef { file: self.file, def })
    }
}
