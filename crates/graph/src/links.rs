//! A file's `Resolution` as stored, and how its targets follow edits to the files that they lie in.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_model::{
    DefId, DefRef, Evidence, Facts, FileId, Lookup, Name, Outcome, RefId, Relation, RelationKind, Resolution,
};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::bytes::{Damaged, Plain};

/// A tag in the top bits of the first word, then a file and a definition, or the length and start of a list.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
struct PackedOutcome([u32; 2]);

const TAG_SHIFT: u32 = 28;
const UNKNOWN: u32 = 0;
const EXTERNAL: u32 = 1;
const ONE_OF: u32 = 2;
/// The tags from here on are the kinds of evidence.
const RESOLVED: u32 = 3;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct PackedRelation {
    kind: u32,
    from: DefRef,
    to: DefRef,
}

pub(crate) fn encode(resolution: &Resolution) -> Vec<u8> {
    let mut choices: Vec<DefRef> = Vec::new();
    let pack = |outcome: &Outcome| {
        let (tag, first, second) = match outcome {
            Outcome::Unknown => (UNKNOWN, 0, 0),
            Outcome::External => (EXTERNAL, 0, 0),
            Outcome::OneOf(targets) => {
                choices.extend(targets);
                (ONE_OF, targets.len() as u32, (choices.len() - targets.len()) as u32)
            }
            Outcome::Resolved(target, evidence) => (RESOLVED + *evidence as u32, target.file.0, target.def.0),
        };
        PackedOutcome([tag << TAG_SHIFT | first, second])
    };
    let outcomes: Vec<_> = resolution.outcomes.iter().map(pack).collect();
    let pack = |&Relation { kind, from, to }: &Relation| PackedRelation { kind: kind as u32, from, to };
    let relations: Vec<_> = resolution.relations.iter().map(pack).collect();
    let counts = [outcomes.len(), choices.len(), relations.len(), resolution.lookups.len()].map(|len| len as u32);
    [counts.as_bytes(), outcomes.as_bytes(), choices.as_bytes(), relations.as_bytes(), resolution.lookups.as_bytes()]
        .concat()
}

/// A file that has not been resolved has none, and each of its references reads as unknown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Links<'a> {
    outcomes: &'a [PackedOutcome],
    choices: &'a [DefRef],
    relations: &'a [PackedRelation],
    pub(crate) lookups: &'a [Lookup],
    /// What has become of the targets since these were written.
    renumbered: Option<&'a Renumbered>,
}

