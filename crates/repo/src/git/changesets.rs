//! Which files recent commits touched.

use gix::ObjectId;
use gix::revision::walk::{CommitTimeOrder, Sorting};

use super::trees::{differences, folder_at, tree_of};
use crate::Root;

/// A commit of more files than this is a sweep, which says nothing of what belongs together.
const MOST_FILES: usize = 40;

#[derive(Debug)]
pub struct Changeset {
    /// Relative to the root.
    pub paths: Vec<String>,
}

impl Root {
    /// Of the last `most` commits up to `tip`, those that are no merge and no sweep, newest first.
    ///
    /// Empty without git, and cut short where a shallow clone ends or `goes_on` says no.
    pub fn changesets(&self, tip: &str, most: usize, goes_on: &dyn Fn() -> bool) -> Vec<Changeset> {
        self.walk_commits(tip, most, goes_on).unwrap_or_default()
    }

    fn walk_commits(&self, tip: &str, most: usize, goes_on: &dyn Fn() -> bool) -> Option<Vec<Changeset>> {
        let history = self.history().ok()?;
        let (repository, folder) = (&history.repository, &history.folder);
        let read = |parent: ObjectId, commit: ObjectId| {
            let [old, new] =
                [parent, commit].map(|it| folder_at(repository, tree_of(repository, Some(it))?, folder.as_ref()));
            let deltas = differences(repository, [old.ok()?, new.ok()?], b"").ok()?;
            let is_distinctive = (1..=MOST_FILES).contains(&deltas.len());
            let paths = deltas.into_iter().filter_map(|delta| String::from_utf8(delta.path.into()).ok());
            is_distinctive.then(|| Changeset { paths: paths.collect() })
        };
        let walk = repository.rev_walk(history.id(tip)).sorting(Sorting::ByCommitTime(CommitTimeOrder::NewestFirst));
        let commits = walk.all().ok()?.map_while(Result::ok).take(most).take_while(|_| goes_on());
        Some(commits.filter(|it| it.parent_ids.len() == 1).filter_map(|it| read(it.parent_ids[0], it.id)).collect())
    }
}
