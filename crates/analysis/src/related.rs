//! Personalised PageRank: where a random walk that keeps returning to some symbols spends its time.
//!
//! Rank is pushed outward from the seeds until what is left at each node is small for its degree (the
//! method of Andersen, Chung and Lang), so the cost does not depend on the size of the project.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::{DefId, DefRef, Role};

use crate::family::{is_test, kind_of};
use crate::uses::{Wanted, callees, user_of};

const RESTART: f32 = 0.25;
/// Rank per edge below which a node passes nothing on.
const NEGLIGIBLE: f32 = 1e-4;

const USE: f32 = 1.0;
const RELATION: f32 = 2.0;
const CONTAINMENT: f32 = 0.5;
/// Tests use much that has nothing else in common.
const TEST_FACTOR: f32 = 0.2;

#[derive(Default)]
struct Node {
    rank: f32,
    residue: f32,
    is_queued: bool,
    edges: Option<Vec<(DefRef, f32)>>,
}

/// Other symbols with their scores, best first, over uses, inheritance and containment in both directions.
pub fn related(view: &View, seeds: &[DefRef]) -> Vec<(DefRef, f32)> {
    let mut nodes: FxHashMap<DefRef, Node> = FxHashMap::default();
    for &seed in seeds {
        nodes.entry(seed).or_default().residue = 1.0 / seeds.len() as f32;
    }
    let mut queue: VecDeque<DefRef> = seeds.iter().copied().collect();
    while let Some(symbol) = queue.pop_front() {
        let node = nodes.entry(symbol).or_default();
        let residue = std::mem::take(&mut node.residue);
        let edges = node.edges.take().unwrap_or_else(|| edges(view, symbol));
        node.rank += RESTART * residue;
        node.is_queued = false;
        let share = (1.0 - RESTART) * residue / edges.iter().map(|&(_, weight)| weight).sum::<f32>();
        for &(other, weight) in &edges {
            let node = nodes.entry(other).or_default();
            node.residue += share * weight;
            let degree = || node.edges.as_ref().map_or_else(|| 4 + view.reference_count(other), Vec::len);
            if !node.is_queued && node.residue > NEGLIGIBLE && node.residue > NEGLIGIBLE * degree() as f32 {
                node.is_queued = true;
                queue.push_back(other);
            }
        }
        nodes.entry(symbol).or_default().edges = Some(edges);
    }
    // Everything is near a hub, so being one is discounted.
    let score =
        |symbol, node: &Node| (node.rank + RESTART * node.residue) / (2.0 + view.reference_count(symbol) as f32).ln();
    let others = nodes.iter().filter(|(symbol, _)| symbol.def != DefId::NONE && !seeds.contains(symbol));
    let mut ranked: Vec<(DefRef, f32)> = others.map(|(&symbol, node)| (symbol, score(symbol, node))).collect();
    ranked.sort_unstable_by(|a, b| {
        b.1.total_cmp(&a.1).then(view.path_order(a.0.file, b.0.file)).then(a.0.def.cmp(&b.0.def))
    });
    ranked
}

fn edges(view: &View, symbol: DefRef) -> Vec<(DefRef, f32)> {
    let facts = view.facts(symbol.file);
    let incoming = view.references(symbol).into_iter().filter(|&site| view.reference(site).role() != Role::Import);
    let mut edges: Vec<(DefRef, f32)> = incoming.map(|site| (user_of(view, site), USE)).collect();
    // A type's or file's text holds its members' uses, which are their own edges.
    let is_own = |site| kind_of(view, symbol).is_some_and(|kind| kind.is_callable()) || user_of(view, site) == symbol;
    let outgoing = callees(view, symbol, Wanted::Everything).proven.into_iter().filter(|found| is_own(found.site));
    edges.extend(outgoing.map(|found| (found.used, USE)));
    edges.extend(view.relations_from(symbol).iter().map(|relation| (relation.to, RELATION)));
    edges.extend(view.relations_to(symbol).iter().map(|relation| (relation.from, RELATION)));
    let children = facts.def_ids().filter(|&def| facts.def(def).parent == symbol.def);
    let parent = symbol.def.get().map(|def| facts.def(def).parent);
    edges.extend(children.chain(parent).map(|def| (DefRef { def, ..symbol }, CONTAINMENT)));

    edges.retain(|&(other, _)| other != symbol);
    edges.sort_by(|a, b| view.path_order(a.0.file, b.0.file).then(a.0.def.cmp(&b.0.def)).then(b.1.total_cmp(&a.1)));
    edges.dedup_by_key(|&mut (other, _)| other);
    edges.iter_mut().filter(|(other, _)| is_test(view, *other)).for_each(|(_, weight)| *weight *= TEST_FACTOR);
    edges
}
