//! Which files differ from a commit.

use std::collections::BTreeMap;
use std::path::Path;

use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::entry::Stage;
use gix::{ObjectId, Repository};
use rustc_hash::FxHashSet;

use super::blobs::Blobs;
use super::history::{head, merge_base, resolve};
use super::staged::staged;
use super::trees::{Delta, Item, as_prefix, differences_in, tree_of};
use super::worktree::{Worktree, is_assumed_unchanged};
use super::{Git, GitError, Stored, Tracked};
use crate::root::read_unconfined;
use crate::{RepoPath, Root, Speller};

/// Submodules nest this deep only on purpose.
const MAX_SUBMODULE_DEPTH: usize = 8;
/// Each names the commits whose changes git has begun to bring in.
const UNFINISHED: [&str; 3] = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"];

#[derive(Default)]
pub struct Changes {
    /// The commit that holds the old versions. None before the first commit.
    pub since: Option<String>,
    /// In the order of their paths.
    pub files: Vec<Touched>,
    /// What has changed too, and cannot be given as a file.
    pub unlisted: Vec<Unlisted>,
}

/// A file that may differ from its old version. Its new one is on the disk, unless it is left out.
pub struct Touched {
    pub path: RepoPath,
    pub old: Stored,
    /// What a commit would hold, where that is not `old` and the disk has something else.
    pub index: Option<Stored>,
    /// It is off the disk, as in a sparse checkout, so `index` is its new version.
    pub is_left_out: bool,
    /// What an unfinished merge brings in, where that is not `old`.
    pub merged: Vec<Stored>,
    pub committed: bool,
    pub staged: bool,
    pub unstaged: bool,
    pub untracked: bool,
    pub conflicted: bool,
}

#[derive(Debug)]
pub struct Unlisted {
    /// From the root, with a replacement character for what is not Unicode.
    pub path: String,
    pub reason: UnlistedReason,
}

/// It reads as the end of "it is ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnlistedReason {
    #[error("not named in valid Unicode")]
    BadName,
    #[error("a repository of its own")]
    NestedRepository,
    #[error("a submodule that is not checked out at its new commit")]
    SubmoduleNotCheckedOut,
    #[error("a submodule whose old commit is not fetched")]
    SubmoduleCommitMissing,
    #[error("a submodule, whose commits are its own")]
    Submodule,
}

impl Root {
    /// Staged, unstaged and untracked work and, given `base`, what was committed since the head forked from it.
    pub fn changes(&self, base: Option<&str>) -> Result<Changes, GitError> {
        let git = self.git().ok_or(GitError::NoRepository)?;
        let repository = git.open()?;
        let since = match (base, head(&repository)) {
            (Some(base), Some(head)) => Some(merge_base(&repository, base, head)?),
            (Some(base), None) => Some(resolve(&repository, base)?),
            (None, head) => head,
        };
        self.changes_from(&git, &repository, since)
    }

    /// All in which the disk differs from `since`.
    pub(super) fn changes_from(
        &self,
        git: &Git,
        repository: &Repository,
        since: Option<ObjectId>,
    ) -> Result<Changes, GitError> {
        let mut changes = Changes { since: since.map(|commit| commit.to_string()), ..Changes::default() };
        let folder = git.path_of(self.path());
        Checkout { git, repository, folder: folder.as_ref(), in_root: b"", depth: 0 }.gather(since, &mut changes)?;
        self.respell(&mut changes.files, &Blobs::of(repository));
        changes.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    /// On macOS and Windows git may know a file in another case or Unicode form than the disk and the graph do.
    fn respell(&self, files: &mut [Touched], blobs: &Blobs) {
        let mut taken: FxHashSet<RepoPath> = files.iter().map(|file| file.path.clone()).collect();
        let mut speller = Speller::new(self);
        for file in files.iter_mut().filter(|file| !file.is_left_out) {
            let Some(listed) = speller.spell(&file.path).ok().filter(|listed| *listed != file.path) else { continue };
            if taken.insert(listed.clone()) {
                file.path = listed;
            } else {
                // It was renamed to that spelling, and its old name would still open it.
                (file.is_left_out, file.index) = (true, Some(blobs.stored(None)));
            }
        }
    }
}

impl Git {
    /// A folder of this worktree, as git names it.
    pub(super) fn path_of(&self, folder: &Path) -> BString {
        let inner = folder.strip_prefix(&self.work_dir).unwrap_or(Path::new(""));
        gix::bstr::join("/", inner.iter().map(|part| part.as_encoded_bytes())).into()
    }
}

/// The part of one worktree, or of one submodule, that lies in the root.
struct Checkout<'a> {
    git: &'a Git,
    repository: &'a Repository,
    folder: &'a BStr,
    /// What the paths in that folder start with, seen from the root.
    in_root: &'a [u8],
    depth: usize,
}

