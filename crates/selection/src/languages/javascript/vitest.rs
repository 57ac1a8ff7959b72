//! Vitest, which takes parts of paths and a pattern of titles.

use rutter_model::FileId;

use super::{by_titles, home, imports, package};
use crate::runner::{Project, Runner};

pub(super) static RUNNER: Runner =
    Runner { name: "vitest", folder, commands: |batch| by_titles(batch, "npx vitest run", "--testNamePattern") };

fn folder<'a>(project: &Project<'a>, file: FileId) -> Option<&'a str> {
    let found = home(project, file, "vitest");
    if imports(project.view, file, "vitest") {
        return found.or(Some(package(project, file)));
    }
    found.filter(|own| home(project, file, "jest").is_none_or(|other| other.len() <= own.len()))
}
