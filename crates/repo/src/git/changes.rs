//! Which files differ from a commit. libgit2 runs none of the filters, hooks or diff programs that a repository configures.

use std::collections::BTreeMap;
use std::path::Path;

use git2::{Diff, DiffOptions, ErrorCode, FileMode, Index, IndexEntryExtendedFlag, Oid, Repository, Tree};

use super::Git;
use crate::{MAX_FILE_BYTES, RepoPath, Root};

/// Submodules nest this deep only on purpose.
const MAX_SUBMODULE_DEPTH: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("this project is not in a git repository, so there is nothing to compare with; run `git init` and commit")]
    NoRepository,
    #[error(
        "git's data cannot be read ({0}); a reftable, SHA-256 object ids, or a sparse or split index is not supported. \
         `git refs migrate --ref-format=files`, `git sparse-checkout reapply --no-sparse-index` and \
         `git update-index --no-split-index` undo three of them"
    )]
    Unreadable(String),
    #[error("{0:?} names no commit here; give a branch, a tag or a hash{1}")]
    UnknownRevision(String, &'static str),
    #[error("{0:?} and HEAD have no common commit here{1}")]
    Unrelated(String, &'static str),
}

impl From<git2::Error> for GitError {
    fn from(error: git2::Error) -> Self {
        Self::Unreadable(error.message().to_owned())
    }
}

/// A file that may differ from its old version. Its new one is on the disk.
#[derive(Debug)]
pub struct Touched {
    pub path: RepoPath,
    pub old: Old,
    pub committed: bool,
    pub staged: bool,
    pub unstaged: bool,
    pub untracked: bool,
    pub conflicted: bool,
}

#[derive(Debug)]
pub enum Old {
    Absent,
    Bytes(Vec<u8>),
    /// Too large, a link, or not fetched.
    Unavailable,
}

#[derive(Debug)]
pub struct Changes {
    /// The commit that holds the old versions. None before the first commit.
    pub since: Option<String>,
    /// In the order of their paths.
    pub files: Vec<Touched>,
}

impl Root {
    /// Staged, unstaged and untracked work and, given `base`, what was committed since the head forked from it.
    pub fn changes(&self, base: Option<&str>) -> Result<Changes, GitError> {
        let git = self.git().ok_or(GitError::NoRepository)?;
        let repository = git.open()?;
        let since = match base {
            Some(base) => Some(fork_point(&repository, base)?),
            None => head(&repository),
        };
        let mut found = Vec::new();
        gather(&git, &repository, since, 0, &mut found)?;
        let inside = |(path, touched): (std::path::PathBuf, Touched)| {
            let path = self.relative(path.to_str()?).ok()?;
            Some(Touched { path, ..touched })
        };
        let mut files: Vec<_> = found.into_iter().filter_map(inside).collect();
        files.sort_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
        Ok(Changes { since: since.map(|commit| commit.to_string()), files })
    }
}

fn head(repository: &Repository) -> Option<Oid> {
    repository.refname_to_id("HEAD").ok()
}

fn fork_point(repository: &Repository, base: &str) -> Result<Oid, GitError> {
    let hint = if repository.is_shallow() { ". This clone is shallow: try `git fetch --unshallow`" } else { "" };
    let commit = repository.revparse_single(base).and_then(|object| object.peel_to_commit());
    let commit = commit.map_err(|_| GitError::UnknownRevision(base.to_owned(), hint))?.id();
    match repository.merge_base(head(repository).unwrap_or(commit), commit) {
        Err(error) if error.code() == ErrorCode::NotFound => Err(GitError::Unrelated(base.to_owned(), hint)),
        other => Ok(other?),
    }
}

/// Adds the touched files of one worktree and of its submodules, each with its absolute path.
fn gather(
    git: &Git,
    repository: &Repository,
    since: Option<Oid>,
    depth: usize,
    found: &mut Vec<(std::path::PathBuf, Touched)>,
) -> Result<(), GitError> {
    let tree_of = |commit: Option<Oid>| commit.map(|id| repository.find_commit(id)?.tree()).transpose();
    let (old_tree, head_tree, index) = (tree_of(since)?, tree_of(head(repository))?, repository.index()?);
    let mut options = DiffOptions::new();
    options.ignore_submodules(true).skip_binary_check(true).include_typechange(true);
    let committed = repository.diff_tree_to_tree(old_tree.as_ref(), head_tree.as_ref(), Some(&mut options))?;
    let staged = repository.diff_tree_to_index(head_tree.as_ref(), Some(&index), Some(&mut options))?;
    options.include_untracked(true).recurse_untracked_dirs(true);
    let unstaged = repository.diff_index_to_workdir(Some(&index), Some(&mut options))?;

    let mut files = BTreeMap::new();
    let mut note = |diff: &Diff<'_>, mark: fn(&mut Touched, git2::Delta)| {
        for delta in diff.deltas().filter(|delta| delta.new_file().mode() != FileMode::Commit) {
            let Some(path) = delta.new_file().path().filter(|path| !is_left_out(git, &index, path)) else { continue };
            let touched = files.entry(git.work_dir.join(path)).or_insert_with(|| Touched {
                path: RepoPath::root(),
                old: old_version(repository, old_tree.as_ref(), path),
                committed: false,
                staged: false,
                unstaged: false,
                untracked: false,
                conflicted: false,
            });
            mark(touched, delta.status());
        }
    };
    note(&committed, |touched, _| touched.committed = true);
    note(&staged, |touched, _| touched.staged = true);
    note(&unstaged, |touched, status| match status {
        git2::Delta::Untracked => touched.untracked = true,
        git2::Delta::Conflicted => touched.conflicted = true,
        _ => touched.unstaged = true,
    });
    found.extend(files);

    let submodules =
        index.iter().filter(|entry| entry.mode == u32::from(FileMode::Commit) && depth < MAX_SUBMODULE_DEPTH);
    for path in submodules.filter_map(|entry| RepoPath::new(std::str::from_utf8(&entry.path).ok()?).ok()) {
        let folder = git.work_dir.join(path.as_os());
        let is_real = dunce::canonicalize(&folder).is_ok_and(|real| real == folder);
        let Some(inner) = Git::at(&folder).filter(|_| is_real) else { continue };
        let opened = inner.open()?;
        let pinned = old_tree.as_ref().and_then(|tree| tree.get_path(path.as_os()).ok()).map(|entry| entry.id());
        let since = pinned.filter(|&commit| opened.find_commit(commit).is_ok()).or_else(|| head(&opened));
        gather(&inner, &opened, since, depth + 1, found)?;
    }
    Ok(())
}

/// Whether a sparse checkout keeps the file off the disk, which is no deletion.
fn is_left_out(git: &Git, index: &Index, path: &Path) -> bool {
    let flags = |entry: git2::IndexEntry| IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended);
    path.components().all(|part| matches!(part, std::path::Component::Normal(_)))
        && index.get_path(path, 0).is_some_and(|entry| flags(entry).is_skip_worktree())
        && git.work_dir.join(path).symlink_metadata().is_err()
}

fn old_version(repository: &Repository, tree: Option<&Tree<'_>>, path: &Path) -> Old {
    let Some(entry) = tree.and_then(|tree| tree.get_path(path).ok()) else { return Old::Absent };
    if entry.kind() == Some(git2::ObjectType::Tree) {
        return Old::Absent;
    }
    let size = repository.odb().and_then(|objects| objects.read_header(entry.id())).map(|(size, _)| size as u64);
    if entry.filemode() == i32::from(FileMode::Link) || !size.is_ok_and(|size| size <= MAX_FILE_BYTES) {
        return Old::Unavailable;
    }
    repository.find_blob(entry.id()).map_or(Old::Unavailable, |blob| Old::Bytes(blob.content().to_vec()))
}
