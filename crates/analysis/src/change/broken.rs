//! The places that a change leaves wrong. Each was right before the change, by a proven edge.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefId, DefRef, Expr, ExprId, Facts, FileId, Kind, Outcome, RefId, Role};

use super::arguments::{Arguments, parameters};
use super::{Certainty, ChangeKind, Comparison, Flagged, SymbolChange};
use crate::family::{constructors, has_flag, is_type, kind_of};
use crate::uses::{Wanted, direct_users};
use crate::{Readings, ancestors, with_body};

impl<'a> Comparison<'a> {
    /// What `changes` leave wrong or in doubt.
    pub fn flagged(&self, changes: &[SymbolChange], _readings: &Readings<'_>) -> Vec<Flagged> {
        let mut all = Vec::new();
        for (cause, change) in changes.iter().enumerate() {
            let symbol = match (change.old, change.new) {
                (Some(old), _) => self.before.facts(old.file).qualified_name(old.def),
                (_, new) => new.map(|new| self.after.facts(new.file).qualified_name(new.def)).unwrap_or_default(),
            };
            let at_site = |(site, reason)| Flagged::at(self.after, site, Certainty::Broken, symbol.clone(), reason);
            let at_definition = |(within, reason): (DefRef, String)| {
                Flagged::within(within, self.after.def(within).line, Certainty::Broken, symbol.clone(), reason)
            };
            let sites = self.dangling_uses(change).into_iter().chain(self.refused_calls(change)).map(at_site);
            let found = sites.chain(self.incomplete_implementers(change).into_iter().map(at_definition));
            all.extend(found.map(|it| Flagged { cause: Some(cause), ..it }));
        }
        all
    }

    /// The imports that led to a file which is now gone or elsewhere.
    pub fn stale_imports(&self, old: FileId) -> Vec<Site> {
        let sites = self.still_written(DefRef { file: old, def: DefId::NONE });
        sites.into_iter().filter(|&site| !matches!(self.after.outcome(site), Outcome::Resolved(..))).collect()
    }

    /// The sites of the view after that are written as those were which meant `old`.
    fn still_written(&self, old: DefRef) -> Vec<Site> {
        let (mut sites, mut seen) = (Vec::new(), FxHashSet::default());
        for site in direct_users(self.before, old, Wanted::Everything).into_iter().map(|found| found.site) {
            match self.new_file.get(&site.file) {
                None => sites.push(site),
                Some(&Some(file)) => {
                    let written = spelling(self.before, site);
                    if seen.insert((file, written.clone())) {
                        sites.extend(self.spellings_in(file).get(&written).into_iter().flatten());
                    }
                }
                Some(None) => {}
            }
        }
        sites
    }

    fn spellings_in(&self, file: FileId) -> Rc<FxHashMap<(String, &'a str), Vec<Site>>> {
        let index = || {
            let mut all: FxHashMap<_, Vec<Site>> = FxHashMap::default();
            for site in (0..self.after.facts(file).refs().len() as u32).map(|at| Site { file, reference: RefId(at) }) {
                all.entry(spelling(self.after, site)).or_default().push(site);
            }
            Rc::new(all)
        };
        self.spellings.borrow_mut().entry(file).or_insert_with(index).clone()
    }

    fn dangling_uses(&self, change: &SymbolChange) -> Vec<(Site, String)> {
        let Some(old) = change.old else { return Vec::new() };
        let reason = match (change.kind, change.new) {
            (ChangeKind::Removed, _) => "is gone".to_owned(),
            (ChangeKind::Renamed, Some(new)) => format!("is now called {}", self.after.name(new)),
            (ChangeKind::Moved, Some(new)) => format!("has moved to {}", self.after.path(new.file)),
            _ => return Vec::new(),
        };
        // What only declared a function, or replaced a library's, leaves the function behind.
        if with_body(self.before, old) != old {
            return Vec::new();
        }
        let was_body = !has_flag(self.before, old, DefFlags::DECLARATION);
        let is_constructor = self.before.def(old).kind() == Kind::Constructor;
        let leads_nowhere = |&site: &Site| match self.after.outcome(site) {
            Outcome::Unknown => true,
            Outcome::External(_) | Outcome::Local => !has_flag(self.before, old, DefFlags::OVERRIDE),
            Outcome::Resolved(now, _) if is_constructor && is_type(self.after, now) => {
                self.refuses_arguments(now, site)
            }
            Outcome::Resolved(now, _) => was_body && self.is_bodiless(now) || self.refuses(&[now], old, site).is_some(),
            Outcome::OneOf(now) => self.refuses(&now, old, site).is_some(),
        };
        let mut sites = self.still_written(old);
        sites.retain(leads_nowhere);
        sites.extend(self.new_imports(old));
        sites.into_iter().map(|site| (site, reason.clone())).collect()
    }

