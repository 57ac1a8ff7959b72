//! The tables that turn what files say inside out. A snapshot stores them; an overlay builds its own on demand.

use std::sync::OnceLock;

use rutter_model::{DefId, DefRef, FileId, Key, Lookup, Name, Outcome, Ref, RefId, RelationKind};

use crate::View;
use crate::bytes::{self, Region};
use crate::file::Part;
use crate::table::{self, Item, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inverse {
    /// Resolved references, by target.
    References,
    /// Files, by each question that resolving them asked.
    Dependents,
    /// Definitions, by name in lower case.
    Definitions,
    /// Not a table, but the list of `names`.
    Names,
    /// References of which nothing is proven, by name.
    Unresolved,
    /// References with a few candidates, by candidate.
    Choices,
    RelationsFrom,
    RelationsTo,
    /// The few of those that lead from a prototype to its body.
    Prototypes,
    /// Files, by each key that they publish. The index is 1 where a framework adds the key.
    Providers,
}

pub(crate) type Inverses = [OnceLock<Region>; Inverse::ALL.len()];

/// Sorts by file first, so that all edges into a file are one range.
pub(crate) fn def_key(symbol: DefRef) -> u64 {
    u64::from(symbol.file.0) << 32 | u64::from(symbol.def.0)
}

pub(crate) fn key_def(key: u64) -> DefRef {
    DefRef { file: FileId((key >> 32) as u32), def: DefId(key as u32) }
}

/// Whoever finds items by it compares the names.
pub(crate) fn folded_key(name: &str) -> u32 {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        Name::new(name).hash
    } else {
        Name::new(&name.to_lowercase()).hash
    }
}

/// Among a billion keys, one lookup in 280,000 finds a file too many.
pub(crate) fn provider_key(key: Key) -> u64 {
    key.0 >> 16
}

impl Inverse {
    pub(crate) const ALL: [Self; 10] = [
        Self::References,
        Self::Dependents,
        Self::Definitions,
        Self::Names,
        Self::Unresolved,
        Self::Choices,
        Self::RelationsFrom,
        Self::RelationsTo,
        Self::Prototypes,
        Self::Providers,
    ];

    /// The part of a file that its rows come from. They are void once an overlay replaces that part.
    pub(crate) fn source(self) -> Part {
        match self {
            Self::Definitions | Self::Names => Part::Facts,
            Self::Providers => Part::Keys,
            Self::Dependents => Part::Lookups,
            _ => Part::Links,
        }
    }

    pub(crate) fn build(self, view: &View, files: impl Iterator<Item = FileId>) -> Region {
        // A symbolic link has no facts, and is found by a key.
        let files = files.filter(|&file| matches!(self, Self::Providers) || view.kind(file).has_facts());
        match self {
            Self::Names => crate::names::list(view, files),
            Self::Providers => {
                let keys = |file, part, is_derived: bool| {
                    let keys = bytes::rows::<Key>(view.part(file, part)).iter();
                    keys.map(move |&key| (provider_key(key), u32::from(is_derived)))
                };
                by_item(files, |file| keys(file, Part::Keys, false).chain(keys(file, Part::DerivedKeys, true)))
            }
            Self::Dependents => by_item(files, |file| view.lookups(file).iter().map(|lookup| (lookup.0, 0))),
            Self::Definitions => by_item(files, |file| {
                let facts = view.facts(file);
                (0..).zip(facts.defs()).map(move |(index, def)| (folded_key(facts.str(def.name)), index))
            }),
            Self::References => by_item(files, |file| {
                view.links(file).outcomes().filter_map(|(index, outcome)| match outcome {
                    Outcome::Resolved(target, _) => Some((def_key(target), index)),
                    _ => None,
                })
            }),
            Self::Choices => by_item(files, |file| {
                view.links(file).outcomes().flat_map(|(index, outcome)| {
                    let targets = if let Outcome::OneOf(targets) = outcome { targets } else { Box::default() };
                    targets.into_iter().map(move |target| (def_key(target), index))
                })
            }),
            Self::Unresolved => by_item(files, |file| {
                let (facts, links) = (view.facts(file), view.links(file));
                let unknown = move |&(index, _): &(u32, _)| links.outcome(RefId(index)) == Outcome::Unknown;
                let keyed = move |(index, site): (u32, Ref)| (facts.name(site.name).hash, index);
                (0..).zip(facts.refs()).filter(unknown).map(keyed)
            }),
            Self::RelationsFrom => {
                by_item(files, |file| view.links(file).relations().map(|(index, edge)| (def_key(edge.from), index)))
            }
            Self::RelationsTo => {
                by_item(files, |file| view.links(file).relations().map(|(index, edge)| (def_key(edge.to), index)))
            }
            Self::Prototypes => by_item(files, |file| {
                let declarations = view.links(file).relations().filter(|(_, edge)| edge.kind == RelationKind::Declares);
                declarations.map(|(index, edge)| (def_key(edge.to), index))
            }),
        }
    }
}

fn by_item<K: Ord + Copy + Into<u64>, I: Iterator<Item = (K, u32)>>(
    files: impl Iterator<Item = FileId>,
    items: impl Fn(FileId) -> I,
) -> Region {
    table::build(files.flat_map(|file| items(file).map(move |(key, index)| (key, Item { file, index }))).collect())
}

impl View {
    /// Makes now the tables that queries need, of which a draft would make each on its first use.
    pub fn make_tables(&self, goes_on: impl Fn() -> bool) {
        self.base.postings();
        let is_queried = |inverse: &Inverse| !matches!(inverse, Inverse::Dependents | Inverse::Providers);
        for inverse in Inverse::ALL.into_iter().filter(is_queried).take_while(|_| goes_on()) {
            self.base.inverse(inverse);
        }
    }

    pub(crate) fn lookups(&self, file: FileId) -> &[Lookup] {
        bytes::rows(self.part(file, Part::Lookups))
    }

    pub(crate) fn overlay_inverse(&self, inverse: Inverse) -> &Region {
        self.overlay.inverses[inverse as usize]
            .get_or_init(|| inverse.build(self, self.overlay.replacing(inverse.source()).into_iter()))
    }

    pub(crate) fn overlay_table(&self, inverse: Inverse) -> Table<'_> {
        Table::new(self.overlay_inverse(inverse))
    }

    /// The snapshot's files in order. It lets go of the pages behind it, since a snapshot can be larger than memory.
    pub(crate) fn sweep(&self) -> impl Iterator<Item = FileId> + '_ {
        const RELEASE_AFTER: u64 = 32 << 20;
        let mut passed = 0;
        (0..self.base.len() as u32).map(FileId).inspect(move |&file| {
            passed += self.base.row(file).map_or(0, |row| row.parts.iter().map(|span| span.len).sum());
            if passed > RELEASE_AFTER {
                self.release_pages();
                passed = 0;
            }
        })
    }
}
