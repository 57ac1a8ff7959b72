//! A file's `Resolution` as stored, and how its targets follow edits to the files that they lie in.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_model::packed::{Row, SLACK, pack};
use rutter_model::{
    DefId, DefRef, Evidence, Facts, FileId, Name, Outcome, PathId, RefId, Relation, RelationKind, Resolution, Rows,
};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::bytes::{self, Damaged};

/// After it come the packed tables and the text of the paths.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    /// Where each starts. This one has an index into `distinct` for each reference.
    outcomes: u32,
    distinct: u32,
    choices: u32,
    relations: u32,
    path_ends: u32,
    text: u32,
}

/// A tag, then a file and a definition, the length and start of a list of choices, or a path.
type PackedOutcome = [u32; 3];

const UNKNOWN: u32 = 0;
const EXTERNAL: u32 = 1;
const LOCAL: u32 = 2;
const ONE_OF: u32 = 3;
/// The tags from here on are the kinds of evidence.
const RESOLVED: u32 = 4;

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct PackedRelation {
    kind: u32,
    from: DefRef,
    to: DefRef,
}

pub(crate) fn encode(resolution: &Resolution) -> Vec<u8> {
    fn append<T: Row>(rows: &[T], out: &mut Vec<u8>) -> u32 {
        let start = out.len() as u32;
        pack(rows, out);
        start
    }
    let (mut choices, mut distinct, mut indexes) = (Vec::new(), Vec::new(), FxHashMap::default());
    let index = |outcome: &Outcome| {
        let packed: PackedOutcome = match outcome {
            Outcome::Unknown => [UNKNOWN, 0, 0],
            Outcome::External(path) => [EXTERNAL, 0, path.0],
            Outcome::Local => [LOCAL, 0, 0],
            Outcome::OneOf(targets) => {
                choices.extend_from_slice(targets);
                [ONE_OF, targets.len() as u32, (choices.len() - targets.len()) as u32]
            }
            Outcome::Resolved(target, evidence) => [RESOLVED + *evidence as u32, target.file.0, target.def.0],
        };
        *indexes.entry(packed).or_insert_with(|| {
            distinct.push(packed);
            distinct.len() as u32 - 1
        })
    };
    let outcomes: Vec<u32> = resolution.outcomes.iter().map(index).collect();
    let packed = |&Relation { kind, from, to }: &Relation| PackedRelation { kind: kind as u32, from, to };
    let relations: Vec<_> = resolution.relations.iter().map(packed).collect();
    let (mut text, mut path_ends) = (String::new(), Vec::new());
    for path in &resolution.paths {
        text.push_str(path);
        path_ends.push(text.len() as u32);
    }

    let mut out = vec![0; size_of::<Header>()];
    let header = Header {
        outcomes: append(&outcomes, &mut out),
        distinct: append(&distinct, &mut out),
        choices: append(&choices, &mut out),
        relations: append(&relations, &mut out),
        path_ends: append(&path_ends, &mut out),
        text: out.len() as u32,
    };
    out[..size_of::<Header>()].copy_from_slice(header.as_bytes());
    out.extend_from_slice(text.as_bytes());
    out.resize(out.len().max(header.text as usize + SLACK), 0);
    out
}

/// A file that has not been resolved has none, and each of its references reads as unknown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Links<'a> {
    header: Header,
    bytes: &'a [u8],
    /// What has become of the targets since these were written.
    renumbered: Option<&'a Renumbered>,
}

impl<'a> Links<'a> {
    pub(crate) fn read(bytes: &'a [u8], renumbered: Option<&'a Renumbered>) -> Self {
        if bytes.is_empty() {
            return Self::default();
        }
        let Ok((&header, _)) = Header::ref_from_prefix(bytes) else { Damaged::raise() };
        Self { header, bytes, renumbered: renumbered.filter(|renumbered| !renumbered.is_empty()) }
    }

