//! Where a repository keeps things, found by reading its files.

mod blame;
mod blobs;
mod changes;
mod changesets;
mod cochange;
mod config;
mod deleted;
mod error;
mod history;
mod hunks;
mod log;
mod parents;
mod provenance;
mod renames;
mod span;
mod sparse;
mod staged;
mod tracked;
mod trees;
mod worktree;

use std::path::{Path, PathBuf};

pub use blame::{Edit, FileRegion, Lineage, TouchedPlace};
pub use blobs::{Stored, Unavailable, Version};
pub use changes::{Changes, Touched, Unlisted, UnlistedReason};
pub use changesets::Changeset;
pub use cochange::{CoChange, Companion, cochanges, companions};
pub use error::GitError;
pub use history::History;
pub use hunks::{Hunk, hunks};
pub use log::Commit;
pub use provenance::Provenance;
pub use renames::pair_renames;
pub use span::Span;
pub use sparse::Sparse;
pub use tracked::Tracked;

use crate::policy;
use crate::root::read_unconfined;

/// One worktree of a git repository. Its paths are canonical.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    work_dir: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
}

impl Git {
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        policy::possible_roots(folder).find_map(Self::at)
    }

    /// The worktree whose top is `folder`, which is canonical.
    pub(crate) fn at(folder: &Path) -> Option<Self> {
        let entry = folder.join(".git");
        let git_dir = match entry.symlink_metadata().ok()?.is_dir() {
            true => entry,
            false if entry.is_dir() => dunce::canonicalize(entry).ok()?,
            false => follow(&entry, "gitdir: ")?,
        };
        let common_dir = follow(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
        let is_repository = git_dir.join("HEAD").is_file() && common_dir.join("objects").is_dir();
        is_repository.then(|| Self { work_dir: folder.into(), git_dir, common_dir })
    }

    pub fn work_dir(&self) -> &Path {
        &self.work_dir
    }

    /// Holds this worktree's `HEAD` and `index`.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// Holds what all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// The top of each worktree that the repository names and that names the repository in turn.
    ///
    /// Either claim alone could have come with a download.
    pub(crate) fn worktrees(&self) -> Vec<PathBuf> {
        let records = self.common_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        let linked = records.filter_map(|record| follow(&record.path().join("gitdir"), ""));
        let all: Vec<Self> =
            linked.chain([self.common_dir.clone()]).filter_map(|entry| Self::at(entry.parent()?)).collect();
        if !all.contains(self) {
            return vec![self.work_dir.clone()];
        }
        all.into_iter().filter(|other| other.common_dir == self.common_dir).map(|other| other.work_dir).collect()
    }
}

/// The path that a one-line file holds after `prefix`, which is relative to the file.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    // Every call asks this of files that are rarely there, and one system call is enough to learn that.
    let text = String::from_utf8(file.exists().then(|| read_unconfined(file, 8192))??).ok()?;
    dunce::canonicalize(file.parent()?.join(text.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']))).ok()
}
