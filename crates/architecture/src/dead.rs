//! Definitions that nothing uses. Any doubt keeps one off the list, since people delete what is on it.

use std::sync::LazyLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Members, Usage, Use, Wanted, ancestors, callees, has_ancestors};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId, Kind, Outcome, Role};
use rutter_search::Area;

use crate::tokens::is_word_part;
use crate::{FileGraph, Reader};

/// Names that a runtime calls. One language may call into another, so each one's count for all.
static CALLED_BY_RUNTIMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    rutter_syntax::conventions().flat_map(|language| language.runtime_names).copied().chain(["main"]).collect()
});

#[derive(Clone, Copy, Debug)]
pub struct Unused {
    pub symbol: DefRef,
    /// Code outside the project may use it.
    pub is_exported: bool,
}

/// Functions, methods, types and constants with no use, in the order of their places.
///
/// `is_reached` tells of uses that the graph lacks, such as by a route.
pub fn unused(
    view: &View,
    graph: &FileGraph,
    read: Reader<'_>,
    is_reached: &(dyn Fn(DefRef) -> bool + Sync),
) -> Vec<Unused> {
    let usage = Usage::new(view);
    let in_file = |&file: &FileId| {
        let mut found = unreferenced(view, file, &usage, is_reached);
        if let Some(text) = (!found.is_empty()).then(|| read(file)).flatten() {
            let starts = starts_of_names(&text);
            let is_started = |name: &str| name.match_indices('_').any(|(at, _)| starts.contains(&name[..=at]));
            found.retain(|&symbol| !is_started(view.name(symbol)));
        }
        found
    };
    let mut found: Vec<DefRef> = graph.files.par_iter().panic_fuse().flat_map_iter(in_file).collect();
    drop_twins_of_used(view, &mut found);
    let mentioned = mentioned(view, &found, read);
    found.retain(|&symbol| !mentioned.contains(view.name(symbol)));
    let unused = |symbol| Unused { symbol, is_exported: view.def(symbol).flags.is_exposed() };
    found.into_iter().map(unused).collect()
}

/// Whether only a reference could make it run.
fn is_plain(view: &View, symbol: DefRef) -> bool {
    let (def, name) = (view.def(symbol), view.name(symbol));
    let special = DefFlags::DECLARATION | DefFlags::ABSTRACT | DefFlags::LOCAL | DefFlags::PARTIAL;
    (matches!(def.kind(), Kind::Function | Kind::Method | Kind::Constant) || def.kind().is_type())
        && !def.flags.intersects(special | DefFlags::OVERRIDE)
        && !def.is_derived()
        && !rutter_analysis::is_test(view, symbol)
        && !is_called_from_outside(view, symbol)
        && name.chars().all(is_word_part)
        // `__call__`, `__get` and `_missing_` belong to their languages.
        && !(name.starts_with("__") || name.starts_with('_') && name.ends_with('_'))
}

fn is_called_from_outside(view: &View, symbol: DefRef) -> bool {
    view.def(symbol).flags.intersects(DefFlags::DECORATED | DefFlags::TEST)
        || CALLED_BY_RUNTIMES.contains(view.name(symbol))
}

fn unreferenced(view: &View, file: FileId, usage: &Usage<'_>, is_reached: &dyn Fn(DefRef) -> bool) -> Vec<DefRef> {
    let facts = view.facts(file);
    let is_used_outside = |symbol: DefRef, used: DefRef| {
        let is_foreign = |found: Use| {
            found.site.file != file || facts.def_chain(view.reference(found.site).within).all(|it| it != symbol.def)
        };
        is_reached(used) || usage.any(used, is_foreign)
    };
    let overrides = |symbol| !view.def(symbol).kind().is_type() && has_ancestors(view, symbol);
    let mut found: Vec<DefRef> = facts.def_ids().map(|def| DefRef { file, def }).collect();
    found.retain(|&symbol| is_plain(view, symbol) && !overrides(symbol) && !is_used_outside(symbol, symbol));

    // A supertype that the project does not hold may call any method that it can see.
    let mut extends_library = FxHashMap::default();
    found.retain(|&symbol| {
        let def = view.def(symbol);
        let is_seen = def.kind() == Kind::Method && !def.flags.contains(DefFlags::PRIVATE);
        let Some(owner) = def.parent.get().filter(|_| is_seen) else { return true };
        !*extends_library.entry(owner).or_insert_with(|| has_unknown_base(view, DefRef { file, def: owner }))
    });

    let mut members = Members::default();
    found.retain(|&symbol| {
        let is_alive = |member| is_called_from_outside(view, member) || is_used_outside(symbol, member);
        !members.of(view, symbol).into_iter().any(is_alive)
    });
    found
}