    /// Imports that the change itself adds of a name that it also takes away.
    fn new_imports(&self, old: DefRef) -> Vec<Site> {
        let name = self.before.name(old);
        if self.before.def(old).parent.get().is_some() || !self.after.definitions(name).is_empty() {
            return Vec::new();
        }
        let is_stale =
            |site: &Site| self.after.reference(*site).role() == Role::Import && self.touched.contains(&site.file);
        self.after.unresolved(name).into_iter().filter(is_stale).collect()
    }

    fn is_bodiless(&self, symbol: DefRef) -> bool {
        has_flag(self.after, symbol, DefFlags::DECLARATION)
            && !has_flag(self.after, symbol, DefFlags::ABSTRACT)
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

    /// Why none of `now` takes the arguments at a site, which `old` did take.
    fn refuses(&self, now: &[DefRef], old: DefRef, site: Site) -> Option<String> {
        let arguments = Arguments::at(self.after, site).filter(|it| it.mismatch(self.before, old).is_none())?;
        let mismatch = |&symbol: &DefRef| {
            let is_callable =
                kind_of(self.after, symbol).is_some_and(|kind| kind.is_callable() || kind == Kind::Variant);
            let has_signature = is_callable && self.after.def(symbol).scope.get().is_some();
            let is_primary = is_type(self.after, symbol) && self.successor(old) == Some(symbol);
            if has_signature || is_primary { arguments.mismatch(self.after, symbol) } else { None }
        };
        now.iter().map(mismatch).collect::<Option<Vec<_>>>()?.pop().map(|it| it.since_change())
    }

    fn refused_calls(&self, change: &SymbolChange) -> Vec<(Site, String)> {
        let (Some(old), Some(new)) = (change.old, change.new) else { return Vec::new() };
        if parameters(self.before, old) == parameters(self.after, new) {
            return Vec::new();
        }
        let (old, new) = (with_body(self.before, old), with_body(self.after, new));
        let mut sites = self.still_written(old);
        sites.extend(direct_users(self.after, new, Wanted::Calls).into_iter().map(|it| it.site));
        let refusal = |site: Site| {
            let now = match self.after.outcome(site) {
                Outcome::Resolved(now, _) if self.stands_in_for(now, new) => vec![new],
                Outcome::Resolved(now, _) => vec![now],
                Outcome::OneOf(now) => now.into(),
                Outcome::Unknown | Outcome::External(_) | Outcome::Local => vec![new],
            };
            Some((site, self.refuses(&now, old, site)?))
        };
        sites.into_iter().filter(|&site| self.after.reference(site).role() == Role::Call).filter_map(refusal).collect()
    }

    /// Whether a call leads to `now` only because `function` is not to be had: to its type, or to its old prototype.
    fn stands_in_for(&self, now: DefRef, function: DefRef) -> bool {
        let makes_it = || {
            let mut types = ancestors(self.after, now).into_iter().map(|parent| parent.symbol).chain([now]);
            types.any(|ty| constructors(self.after, ty) == [function])
        };
        (is_type(self.after, now) && makes_it()) || self.is_bodiless(now)
    }
}

/// A site's receiver and name, as far as they are plain names: `self.store` and `save`.
fn spelling(view: &View, site: Site) -> (String, &str) {
    let (facts, reference) = (view.facts(site.file), view.reference(site));
    (spell(facts, reference.expr), facts.str(reference.name))
}

fn spell(facts: Facts<'_>, mut id: ExprId) -> String {
    let mut parts = String::new();
    loop {
        id = match facts.expr(id) {
            Expr::Call { callee: base, .. }
            | Expr::New { ty: base, .. }
            | Expr::Apply { base, .. }
            | Expr::Index { base, .. } => base,
            Expr::Member { base, name } | Expr::Path { base, name } => {
                parts.extend([facts.str(name), "."]);
                base
            }
            Expr::Name { name, .. } | Expr::Module { specifier: name, .. } => return parts + facts.str(name),
            Expr::This(scope) | Expr::Super(scope) => {
                let method = facts.scope_chain(scope).find_map(|outer| facts.scope(outer).def.get());
                return parts + method.map_or("", |method| facts.owner_name(method));
            }
            _ => return parts,
        };
    }
}
