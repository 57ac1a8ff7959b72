//! Putting a directed graph in order, as far as its cycles allow.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::Edge;

/// For each node, the lowest node of its strongly connected component.
pub(crate) fn components(count: usize, edges: &[Edge]) -> Vec<usize> {
    let graph = DiGraph::<(), (), usize>::from_edges(edges.iter().map(|edge| (edge.from, edge.to)));
    let mut component = Vec::from_iter(0..count);
    // The library's Tarjan recurses, which a long chain of imports would overflow.
    for members in kosaraju_scc(&graph) {
        let lowest = members.iter().copied().min().map_or(0, NodeIndex::index);
        for member in members {
            component[member.index()] = lowest;
        }
    }
    component
}

/// Each node's place in an order, users first, that few references run against.
///
/// The edges that do are those to remove for there to be no cycle. The fewest cannot be found quickly, so this
/// starts from each node's balance of edges and moves one node at a time to its best place.
pub(crate) fn places(count: usize, edges: &[Edge]) -> Vec<usize> {
    const MOST_PASSES: usize = 8;
    let component = components(count, edges);
    // For each neighbour, what standing behind it costs.
    let mut pulls: Vec<Vec<(usize, i64)>> = vec![Vec::new(); count];
    for edge in edges.iter().filter(|edge| component[edge.from] == component[edge.to]) {
        pulls[edge.from].push((edge.to, edge.count.into()));
        pulls[edge.to].push((edge.from, -i64::from(edge.count)));
    }
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_cached_key(|&node| -pulls[node].iter().map(|(_, pull)| pull.signum()).sum::<i64>());
    let mut place = vec![0; count];
    order.iter().enumerate().for_each(|(at, &node)| place[node] = at);
    for _ in 0..MOST_PASSES {
        let mut has_moved = false;
        for (node, pulls) in pulls.iter().enumerate() {
            let (from, to) = (place[node], best_place(place[node], pulls, &place));
            let between = from.min(to)..=from.max(to);
            if to < from {
                order[between.clone()].rotate_right(1)
            } else {
                order[between.clone()].rotate_left(1)
            }
            between.for_each(|at| place[order[at]] = at);
            has_moved |= from != to;
        }
        if !has_moved {
            break;
        }
    }
    place
}

fn best_place(own: usize, pulls: &[(usize, i64)], place: &[usize]) -> usize {
    let mut others: Vec<(usize, i64)> = pulls.iter().map(|&(other, pull)| (place[other], pull)).collect();
    others.sort_unstable();
    let mut best = (others.iter().filter(|(at, _)| *at < own).map(|(_, pull)| pull).sum::<i64>(), own);
    let mut cost = 0;
    for run in others.chunk_by(|a, b| a.0 == b.0) {
        let at = run[0].0;
        if at < own && cost < best.0 {
            best = (cost, at);
        }
        cost += run.iter().map(|(_, pull)| pull).sum::<i64>();
        if at > own && cost < best.0 {
            best = (cost, at);
        }
    }
    best.1
}

/// The edges that lie on a cycle and run against [`places`]. Without them there is no cycle.
pub(crate) fn closing(count: usize, edges: &[Edge]) -> Vec<bool> {
    let (component, place) = (components(count, edges), places(count, edges));
    edges.iter().map(|edge| component[edge.from] == component[edge.to] && place[edge.from] > place[edge.to]).collect()
}

/// For each node, the longest chain of `edges` that starts at it. They must have no cycle.
pub(crate) fn heights(count: usize, edges: &[Edge]) -> Vec<u32> {
    let mut height = vec![0; count];
    for _ in 0..count {
        let before = height.clone();
        edges.iter().for_each(|edge| height[edge.from] = height[edge.from].max(height[edge.to] + 1));
        if height == before {
            break;
        }
    }
    height
}

#[cfg(test)]
mod tests {
    use rutter_graph::Site;
    use rutter_model::{FileId, RefId};

    use super::*;

    #[test]
    fn without_its_closing_edges_a_graph_has_no_cycle() {
        let mut random = fastrand::Rng::with_seed(3);
        let site = Site { file: FileId(0), reference: RefId(0) };
        for count in 2..40 {
            let mut pick = || (random.usize(..count), random.usize(..count), random.u32(1..9));
            let edges = (0..3 * count).map(|_| pick()).filter(|(from, to, _)| from != to);
            let edges: Vec<_> =
                edges.map(|(from, to, count)| Edge { from, to, count, site, is_import: true }).collect();
            let kept = edges.iter().zip(closing(count, &edges)).filter(|(_, closes)| !closes);
            let kept: Vec<Edge> = kept.map(|(edge, _)| *edge).collect();
            assert_eq!(components(count, &kept), Vec::from_iter(0..count));
            let weight = |edges: &[Edge]| edges.iter().map(|edge| edge.count).sum::<u32>();
            assert!(2 * weight(&kept) >= weight(&edges));
        }
    }
}
