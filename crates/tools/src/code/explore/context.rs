//! What an answer says around its source. Each kind of it is a field here, and all draw on one budget.

use rutter_graph::View;
use rutter_model::{DefId, DefRef};
use rutter_search::{Pick, Selection};
use rutter_workspace::text::{Budget, Text, say};
use rutter_workspace::{Call, Merge, Parts, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use super::compose::Asked;
use super::neighbours::{Detail, Neighbours, has_neighbours};
use super::routes::{self, Route};
use crate::knowledge::InForce;
use crate::memory::NotesBeside;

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

impl Merge for Context {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            call_paths: list, unconnected: all, neighbours: list, notes: nested, in_force: nested,
        })
    }
}

impl Context {
    /// Gathers in order of worth, since what comes first is paid for first.
    pub(super) fn gather(
        call: &Call<'_>,
        view: &View,
        asked: &Asked<'_>,
        shown: &[DefRef],
        budget: &mut Budget,
    ) -> Self {
        let Asked { places, selection, question, is_report } = *asked;
        // Whoever gives ranges is reading, and knows the way. A report's answer says how its suspects connect.
        let wants_graph = places.is_empty() && !is_report;
        let mut call_paths = if wants_graph { routes::between(view, &selection.picks) } else { Vec::new() };
        let is_pair = places.is_empty() && question.is_none() && names_two_functions(view, selection);
        let unconnected = is_pair && call_paths.is_empty() && view.is_complete();
        if unconnected {
            budget.spend(|text| say!(text, "{UNCONNECTED}"));
        }
        call_paths.retain(|route| budget.try_spend(|text| route.render(text)));

        let in_force = InForce::find(call, view, shown, budget);
        let notes = NotesBeside::for_question(call, view, &with_surroundings(view, shown), question, budget);

        let (central, detail) = if wants_graph { central(view, asked) } else { (Vec::new(), Detail::Brief) };
        let fitting = |symbol| {
            let mut sizes =
                [detail, Detail::Brief].into_iter().map(|detail| Neighbours::of(call, view, symbol, detail));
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
fn names_two_functions(view: &View, selection: &Selection) -> bool {
    let is_named_function =
        |pick: &Pick| pick.is_named && pick.symbol.def != DefId::NONE && view.def(pick.symbol).kind().is_callable();
    matches!(&selection.picks[..], [a, b] if is_named_function(a) && is_named_function(b) && view.name(a.symbol) != view.name(b.symbol))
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

/// The symbols whose neighbours are worth giving, and how fully.
fn central(view: &View, asked: &Asked<'_>) -> (Vec<DefRef>, Detail) {
    const MOST: usize = 3;
    let picks = asked.selection.picks.iter().filter(|pick| pick.is_named || pick.is_best && asked.selection.is_sure);
    let mut symbols: Vec<DefRef> = picks.map(|pick| pick.symbol).collect();
    let detail = if symbols.len() == 1 && asked.question.is_none() { Detail::Full } else { Detail::Brief };
    // A long list of names is there to be read.
    symbols.truncate(if asked.question.is_some() {
        1
    } else if symbols.len() > MOST {
        0
    } else {
        MOST
    });
    // That a mere match is unused is no answer to anything.
    let is_named = |symbol| asked.selection.picks.iter().any(|pick| pick.is_named && pick.symbol == symbol);
    symbols.retain(|&symbol| has_neighbours(view, symbol) && (is_named(symbol) || view.reference_count(symbol) > 0));
    (symbols, detail)
}
