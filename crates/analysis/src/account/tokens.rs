//! Each place where some names stand in a file, and what the file has there. No symbol matters yet.

use std::cell::LazyCell;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;
use rutter_graph::{FileKind, View};
use rutter_model::{DefId, Facts, FileId, RefId, Span};

use super::Accounts;
use super::layout::{Layout, has_uses_read, may_stand_alone};
use super::mention::MentionKind;

/// No reference's token is longer, which bounds the work on a very long line.
const LONGEST_TOKEN: u32 = 256;

#[derive(Clone, Debug)]
pub(super) enum Token {
    /// A framework may add one to that of the text.
    References(Vec<RefId>),
    Definition(DefId),
    Binding,
    /// A use of a local, or a part of a package's name.
    Local,
    /// An argument's name, with the line and column of its call.
    Argument(Option<(u32, u32)>),
    Text(MentionKind),
}

#[derive(Debug)]
pub(super) struct Found {
    /// An index into the names.
    pub(super) name: usize,
    pub(super) line: u32,
    pub(super) column: u32,
    pub(super) span: Span,
    pub(super) token: Token,
}

pub(super) struct Finder<'n> {
    names: &'n [&'n str],
    /// None only for names of gigabytes.
    automaton: Option<AhoCorasick>,
    /// Which of the words that the facts leave open are worth a layout. The others are left out.
    is_telling: fn(&str, Span) -> bool,
}

pub(super) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'n> Finder<'n> {
    pub(super) fn new(names: &'n [&'n str]) -> Self {
        Self { names, automaton: AhoCorasick::new(names).ok(), is_telling: |_, _| true }
    }

    /// Every whole word of `text` that is one of the `wanted` names. The layout is made only if the facts leave one open.
    pub(super) fn tokens(
        &self,
        view: &View,
        file: FileId,
        text: &str,
        wanted: impl Fn(usize) -> bool,
        layout: impl FnOnce() -> Arc<Layout>,
    ) -> Vec<Found> {
        let matches = self.automaton.iter().flat_map(|automaton| automaton.find_overlapping_iter(text));
        let whole = matches
            .filter(|it| !it.is_empty() && is_whole(text, it.start(), it.end()) && wanted(it.pattern().as_usize()));
        let mut words: Vec<_> =
            whole.map(|it| (Span::new(it.start() as u32, it.end() as u32), it.pattern().as_usize())).collect();
        words.sort_unstable();

        let (facts, layout) = (view.facts(file), LazyCell::new(layout));
        let language = view.info(file).language().and_then(rutter_syntax::language_named);
        let is_code = view.kind(file) == FileKind::Source && language.is_some_and(has_uses_read);
        let defs = LazyCell::new(|| definitions_by_place(view.parsed_facts(file)));
        let (mut line, mut line_start, mut passed) = (1, 0, 0);
        let mut tags: FxHashMap<&str, Token> = FxHashMap::default();
        let placed = words.into_iter().map(|(span, name)| {
            for at in memchr::memchr_iter(b'\n', &text.as_bytes()[passed..span.start as usize]) {
                (line, line_start) = (line + 1, (passed + at + 1) as u32);
            }
            passed = span.start as usize;
            let references = references_over(facts, text, line, line_start, span);
            let token = match tag(text, span) {
                Some((tag, false)) if !references.is_empty() => {
                    tags.insert(tag, Token::References(references.clone()));
                    Token::References(references)
                }
                Some((tag, true)) if references.is_empty() && tags.contains_key(tag) => tags[tag].clone(),
                _ => Token::References(references),
            };
            Found { name, line, column: span.start - line_start, span, token }
        });
        let mut found: Vec<Found> = placed.collect();

        let is_open = |it: &Found| matches!(&it.token, Token::References(references) if references.is_empty());
        for on_line in found.chunk_by_mut(|a, b| a.line == b.line) {
            let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
            // References count too: in `self.name = name` one of them is the definition.
            on_line.iter().for_each(|it| *counts.entry(it.name).or_default() += 1);
            for it in on_line.iter_mut().filter(|it| is_open(it) && (!is_code || (self.is_telling)(text, it.span))) {
                let own =
                    (is_code && counts[&it.name] == 1).then(|| defs.get(&(it.line, self.names[it.name]))).flatten();
                it.token = own.map_or_else(|| layout.token(text, it.span), |&def| Token::Definition(def));
            }
        }
        found.retain(|it| !is_open(it));
        found
    }
}

impl Accounts<'_> {
    /// Whether a string, a setting or a template outside the tests has `name` by itself, and not in a sentence.
    pub(super) fn is_named_in_text(&self, name: &str) -> bool {
        let (view, names) = (self.view, [name]);
        let finder = Finder { is_telling: may_stand_alone, ..Finder::new(&names) };
        let is_exact = |it: &Found| {
            matches!(it.token, Token::Text(MentionKind::String | MentionKind::Setting | MentionKind::Template))
        };
        self.files_with(&names).into_iter().filter(|&file| !view.is_test(file)).any(|file| {
            let text = (self.read)(file).unwrap_or_default();
            finder.tokens(view, file, &text, |_| true, || Layout::kept(view, file, &text)).iter().any(is_exact)
        })
    }
}

/// As for `grep -w`, but a name that starts or ends with a mark needs no gap on that side.
fn is_whole(text: &str, start: usize, end: usize) -> bool {
    let word = &text[start..end];
    let is_joined_before = word.starts_with(is_word_part) && text[..start].ends_with(is_word_part);
    let is_joined_after = word.ends_with(is_word_part) && text[end..].starts_with(is_word_part);
    !is_joined_before && !is_joined_after
}

fn definitions_by_place(facts: Facts<'_>) -> FxHashMap<(u32, &str), DefId> {
    facts.def_ids().rev().map(|id| ((facts.def(id).line, facts.str(facts.def(id).name)), id)).collect()
}

/// The references whose token covers `word`. One may start at a quote or a sigil before its name.
fn references_over(facts: Facts<'_>, text: &str, line: u32, line_start: u32, word: Span) -> Vec<RefId> {
    let column = word.start - line_start;
    let before = facts.refs().slice(..facts.refs().partition_point(|it| (it.line, it.column) <= (line, column)));
    let near = before.indexes().rev().map(|index| (RefId(index), facts.reference(RefId(index))));
    let near = near.take_while(|(_, it)| it.line == line && it.column + LONGEST_TOKEN > column);
    let covers = |start: u32, name: &str| {
        let token = Span::new(start, start + name.len() as u32);
        token.start <= word.start && word.end <= token.end && token.of(text) == name
    };
    let over = near.filter(|(_, it)| {
        let (start, name) = (line_start + it.column, facts.str(it.name));
        let is_marked = text.as_bytes().get(start as usize).is_some_and(u8::is_ascii_punctuation);
        !it.is_implicit() && covers(start, name) || is_marked && covers(start + 1, name)
    });
    over.map(|(id, _)| id).collect()
}

/// Of a word in the name of an element, that name up to the word's end, and whether the tag closes the element.
fn tag(text: &str, word: Span) -> Option<(&str, bool)> {
    let near = text.floor_char_boundary(word.start.saturating_sub(LONGEST_TOKEN) as usize);
    let before = text[near..word.start as usize].trim_end_matches(|c| is_word_part(c) || c == '.');
    let name = &text[near + before.len()..word.end as usize];
    (before.ends_with('<') || before.ends_with("</")).then(|| (name, before.ends_with('/')))
}
