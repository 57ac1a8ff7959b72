//! Giving an anchor whose shape is of another version the shape that its code has in this one.
//!
//! A shape cannot be converted, so the code must be seen again as it was: in the worktree, or in git. The anchor's hash of
//! its text, which no parser enters into, proves that it is the same. The new shape so says nothing of any one worktree.

use std::borrow::Cow;
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use rutter_model::{Def, DefRef};
use rutter_repo::lock;
use rutter_store::Store;
use serde::{Deserialize, Serialize};

use super::follow::is_distinctive;
use super::layout::text_hash;
use super::traits::{are_compatible_kinds, retained_share};
use super::{Anchor, Code};
use crate::Result;
use crate::sql::{anchors, to_json};

/// Each costs reading a file.
const MOST_CANDIDATES: usize = 64;

/// Parsers differ on how many of the comments after a definition are a part of it.
const MOST_TRAILING_LINES: usize = 40;

/// Annotations, modifiers and a type seldom have more.
const MOST_LEADING_WORDS: usize = 32;

/// A shape that was worked out after the anchor was made. It is never exported, so that an upgrade changes no line there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Restamp {
    version: u32,
    shape: u32,
}

/// What the search of git has given for each anchor, since it is too slow to repeat.
#[derive(Default)]
pub(super) struct ShapesInGit(Mutex<FxHashMap<Key, Option<u32>>>);

type Key = (u32, u32, String);

impl ShapesInGit {
    fn key(anchor: &Anchor) -> Key {
        (anchor.shape, anchor.traits.text, anchor.origin.commit.clone())
    }

    fn get(&self, anchor: &Anchor) -> Option<Option<u32>> {
        lock(&self.0).get(&Self::key(anchor)).copied()
    }

    fn insert(&self, anchor: &Anchor, shape: Option<u32>) -> Option<u32> {
        lock(&self.0).insert(Self::key(anchor), shape);
        shape
    }
}

impl Anchor {
    /// As it is exported.
    pub(crate) fn without_restamp(mut self) -> Self {
        self.traits.restamp = None;
        self
    }

    /// The shape of its code in this release, if that is known. Those of files and folders have no versions.
    fn current_shape(&self) -> Option<u32> {
        let own = Restamp { version: self.traits.shape_version.unwrap_or(1), shape: self.shape };
        let mut stamps = std::iter::once(own).chain(self.traits.restamp);
        stamps.find(|stamp| stamp.version == Def::SHAPE_VERSION || self.symbol.is_empty()).map(|stamp| stamp.shape)
    }

    /// Whether `def`, in the file `text`, reads as the anchor's code did, under this name or another.
    fn has_text_of(&self, text: &str, def: Def, name: &str) -> bool {
        let (start, end) = (def.start as usize, def.end as usize);
        let following = text.get(end..).unwrap_or_default().split_inclusive('\n').take(MOST_TRAILING_LINES);
        let comments = following.take_while(|line| line.trim_start().chars().next().is_none_or(|first| first == '#'));
        let mut ends = std::iter::once("").chain(comments).scan(end, |end, line| {
            *end += line.len();
            Some(*end)
        });
        let hash = |code: &str| text_hash(&renamed(code, name, &self.name), &self.path);
        let is_it = |code: &str| hash(code) == self.traits.text;
        ends.any(|end| text.get(start..end).is_some_and(is_it))
            || self.was_bare(text) && text.get(start..end).is_some_and(|code| bare_forms(code).any(is_it))
    }

    fn was_bare(&self, text: &str) -> bool {
        let language = rutter_syntax::detect(&self.path, text);
        self.traits.shape_version.is_none() && language.is_some_and(|language| language.had_bare_definitions)
    }
}

