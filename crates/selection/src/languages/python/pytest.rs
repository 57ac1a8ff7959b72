//! pytest, which takes `path::Class::test`.

use rutter_graph::View;
use rutter_model::{DefRef, FileId, Name};

use super::{is_collected, nameable};
use crate::paths::folder_of;
use crate::runner::{Batch, Project, Runner, Target, Words, as_argument, words};
use crate::suite::nesting;

const MANIFESTS: &[&str] = &["pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"];
const REQUIREMENTS: &[&str] = &["requirements.txt", "requirements-dev.txt", "requirements-test.txt", "Pipfile"];

/// Where a project says that it has pytest, which runs unittest's and Django's tests too.
pub(super) static CONFIGURED: Runner = Runner { name: "pytest", folder: configured, commands };
pub(super) static OTHERWISE: Runner = Runner { folder: |project, file| Some(folder(project, file)), ..CONFIGURED };

fn configured<'a>(project: &Project<'a>, file: FileId) -> Option<&'a str> {
    let top = folder(project, file);
    let has_own_file = |folder| project.has(folder, "conftest.py") || project.has(folder, "pytest.ini");
    let is_used = !project.view.facts(file).bindings_of(Name::new("pytest")).is_empty()
        || project.folders(file).any(has_own_file)
        || MANIFESTS.iter().chain(REQUIREMENTS).any(|name| project.says(top, name, "pytest"));
    is_used.then_some(top)
}

pub(super) fn folder<'a>(project: &Project<'a>, file: FileId) -> &'a str {
    project.nearest(file, MANIFESTS).or_else(|| project.nearest(file, &["manage.py"])).unwrap_or_default()
}

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    // A name that it does not collect is an error, and then nothing runs.
    let says = |word| MANIFESTS.iter().any(|name| batch.project.says(batch.folder, name, word));
    let has_own_names = says("python_functions") || says("python_classes");
    let ids = batch.targets.iter().flat_map(|target| ids(batch.project.view, target, has_own_names));
    let ids: Vec<String> = ids.collect();
    if ids.is_empty() && !batch.targets.is_empty() { Vec::new() } else { vec![words("python -m pytest", ids)] }
}

fn ids(view: &View, target: &Target<'_>, has_own_names: bool) -> Vec<String> {
    // It reads these as the start of a test's name or parameters.
    if let Some(at) = target.path.find('[').into_iter().chain(target.path.find("::")).min() {
        let folder = folder_of(&target.path[..at]);
        return vec![if folder.is_empty() { ".".into() } else { as_argument(folder) }];
    }
    let is_switched = !view.facts(target.file).bindings_of(Name::new("__test__")).is_empty();
    let id = |test: DefRef| format!("{}::{}", target.argument(), nesting(view, test).join("::"));
    match nameable(view, &target.tests, is_collected).filter(|_| !has_own_names && !is_switched) {
        Some(tests) => tests.into_iter().map(id).collect(),
        None => vec![target.argument()],
    }
}
