//! The order in which a `MATCH` finds its variables.
//!
//! It follows an edge from a known node whenever it can. When it cannot, it starts at the node with the fewest
//! candidates, which an index counts exactly. Each condition is tested as soon as its variables are known.

use crate::graph::{Index, Lookup};
use crate::syntax::{Binary, Comparison, Direction, Expr, Hop, Match, Op, Path, Slot, Variable};
use crate::vocabulary::LabelTest;

/// A condition other than a label is taken to keep one candidate in this many.
const SELECTIVITY: usize = 10;
/// The guess for a lookup whose text comes from an earlier step.
const FEW: usize = 10;

pub(crate) struct Step<'a> {
    pub(crate) action: Action<'a>,
    pub(crate) conditions: Vec<&'a Expr>,
}

pub(crate) enum Action<'a> {
    /// The first step, which only tests what earlier clauses found.
    Begin,
    Start(Start<'a>),
    Expand(Expand<'a>),
    /// Gives a path's variable its value.
    Name(&'a Path, Slot),
}

pub(crate) struct Start<'a> {
    pub(crate) node: &'a Variable,
    pub(crate) labels: LabelTest,
    /// What any of them finds is a candidate. With none, every node is.
    pub(crate) seeks: Vec<Seek<'a>>,
}

pub(crate) struct Seek<'a> {
    pub(crate) index: Index,
    pub(crate) lookup: Lookup,
    /// A string, or a list of them.
    pub(crate) texts: &'a Expr,
}

pub(crate) struct Expand<'a> {
    pub(crate) hop: &'a Hop,
    pub(crate) from: &'a Variable,
    pub(crate) to: &'a Variable,
    /// It goes from the right of the pattern to its left.
    pub(crate) is_backward: bool,
    pub(crate) knows_target: bool,
    pub(crate) knows_edge: bool,
    /// Each node is reached once, by a shortest path, and not by every path.
    pub(crate) is_breadth_first: bool,
}

impl Expand<'_> {
    pub(crate) fn direction(&self) -> Direction {
        if self.is_backward { self.hop.direction.reversed() } else { self.hop.direction }
    }
}

struct Planner<'a> {
    pattern: &'a Match,
    unknown: Vec<Slot>,
    conditions: Vec<&'a Expr>,
    /// The hops still to take, by their places in their paths.
    hops: Vec<(&'a Path, usize)>,
    steps: Vec<Step<'a>>,
}

