//! Playwright, which takes patterns of paths.

use super::{home, imports, package};
use crate::runner::{Runner, any_of, words};

pub(super) static RUNNER: Runner = Runner {
    name: "playwright",
    folder: |project, file| {
        let is_own = imports(project.view, file, "@playwright/test");
        is_own.then(|| home(project, file, "playwright").unwrap_or_else(|| package(project, file)))
    },
    commands: |batch| {
        let paths = (!batch.targets.is_empty()).then(|| any_of(batch.targets.iter().map(|target| target.path)));
        vec![words("npx playwright test", paths)]
    },
};
