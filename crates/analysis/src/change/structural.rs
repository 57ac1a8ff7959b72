//! Where a type fits another by its members, and so may stop fitting at places that name neither.

use rustc_hash::FxHashSet;
use rutter_model::{DefRef, Kind, Role};

use super::implementers::{is_duty, owner_type};
use super::judge::{Judge, in_doubt};
use crate::family::{enclosing_type, inner};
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
        sites.sort_unstable();
        let mut users = FxHashSet::default();
        for site in sites {
            let user = user_of(self.after, site);
            let owner = user.def.get().map(|id| self.after.facts(user.file).owner_name(id));
            if owner != Some(self.after.name(ty)) && users.insert(user) {
                self.flag(site, in_doubt(&reason));
            }
        }
    }

    /// The classes that had every member of an interface without saying so, where they are made near its uses.
    pub(super) fn undeclared_implementers(&mut self, duty: DefRef) {
        let rules = rules(self.after, duty.file);
        let Some(ty) = enclosing_type(self.after, duty).filter(|_| rules.is_structural && !rules.implements_unasked)
        else {
            return;
        };
        let members = |ty: DefRef| -> Vec<DefRef> {
            let lineage = ancestors(self.after, ty).into_iter().map(|it| it.symbol).chain([ty]);
            lineage.flat_map(|ty| inner(self.after, ty).map(move |def| DefRef { def, ..ty })).collect()
        };
        let mut duties = members(ty);
        duties.retain(|&it| is_duty(self.after, it) && self.comparison.predecessor(it).is_some() && it != duty);
        let Some(rarest) = duties.iter().map(|&it| self.after.definitions(self.after.name(it))).min_by_key(Vec::len)
        else {
            return;
        };
        let owners = rarest.into_iter().filter_map(|it| owner_type(self.after, it));
        let family = owners.flat_map(|ty| descendants(self.after, ty).into_iter().map(|it| it.symbol).chain([ty]));
        let mut classes: FxHashSet<DefRef> = family.filter(|&it| self.after.def(it).kind() == Kind::Class).collect();
        classes.retain(|&class| {
            let names: FxHashSet<&str> = members(class).into_iter().map(|it| self.after.name(it)).collect();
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
