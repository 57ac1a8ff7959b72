//! The project's own packages, by their `package.json`.

use rutter_model::{Expr, Facts, Key, Name};

use super::{files, tsconfig};
use crate::engine::Engine;
use crate::ty::File;
use crate::{keys, paths};

fn package_key(name: &str) -> Key {
    keys::key("javascript package", &[name])
}

pub(super) fn published(manifest: Facts<'_>) -> Option<Key> {
    match manifest.expr(manifest.bindings_of(Name::new("name")).first()?.value) {
        Expr::Text(name) => Some(package_key(manifest.str(name))),
        _ => None,
    }
}

/// `@scope/name` and `/rest`.
fn split(specifier: &str) -> (&str, &str) {
    let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at))
}

pub(super) fn is_own(engine: &mut Engine<'_>, specifier: &str) -> bool {
    engine.is_published(package_key(split(specifier).0))
}

/// The file that `name/rest` or `#alias` means.
pub(super) fn named<'a>(engine: &mut Engine<'a>, from: File<'a>, specifier: &str) -> Option<File<'a>> {
    if specifier.starts_with('#') {
        let manifest = paths::folders(from.path()).find_map(|folder| manifest_in(engine, folder))?;
        let targets = files::targets(engine, manifest, "imports", specifier);
        return targets.iter().find_map(|target| source(engine, manifest, target));
    }
    let (name, rest) = split(specifier);
    let manifest = engine.live_package(from, name).and_then(|folder| manifest_in(engine, folder)).or_else(|| {
        let manifests = engine.providers(package_key(name)).iter().rev();
        manifests.max_by_key(|manifest| paths::shared_depth(manifest.path(), from.path())).copied()
    })?;
    let targets = files::targets(engine, manifest, "exports", &format!(".{rest}"));
    targets.iter().find_map(|target| source(engine, manifest, target)).or_else(|| match rest {
        "" => entry(engine, paths::folder(manifest.path())),
        _ => source(engine, manifest, rest),
    })
}

fn manifest_in<'a>(engine: &mut Engine<'a>, folder: &str) -> Option<File<'a>> {
    engine.file(&paths::join(folder, "package.json")?)
}

/// The main file of the package in `folder`.
pub(super) fn entry<'a>(engine: &mut Engine<'a>, folder: &str) -> Option<File<'a>> {
    let manifest = manifest_in(engine, folder)?;
    engine.settings(manifest, "main").chain(["index"]).find_map(|target| source(engine, manifest, target))
}

/// A manifest names what the build will make. Its source has the same path below another folder.
fn source<'a>(engine: &mut Engine<'a>, manifest: File<'a>, target: &str) -> Option<File<'a>> {
    let folder = paths::folder(manifest.path());
    let target = paths::join("", target)?;
    if let Some(file) = files::file_or_index(engine, &paths::join(folder, &target)?) {
        return Some(file);
    }
    // A `rootDir` that takes in the tests too is not the build's.
    let roots = tsconfig::source_folder(engine, folder).into_iter().chain(["src"]);
    let tails = std::iter::successors(Some(target.as_str()), |tail| Some(tail.split_once('/')?.1)).take(3);
    let mut sources = roots.flat_map(|root| tails.clone().map(move |tail| format!("{root}/{tail}")));
    sources.find_map(|source| files::file_or_index(engine, &paths::join(folder, &source)?))
}

/// The path that `name/rest` spells inside one of the project's packages.
pub(super) fn path_in(engine: &mut Engine<'_>, specifier: &str) -> Option<String> {
    let (name, rest) = split(specifier);
    paths::join(paths::folder(engine.providers(package_key(name)).first()?.path()), rest)
}
