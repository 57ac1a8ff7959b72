//! The chains of calls that join the symbols of an answer.

use rutter_analysis::{Reached, is_test, paths};
use rutter_graph::View;
use rutter_model::{DefId, DefRef};
use rutter_search::{Mention, Pick};
use rutter_workspace::text::{Text, say};
use schemars::JsonSchema;
use serde::Serialize;

const MOST_STARTS: usize = 6;
const MOST_ROUTES: usize = 5;
const MOST_ROUTES_OF_MATCHES: usize = 1;
/// One who names two symbols asks how they connect, however far apart they are.
const HOPS_BETWEEN_NAMES: u32 = 7;
const HOPS_BETWEEN_MATCHES: u32 = 2;

#[derive(Serialize, JsonSchema)]
pub(super) struct Route {
    steps: Vec<Step>,
    /// The functions between its ends.
    #[serde(skip)]
    pub(super) through: Vec<DefRef>,
}

#[derive(Serialize, JsonSchema)]
struct Step {
    name: String,
    file: String,
    /// The line of the call that leads to the next step; for the last, of its own name.
    line: u32,
}

/// Of the symbols that share a name, puts first the one that has most to do with the other names.
pub(super) fn prefer_connected(view: &View, mentions: &mut [Mention]) {
    const MOST_RIVALS: usize = 4;
    for index in 0..mentions.len().min(MOST_STARTS) {
        let others = mentions.iter().take(MOST_STARTS).enumerate().filter(|&(other, _)| other != index);
        let others: Vec<DefRef> = others.filter_map(|(_, other)| other.targets.first().copied()).collect();
        let targets = &mut mentions[index].targets;
        if targets.len() < 2 || others.is_empty() || targets[0].def == DefId::NONE {
            continue;
        }
        let inside = targets.iter().copied().find(|&target| others.iter().any(|&other| encloses(view, other, target)));
        let chosen = inside.or_else(|| {
            let rivals = &targets[..targets.len().min(MOST_RIVALS)];
            let first_path = |start, ends| paths(view, start, ends, HOPS_BETWEEN_NAMES).into_iter().next();
            let called = others.iter().filter_map(|&other| first_path(other, rivals));
            let called = called.filter_map(|steps| Some((steps.len(), steps.last()?.symbol)));
            let calling = rivals.iter().filter_map(|&rival| Some((first_path(rival, &others)?.len(), rival)));
            called.chain(calling).min_by_key(|&(hops, _)| hops).map(|(_, target)| target)
        });
        if let Some(at) = targets.iter().position(|&target| Some(target) == chosen) {
            targets[..=at].rotate_right(1);
        }
    }
}

/// Those between named symbols first, and the longest first, without any that another holds.
pub(super) fn between(view: &View, picks: &[Pick]) -> Vec<Route> {
    let picks: Vec<Pick> =
        picks.iter().copied().filter(|pick| pick.symbol.def != DefId::NONE).take(MOST_STARTS).collect();
    let mut found: Vec<(bool, Vec<Reached>)> = Vec::new();
    for start in &picks {
        let is_apart =
            |other: &&Pick| !encloses(view, other.symbol, start.symbol) && !encloses(view, start.symbol, other.symbol);
        let (named, matched): (Vec<&Pick>, _) =
            picks.iter().filter(is_apart).partition(|other| start.is_named && other.is_named);
        for (is_named, ends, hops) in [(true, named, HOPS_BETWEEN_NAMES), (false, matched, HOPS_BETWEEN_MATCHES)] {
            // Namesakes are alternatives, not parts of one flow.
            let ends: Vec<DefRef> = ends
                .iter()
                .map(|end| end.symbol)
                .filter(|&end| !is_named || view.name(end) != view.name(start.symbol))
                .collect();
            if !ends.is_empty()
                && (is_named || view.def(start.symbol).kind().is_callable() && !is_test(view, start.symbol))
            {
                found.extend(paths(view, start.symbol, &ends, hops).into_iter().map(|steps| (is_named, steps)));
            }
        }
    }
    found.sort_by_key(|(is_named, steps)| std::cmp::Reverse((*is_named, steps.len())));

    let mut drawn: Vec<(DefRef, DefRef)> = Vec::new();
    found.retain(|(_, steps)| {
        let is_new = steps.iter().any(|step| !drawn.contains(&(step.from, step.symbol)));
        drawn.extend(steps.iter().map(|step| (step.from, step.symbol)));
        is_new
    });
    let most = found.iter().filter(|(is_named, _)| *is_named).count().clamp(MOST_ROUTES_OF_MATCHES, MOST_ROUTES);
    found.iter().take(most).map(|(_, steps)| Route::new(view, steps)).collect()
}

fn encloses(view: &View, outer: DefRef, inner: DefRef) -> bool {
    let holds = || view.facts(inner.file).def_chain(inner.def).any(|def| def == outer.def);
    outer.file == inner.file && (outer.def == DefId::NONE || holds())
}

impl Route {
    fn new(view: &View, hops: &[Reached]) -> Self {
        let step = |symbol: DefRef, line: Option<u32>| Step {
            name: view.facts(symbol.file).qualified_name(symbol.def),
            file: view.path(symbol.file).into(),
            line: line.unwrap_or(view.def(symbol).line),
        };
        let calls = hops.iter().map(|hop| step(hop.from, hop.link.site().map(|site| view.reference(site).line)));
        let steps = calls.chain(hops.last().map(|last| step(last.symbol, None))).collect();
        Self { steps, through: hops.iter().skip(1).map(|hop| hop.from).collect() }
    }

    pub(super) fn render(&self, text: &mut Text) {
        let mut file = "";
        let steps = self.steps.iter().map(|step| {
            let is_new_file = std::mem::replace(&mut file, &step.file) != step.file;
            format!("{} ({}:{})", step.name, if is_new_file { &step.file } else { "" }, step.line)
        });
        say!(text, "call path: {}", steps.collect::<Vec<_>>().join(" → "));
    }
}
