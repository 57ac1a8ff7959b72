//! Definitions that nothing uses. Any doubt keeps one off the list, since people delete what is on it.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use rutter_analysis::{Accounts, Members, Wanted, callees};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId, Kind, Role};

use crate::Reader;
use crate::tokens::is_word_part;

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

/// Of what `files` define. `is_reached` tells of uses that the graph lacks, such as an observed call.
pub fn dead_code(
    view: &View,
    files: &[FileId],
    read: Reader<'_>,
    is_reached: &(dyn Fn(DefRef) -> bool + Sync),
) -> DeadCode {
    let in_file = |&file: &FileId| {
        let all = view.facts(file).def_ids().map(move |def| DefRef { file, def });
        all.filter(|&symbol| can_go_alone(view, symbol) && !is_reached(symbol))
    };
    let accounts = Accounts::new(view, read);
    let mut found = accounts.unused(files.par_iter().panic_fuse().flat_map_iter(in_file).collect());
    let mut members = Members::default();
    found.retain(|&symbol| !members.of(view, symbol).into_iter().any(is_reached));
    let unused = |symbol| Unused { symbol, is_exported: view.def(symbol).flags.is_exposed() };
    let mut families = FxHashSet::default();
    let one_of_each = files.iter().filter(|&&file| families.insert(view.facts(file).family()));
    let unread = one_of_each.flat_map(|&file| accounts.unread_beside(file)).collect();
    DeadCode { unused: found.into_iter().map(unused).collect(), unread }
}

/// Whether it is of a kind that is listed, and no part of another definition's contract.
fn can_go_alone(view: &View, symbol: DefRef) -> bool {
    let def = view.def(symbol);
    (matches!(def.kind(), Kind::Function | Kind::Method | Kind::Constant) || def.kind().is_type())
        && !def.flags.intersects(DefFlags::DECLARATION | DefFlags::ABSTRACT | DefFlags::LOCAL | DefFlags::PARTIAL)
        && view.name(symbol).chars().all(is_word_part)
        && !(def.kind() == Kind::Constant && makes_a_call(view, symbol))
}

/// A constant may be there for what making it does, such as starting a server or registering a metric.
fn makes_a_call(view: &View, constant: DefRef) -> bool {
    let made = callees(view, constant, Wanted::Calls);
    !made.possible.is_empty() || !made.external.is_empty() || made.proven.iter().any(|it| it.role == Role::Call)
}
