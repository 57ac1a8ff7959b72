//! Definitions that nothing uses. Any doubt keeps one off the list, since people delete what is on it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Accounts, Members, descendants};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId, Kind};

use crate::tokens::is_word_part;
use crate::{FileGraph, Reader};

#[derive(Clone, Copy, Debug)]
pub struct Unused {
    pub symbol: DefRef,
    /// Code outside the project may use it.
    pub is_exported: bool,
}

pub struct DeadCode {
    /// Functions, methods, types and constants, in the order of their places.
    pub unused: Vec<Unused>,
    /// Code that could not be searched, so that nothing in its language is listed.
    pub unread: Vec<FileId>,
}

/// `is_reached` tells of uses that the graph lacks, such as an observed call.
pub fn dead_code(
    view: &View,
    graph: &FileGraph,
    read: Reader<'_>,
    is_reached: &(dyn Fn(DefRef) -> bool + Sync),
) -> DeadCode {
    let in_file = |&file: &FileId| {
        let all = view.facts(file).def_ids().map(move |def| DefRef { file, def });
        all.filter(|&symbol| can_go_alone(view, symbol) && !is_reached(symbol))
    };
    let accounts = Accounts::new(view, read);
    let mut found = accounts.unused(graph.files.par_iter().panic_fuse().flat_map_iter(in_file).collect());
    let mut members = Members::default();
    // What overrides a method does not compile without it.
    found.retain(|&symbol| {
        (view.def(symbol).kind().is_type() || descendants(view, symbol).is_empty())
            && !members.of(view, symbol).into_iter().any(is_reached)
    });
    drop_twins_of_used(view, &mut found);
    let unused = |symbol| Unused { symbol, is_exported: view.def(symbol).flags.is_exposed() };
    let mut families = FxHashSet::default();
    let one_of_each = graph.files.iter().filter(|&&file| families.insert(view.facts(file).family()));
    let unread = one_of_each.flat_map(|&file| accounts.unread_beside(file)).collect();
    DeadCode { unused: found.into_iter().map(unused).collect(), unread }
}

/// Whether it is of a kind that is listed, and no part of another definition's contract.
fn can_go_alone(view: &View, symbol: DefRef) -> bool {
    let def = view.def(symbol);
    (matches!(def.kind(), Kind::Function | Kind::Method | Kind::Constant) || def.kind().is_type())
        && !def.flags.intersects(DefFlags::DECLARATION | DefFlags::ABSTRACT | DefFlags::LOCAL | DefFlags::PARTIAL)
        && view.name(symbol).chars().all(is_word_part)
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
