//! The installed libraries, as the code tools answer about them. They are asked only for what the project does not define.

mod declared;
mod find;
mod live;
mod uses;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use rutter_graph::{FileKind, View};
use rutter_libraries::Libraries;
use rutter_model::{DefRef, FileId, LanguageId};
use rutter_resolve::{Installed, Resolver};
use rutter_workspace::{Call, Error};

pub(super) use self::declared::Declared;
pub(super) use self::find::{Area, Found};

pub(super) const HOW_TO_ALLOW: &str =
    "the package caches outside the root are not read until the user runs `rutter allow --libraries`";

/// One call's look at the libraries. Their symbols have ids that the view does not know.
pub(super) struct Installation<'a, 'l> {
    call: &'a Call<'a>,
    view: &'a View,
    pub(super) libraries: &'a Libraries<'l>,
    resolver: &'a Resolver<'l>,
    served: OnceCell<Vec<(FileId, LanguageId)>>,
    /// The packages that other roots provide, each with its root.
    live: OnceCell<Vec<(String, String)>>,
}

/// None if nothing is installed.
pub(super) fn with<T>(
    call: &Call<'_>,
    view: &View,
    work: impl FnOnce(&Installation<'_, '_>) -> Option<T>,
) -> Option<T> {
    let libraries = &call.project().index().ok()?.libraries(view)?;
    let project = rutter_index::as_project(view, Some(libraries));
    work(&Installation {
        call,
        view,
        libraries,
        resolver: &Resolver::new(&project),
        served: OnceCell::new(),
        live: OnceCell::new(),
    })
}

/// Answers for a library's symbol in the place of the `error` that the project has none of that name.
pub(super) fn instead_of<T>(
    error: Error,
    call: &Call<'_>,
    view: &View,
    typed: &str,
    answer: impl FnOnce(&Installation<'_, '_>, Found) -> Result<T, Error>,
) -> Result<T, Error> {
    let answered = with(call, view, |it| match it.find(typed, true) {
        Some(found) => Some(answer(it, found)),
        None => Some(Err(error.clone().with_line(&it.why_not(typed)?))),
    });
    answered.unwrap_or(Err(error))
}

impl Installation<'_, '_> {
    /// The project's files that have libraries, with their families.
    fn served(&self) -> &[(FileId, LanguageId)] {
        self.served.get_or_init(|| {
            let (view, mut families) = (self.view, FxHashMap::default());
            let sources = view.files().filter(|&file| view.kind(file) == FileKind::Source);
            let all = sources.map(|file| {
                (file, *families.entry(view.info(file).label).or_insert_with(|| view.facts(file).family_id()))
            });
            all.filter(|&(file, family)| self.libraries.serves(family, view.path(file))).collect()
        })
    }

    /// `Session.get`, and for a whole file its module's name.
    fn qualified_name(&self, symbol: DefRef) -> String {
        let own = symbol.def.get().map(|def| self.libraries.facts(symbol.file).qualified_name(def));
        own.unwrap_or_else(|| self.libraries.module_name(symbol.file))
    }

    /// What the overloads of one function have in common, and nothing else has.
    fn identity(&self, symbol: DefRef) -> (FileId, String) {
        (symbol.file, self.qualified_name(symbol))
    }

    /// The project's methods that override a library's.
    pub(super) fn overrides(&self, group: &[DefRef]) -> Vec<DefRef> {
        let (facts, identity) = (self.libraries.facts(group[0].file), self.identity(group[0]));
        let def = facts.def(group[0].def);
        let overrides = |method: &DefRef| {
            let inherited = self.resolver.consult(method.file, |it| it.inherited(method.def)).unwrap_or_default();
            inherited.into_iter().any(|it| self.identity(it) == identity)
        };
        let namesakes = if def.kind().is_type() { Vec::new() } else { self.view.definitions(facts.str(def.name)) };
        namesakes.into_iter().filter(overrides).collect()
    }

    /// The library's members that a method of the project overrides, or the types that one of its types inherits from.
    pub(super) fn inherited(&self, symbol: DefRef) -> Vec<Declared> {
        let found = self.resolver.consult(symbol.file, |it| it.inherited(symbol.def)).unwrap_or_default();
        found.into_iter().map(|symbol| self.declared(&[symbol])).collect()
    }
}
