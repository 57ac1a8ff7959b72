//! Jest, which takes paths and a pattern of titles.

use rutter_model::FileId;

use super::{by_titles, home, imports, package};
use crate::runner::{Batch, Project, Runner, Words, words};

pub(super) static RUNNER: Runner = Runner { name: "jest", folder, commands };

fn folder<'a>(project: &Project<'a>, file: FileId) -> Option<&'a str> {
    let package = package(project, file);
    let is_used = || imports(project.view, file, "@jest/globals") || project.says(package, "package.json", WRAPPER);
    home(project, file, "jest").or_else(|| is_used().then_some(package))
}

/// It keeps Jest's settings to itself.
const WRAPPER: &str = "react-scripts test";

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    let is_wrapped = batch.project.says(batch.folder, "package.json", WRAPPER);
    let start = if is_wrapped { "npx react-scripts test --watchAll=false" } else { "npx jest" };
    if batch.targets.is_empty() {
        return vec![words(start, [])];
    }
    // It would otherwise read each path as a regular expression.
    by_titles(batch, &format!("{start} --runTestsByPath"), "--testNamePattern")
}
