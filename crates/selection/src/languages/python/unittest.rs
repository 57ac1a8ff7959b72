//! unittest, which takes `package.module.Class.test`.

use rutter_graph::View;
use rutter_model::FileId;

use super::{class_of, is_test_case_class, nameable, pytest};
use crate::paths::{file_name, folder_of};
use crate::runner::{Batch, Project, Runner, Target, Words, words};
use crate::suite::{nesting, tests_in};

pub(super) static RUNNER: Runner = Runner { name: "unittest", folder, commands };

fn folder<'a>(project: &Project<'a>, file: FileId) -> Option<&'a str> {
    let view = project.view;
    let mut classes = tests_in(view, file).map(|test| class_of(view, test));
    let is_own = |def| {
        view.facts(file).def(def).kind().is_type() && is_test_case_class(view, rutter_model::DefRef { file, def })
    };
    (classes.all(|class| class.is_some()) && view.facts(file).def_ids().any(is_own))
        .then(|| pytest::folder(project, file))
}

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    let discover = |folder: &str, pattern: &str| {
        words("python -m unittest discover", [format!("--start-directory=./{folder}"), format!("--pattern={pattern}")])
    };
    if batch.targets.is_empty() {
        // Discovery does not enter a folder that is no package.
        let is_apart = !batch.project.has(batch.folder, "tests/__init__.py")
            && batch.project.view.files_with_prefix(&crate::paths::join(batch.folder, "tests/")).next().is_some();
        return vec![discover(if is_apart { "tests" } else { "" }, "test*.py")];
    }
    let (named, odd): (Vec<_>, Vec<_>) = batch.targets.iter().partition(|target| has_label(target));
    let labels: Vec<String> = named.into_iter().flat_map(|target| labels(batch.project.view, target)).collect();
    let by_label = (!labels.is_empty()).then(|| words("python -m unittest", labels));
    by_label.into_iter().chain(odd.iter().map(|it| discover(folder_of(it.path), file_name(it.path)))).collect()
}

/// Whether its path can be written as the name of a module.
pub(super) fn has_label(target: &Target<'_>) -> bool {
    !target.path.starts_with('-') && target.path.matches('.').count() == 1
}

pub(super) fn labels(view: &View, target: &Target<'_>) -> Vec<String> {
    let module = target.path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
    let are_methods = target.tests.iter().all(|&test| class_of(view, test).is_some());
    match nameable(view, &target.tests, is_test_case_class).filter(|_| are_methods) {
        Some(tests) => tests.into_iter().map(|test| format!("{module}.{}", nesting(view, test).join("."))).collect(),
        None => vec![module],
    }
}
