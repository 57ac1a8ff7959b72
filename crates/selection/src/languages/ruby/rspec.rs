//! RSpec, which takes paths.

use rutter_model::FileId;

use super::bundled;
use crate::runner::{Project, Runner, Target};

pub(super) static RUNNER: Runner = Runner {
    name: "rspec",
    folder,
    commands: |batch| vec![bundled(batch, "rspec", batch.targets.iter().map(Target::argument))],
};

/// Minitest has specs too.
fn folder<'a>(project: &Project<'a>, file: FileId) -> Option<&'a str> {
    let top = super::folder(project, file);
    let is_other = project.says(top, "Gemfile", "minitest") && !project.says(top, "Gemfile", "rspec");
    (project.view.path(file).ends_with("_spec.rb") && (project.has(top, ".rspec") || !is_other)).then_some(top)
}
