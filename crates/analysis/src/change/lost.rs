//! The sites that no longer lead to a symbol which is still there: an export, an import or a supertype has gone.

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{
    Binding, BindingFlags, DefId, DefRef, Expr, FileId, Kind, Name, Outcome, RelationKind, Role, ScopeId,
};

use super::judge::{Judge, Verdict, broken, broken_if, in_doubt};
use super::sites::{base_site, named, sites_in};
use super::{Certainty, FilePair};
use crate::family::{is_type, kind_of};
use crate::languages::rules;
use crate::{ancestors, descendants, user_of};

/// A change through which values no longer have the members of some type.
#[derive(Clone)]
pub(super) struct Withdrawn {
    cause: Option<usize>,
    symbol: String,
    verdict: Verdict,
}

impl Judge<'_, '_> {
    /// Says that the change in hand takes a type's members, and those that it inherits, from some values.
    pub(super) fn withdraw(&mut self, name: &str, verdict: Verdict) {
        let withdrawn = Withdrawn { cause: self.cause, symbol: self.symbol.clone(), verdict };
        let types = self.before.definitions(name).into_iter().filter(|&it| is_type(self.before, it));
        let bases = types.flat_map(|ty| ancestors(self.before, ty)).map(|base| self.before.name(base.symbol));
        for name in bases.collect::<Vec<_>>().into_iter().chain([name]) {
            self.withdrawn.entry(name.to_owned()).or_insert_with(|| withdrawn.clone());
        }
    }

    pub(super) fn lost_supertype(&mut self, ty: DefRef, name: &str, has_new_one: bool) {
        if ancestors(self.after, ty).iter().any(|it| self.after.name(it.symbol) == name) {
            return;
        }
        let reason = format!("is no longer a subtype of {name}");

        self.withdraw(name, (if has_new_one { Certainty::ToCheck } else { Certainty::Broken }, reason.clone()));
        if !self.still_fits(ty, name) {
            self.uses_of_lessened(ty, &reason);
        }
    }

    /// A compiler may have taken a type's values for those of a supertype anywhere that it is named.
    pub(super) fn uses_of_lessened(&mut self, ty: DefRef, reason: &str) {
        if !rules(self.after, ty.file).is_typed || !self.judged.insert(("lessened", ty)) {
            return;
        }
        let family = descendants(self.after, ty).into_iter().map(|it| it.symbol).chain([ty]);
        let mut users = FxHashSet::default();
        for site in family.flat_map(|ty| self.after.references(ty)).collect::<Vec<_>>() {
            let reference = self.after.reference(site);
            if reference.role() != Role::Import
                && reference.within != DefId::NONE
                && users.insert(user_of(self.after, site))
            {
                self.flag(site, in_doubt(reason));
            }
        }
    }

    /// An implementation that stands apart from its type has gone, though the type is as it was.
    fn lost_implementations(&mut self, old: FileId) {
        for relation in self.before.relations(old).filter(|it| it.kind == RelationKind::Implements).collect::<Vec<_>>()
        {
            let both = self.comparison.successor(relation.from).zip(self.comparison.successor(relation.to));
            let Some((ty, contract)) = both.filter(|_| rules(self.before, old).has_detached_implementations) else {
                continue;
            };
            (self.cause, self.symbol) = (None, self.after.name(ty).to_owned());
            self.lost_supertype(ty, self.after.name(contract), false);
        }
    }

