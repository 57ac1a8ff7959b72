//! The features by which a symbol or file is recognised. They are stored, so their hashes must not change.

use std::cmp::Reverse;

use rutter_model::{Def, DefRef, Kind};
use xxhash_rust::xxh3::xxh3_64;

use super::layout::text_hash;
use super::{Anchor, Code, FILE, Traits};

const MOST_WORDS: usize = 16;
const MOST_CLUES: usize = 4;

impl Code<'_> {
    pub(super) fn anchor_code(&self, symbol: DefRef) -> Anchor {
        Anchor {
            path: self.checkout.path_from_top(self.view.path(symbol.file)),
            symbol: self.qualified(symbol),
            name: self.name(symbol).to_owned(),
            kind: self.kind(symbol).to_owned(),
            shape: self.shape(symbol),
            traits: Traits {
                shape_version: symbol.def.get().map(|_| Def::SHAPE_VERSION),
                text: self.text_hash(symbol).unwrap_or(0),
                words: self.words(symbol),
                clues: self.clues(symbol),
                between: self.between(symbol),
                ..Traits::default()
            },
            ..Anchor::default()
        }
    }

    /// Empty for a file.
    pub(super) fn qualified(&self, symbol: DefRef) -> String {
        self.view.facts(symbol.file).qualified_name(symbol.def)
    }

    pub(super) fn name(&self, symbol: DefRef) -> &str {
        let name = self.view.name(symbol);
        if symbol.def.get().is_some() { name } else { name.rsplit('/').next().unwrap_or(name) }
    }

    pub(super) fn kind(&self, symbol: DefRef) -> &'static str {
        symbol.def.get().map_or(FILE, |_| self.view.def(symbol).kind().as_str())
    }

    pub(super) fn shape(&self, symbol: DefRef) -> u32 {
        symbol.def.get().map_or_else(|| self.view.info(symbol.file).hash as u32, |_| self.view.def(symbol).shape)
    }

    pub(super) fn text_hash(&self, symbol: DefRef) -> Option<u32> {
        let text = self.text(symbol.file)?;
        let text = match symbol.def.get().map(|_| self.view.def(symbol)) {
            Some(def) => text.get(def.start as usize..def.end as usize)?,
            None => &text,
        };
        Some(text_hash(text, self.view.path(symbol.file)))
    }

    /// The names that a symbol uses, or that a file defines.
    pub(super) fn names_in(&self, symbol: DefRef) -> impl Iterator<Item = &str> {
        let facts = self.view.facts(symbol.file);
        let names: Vec<_> = match symbol.def.get().map(|def| facts.def(def)) {
            None => facts.defs().iter().map(|def| def.name).collect(),
            Some(def) => {
                let from = facts.refs().partition_point(|site| site.line < def.start_line);
                let used = facts
                    .refs()
                    .slice(from..)
                    .iter()
                    .take_while(|site| site.line <= def.end_line)
                    // Anchors are stored, so only what the text spells may count.
                    .filter(|site| !site.is_implicit() && site.framework.get().is_none())
                    .map(|site| site.name);
                let params = def.scope.get().map(|scope| facts.params(facts.scope(scope))).unwrap_or_default();
                let members =
                    facts.defs().slice(symbol.def.index() + 1..).iter().take_while(|inner| inner.end <= def.end);
                let own = params.iter().map(|param| param.name).chain(members.map(|member| member.name));
                used.chain(own).filter(|&name| facts.str(name) != facts.str(def.name)).collect()
            }
        };
        names.into_iter().map(move |name| facts.str(name))
    }

    fn clues(&self, symbol: DefRef) -> Vec<String> {
        let mut names: Vec<&str> = self.names_in(symbol).collect();
        names.sort_unstable_by_key(|name| (Reverse(name.len()), *name));
        names.dedup();
        // A long name is the likelier to be rare, and counting costs a search.
        names.truncate(2 * MOST_CLUES);
        let count = |name| Some((rutter_search::files_with_any(self.view, &[name]).len(), name)).filter(|it| it.0 > 0);
        let mut counted: Vec<_> = names.into_iter().filter_map(count).collect();
        counted.sort_unstable();
        counted.into_iter().take(MOST_CLUES).map(|(_, name)| name.to_owned()).collect()
    }

    pub(super) fn between(&self, symbol: DefRef) -> Option<[u16; 2]> {
        let facts = self.view.facts(symbol.file);
        let own = facts.def(symbol.def.get()?);
        let (before, after) = (facts.defs().slice(..symbol.def.index()), facts.defs().slice(symbol.def.index() + 1..));
        let is_sibling = |other: &Def| other.parent == own.parent;
        let neighbours = [before.iter().rfind(is_sibling), after.iter().find(is_sibling)];
        Some(neighbours.map(|def| def.map_or(0, |def| word(facts.str(def.name)))))
    }

    pub(super) fn words(&self, symbol: DefRef) -> Vec<u16> {
        let mut words: Vec<u16> = self.names_in(symbol).map(word).collect();
        words.sort_unstable();
        words.dedup();
        words.truncate(MOST_WORDS);
        words
    }
}

fn word(name: &str) -> u16 {
    xxh3_64(name.as_bytes()) as u16
}

/// The share of the `old` words that `new` still has, the receiver aside. It serves where there are too few for [`overlap`].
pub(super) fn retained_share(old: &[u16], new: &[u16]) -> f32 {
    let receivers = ["self", "this", "cls"].map(word);
    let old: Vec<_> = old.iter().filter(|word| !receivers.contains(word)).collect();
    old.iter().filter(|word| new.contains(word)).count() as f32 / old.len().max(1) as f32
}

/// The share of their words that two things have in common, or 0 if they have too few to tell.
pub(super) fn overlap(a: &[u16], b: &[u16]) -> f32 {
    // A list that was cut says nothing of hashes above its last.
    let limit = [a, b].iter().filter_map(|words| words.get(MOST_WORDS - 1)).min().copied().unwrap_or(u16::MAX);
    let [a, b] = [a, b].map(|words| &words[..words.partition_point(|&word| word <= limit)]);
    let shared = a.iter().filter(|word| b.contains(word)).count();
    if shared < 3 { 0.0 } else { shared as f32 / (a.len() + b.len() - shared) as f32 }
}

/// Whether one kind can become the other in a move, as a function does a method.
pub(super) fn are_compatible_kinds(a: &str, b: &str) -> bool {
    let family = |name| {
        let kind = Kind::ALL.iter().find(|kind| kind.as_str() == name)?;
        Some((kind.is_executable(), kind.is_type()))
    };
    family(a) == family(b)
}
