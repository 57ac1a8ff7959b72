//! The project that a file belongs to, and those that it can see.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use rutter_model::roots::top_of;
use rutter_model::{Binding, Expr, FileId, Key, Name};

use crate::engine::{Bound, Engine};
use crate::ty::File;
use crate::{keys, paths};

/// What the SDKs open by themselves. A project declares its extensions there so that they need no `using`.
const IMPLICIT_USINGS: &[&str] = &[
    "Aspire.Hosting",
    "Microsoft.AspNetCore.Builder",
    "Microsoft.AspNetCore.Hosting",
    "Microsoft.AspNetCore.Http",
    "Microsoft.AspNetCore.Routing",
    "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.DependencyInjection",
    "Microsoft.Extensions.Hosting",
    "Microsoft.Extensions.Logging",
    "Microsoft.Maui.Controls",
    "Microsoft.Maui.Hosting",
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Net.Http.Json",
    "System.Threading",
    "System.Threading.Tasks",
];

/// Each of MSBuild's files publishes it.
pub(super) fn key() -> Key {
    keys::key("csharp project", &[])
}

fn is_project(file: File<'_>) -> bool {
    file.path().ends_with(".csproj")
}

fn is_above(manifest: File<'_>, file: File<'_>) -> bool {
    let folder = paths::folder(manifest.path());
    paths::folders(file.path()).any(|around| around == folder)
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
    if ["Aspire", "Microsoft", "System"].iter().any(|root| engine.has_namespace(root)) {
        namespaces.extend(IMPLICIT_USINGS.iter().copied().filter(|path| engine.has_namespace(path)));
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
    let usings = usings.filter(|it| top_of(it.path()) == top_of(file.path()));
    let usings = usings.filter(|&&it| own.is_none() || project_of(it).is_none_or(|project| Some(project) == own));
    let mut found = Vec::from_iter(manifests.iter().filter(|&&it| is_above(it, file)).chain(usings));
    found.sort_by_cached_key(|it| Reverse(paths::shared_depth(file.path(), it.path())));
    found.into_iter().map(|it| it.0.id).collect()
}

/// Drops what lies in a project that `from` does not refer to, if there is something else that it can mean.
///
/// Not every reference is written in the project's file, so the last candidate stays.
pub(super) fn prefer_referenced<'a>(engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
    let Some(own) = Some(from).filter(|from| !from.is_prelude()).and_then(|from| owner(engine, from)) else { return };
    if candidates.iter().all(|bound| bound.file.is_prelude() || is_above(own, bound.file)) {
        return;
    }
    let (mut seen, mut next) = (vec![own], 0);
    while let Some(&project) = seen.get(next) {
        for reference in engine.settings(project, "reference") {
            let other = engine.join(paths::folder(project.path()), reference).and_then(|path| engine.file(&path));
            seen.extend(other.filter(|other| !seen.contains(other)));
        }
        next += 1;
    }
    // Two project files may share a folder.
    let is_seen = |project: File<'a>| seen.iter().any(|it| paths::folder(it.path()) == paths::folder(project.path()));
    let mut referenced = candidates.clone();
    let packages = Vec::from_iter(engine.live_packages(from).map(|package| package.folder.as_str()));
    let is_seen = |project: File<'a>| is_seen(project) || packages.contains(&paths::folder(project.path()));
    referenced.retain(|bound| bound.file.is_prelude() || owner(engine, bound.file).is_none_or(is_seen));
    if !referenced.is_empty() || is_opened_in(engine, from, own, candidates[0]) {
        *candidates = referenced;
    }
}

/// Whether a global using gives `from` a namesake of `other` in its own project.
fn is_opened_in<'a>(engine: &mut Engine<'a>, from: File<'a>, project: File<'a>, other: Bound<'a>) -> bool {
    let name = other.file.name(other.row.name);
    for using in usings(engine, from).0 {
        let Expr::Namespace(path) = using.file.expr(using.row.value) else { continue };
        if engine.namespace_bindings(using.file.str(path), name).iter().any(|bound| is_above(project, bound.file)) {
            return true;
        }
    }
    false
}
