//! Ruby: RSpec's examples, which are blocks, and Minitest's methods.

mod minitest;
mod rspec;

use rutter_model::{DefFlags, FileId};

use super::{ANY, Habits};
use crate::paths::stem;
use crate::runner::{Batch, Project, Words, words};

pub(super) static HABITS: Habits = Habits {
    is_test: |view, symbol| view.name(symbol).starts_with("test_") && !view.def(symbol).flags.contains(DefFlags::LOCAL),
    holds_tests: |view, file| {
        let name = stem(view.path(file));
        name.ends_with("_spec") || name.ends_with("_test") || name.starts_with("test_") && name != "test_helper"
    },
    runners: &[&rspec::RUNNER, &minitest::RUNNER],
    settings: &["Gemfile", "Gemfile.lock", "*.gemspec", ".rspec"],
    reflection: &[("send", 0), ("public_send", 0), ("__send__", 0), ("instance_eval", 0)],
    loaders: &["require", "const_get", "constantize", "safe_constantize"],
    spawners: &["Open3", "spawn", "system", "popen"],
    ..ANY
};

fn folder<'a>(project: &Project<'a>, file: FileId) -> &'a str {
    project.nearest(file, &["Gemfile", ".rspec", "Rakefile"]).unwrap_or_default()
}

fn bundled(batch: &Batch<'_>, start: &str, rest: impl IntoIterator<Item = String>) -> Words {
    let has_bundle = batch.project.has(batch.folder, "Gemfile");
    words(&format!("{}{start}", if has_bundle { "bundle exec " } else { "" }), rest)
}
