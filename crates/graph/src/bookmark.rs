//! Keeping something that is derived from a view current, at a cost that follows the edits and not the project.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rutter_model::FileId;

use crate::View;

/// Remembers one view well enough to tell how the next differs.
#[derive(Clone, Default)]
pub struct Bookmark {
    generation: u64,
    snapshot: u64,
    /// Each file that differed from the snapshot, with a digest of what it was.
    edited: BTreeSet<(FileId, u64)>,
}

/// What has changed since a [`Bookmark`].
#[derive(Debug, PartialEq, Eq)]
pub enum Since {
    Nothing,
    /// These files were edited, added or removed, in the order of their ids. Any other has the same id, path and
    /// facts, though its references may now lead elsewhere.
    Edits(Vec<FileId>),
    /// The ids themselves are new.
    Everything,
}

impl Bookmark {
    /// Moves to `view`, which may also be an older one.
    pub fn advance(&mut self, view: &View) -> Since {
        if self.generation == view.generation() {
            return Since::Nothing;
        }
        let digest = |file| {
            let info = view.contains(file).then(|| view.info(file));
            rustc_hash::FxBuildHasher.hash_one(info.map(|it| (it.path, it.label, it.is_vendored, it.hash)))
        };
        let edited = view.edited_files().into_iter().map(|file| (file, digest(file))).collect();
        let now = Self { generation: view.generation(), snapshot: view.snapshot_generation(), edited };
        let before = std::mem::replace(self, now);
        if before.snapshot != self.snapshot {
            return Since::Everything;
        }
        let mut files: Vec<FileId> = before.edited.symmetric_difference(&self.edited).map(|&(file, _)| file).collect();
        files.dedup();
        Since::Edits(files)
    }
}

/// A value for each of some files, which depends on that file alone.
#[derive(Clone)]
pub struct PerFile<T> {
    bookmark: Bookmark,
    values: BTreeMap<FileId, T>,
}

impl<T> Default for PerFile<T> {
    fn default() -> Self {
        Self { bookmark: Bookmark::default(), values: BTreeMap::new() }
    }
}

impl<T> PerFile<T> {
    /// The values for `view`. `make` is asked about the `candidates` once for each snapshot, and then about each file
    /// that changes.
    pub fn get(
        &mut self,
        view: &View,
        candidates: impl FnOnce() -> Vec<FileId>,
        mut make: impl FnMut(FileId) -> Option<T>,
    ) -> &BTreeMap<FileId, T> {
        // Taken out meanwhile, so that work which unwinds is done again.
        let Self { mut bookmark, mut values } = std::mem::take(self);
        let files = match bookmark.advance(view) {
            Since::Nothing => Vec::new(),
            Since::Edits(files) => files,
            Since::Everything => {
                values.clear();
                candidates()
            }
        };
        for file in files {
            match view.contains(file).then(|| make(file)).flatten() {
                Some(value) => values.insert(file, value),
                None => values.remove(&file),
            };
        }
        *self = Self { bookmark, values };
        &self.values
    }
}
