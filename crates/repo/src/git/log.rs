//! Which commits changed which of some paths.

use git2::{Repository, Tree};

use super::History;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Commit {
    pub id: String,
    /// `2031-05-08`, in UTC.
    pub date: String,
    pub summary: String,
}

impl History {
    /// The head and its first parents, each with the indices of the `paths` that it changed.
    ///
    /// So a merged branch counts as one change. Paths are from the top of the worktree.
    pub fn log(&self, paths: &[String]) -> impl Iterator<Item = (Commit, Vec<usize>)> {
        let mut wanted: Vec<(&str, usize)> = paths.iter().map(String::as_str).zip(0..).collect();
        wanted.sort_unstable();
        let head = self.0.head().and_then(|head| head.peel_to_commit()).ok();
        std::iter::successors(head, |commit| commit.parent(0).ok()).map(move |commit| {
            let before = commit.parent(0).and_then(|parent| parent.tree()).ok();
            let mut changed = Vec::new();
            compare(&self.0, [before, commit.tree().ok()], &wanted, &mut changed);
            let moment = jiff::Timestamp::from_second(commit.time().seconds()).unwrap_or_default();
            let date = jiff::tz::Offset::UTC.to_datetime(moment).date().to_string();
            let summary = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()).into_owned();
            (Commit { id: commit.id().to_string(), date, summary }, changed)
        })
    }
}

/// Descends only into folders that differ, and no deeper than the sorted `paths` go.
fn compare(repository: &Repository, trees: [Option<Tree<'_>>; 2], paths: &[(&str, usize)], changed: &mut Vec<usize>) {
    fn first_part(path: &str) -> &str {
        path.split('/').next().unwrap_or(path)
    }
    for group in paths.chunk_by(|a, b| first_part(a.0) == first_part(b.0)) {
        let ids = trees.each_ref().map(|tree| Some(tree.as_ref()?.get_name(first_part(group[0].0))?.id()));
        if ids[0] == ids[1] {
            continue;
        }
        changed.extend(group.iter().filter(|(path, _)| !path.contains('/')).map(|&(_, index)| index));
        let inner: Vec<_> = group.iter().filter_map(|&(path, index)| Some((path.split_once('/')?.1, index))).collect();
        if !inner.is_empty() {
            compare(repository, ids.map(|id| repository.find_tree(id?).ok()), &inner, changed);
        }
    }
}
