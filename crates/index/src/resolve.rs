//! A view as the resolver sees it.

use std::sync::atomic::Ordering;
use std::sync::{LazyLock, OnceLock};

use rutter_frameworks::Deriver;
use rutter_graph::View;
use rutter_libraries::Libraries;
use rutter_model::roots::{Roots, top_of};
use rutter_model::{DefRef, Facts, FactsBuf, FileId, Key, LanguageId, Outcome, Resolution};
use rutter_resolve::{Installed, Project, Resolver};

use crate::activity::Activity;
use crate::contain;
use crate::derive::{self, Asked};
use crate::join::{at_home, in_sight};
use crate::links::Links;

/// Gives `work` the means to resolve any of the files of `view`. `asked` saves deriving some of them again.
///
/// `libraries` are those of its roots, in their order.
pub(crate) fn with_resolver<T>(
    view: &View,
    libraries: &[Libraries<'_>],
    activity: &Activity,
    asked: &Asked,
    work: impl FnOnce(&(dyn Fn(FileId) -> Resolution + Sync)) -> T,
) -> T {
    let views: Vec<Standpoint<'_, '_>> =
        view.standpoints().enumerate().map(|(root, view)| (view, libraries.get(root))).collect();
    in_each_root(&views, activity, asked, &|_| Resolution::default(), Box::new(work))
}

type Standpoint<'a, 'l> = (View, Option<&'a Libraries<'l>>);
type Resolve<'a> = &'a (dyn Fn(FileId) -> Resolution + Sync);
type Work<'a, T> = Box<dyn FnOnce(Resolve<'_>) -> T + 'a>;

/// Each root sees other files, and so has a resolver of its own. `others` resolves those of the roots before `views`.
fn in_each_root<T>(
    views: &[Standpoint<'_, '_>],
    activity: &Activity,
    asked: &Asked,
    others: Resolve<'_>,
    work: Work<'_, T>,
) -> T {
    let Some(((view, libraries), rest)) = views.split_first() else { return work(others) };
    in_root(view, *libraries, activity, asked, |own| {
        in_each_root(rest, activity, asked, &|file| if view.is_home(file) { own(file) } else { others(file) }, work)
    })
}

fn in_root<T>(
    view: &View,
    libraries: Option<&Libraries<'_>>,
    activity: &Activity,
    asked: &Asked,
    work: impl FnOnce(Resolve<'_>) -> T,
) -> T {
    let (project, parsed) = (as_project(view, libraries), ViewedProject::parsed(view));
    let (resolver, stored) = (Resolver::new(&project), |topic| at_home(view, view.providers(topic)));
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
pub fn as_project<'a>(view: &'a View, libraries: Option<&'a Libraries<'_>>) -> impl Project + 'a {
    let libraries = libraries.map(|it| it as &dyn Installed);
    ViewedProject { is_parsed: false, libraries, ..ViewedProject::parsed(view) }
}

pub(crate) struct ViewedProject<'a> {
    view: &'a View,
    /// Without what frameworks add, and without other roots.
    is_parsed: bool,
    links: Links<'a>,
    libraries: Option<&'a dyn Installed>,
}

impl<'a> ViewedProject<'a> {
    pub(crate) fn parsed(view: &'a View) -> Self {
        Self { view, is_parsed: true, links: Links::of(view), libraries: None }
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
        let view = self.view;
        if self.is_parsed { at_home(view, view.parsed_providers(key)) } else { in_sight(view, view.providers(key)) }
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.links.follow(path).filter(|real| !self.is_parsed || top_of(real) == self.view.standpoint())
    }

    fn roots(&self) -> Option<&Roots> {
        Some(self.view.roots()).filter(|roots| roots.are_several() && !self.is_parsed)
    }

    fn has_provider(&self, key: Key) -> bool {
        self.view.has_provider(key, self.is_parsed)
            && (!self.view.roots().are_several() || !self.providers(key).is_empty())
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

    fn installed(&self) -> Option<&dyn Installed> {
        self.libraries
    }

    fn defines(&self, name: &str) -> bool {
        self.view.defines(name)
    }

    fn definitions(&self, name: &str) -> Vec<DefRef> {
        self.view.definitions(name)
    }

    fn check_wanted(&self) {
        self.view.stop().check();
    }
}
