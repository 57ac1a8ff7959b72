//! JavaScript and TypeScript: an object is of any type whose members it has, and a module is such an object too.

use std::ops::Range;

use rutter_graph::{FileKind, Site};
use rutter_model::{DefId, DefRef, FileId, Role};

use super::{Dialect, Members, Word};
use crate::{Context, words};

pub(super) static JAVASCRIPT: Dialect = Dialect {
    keywords: "arguments await break case catch class const continue debugger default delete do else enum eval export \
        extends false finally for function if implements import in instanceof interface let new null package private \
        protected public return static super switch this throw true try typeof undefined var void while with yield",
    soft_keywords: "abstract any as asserts async boolean declare from get infer is keyof module namespace never number \
        object of override readonly satisfies set string symbol type unknown using",
    members_may_be_keywords: true,
    name_characters: "$#",
    members: Members::ByName,
    has_structural_types: true,
    primitives: &["bigint", "boolean", "number", "string"],
    collection_methods: "add at clear concat delete entries every filter find forEach get has includes indexOf join keys \
        map pop push reduce set shift size slice some sort splice unshift values",
    may_be_member,
    respell,
    has_shorthand: true,
    export_lists: &["module.exports ="],
    stub_endings: &[".d.ts", ".d.mts", ".d.cts"],
    fills_by_position: false,
    import_openers: &["import ", "import{", "const "],
    reexport_openers: &["export {", "export type {", "export *"],
    own_place: &["__dirname", "import.meta.dirname"],
    index_stem: Some("index"),
    ..Dialect::UNKNOWN
};

/// In Svelte and Astro, `<input {value}>` stands for `<input value={value}>`.
fn respell(word: &Word<'_>, new: &str) -> Option<(Range<usize>, String)> {
    let has_shorthand = [".svelte", ".astro"].iter().any(|ending| word.view.path(word.file).ends_with(ending));
    let before = word.before().strip_suffix('{').filter(|_| has_shorthand && word.after().starts_with('}'))?;
    let tag = &before[before.rfind('<')?..];
    if tag.replace("=>", "").contains('>') || tag.matches('{').count() != tag.matches('}').count() {
        None
    } else if before.ends_with(char::is_whitespace) {
        Some((before.len()..word.span.end, format!("{}={{{new}", word.name())))
    } else {
        let start = before.strip_suffix('=')?.strip_suffix(new).filter(|it| it.ends_with(char::is_whitespace))?.len();
        Some((start..word.span.end, format!("{{{new}")))
    }
}

/// What loads a module as a value.
const LOADERS: [&str; 5] = ["import(", "require(", "require.context(", "import.meta.glob", "importActual"];

/// An ES module's own definition is a member only of that module, and of those that pass it on.
fn may_be_member(cx: &Context<'_>, symbol: DefRef) -> bool {
    let view = cx.view;
    let is_module =
        |file| cx.source(file).text.lines().any(|it| it.starts_with("import ") || it.starts_with("export "));
    let (mut modules, mut next) = (vec![symbol.file], 0);
    modules.extend(
        view.each_reference(symbol).map(|site| site.file).filter(|&it| cx.source(it).text.contains("export {")),
    );
    while let Some(&file) = modules.get(next) {
        for site in view.each_reference(DefRef { file, def: DefId::NONE }) {
            if holds_module(cx, site) {
                return true;
            } else if !modules.contains(&site.file) && cx.source(site.file).text.contains("export *") {
                modules.push(site.file);
            }
        }
        next += 1;
    }
    let is_code = |&file: &FileId| view.kind(file) == FileKind::Source && std::ptr::eq(cx.dialect(file), &JAVASCRIPT);
    view.def(symbol).parent != DefId::NONE
        || !is_module(symbol.file)
        || view.files().filter(is_code).any(|file| loads_any_module(&cx.source(file).text))
}

fn holds_module(cx: &Context<'_>, site: Site) -> bool {
    let (text, Some(token)) = (&cx.source(site.file).text, cx.token(site)) else { return true };
    let before = text[..token.start].trim_end_matches(['"', '\'', '`']).trim_end();
    match cx.view.reference(site).role() {
        Role::Import => {
            !before.ends_with("from") && !before.ends_with("import")
                || words::line_at(text, token.start).contains("export * as")
        }
        _ => !text[token.end..].starts_with('.'),
    }
}

/// By a path that is worked out at run time.
fn loads_any_module(text: &str) -> bool {
    LOADERS.iter().flat_map(|loader| text.match_indices(loader)).any(|(at, loader)| {
        let argument = text[at + loader.len()..].split(')').next().unwrap_or_default().trim();
        let is_plain =
            argument.starts_with(['"', '\'']) && argument.ends_with(['"', '\'']) && !argument.contains(['+', '*']);
        !is_plain && !words::line_at(text, at).trim_start().starts_with(['*', '/'])
    })
}
