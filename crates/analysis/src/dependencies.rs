//! Which files use which.

use rustc_hash::FxHashMap;
use rutter_graph::{Site, View};
use rutter_model::{FileId, Outcome, RefId};

/// Another file, and the proven references between it and the one asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub file: FileId,
    pub first: Site,
    pub count: u32,
}

/// The files that `file` imports or refers into, in the order of their paths.
pub fn dependencies(view: &View, file: FileId) -> Vec<Dependency> {
    let edges = (0..).zip(view.outcomes(file)).filter_map(|(index, outcome)| match outcome {
        Outcome::Resolved(target, _) => Some((target.file, Site { file, reference: RefId(index) })),
        _ => None,
    });
    by_file(view, file, edges)
}

/// The files that import `file` or refer into it, in the order of their paths.
pub fn dependents(view: &View, file: FileId) -> Vec<Dependency> {
    by_file(view, file, view.references_into(file).into_iter().map(|(site, _)| (site.file, site)))
}

fn by_file(view: &View, own: FileId, edges: impl Iterator<Item = (FileId, Site)>) -> Vec<Dependency> {
    let mut files: FxHashMap<FileId, Dependency> = FxHashMap::default();
    for (file, first) in edges.filter(|&(file, _)| file != own) {
        files.entry(file).or_insert(Dependency { file, first, count: 0 }).count += 1;
    }
    let mut files: Vec<Dependency> = files.into_values().collect();
    files.sort_unstable_by(|a, b| view.path_order(a.file, b.file));
    files
}
