//! Running the frameworks over a view: over all of it for a snapshot, and over what an edit concerns.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use rutter_frameworks::{Derivation, Deriver};
use rutter_graph::{Derived, View};
use rutter_model::{FileId, Lookup};

use crate::contain;
use crate::join::at_home;
use crate::resolve::ViewedProject;

/// For some files, the questions that deriving them asked. They are stored with those of resolving.
pub(crate) type Asked = FxHashMap<FileId, Vec<Lookup>>;

pub(crate) fn as_stored(derivation: &Derivation) -> Derived<'_> {
    Derived { facts: derivation.facts.as_ref().map_or(&[], |facts| facts.as_bytes()), keys: &derivation.keys }
}

pub(crate) fn has_facts(view: &View, file: FileId) -> bool {
    file.index() < view.file_bound() && view.contains(file) && view.kind(file).has_facts()
}

/// Gives `work` a deriver that knows what the `fresh` files announce now, and takes the others' from the view.
pub(crate) fn with_deriver<T>(view: &View, fresh: &[FileId], work: impl FnOnce(&Deriver<'_>) -> T) -> T {
    let (project, stored) = (ViewedProject::parsed(view), |topic| at_home(view, view.providers(topic)));
    let mut deriver = Deriver::new(&project, &stored);
    let is_sound = |&file: &FileId| contain(view.path(file), || deriver.announce(file)).is_some();
    let fresh: Vec<FileId> = fresh.par_iter().panic_fuse().copied().filter(is_sound).collect();
    deriver.gather(&fresh);
    work(&deriver)
}

pub(crate) fn derive(view: &View, deriver: &Deriver<'_>, file: FileId) -> Derivation {
    contain(view.path(file), || deriver.derive(file)).unwrap_or_default()
}

/// Derives again what may differ between `old` and `new`, whose `edited` files are only parsed so far.
///
/// `dependents` are the files that asked something of those, which now has another answer.
pub(crate) fn after_edit(
    old: &View,
    new: &View,
    edited: &[FileId],
    dependents: &[FileId],
) -> Vec<(FileId, Derivation)> {
    let in_root = |(old, new): (View, View)| in_root(&old, &new, at_home(&new, [edited, dependents].concat()));
    old.standpoints().zip(new.standpoints()).flat_map(in_root).collect()
}

fn in_root(old: &View, new: &View, mut suspects: Vec<FileId>) -> Vec<(FileId, Derivation)> {
    suspects.sort_unstable();
    suspects.dedup();
    let is_concerned = |view: &View, file: FileId| {
        has_facts(view, file) && rutter_frameworks::concerns(view.path(file), view.parsed_facts(file))
    };
    suspects.retain(|&file| is_concerned(new, file) || is_concerned(old, file));
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut files = Vec::from_iter(suspects.iter().copied().filter(|&file| has_facts(new, file)));
    with_deriver(new, &files.clone(), |deriver| {
        let topics: Vec<Lookup> = with_deriver(old, &[], |before| {
            let changed = |&file: &FileId| {
                let (was, is) =
                    (has_facts(old, file).then_some((before, file)), has_facts(new, file).then_some((deriver, file)));
                contain(new.path(file), || Deriver::changed(was, is)).unwrap_or_default()
            };
            suspects.par_iter().panic_fuse().flat_map_iter(changed).collect()
        });
        files.extend(old.dependents(&topics).into_iter().filter(|&file| has_facts(new, file) && new.is_home(file)));
        files.sort_unstable();
        files.dedup();
        files.into_par_iter().panic_fuse().map(|file| (file, derive(new, deriver, file))).collect()
    })
}
