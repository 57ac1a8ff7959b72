//! A whole project as flat arrays, used where they lie.

use std::fs::File;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use rutter_model::FileId;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::bytes::{Damaged, Memory, Region, Span};
use crate::container::{self, Container};
use crate::file::{Part, Row};
use crate::inverse::{Inverse, Inverses};
use crate::kept::Kept;
use crate::table::{Table, partition_point};
use crate::view::next_generation;
use crate::{Identity, OpenError, Totals, View};

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Directory {
    pub(crate) rows: Span,
    pub(crate) labels: Span,
    pub(crate) postings: Span,
    pub(crate) consulted: Span,
    pub(crate) inverses: [Span; Inverse::ALL.len()],
}

pub(crate) type MakePostings = fn(&View) -> Vec<u8>;

pub(crate) struct Snapshot {
    pub(crate) body: Region,
    /// A [`Row`] for each file, sorted by path. A file's place here is its id.
    pub(crate) rows: Region,
    /// Paths and labels, side by side so that listing files reads little.
    pub(crate) labels: Region,
    pub(crate) consulted: Region,
    /// These two are filled from the start in a finished snapshot, and on demand in a draft.
    postings: OnceLock<Region>,
    inverses: Inverses,
    make_postings: MakePostings,
    /// A draft has none.
    pub(crate) seal: Option<Seal>,
    pub(crate) generation: u64,
    totals: OnceLock<Totals>,
    /// Each file after a hash of its name, sorted. Made on first use.
    by_name: OnceLock<Vec<(u32, FileId)>>,
    /// Each file by a hash of its path. Only a draft is asked often enough to pay for it.
    by_path: OnceLock<FxHashMap<u64, FileId>>,
    pub(crate) kept: Kept,
}

/// What ties a saved overlay to its snapshot.
#[derive(Clone, Copy)]
pub(crate) struct Seal {
    pub(crate) identity: Identity,
    pub(crate) digest: u64,
}

impl Snapshot {
    pub(crate) fn open(file: &File, identity: Identity) -> Result<Self, OpenError> {
        if file.metadata()?.len() == 0 {
            return Err(OpenError::Truncated);
        }
        Self::read(container::map(file)?, identity)
    }

    pub(crate) fn read(memory: Memory, identity: Identity) -> Result<Self, OpenError> {
        let Container { body, directory, digest } = Container::read(memory, identity)?;
        Ok(Damaged::catch(|| {
            let at = directory.rows::<Directory>(0, 0, 1)[0];
            Self {
                inverses: at.inverses.map(|span| body.narrow(span).into()),
                postings: body.narrow(at.postings).into(),
                consulted: body.narrow(at.consulted),
                seal: Some(Seal { identity, digest }),
                ..Self::draft(body.clone(), body.narrow(at.rows), body.narrow(at.labels), |_| Vec::new())
            }
        })?)
    }

    pub(crate) fn draft(body: Region, rows: Region, labels: Region, make_postings: MakePostings) -> Self {
        let (postings, inverses, totals) = Default::default();
        Self {
            body,
            rows,
            labels,
            consulted: Region::copy_of(&[]),
            postings,
            inverses,
            make_postings,
            seal: None,
            generation: next_generation(),
            totals,
            by_name: OnceLock::new(),
            by_path: OnceLock::new(),
            kept: Kept::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len() / size_of::<Row>()
    }

    pub(crate) fn row(&self, file: FileId) -> Option<&Row> {
        (file.index() < self.len()).then(|| &self.rows.rows(0, file.index(), 1)[0])
    }

    pub(crate) fn part(&self, file: FileId, part: Part) -> &[u8] {
        let region = if matches!(part, Part::Path | Part::Label) { &self.labels } else { &self.body };
        self.row(file).map_or(&[], |row| region.get(row.parts[part as usize]))
    }

    pub(crate) fn find(&self, path: &str) -> Option<FileId> {
        if self.seal.is_none() {
            let all = || (0..self.len()).map(|index| (xxh3_64(self.path(index)), FileId(index as u32))).collect();
            let &file = self.by_path.get_or_init(all).get(&xxh3_64(path.as_bytes()))?;
            if self.path(file.index()) == path.as_bytes() {
                return Some(file);
            }
        }
        let index = partition_point(self.len(), |index| self.path(index) < path.as_bytes());
        (index < self.len() && self.path(index) == path.as_bytes()).then_some(FileId(index as u32))
    }

    pub(crate) fn with_prefix(&self, prefix: &str) -> Range<u32> {
        let prefix = prefix.as_bytes();
        let start = partition_point(self.len(), |index| self.path(index) < prefix);
        let len = partition_point(self.len() - start, |index| self.path(start + index).starts_with(prefix));
        start as u32..(start + len) as u32
    }

    /// Every file of this name, and rarely another.
    pub(crate) fn maybe_named(&self, name: &str) -> impl Iterator<Item = FileId> + use<'_> {
        let hash = |path: &[u8]| xxh3_64(path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)) as u32;
        let all = self.by_name.get_or_init(|| {
            let mut all = Vec::from_iter((0..self.len()).map(|index| (hash(self.path(index)), FileId(index as u32))));
            all.sort_unstable();
            all
        });
        let wanted = hash(name.as_bytes());
        let from = all[all.partition_point(|&(other, _)| other < wanted)..].iter();
        from.take_while(move |&&(other, _)| other == wanted).map(|&(_, file)| file)
    }

    pub(crate) fn totals(&self) -> Totals {
        *self.totals.get_or_init(|| {
            let rows = self.rows.rows::<Row>(0, 0, self.len()).iter();
            rows.fold(Totals::default(), |sum, row| sum.combine(row.head.totals(), u64::wrapping_add))
        })
    }

    pub(crate) fn postings(self: &Arc<Self>) -> &Region {
        self.postings.get_or_init(|| Region::copy_of(&[&(self.make_postings)(&View::of(self.clone()))]))
    }

    pub(crate) fn inverse(self: &Arc<Self>, inverse: Inverse) -> &Region {
        self.inverses[inverse as usize].get_or_init(|| self.invert(inverse))
    }

    pub(crate) fn invert(self: &Arc<Self>, inverse: Inverse) -> Region {
        let view = View::of(self.clone());
        inverse.build(&view, view.sweep())
    }

    pub(crate) fn table<'a>(self: &'a Arc<Self>, inverse: Inverse) -> Table<'a> {
        Table::new(self.inverse(inverse))
    }

    fn path(&self, index: usize) -> &[u8] {
        self.part(FileId(index as u32), Part::Path)
    }
}
