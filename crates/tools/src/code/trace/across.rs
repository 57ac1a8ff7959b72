//! Where a trace goes on beyond the proven graph: into other services, and over calls seen at run time.

use rutter_analysis::trace::{Findings, Query, Relation, TraceView};
use rutter_architecture::{Direction, Node, Step, way_to};
use rutter_locate::find_symbols;
use rutter_model::DefRef;
use rutter_workspace::text::counted;
use rutter_workspace::{Call, Result};

use super::rows::Row;
use crate::code::architecture::System;

pub(super) struct Across<'a> {
    call: &'a Call<'a>,
    system: System,
    /// Where a path ends, in any root.
    goals: Vec<Node>,
}

impl<'a> Across<'a> {
    pub(super) fn open(call: &'a Call<'a>, view: &rutter_graph::View, to: Option<&str>) -> Result<Self> {
        let system = System::for_crossing(call, view)?;
        let mut goals = Vec::new();
        for (project, member) in system.members.iter().enumerate() {
            let found = to.and_then(|to| find_symbols(&call.on(&member.project), &member.view, to).ok());
            goals.extend(found.into_iter().flatten().map(|symbol| Node { project, symbol }));
        }
        Ok(Self { call, system, goals })
    }

    pub(super) fn has_goal(&self) -> bool {
        !self.goals.is_empty()
    }

    /// The rows that only a bridge leads to. What they confirm is taken off the possible ones.
    pub(super) fn rows(&self, query: &Query<'_>, subject: usize, symbol: DefRef, found: &mut Findings) -> Vec<Row> {
        let ways: &[(Direction, Relation)] = match query.kind {
            TraceView::Callees => &[(Direction::ToCallees, Relation::Callee)],
            TraceView::Callers | TraceView::References => &[(Direction::ToCallers, Relation::Caller)],
            TraceView::Both => &[(Direction::ToCallees, Relation::Callee), (Direction::ToCallers, Relation::Caller)],
            TraceView::Impact => &[(Direction::ToCallers, Relation::Affected)],
            TraceView::Path if found.proven.is_empty() => &[(Direction::ToCallees, Relation::Step)],
            _ => &[],
        };
        let own = &self.system.members[0].view;
        let Some(symbol) = query.view.counterpart(symbol, own) else { return Vec::new() };
        let mut rows = Vec::new();
        for &(direction, relation) in ways {
            let mut starts = vec![symbol];
            if direction == Direction::ToCallers {
                starts.extend(rutter_analysis::members(own, symbol));
            }
            let mut steps = self.system.walk(self.call, &starts, direction, query.depth());
            if relation == Relation::Step {
                steps = way_to(&steps, &self.goals);
                found.possible.retain(|_| steps.is_empty());
                found.stops.retain(|_| steps.is_empty());
            } else {
                steps.retain(|step| step.has_crossed);
                let is_confirmed = |hit: DefRef| {
                    let hit = query.view.counterpart(hit, own);
                    steps.iter().any(|it| it.node.project == 0 && Some(it.node.symbol) == hit)
                };
                found.possible.retain(|hit| hit.count > 1 || !is_confirmed(hit.symbol));
            }
            rows.extend(steps.iter().map(|step| self.row(subject, relation, step)));
        }
        rows
    }

    fn row(&self, subject: usize, relation: Relation, step: &Step<'_>) -> Row {
        let mut symbol = self.system.symbol(step.node);
        let request = step.bridge.filter(|bridge| bridge.caller == step.node);
        symbol.line = request.and_then(|bridge| bridge.line).unwrap_or(symbol.line);
        let (from, link) = (self.system.symbol(step.from).qualified_name, step.bridge.map(|it| it.how.clone()));
        Row::across(symbol, subject, step.depth, relation, from).over(link, self.system.foreign_root(step.node.project))
    }
}

pub(super) fn summary(within_graph: String, kind: TraceView, rows: usize) -> String {
    match (rows, kind) {
        (0, _) => within_graph,
        (_, TraceView::Path) => format!("reaches it in {}, by request or as observed", counted(rows, "call")),
        _ => format!("{rows} by request or as observed; in the code itself, {within_graph}"),
    }
}
