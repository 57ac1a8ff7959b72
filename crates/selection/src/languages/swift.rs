//! Swift: XCTest's methods and Swift Testing's functions, which `swift test` runs in a package.

use rutter_model::DefRef;

use super::{ANY, Habits};
use crate::runner::{Batch, Runner, Words, any_of, words};
use crate::suite::has_tests;

pub(super) static HABITS: Habits = Habits {
    holds_tests: has_tests,
    runners: &[&RUNNER],
    settings: &["Package.swift", "Package.resolved"],
    spawners: &["Process"],
    ..ANY
};

/// An Xcode project's tests need a scheme and a device, so they get no command.
static RUNNER: Runner =
    Runner { name: "swift test", folder: |project, file| project.nearest(file, &["Package.swift"]), commands };

/// It takes no files, but a pattern that is sought in each `Target.Suite/test`.
fn commands(batch: &Batch<'_>) -> Vec<Words> {
    let view = batch.project.view;
    let name = |test: DefRef| match view.facts(test.file).owner_name(test.def) {
        "" => view.name(test).to_owned(),
        suite => format!("{}/{}", suite.rsplit('.').next().unwrap_or(suite), view.name(test)),
    };
    let names: Vec<String> = batch.targets.iter().flat_map(|target| target.functions(view)).map(name).collect();
    let filter = (!names.is_empty()).then(|| ["--filter".to_owned(), any_of(names.iter().map(String::as_str))]);
    vec![words("swift test", filter.into_iter().flatten())]
}