/// `count` tells how many candidates a start has, for one that needs nothing from this match.
pub(crate) fn plan<'a>(pattern: &'a Match, count: &mut dyn FnMut(&Start<'a>) -> usize) -> Vec<Step<'a>> {
    let mut conditions: Vec<&Expr> = pattern.conditions.iter().collect();
    conditions.sort_by_key(|condition| condition.contains(&|op| matches!(op, Op::Subquery(_))));
    let hops = pattern.paths.iter().flat_map(|path| (0..path.hops.len()).map(move |at| (path, at))).collect();
    let mut planner = Planner { pattern, unknown: pattern.introduced.clone(), conditions, hops, steps: Vec::new() };
    planner.add(Action::Begin, &[]);
    loop {
        if let Some(expand) = planner.take_hop() {
            let found = [expand.to.slot, expand.hop.variable.slot];
            planner.add(Action::Expand(expand), &found);
        } else if let Some(start) = planner.best_start(count) {
            let found = [start.node.slot];
            planner.add(Action::Start(start), &found);
        } else {
            break;
        }
    }
    for (path, variable) in pattern.paths.iter().filter_map(|path| Some((path, path.variable.as_ref()?))) {
        planner.add(Action::Name(path, variable.slot), &[variable.slot]);
    }
    planner.steps
}

impl<'a> Planner<'a> {
    fn add(&mut self, action: Action<'a>, found: &[Slot]) {
        self.unknown.retain(|slot| !found.contains(slot));
        let conditions = self.conditions.extract_if(.., |condition| !condition.reads_any(&self.unknown)).collect();
        self.steps.push(Step { action, conditions });
    }

    fn knows(&self, variable: &Variable) -> bool {
        !self.unknown.contains(&variable.slot)
    }

    /// How many conditions, labels aside, could be tested if `node` were known too.
    fn filters_on(&self, node: Slot) -> u32 {
        let others: Vec<Slot> = self.unknown.iter().copied().filter(|&slot| slot != node).collect();
        let is_filter = |it: &&&Expr| !matches!(it.op, Op::HasLabels(_)) && !it.reads_any(&others);
        self.conditions.iter().filter(is_filter).count() as u32
    }

    fn take_hop(&mut self) -> Option<Expand<'a>> {
        let possible = self.hops.iter().enumerate().filter_map(|(place, &hop)| Some((place, self.expand(hop)?)));
        let (place, expand) = possible.min_by_key(|(_, expand)| {
            (expand.hop.lengths.is_some(), !expand.knows_target, self.filters_on(expand.to.slot) == 0)
        })?;
        self.hops.remove(place);
        Some(expand)
    }

    fn expand(&self, (path, at): (&'a Path, usize)) -> Option<Expand<'a>> {
        let (left, hop, right) = (&path.nodes[at], &path.hops[at], &path.nodes[at + 1]);
        let is_backward = !self.knows(left);
        let (from, to) = if is_backward { (right, left) } else { (left, right) };
        self.knows(from).then(|| Expand {
            hop,
            from,
            to,
            is_backward,
            knows_target: self.knows(to),
            knows_edge: self.knows(&hop.variable),
            is_breadth_first: path.is_shortest || self.only_reach_matters(hop),
        })
    }

    /// Whether it makes no difference by which paths, or by how many, a `*` reaches a node.
    fn only_reach_matters(&self, hop: &Hop) -> bool {
        // No edge may be used twice in a match, so the path matters to any other hop that could use its edges.
        let rivals = self.pattern.paths.iter().flat_map(|path| &path.hops).filter(|it| it.types.meets(hop.types));
        let may_start_anywhere = |least| least == 0 || least == 1 && hop.direction != Direction::Both;
        self.pattern.ignores_repeats
            && !hop.is_read
            && hop.lengths.is_some_and(|(least, _)| may_start_anywhere(least))
            && rivals.count() == 1
    }

    fn best_start(&self, count: &mut dyn FnMut(&Start<'a>) -> usize) -> Option<Start<'a>> {
        let mut starts = Vec::new();
        for node in self.pattern.paths.iter().flat_map(|path| &path.nodes).filter(|node| !self.knows(node)) {
            let labels = self.pattern.labels_of(node.slot).cloned().unwrap_or_else(LabelTest::any);
            let mut ways: Vec<_> = self.conditions.iter().filter_map(|it| self.seeks(it, node.slot)).collect();
            if ways.is_empty() {
                ways.push(Vec::new());
            }
            starts.extend(ways.into_iter().map(|seeks| Start { node, labels: labels.clone(), seeks }));
        }
        if starts.len() <= 1 {
            return starts.pop();
        }
        starts.into_iter().min_by_key(|start| {
            if start.seeks.is_empty() {
                count(start).div_ceil(SELECTIVITY.pow(self.filters_on(start.node.slot).min(2)))
            } else if start.seeks.iter().any(|seek| seek.texts.reads_any(&self.pattern.introduced)) {
                FEW
            } else {
                count(start)
            }
        })
    }

    /// The lookups that together find every `node` for which `condition` is true.
    fn seeks(&self, condition: &'a Expr, node: Slot) -> Option<Vec<Seek<'a>>> {
        let seek = |property: &Expr, lookup, texts: &'a Expr| {
            let Op::Property(key) = &property.op else { return None };
            let index = Index::of(key.field?, lookup)?;
            let is_usable = property.args[0].slot() == Some(node) && !texts.reads_any(&self.unknown);
            is_usable.then(|| vec![Seek { index, lookup, texts }])
        };
        match (&condition.op, &condition.args[..]) {
            (Op::Compare(comparisons), [a, b]) if comparisons[..] == [Comparison::Equal] => {
                seek(a, Lookup::Exact, b).or_else(|| seek(b, Lookup::Exact, a))
            }
            (Op::Binary(Binary::In), [property, texts]) => seek(property, Lookup::Exact, texts),
            (Op::Binary(Binary::StartsWith), [property, text]) => seek(property, Lookup::Prefix, text),
            (Op::And, parts) => parts.iter().find_map(|part| self.seeks(part, node)),
            (Op::Or, alternatives) => {
                let each: Option<Vec<_>> = alternatives.iter().map(|it| self.seeks(it, node)).collect();
                Some(each?.into_iter().flatten().collect())
            }
            _ => None,
        }
    }
}
