//! C#: methods with an attribute of xUnit, NUnit or MSTest.

mod dotnet;

use super::{ANY, Habits, holds_test_classes};
use crate::suite::{decorators, is_marked};

pub(super) static HABITS: Habits = Habits {
    is_test: |view, symbol| {
        let marks = |name: &str| ["Fact", "Theory", "TestMethod", "TestCaseSource"].iter().any(|it| name.ends_with(it));
        is_marked(view, symbol) || decorators(view, symbol).any(marks)
    },
    holds_tests: holds_test_classes,
    runners: &[&dotnet::RUNNER],
    settings: &["*.csproj", "*.sln", "Directory.*.props", "global.json"],
    reflection: &[("GetMethod", 0), ("GetMethods", 0)],
    loaders: &["GetTypes", "GetExportedTypes"],
    spawners: &["ProcessStartInfo"],
    ..ANY
};
