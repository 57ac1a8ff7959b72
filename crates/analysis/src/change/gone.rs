//! The uses of a symbol that is gone, renamed or elsewhere.

use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Kind, Outcome, Role};

use super::arguments::{Arguments, parameters};
use super::judge::{Judge, Verdict, broken, broken_if, in_doubt};
use super::{ChangeKind, SymbolChange};
use crate::family::{constructors, has_flag, is_type, kind_of};
use crate::uses::{Wanted, direct_users};
use crate::{ancestors, possible_users, with_body};

/// None for a symbol that is still where it was, by the same name.
pub(super) fn fate(after: &View, change: &SymbolChange) -> Option<String> {
    match (change.kind, change.new) {
        (ChangeKind::Removed, _) => Some("is gone".to_owned()),
        (ChangeKind::Renamed, Some(new)) => Some(format!("is now called {}", after.name(new))),
        (ChangeKind::Moved, Some(new)) => Some(format!("has moved to {}", after.path(new.file))),
        _ => None,
    }
}

impl Judge<'_, '_> {
    pub(super) fn dangling_uses(&mut self, change: &SymbolChange) {
        let Some(old) = change.old else { return };
        let Some(reason) = fate(self.after, change) else { return };
        // What only declared a function leaves the function behind.
        if with_body(self.before, old) != old {
            return self.calls_of_lost_signature(change, old);
        }
        self.writes_without_setter(change, old);
        for site in self.comparison.still_written(old) {
            let verdict = self.dangling(change, old, site, &reason);
            self.flag(site, verdict);
        }
        self.new_imports(old).into_iter().for_each(|site| self.flag(site, broken(&reason)));
        // A framework says nothing of a name that it does not find.
        for site in direct_users(self.before, old, Wanted::Everything).into_iter().map(|found| found.site) {
            if self.comparison.is_text_kept(site.file) && self.comparison.in_same_text(site).is_none() {
                self.flag_line(site.file, self.before.reference(site).line, in_doubt(&reason));
            }
        }

        if change.kind != ChangeKind::Moved && !self.is_inherited(old) {
            let sites = self.possible_sites(old).into_iter().map(|site| (site, reason.clone())).collect();
            let owner = super::owner(old, self.before).and_then(|owner| self.comparison.successor(owner));
            self.flag_possible(change.new.or(owner), sites);
        }
    }

    /// Whether what a member overrode is still there to serve in its place.
    pub(super) fn is_inherited(&self, old: DefRef) -> bool {
        !is_type(self.before, old)
            && ancestors(self.before, old).iter().any(|it| self.comparison.unmoved(it.symbol).is_some())
    }

    /// The sites that may have meant `old` itself, and of which no more is known now.
    pub(super) fn possible_sites(&self, old: DefRef) -> Vec<Site> {
        let found = possible_users(self.before, old, Wanted::Everything).into_iter().filter(|it| it.via.is_none());
        let mut sites = self.comparison.carried_over(found.map(|it| it.site));
        let is_callable = self.before.def(old).kind().is_callable();
        let fitted = |site| Arguments::at(self.after, site).is_none_or(|it| it.mismatch(self.before, old).is_none());
        sites.retain(|&site| !matches!(self.after.outcome(site), Outcome::Local) && (!is_callable || fitted(site)));
        sites
    }

    fn dangling(&self, change: &SymbolChange, old: DefRef, site: Site, reason: &str) -> Option<Verdict> {
        let was = self.before.def(old);
        match self.after.outcome(site) {
            Outcome::Unknown => broken(reason),
            // What replaced a library's method leaves that behind.
            Outcome::External(_) | Outcome::Local if was.flags.contains(DefFlags::OVERRIDE) => None,
            // An operator may have a meaning of the language's own to fall back on.
            Outcome::External(_) | Outcome::Local => broken_if(!self.after.reference(site).is_implicit(), reason),
            Outcome::Resolved(now, _) if was.kind() == Kind::Constructor && is_type(self.after, now) => {
                self.refuses_arguments(now, site).then(|| broken(reason))?
            }
            Outcome::Resolved(now, _) if !was.flags.contains(DefFlags::DECLARATION) && self.is_bodiless(now) => {
                broken(reason)
            }
            Outcome::Resolved(now, _) if self.refuses(&[now], old, site).is_some() => broken(reason),
            Outcome::Resolved(now, _) if Some(now) != change.new => self.served_by_other(old, now, site, reason),
            Outcome::Resolved(..) => None,
            Outcome::OneOf(now) => self.refuses(&now, old, site).and(broken(reason)),
        }
    }

