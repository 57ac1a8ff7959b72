//! The two ways to follow a `*`. Neither recurses.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Next, Used, node_in};
use super::{Flow, Row, Run};
use crate::graph::{Edge, Node};
use crate::plan::Expand;
use crate::syntax::Direction;
use crate::value::Value;

/// What a walk keeps for each node or edge on its way.
const STEP_BYTES: usize = 160;

impl<'a> Run<'a> {
    /// Every path from `start` that repeats no edge, depth first.
    pub(super) fn trails(
        &self,
        expand: &Expand<'a>,
        start: Node,
        (least, most): (usize, usize),
        row: &mut Row<'a>,
        used: &mut Used,
        next: Next<'_, 'a>,
    ) -> Flow {
        let (base, mut held) = (used.len(), self.meter.hold());
        if least == 0 {
            self.arrive(expand, start, base, row, used, next)?;
        }
        if most == 0 {
            return Ok(());
        }
        // A trail can be thousands of edges long, which is too many to search for each step.
        let mut taken: FxHashSet<Edge> = used.iter().copied().collect();
        let mut stack = vec![(start, self.edges(expand, start)?, 0)];
        while let Some((node, edges, tried)) = stack.last_mut() {
            let Some(&edge) = edges.get(*tried) else {
                stack.pop();
                if !stack.is_empty() {
                    used.pop().map(|edge| taken.remove(&edge));
                    held.shrink(STEP_BYTES);
                }
                continue;
            };
            *tried += 1;
            if taken.contains(&edge) {
                continue;
            }
            let (to, length) = (edge.other_end(*node), stack.len());
            used.push(edge);
            if length >= least {
                self.arrive(expand, to, base, row, used, next)?;
            }
            if length < most {
                held.grow(STEP_BYTES)?;
                taken.insert(edge);
                stack.push((to, self.edges(expand, to)?, 0));
            } else {
                used.pop();
            }
        }
        Ok(())
    }

    /// Every node that `start` reaches, once, by a shortest path. `least` is 0 or 1.
    pub(super) fn reach(
        &self,
        expand: &Expand<'a>,
        start: Node,
        (least, most): (usize, usize),
        row: &mut Row<'a>,
        used: &mut Used,
        next: Next<'_, 'a>,
    ) -> Flow {
        let (base, mut held) = (used.len(), self.meter.hold());
        let target = if expand.knows_target { node_in(row, expand.to)? } else { None };
        if least == 0 {
            self.arrive(expand, start, base, row, used, next)?;
        }
        // Without a direction, the way back to the start would be the edge just taken.
        let may_return = least > 0 && expand.direction() != Direction::Both;
        let mut reached_by: FxHashMap<Node, Edge> = FxHashMap::default();
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((node, length)) = queue.pop_front().filter(|&(_, length)| length < most) {
            for &edge in self.edges(expand, node)?.iter() {
                let to = edge.other_end(node);
                if to == start && !may_return || used.contains(&edge) {
                    continue;
                }
                let Entry::Vacant(entry) = reached_by.entry(to) else { continue };
                entry.insert(edge);
                held.grow(STEP_BYTES)?;
                queue.push_back((to, length + 1));
                if target.is_some_and(|target| target != to) {
                    continue;
                }
                used.extend(way_back(&reached_by, to).take(length + 1));
                used[base..].reverse();
                self.arrive(expand, to, base, row, used, next)?;
                used.truncate(base);
                if target.is_some() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Goes on from the end of a walk, whose edges are those of `used` from `base` on.
    fn arrive(
        &self,
        expand: &Expand<'a>,
        end: Node,
        base: usize,
        row: &mut Row<'a>,
        used: &mut Used,
        next: Next<'_, 'a>,
    ) -> Flow {
        if expand.knows_target && row[expand.to.slot] != Value::Node(end) {
            return Ok(());
        }
        row[expand.to.slot] = Value::Node(end);
        self.meter.work(used.len())?;
        if expand.hop.is_read {
            let edges = used[base..].iter().copied().map(Value::Edge);
            let edges = if expand.is_backward {
                Value::list(edges.rev(), &self.meter)
            } else {
                Value::list(edges, &self.meter)
            };
            row[expand.hop.variable.slot] = edges?;
        }
        next(row, used)
    }
}

fn way_back(reached_by: &FxHashMap<Node, Edge>, mut node: Node) -> impl Iterator<Item = Edge> {
    std::iter::from_fn(move || {
        let edge = *reached_by.get(&node)?;
        node = edge.other_end(node);
        Some(edge)
    })
}
