//! The commits that added or removed a word, as `git log -S` finds them, but reading only the files that have it.

use gix::ObjectId;

use super::align::occurrences;
use super::{Edit, Lineage};
use crate::History;
use crate::git::log::compare;
use crate::git::trees::{Item, differences, item_at};
use crate::git::{Commit, GitError};

/// The most files of one commit in which a word that has moved is sought.
const MOST_SOURCES: usize = 2000;

impl History {
    /// `paths` are the working files that have the word. `goes_on` can cut it short.
    pub fn of_word(&self, word: &str, paths: &[&str], goes_on: &dyn Fn() -> bool) -> Result<Lineage, GitError> {
        let repository = &self.repository;
        let mut lineage = Lineage { is_whole: true, ..Lineage::default() };
        let Ok(mut commit) = repository.head_commit() else { return Ok(Lineage { is_uncommitted: true, ..lineage }) };
        let is_fetched = std::cell::Cell::new(true);
        let count = |item: Option<Item>| {
            let Some(blob) = item.and_then(Item::file) else { return 0 };
            is_fetched.set(is_fetched.get() && repository.has_object(blob));
            self.text(blob).map_or(0, |text| occurrences(&text, word))
        };
        let having = |tree: ObjectId, paths: &[String]| -> Vec<String> {
            let has = |path: &&String| count(item_at(repository, tree, path.as_str().into()).ok().flatten()) > 0;
            paths.iter().filter(has).cloned().collect()
        };
        let working: Vec<String> = paths.iter().map(|path| self.in_worktree(path).to_string()).collect();
        let mut holders = having(commit.tree_id()?.detach(), &working);
        lineage.is_uncommitted = holders.len() < working.len();

        while !holders.is_empty() && goes_on() {
            holders.sort_unstable();
            holders.dedup();
            let ids: Vec<_> = commit.parent_ids().collect();
            let mut parents: Vec<_> = ids.iter().map_while(|&id| repository.find_commit(id).ok()).collect();
            lineage.is_whole &= parents.len() == ids.len();
            let trees = [parents.first(), Some(&commit)].map(|it| Some(it?.tree_id().ok()?.detach()));
            let mut differing = Vec::new();
            compare(
                repository,
                trees,
                &holders.iter().map(String::as_str).zip(0..).collect::<Vec<_>>(),
                &mut differing,
            );

            let mut counts: Vec<_> =
                differing.into_iter().map(|(at, items)| (holders[at].clone(), items.map(count))).collect();
            let mut earlier = holders.clone();
            earlier.retain(|path| !counts.iter().any(|(changed, [old, _])| changed == path && *old == 0));
            if earlier.len() < holders.len() && trees[0].is_some() {
                let others =
                    differences(repository, trees, b"")?.into_iter().map(|delta| (delta.path.to_string(), delta));
                for (path, delta) in others.filter(|(path, _)| !holders.contains(path)).take(MOST_SOURCES) {
                    if let old @ 1.. = count(delta.old) {
                        earlier.push(path.clone());
                        counts.push((path, [old, count(delta.new)]));
                    }
                }
            }
            // The branch that was merged has the commit that really brought it in.
            if let (true, Some(merged)) = (earlier.is_empty(), parents.get(1)) {
                earlier = having(merged.tree_id()?.detach(), &holders);
                if !earlier.is_empty() {
                    (commit, holders) = (parents.swap_remove(1), earlier);
                    continue;
                }
            }
            let [old, new] = [0, 1].map(|side| counts.iter().map(|(_, counts)| counts[side]).sum::<u32>());
            if old != new {
                let (added, removed) = (new.saturating_sub(old), old.saturating_sub(new));
                lineage.edits.push(Edit { commit: Commit::of(&commit), added, removed, moved_from: None });
            }
            let Some(parent) = parents.into_iter().next() else { break };
            (commit, holders) = (parent, earlier);
        }
        lineage.is_whole &= is_fetched.get();
        Ok(lineage)
    }
}
