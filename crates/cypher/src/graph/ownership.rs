//! Which definition belongs to which: members to their types, and prototypes to their bodies.

use rutter_graph::Site;
use rutter_model::{DefFlags, DefId, DefRef, Outcome, RefId, RelationKind};

use super::Graph;

impl Graph<'_> {
    /// What a prototype stands for, if that is one definition. Anything else stands for itself.
    pub(super) fn body_of(&self, symbol: DefRef) -> DefRef {
        if !self.has_flag(symbol, DefFlags::DECLARATION) {
            return symbol;
        }
        let mut declared = self.view.relations_from(symbol);
        declared.retain(|relation| relation.kind == RelationKind::Declares);
        if let [only] = declared[..] { only.to } else { symbol }
    }

    /// The inverse of [`Graph::body_of`].
    pub(super) fn standing_for(&self, symbol: DefRef) -> Vec<DefRef> {
        let declaring = self.view.relations_to(symbol).into_iter().filter(|it| it.kind == RelationKind::Declares);
        let mut parts: Vec<DefRef> = declaring.map(|relation| relation.from).chain([symbol]).collect();
        parts.retain(|&part| self.body_of(part) == symbol);
        parts
    }

    /// The type that a member is added to from outside, or else the definition or file around it.
    pub(super) fn owner(&self, symbol: DefRef) -> DefRef {
        self.extended_type(symbol).unwrap_or(DefRef { def: self.view.def(symbol).parent, ..symbol })
    }

    /// The inverse of [`Graph::owner`].
    pub(super) fn members(&self, owner: DefRef) -> Vec<DefRef> {
        // Each file that can add to it, with a name by which that file knows it.
        let mut spellings = vec![(owner.file, self.view.name(owner))];
        if owner.def != DefId::NONE && self.view.def(owner).kind().is_type() {
            let spelling = |site: Site| (site.file, self.view.facts(site.file).str(self.view.reference(site).name));
            spellings.extend(self.view.references(owner).into_iter().map(spelling));
            spellings.sort_unstable();
            spellings.dedup();
        }
        let mut members = Vec::new();
        for (file, spelling) in spellings {
            let facts = self.view.facts(file);
            let may_belong = |&id: &DefId| {
                let def = facts.def(id);
                file == owner.file && def.parent == owner.def
                    || def.qualifier.get().is_some_and(|it| facts.str(it) == spelling)
            };
            let candidates = facts.def_ids().filter(may_belong).map(|def| DefRef { file, def });
            members.extend(candidates.filter(|&member| self.owner(member) == owner));
        }
        members.sort_unstable();
        members.dedup();
        members
    }

    /// What `T` means in `impl T` or `func (t T)`: as its last mention was resolved, or else the file's own `T`.
    fn extended_type(&self, member: DefRef) -> Option<DefRef> {
        let (file, facts) = (member.file, self.view.facts(member.file));
        let def = facts.def(member.def);
        let qualifier = facts.str(def.qualifier.get()?);
        let is_type = |&symbol: &DefRef| symbol.def != DefId::NONE && self.view.def(symbol).kind().is_type();
        let before = facts.refs().slice(..facts.refs().partition_point(|reference| reference.line <= def.line));
        let mention = before.iter().rposition(|reference| facts.str(reference.name) == qualifier);
        match mention.map(|index| self.view.outcome(Site { file, reference: RefId(index as u32) })) {
            Some(Outcome::Resolved(target, _)) if is_type(&target) => Some(target),
            _ => {
                let namesakes = facts.def_ids().filter(|&id| facts.str(facts.def(id).name) == qualifier);
                namesakes.map(|def| DefRef { file, def }).find(is_type)
            }
        }
    }
}
