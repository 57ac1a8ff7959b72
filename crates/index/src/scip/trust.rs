//! How far a SCIP index still speaks for each file.
//!
//! What a reference means depends on more than its own file, so doubt spreads to all that use a doubtful one.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::FileId;
use scip::types::Document;

use super::{is_definition, is_local};
use crate::update::with_relayed;

/// Of one document's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Age {
    Changed,
    /// Nothing shows a change, but the index does not quote the text, and a modification time is no proof.
    Unproven,
    Current,
}

/// For each document, the worst age among itself and all that it rests on. `own` has each one's file and own age.
pub(super) fn spread(view: &View, documents: &[Document], own: &[(Option<FileId>, Age)]) -> Vec<Age> {
    let mut users: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (at, document) in documents.iter().enumerate() {
        for used in document.occurrences.iter().filter(|it| !is_definition(it) && !is_local(&it.symbol)) {
            users.entry(&used.symbol).or_default().push(at);
        }
    }
    let known: FxHashMap<FileId, Age> = own.iter().filter_map(|&(file, age)| Some((file?, age))).collect();
    let mut ages = vec![Age::Current; own.len()];
    for age in [Age::Changed, Age::Unproven] {
        // Of a file that it leaves out, such as a `tsconfig.json`, the index proves nothing.
        let is_so = |file: &FileId| *known.get(file).unwrap_or(&Age::Unproven) == age;
        let dependents = dependents(view, view.files().filter(|&file| view.kind(file).has_facts()).filter(is_so));
        let is_source = |&at: &usize| own[at].1 == age || own[at].0.is_some_and(|file| dependents.contains(&file));
        let mut pending: Vec<usize> = (0..own.len()).filter(is_source).collect();
        while let Some(at) = pending.pop() {
            if ages[at] > age {
                ages[at] = age;
                let defined = documents[at].occurrences.iter().filter(|it| is_definition(it));
                pending.extend(defined.filter_map(|it| users.remove(it.symbol.as_str())).flatten());
            }
        }
    }
    ages
}

/// The files for which the resolver looked at any of these.
fn dependents(view: &View, files: impl Iterator<Item = FileId>) -> FxHashSet<FileId> {
    let questions = files.flat_map(|file| rutter_resolve::changed(view.path(file), Some(view.facts(file)), None));
    view.dependents(&with_relayed(view, questions.collect())).into_iter().collect()
}
