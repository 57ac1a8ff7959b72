//! The files in which the disk differs from the index.
//!
//! gix's own status would run the clean filters that a repository configures, and start over in each submodule.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use cap_std::fs::Dir;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::dir::{EntryRef, entry, walk};
use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::index::{Entry, State};
use gix::worktree::stack::state::attributes::Source;
use gix::{ObjectId, Repository};
use rayon::prelude::*;

use super::blobs::LfsPointer;
use super::trees::{as_prefix, differences};
use super::{Git, GitError, Tracked};
use crate::MAX_FILE_BYTES;
use crate::root::open_in;

pub(super) struct Worktree<'a> {
    git: &'a Git,
    repository: &'a Repository,
    dir: Dir,
}

#[derive(Default)]
pub(super) struct Untracked {
    pub(super) files: Vec<BString>,
    pub(super) repositories: Vec<BString>,
}

impl<'a> Worktree<'a> {
    pub(super) fn open(git: &'a Git, repository: &'a Repository) -> Result<Self, GitError> {
        let dir = Dir::open_ambient_dir(&git.work_dir, cap_std::ambient_authority());
        Ok(Self { git, repository, dir: dir.map_err(|error| GitError::Unreadable(error.to_string()))? })
    }

    pub(super) fn has(&self, path: &BStr) -> bool {
        path.to_path().is_ok_and(|path| self.dir.symlink_metadata(path).is_ok())
    }

    /// As git does on reading the index: what is on the disk counts, though a sparse checkout would leave it out.
    pub(super) fn take_in_present_files(&self, index: &mut Tracked) -> Result<(), GitError> {
        if self.repository.config_snapshot().boolean("core.sparseCheckout") != Some(true) {
            return Ok(());
        }
        let mut folders = Vec::new();
        index.0.remove_entries(|_, path, entry| {
            let is_present = entry.mode.is_sparse() && self.has(path);
            folders.extend(is_present.then(|| (path.to_owned(), entry.id)));
            is_present
        });
        for (prefix, tree) in folders {
            for delta in differences(self.repository, [None, Some(tree)], &prefix)? {
                let Some(item) = delta.new else { continue };
                let mode = gix::objs::tree::EntryMode::from(item.kind).into();
                index.0.dangerously_push_entry(
                    Stat::default(),
                    item.id,
                    Flags::SKIP_WORKTREE,
                    mode,
                    delta.path.as_ref(),
                );
            }
        }
        index.0.sort_entries();
        for (entry, path) in index.0.entries_mut_with_paths() {
            if entry.flags.contains(Flags::SKIP_WORKTREE) && self.has(path) {
                entry.flags.remove(Flags::SKIP_WORKTREE);
            }
        }
        Ok(())
    }

    /// Of these `entries`, those that were edited or deleted.
    pub(super) fn unstaged<'i>(&self, index: &State, entries: &'i [Entry]) -> Result<Vec<&'i Entry>, GitError> {
        let (git, dir) = (self.git, &self.dir);
        let is_compared = |entry: &&Entry| {
            entry.stage() == Stage::Unconflicted && !entry.mode.is_submodule() && !is_assumed_unchanged(entry)
        };
        let mut changed: Vec<&Entry> =
            entries.par_iter().filter(is_compared).filter(|entry| !has_same_bytes(git, dir, index, entry)).collect();
        if !changed.is_empty() {
            let attributes = self.repository.attributes_only(index, Source::WorktreeThenIdMapping)?.detach();
            let mut filters = gix::filter::Pipeline::new(self.repository, attributes)?;
            changed.retain(|entry| self.stored_id(&mut filters, index, entry) != Some(entry.id));
        }
        Ok(changed)
    }

    /// The id under which git would store a file, given LFS and its own conversions, such as that of line ends.
    fn stored_id(&self, filters: &mut gix::filter::Pipeline<'_>, index: &State, entry: &Entry) -> Option<ObjectId> {
        let path = entry.path(index).to_path().ok()?;
        let (file, metadata) = open_in(&self.dir, path).ok().filter(|_| !entry.flags.contains(Flags::INTENT_TO_ADD))?;
        if let Some(pointer) = LfsPointer::at(self.repository, entry.id) {
            return pointer.names(file, metadata.len()).then_some(entry.id);
        }
        if metadata.len() > MAX_FILE_BYTES || self.dir.symlink_metadata(path).ok()?.is_symlink() {
            return None;
        }
        let mut converted = Vec::new();
        filters.convert_to_git(file.take(MAX_FILE_BYTES), path, index).ok()?.read_to_end(&mut converted).ok()?;
        gix::objs::compute_hash(entry.id.kind(), gix::objs::Kind::Blob, &converted).ok()
    }

    /// Within `folder`, and but for what git ignores.
    pub(super) fn untracked(&self, index: &State, folder: &BStr) -> Result<Untracked, GitError> {
        let options = self.repository.dirwalk_options()?.emit_untracked(walk::EmissionMode::Matching);
        let within = (!folder.is_empty()).then(|| BString::from([b":(top,literal)", &as_prefix(folder)[..]].concat()));
        let mut found = Untracked::default();
        self.repository.dirwalk(index, within, &AtomicBool::new(false), options, &mut found)?;
        Ok(found)
    }
}

impl walk::Delegate for Untracked {
    fn emit(&mut self, found: EntryRef<'_>, _: Option<entry::Status>) -> walk::Action {
        match found.disk_kind.filter(|_| found.status == entry::Status::Untracked) {
            Some(entry::Kind::File | entry::Kind::Symlink) => self.files.push(found.rela_path.into_owned()),
            Some(entry::Kind::Repository) => self.repositories.push(found.rela_path.into_owned()),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

/// Whether the disk holds just what the entry does. A file is read only if its stamp does not tell.
fn has_same_bytes(git: &Git, dir: &Dir, index: &State, entry: &Entry) -> bool {
    let stored_id = || {
        let path = entry.path(index).to_path().ok().filter(|_| !entry.flags.contains(Flags::INTENT_TO_ADD))?;
        let metadata = gix::index::fs::Metadata::from_path_no_follow(&git.work_dir.join(path)).ok()?;
        let exact = stat::Options { use_nsec: true, ..Default::default() };
        if entry.stat.matches(&Stat::from_fs(&metadata).ok()?, exact)
            && !entry.stat.is_racy(index.timestamp(), stat::Options::default())
        {
            return Some(entry.id);
        }
        if metadata.is_symlink() {
            let target = dir.read_link_contents(path).ok().filter(|_| entry.mode == Mode::SYMLINK)?;
            return blob_id(entry, target.as_os_str().as_encoded_bytes(), metadata.len());
        }
        // Git sets the size to zero where it is in doubt.
        if entry.stat.size != 0 && entry.stat.size != metadata.len() as u32 {
            return None;
        }
        let (file, metadata) = open_in(dir, path).ok()?;
        blob_id(entry, file, metadata.len())
    };
    stored_id() == Some(entry.id)
}

fn blob_id(like: &Entry, mut content: impl Read, size: u64) -> Option<ObjectId> {
    let (kind, progress) = (gix::objs::Kind::Blob, &mut gix::progress::Discard);
    gix::objs::compute_stream_hash(like.id.kind(), kind, &mut content, size, progress, &AtomicBool::new(false)).ok()
}

/// Whether git has been told not to compare it with the disk.
pub(super) fn is_assumed_unchanged(entry: &Entry) -> bool {
    entry.flags.intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID)
}
