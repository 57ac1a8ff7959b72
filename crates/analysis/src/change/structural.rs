//! Where a type fits another by its members, and so may stop fitting at places that name neither.

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Kind, Role};

use super::implementers::{is_duty, owner_type};
use super::judge::{Judge, in_doubt};
use crate::family::{enclosing_type, has_ancestors, has_flag, inner};
use crate::languages::rules;
use crate::uses::{Wanted, direct_users};
use crate::{ancestors, descendants, user_of};

impl Judge<'_, '_> {
    /// A type that has lost its fit, and its heirs, are refused wherever one of their values stands for the other.
    pub(super) fn uses_as_supertype(&mut self, ty: DefRef) {
        if !rules(self.after, ty.file).is_structural || !self.judged.insert(("as supertype", ty)) {
            return;
        }
        let reason = format!("has changed what {} can stand for", self.after.name(ty));
        let holders = self.holders(ty, 0);
        let is_heir = |&(_, named): &(_, DefRef)| named == ty || self.after.def(named).kind() != Kind::TypeAlias;
        let mut sites: Vec<_> = holders.sites.iter().copied().filter(is_heir).map(|(site, _)| site).collect();
        let variables = sites
            .iter()
            .filter_map(|&site| Some(DefRef { file: site.file, def: self.after.reference(site).within.get()? }));
        let variables = variables.filter(|&it| matches!(self.after.def(it).kind(), Kind::Variable | Kind::Constant));
        let functions = holders.gives.iter().copied().filter(|&it| self.after.def(it).kind() == Kind::Function);
        let givers: FxHashSet<DefRef> = variables.chain(functions).collect();
        sites.extend(givers.into_iter().flat_map(|it| direct_users(self.after, it, Wanted::Calls)).map(|it| it.site));

        for site in sites {
            let user = user_of(self.after, site);
            let owner = user.def.get().map(|id| self.after.facts(user.file).owner_name(id));
            if owner != Some(self.after.name(ty)) {
                self.flag(site, in_doubt(&reason));
            }
        }
    }

    /// A member that is gone or hidden, by which its type may have fitted an interface.
    pub(super) fn lost_fit(&mut self, old: DefRef) -> Option<()> {
        let (rules, name) = (rules(self.before, old.file), self.before.name(old));
        let was =
            owner_type(self.before, old).filter(|&it| it != old && self.before.def(it).kind() != Kind::Interface)?;
        let ty = self.comparison.successor(was)?;
        let after = self.after;
        let is_open = |&it: &DefRef| after.name(it) == name && has_flag(after, it, DefFlags::PUBLIC);
        if rules.has_detached_implementations
            && has_flag(self.before, old, DefFlags::OVERRIDE)
            && !has_ancestors(self.before, old)
        {
            let is_kept = self.after.definitions(name).into_iter().any(|it| owner_type(self.after, it) == Some(ty));
            if !is_kept {
                self.uses_of_lessened(
                    ty,
                    &format!("is gone, and with it what it made {} implement", self.after.name(ty)),
                );
            }
        }
        if !rules.is_structural || rules.implements_unasked {
            return None;
        }
        let had: FxHashSet<&str> = members(self.before, was).into_iter().map(|it| self.before.name(it)).collect();
        let duties = self.after.definitions(name).into_iter().filter(|&it| is_duty(self.after, it));
        // One name alone is shared by chance.
        let bases: Vec<DefRef> = ancestors(self.after, ty).iter().map(|it| it.symbol).collect();
        let contracts = duties.filter_map(|it| enclosing_type(self.after, it)).map(|it| (it, members(self.after, it)));
        let mut contracts = contracts.filter(|(it, all)| all.len() > 1 || bases.contains(it)).map(|(_, all)| all);
        let is_inherited = members(self.after, ty).iter().any(|it| is_open(it) && !is_duty(self.after, *it))
            && self.comparison.successor(old).is_none();
        if !is_inherited
            && contracts.any(|all| all.iter().all(|&it| !is_duty(self.after, it) || had.contains(self.after.name(it))))
        {
            self.uses_as_supertype(ty);
        }
        Some(())
    }

    /// Whether a type still has every member of one that it no longer says it inherits, which is all that counts.
    pub(super) fn still_fits(&self, ty: DefRef, name: &str) -> bool {
        let Some(old) = self.comparison.predecessor(ty).filter(|_| rules(self.after, ty.file).is_structural) else {
            return false;
        };
        let base = ancestors(self.before, old).into_iter().find(|it| self.before.name(it.symbol) == name);
        let own: FxHashSet<&str> = members(self.after, ty).into_iter().map(|it| self.after.name(it)).collect();
        base.is_some_and(|base| members(self.before, base.symbol).iter().all(|&it| own.contains(self.before.name(it))))
    }

    /// The classes that had every member of an interface without saying so, where they are made near its uses.
    pub(super) fn undeclared_implementers(&mut self, duty: DefRef) {
        let rules = rules(self.after, duty.file);
        let Some(ty) = enclosing_type(self.after, duty).filter(|_| rules.is_structural && !rules.implements_unasked)
        else {
            return;
        };
        let mut duties = members(self.after, ty);
        duties.retain(|&it| is_duty(self.after, it) && self.comparison.predecessor(it).is_some() && it != duty);
        let Some(rarest) = duties.iter().map(|&it| self.after.definitions(self.after.name(it))).min_by_key(Vec::len)
        else {
            return;
        };
        let owners = rarest.into_iter().filter_map(|it| owner_type(self.after, it));
        let family = owners.flat_map(|ty| descendants(self.after, ty).into_iter().map(|it| it.symbol).chain([ty]));
        let mut classes: FxHashSet<DefRef> = family.filter(|&it| self.after.def(it).kind() == Kind::Class).collect();
        classes.retain(|&class| {
            let names: FxHashSet<&str> = members(self.after, class).into_iter().map(|it| self.after.name(it)).collect();
            !names.contains(self.after.name(duty)) && duties.iter().all(|&it| names.contains(self.after.name(it)))
        });
        if classes.is_empty() {
            return;
        }
        let holders = self.holders(ty, 0);
        let near = self.files_near(&holders);
        for found in
            classes.into_iter().flat_map(|class| direct_users(self.after, class, Wanted::Calls)).collect::<Vec<_>>()
        {
            let reason =
                format!("is required, and {} lacks it, if that stands for one here", self.after.name(found.used));
            self.flag(
                found.site,
                in_doubt(reason).filter(|_| found.role == Role::Call && near.contains(&found.site.file)),
            );
        }
    }
}

/// Its own, and those that it inherits.
fn members(view: &View, ty: DefRef) -> Vec<DefRef> {
    let lineage = ancestors(view, ty).into_iter().map(|it| it.symbol).chain([ty]);
    let own = |ty: DefRef| {
        inner(view, ty).map(move |def| DefRef { def, ..ty }).filter(move |&it| view.def(it).parent == ty.def)
    };
    lineage.flat_map(own).collect()
}