    pub(super) fn lost_meanings(&mut self, wanted: &[FilePair]) {
        for (old, new) in wanted.iter().filter_map(|pair| pair.old.zip(pair.new)) {
            self.hidden_imports(old, new);
            self.lost_implementations(old);
        }
        let wanted: FxHashSet<FileId> = wanted.iter().filter_map(|pair| pair.new).collect();
        let is_all_wanted = wanted.len() == self.comparison.touched.len();
        let changed = self.comparison.files.iter().filter(|pair| pair.new.is_some()).filter_map(|pair| pair.old);
        let mut files: Vec<FileId> = changed.chain(self.comparison.affected.iter().copied()).collect();
        files.sort_unstable();
        files.dedup();
        for file in files {
            let mut by_target: Vec<(DefRef, Site)> = Vec::new();
            for (site, outcome) in sites_in(self.before, file).zip(self.before.outcomes(file)) {
                let Outcome::Resolved(target, _) = outcome else { continue };
                let may_be_lost =
                    self.comparison.new_file.contains_key(&file) || self.is_lost(site) || self.is_whole_module(site);
                by_target.extend(
                    (may_be_lost && self.before.reference(site).framework.get().is_none()).then_some((target, site)),
                );
            }
            by_target.sort_unstable();
            for same in by_target.chunk_by(|a, b| a.0 == b.0) {
                let Some(target) = self.comparison.unmoved(same[0].0) else { continue };
                for site in self.comparison.carried_over(same.iter().map(|it| it.1)) {
                    let is_wanted = || {
                        let mut files = [site.file, target.file].into_iter().chain(self.module_before(site));
                        is_all_wanted || files.any(|file| wanted.contains(&file))
                    };
                    // Only the first link of a chain is to blame.
                    let is_lost = self.is_lost(site) || target.def != DefId::NONE && self.is_whole_module(site);
                    if is_lost
                        && is_wanted()
                        && !base_site(self.after, site).is_some_and(|base| self.has_lost_base(base, same[0].1))
                    {
                        self.lost(site, target);
                    }
                }
            }
        }
    }

    fn is_lost(&self, site: Site) -> bool {
        matches!(self.after.outcome(site), Outcome::Unknown | Outcome::External(_))
    }

    /// A module with no default export may stand for it, as one that assigns its exports does.
    fn is_whole_module(&self, site: Site) -> bool {
        let Outcome::Resolved(DefRef { file, def: DefId::NONE }, _) = self.after.outcome(site) else { return false };
        let is_assigned = |name: &&str| !self.after.facts(file).bindings_of(Name::new(name)).is_empty();
        self.after.reference(site).role() == Role::Import
            && self.module_before(site) == Some(file)
            && !rules(self.after, file).computed_exports.iter().any(is_assigned)
    }

    /// Where an import still leads to its target once it is private, only the language's rule of access tells.
    fn hidden_imports(&mut self, old: FileId, file: FileId) -> Option<()> {
        let is_inside = rules(self.after, file).is_inside_module?;
        let (before, facts) = (self.before.facts(old), self.after.facts(file));
        let is_exported = |it: Binding| it.flags.contains(BindingFlags::EXPORTED);
        let imports =
            facts.bindings().iter().filter(|it| it.flags.contains(BindingFlags::ALIAS) && it.scope == ScopeId::FILE);
        for import in imports {
            let name = facts.name(import.name);
            if facts.bindings_of(name).iter().any(is_exported) || !before.bindings_of(name).iter().any(is_exported) {
                continue;
            }
            let own = sites_in(self.after, file).find(|&it| self.after.reference(it).expr == import.value);
            let Some(Outcome::Resolved(target, _)) = own.map(|it| self.after.outcome(it)) else { continue };
            (self.cause, self.symbol) = (None, name.text.to_owned());
            for site in self.after.references(target) {
                let is_denied = self.module_before(site) == Some(file) && !is_inside(self.after, site.file, file);
                self.flag(site, broken(format!("is now private to {}", self.after.path(file))).filter(|_| is_denied));
            }
        }
        Some(())
    }

    fn has_lost_base(&self, base: Site, earlier: Site) -> bool {
        let was_known = |it| matches!(self.before.outcome(it), Outcome::Resolved(..));
        self.is_lost(base) && base_site(self.before, earlier).is_some_and(was_known)
    }

