//! Branches and old versions of files, read in this process.

use gix::bstr::{BStr, BString, ByteSlice};
use gix::{ObjectId, Repository};

use super::blobs::read_blob;
use super::trees::{as_prefix, item_at, tree_of};
use super::{Git, GitError};
use crate::Root;

/// The commits, as one folder of a worktree sees them.
///
/// Commits are named by their full hashes. Paths are from that folder; one outside it is from the top, after git's `:/`.
pub struct History {
    pub(super) repository: Repository,
    /// The folder's place in the worktree.
    pub(super) folder: BString,
}

impl Git {
    /// As the top of the worktree sees it. `None` for a repository that cannot be read.
    pub fn history(&self) -> Option<History> {
        Some(History { repository: self.open().ok()?, folder: BString::default() })
    }
}

impl Root {
    pub fn history(&self) -> Result<History, GitError> {
        let git = self.git().ok_or(GitError::NoRepository)?;
        Ok(History { repository: git.open()?, folder: git.path_of(self.path()) })
    }
}

impl History {
    /// `None` before the first commit.
    pub fn head(&self) -> Option<String> {
        Some(head(&self.repository)?.to_string())
    }

    /// `None` on a detached head.
    pub fn branch(&self) -> Option<String> {
        Some(self.repository.head_name().ok()??.as_bstr().strip_prefix(b"refs/heads/")?.to_str_lossy().into_owned())
    }

    /// The last commit of a local branch or else of a remote's branch by that name.
    pub fn tip(&self, branch: &str) -> Option<String> {
        let local = || {
            Some(self.repository.find_reference(&format!("refs/heads/{branch}")).ok()?.peel_to_id().ok()?.to_string())
        };
        let of_remote = || {
            let references = self.repository.references().ok()?;
            let is_named = |name: &[u8]| name.splitn(4, |&byte| byte == b'/').nth(3) == Some(branch.as_bytes());
            let found = references.remote_branches().ok()?.flatten().find(|it| is_named(it.name().as_bstr()))?;
            Some(found.try_id()?.to_string())
        };
        local().or_else(of_remote)
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        self.id(commit).is_some_and(|id| self.repository.find_commit(id).is_ok())
    }

    /// The newest commit that both `commit` and the head descend from.
    pub fn fork_point(&self, commit: &str) -> Option<String> {
        Some(self.repository.merge_base(head(&self.repository)?, self.id(commit)?).ok()??.to_string())
    }

    /// The bytes of a file. A folder has none, but is there.
    pub fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let item = item_at(
            &self.repository,
            tree_of(&self.repository, self.id(commit)).ok()??,
            self.in_worktree(path).as_ref(),
        )
        .ok()??;
        Some(item.file().and_then(|id| read_blob(&self.repository, id).ok()).unwrap_or_default())
    }

    /// The different contents of a file in `commit` and in those after it that lead to `branch` or the head, oldest first.
    /// Of a long history only the newest commits are searched.
    pub fn versions_since(&self, commit: &str, branch: &str, path: &str) -> impl Iterator<Item = Vec<u8>> {
        const MOST_COMMITS: usize = 1000;
        const MOST_VERSIONS: usize = 16;
        let (repository, path) = (&self.repository, self.in_worktree(path));
        let first = self.id(commit).filter(|_| self.has_commit(commit));
        let tips = head(repository).into_iter().chain(self.tip(branch).and_then(|tip| self.id(&tip)));
        let later = std::iter::once_with(move || {
            let walk = repository.rev_walk(tips).with_hidden(first).all().into_iter().flatten();
            let commits: Vec<ObjectId> = walk.map_while(Result::ok).take(MOST_COMMITS).map(|it| it.id).collect();
            commits.into_iter().rev()
        });
        let blob =
            move |commit| item_at(repository, tree_of(repository, Some(commit)).ok()??, path.as_ref()).ok()??.file();
        let mut seen = std::collections::HashSet::new();
        let blobs = first.into_iter().chain(later.flatten()).filter_map(blob).filter(move |&id| seen.insert(id));
        blobs.take(MOST_VERSIONS).filter_map(move |id| read_blob(repository, id).ok())
    }

    /// Whether the oldest commits were not fetched.
    pub fn is_shallow(&self) -> bool {
        is_shallow(&self.repository)
    }

    pub(super) fn id(&self, commit: &str) -> Option<ObjectId> {
        ObjectId::from_hex(commit.as_bytes()).ok().filter(|id| id.kind() == self.repository.object_hash())
    }

    pub(super) fn in_worktree(&self, path: &str) -> BString {
        path.strip_prefix(":/")
            .map_or_else(|| [&as_prefix(self.folder.as_ref()), path.as_bytes()].concat().into(), Into::into)
    }

    pub(super) fn in_root(&self, path: &BStr) -> String {
        let inner = path.strip_prefix(&as_prefix(self.folder.as_ref())[..]);
        inner.map_or_else(|| format!(":/{path}"), |inner| inner.to_str_lossy().into_owned())
    }
}

pub(super) fn head(repository: &Repository) -> Option<ObjectId> {
    Some(repository.head_id().ok()?.detach())
}

/// The commit that a user's `revision` names.
pub(super) fn resolve(repository: &Repository, revision: &str) -> Result<ObjectId, GitError> {
    let commit = || Some(repository.rev_parse_single(revision).ok()?.object().ok()?.peel_to_commit().ok()?.id);
    commit().ok_or_else(|| GitError::UnknownRevision(revision.to_owned(), shallow_hint(repository)))
}

pub(super) fn merge_base(repository: &Repository, base: &str, tip: ObjectId) -> Result<ObjectId, GitError> {
    let found = repository.merge_base(tip, resolve(repository, base)?)?;
    found.map(|id| id.detach()).ok_or_else(|| GitError::Unrelated(base.to_owned(), shallow_hint(repository)))
}

pub(super) fn is_shallow(repository: &Repository) -> bool {
    repository.is_shallow().unwrap_or(false)
}

fn shallow_hint(repository: &Repository) -> &'static str {
    if is_shallow(repository) { ". This clone is shallow: try `git fetch --unshallow`" } else { "" }
}
