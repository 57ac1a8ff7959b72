//! A view as the resolver sees it.

use std::sync::atomic::Ordering;

use rutter_graph::View;
use rutter_model::{Facts, FileId, Key, Outcome, Resolution};
use rutter_resolve::{Project, Resolver};

use crate::activity::Activity;
use crate::contain;

/// Gives `work` the means to resolve any of the files of `view`.
pub(crate) fn with_resolver<T>(
    view: &View,
    activity: &Activity,
    work: impl FnOnce(&(dyn Fn(FileId) -> Resolution + Sync)) -> T,
) -> T {
    let project = ViewedProject(view);
    let resolver = Resolver::new(&project);
    work(&|file| {
        activity.files_resolved.fetch_add(1, Ordering::Relaxed);
        contain(view.path(file), || resolver.resolve(file)).unwrap_or_else(|| Resolution {
            outcomes: vec![Outcome::Unknown; view.facts(file).refs().len()],
            ..Resolution::default()
        })
    })
}

struct ViewedProject<'a>(&'a View);

impl Project for ViewedProject<'_> {
    fn file_bound(&self) -> usize {
        self.0.file_bound()
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.0.file(path).filter(|&file| self.0.kind(file).has_facts())
    }

    fn path(&self, file: FileId) -> &str {
        self.0.path(file)
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        self.0.facts(file)
    }

    fn providers(&self, key: Key) -> Vec<FileId> {
        self.0.providers(key)
    }

    fn prelude(&self, family: &str) -> Option<Facts<'_>> {
        rutter_syntax::prelude(family)
    }

    fn check_wanted(&self) {
        self.0.stop().check();
    }
}
