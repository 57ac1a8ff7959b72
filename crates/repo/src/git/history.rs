//! Branches and old versions of files, read in this process.

use gix::bstr::ByteSlice;
use gix::{ObjectId, Repository};

use super::blobs::read_blob;
use super::trees::{item_at, tree_of};
use super::{Git, GitError};

/// One worktree's view of the commits. Commits are named by their full hashes.
pub struct History(pub(super) Repository);

impl Git {
    /// `None` for a repository that cannot be read.
    pub fn history(&self) -> Option<History> {
        self.open().ok().map(History)
    }
}

impl History {
    /// `None` before the first commit.
    pub fn head(&self) -> Option<String> {
        Some(head(&self.0)?.to_string())
    }

    /// `None` on a detached head.
    pub fn branch(&self) -> Option<String> {
        Some(self.0.head_name().ok()??.as_bstr().strip_prefix(b"refs/heads/")?.to_str_lossy().into_owned())
    }

    /// The last commit of a local branch or else of a remote's branch by that name.
    pub fn tip(&self, branch: &str) -> Option<String> {
        let local =
            || Some(self.0.find_reference(&format!("refs/heads/{branch}")).ok()?.peel_to_id().ok()?.to_string());
        let of_remote = || {
            let references = self.0.references().ok()?;
            let is_named = |name: &[u8]| name.splitn(4, |&byte| byte == b'/').nth(3) == Some(branch.as_bytes());
            let found = references.remote_branches().ok()?.flatten().find(|it| is_named(it.name().as_bstr()))?;
            Some(found.try_id()?.to_string())
        };
        local().or_else(of_remote)
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        self.id(commit).is_some_and(|id| self.0.find_commit(id).is_ok())
    }

    /// The newest commit that both `commit` and the head descend from.
    pub fn fork_point(&self, commit: &str) -> Option<String> {
        Some(self.0.merge_base(head(&self.0)?, self.id(commit)?).ok()??.to_string())
    }

    /// The bytes of a file, by its path from the top of the worktree. A folder has none, but is there.
    pub fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let item = item_at(&self.0, tree_of(&self.0, self.id(commit)).ok()??, path.into()).ok()??;
        Some(item.file().and_then(|id| read_blob(&self.0, id).ok()).unwrap_or_default())
    }

    /// Whether the oldest commits were not fetched.
    pub fn is_shallow(&self) -> bool {
        is_shallow(&self.0)
    }

    pub(super) fn id(&self, commit: &str) -> Option<ObjectId> {
        ObjectId::from_hex(commit.as_bytes()).ok().filter(|id| id.kind() == self.0.object_hash())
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
