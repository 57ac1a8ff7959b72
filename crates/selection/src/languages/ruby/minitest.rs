//! Minitest: Rails takes paths, and otherwise each file is a program that takes a pattern of names.

use super::{bundled, folder};
use crate::runner::{Batch, Runner, Target, Words, any_of, words};

pub(super) static RUNNER: Runner =
    Runner { name: "minitest", folder: |project, file| Some(folder(project, file)), commands };

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    if batch.project.has(batch.folder, "bin/rails") {
        return vec![words("bin/rails test", batch.targets.iter().map(Target::argument))];
    }
    if batch.targets.is_empty() {
        return vec![bundled(batch, "rake test", [])];
    }
    let view = batch.project.view;
    let command = |target: &Target<'_>| {
        let are_methods = !target.tests.is_empty() && target.tests.iter().all(|&it| view.def(it).kind().is_callable());
        let names = || format!("/^{}$/", any_of(target.tests.iter().map(|&test| view.name(test))));
        let filter = are_methods.then(|| ["-n".to_owned(), names()]);
        bundled(batch, "ruby -Ilib -Itest", [target.argument()].into_iter().chain(filter.into_iter().flatten()))
    };
    batch.targets.iter().map(command).collect()
}