/// What is known of one path.
#[derive(Default)]
struct Status {
    old: Option<Item>,
    index: Option<Item>,
    merged: Vec<Option<Item>>,
    committed: bool,
    staged: bool,
    unstaged: bool,
    untracked: bool,
    conflicted: bool,
}

impl Checkout<'_> {
    fn gather(&self, since: Option<ObjectId>, changes: &mut Changes) -> Result<(), GitError> {
        let worktree = Worktree::open(self.git, self.repository)?;
        let mut index = Tracked::read(&self.git.git_dir, self.repository.object_hash())?;
        worktree.take_in_present_files(&mut index)?;
        let mut statuses = self.tracked_statuses(since, &index, &worktree)?;
        let untracked = worktree.untracked(&index.0, self.folder)?;
        for path in untracked.files {
            statuses.entry(path).or_default().untracked = true;
        }
        for path in untracked.repositories {
            if self.repository_at(path.as_ref()).is_none_or(|inner| inner.common_dir != self.git.common_dir) {
                changes.unlisted.push(self.unlisted(path.as_ref(), UnlistedReason::NestedRepository));
            }
        }

        let blobs = Blobs::of(self.repository);
        for (path, status) in statuses {
            let path = path.as_bstr();
            if let Some(pinned) = status.index.and_then(Item::submodule) {
                self.gather_submodule(path, status.old.and_then(Item::submodule), pinned, changes)?;
            }
            let is_file = |item: Option<Item>| item.is_some_and(|item| item.submodule().is_none());
            if !(is_file(status.old)
                || is_file(status.index)
                || status.unstaged
                || status.untracked
                || status.conflicted)
            {
                continue;
            }
            let Some(in_root) = self.in_root(path).to_str().ok().and_then(|path| RepoPath::new(path).ok()) else {
                let remains = status.index.is_some() || worktree.has(path);
                changes.unlisted.extend(remains.then(|| self.unlisted(path, UnlistedReason::BadName)));
                continue;
            };
            let is_left_out = index.is_left_out(&path.to_str_lossy()) && !worktree.has(path);
            if is_left_out && status.index == status.old {
                continue;
            }
            let is_assumed = index.0.entry_by_path(path).is_some_and(is_assumed_unchanged);
            let is_off_disk = is_left_out || is_assumed || status.unstaged || status.untracked;
            let version = |item| blobs.stored(item);
            changes.files.push(Touched {
                path: in_root,
                old: version(status.old),
                index: (is_off_disk && status.index != status.old).then(|| version(status.index)),
                is_left_out,
                merged: status.merged.into_iter().map(version).collect(),
                committed: status.committed,
                staged: status.staged,
                unstaged: status.unstaged,
                untracked: status.untracked,
                conflicted: status.conflicted,
            });
        }
        Ok(())
    }

    /// Each path that differs between the old commit, the head, the index and the disk, and each submodule.
    fn tracked_statuses(
        &self,
        since: Option<ObjectId>,
        index: &Tracked,
        worktree: &Worktree<'_>,
    ) -> Result<BTreeMap<BString, Status>, GitError> {
        let repository = self.repository;
        let (old_tree, head_tree) = (tree_of(repository, since)?, tree_of(repository, head(repository))?);
        let mut statuses: BTreeMap<BString, Status> = BTreeMap::new();
        for Delta { path, old, new } in differences_in(repository, [old_tree, head_tree], self.folder)? {
            statuses.insert(path, Status { old, index: new, committed: true, ..Status::default() });
        }
        for Delta { path, old, new } in staged(repository, head_tree, index, self.folder)? {
            let status = statuses.entry(path).or_insert_with(|| Status { old, ..Status::default() });
            (status.index, status.staged) = (new, true);
        }
        let entries = index.under(self.folder);
        let mut mark = |entry: &gix::index::Entry, set: fn(&mut Status)| {
            let item = Item::of_entry(entry);
            let unchanged = || Status { old: item, index: item, ..Status::default() };
            set(statuses.entry(entry.path(&index.0).into()).or_insert_with(unchanged));
        };
        for entry in worktree.unstaged(&index.0, entries)? {
            mark(entry, |status| status.unstaged = true);
        }
        for entry in entries {
            if entry.stage() != Stage::Unconflicted {
                mark(entry, |status| status.conflicted = true);
            } else if entry.mode.is_submodule() {
                mark(entry, |_| {});
            }
        }
        for commit in self.being_merged() {
            for delta in differences_in(repository, [old_tree, tree_of(repository, Some(commit))?], self.folder)? {
                statuses.get_mut(&delta.path).into_iter().for_each(|status| status.merged.push(delta.new));
            }
        }
        Ok(statuses)
    }

    fn being_merged(&self) -> Vec<ObjectId> {
        // Git leaves REBASE_HEAD behind when a rebase is over.
        let is_rebasing = ["rebase-merge", "rebase-apply"].iter().any(|name| self.git.git_dir.join(name).exists());
        let names = UNFINISHED.iter().filter(|&&name| name != "REBASE_HEAD" || is_rebasing);
        let lists: Vec<_> = names.filter_map(|name| read_unconfined(&self.git.git_dir.join(name), 8192)).collect();
        let commits = lists.iter().flat_map(|list| list.lines()).filter_map(|line| ObjectId::from_hex(line).ok());
        commits.filter(|&commit| self.repository.has_object(commit)).collect()
    }

    fn gather_submodule(
        &self,
        path: &BStr,
        old: Option<ObjectId>,
        pinned: ObjectId,
        changes: &mut Changes,
    ) -> Result<(), GitError> {
        let is_moved = old != Some(pinned);
        let Some(git) = self.repository_at(path).filter(|_| self.depth < MAX_SUBMODULE_DEPTH) else {
            changes.unlisted.extend(is_moved.then(|| self.unlisted(path, UnlistedReason::SubmoduleNotCheckedOut)));
            return Ok(());
        };
        let repository = git.open()?;
        let checked_out = head(&repository);
        let holds_pinned =
            |head| repository.merge_base(pinned, head).is_ok_and(|base| base.is_some_and(|it| it == pinned));
        if is_moved && !checked_out.is_some_and(holds_pinned) {
            changes.unlisted.push(self.unlisted(path, UnlistedReason::SubmoduleNotCheckedOut));
        }
        let mut since = old;
        if old.is_some_and(|commit| !repository.has_object(commit)) {
            changes.unlisted.push(self.unlisted(path, UnlistedReason::SubmoduleCommitMissing));
            since = checked_out;
        }
        let in_root = as_prefix(self.in_root(path).as_ref());
        Checkout { git: &git, repository: &repository, folder: "".into(), in_root: &in_root, depth: self.depth + 1 }
            .gather(since, changes)
    }

    /// None also where a link leads there.
    fn repository_at(&self, path: &BStr) -> Option<Git> {
        let folder = self.git.work_dir.join(RepoPath::new(path.to_str().ok()?).ok()?.as_os());
        dunce::canonicalize(&folder).ok().filter(|real| *real == folder && *real != self.git.work_dir)?;
        Git::at(&folder)
    }

    fn in_root(&self, path: &BStr) -> BString {
        let inner = path.strip_prefix(&as_prefix(self.folder)[..]).unwrap_or(path);
        [self.in_root, inner].concat().into()
    }

    fn unlisted(&self, path: &BStr, reason: UnlistedReason) -> Unlisted {
        Unlisted { path: self.in_root(path).to_string(), reason }
    }
}
