//! Calls that no project's own graph has: from a request to its handler, and those that were seen at run time.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Wanted, callees, users};
use rutter_graph::View;
use rutter_model::{DefId, DefRef};

/// A symbol in one of several projects, which are named by their places in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub project: usize,
    pub symbol: DefRef,
}

#[derive(Clone, Debug)]
pub struct Bridge {
    pub caller: Node,
    pub callee: Node,
    /// Such as `POST /orders`, or `observed 3 times`.
    pub how: String,
    /// Of the request, in the caller's file.
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    ToCallees,
    ToCallers,
}

/// A symbol that a walk came to, by the shortest way.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub node: Node,
    pub depth: u32,
    pub from: Node,
    /// If the last hop was over one.
    pub bridge: Option<&'a Bridge>,
    /// Whether any hop on the way was.
    pub has_crossed: bool,
}

/// What `starts` reach within `depth` hops over proven calls and bridges, nearest first.
pub fn walk<'a>(
    views: &[&View],
    bridges: &'a [Bridge],
    starts: &[Node],
    direction: Direction,
    depth: u32,
    goes_on: &dyn Fn() -> bool,
) -> Vec<Step<'a>> {
    let mut leaving: FxHashMap<Node, Vec<(Node, Option<&Bridge>)>> = FxHashMap::default();
    for bridge in bridges {
        let (near, far) = match direction {
            Direction::ToCallees => (bridge.caller, bridge.callee),
            Direction::ToCallers => (bridge.callee, bridge.caller),
        };
        leaving.entry(near).or_default().push((far, Some(bridge)));
    }
    let mut seen: FxHashSet<Node> = starts.iter().copied().collect();
    let mut level: Vec<(Node, bool)> = starts.iter().map(|&start| (start, false)).collect();
    let mut steps = Vec::new();
    for depth in 1..=depth {
        let first = steps.len();
        for &(from, had_crossed) in level.iter().take_while(|_| goes_on()) {
            let near = neighbours(views[from.project], from.symbol, direction);
            let near = near.into_iter().map(|symbol| (Node { symbol, ..from }, None));
            let all = near.chain(leaving.get(&from).into_iter().flatten().copied());
            steps.extend(all.filter(|(node, _)| seen.insert(*node)).map(|(node, bridge)| Step {
                node,
                depth,
                from,
                bridge,
                has_crossed: had_crossed || bridge.is_some(),
            }));
        }
        // Making an object does not run every method of its type, and nothing calls a file.
        let runs =
            |node: Node| node.symbol.def != DefId::NONE && !views[node.project].def(node.symbol).kind().is_type();
        level =
            steps[first..].iter().filter(|step| runs(step.node)).map(|step| (step.node, step.has_crossed)).collect();
        if level.is_empty() {
            break;
        }
    }
    steps
}

fn neighbours(view: &View, symbol: DefRef, direction: Direction) -> Vec<DefRef> {
    match direction {
        Direction::ToCallers => users(view, symbol, Wanted::Calls).iter().map(|found| found.user).collect(),
        Direction::ToCallees => {
            let calls = callees(view, symbol, Wanted::Calls).proven;
            calls.iter().flat_map(|call| [call.used].into_iter().chain(call.overrides(view))).collect()
        }
    }
}

/// The steps from a start to the nearest of `goals`.
pub fn way_to<'a>(steps: &[Step<'a>], goals: &[Node]) -> Vec<Step<'a>> {
    let before = |step: &&Step<'a>| steps.iter().find(|earlier| earlier.node == step.from);
    let last = steps.iter().find(|step| goals.contains(&step.node));
    let mut way: Vec<Step<'a>> = std::iter::successors(last, before).copied().collect();
    way.reverse();
    way
}
