//! What the graph, the notes and the specs say of a chunk's symbols.

use rustc_hash::FxHashMap;
use rutter_analysis::{Wanted, impact, possible_users, users};
use rutter_graph::View;
use rutter_locate::{Symbol, find_symbols};
use rutter_model::{DefId, DefRef};
use rutter_workspace::Call;
use rutter_workspace::text::{Budget, Text, counted, say};
use schemars::JsonSchema;
use serde::Serialize;

use crate::knowledge::InForce;
use crate::memory::NotesBeside;

const MOST_SYMBOLS: usize = 30;
const MOST_CALLERS: usize = 5;
const IMPACT_DEPTH: u32 = 3;
/// For notes and specs.
const TOKENS: usize = 1500;

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Context {
    context: Vec<Usage>,
    /// Why there is no context, or less than was asked for.
    context_note: Option<String>,
    #[serde(flatten)]
    notes: NotesBeside,
    #[serde(flatten)]
    in_force: InForce,
}

/// Lines are the files'.
#[derive(Serialize, JsonSchema)]
struct Usage {
    #[serde(flatten)]
    symbol: Symbol,
    /// Proven uses.
    references: usize,
    /// Uses that are not proven.
    possible: usize,
    /// The first few, each with the line of its call.
    callers: Vec<Symbol>,
    /// The symbols that reach it within three hops.
    impact: usize,
}

impl Context {
    pub(super) fn skipped(why: &str) -> Self {
        Self { context_note: Some(why.to_owned()), ..Self::default() }
    }

    /// Of the symbol that is `named`, or else of those in `file` that the chunk `defines`.
    pub(super) fn gather(call: &Call<'_>, view: &View, file: &str, named: Option<&str>, defines: &[String]) -> Self {
        let file = view.file(file);
        let (mut symbols, mut note) = match named.map(|name| find_symbols(call, view, name)) {
            Some(Ok(found)) => (found, None),
            Some(Err(error)) => (Vec::new(), Some(error.to_string())),
            None => (file.map(|file| defined(view, file, defines)).unwrap_or_default(), None),
        };
        if symbols.iter().any(|symbol| Some(symbol.file) == file) {
            symbols.retain(|symbol| Some(symbol.file) == file);
        }
        if symbols.len() > MOST_SYMBOLS {
            note = Some(format!("{} more symbols are left out; name one with `symbol`", symbols.len() - MOST_SYMBOLS));
        }
        let context = symbols.iter().take(MOST_SYMBOLS).map(|&symbol| Usage::of(call, view, symbol)).collect();
        symbols.extend(file.map(|file| DefRef { file, def: DefId::NONE }));
        let mut budget = Budget::new(TOKENS);
        let notes = NotesBeside::find(call, view, &symbols, &mut budget);
        Self { context, context_note: note, notes, in_force: InForce::find(call, view, &symbols, &mut budget) }
    }

    pub(super) fn render(&self, text: &mut Text) {
        for Usage { symbol, references, possible, callers, impact } in &self.context {
            let possible = if *possible > 0 { format!(" and {possible} possible") } else { String::new() };
            let callers: Vec<String> = callers.iter().map(Symbol::to_string).collect();
            let callers =
                if callers.is_empty() { String::new() } else { format!("; called by {}", callers.join(", ")) };
            let (references, impact) = (counted(*references, "reference"), counted(*impact, "dependent"));
            say!(text, "{symbol}: {references}{possible}, {impact}{callers}");
        }
        self.context_note.iter().for_each(|note| say!(text, "Context: {note}"));
        self.in_force.render(text);
        self.notes.render(text);
    }
}

/// A lone method is known only by its own name.
fn defined(view: &View, file: rutter_model::FileId, names: &[String]) -> Vec<DefRef> {
    let facts = view.facts(file);
    let mut by_name: FxHashMap<&str, Vec<(String, DefId)>> = FxHashMap::default();
    let mut exact: FxHashMap<String, Vec<DefId>> = FxHashMap::default();
    for def in facts.def_ids() {
        by_name.entry(facts.str(facts.def(def).name)).or_default().push((facts.qualified_name(def), def));
        exact.entry(facts.qualified_name(def)).or_default().push(def);
    }
    let named = |name: &String| {
        let (ending, namesakes) = (format!(".{name}"), by_name.get(name.rsplit('.').next().unwrap_or(name)));
        let by_ending =
            || namesakes.into_iter().flatten().filter(|(own, _)| own.ends_with(&ending)).map(|&(_, def)| def).collect();
        exact.get(name).cloned().unwrap_or_else(by_ending)
    };
    let mut found: Vec<DefId> = names.iter().flat_map(named).collect();
    found.sort_by_key(|&def| (facts.def(def).line, def.index()));
    found.dedup();
    found.into_iter().map(|def| DefRef { file, def }).collect()
}

impl Usage {
    fn of(call: &Call<'_>, view: &View, symbol: DefRef) -> Self {
        let calls = users(view, symbol, Wanted::Calls).into_iter().take(MOST_CALLERS);
        Self {
            symbol: Symbol::of(view, symbol),
            references: users(view, symbol, Wanted::Everything).len(),
            possible: possible_users(view, symbol, Wanted::Everything).len(),
            callers: calls
                .map(|it| Symbol { line: view.reference(it.site).line, ..Symbol::of(view, it.user) })
                .collect(),
            impact: impact(view, &[symbol], IMPACT_DEPTH, &|| !call.is_cancelled()).len(),
        }
    }
}
