//! Evidence flows along the graph: a report names the public call, and the fault lies a step or two below.
//!
//! So it does from a test, which is often worded like the question when the source is not, and calls that source.

use rustc_hash::FxHashMap;
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, FileId, Outcome, RefId, RelationKind, Role};

use super::clues::{Clue, Reason};

/// How many symbols pass evidence on at each step.
const MOST_SOURCES: usize = 24;
const MOST_REFERENCES: usize = 200;
/// A value with more users, or a method with more overrides, points to none of them.
const MOST_RELATIVES: usize = 12;
/// Values are named like plain words, so only one that is surely meant leads to its users.
const SURE_VALUE: f32 = 0.5;
const SECOND_STEP: f32 = 0.5;
const VOTE_SHARPNESS: i32 = 3;

/// What lies one or two steps from the symbols that `clues` point to.
pub(super) fn from_clues(view: &View, clues: &[Clue]) -> Vec<Clue> {
    let mut reached = step(view, clues.to_vec());
    let onward = reached.iter().filter(|clue| view.def(clue.symbol).kind().is_callable());
    let second = step(view, onward.map(|&clue| Clue { weight: SECOND_STEP * clue.weight, ..clue }).collect());
    reached.extend(second);
    reached.iter_mut().for_each(|clue| clue.weight *= specificity(view, clue.symbol));
    reached
}

fn step(view: &View, mut sources: Vec<Clue>) -> Vec<Clue> {
    sources.retain(|clue| clue.symbol.def != DefId::NONE);
    sources.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut reached = Vec::new();
    for &Clue { symbol: from, weight, .. } in sources.iter().take(MOST_SOURCES) {
        let mut share = |targets: Vec<DefRef>, reason: Reason| {
            let weight = weight / (targets.len() as f32).sqrt();
            reached.extend(targets.into_iter().map(|symbol| Clue { symbol, reason, weight, line: None }));
        };
        let few = |targets: Vec<DefRef>| if targets.len() <= MOST_RELATIVES { targets } else { Vec::new() };
        share(used_by(view, from), Reason::UsedBy(from));
        let kind = view.def(from).kind();
        if kind.is_callable() {
            let overrides = view.relations_to(from).into_iter().filter(|it| it.kind == RelationKind::Overrides);
            share(few(overrides.map(|relation| relation.from).collect()), Reason::Overrides(from));
        } else if kind.is_data() && weight >= SURE_VALUE {
            let user = |site: Site| {
                let (facts, reference) = (view.facts(site.file), view.reference(site));
                Some(DefRef { file: site.file, def: facts.caller(reference)? })
            };
            let sites = view.each_reference(from).filter(|site| !view.is_test(site.file));
            let mut users: Vec<DefRef> = sites.filter_map(user).take(MOST_RELATIVES + 1).collect();
            users.sort_unstable();
            users.dedup();
            share(few(users), Reason::Uses(from));
        }
    }
    reached
}

/// For each symbol, how strongly the best of `voters` use it, and the same for each file but the voter's own.
pub(super) fn votes(view: &View, mut voters: Vec<(f32, DefRef)>) -> Votes {
    voters.sort_by(|a, b| b.0.total_cmp(&a.0));
    let top = voters.first().map_or(0.0, |voter| voter.0);
    let mut votes = Votes::default();
    for &(score, voter) in voters.iter().take(MOST_SOURCES) {
        let mut files: FxHashMap<FileId, f32> = FxHashMap::default();
        for target in used_by(view, voter) {
            let weight = specificity(view, target) * (score / top).powi(VOTE_SHARPNESS);
            *votes.symbols.entry(target).or_default() += weight;
            if target.file != voter.file {
                files.entry(target.file).and_modify(|known| *known = known.max(weight)).or_insert(weight);
            }
        }
        for (file, weight) in files {
            *votes.files.entry(file).or_default() += weight;
        }
    }
    votes
}

#[derive(Default)]
pub(super) struct Votes {
    pub(super) files: FxHashMap<FileId, f32>,
    pub(super) symbols: FxHashMap<DefRef, f32>,
}

/// The definitions that the text of `user` is proven to use. A type's leaves out what its methods do.
fn used_by(view: &View, user: DefRef) -> Vec<DefRef> {
    let facts = view.facts(user.file);
    let Some(def) = facts.defs().get(user.def.index()) else { return Vec::new() };
    let first = facts.refs().partition_point(|site| site.line < def.start_line);
    let inside = (first..).zip(facts.refs().slice(first..).iter()).take_while(|(_, site)| site.line <= def.end_line);
    let own =
        inside.filter(|(_, site)| site.role() != Role::Import && (!def.kind().is_type() || site.within == user.def));
    let resolved = own.take(MOST_REFERENCES).filter_map(|(index, _)| {
        match view.outcome(Site { file: user.file, reference: RefId(index as u32) }) {
            Outcome::Resolved(target, _) if target.def != DefId::NONE && target != user => Some(target),
            _ => None,
        }
    });
    let mut used: Vec<DefRef> = resolved.collect();
    used.sort_unstable();
    used.dedup();
    used
}

/// What everything uses, such as an assertion, says nothing about this question.
fn specificity(view: &View, symbol: DefRef) -> f32 {
    (view.each_reference(symbol).take(2 * MOST_REFERENCES).count() as f32 + 2.0).sqrt().recip()
}
