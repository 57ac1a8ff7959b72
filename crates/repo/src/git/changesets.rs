//! Which files recent commits touched.

use git2::{DiffOptions, Oid};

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
        let git = self.git()?;
        let repository = git.open().ok()?;
        let inner = self.path().strip_prefix(git.work_dir()).ok()?;
        let mut walk = repository.revwalk().ok()?;
        walk.push(tip.parse().ok()?).ok()?;
        let read = |id: Oid| {
            let commit = repository.find_commit(id).ok().filter(|commit| commit.parent_count() == 1)?;
            let (old, new) = (commit.parent(0).ok()?.tree().ok()?, commit.tree().ok()?);
            let [old, new] = [old, new].map(|tree| match inner.as_os_str().is_empty() {
                true => Some(tree),
                false => repository.find_tree(tree.get_path(inner).ok()?.id()).ok(),
            });
            let mut options = DiffOptions::new();
            let diff =
                repository.diff_tree_to_tree(old.as_ref(), new.as_ref(), Some(options.skip_binary_check(true))).ok()?;
            let paths = diff.deltas().filter_map(|delta| String::from_utf8(delta.new_file().path_bytes()?.into()).ok());
            (1..=MOST_FILES).contains(&diff.deltas().len()).then(|| Changeset { paths: paths.collect() })
        };
        Some(walk.map_while(Result::ok).take(most).take_while(|_| goes_on()).filter_map(read).collect())
    }
}
