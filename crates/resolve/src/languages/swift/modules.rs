//! Which files make up a module, and what code in one sees of another.
//!
//! A package's manifest says where its targets are. An Xcode project is not read: all other files count as one module, in
//! which the nearest of several namesakes is meant.

use std::cmp::Reverse;

use rutter_model::{DefFlags, Facts, Key};

use crate::engine::Engine;
use crate::ty::{File, Symbol};
use crate::{keys, paths};

/// The folders in which a target that gives no path is sought.
const SOURCE_FOLDERS: [&str; 6] = ["Sources", "Source", "src", "srcs", "Tests", "Plugins"];

/// How near a definition is to the code that names it. The least is meant.
pub(super) type Distance = (Reach, Reverse<usize>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    SameFile,
    SameModule,
    Imported,
    /// In a module that the file does not import. Its members are seen through other imports, but not its own names.
    Elsewhere,
    Hidden,
}

fn target_key(name: &str) -> Key {
    keys::key("swift target", &[name])
}

/// Files that pass on a module to whoever imports theirs.
fn export_key(module: &str) -> Key {
    keys::key("swift export", &[module])
}

pub(super) fn publish(facts: Facts<'_>, keys: &mut Vec<Key>) {
    keys.extend(keys::settings(facts, "<target>").map(|target| target_key(name_and_path(target).0)));
    keys.extend(keys::settings(facts, "<export>").map(export_key));
}

fn name_and_path(target: &str) -> (&str, &str) {
    target.split_once('\n').unwrap_or((target, ""))
}

pub(super) fn is_target(engine: &mut Engine<'_>, name: &str) -> bool {
    engine.is_published(target_key(name))
}

/// The manifest and the name of the target that a file is in.
pub(super) fn target_of<'a>(engine: &mut Engine<'a>, file: File<'a>) -> Option<(File<'a>, &'a str)> {
    let manifest =
        paths::folders(file.path()).find_map(|folder| engine.file(&paths::join(folder, "Package.swift")?))?;
    let holds = |folder: &str| {
        let folder = paths::join(paths::folder(manifest.path()), folder);
        folder.is_some_and(|folder| paths::folders(file.path()).any(|around| around == folder))
    };
    let targets: Vec<_> = engine.settings(manifest, "<target>").map(name_and_path).collect();
    let is_it = |(name, path): &&(&str, &str)| match *path {
        "" => file.path().contains(name) && SOURCE_FOLDERS.iter().any(|folder| holds(&format!("{folder}/{name}"))),
        path => holds(path),
    };
    let named = targets.iter().filter(is_it).max_by_key(|(_, path)| (path.is_empty(), path.len()));
    // A package's only target may lie directly in the folder.
    let found = named.or_else(|| {
        targets.first().filter(|_| holds("Sources") && targets.iter().all(|it| it.0.starts_with(targets[0].0)))
    })?;
    Some((manifest, found.0))
}

pub(super) fn imports<'a>(engine: &mut Engine<'a>, file: File<'a>, module: &str) -> bool {
    engine.settings(file, "<import>").any(|imported| imported == module) || engine.is_published(export_key(module))
}

pub(super) fn distance<'a>(engine: &mut Engine<'a>, from: File<'a>, to: Symbol<'a>) -> Distance {
    (reach(engine, from, to), Reverse(paths::shared_depth(from.path(), to.file.path())))
}

fn reach<'a>(engine: &mut Engine<'a>, from: File<'a>, to: Symbol<'a>) -> Reach {
    if to.file == from {
        return Reach::SameFile;
    } else if to.file.is_prelude() {
        return Reach::Imported;
    } else if to.has(DefFlags::PRIVATE) {
        return Reach::Hidden;
    }
    match (target_of(engine, from), target_of(engine, to.file)) {
        (own, other) if own == other => Reach::SameModule,
        (_, None) => Reach::Elsewhere,
        (_, Some((_, module))) => {
            let is_open = to.has(DefFlags::PUBLIC) || engine.settings(from, "<testable>").any(|it| it == module);
            if is_open && imports(engine, from, module) { Reach::Imported } else { Reach::Elsewhere }
        }
    }
}
