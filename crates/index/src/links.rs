//! Symbolic links. A file is indexed where it really lies, so none counts twice, and a path through a link leads there.

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::roots::{below, top_of};
use rutter_model::{FileId, Key};
use rutter_repo::Reason;

/// What each link to a place in its own root publishes.
pub(crate) const LINK: Key = Key(u64::from_be_bytes(*b"sym link"));

/// As on Linux. It ends a loop.
const MOST_HOPS: usize = 40;

pub struct Links<'a> {
    view: &'a View,
    targets: FxHashMap<&'a str, String>,
}

impl<'a> Links<'a> {
    pub fn of(view: &'a View) -> Self {
        let with_target = |file| Some((view.path(file), below(top_of(view.path(file)), target(view, file)?)));
        let inner = view.providers(LINK).into_iter().filter_map(with_target);
        let between_roots = view.roots().links.iter().map(|(link, target)| (link.as_str(), target.clone()));
        Self { view, targets: inner.chain(between_roots).collect() }
    }

    pub fn are_none(&self) -> bool {
        self.targets.is_empty()
    }

    /// The view's path for one that leads through a link, or into another root. None for any other.
    pub fn follow(&self, path: &str) -> Option<String> {
        let mut real = match self.view.roots() {
            roots if roots.are_several() => roots.locate(path)?,
            _ if self.are_none() => return None,
            _ => self.hop(path)?,
        };
        for _ in 0..MOST_HOPS {
            match self.hop(&real) {
                Some(next) => real = next,
                None => return (real != path).then_some(real),
            }
        }
        None
    }

    fn hop(&self, path: &str) -> Option<String> {
        let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        ends.find_map(|end| Some(below(self.targets.get(&path[..end])?, path[end..].trim_start_matches('/'))))
    }
}

fn target(view: &View, file: FileId) -> Option<&str> {
    let is_there = file.index() < view.file_bound() && view.contains(file);
    Reason::link_target(is_there.then(|| view.info(file))?.skip_reason()?)
}

/// All files, if a link is among the `edited`: no lookup tells which paths led through it.
pub(crate) fn unsettled(old: &View, new: &View, edited: &[FileId]) -> Vec<FileId> {
    let has_changed = edited.iter().any(|&file| target(old, file) != target(new, file));
    if has_changed { new.files().collect() } else { Vec::new() }
}
