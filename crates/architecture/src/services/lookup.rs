//! What the scan of one file learnt from other files, so that an edit of those has it scanned again.

use rutter_graph::{Site, View};
use rutter_model::{DefRef, FileId, Outcome};

use super::handlers::is_module;

pub(super) enum Lookup {
    /// What a reference is proven to mean.
    Target(Site, Option<DefRef>),
    /// The file that a path's end means.
    Module(String, Option<FileId>),
    /// The controller's method of this name.
    Action(String, Option<DefRef>),
}

impl Lookup {
    /// Whether it has the same answer in `view`, where only the `edited` files have changed.
    pub(super) fn holds(&self, view: &View, edited: &[FileId]) -> bool {
        let is_intact = |file: Option<FileId>| file.is_none_or(|file| !edited.contains(&file));
        let mut present = edited.iter().copied().filter(|&file| view.contains(file));
        match self {
            Self::Target(site, found) => is_intact(found.map(|it| it.file)) && target_of(view, *site) == *found,
            Self::Module(wanted, found) => is_intact(*found) && !present.any(|file| is_module(view.path(file), wanted)),
            Self::Action(name, found) => {
                let defines = |file| view.facts(file).defs().iter().any(|def| view.facts(file).str(def.name) == name);
                is_intact(found.map(|it| it.file)) && !present.any(defines)
            }
        }
    }
}

pub(super) fn target_of(view: &View, site: Site) -> Option<DefRef> {
    match view.outcome(site) {
        Outcome::Resolved(target, _) => Some(target),
        _ => None,
    }
}
