//! Node's own runner, which takes paths.

use super::{imports, package};
use crate::runner::{Runner, Target, words};

pub(super) static RUNNER: Runner = Runner {
    name: "node",
    folder: |project, file| imports(project.view, file, "node:test").then(|| package(project, file)),
    commands: |batch| vec![words("node --test", batch.targets.iter().map(Target::argument))],
};