impl<'a> Links<'a> {
    pub(crate) fn read(mut bytes: &'a [u8], renumbered: Option<&'a Renumbered>) -> Self {
        fn take<'a, T: Plain>(rest: &mut &'a [u8], count: u32) -> &'a [T] {
            let Ok((rows, tail)) = <[T]>::ref_from_prefix_with_elems(rest, count as usize) else { Damaged::raise() };
            *rest = tail;
            rows
        }
        if bytes.is_empty() {
            return Self::default();
        }
        let rest = &mut bytes;
        let [outcomes, choices, relations, lookups] = take::<[u32; 4]>(rest, 1)[0];
        Self {
            outcomes: take(rest, outcomes),
            choices: take(rest, choices),
            relations: take(rest, relations),
            lookups: take(rest, lookups),
            renumbered: renumbered.filter(|renumbered| !renumbered.is_empty()),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub(crate) fn outcome(&self, reference: RefId) -> Outcome {
        let Some(&PackedOutcome([head, second])) = self.outcomes.get(reference.index()) else {
            return Outcome::Unknown;
        };
        let first = head & ((1 << TAG_SHIFT) - 1);
        let outcome = match head >> TAG_SHIFT {
            UNKNOWN => None,
            EXTERNAL => Some(Outcome::External),
            ONE_OF => {
                let targets = self.choices.get(second as usize..).and_then(|rest| rest.get(..first as usize));
                let targets = targets.unwrap_or_else(|| Damaged::raise()).iter();
                targets.map(|&target| self.follow(target)).collect::<Option<_>>().map(Outcome::OneOf)
            }
            tag => self
                .follow(DefRef { file: FileId(first), def: DefId(second) })
                .map(|target| Outcome::Resolved(target, Evidence::from_byte((tag - RESOLVED) as u8))),
        };
        outcome.unwrap_or(Outcome::Unknown)
    }

    pub(crate) fn outcomes(self) -> impl Iterator<Item = (u32, Outcome)> + 'a {
        (0..self.len() as u32).map(move |index| (index, self.outcome(RefId(index))))
    }

    pub(crate) fn relation(&self, index: u32) -> Option<Relation> {
        let row = self.relations.get(index as usize)?;
        let kind = RelationKind::from_byte(row.kind as u8);
        Some(Relation { kind, from: self.follow(row.from)?, to: self.follow(row.to)? })
    }

    pub(crate) fn relations(self) -> impl Iterator<Item = (u32, Relation)> + 'a {
        (0..self.relations.len() as u32).filter_map(move |index| Some((index, self.relation(index)?)))
    }

    pub(crate) fn resolution(self) -> Resolution {
        Resolution {
            outcomes: self.outcomes().map(|(_, outcome)| outcome).collect(),
            relations: self.relations().map(|(_, relation)| relation).collect(),
            lookups: self.lookups.to_vec(),
        }
    }

    /// Every target as written, before any renumbering.
    pub(crate) fn targets(self) -> impl Iterator<Item = DefRef> + 'a {
        let resolved = self.outcomes.iter().filter(|packed| packed.0[0] >> TAG_SHIFT >= RESOLVED);
        resolved
            .map(|&PackedOutcome([head, def])| DefRef { file: FileId(head & ((1 << TAG_SHIFT) - 1)), def: DefId(def) })
            .chain(self.choices.iter().copied())
            .chain(self.relations.iter().flat_map(|row| [row.from, row.to]))
    }

    fn follow(&self, target: DefRef) -> Option<DefRef> {
        self.renumbered.map_or(Some(target), |renumbered| renumbered.forward(target))
    }
}

/// How the definitions of edited files pair up with their earlier selves.
///
/// An edge into an edited file keeps its meaning: the k-th definition of a name stays the k-th of that name.
#[derive(Clone, Default)]
pub(crate) struct Renumbered(FxHashMap<FileId, Option<Arc<Pairing>>>);

struct Pairing {
    forward: Box<[DefId]>,
    backward: Box<[DefId]>,
}

impl Renumbered {
    /// Notes that `file` went from `old` to `new`, or was removed.
    pub(crate) fn insert(&mut self, file: FileId, old: Facts<'_>, new: Option<Facts<'_>>) {
        self.0.insert(file, new.map(|new| Pairing::new(old, new).into()));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = FileId> {
        self.0.keys().copied()
    }

    pub(crate) fn forward(&self, old: DefRef) -> Option<DefRef> {
        self.translate(old, |pairing| &pairing.forward)
    }

    pub(crate) fn backward(&self, new: DefRef) -> Option<DefRef> {
        self.translate(new, |pairing| &pairing.backward)
    }

    fn translate(&self, symbol: DefRef, side: fn(&Pairing) -> &[DefId]) -> Option<DefRef> {
        let Some(pairing) = self.0.get(&symbol.file) else { return Some(symbol) };
        let pairing = pairing.as_ref()?;
        match symbol.def.get() {
            Some(def) => Some(DefRef { def: side(pairing).get(def.index())?.get()?, ..symbol }),
            None => Some(symbol),
        }
    }
}

impl Pairing {
    fn new(old: Facts<'_>, new: Facts<'_>) -> Self {
        let mut unpaired: FxHashMap<Name<'_>, Vec<DefId>> = FxHashMap::default();
        for id in new.def_ids().rev() {
            unpaired.entry(new.name(new.def(id).name)).or_default().push(id);
        }
        let mut backward = vec![DefId::NONE; new.defs.len()];
        let pair = |id: DefId| {
            let twin = unpaired.get_mut(&old.name(old.def(id).name)).and_then(Vec::pop);
            twin.inspect(|twin| backward[twin.index()] = id).unwrap_or(DefId::NONE)
        };
        Self { forward: old.def_ids().map(pair).collect(), backward: backward.into() }
    }
}
