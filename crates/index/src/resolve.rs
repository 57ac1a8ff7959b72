//! A view as the resolver sees it.

use std::sync::atomic::Ordering;

use rutter_graph::View;
use rutter_model::{Facts, FileId, Key, Outcome, Resolution};
use rutter_resolve::Project;

use crate::activity::Activity;
use crate::contain;

pub(crate) fn resolve(view: &View, file: FileId, activity: &Activity) -> Resolution {
    activity.files_resolved.fetch_add(1, Ordering::Relaxed);
    contain(view.path(file), || rutter_resolve::resolve(&ViewedProject(view), file)).unwrap_or_else(|| Resolution {
        outcomes: vec![Outcome::Unknown; view.facts(file).refs.len()],
        ..Resolution::default()
    })
}

struct ViewedProject<'a>(&'a View);

impl Project for ViewedProject<'_> {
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
}
