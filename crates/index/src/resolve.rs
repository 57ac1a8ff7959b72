//! A view as the resolver sees it.

use std::sync::atomic::Ordering;
use std::sync::{LazyLock, OnceLock};

use rutter_frameworks::Deriver;
use rutter_graph::View;
use rutter_model::{Facts, FactsBuf, FileId, Key, LanguageId, Outcome, Resolution};
use rutter_resolve::{Project, Resolver};

use crate::activity::Activity;
use crate::contain;
use crate::derive::{self, Asked};

/// Gives `work` the means to resolve any of the files of `view`. `asked` saves deriving some of them again.
pub(crate) fn with_resolver<T>(
    view: &View,
    activity: &Activity,
    asked: &Asked,
    work: impl FnOnce(&(dyn Fn(FileId) -> Resolution + Sync)) -> T,
) -> T {
    let (project, parsed) = (ViewedProject { view, is_parsed: false }, ViewedProject::parsed(view));
    let (resolver, stored) = (Resolver::new(&project), |topic| view.providers(topic));
    let deriver = LazyLock::new(|| Deriver::new(&parsed, &stored));
    work(&|file| {
        activity.files_resolved.fetch_add(1, Ordering::Relaxed);
        let mut resolution = contain(view.path(file), || resolver.resolve(file)).unwrap_or_else(|| Resolution {
            outcomes: vec![Outcome::Unknown; view.facts(file).refs().len()],
            ..Resolution::default()
        });
        match asked.get(&file) {
            Some(lookups) => resolution.lookups.extend(lookups),
            None if rutter_frameworks::concerns(view.path(file), view.parsed_facts(file)) => {
                resolution.lookups.extend(derive::derive(view, &deriver, file).lookups);
            }
            None => return resolution,
        }
        resolution.lookups.sort_unstable();
        resolution.lookups.dedup();
        resolution
    })
}

/// A view with all that frameworks add, for a [`Resolver`] that asks again what the index has not kept.
pub fn as_project(view: &View) -> impl Project + '_ {
    ViewedProject { view, is_parsed: false }
}

pub(crate) struct ViewedProject<'a> {
    view: &'a View,
    /// Without what frameworks add.
    is_parsed: bool,
}

impl<'a> ViewedProject<'a> {
    pub(crate) fn parsed(view: &'a View) -> Self {
        Self { view, is_parsed: true }
    }
}

impl Project for ViewedProject<'_> {
    fn file_bound(&self) -> usize {
        self.view.file_bound()
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.view.file(path).filter(|&file| self.view.kind(file).has_facts())
    }

    fn path(&self, file: FileId) -> &str {
        self.view.path(file)
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        if self.is_parsed { self.view.parsed_facts(file) } else { self.view.facts(file) }
    }

    fn providers(&self, key: Key) -> Vec<FileId> {
        if self.is_parsed { self.view.parsed_providers(key) } else { self.view.providers(key) }
    }

    fn has_provider(&self, key: Key) -> bool {
        self.view.has_provider(key, self.is_parsed)
    }

    fn prelude(&self, family: &str) -> Option<Facts<'_>> {
        static WITH_STUBS: [OnceLock<Option<FactsBuf>>; LanguageId::ALL.len()] =
            [const { OnceLock::new() }; LanguageId::ALL.len()];
        let index = LanguageId::ALL.iter().position(|id| id.as_str() == family);
        let with_stubs = || rutter_syntax::prelude_with(family, &rutter_frameworks::stubs(family));
        let extended = index.and_then(|index| WITH_STUBS[index].get_or_init(with_stubs).as_ref());
        extended.map(FactsBuf::facts).or_else(|| rutter_syntax::prelude(family))
    }

    fn is_test(&self, file: FileId) -> bool {
        self.view.is_test(file)
    }

    fn check_wanted(&self) {
        self.view.stop().check();
    }
}
