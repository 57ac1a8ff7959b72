//! Files or modules that depend on each other in a circle.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use rutter_graph::View;

use crate::{Edge, FileGraph, Modules, order};

/// A set in which each member reaches every other. Members are places in the list of files or modules.
pub struct Cycle {
    pub members: Vec<usize>,
    /// Without these edges the members form no cycle. The weakest first.
    pub closing: Vec<Edge>,
    /// One shortest way round, through the first closing edge, which ends where it starts.
    pub example: Vec<usize>,
}

/// By any reference, the largest first.
pub fn module_cycles(modules: &Modules) -> Vec<Cycle> {
    find(modules.modules.len(), &modules.edges)
}

/// By imports, the largest first. An import inside a function is how people break a cycle, and does not count.
///
/// Nor does a module's naming of its own parts, without which they would not be compiled.
pub fn file_cycles(view: &View, graph: &FileGraph) -> Vec<Cycle> {
    let tests = Vec::from_iter(rutter_syntax::conventions().map(|language| language.declares_module));
    let declares = |edge: &Edge| {
        let [from, to] = [edge.from, edge.to].map(|file| view.path(graph.files[file]));
        tests.iter().any(|declares_module| declares_module(from, to))
    };
    let imports: Vec<Edge> = graph.edges.iter().filter(|edge| edge.is_import && !declares(edge)).copied().collect();
    find(graph.files.len(), &imports)
}

fn find(count: usize, edges: &[Edge]) -> Vec<Cycle> {
    let component = order::components(count, edges);
    let mut next = vec![Vec::new(); count];
    let mut closing: BTreeMap<usize, Vec<Edge>> = BTreeMap::new();
    for (edge, closes) in edges.iter().zip(order::closing(count, edges)) {
        next[edge.from].push(edge.to);
        if closes {
            closing.entry(component[edge.from]).or_default().push(*edge);
        }
    }
    let cycle = |(id, mut closing): (usize, Vec<Edge>)| {
        closing.sort_by_key(|edge| (edge.count, edge.from, edge.to));
        let members = (0..count).filter(|&node| component[node] == id).collect();
        Cycle { members, example: cycle_path(&next, closing[0]), closing }
    };
    let mut cycles: Vec<Cycle> = closing.into_iter().map(cycle).collect();
    cycles.sort_by_key(|cycle| (Reverse(cycle.members.len()), cycle.members[0]));
    cycles
}

fn cycle_path(next: &[Vec<usize>], closing: Edge) -> Vec<usize> {
    let mut came_from = FxHashMap::from_iter([(closing.to, None)]);
    let mut queue = VecDeque::from([closing.to]);
    while let Some(node) = queue.pop_front().filter(|&node| node != closing.from) {
        for &other in &next[node] {
            came_from.entry(other).or_insert_with(|| {
                queue.push_back(other);
                Some(node)
            });
        }
    }
    let mut way: Vec<usize> = std::iter::successors(Some(closing.from), |node| *came_from.get(node)?).collect();
    way.reverse();
    way.push(closing.to);
    way
}
