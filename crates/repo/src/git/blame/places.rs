//! What a commit touched, and where the lines that it added are now.

use std::ops::RangeInclusive;

use super::align::{Alignment, is_distinctive};
use crate::History;
use crate::git::trees::Item;

#[derive(Debug)]
pub struct TouchedPlace {
    pub added: u32,
    pub removed: u32,
    pub is_new_file: bool,
    /// Those of the added lines that the working file still has, counted from 1, in runs.
    pub lines: Vec<RangeInclusive<u32>>,
}

impl History {
    /// What `commit` did to the file that was at `path`, and whose text is `now` if it still exists.
    pub fn touched_place(&self, commit: &str, path: &str, now: Option<&str>) -> Option<TouchedPlace> {
        let commit = self.repository.find_commit(commit.parse::<gix::ObjectId>().ok()?).ok()?;
        let parent = commit.parent_ids().next().and_then(|id| self.repository.find_commit(id).ok());
        let [old, new] = [parent.as_ref(), Some(&commit)].map(|commit| {
            let (tree, path) = (commit?.tree_id().ok()?.detach(), self.in_worktree(path));
            crate::git::trees::item_at(&self.repository, tree, path.as_ref()).ok()?.and_then(Item::file)
        });
        let is_new_file = old.is_none();
        let [old, new] = [old, new].map(|blob| blob.and_then(|blob| self.text(blob)).unwrap_or_default());
        let (edit, since) = (Alignment::new(&old, &new), Alignment::new(now.unwrap_or_default(), &new));
        let mut lines = Vec::new();
        for added in edit.hunks.iter().map(|hunk| hunk.after.start as usize..hunk.after.end as usize) {
            let telling = added.clone().filter(|&line| is_distinctive(edit.new[line])).count();
            let found = since.locate(added.clone()).filter(|found| 2 * found.matched >= telling);
            let found = found.or_else(|| since.locate_removed(&since.new, added)).filter(|_| telling > 0);
            lines.extend(found.map(|found| found.lines.start as u32 + 1..=found.lines.end as u32));
        }
        Some(TouchedPlace {
            added: edit.hunks.iter().map(|hunk| hunk.after.len() as u32).sum(),
            removed: edit.hunks.iter().map(|hunk| hunk.before.len() as u32).sum(),
            is_new_file,
            lines,
        })
    }
}