/// Of one definition for each platform, references lead to only one.
fn drop_twins_of_used(view: &View, symbols: &mut Vec<DefRef>) {
    let place =
        |it: DefRef| (view.name(it), crate::split_path(view.path(it.file)).0, view.facts(it.file).owner_name(it.def));
    let names: FxHashSet<&str> = symbols.iter().map(|&symbol| view.name(symbol)).collect();
    let mut used: FxHashMap<_, Vec<FileId>> = FxHashMap::default();
    for namesake in names.into_iter().flat_map(|name| view.definitions(name)) {
        if view.each_reference(namesake).next().is_some() {
            used.entry(place(namesake)).or_default().push(namesake.file);
        }
    }
    symbols.retain(|&it| used.get(&place(it)).is_none_or(|files| files.iter().all(|&file| file == it.file)));
}

fn has_unknown_base(view: &View, ty: DefRef) -> bool {
    let names_one = |ty: DefRef| {
        let named = callees(view, ty, Wanted::Everything);
        named.external.iter().chain(&named.possible).any(|&site| view.reference(site).role() == Role::Inherit)
    };
    names_one(ty) || ancestors(view, ty).into_iter().any(|base| names_one(base.symbol))
}

/// The strings in `text` that start a name and leave the rest to be filled in, as `"visit_" + kind` does.
fn starts_of_names(text: &str) -> FxHashSet<&str> {
    let mut starts = FxHashSet::default();
    for (quote, _) in text.match_indices(['"', '\'', '`']) {
        let rest = &text[quote + 1..];
        let word = rest.split(|c| !is_word_part(c)).next().unwrap_or_default();
        let is_open = |end: &usize| *end > 2 && rest[*end..].starts_with(|c| "\"'`%{$#".contains(c));
        starts.extend(word.match_indices('_').map(|(at, _)| at + 1).filter(is_open).map(|end| &word[..end]));
    }
    starts
}

/// The names that stand anywhere the graph does not account for: in a string, a template, a macro or a setting.
fn mentioned<'a>(view: &'a View, symbols: &[DefRef], read: Reader<'_>) -> FxHashSet<&'a str> {
    let names: FxHashSet<&'a str> = symbols.iter().map(|&symbol| view.name(symbol)).collect();
    let is_open = |it: &&DefRef| view.def(**it).kind() == Kind::Method && view.def(**it).flags.is_exposed();
    let methods: FxHashSet<&str> = symbols.iter().filter(is_open).map(|&symbol| view.name(symbol)).collect();
    let in_file = |&file: &FileId| {
        let (facts, text) = (view.facts(file), read(file).unwrap_or_default());
        let mut unexplained: FxHashMap<&'a str, i32> = FxHashMap::default();
        let mut count = |word: &str, step| {
            names.get(word).into_iter().for_each(|&name| *unexplained.entry(name).or_default() += step);
        };
        let code = without_doc_comments(&text);
        code.flat_map(|line| line.split(|c| !is_word_part(c))).for_each(|word| count(word, 1));
        for (reference, outcome) in facts.refs().iter().zip(view.outcomes(file)) {
            let name = facts.str(reference.name);
            // A call through a library's interface may come back to a method of the project.
            if !matches!(outcome, Outcome::External(_) | Outcome::Local) || !methods.contains(name) {
                count(name, -1);
            }
        }
        facts.defs().iter().for_each(|def| count(facts.str(def.name), -1));
        unexplained.into_iter().filter(|&(_, count)| count > 0).map(|(name, _)| name).collect::<Vec<_>>()
    };
    let mut files = rutter_search::files_with_any(view, &Vec::from_iter(names.iter().copied()));
    files.retain(|&file| !matches!(Area::of(view.path(file)), Area::Docs | Area::Translation));
    files.par_iter().panic_fuse().flat_map_iter(in_file).collect()
}

/// A definition's own comment often repeats its name. `//go:linkname` and its kin have no space, and stay.
fn without_doc_comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !["// ", "/// ", "/** "].iter().any(|mark| line.trim_start().starts_with(mark)))
}
