//! How each language's projects write, load and run their tests.

mod csharp;
mod dart;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;

use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Facts, FileId, LanguageId, ScopeKind};

use crate::paths::stem;
use crate::runner::Runner;
use crate::suite::{has_tests, is_marked};

pub(crate) struct Habits {
    /// Whether a runner starts this function of test code.
    pub(crate) is_test: fn(&View, DefRef) -> bool,
    /// Whether a runner finds tests in this file of test code, which need not be definitions.
    pub(crate) holds_tests: fn(&View, FileId) -> bool,
    /// How the names of benchmarks start, which are neither tests nor their set-up.
    pub(crate) benchmarks: &'static [&'static str],
    /// Tests may stand in any file, beside the source.
    pub(crate) has_inline_tests: bool,
    /// The first that claims a file runs it.
    pub(crate) runners: &'static [&'static Runner],
    /// The names of the files that every test below their folder depends on.
    pub(crate) settings: &'static [&'static str],
    /// Which other files load this one without importing it.
    pub(crate) loaded_with: fn(&str) -> LoadedWith,
    /// The line from which a file's top level runs only if the file is the program.
    pub(crate) script_start: fn(Facts<'_>) -> Option<u32>,
    /// The calls that look up a member whose name they are given, each with the place of that argument.
    pub(crate) reflection: &'static [(&'static str, usize)],
    /// `object[name]` is such a lookup too.
    pub(crate) has_members_by_index: bool,
    /// The calls that give the definitions of their own file by name.
    pub(crate) own_names: &'static [&'static str],
    /// The calls that load a module whose name they are given.
    pub(crate) loaders: &'static [&'static str],
    /// The names by which code starts a program.
    pub(crate) spawners: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoadedWith {
    Nothing,
    ItsFolder,
    AllBelowItsFolder,
}

const ANY: Habits = Habits {
    is_test: |view, symbol| {
        let is_named = || view.name(symbol).starts_with("test") && !view.def(symbol).flags.contains(DefFlags::LOCAL);
        is_marked(view, symbol) || is_named() && view.reference_count(symbol) == 0
    },
    holds_tests: |view, file| {
        let name = stem(view.path(file)).to_lowercase();
        let is_named = (name.contains("test") || name.contains("spec")) && !name.contains("helper");
        has_tests(view, file) || is_named && view.reference_count(whole(file)) == 0
    },
    benchmarks: &[],
    has_inline_tests: false,
    runners: &[],
    settings: &[],
    loaded_with: |_| LoadedWith::Nothing,
    script_start: |_| None,
    reflection: &[],
    has_members_by_index: false,
    own_names: &[],
    loaders: &[],
    spawners: &["system", "popen"],
};

static OTHER: Habits = ANY;
static INLINE: Habits = Habits { is_test: is_marked, holds_tests: has_tests, has_inline_tests: true, ..ANY };

static ALL: [&Habits; 10] = [
    &python::HABITS,
    &javascript::HABITS,
    &go::HABITS,
    &rust::HABITS,
    &jvm::HABITS,
    &csharp::HABITS,
    &ruby::HABITS,
    &php::HABITS,
    &swift::HABITS,
    &dart::HABITS,
];

pub(crate) fn habits(view: &View, file: FileId) -> &'static Habits {
    use LanguageId::*;
    match LanguageId::of(view.info(file).label) {
        Python => &python::HABITS,
        JavaScript | TypeScript | Tsx | Vue | Svelte | Astro => &javascript::HABITS,
        Go => &go::HABITS,
        Rust => &rust::HABITS,
        Java | Kotlin | Scala | Groovy => &jvm::HABITS,
        CSharp => &csharp::HABITS,
        Ruby => &ruby::HABITS,
        Php => &php::HABITS,
        Swift => &swift::HABITS,
        Dart => &dart::HABITS,
        Zig => &INLINE,
        _ => &OTHER,
    }
}

pub(crate) fn every() -> impl Iterator<Item = &'static Habits> {
    ALL.into_iter().chain([&OTHER])
}

/// The habits of the tests that depend on a file of this name, if it holds a project's or a runner's settings.
pub(crate) fn configured_by(name: &str) -> Option<&'static Habits> {
    let fits = |pattern: &&str| match pattern.split_once('*') {
        Some((head, tail)) => name.strip_prefix(head).is_some_and(|rest| rest.ends_with(tail)),
        None => name == *pattern,
    };
    ALL.into_iter().find(|habits| habits.settings.iter().any(fits))
}

fn whole(file: FileId) -> DefRef {
    DefRef { file, def: rutter_model::DefId::NONE }
}

/// The package or namespace that a definition is in, with dots.
fn namespace(view: &View, symbol: DefRef) -> &str {
    let facts = view.facts(symbol.file);
    let mut scopes = facts.scope_chain(view.def(symbol).scope).map(|scope| facts.scope(scope));
    scopes.find(|scope| scope.kind() == ScopeKind::Namespace).map_or("", |scope| facts.str(scope.path))
}

/// A test as the runners of classes know it.
struct Located<'a> {
    namespace: &'a str,
    /// The outermost first.
    classes: Vec<&'a str>,
    /// None for all of the class.
    method: Option<&'a str>,
}

impl<'a> Located<'a> {
    /// The chosen tests of a file, or else its outermost classes.
    fn all(view: &'a View, target: &crate::runner::Target<'_>) -> Vec<Self> {
        let (file, facts) = (target.file, view.facts(target.file));
        let types = |def| facts.def_chain(def).filter(move |&def| facts.def(def).kind().is_type());
        let is_outermost = |&def: &_| facts.def(def).kind().is_type() && types(def).count() == 1;
        let classes = || facts.def_ids().filter(is_outermost).map(|def| DefRef { file, def }).collect();
        let chosen: Vec<DefRef> = if target.tests.is_empty() { classes() } else { target.tests.clone() };
        let locate = |test: DefRef| {
            let mut classes: Vec<&str> = types(test.def).map(|def| facts.str(facts.def(def).name)).collect();
            classes.reverse();
            // Any other name could be read as a pattern, so its whole class runs.
            let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
            let method = view.def(test).kind().is_callable().then(|| view.name(test)).filter(is_plain);
            Self { namespace: namespace(view, test), classes, method }
        };
        chosen.into_iter().map(locate).collect()
    }

    /// Its class in full, with `nested` between a class and one inside it.
    fn class(&self, nested: &str) -> String {
        let classes = self.classes.join(nested);
        if self.namespace.is_empty() { classes } else { format!("{}.{classes}", self.namespace) }
    }
}

/// For a language whose tests are methods: a class may also inherit all its tests, or declare them by calls.
fn holds_test_classes(view: &View, file: FileId) -> bool {
    let is_named = ["Test", "Tests", "Spec", "IT", "Suite"].iter().any(|end| stem(view.path(file)).ends_with(end));
    let is_concrete = |def: rutter_model::Def| def.kind().is_type() && !def.flags.contains(DefFlags::ABSTRACT);
    is_named && view.facts(file).defs().iter().any(is_concrete) || has_tests(view, file)
}
