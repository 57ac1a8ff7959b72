//! `EXPLAIN`: the steps of each `MATCH`, in words.

use super::{Row, Run};
use crate::Result;
use crate::graph::Lookup;
use crate::plan::{Action, Expand, Start};
use crate::syntax::{Clause, Direction, Union, Variable};
use crate::value::Value;

impl<'a> Run<'a> {
    pub(super) fn explain(&self, union: &'a Union, row: &mut Row<'a>) -> Result<Vec<Value<'a>>> {
        let mut lines = Vec::new();
        for clause in union.parts.iter().flatten() {
            let Clause::Match(pattern) = clause else { continue };
            lines.extend(self.plan(pattern, row).iter().filter_map(|step| match &step.action {
                Action::Start(start) => Some(describe_start(start)),
                Action::Expand(expand) => Some(describe_expand(expand)),
                Action::Begin | Action::Name(..) => None,
            }));
        }
        lines.into_iter().map(|line| Value::text(line, &self.meter)).collect()
    }
}

fn shown(node: &Variable) -> String {
    format!("({})", if node.is_named() { &node.name } else { "" })
}

fn describe_start(start: &Start<'_>) -> String {
    let mut ways: Vec<String> = Vec::new();
    for seek in &start.seeks {
        ways.push(format!("{}{}", seek.index.property(), if seek.lookup == Lookup::Prefix { " prefix" } else { "" }));
    }
    ways.dedup();
    let node = shown(start.node);
    if ways.is_empty() { format!("scan {node}") } else { format!("find {node} by {}", ways.join(" or ")) }
}

fn describe_expand(expand: &Expand<'_>) -> String {
    let arrow = match expand.direction() {
        Direction::Out => "-->",
        Direction::In => "<--",
        Direction::Both => "--",
    };
    let manner = match expand.hop.lengths {
        None => "",
        Some(_) if expand.is_breadth_first => ", each node once",
        Some(_) => ", every path",
    };
    format!("follow {}{arrow}{}{manner}", shown(expand.from), shown(expand.to))
}
