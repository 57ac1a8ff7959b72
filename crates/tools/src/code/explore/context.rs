//! What an answer says around its source. Each kind of it is a field here, and all draw on one budget.

use rutter_graph::View;
use rutter_model::{DefId, DefRef};
use rutter_search::{Focus, Pick};
use schemars::JsonSchema;
use serde::Serialize;

use super::neighbours::Neighbours;
use super::routes::{self, Route};
use crate::frame::Call;
use crate::knowledge::InForce;
use crate::memory::NotesBeside;
use crate::text::{Budget, Text, say};

const UNCONNECTED: &str = "No short chain of proven calls joins these; code_trace view=path looks further.";

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Context {
    call_paths: Vec<Route>,
    /// Whether it names two functions that no short chain of proven calls joins.
    unconnected: bool,
    neighbours: Vec<Neighbours>,
    #[serde(flatten)]
    notes: NotesBeside,
    #[serde(flatten)]
    in_force: InForce,
}

impl Context {
    /// Gathers in order of worth, since what comes first is paid for first.
    pub(super) fn gather(call: &Call<'_>, view: &View, focus: &Focus, budget: &mut Budget) -> Self {
        let mut call_paths = routes::between(view, &focus.picks);
        let unconnected = call_paths.is_empty() && view.is_complete() && names_two_functions(view, focus);
        if unconnected {
            budget.spend(|text| say!(text, "{UNCONNECTED}"));
        }
        call_paths.retain(|route| budget.try_spend(|text| route.render(text)));

        let shown: Vec<DefRef> = focus.picks.iter().map(|pick| pick.symbol).collect();
        let in_force = InForce::find(call, view, &shown, budget);
        let notes = NotesBeside::find(call, view, &with_surroundings(view, &shown), budget);

        let (central, rows) = central(view, focus);
        let fitting = |symbol| {
            let mut sizes = [rows, 1].into_iter().map(|rows| Neighbours::of(call, view, symbol, rows));
            sizes.find(|neighbours| budget.try_spend(|text| neighbours.render(text)))
        };
        Self { call_paths, unconnected, notes, in_force, neighbours: central.into_iter().filter_map(fitting).collect() }
    }

    /// The functions that lie on the call paths.
    pub(super) fn links(&self) -> impl Iterator<Item = DefRef> {
        self.call_paths.iter().flat_map(|route| route.through.iter().copied())
    }

    /// What is best known before reading the source.
    pub(super) fn render_before(&self, text: &mut Text) {
        if self.unconnected {
            say!(text, "{UNCONNECTED}");
        }
        self.call_paths.iter().for_each(|route| route.render(text));
        self.in_force.render(text);
        self.notes.render(text);
    }

    pub(super) fn render_after(&self, text: &mut Text) {
        self.neighbours.iter().for_each(|neighbours| neighbours.render(text));
    }
}

/// With more than two, not every pair has been tried.
fn names_two_functions(view: &View, focus: &Focus) -> bool {
    let is_named_function =
        |pick: &Pick| pick.is_named && pick.symbol.def != DefId::NONE && view.def(pick.symbol).kind().is_callable();
    matches!(&focus.picks[..], [a, b] if is_named_function(a) && is_named_function(b) && view.name(a.symbol) != view.name(b.symbol))
}

/// The symbols, then what is defined in them, then the definitions and files around them.
fn with_surroundings(view: &View, symbols: &[DefRef]) -> Vec<DefRef> {
    const MOST_MEMBERS: usize = 60;
    let (mut members, mut owners) = (Vec::new(), Vec::new());
    for &symbol in symbols {
        let facts = view.facts(symbol.file);
        let inner = facts
            .def_ids()
            .filter(|&def| symbol.def == DefId::NONE || facts.def_chain(def).any(|it| it == symbol.def))
            .take(MOST_MEMBERS);
        members.extend(inner.map(|def| DefRef { def, ..symbol }));
        owners.extend(facts.def_chain(symbol.def).skip(1).chain([DefId::NONE]).map(|def| DefRef { def, ..symbol }));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    symbols.iter().copied().chain(members).chain(owners).filter(|&symbol| seen.insert(symbol)).collect()
}

/// The symbols whose neighbours are worth giving, and how many rows each gets.
fn central(view: &View, focus: &Focus) -> (Vec<DefRef>, usize) {
    let symbols = |is_named| {
        let picks = focus.picks.iter().filter(move |pick| pick.is_named == is_named && pick.symbol.def != DefId::NONE);
        picks.map(|pick| pick.symbol)
    };
    match symbols(true).take(4).collect::<Vec<_>>() {
        named if named.len() == 1 => (named, 6),
        named if named.len() > 1 => (named, 3),
        _ => (symbols(false).filter(|&symbol| !view.def(symbol).kind().is_data()).take(2).collect(), 3),
    }
}
