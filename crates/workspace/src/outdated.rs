//! Files that are written between a call's barrier and its reading them.
//!
//! A view's lines and spans fit one text of each file. When the disk has another, the read unwinds, as it does at
//! damage, and starts again on a view that holds that file's text itself. So no answer mixes two versions of a file, and
//! one that is written without pause, such as a log, costs one more attempt.

use std::panic::{self, AssertUnwindSafe};

use rutter_graph::{FileKind, View};
use rutter_index::Wait;
use rutter_repo::RepoPath;

use crate::{Error, Project, Result};

/// Each attempt that fails takes one more file out of the race.
pub(crate) const MOST_ATTEMPTS: usize = 32;

/// A file that no longer has the text that a view was made from.
#[derive(Clone)]
pub(crate) struct Outdated {
    root: String,
    path: RepoPath,
    /// Of the text that the view had.
    hash: u64,
}

impl Outdated {
    pub(crate) fn raise(project: &Project, path: RepoPath, hash: u64) -> ! {
        panic::resume_unwind(Box::new(Self { root: project.name(), path, hash }))
    }

    /// Any other panic passes through.
    pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        panic::catch_unwind(AssertUnwindSafe(work))
            .map_err(|payload| *payload.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
    }

    pub(crate) fn error(&self) -> Error {
        Error::failed(format!(
            "files kept changing while they were read, {} last. Ask again, or add such files to `index.ignore`",
            self.path
        ))
    }
}

/// `view`, with the present text of each of `project`'s `outdated` files held in it.
pub(crate) fn pin(project: &Project, view: &View, outdated: &[Outdated], wait: &Wait<'_>) -> Result<View> {
    let mut view = view.clone();
    if outdated.is_empty() {
        return Ok(view);
    }
    let (index, root) = (project.index()?, project.name());
    let own: Vec<&Outdated> = outdated.iter().filter(|file| file.root == root).collect();
    // The watcher has missed this write, as it does one through a hard link, and so may have missed others.
    if own.iter().any(|file| view.file(file.path.as_str()).is_some_and(|id| view.info(id).hash == file.hash)) {
        view = index.rescan(wait)?;
    }
    let is_read_from_disk = |path: &&RepoPath| {
        view.file(path.as_str()).is_some_and(|file| view.kind(file) != FileKind::Skipped && view.buffer(file).is_none())
    };
    let mut paths: Vec<&RepoPath> = own.iter().map(|file| &file.path).filter(is_read_from_disk).collect();
    paths.sort();
    paths.dedup();
    let with_text = |path: &RepoPath| Some((path.clone(), Some(project.text(path).ok()?.into())));
    let sources: Vec<_> = paths.into_iter().filter_map(with_text).collect();
    Ok(if sources.is_empty() || !view.is_complete() { view } else { index.with_sources(&view, &sources)? })
}
