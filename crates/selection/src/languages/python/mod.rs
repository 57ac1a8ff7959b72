//! Python: functions and methods whose names start with `test`.

mod django;
mod pytest;
mod unittest;

use rutter_analysis::ancestors;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Facts, FileId};

use super::{ANY, Habits, LoadedWith};
use crate::paths::{file_name, stem};
use crate::suite::{decorators, last_name, tests_in};

pub(super) static HABITS: Habits = Habits {
    is_test,
    holds_tests,
    runners: &[&pytest::CONFIGURED, &django::RUNNER, &unittest::RUNNER, &pytest::OTHERWISE],
    settings: &[
        "pyproject.toml",
        "pytest.ini",
        "setup.cfg",
        "setup.py",
        "tox.ini",
        "requirements*.txt",
        "Pipfile*",
        "poetry.lock",
        "uv.lock",
    ],
    loaded_with: |path| match stem(path) {
        "__init__" | "conftest" => LoadedWith::AllBelowItsFolder,
        _ => LoadedWith::Nothing,
    },
    script_start,
    reflection: &[("getattr", 1), ("getmembers", 9), ("methodcaller", 0), ("eval", 0), ("exec", 0)],
    own_names: &["globals"],
    loaders: &[
        "import_module",
        "__import__",
        "import_string",
        "iter_modules",
        "walk_packages",
        "spec_from_file_location",
        "run_module",
        "run_path",
    ],
    spawners: &["subprocess", "Popen", "check_output", "check_call", "runpy", "pexpect", "script_runner"],
    ..ANY
};

fn is_test(view: &View, symbol: DefRef) -> bool {
    (view.name(symbol).starts_with("test") || view.name(symbol) == "runTest")
        && !view.def(symbol).flags.contains(DefFlags::LOCAL)
        && !decorators(view, symbol).any(|name| name.ends_with("fixture"))
}

fn holds_tests(view: &View, file: FileId) -> bool {
    let (name, facts) = (stem(view.path(file)), view.facts(file));
    if name.starts_with("test") || name.ends_with("_test") {
        // A class may inherit all its tests.
        let is_class = |def| facts.def(def).kind().is_type() && is_collected(view, DefRef { file, def });
        return tests_in(view, file).next().is_some() || facts.def_ids().any(is_class);
    }
    // A project may tell its runner to look in other files too.
    let is_run = |test: DefRef| match class_of(view, test) {
        Some(class) => is_collected(view, class),
        None => view.reference_count(test) == 0,
    };
    file_name(view.path(file)) != "conftest.py" && tests_in(view, file).any(is_run)
}

/// `if __name__ == "__main__":`
fn script_start(facts: Facts<'_>) -> Option<u32> {
    let is_guard = |it: &rutter_model::Ref| it.column == 3 && it.within.get().is_none();
    facts.refs().iter().filter(is_guard).find(|it| facts.str(it.name) == "__name__").map(|it| it.line)
}

/// The class itself, or the one that a method is in.
fn class_of(view: &View, symbol: DefRef) -> Option<DefRef> {
    let facts = view.facts(symbol.file);
    facts.def_chain(symbol.def).find(|&def| facts.def(def).kind().is_type()).map(|def| DefRef { def, ..symbol })
}

/// Whether it descends from `unittest.TestCase`, going by the names of its bases.
fn is_test_case_class(view: &View, class: DefRef) -> bool {
    let names_one = |class: DefRef| {
        let facts = view.facts(class.file);
        let supers = view.def(class).scope.get().map(|scope| facts.list(facts.scope(scope).supers)).unwrap_or_default();
        supers.iter().any(|base| last_name(facts, base).ends_with("TestCase"))
    };
    names_one(class) || ancestors(view, class).iter().any(|base| names_one(base.symbol))
}

fn is_collected(view: &View, class: DefRef) -> bool {
    view.name(class).starts_with("Test") || is_test_case_class(view, class)
}

/// The tests that a runner will find by their names, or None if only their whole file is sure to run. Those of a
/// mixin are left out, since the classes that inherit them are selected too.
fn nameable(view: &View, tests: &[DefRef], is_found: fn(&View, DefRef) -> bool) -> Option<Vec<DefRef>> {
    let mut found = Vec::new();
    for &test in tests {
        match class_of(view, test) {
            Some(class) if !is_found(view, class) && view.relations_to(class).is_empty() => return None,
            Some(class) if !is_found(view, class) => {}
            _ => found.push(test),
        }
    }
    (!tests.is_empty()).then_some(found)
}
