//! `MATCH`: the steps of its plan, one inside the other.

use std::rc::Rc;

use super::{Flow, Row, Run, Sink};
use crate::graph::{Edge, Node};
use crate::plan::{self, Action, Expand, Start, Step};
use crate::syntax::{Match, Path, Variable};
use crate::value::{Items, Value};
use crate::{Error, Result};

/// The edges of the match so far, none of which it may use again.
pub(super) type Used = Vec<Edge>;

/// The rest of a match.
pub(super) type Next<'s, 'a> = &'s mut dyn FnMut(&mut Row<'a>, &mut Used) -> Flow;

/// None for null, which matches nothing.
pub(super) fn node_in(row: &Row<'_>, variable: &Variable) -> Result<Option<Node>> {
    match &row[variable.slot] {
        Value::Null => Ok(None),
        Value::Node(node) => Ok(Some(*node)),
        other => Err(other.is_not("a node").or_at(variable.at)),
    }
}

impl<'a> Run<'a> {
    pub(super) fn matches(&self, pattern: &'a Match, row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Flow {
        let mut may_match = true;
        for node in pattern.paths.iter().flat_map(|path| &path.nodes) {
            may_match &= pattern.introduced.contains(&node.slot) || node_in(row, node)?.is_some();
        }
        let mut has_matched = false;
        if may_match {
            self.steps(self.plan(pattern, row), row, &mut Used::new(), &mut |row| {
                has_matched = true;
                sink(row)
            })?;
        }
        if has_matched || !pattern.is_optional {
            return Ok(());
        }
        pattern.introduced.iter().for_each(|&slot| row[slot] = Value::Null);
        sink(row)
    }

    pub(super) fn plan(&self, pattern: &'a Match, row: &mut Row<'a>) -> &[Step<'a>] {
        self.plans[pattern.id].get_or_init(|| plan::plan(pattern, &mut |start| self.count(start, row)))
    }

    pub(super) fn count(&self, start: &Start<'a>, row: &mut Row<'a>) -> usize {
        if start.seeks.is_empty() {
            return self.graph.estimate_scan(&start.labels);
        }
        // A fault comes again when the step runs, or when its condition is tested.
        self.seek(start, row).map_or(0, |found| found.len())
    }

    fn steps(&self, steps: &[Step<'a>], row: &mut Row<'a>, used: &mut Used, sink: Sink<'_, 'a>) -> Flow {
        let Some((step, rest)) = steps.split_first() else { return sink(row) };
        let mut next = |row: &mut Row<'a>, used: &mut Used| {
            self.meter.work(1)?;
            for condition in &step.conditions {
                if self.truth(condition, row)? != Some(true) {
                    return Ok(());
                }
            }
            self.steps(rest, row, used, sink)
        };
        match &step.action {
            Action::Begin => next(row, used),
            Action::Start(start) => self.start(start, row, used, &mut next),
            Action::Expand(expand) => {
                let Some(from) = node_in(row, expand.from)? else { return Ok(()) };
                match expand.hop.lengths {
                    None => self.one_hop(expand, from, row, used, &mut next),
                    Some(lengths) if expand.is_breadth_first => self.reach(expand, from, lengths, row, used, &mut next),
                    Some(lengths) => self.trails(expand, from, lengths, row, used, &mut next),
                }
            }
            Action::Name(path, slot) => {
                row[*slot] = self.path_value(path, row)?;
                next(row, used)
            }
        }
    }

    fn start(&self, start: &Start<'a>, row: &mut Row<'a>, used: &mut Used, next: Next<'_, 'a>) -> Flow {
        let sought = (!start.seeks.is_empty()).then(|| self.seek(start, row)).transpose()?;
        let visit = |node| {
            row[start.node.slot] = Value::Node(node);
            next(row, used)
        };
        match sought {
            Some(nodes) => nodes.into_iter().try_for_each(visit),
            None => {
                self.meter.work(self.graph.cost_of_pass())?;
                self.graph.scan(&start.labels).try_for_each(visit)
            }
        }
    }

    fn seek(&self, start: &Start<'a>, row: &mut Row<'a>) -> Result<Vec<Node>> {
        let (mut found, mut held) = (Vec::new(), self.meter.hold());
        for seek in &start.seeks {
            let texts = self.eval(seek.texts, row)?;
            for text in texts.spread().iter().filter_map(Value::as_str) {
                let before = found.len();
                self.graph.seek(seek.index, seek.lookup, text, &start.labels, &mut found);
                held.grow(size_of_val(&found[before..]))?;
                self.meter.work(self.graph.cost_of_pass())?;
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    fn one_hop(&self, expand: &Expand<'a>, from: Node, row: &mut Row<'a>, used: &mut Used, next: Next<'_, 'a>) -> Flow {
        let (hop, edges) = (expand.hop, self.edges(expand, from)?);
        for &edge in edges.iter() {
            let (to, value) = (Value::Node(edge.other_end(from)), Value::Edge(edge));
            let differs = expand.knows_target && row[expand.to.slot] != to
                || expand.knows_edge && row[hop.variable.slot] != value;
            if differs || used.contains(&edge) {
                continue;
            }
            (row[expand.to.slot], row[hop.variable.slot]) = (to, value);
            used.push(edge);
            next(row, used)?;
            used.pop();
        }
        Ok(())
    }

    pub(super) fn edges(&self, expand: &Expand<'a>, from: Node) -> Result<Rc<[Edge]>> {
        /// Finding a node's edges costs about as much as handling this many.
        const LOOKUP: usize = 16;
        let edges = self.graph.edges(from, expand.direction(), expand.hop.types);
        self.meter.work(LOOKUP + edges.len())?;
        Ok(edges)
    }

    fn path_value(&self, path: &Path, row: &Row<'a>) -> Result<Value<'a>> {
        let mut node = node_in(row, &path.nodes[0])?.ok_or_else(|| Error::invalid("a path cannot start at null"))?;
        let mut items = Items::of([Value::Node(node)], &self.meter)?;
        for hop in &path.hops {
            for value in row[hop.variable.slot].spread() {
                let Value::Edge(edge) = value else { return Err(value.is_not("an edge")) };
                node = edge.other_end(node);
                items.push(value.clone())?;
                items.push(Value::Node(node))?;
            }
        }
        Ok(Value::Path(Rc::new(items)))
    }
}