    fn lost(&mut self, site: Site, target: DefRef) {
        let (facts, reference) = (self.after.facts(site.file), self.after.reference(site));
        let owner = target.def.get().map_or("", |id| self.after.facts(target.file).owner_name(id));
        let is_member = !owner.is_empty()
            && super::owner(target, self.after).is_none_or(|it| kind_of(self.after, it) != Some(Kind::Module));
        (self.cause, self.symbol) = (None, facts.str(reference.name).to_owned());
        let verdict = match named(facts, reference.expr) {
            Expr::Module { .. } => self.lost_module(site, target),
            _ if is_member && reference.role() != Role::Import => {
                let Some(Withdrawn { cause, symbol, verdict: (certainty, reason) }) =
                    self.withdrawn.get(owner).cloned()
                else {
                    return;
                };
                let reason = format!("{reason}, and `{}` came with that", self.symbol);
                (self.cause, self.symbol) = (cause, symbol);
                broken_if(certainty == Certainty::Broken && self.after.outcome(site) == Outcome::Unknown, reason)
            }
            Expr::Name { name, .. } => self.lost_name(site, target, facts.str(name)),
            Expr::Member { name, .. } | Expr::Path { name, .. } => self.lost_export(site, facts.str(name)),
            _ => None,
        };
        self.flag(site, verdict);
    }

    fn lost_module(&self, site: Site, target: DefRef) -> Option<Verdict> {
        let has_moved =
            self.comparison.old_file(site.file).is_some_and(|old| self.before.path(old) != self.after.path(site.file));
        let path = self.after.path(target.file);
        match has_moved {
            true => broken(format!("no longer leads to {path}, since this file has moved")),
            false => in_doubt(format!("no longer leads to {path}")),
        }
    }

    fn lost_name(&self, site: Site, target: DefRef, name: &str) -> Option<Verdict> {
        // Its import is to blame.
        if !self.after.facts(site.file).bindings_of(Name::new(name)).is_empty() {
            return None;
        }
        let reason = format!("is no longer imported or in scope here; it is in {}", self.after.path(target.file));
        // A wildcard or the language may have the name too, and an import may have been dropped for that.
        let has = |view: &View, file, name| !view.facts(file).bindings_of(Name::new(name)).is_empty();
        let was_imported = self.comparison.old_file(site.file).is_none_or(|old| has(self.before, old, name));
        let is_open =
            was_imported || has(self.after, site.file, Binding::WILDCARD) || rules(self.after, site.file).has_includes;
        broken_if(!is_open, reason)
    }

    /// The file that stands before a site's dot, or that its import names.
    pub(super) fn module_before(&self, site: Site) -> Option<FileId> {
        let Outcome::Resolved(module, _) = self.after.outcome(base_site(self.after, site)?) else { return None };
        (module.def == DefId::NONE).then_some(module.file)
    }

    fn lost_export(&self, site: Site, name: &str) -> Option<Verdict> {
        let is_import = self.after.reference(site).role() == Role::Import;
        let module = match self.module_before(site) {
            Some(module) => module,
            _ if is_import => {
                return broken_if(self.after.outcome(site) == Outcome::Unknown, "is no longer found by this import");
            }
            _ => return None,
        };
        let (facts, path) = (self.after.facts(module), self.after.path(module));
        let is_passed_on = |it: Binding| {
            it.flags.contains(BindingFlags::ALIAS)
                && (it.flags.contains(BindingFlags::EXPORTED) || !rules(self.after, module).has_explicit_exports)
        };
        // The module still passes the name on, so its own line is to blame, or the name is now a library's.
        if facts.bindings_of(Name::new(name)).iter().any(is_passed_on) {
            return None;
        }
        let is_computed = |name: &&str| {
            facts.bindings_of(Name::new(name)).iter().any(|it| !matches!(facts.expr(it.value), Expr::Record(_)))
        };
        let has_wildcard = !facts.bindings_of(Name::new(Binding::WILDCARD)).is_empty();
        let is_open = !facts.gaps().is_empty()
            || rules(self.after, module).computed_exports.iter().any(is_computed)
            || has_wildcard && matches!(self.after.outcome(site), Outcome::External(_));
        let reason = match name == self.symbol {
            true => format!("is no longer exported by {path}"),
            false => format!("is imported as `{name}`, which {path} no longer exports"),
        };
        broken_if(!is_open, reason)
    }
}
