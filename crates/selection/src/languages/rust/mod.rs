//! Rust: functions with a `test` attribute, in any file.

mod cargo;

use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId, Role};

use super::{ANY, Habits};
use crate::suite::{decorators, has_tests};

pub(super) static HABITS: Habits = Habits {
    is_test,
    holds_tests,
    has_inline_tests: true,
    runners: &[&cargo::RUNNER],
    settings: &["Cargo.toml", "Cargo.lock", "build.rs", "rust-toolchain*"],
    spawners: &["Command", "cargo_bin"],
    ..ANY
};

/// All that lies in a module of tests is marked, helpers too.
fn is_test(view: &View, symbol: DefRef) -> bool {
    decorators(view, symbol).any(|name| name.ends_with("test") || matches!(name, "test_case" | "quickcheck"))
}

fn holds_tests(view: &View, file: FileId) -> bool {
    let facts = view.facts(file);
    // A macro may write them.
    let is_macro = |it: rutter_model::Ref| {
        let around = it.within.get().map(|def| facts.def(def));
        let is_among_tests = around.map_or(view.is_test(file), |def| {
            def.kind() == rutter_model::Kind::Module && def.flags.contains(DefFlags::TEST)
        });
        it.role() == Role::Call && is_among_tests
    };
    let has_test_code = view.is_test(file) || facts.defs().iter().any(|def| def.flags.contains(DefFlags::TEST));
    has_test_code && (has_tests(view, file) || facts.refs().iter().any(is_macro))
}
