//! Definitions that nothing uses. Any doubt keeps one off the list, since people delete what is on it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Use, Wanted, ancestors, callees, members, possible_users, users};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId, Kind, Outcome, Role};
use rutter_search::Area;

use crate::tokens::is_word_part;
use crate::{FileGraph, Reader};

/// Names that a language or its runtime calls.
const CALLED_BY_RUNTIMES: &[&str] = &[
    "main",
    "Main",
    "init",
    "initialize",
    "initialize_copy",
    "method_missing",
    "finalize",
    "readObject",
    "readObjectNoData",
    "readResolve",
    "writeObject",
    "writeReplace",
    "serialVersionUID",
    "serialPersistentFields",
    "toJSON",
];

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
    let in_file = |&file: &FileId| {
        let symbols = view.facts(file).def_ids().map(move |def| DefRef { file, def });
        let is_dead = |&symbol: &DefRef| is_plain(view, symbol) && is_unreferenced(view, symbol, is_reached);
        let mut found: Vec<DefRef> = symbols.filter(is_dead).collect();
        if let Some(text) = (!found.is_empty()).then(|| read(file)).flatten() {
            found.retain(|&symbol| !may_be_spelled_out(&text, view.name(symbol)));
        }
        found
    };
    let mut found: Vec<DefRef> = graph.files.par_iter().flat_map_iter(in_file).collect();
    let mentioned = mentioned(view, &found, read);
    found.retain(|&symbol| !mentioned.contains(view.name(symbol)));
    let unused = |symbol| Unused { symbol, is_exported: view.def(symbol).flags.contains(DefFlags::PUBLIC) };
    found.into_iter().map(unused).collect()
}

/// Whether only a reference could make it run.
fn is_plain(view: &View, symbol: DefRef) -> bool {
    let (def, name) = (view.def(symbol), view.name(symbol));
    let special = DefFlags::DECLARATION | DefFlags::ABSTRACT | DefFlags::LOCAL | DefFlags::PARTIAL;
    (matches!(def.kind(), Kind::Function | Kind::Method | Kind::Constant) || def.kind().is_type())
        && !def.flags.intersects(special | DefFlags::OVERRIDE)
        && !rutter_analysis::is_test(view, symbol)
        && !is_called_from_outside(view, symbol)
        && name.chars().all(is_word_part)
        // `__call__`, `__get` and `_missing_` belong to their languages.
        && !(name.starts_with("__") || name.starts_with('_') && name.ends_with('_'))
}

fn is_called_from_outside(view: &View, symbol: DefRef) -> bool {
    view.def(symbol).flags.intersects(DefFlags::DECORATED | DefFlags::TEST)
        || CALLED_BY_RUNTIMES.contains(&view.name(symbol))
}

fn is_unreferenced(view: &View, symbol: DefRef, is_reached: &dyn Fn(DefRef) -> bool) -> bool {
    let facts = view.facts(symbol.file);
    let is_foreign = |found: &Use| {
        found.site.file != symbol.file || facts.def_chain(view.reference(found.site).within).all(|it| it != symbol.def)
    };
    let is_used = |used: DefRef| {
        is_reached(used)
            || users(view, used, Wanted::Everything).iter().any(is_foreign)
            || possible_users(view, used, Wanted::Everything).iter().any(is_foreign)
    };
    !is_used(symbol)
        && ancestors(view, symbol).iter().all(|_| view.def(symbol).kind().is_type())
        && !may_override_a_library(view, symbol)
        && !has_used_twin(view, symbol)
        && !members(view, symbol).into_iter().any(|member| is_called_from_outside(view, member) || is_used(member))
}

/// Of one definition for each platform, references lead to only one.
fn has_used_twin(view: &View, symbol: DefRef) -> bool {
    let place = |it: DefRef| (crate::split_path(view.path(it.file)).0, view.facts(it.file).owner_name(it.def));
    let is_twin = |it: DefRef| it.file != symbol.file && place(it) == place(symbol);
    view.definitions(view.name(symbol)).into_iter().any(|it| is_twin(it) && view.reference_count(it) > 0)
}

/// A supertype that the project does not hold may call any method that it can see.
fn may_override_a_library(view: &View, method: DefRef) -> bool {
    let def = view.def(method);
    let Some(owner) = def.parent.get().filter(|_| def.kind() == Kind::Method) else { return false };
    let has_unknown_base = |ty: DefRef| {
        let named = callees(view, ty, Wanted::Everything);
        named.external.iter().chain(&named.possible).any(|&site| view.reference(site).role() == Role::Inherit)
    };
    let owner = DefRef { def: owner, ..method };
    !def.flags.contains(DefFlags::PRIVATE)
        && ancestors(view, owner).into_iter().map(|base| base.symbol).chain([owner]).any(has_unknown_base)
}

/// Whether a string in `text` starts the name and leaves the rest to be filled in, as `"visit_" + kind` does.
fn may_be_spelled_out(text: &str, name: &str) -> bool {
    name.match_indices('_').map(|(at, _)| &name[..=at]).filter(|start| start.len() > 2).any(|start| {
        text.match_indices(start).any(|(at, _)| {
            text[..at].ends_with(['"', '\'', '`']) && text[at + start.len()..].starts_with(|c| "\"'`%{$#".contains(c))
        })
    })
}

/// The names that stand anywhere the graph does not account for: in a string, a template, a macro or a setting.
fn mentioned<'a>(view: &'a View, symbols: &[DefRef], read: Reader<'_>) -> FxHashSet<&'a str> {
    let names: FxHashSet<&'a str> = symbols.iter().map(|&symbol| view.name(symbol)).collect();
    let is_open =
        |it: &&DefRef| view.def(**it).kind() == Kind::Method && view.def(**it).flags.contains(DefFlags::PUBLIC);
    let methods: FxHashSet<&str> = symbols.iter().filter(is_open).map(|&symbol| view.name(symbol)).collect();
    let in_file = |&file: &FileId| {
        let (facts, text) = (view.facts(file), read(file).unwrap_or_default());
        let mut unexplained: FxHashMap<&'a str, i32> = FxHashMap::default();
        let mut count = |word: &str, step| {
            names.get(word).into_iter().for_each(|&name| *unexplained.entry(name).or_default() += step);
        };
        let code = without_doc_comments(&text);
        code.flat_map(|line| line.split(|c| !is_word_part(c))).for_each(|word| count(word, 1));
        for (reference, outcome) in facts.refs.iter().zip(view.outcomes(file)) {
            let name = facts.str(reference.name);
            // A call through a library's interface may come back to a method of the project.
            if outcome != Outcome::External || !methods.contains(name) {
                count(name, -1);
            }
        }
        facts.defs.iter().for_each(|def| count(facts.str(def.name), -1));
        unexplained.into_iter().filter(|&(_, count)| count > 0).map(|(name, _)| name).collect::<Vec<_>>()
    };
    let mut files = rutter_search::files_with_any(view, &Vec::from_iter(names.iter().copied()));
    files.retain(|&file| !matches!(Area::of(view.path(file)), Area::Docs | Area::Translation));
    files.par_iter().flat_map_iter(in_file).collect()
}

/// A definition's own comment often repeats its name. `//go:linkname` and its kin have no space, and stay.
fn without_doc_comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !["// ", "/// ", "/** "].iter().any(|mark| line.trim_start().starts_with(mark)))
}
