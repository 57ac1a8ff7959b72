//! Go: the `Test` functions of `_test.go` files.

mod go_test;

use rutter_graph::View;
use rutter_model::DefRef;

use super::{ANY, Habits, LoadedWith};
use crate::suite::has_tests;

pub(super) static HABITS: Habits = Habits {
    is_test,
    holds_tests: |view, file| view.path(file).ends_with("_test.go") && has_tests(view, file),
    benchmarks: &["Benchmark"],
    runners: &[&go_test::RUNNER],
    settings: &["go.mod", "go.sum", "go.work"],
    loaded_with: |_| LoadedWith::ItsFolder,
    reflection: &[("MethodByName", 0), ("NumMethod", 0)],
    spawners: &["Command", "CommandContext", "testscript"],
    ..ANY
};

/// The method of a suite is run by the function that makes the suite.
fn is_test(view: &View, symbol: DefRef) -> bool {
    let name = view.name(symbol);
    ["Test", "Fuzz", "Example"].iter().any(|start| name.starts_with(start))
        && name != "TestMain"
        && view.facts(symbol.file).owner_name(symbol.def).is_empty()
}
