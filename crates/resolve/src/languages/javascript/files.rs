//! From a path as an import writes it to the source file.

use rutter_model::LanguageId;

use super::packages;
use crate::engine::Engine;
use crate::paths;
use crate::ty::File;

const ENDINGS: [&str; 9] = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];

pub(super) fn relative<'a>(engine: &mut Engine<'a>, folder: &str, specifier: &str) -> Option<File<'a>> {
    let path = engine.join(folder, specifier)?;
    let is_folder = specifier.ends_with(['/', '.']);
    let file = if is_folder { None } else { source(engine, &path) };
    file.or_else(|| index(engine, &path)).or_else(|| packages::entry(engine, &path))
}

/// A file, or a folder's index.
pub(super) fn file_or_index<'a>(engine: &mut Engine<'a>, path: &str) -> Option<File<'a>> {
    source(engine, path).or_else(|| index(engine, path))
}

fn index<'a>(engine: &mut Engine<'a>, folder: &str) -> Option<File<'a>> {
    with_ending(engine, &paths::join(folder, "index")?)
}

/// An import may name the file that the compiler will make of the source.
fn source<'a>(engine: &mut Engine<'a>, path: &str) -> Option<File<'a>> {
    let Some(stem) = [".d.ts", ".d.mts", ".d.cts"].iter().chain(&ENDINGS).find_map(|ending| path.strip_suffix(ending))
    else {
        return with_ending(engine, path).or_else(|| component(engine, path));
    };
    let compiled_from = [(".js", ".ts"), (".js", ".tsx"), (".jsx", ".tsx"), (".mjs", ".mts"), (".cjs", ".cts")];
    let originals = compiled_from.iter().filter(|(output, _)| path.ends_with(output));
    let original = originals.into_iter().find_map(|(_, input)| engine.file(&format!("{stem}{input}")));
    let exact = |engine: &mut Engine<'a>| engine.file(path).filter(|_| !path.ends_with(".d.ts"));
    original.or_else(|| exact(engine)).or_else(|| with_ending(engine, stem))
}

fn with_ending<'a>(engine: &mut Engine<'a>, stem: &str) -> Option<File<'a>> {
    ENDINGS.iter().find_map(|ending| engine.file(&format!("{stem}{ending}")))
}

/// A file of another kind that holds a script or is a CSS module, named in full.
fn component<'a>(engine: &mut Engine<'a>, path: &str) -> Option<File<'a>> {
    let is_css_module = path.contains(".module.") && path.ends_with("ss");
    engine
        .file(path)
        .filter(|file| is_css_module || file.family_id() == LanguageId::JavaScript && !path.ends_with(".json"))
}

pub(super) fn is_asset(specifier: &str) -> bool {
    const ASSETS: [&str; 12] =
        ["css", "gif", "html", "jpeg", "jpg", "json", "less", "png", "sass", "scss", "svg", "webp"];
    specifier.rsplit_once('.').is_some_and(|(_, extension)| ASSETS.contains(&extension))
}

/// The targets, in a manifest's table, of the most specific pattern that `specifier` matches.
pub(in crate::languages) fn targets<'a>(
    engine: &mut Engine<'a>,
    manifest: File<'a>,
    table: &str,
    specifier: &str,
) -> Vec<String> {
    let matching = engine.settings(manifest, table).filter_map(|pattern| match pattern.split_once('*') {
        Some((head, tail)) => Some((head.len(), pattern, specifier.strip_prefix(head)?.strip_suffix(tail)?)),
        None => (pattern == specifier).then_some((usize::MAX, pattern, "")),
    });
    let Some((_, pattern, starred)) = matching.max() else { return Vec::new() };
    engine.settings(manifest, &format!("{table} {pattern}")).map(|target| target.replace('*', starred)).collect()
}
