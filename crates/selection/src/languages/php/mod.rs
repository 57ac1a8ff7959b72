//! PHP: PHPUnit's methods, by their names or an attribute, and Pest's calls.

mod phpunit;

use super::{ANY, Habits, holds_test_classes};
use crate::paths::stem;
use crate::suite::decorators;

pub(super) static HABITS: Habits = Habits {
    is_test: |view, symbol| {
        let is_method = !view.facts(symbol.file).owner_name(symbol.def).is_empty();
        is_method && view.name(symbol).starts_with("test") || decorators(view, symbol).any(|name| name == "Test")
    },
    holds_tests: |view, file| stem(view.path(file)).ends_with("Test") || holds_test_classes(view, file),
    runners: &[&phpunit::RUNNER],
    settings: &["composer.json", "composer.lock", "phpunit.xml*"],
    reflection: &[("call_user_func", 0), ("call_user_func_array", 0), ("method_exists", 1)],
    spawners: &["proc_open", "shell_exec", "Process"],
    ..ANY
};