    /// An overload or an inherited method now serves a site, and may offer less.
    fn served_by_other(&self, old: DefRef, now: DefRef, site: Site, reason: &str) -> Option<Verdict> {
        kind_of(self.after, now)?;
        if self.has_flag(now, DefFlags::ABSTRACT) && !has_flag(self.before, old, DefFlags::ABSTRACT) {
            return in_doubt(format!("{reason}, and only an abstract method is left"));
        }
        let (_, why) = self.judge_use(&self.delta(old, now), site)?;
        in_doubt(format!("{reason}, and what serves in its place {why}"))
    }

    /// A write leads to a property's getter, which is still there.
    fn writes_without_setter(&mut self, change: &SymbolChange, old: DefRef) {
        let is_setter = |view, it| {
            kind_of(view, it) == Some(Kind::Property) && parameters(view, it).iter().any(|it| !it.is_receiver())
        };
        let owner = super::owner(old, self.before).and_then(|it| self.comparison.successor(it));
        if change.kind != ChangeKind::Removed || !is_setter(self.before, old) || owner.is_none() {
            return;
        }
        let mut rest = self.after.definitions(self.before.name(old));
        rest.retain(|&it| super::owner(it, self.after) == owner);
        if rest.iter().all(|&it| kind_of(self.after, it) == Some(Kind::Property) && !is_setter(self.after, it)) {
            for site in rest.into_iter().flat_map(|getter| self.after.references(getter)).collect::<Vec<_>>() {
                self.flag(site, broken("can no longer be assigned").filter(|_| self.after.reference(site).is_write()));
            }
        }
    }

    fn calls_of_lost_signature(&mut self, change: &SymbolChange, old: DefRef) {
        let body = with_body(self.before, old);
        if change.kind != ChangeKind::Removed || self.comparison.successor(body).is_none() {
            return;
        }
        for site in self.comparison.still_written(body) {
            if Arguments::at(self.after, site).is_some_and(|it| it.suits(&parameters(self.before, old), true)) {
                self.flag(site, in_doubt("has lost a signature that this call may rest on"));
            }
        }
    }

    /// Imports that the change itself adds of a name that it also takes away.
    fn new_imports(&self, old: DefRef) -> Vec<Site> {
        let name = self.before.name(old);
        if self.before.def(old).parent.get().is_some() || !self.after.definitions(name).is_empty() {
            return Vec::new();
        }
        let is_stale = |site: &Site| {
            self.after.reference(*site).role() == Role::Import && self.comparison.touched.contains(&site.file)
        };
        self.after.unresolved(name).into_iter().filter(is_stale).collect()
    }

    pub(super) fn is_bodiless(&self, symbol: DefRef) -> bool {
        self.has_flag(symbol, DefFlags::DECLARATION)
            && !self.has_flag(symbol, DefFlags::ABSTRACT)
            && self.after.relations_from(symbol).is_empty()
    }

    /// Whether a site passes arguments to a type that has no constructor at all.
    fn refuses_arguments(&self, ty: DefRef, site: Site) -> bool {
        let (facts, def) = (self.after.facts(ty.file), self.after.def(ty));
        let has_parents = def.scope.get().is_some_and(|scope| facts.scope(scope).supers.len > 0);
        let may_have_one =
            has_parents || def.flags.contains(DefFlags::DECORATED) || !parameters(self.after, ty).is_empty();
        !may_have_one
            && constructors(self.after, ty).is_empty()
            && Arguments::at(self.after, site).is_some_and(|it| !it.is_empty())
    }
}
