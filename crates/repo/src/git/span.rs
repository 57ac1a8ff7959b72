//! What changed between two commits.

use gix::ObjectId;
use gix::bstr::ByteSlice;

use super::blobs::Blobs;
use super::history::{merge_base, resolve};
use super::trees::{Item, as_prefix, differences_in, tree_of};
use super::{Changes, GitError, Touched, Unlisted, UnlistedReason};
use crate::{RepoPath, Root};

/// Two commits, as git writes them: `A..B`, `A...B` from where they forked, or `B^!` for that one commit.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// None before the first commit.
    from: Option<ObjectId>,
    to: ObjectId,
}

impl Span {
    pub fn to(&self) -> String {
        self.to.to_string()
    }
}

impl Root {
    /// None if `written` names one revision, and no span.
    pub fn span(&self, written: &str) -> Result<Option<Span>, GitError> {
        if !written.contains("..") && !written.ends_with("^!") {
            return Ok(None);
        }
        let repository = self.git().ok_or(GitError::NoRepository)?.open()?;
        let or_head = |revision: &str| if revision.is_empty() { "HEAD".to_owned() } else { revision.to_owned() };
        let Some((from, to)) = written.split_once("..") else {
            let to = resolve(&repository, written.trim_end_matches("^!"))?;
            let parent = repository.find_commit(to)?.parent_ids().next().map(|parent| parent.to_string());
            return Ok(Some(Span { from: parent.map(|parent| resolve(&repository, &parent)).transpose()?, to }));
        };
        let end = resolve(&repository, &or_head(to.trim_start_matches('.')))?;
        let from = match to.starts_with('.') {
            true => merge_base(&repository, &or_head(from), end)?,
            false => resolve(&repository, &or_head(from))?,
        };
        Ok(Some(Span { from: Some(from), to: end }))
    }

    /// No file's new version is on the disk: each is left out, and has it as its `index`.
    pub fn changes_in(&self, span: Span) -> Result<Changes, GitError> {
        let git = self.git().ok_or(GitError::NoRepository)?;
        let (repository, folder) = (git.open()?, git.path_of(self.path()));
        let trees = [tree_of(&repository, span.from)?, tree_of(&repository, Some(span.to))?];
        let mut changes = Changes { since: span.from.map(|commit| commit.to_string()), ..Changes::default() };
        let blobs = Blobs::of(&repository);
        for delta in differences_in(&repository, trees, folder.as_ref())? {
            let inner = &delta.path[as_prefix(folder.as_ref()).len()..];
            let unlisted = |reason| Unlisted { path: inner.to_str_lossy().into(), reason };
            match inner.to_str().ok().and_then(|path| RepoPath::new(path).ok()) {
                _ if delta.new.and_then(Item::submodule).is_some() => {
                    changes.unlisted.push(unlisted(UnlistedReason::Submodule))
                }
                None => changes.unlisted.push(unlisted(UnlistedReason::BadName)),
                Some(path) => changes.files.push(Touched {
                    path,
                    old: blobs.stored(delta.old),
                    index: Some(blobs.stored(delta.new)),
                    is_left_out: true,
                    merged: Vec::new(),
                    committed: true,
                    staged: false,
                    unstaged: false,
                    untracked: false,
                    conflicted: false,
                }),
            }
        }
        changes.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    /// All in which the disk differs from the end of `span`.
    pub fn changes_after(&self, span: Span) -> Result<Changes, GitError> {
        let git = self.git().ok_or(GitError::NoRepository)?;
        self.changes_from(&git, &git.open()?, Some(span.to))
    }
}
