//! Where a note was written, and what that means for code that is not here.

use std::cell::OnceCell;
use std::path::Path;

use rutter_repo::{Git, History, Root, Sparse};
use serde::{Deserialize, Serialize};

use super::Anchor;

/// A part that is not known is empty. The two paths are of this machine, so they are never exported.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// Git's common directory, or else the root.
    #[serde(skip)]
    pub project: String,
    #[serde(skip)]
    pub worktree: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub branch: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub commit: String,
}

impl Origin {
    pub fn of(root: &Root) -> Self {
        Checkout::of(root).origin().clone()
    }
}

/// The asking worktree. Its repository is sought, and git's objects are opened, only when something needs them.
pub(super) struct Checkout<'a> {
    root: &'a Root,
    git: OnceCell<Option<Git>>,
    prefix: OnceCell<String>,
    history: OnceCell<Option<History>>,
    origin: OnceCell<Origin>,
    sparse: OnceCell<Option<Sparse>>,
}

impl<'a> Checkout<'a> {
    pub(super) fn of(root: &'a Root) -> Self {
        let (git, prefix, history, origin, sparse) = Default::default();
        Self { root, git, prefix, history, origin, sparse }
    }

    fn git(&self) -> Option<&Git> {
        self.git.get_or_init(|| self.root.git()).as_ref()
    }

    /// The root's place in the worktree: empty, or ending in `/`.
    fn prefix(&self) -> &str {
        self.prefix.get_or_init(|| {
            let inner = self.git().and_then(|git| self.root.path().strip_prefix(git.work_dir()).ok());
            inner.into_iter().flatten().map(|part| format!("{}/", part.display())).collect()
        })
    }

    fn project(&self) -> &Path {
        self.git().map_or(self.root.path(), Git::common_dir)
    }

    fn worktree(&self) -> &Path {
        self.git().map_or(self.root.path(), Git::work_dir)
    }

    fn history(&self) -> Option<&History> {
        self.history.get_or_init(|| self.git()?.history()).as_ref()
    }

    pub(super) fn origin(&self) -> &Origin {
        self.origin.get_or_init(|| Origin {
            project: self.project().display().to_string(),
            worktree: self.worktree().display().to_string(),
            branch: self.history().and_then(History::branch).unwrap_or_default(),
            commit: self.history().and_then(History::head).unwrap_or_default(),
        })
    }

    pub(super) fn path_from_top(&self, path: &str) -> String {
        format!("{}{path}", self.prefix())
    }

    /// Whether a sparse checkout leaves out this file, or any in this folder.
    pub(super) fn is_partly_left_out(&self, path: &str) -> bool {
        let sparse = self.sparse.get_or_init(|| self.git()?.sparse());
        sparse.as_ref().is_some_and(|sparse| sparse.hides_any_of(&self.path_from_top(path)))
    }

    /// `None` if the anchor lies outside this root, or in another project that shares the database.
    pub(super) fn path_from_root<'b>(&self, anchor: &'b Anchor) -> Option<&'b str> {
        let Origin { project, worktree, commit, .. } = &anchor.origin;
        let (project, worktree) = (Path::new(project), Path::new(worktree));
        // A folder that no longer exists may be this one before a move, and one with our commit is a clone.
        let is_foreign = project != self.project()
            && !worktree.starts_with(self.worktree())
            && project.exists()
            && !self.history().is_some_and(|history| history.has_commit(commit));
        anchor.path.strip_prefix(self.prefix()).filter(|_| !is_foreign)
    }

    /// The anchor's file as git has had it since the anchor was made, oldest first: its code may have been committed later.
    pub(super) fn versions_of(&self, anchor: &Anchor) -> impl Iterator<Item = Vec<u8>> {
        let Origin { branch, commit, .. } = &anchor.origin;
        self.history().into_iter().flat_map(|history| history.versions_since(commit, branch, &anchor.path))
    }

    /// Whether code that is missing here has yet to arrive, as opposed to having been here and been removed.
    pub(super) fn is_unmerged(&self, anchor: &Anchor) -> bool {
        let (Some(history), there, here) = (self.history(), &anchor.origin, self.origin()) else { return false };
        let has_it = |commit: &str| {
            let names_it = |bytes: Vec<u8>| {
                let text = String::from_utf8_lossy(&bytes);
                let joins = |c: char| c.is_alphanumeric() || c == '_';
                let mut places = text.match_indices(&anchor.name).map(|(at, name)| (at, at + name.len()));
                places.any(|(start, end)| !text[..start].ends_with(joins) && !text[end..].starts_with(joins))
            };
            history.file_at(commit, &anchor.path).is_some_and(|bytes| anchor.symbol.is_empty() || names_it(bytes))
        };
        let is_in_our_past = |commit: &str| history.fork_point(commit).is_some_and(|fork| has_it(&fork));
        // It may be there and not committed yet.
        let is_open_elsewhere = there.worktree != here.worktree && Path::new(&there.worktree).is_dir();
        let tip = match there.branch.as_str() {
            "" => is_open_elsewhere.then(|| there.commit.clone()),
            branch => history.tip(branch),
        };
        tip.is_some_and(|tip| {
            (is_open_elsewhere || has_it(&tip)) && !is_in_our_past(&tip) && !is_in_our_past(&there.commit)
        })
    }
}