impl Code<'_> {
    /// The anchor with a shape that can be compared with those of the view. One whose code is nowhere to be seen stays as it is.
    pub(super) fn restamped<'b>(&self, anchor: &'b Anchor) -> Cow<'b, Anchor> {
        match anchor.current_shape().or_else(|| self.find_shape(anchor)) {
            Some(shape) if shape != anchor.shape => {
                let mut anchor = Anchor { shape, ..anchor.clone() };
                anchor.traits.shape_version = Some(Def::SHAPE_VERSION);
                Cow::Owned(anchor)
            }
            _ => Cow::Borrowed(anchor),
        }
    }

    /// Stores the new shapes of all old anchors whose code can be seen, before edits put it out of sight.
    pub(super) fn restamp_all(&self, store: &mut Store) -> Result<()> {
        let condition =
            "symbol != '' AND traits ->> '$.shape_version' IS NOT ?1 AND traits ->> '$.restamp.version' IS NOT ?1";
        let old = store.read(|db| anchors::select(db, condition, [Def::SHAPE_VERSION]))?.unwrap_or_default();
        let untried = old.iter().map(|(_, anchor)| anchor).filter(|it| self.lookalikes.in_git.get(it) != Some(None));
        let stamp = |anchor| Some((anchor, Restamp { version: Def::SHAPE_VERSION, shape: self.find_shape(anchor)? }));
        let stamps: Vec<_> = untried.filter_map(stamp).collect();
        if stamps.is_empty() {
            return Ok(());
        }
        store.write(|db| {
            let mut update = db.prepare(
                "UPDATE memory_anchors SET traits = json_set(traits, '$.restamp', json(?1))
                 WHERE shape = ?2 AND name = ?3 AND traits ->> '$.text' = ?4",
            )?;
            for (anchor, stamp) in &stamps {
                update.execute((to_json(stamp), anchor.shape, &anchor.name, anchor.traits.text))?;
            }
            Ok(Ok(()))
        })?
    }

    /// The cheaper searches come first.
    fn find_shape(&self, anchor: &Anchor) -> Option<u32> {
        let (path, in_git) = (self.checkout.path_from_root(anchor)?, &self.lookalikes.in_git);
        let nearby = self.nearby(anchor, self.view.file(path));
        let may_be_anywhere = is_distinctive(anchor) && !nearby.iter().any(|&symbol| self.is_at(anchor, symbol));
        let search_git = || in_git.insert(anchor, self.shape_in_git(anchor, path));
        let distant = || self.lookalikes.symbols_worded(self.view, &anchor.traits.words, |symbol| self.words(symbol));
        self.shape_among(anchor, path, nearby)
            .or_else(|| in_git.get(anchor).unwrap_or_else(search_git))
            .or_else(|| self.shape_among(anchor, path, may_be_anywhere.then(distant)?))
    }

    fn shape_among(&self, anchor: &Anchor, path: &str, mut symbols: Vec<DefRef>) -> Option<u32> {
        let words = &anchor.traits.words;
        let may_be_it = |symbol| words.len() < 3 || retained_share(words, &self.words(symbol)) >= 0.5;
        symbols.retain(|&symbol| are_compatible_kinds(&anchor.kind, self.kind(symbol)));
        symbols.retain(|&symbol| self.is_at(anchor, symbol) || may_be_it(symbol));
        symbols.sort_by_cached_key(|&it| (!self.is_at(anchor, it), self.view.path(it.file) != path, it.file));
        symbols.chunk_by(|a, b| a.file == b.file).take(MOST_CANDIDATES).find_map(|in_file| {
            let text = self.text(in_file[0].file)?;
            let is_it = |&&it: &&DefRef| anchor.has_text_of(&text, self.view.def(it), self.name(it));
            in_file.iter().find(is_it).map(|&symbol| self.shape(symbol))
        })
    }

    fn shape_in_git(&self, anchor: &Anchor, path: &str) -> Option<u32> {
        let language =
            self.view.file(path).and_then(|file| rutter_syntax::language_named(self.view.info(file).language()?));
        self.checkout.versions_of(anchor).find_map(|bytes| {
            let text = rutter_repo::decode(bytes).ok()?;
            let facts = rutter_syntax::extract(language.or_else(|| rutter_syntax::detect(&anchor.path, &text))?, &text);
            let facts = facts.facts();
            let is_it = |def: &Def| facts.str(def.name) == anchor.name && anchor.has_text_of(&text, *def, &anchor.name);
            facts.defs().iter().find(is_it).map(|def| def.shape)
        })
    }
}

/// A definition from each of its first words on, with and without the `;` that ends it.
fn bare_forms(code: &str) -> impl Iterator<Item = &str> {
    let starts_word =
        |&(at, c): &(usize, char)| !c.is_whitespace() && (at == 0 || code[..at].ends_with(char::is_whitespace));
    let rests = code.char_indices().filter(starts_word).take(MOST_LEADING_WORDS).map(|(at, _)| &code[at..]);
    rests.flat_map(|rest| std::iter::once(rest).chain(rest.strip_suffix(';')))
}

/// With each whole word `from` replaced.
fn renamed<'t>(code: &'t str, from: &str, to: &str) -> Cow<'t, str> {
    if from == to {
        return code.into();
    }
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut result = String::with_capacity(code.len());
    let mut copied = 0;
    for (at, _) in code.match_indices(from) {
        if !code[..at].ends_with(is_word) && !code[at + from.len()..].starts_with(is_word) {
            result.extend([&code[copied..at], to]);
            copied = at + from.len();
        }
    }
    (result + &code[copied..]).into()
}
