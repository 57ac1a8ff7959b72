//! `paths` and `baseUrl`, through `extends` and `references`.

use super::{files, packages};
use crate::engine::Engine;
use crate::paths;
use crate::ty::File;

/// More than any real chain of `extends` has. One may go round in a circle.
const MOST_CONFIGS: usize = 12;

pub(super) fn mapped<'a>(engine: &mut Engine<'a>, from: File<'a>, specifier: &str) -> Option<File<'a>> {
    let nearest = paths::folders(from.path()).find_map(|folder| {
        ["tsconfig.json", "jsconfig.json"].iter().find_map(|name| engine.file(&paths::join(folder, name)?))
    })?;
    // A project may be split into several configurations, side by side, that one more refers to.
    let folder = paths::folder(nearest.path());
    let references: Vec<_> = engine.settings(nearest, "references").filter(|path| path.ends_with(".json")).collect();
    let beside =
        references.iter().filter_map(|path| paths::join(folder, path)).filter(|path| paths::folder(path) == folder);
    let configs: Vec<_> = [nearest].into_iter().chain(beside.filter_map(|path| engine.file(&path))).collect();
    configs.into_iter().find_map(|config| under(engine, config, specifier))
}

fn under<'a>(engine: &mut Engine<'a>, config: File<'a>, specifier: &str) -> Option<File<'a>> {
    let chain = with_parents(engine, config);
    let base = chain
        .iter()
        .find_map(|&config| paths::join(paths::folder(config.path()), engine.settings(config, "baseUrl").next()?));
    if let Some(&holder) = chain.iter().find(|&&config| engine.settings(config, "paths").next().is_some()) {
        for target in files::targets(engine, holder, "paths", specifier) {
            let found = match target.strip_prefix("${configDir}") {
                Some(rest) => files::relative(engine, paths::folder(config.path()), rest),
                None => files::relative(engine, base.as_deref().unwrap_or(paths::folder(holder.path())), &target),
            };
            if found.is_some() {
                return found;
            }
        }
    }
    files::relative(engine, &base?, specifier)
}

/// A configuration, then those that it extends, in the order in which their settings count.
fn with_parents<'a>(engine: &mut Engine<'a>, config: File<'a>) -> Vec<File<'a>> {
    let (mut chain, mut pending) = (Vec::new(), vec![config]);
    while let Some(config) = pending.pop().filter(|_| chain.len() < MOST_CONFIGS) {
        chain.push(config);
        for written in engine.settings(config, "extends") {
            let path = if written.starts_with('.') {
                paths::join(paths::folder(config.path()), written)
            } else {
                packages::path_in(engine, written)
            };
            let endings = ["", ".json", "/tsconfig.json"];
            pending.extend(
                path.and_then(|path| endings.iter().find_map(|ending| engine.file(&format!("{path}{ending}")))),
            );
        }
    }
    chain
}

/// The `rootDir` of the package in `folder`.
pub(super) fn source_folder<'a>(engine: &mut Engine<'a>, folder: &str) -> Option<&'a str> {
    let config = engine.file(&paths::join(folder, "tsconfig.json")?)?;
    engine.settings(config, "rootDir").next()
}
