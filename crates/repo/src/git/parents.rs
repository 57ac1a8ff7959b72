//! What there was just before a commit.

use super::History;
use super::trees::{Item, differences, item_at, tree_of};

impl History {
    /// The first parent, unless there is none or it was not fetched.
    pub fn parent(&self, commit: &str) -> Option<String> {
        let parent = self.repository.find_commit(self.id(commit)?).ok()?.parent_ids().next()?.to_string();
        self.has_commit(&parent).then_some(parent)
    }

    /// The files of `older` that `newer` has changed or deleted.
    pub fn changed_between(&self, older: &str, newer: &str) -> Vec<String> {
        let trees = [older, newer].map(|commit| tree_of(&self.repository, self.id(commit)).ok().flatten());
        let deltas = differences(&self.repository, trees, b"").unwrap_or_default().into_iter();
        deltas
            .filter(|delta| delta.old.and_then(Item::file).is_some())
            .map(|delta| self.in_root(delta.path.as_ref()))
            .collect()
    }

    /// Whether a partial clone has not fetched this version of a file.
    pub fn lacks(&self, commit: &str, path: &str) -> bool {
        let tree = tree_of(&self.repository, self.id(commit)).ok().flatten();
        tree.is_none_or(|tree| match item_at(&self.repository, tree, self.in_worktree(path).as_ref()) {
            Ok(item) => item.and_then(Item::file).is_some_and(|id| !self.repository.has_object(id)),
            Err(_) => true,
        })
    }
}