    #[inline]
    fn table<T: Row>(&self, start: u32) -> Rows<'a, T> {
        Rows::new(self.bytes.get(start as usize..).unwrap_or_default())
    }

    /// Whether each table has as many rows as it claims to.
    pub(crate) fn is_whole(&self) -> bool {
        let Header { outcomes, distinct, choices, relations, path_ends, .. } = self.header;
        [outcomes, distinct, choices, relations, path_ends].into_iter().all(|start| self.table::<u32>(start).is_whole())
    }

    pub(crate) fn len(&self) -> usize {
        self.table::<u32>(self.header.outcomes).len()
    }

    pub(crate) fn outcome(&self, reference: RefId) -> Outcome {
        let index = self.table::<u32>(self.header.outcomes).get(reference.index());
        let packed = index.and_then(|index| self.table::<PackedOutcome>(self.header.distinct).get(index as usize));
        let outcome = match packed.unwrap_or_default() {
            [UNKNOWN, ..] => None,
            [EXTERNAL, _, path] => Some(Outcome::External(PathId(path))),
            [LOCAL, ..] => Some(Outcome::Local),
            [ONE_OF, len, start] => {
                let targets = self.table(self.header.choices).slice(start as usize..).slice(..len as usize);
                targets.iter().map(|target| self.follow(target)).collect::<Option<_>>().map(Outcome::OneOf)
            }
            [tag, file, def] => self
                .follow(DefRef { file: FileId(file), def: DefId(def) })
                .map(|target| Outcome::Resolved(target, Evidence::from_byte((tag - RESOLVED) as u8))),
        };
        outcome.unwrap_or(Outcome::Unknown)
    }

    pub(crate) fn path(&self, id: PathId) -> Option<&'a str> {
        let ends = self.table::<u32>(self.header.path_ends);
        let (start, end) = (ends.get(id.index().wrapping_sub(1)).unwrap_or(0), ends.get(id.index())?);
        Some(bytes::text(self.bytes.get(self.header.text as usize..)?.get(start as usize..end as usize)?))
    }

    pub(crate) fn outcomes(self) -> impl Iterator<Item = (u32, Outcome)> + 'a {
        (0..self.len() as u32).map(move |index| (index, self.outcome(RefId(index))))
    }

    pub(crate) fn relation(&self, index: u32) -> Option<Relation> {
        let row = self.table::<PackedRelation>(self.header.relations).get(index as usize)?;
        let kind = RelationKind::from_byte(row.kind as u8);
        Some(Relation { kind, from: self.follow(row.from)?, to: self.follow(row.to)? })
    }

    pub(crate) fn relations(self) -> impl Iterator<Item = (u32, Relation)> + 'a {
        let indexes = self.table::<PackedRelation>(self.header.relations).indexes();
        indexes.filter_map(move |index| Some((index, self.relation(index)?)))
    }

    /// Without its lookups.
    pub(crate) fn resolution(self) -> Resolution {
        Resolution {
            outcomes: self.outcomes().map(|(_, outcome)| outcome).collect(),
            paths: (0..).map_while(|id| self.path(PathId(id)).map(str::to_owned)).collect(),
            relations: self.relations().map(|(_, relation)| relation).collect(),
            lookups: Vec::new(),
        }
    }

    /// Every target as written, before any renumbering.
    pub(crate) fn targets(self) -> impl Iterator<Item = DefRef> + 'a {
        let resolved = self.table::<PackedOutcome>(self.header.distinct).iter().filter(|packed| packed[0] >= RESOLVED);
        let relations = self.table::<PackedRelation>(self.header.relations);
        resolved
            .map(|[_, file, def]| DefRef { file: FileId(file), def: DefId(def) })
            .chain(self.table(self.header.choices))
            .chain(relations.iter().flat_map(|row| [row.from, row.to]))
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
        let mut backward = vec![DefId::NONE; new.defs().len()];
        let pair = |id: DefId| {
            let twin = unpaired.get_mut(&old.name(old.def(id).name)).and_then(Vec::pop);
            twin.inspect(|twin| backward[twin.index()] = id).unwrap_or(DefId::NONE)
        };
        Self { forward: old.def_ids().map(pair).collect(), backward: backward.into() }
    }
}
