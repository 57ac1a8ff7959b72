//! Whether a file that is named like a test or an example is part of the application all the same.

use rustc_hash::FxHashSet;
use rutter_analysis::{is_test, user_of};
use rutter_graph::View;
use rutter_model::{DefId, FileId, Role};
use rutter_workspace::{Call, Result};

use super::subject;

/// Those of `paths` that are set apart by their names alone.
pub fn in_use<'a>(call: &Call<'_>, paths: impl IntoIterator<Item = &'a str>) -> Result<FxHashSet<&'a str>> {
    let subjects = paths.into_iter().map(|path| subject(call, path, ""));
    let apart: Vec<_> = subjects.filter(|it| it.has_rules() && it.is_auxiliary()).collect();
    // Where the graph cannot tell, only a test is taken at its word.
    if apart.is_empty() || call.project().index().is_err() {
        return Ok(apart.iter().filter(|it| !it.is_test()).map(|it| it.path()).collect());
    }
    call.read(|view| {
        let mut unused = FxHashSet::default();
        let used = apart.iter().filter(|it| match view.file(it.path()).filter(|_| view.is_complete()) {
            Some(file) => is_used(call, view, file, &mut unused),
            None => !it.is_test(),
        });
        Ok(used.map(|it| it.path()).collect())
    })
}

/// Whether proven references lead to `file` from the application. If not, all that leads to it is added to `unused`.
fn is_used(call: &Call<'_>, view: &View, file: FileId, unused: &mut FxHashSet<FileId>) -> bool {
    let (mut seen, mut queue) = (FxHashSet::from_iter([file]), vec![file]);
    while let Some(file) = queue.pop() {
        let mut references = if unused.contains(&file) { Vec::new() } else { view.references_into(file) };
        // Source may declare the module of its tests, and take nothing from it.
        if subject(call, view.path(file), "").is_test() {
            references.retain(|&(site, to)| to.def != DefId::NONE || view.reference(site).role() != Role::Import);
        }
        for from_one_file in references.chunk_by(|a, b| a.0.file == b.0.file) {
            let user = from_one_file[0].0.file;
            if subject(call, view.path(user), "").is_auxiliary() {
                queue.extend(seen.insert(user).then_some(user));
            } else if from_one_file.iter().any(|&(site, _)| !is_test(view, user_of(view, site))) {
                return true;
            }
        }
    }
    unused.extend(seen);
    false
}
