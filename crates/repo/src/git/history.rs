//! Branches and old versions of files, read in this process.

use std::path::Path;

use git2::{BranchType, Oid, Repository, RepositoryOpenFlags};

use super::Git;

/// One worktree's view of the commits. Commits are named by their full hashes.
pub struct History(pub(super) Repository);

impl Git {
    /// `None` for a repository in a format that libgit2 cannot read.
    pub fn history(&self) -> Option<History> {
        self.open().ok().map(History)
    }

    pub(super) fn open(&self) -> Result<Repository, git2::Error> {
        let repository = Repository::open_ext(&self.git_dir, RepositoryOpenFlags::NO_SEARCH, [] as [&Path; 0])?;
        // Its settings may name any folder as the worktree.
        repository.set_workdir(&self.work_dir, false)?;
        Ok(repository)
    }
}

impl History {
    /// `None` before the first commit.
    pub fn head(&self) -> Option<String> {
        Some(self.0.refname_to_id("HEAD").ok()?.to_string())
    }

    /// `None` on a detached head.
    pub fn branch(&self) -> Option<String> {
        let head = self.0.find_reference("HEAD").ok()?;
        Some(String::from_utf8_lossy(head.symbolic_target_bytes()?.strip_prefix(b"refs/heads/")?).into_owned())
    }

    /// The last commit of a local branch or else of a remote's branch by that name.
    pub fn tip(&self, branch: &str) -> Option<String> {
        let of_remote = || {
            let mut branches = self.0.branches(Some(BranchType::Remote)).ok()?.flatten().map(|(branch, _)| branch);
            let is_named = |name: &[u8]| name.splitn(2, |&byte| byte == b'/').nth(1) == Some(branch.as_bytes());
            branches.find(|branch| branch.name_bytes().is_ok_and(is_named))?.get().target()
        };
        Some(self.0.refname_to_id(&format!("refs/heads/{branch}")).ok().or_else(of_remote)?.to_string())
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        commit.parse().is_ok_and(|id| self.0.find_commit(id).is_ok())
    }

    /// The newest commit that both `commit` and the head descend from.
    pub fn fork_point(&self, commit: &str) -> Option<String> {
        Some(self.0.merge_base(self.0.refname_to_id("HEAD").ok()?, commit.parse::<Oid>().ok()?).ok()?.to_string())
    }

    /// The bytes of a file, by its path from the top of the worktree. A folder has none, but is there.
    pub fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let entry = self.0.find_commit(commit.parse().ok()?).ok()?.tree().ok()?.get_path(Path::new(path)).ok()?;
        Some(self.0.find_blob(entry.id()).map(|blob| blob.content().to_vec()).unwrap_or_default())
    }
}
