//! Where Python finds the modules of a package that another root provides.

use rutter_model::roots::{LivePackage, below};

use super::python::{folder_key, is_package, module_file, top_level_key};
use crate::engine::Engine;
use crate::paths;
use crate::ty::File;

/// What lies beside a package's code, and is not installed with it.
const BESIDE: [&str; 12] = [
    "benchmarks",
    "conftest",
    "doc",
    "docs",
    "example",
    "examples",
    "noxfile",
    "samples",
    "scripts",
    "setup",
    "test",
    "tests",
];

/// The folders in which `top` is a module or a regular package.
pub(super) fn with_module<'a>(engine: &mut Engine<'a>, from: File<'a>, top: &str) -> Vec<String> {
    let mut roots = Vec::new();
    for package in packages(engine, from, top) {
        if module_file(engine, &below(&package.folder, top)).is_some() {
            roots.push(package.folder.clone());
            continue;
        }
        // Under `src`, or whatever its manifest calls that.
        for file in engine.providers(top_level_key(top)) {
            let root = paths::folders(file.path()).nth(usize::from(is_package(file.path()))).unwrap_or_default();
            let name = paths::file_name(root);
            if root == below(&package.folder, name)
                && !BESIDE.contains(&name)
                && engine.file(&below(root, "__init__.py")).is_none()
            {
                roots.push(root.to_owned());
            }
        }
    }
    roots.sort_unstable();
    roots.dedup();
    roots
}

/// The folders that have a part of a namespace package `top`. Any other folder of that name is no package.
pub(super) fn with_namespace<'a>(engine: &mut Engine<'a>, from: File<'a>, top: &str) -> Vec<String> {
    let mut roots = Vec::new();
    for package in packages(engine, from, top) {
        let is_named_after_it = package.name.is_empty() || package.name.replace('-', "_").starts_with(top);
        let places = [Some(below(&package.folder, "src")), is_named_after_it.then(|| package.folder.clone())];
        roots.extend(places.into_iter().flatten().filter(|root| engine.is_published(folder_key(&below(root, top)))));
    }
    roots.sort_unstable();
    roots.dedup();
    roots
}

fn packages<'a>(engine: &Engine<'a>, from: File<'a>, top: &str) -> Vec<&'a LivePackage> {
    engine.live_packages(from).filter(|_| !BESIDE.contains(&top)).collect()
}
