//! Which file an `#include` means, without the build's search path, and which headers a file reaches.

use rustc_hash::FxHashSet;
use rutter_model::roots::below;
use rutter_model::{Binding, Expr, Facts, FileId, Key, Name, Rows};

use crate::engine::Engine;
use crate::ty::File;
use crate::{keys, paths};

/// A file's includes are followed once, nearest first, and only this far: in a large project
/// nearly every file reaches thousands of headers, and the near ones settle most doubts.
const MAX_REACH: usize = 96;

pub(super) struct Reach<'a> {
    /// Sorted.
    files: &'a [FileId],
    /// The file sees nothing of the project beyond these.
    pub(super) is_whole: bool,
}

impl<'a> Reach<'a> {
    pub(super) fn has(&self, file: File<'a>) -> bool {
        self.files.binary_search(&file.0.id).is_ok()
    }

    /// False for a header under the `include` folder of another part of the project, unless
    /// something that was reached lies beside it.
    pub(super) fn may_have(&self, engine: &Engine<'a>, header: File<'a>) -> bool {
        let Some((part, rest)) = header.path().split_once("/include/") else { return true };
        let group = &header.path()[..header.path().len() - rest.split_once('/').map_or(rest, |(_, inner)| inner).len()];
        self.has(header)
            || paths::folders(engine.home().path()).any(|folder| folder == part)
            || self.files.iter().any(|&reached| engine.open(reached).path().starts_with(group))
    }
}

pub(super) fn is_header(path: &str) -> bool {
    !matches!(path.rsplit_once('.'), Some((_, "c" | "cc" | "cpp" | "cxx")))
}

/// Files whose path ends in one or two given parts.
fn ending_key(ending: &str) -> Key {
    keys::key("c path", &[ending])
}

/// Files that include a source file of this name.
fn includer_key(path: &str) -> Key {
    keys::key("c includer", &[paths::file_name(path)])
}

fn last_two_parts(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}

fn unwrapped(specifier: &str) -> &str {
    specifier.trim_matches(['<', '>', '"'])
}

fn specifiers<'a>(facts: Facts<'a>, rows: Rows<'a, Binding>) -> impl Iterator<Item = &'a str> {
    rows.iter().filter_map(move |row| match facts.expr(row.value) {
        Expr::Module { specifier, .. } => Some(facts.str(specifier)),
        _ => None,
    })
}

pub(super) fn publish(path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
    keys.extend([ending_key(paths::file_name(path)), ending_key(last_two_parts(path))]);
    let included = specifiers(facts, facts.bindings_of(Name::new("<include>"))).map(unwrapped);
    keys.extend(included.filter(|path| !is_header(path)).map(includer_key));
}

/// Whether a file may be compiled as part of another, and so see that one's names.
pub(super) fn is_included<'a>(engine: &mut Engine<'a>, file: File<'a>) -> bool {
    is_header(file.path()) || engine.is_published(includer_key(file.path()))
}

/// The files that an include may mean: one, unless only the build could say.
pub(super) fn candidates<'a>(engine: &mut Engine<'a>, from: File<'a>, specifier: &str) -> Vec<File<'a>> {
    let (written, is_quoted) = (unwrapped(specifier), specifier.starts_with('"'));
    let beside = paths::join(paths::folder(from.path()), written).filter(|_| is_quoted);
    if let Some(file) = beside.and_then(|path| engine.file(&path)) {
        return vec![file];
    }
    let tail = written.trim_start_matches("../").trim_start_matches("./");
    let mut found = Vec::new();
    for &file in engine.providers(ending_key(last_two_parts(tail))).iter().filter(|&&file| file != from) {
        let root = file.path().strip_suffix(tail).filter(|root| root.is_empty() || root.ends_with('/'));
        let Some(root) = root.map(|root| root.trim_end_matches('/')) else { continue };
        // A search folder serves the part of the project that it lies in.
        let is_search_folder = matches!(paths::file_name(root), "include" | "includes" | "inc" | "src");
        let served = if is_search_folder { paths::folder(root) } else { root };
        let serves = paths::folders(from.path()).any(|folder| folder == served);
        // `<time.h>` is not just any file of that name.
        if serves || is_quoted || is_search_folder || tail.contains('/') {
            found.push((serves.then_some(served.len()), file));
        }
    }
    if found.is_empty() {
        // A search folder may hold a link, and the file is known only by its real path.
        let mut ways = paths::folders(from.path()).flat_map(|it| [below(it, tail), below(&below(it, "include"), tail)]);
        return Vec::from_iter(ways.find_map(|way| engine.file_through_links(&way)).filter(|&file| file != from));
    }
    let nearest = found.iter().map(|&(rank, _)| rank).max();
    found.into_iter().filter(|&(rank, _)| Some(rank) == nearest).map(|(_, file)| file).collect()
}

/// What the file that is being resolved includes. Its headers are read in that light too.
pub(super) fn reach<'a>(engine: &mut Engine<'a>) -> Reach<'a> {
    let home = engine.home();
    let files = engine.files_once(|engine| {
        let (mut reached, mut next) = (vec![home.0.id], 0);
        let mut seen = FxHashSet::from_iter([home.0.id]);
        while let Some(&from) = reached.get(next).filter(|_| reached.len() < MAX_REACH) {
            reached.extend(engine.neighbours(from, included).items.iter().filter(|&&file| seen.insert(file)));
            next += 1;
        }
        reached.sort_unstable();
        reached
    });
    Reach { files, is_whole: files.len() < MAX_REACH && !is_included(engine, home) }
}

fn included<'a>(engine: &mut Engine<'a>, from: File<'a>) -> Vec<FileId> {
    let specifiers = specifiers(*from, engine.bindings_anywhere(from, Name::new("<include>")));
    specifiers.flat_map(|specifier| candidates(engine, from, specifier)).map(|file| file.0.id).collect()
}
