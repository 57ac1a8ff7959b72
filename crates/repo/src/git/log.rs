//! Which commits changed which of some paths.

use gix::{ObjectId, Repository};

use super::History;
use super::deleted::Deleted;
use super::trees::{Item, differences};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Commit {
    pub id: String,
    /// `2031-05-08`, in the user's time zone.
    pub date: String,
    pub author: String,
    pub summary: String,
    /// The old and the new path of each file that was asked for and that this commit moved.
    pub renames: Vec<(String, String)>,
}

impl Commit {
    pub(super) fn of(commit: &gix::Commit<'_>) -> Self {
        let moment = jiff::Timestamp::from_second(commit.time().map_or(0, |time| time.seconds)).unwrap_or_default();
        Self {
            id: commit.id.to_string(),
            date: jiff::tz::TimeZone::system().to_datetime(moment).date().to_string(),
            author: commit.author().map(|author| author.name.to_string()).unwrap_or_default(),
            summary: commit.message().map(|message| message.summary().to_string()).unwrap_or_default(),
            renames: Vec::new(),
        }
    }
}

impl History {
    /// The head and its first parents, each with the indices of the `paths` that it changed.
    ///
    /// So a merged branch counts as one change. A file is followed to the names that it had before, and
    /// moving it does not change it.
    pub fn log(&self, paths: &[String]) -> impl Iterator<Item = (Commit, Vec<usize>)> {
        let mut wanted: Vec<(String, usize)> =
            paths.iter().map(|path| self.in_worktree(path).to_string()).zip(0..).collect();
        wanted.sort_unstable();
        let parent = |commit: &gix::Commit<'_>| self.repository.find_commit(commit.parent_ids().next()?).ok();
        std::iter::successors(self.repository.head_commit().ok(), parent).map(move |commit| {
            let trees = [parent(&commit).as_ref(), Some(&commit)].map(|it| Some(it?.tree_id().ok()?.detach()));
            let mut differing = Vec::new();
            let places: Vec<(&str, usize)> = wanted.iter().map(|(path, _)| path.as_str()).zip(0..).collect();
            compare(&self.repository, trees, &places, &mut differing);

            let is_added = |[old, new]: &[Option<Item>; 2]| new.and_then(Item::file).filter(|_| old.is_none());
            let may_have_moved = trees[0].is_some() && differing.iter().any(|(_, items)| is_added(items).is_some());
            let deltas =
                if may_have_moved { differences(&self.repository, trees, b"").unwrap_or_default() } else { Vec::new() };
            let deleted = Deleted::among(&deltas);
            let (mut described, mut changed) = (Commit::of(&commit), Vec::new());
            for (place, items) in differing {
                let (path, index) = &mut wanted[place];
                let added = is_added(&items);
                let source = added.and_then(|id| deleted.source_of(&self.repository, path.as_str().into(), id));
                if source.is_none_or(|(_, old)| Some(old) != added) {
                    changed.push(*index);
                }
                if let Some((from, _)) = source {
                    let to = std::mem::replace(path, from.to_string());
                    described.renames.push((self.in_root(from), self.in_root(to.as_str().into())));
                }
            }
            if !described.renames.is_empty() {
                wanted.sort_unstable();
            }
            (described, changed)
        })
    }
}

/// Descends only into folders that differ, and no deeper than the sorted `paths` go.
pub(super) fn compare(
    repository: &Repository,
    trees: [Option<ObjectId>; 2],
    paths: &[(&str, usize)],
    differing: &mut Vec<(usize, [Option<Item>; 2])>,
) {
    fn first_part(path: &str) -> &str {
        path.split('/').next().unwrap_or(path)
    }
    let trees = trees.map(|id| repository.find_tree(id?).ok());
    let trees = trees.each_ref().map(|tree| tree.as_ref()?.decode().ok());
    for group in paths.chunk_by(|a, b| first_part(a.0) == first_part(b.0)) {
        let name = first_part(group[0].0).into();
        let items = trees.each_ref().map(|tree| {
            let entry = tree.as_ref()?.bisect_entry(name, false).or_else(|| tree.as_ref()?.bisect_entry(name, true))?;
            Some(Item::new(entry.oid.into(), entry.mode))
        });
        if items[0] == items[1] {
            continue;
        }
        differing.extend(group.iter().filter(|(path, _)| !path.contains('/')).map(|&(_, place)| (place, items)));
        let inner: Vec<_> = group.iter().filter_map(|&(path, place)| Some((path.split_once('/')?.1, place))).collect();
        if !inner.is_empty() {
            compare(repository, items.map(|item| item?.folder()), &inner, differing);
        }
    }
}
