//! The edges that the changed files gained and lost.

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefId, DefRef, FileId, Outcome, RefId, Role};

use super::{Comparison, FilePair};
use crate::user_of;

/// An added edge is between symbols of the view after, and a removed one between those of the view before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeChange {
    pub is_added: bool,
    pub role: Role,
    pub from: DefRef,
    pub to: DefRef,
}

type Edge = (DefRef, Role, DefRef);

impl Comparison<'_> {
    /// `files` are some or all of those that were compared.
    pub fn edges(&self, files: &[FilePair]) -> Vec<EdgeChange> {
        let mut old = edges_of(self.before, files.iter().filter_map(|pair| pair.old));
        // Other files lose their edges to what is gone.
        let lost = files.iter().filter_map(|pair| pair.old).flat_map(|file| self.before.references_into(file));
        let mut users: Vec<FileId> =
            lost.filter(|&(_, to)| self.successor(to).is_none()).map(|(site, _)| site.file).collect();
        users.retain(|file| self.is_text_kept(*file));
        users.sort_by(|&a, &b| self.before.path_order(a, b));
        users.dedup();
        old.extend(
            edges_of(self.before, users.into_iter()).into_iter().filter(|edge| self.successor(edge.2).is_none()),
        );
        let new = edges_of(self.after, files.iter().filter_map(|pair| pair.new));
        let carried = |&(from, role, to): &Edge| Some((self.successor(from)?, role, self.successor(to)?));
        let kept: FxHashSet<Edge> = old.iter().filter_map(carried).collect();
        let present: FxHashSet<Edge> = new.iter().copied().collect();
        let change = |is_added| move |&(from, role, to): &Edge| EdgeChange { is_added, role, from, to };
        let removed = old.iter().filter(|edge| !carried(edge).is_some_and(|edge| present.contains(&edge)));
        new.iter().filter(|edge| !kept.contains(edge)).map(change(true)).chain(removed.map(change(false))).collect()
    }
}

/// The distinct proven edges that start in these files, in source order. A local function counts as the one around it.
fn edges_of(view: &View, files: impl Iterator<Item = FileId>) -> Vec<Edge> {
    let outermost = |symbol: DefRef| {
        let facts = view.facts(symbol.file);
        let def = facts.def_chain(symbol.def).find(|&id| !facts.def(id).flags.contains(DefFlags::LOCAL));
        DefRef { def: def.unwrap_or(DefId::NONE), ..symbol }
    };
    let (mut edges, mut seen) = (Vec::new(), FxHashSet::default());
    for file in files {
        for (index, outcome) in (0..).zip(view.outcomes(file)) {
            let (site, Outcome::Resolved(to, _)) = (Site { file, reference: RefId(index) }, outcome) else { continue };
            let edge = (outermost(user_of(view, site)), view.reference(site).role(), to);
            if outermost(to) == to && seen.insert(edge) {
                edges.push(edge);
            }
        }
    }
    edges
}
