//! The project that a file belongs to, and those that it can see.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use rutter_model::{Binding, FileId, Key, Name};

use crate::engine::{Bound, Engine};
use crate::ty::File;
use crate::{keys, paths};

/// Each of MSBuild's files publishes it.
pub(super) fn key() -> Key {
    keys::key("csharp project", &[])
}

fn is_project(file: File<'_>) -> bool {
    file.path().ends_with(".csproj")
}

fn is_above(manifest: File<'_>, file: File<'_>) -> bool {
    let folder = paths::folder(manifest.path());
    folder.is_empty() || file.path().strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// The global usings that serve a file, and the namespaces that the manifests above it open.
pub(super) fn usings<'a>(engine: &mut Engine<'a>, file: File<'a>) -> (Vec<Bound<'a>>, Vec<&'a str>) {
    let (mut global, mut namespaces) = (Vec::new(), Vec::new());
    for source in surroundings(engine, file) {
        if source.language() == "msbuild" {
            namespaces.extend(engine.settings(source, "using"));
        } else {
            let rows = engine.bindings_anywhere(source, Name::new(Binding::WILDCARD));
            global.extend(rows.iter().filter(|row| keys::is_member(*row)).map(|row| Bound::new(source, row)));
        }
    }
    (global, namespaces)
}

fn owner<'a>(engine: &mut Engine<'a>, file: File<'a>) -> Option<File<'a>> {
    surroundings(engine, file).into_iter().find(|&source| is_project(source))
}

fn surroundings<'a>(engine: &mut Engine<'a>, file: File<'a>) -> Vec<File<'a>> {
    let ids = match file == engine.home() {
        true => engine.files_once(|engine| find_surroundings(engine, file)).to_vec(),
        false => engine.neighbours(file.0.id, find_surroundings).items.to_vec(),
    };
    ids.into_iter().map(|id| engine.open(id)).collect()
}

/// The manifests above a file, and the files with a global using that are not another project's. The nearest come first.
fn find_surroundings<'a>(engine: &mut Engine<'a>, file: File<'a>) -> Vec<FileId> {
    let manifests = engine.providers(key());
    let projects: FxHashSet<&str> =
        manifests.iter().filter(|&&it| is_project(it)).map(|it| paths::folder(it.path())).collect();
    let project_of = |file: File<'a>| paths::folders(file.path()).find(|folder| projects.contains(folder));
    let own = project_of(file);
    let usings = engine.providers(keys::member(file.family(), "", Binding::WILDCARD)).iter();
    let usings = usings.filter(|&&it| own.is_none() || project_of(it).is_none_or(|project| Some(project) == own));
    let mut found = Vec::from_iter(manifests.iter().filter(|&&it| is_above(it, file)).chain(usings));
    found.sort_by_cached_key(|it| Reverse(paths::shared_depth(file.path(), it.path())));
    found.into_iter().map(|it| it.0.id).collect()
}

/// Drops what lies in a project that `from` does not refer to, unless nothing would be left.
pub(super) fn prefer_referenced<'a>(engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
    if from.is_prelude() || candidates.windows(2).all(|pair| pair[0].file == pair[1].file) {
        return;
    }
    let mut seen = Vec::from_iter(owner(engine, from));
    let mut next = 0;
    while let Some(&project) = seen.get(next) {
        for reference in engine.settings(project, "reference") {
            let other = paths::join(paths::folder(project.path()), reference).and_then(|path| engine.file(&path));
            seen.extend(other.filter(|other| !seen.contains(other)));
        }
        next += 1;
    }
    // Two project files may share a folder.
    let is_seen = |project: File<'a>| seen.iter().any(|it| paths::folder(it.path()) == paths::folder(project.path()));
    let mut referenced = candidates.clone();
    referenced.retain(|bound| bound.file.is_prelude() || owner(engine, bound.file).is_none_or(is_seen));
    if !seen.is_empty() && !referenced.is_empty() {
        *candidates = referenced;
    }
}
