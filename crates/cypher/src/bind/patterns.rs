//! The variables of a `MATCH`, and what of the graph it can reach.

use super::{Binder, SlotType};
use crate::syntax::{Hop, Match, Slot, Variable};
use crate::vocabulary::LabelTest;
use crate::{Error, Result};

impl Binder<'_> {
    pub(super) fn pattern(&mut self, pattern: &mut Match) -> Result<()> {
        pattern.id = self.matches;
        self.matches += 1;
        let first = self.slots.len();
        for path in &mut pattern.paths {
            path.nodes.iter_mut().try_for_each(|node| self.element(node, SlotType::Node))?;
            path.hops.iter_mut().try_for_each(|hop| self.hop(hop, first))?;
            path.variable.iter_mut().try_for_each(|variable| self.declare_new(variable, SlotType::Several))?;
        }
        pattern.introduced = (first..self.slots.len()).collect();
        pattern.conditions.iter_mut().try_for_each(|condition| self.expr(condition))?;
        self.note_scans(pattern);
        Ok(())
    }

    /// `first` is the first slot of the hop's `MATCH`.
    fn hop(&mut self, hop: &mut Hop, first: Slot) -> Result<()> {
        self.followed = self.followed.with(hop.types);
        if hop.lengths.is_some() {
            self.declare_new(&mut hop.variable, SlotType::Several)
        } else if self.find(&hop.variable.name).is_some_and(|slot| slot >= first) {
            self.declare_new(&mut hop.variable, SlotType::Edge)
        } else {
            self.element(&mut hop.variable, SlotType::Edge)
        }
    }

    /// A new variable, or one that must match what it already holds.
    fn element(&mut self, variable: &mut Variable, holds: SlotType) -> Result<()> {
        match self.find(&variable.name) {
            None => self.declare(variable, holds),
            Some(slot) if [holds, SlotType::Anything].contains(&self.slots[slot]) => self.read(variable)?,
            Some(_) => {
                let what = if holds == SlotType::Node { "a node" } else { "an edge" };
                return Err(Error::at(variable.at, format!("`{}` is not {what}; choose another name", variable.name)));
            }
        }
        Ok(())
    }

    /// A node at the end of an edge comes from the layer of that edge. Any other may come from any layer.
    fn note_scans(&mut self, pattern: &Match) {
        let mut on_edges = Vec::new();
        for path in &pattern.paths {
            for (hop, ends) in path.hops.iter().zip(path.nodes.windows(2)) {
                if hop.lengths.is_none_or(|(least, _)| least > 0) {
                    on_edges.extend(ends.iter().map(|node| node.slot));
                }
            }
        }
        let nodes = pattern.paths.iter().flat_map(|path| &path.nodes).map(|node| node.slot);
        for node in nodes.filter(|node| pattern.introduced.contains(node) && !on_edges.contains(node)) {
            self.scans.push(pattern.labels_of(node).cloned().unwrap_or_else(LabelTest::any));
        }
    }
}
