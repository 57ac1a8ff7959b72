//! The paths in git's index.

use std::path::Path;

use gix::bstr::{BStr, ByteSlice};
use gix::index::entry::Flags;
use gix::index::{Entry, State, decode};

use super::config::require_regular;
use super::{Git, GitError};

/// Paths are relative to the top of the worktree.
pub struct Tracked(pub(super) State);

impl Git {
    /// A missing or damaged index tracks nothing.
    pub fn tracked(&self) -> Tracked {
        Tracked::read_or_empty(&self.git_dir, self.config().hash)
    }
}

impl Tracked {
    pub(crate) fn read_or_empty(git_dir: &Path, hash: gix::hash::Kind) -> Self {
        Self::read(git_dir, hash).unwrap_or_else(|_| Self(State::new(hash)))
    }

    pub(super) fn read(git_dir: &Path, hash: gix::hash::Kind) -> Result<Self, GitError> {
        let path = git_dir.join("index");
        require_regular(&path)?;
        // Git does not verify the checksum either, outside `fsck`.
        Ok(Self(gix::index::File::at_or_default(path, hash, true, decode::Options::default())?.into()))
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.entry_range(path.into()).is_some()
    }

    pub fn has_any_under(&self, folder: &str) -> bool {
        !self.under(folder.into()).is_empty()
    }

    /// Whether a sparse checkout keeps this file, or all of this folder, off the disk.
    ///
    /// A sparse index does not list what such a folder holds, so there any path in it is left out.
    pub fn is_left_out(&self, path: &str) -> bool {
        let is_skipped = |entry: &Entry| entry.flags.contains(Flags::SKIP_WORKTREE);
        let inside = self.under(path.into());
        let is_in_skipped_folder = || {
            let mut folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
            folders.any(|folder| self.0.entry_by_path(folder.into()).is_some())
        };
        self.0.entry_by_path(path.into()).is_some_and(is_skipped)
            || !inside.is_empty() && inside.iter().all(is_skipped)
            || self.0.is_sparse() && is_in_skipped_folder()
    }

    /// The empty path is the top.
    pub(super) fn under(&self, folder: &BStr) -> &[Entry] {
        if folder.is_empty() {
            return self.0.entries();
        }
        self.0.prefixed_entries([folder, b"/".as_bstr()].map(|it| it.as_bytes()).concat().as_bstr()).unwrap_or_default()
    }
}
