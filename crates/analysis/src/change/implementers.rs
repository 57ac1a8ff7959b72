//! The subtypes and overrides that no longer fit what they inherit.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Expr, Kind, ParamFlags, Role, Scope, ScopeKind};

use super::arguments::parameters;
use super::contract::{Access, Contract, Difference};
use super::judge::{Delta, Judge, Verdict, broken, broken_if, in_doubt};
use super::{ChangeKind, Comparison, SymbolChange};
use crate::family::{constructors, enclosing_type, has_flag, inner, is_type, kind_of, subs, supers};
use crate::languages::rules;
use crate::{ancestors, descendants, user_of};

impl Judge<'_, '_> {
    pub(super) fn implementers(&mut self, change: &SymbolChange, delta: Option<&Delta<'_>>) {
        if let Some(old) = change.old.filter(|&old| self.before.def(old).kind().is_executable()) {
            for (was, _) in subs(self.before, old) {
                let Some(heir) = self.comparison.successor(was) else { continue };
                let verdict = self.stale_override(change, delta, was, heir);
                self.flag_misfit(heir, verdict);
            }
            delta.into_iter().for_each(|delta| self.unfit_override(delta));
            if matches!(change.kind, ChangeKind::Removed | ChangeKind::Renamed) {
                self.unsatisfied_interface(old);
            }
        }
        let is_withdrawn = matches!(change.kind, ChangeKind::Removed | ChangeKind::Renamed)
            || delta.is_some_and(|it| it.has(Difference::LessAccess));
        change.old.filter(|_| is_withdrawn).into_iter().for_each(|old| _ = self.lost_fit(old));
        let is_new_duty = matches!(change.kind, ChangeKind::Added | ChangeKind::Renamed | ChangeKind::Moved)
            || delta.is_some_and(|it| it.has(Difference::Abstract) || it.has(Difference::Required));
        if let Some(new) = change.new.filter(|&new| is_new_duty && is_duty(self.after, new)) {
            let mut lacking: Vec<DefRef> = self.comparison.lacking(new).values().flatten().copied().collect();
            lacking.sort_unstable();
            // What a type gains, its heirs do too.
            let is_first =
                |&ty: &DefRef| ancestors(self.after, ty).iter().all(|it| lacking.binary_search(&it.symbol).is_err());
            let first: Vec<DefRef> = lacking.iter().copied().filter(is_first).collect();
            first.into_iter().for_each(|ty| self.flag_lack(ty, new, "is required, and this type lacks it".into()));
            self.anonymous_implementers(new);
            self.undeclared_implementers(new);
        }
    }

    fn stale_override(
        &self,
        change: &SymbolChange,
        delta: Option<&Delta<'_>>,
        was: DefRef,
        heir: DefRef,
    ) -> Option<Verdict> {
        let (old, rules) = (change.old?, rules(self.after, heir.file));
        if matches!(change.kind, ChangeKind::Removed | ChangeKind::Renamed) {
            let says_so = self.has_flag(heir, DefFlags::OVERRIDE) || change.kind == ChangeKind::Renamed;
            let is_alone = ancestors(self.after, heir).is_empty() && self.after.name(heir) == self.before.name(old);
            let reason = "is no longer there for this method to override";
            return broken_if(!rules.implements_unasked, reason).filter(|_| says_so && is_alone);
        }
        let (delta, new) = (delta?, change.new?);
        if covers(arity(self.before, was), arity(self.before, old))
            && !covers(arity(self.after, heir), arity(self.after, new))
        {
            // Where methods overload, one that is not marked becomes another method.
            let is_bound =
                !rules.has_overloads || self.has_flag(heir, DefFlags::OVERRIDE) || delta.is.has(DefFlags::ABSTRACT);
            let reason = "has new parameters, and this override still has the old ones";
            return broken_if(is_bound && !rules.implements_unasked && !rules.may_ignore_arguments, reason);
        }
        if delta.differences.is_empty() && delta.is.access == delta.was.access || !self.is_header_kept(heir) {
            return None;
        }
        let own = self.contract(heir);
        let what = disagreement(&delta.is, &own).filter(|&what| disagreement(&delta.was, &own) != Some(what))?;
        in_doubt(format!("has {what}, and this override is as it was"))
    }

    /// An override that changed, and so no longer fits the method that it overrides.
    fn unfit_override(&mut self, delta: &Delta<'_>) {
        for (base, _) in supers(self.before, delta.old).into_iter().filter(|_| !delta.differences.is_empty()) {
            let Some(base) = self.comparison.successor(base).filter(|&it| self.is_header_kept(it)) else { continue };
            let contract = self.contract(base);
            let wanted = arity(self.after, base);
            let what =
                match covers(arity(self.before, delta.old), wanted) && !covers(arity(self.after, delta.new), wanted) {
                    true => Some("other parameters"),
                    false if rules(self.after, base.file).implements_unasked && has_new_receiver(delta) => {
                        Some("another receiver")
                    }
                    false => {
                        disagreement(&contract, &delta.is).filter(|&it| disagreement(&contract, &delta.was) != Some(it))
                    }
                };
            let name = self.after.facts(base.file).qualified_name(base.def);
            self.flag_misfit(
                delta.new,
                what.and_then(|what| in_doubt(format!("has {what} than {name}, which it overrides"))),
            );
        }
    }

    pub(super) fn heirs_of_closed(&mut self, symbol: DefRef) {
        let reason =
            if is_type(self.after, symbol) { "may no longer be extended" } else { "may no longer be overridden" };
        subs(self.after, symbol).into_iter().for_each(|(heir, _)| self.flag_definition(heir, broken(reason)));
    }

    /// The subtypes that relied on a constructor without parameters.
    pub(super) fn heirs_without_super_call(&mut self, constructor: DefRef) {
        let Some(ty) =
            super::owner(constructor, self.after).filter(|it| rules(self.after, it.file).has_implicit_super_call)
        else {
            return;
        };
        let all = constructors(self.after, ty);
        if all.iter().any(|&it| arity(self.after, it).0 == 0) {
            return;
        }
        let sites = all.iter().chain([&ty]).flat_map(|&it| self.after.references(it));
        let calls =
            sites.filter(|&site| self.after.reference(site).role() == Role::Call).map(|site| user_of(self.after, site));
        let callers: Vec<DefRef> = calls
            .filter(|&it| kind_of(self.after, it).is_some_and(|kind| kind == Kind::Constructor || kind.is_type()))
            .filter_map(|it| enclosing_type(self.after, it))
            .collect();
        for (heir, _) in subs(self.after, ty).into_iter().filter(|(heir, _)| !callers.contains(heir)) {
            self.flag_definition(heir, in_doubt("now needs arguments, and this subtype gives it none"));
        }
    }

    fn flag_misfit(&mut self, method: DefRef, verdict: Option<Verdict>) {
        if let Some(ty) = verdict.as_ref().and_then(|_| owner_type(self.after, method)) {
            self.uses_as_supertype(ty);
        }
        self.flag_definition(method, verdict);
    }

    fn flag_lack(&mut self, ty: DefRef, duty: DefRef, reason: String) {
        self.uses_as_supertype(ty);
        let is_certain = !rules(self.after, ty.file).implements_unasked;
        // The implementation may stand in another file than its type.
        let is_apart = |site: &Site| {
            let (facts, written) = (self.after.facts(site.file), self.after.reference(*site).expr);
            let extends = |it: Scope| it.kind() == ScopeKind::Extension && facts.str(it.path) == self.after.name(ty);
            let mut supers = facts.scopes().iter().filter(|&it| extends(it)).flat_map(|it| facts.list(it.supers));
            supers.any(|id| id == written || matches!(facts.expr(id), Expr::Apply { base, .. } if base == written))
        };
        let sites = enclosing_type(self.after, duty).map(|it| self.after.references(it)).unwrap_or_default();
        let blocks: Vec<Site> =
            sites.into_iter().filter(|&it| self.after.reference(it).role() == Role::Inherit).filter(is_apart).collect();
        match blocks.first().filter(|_| blocks.iter().all(|it| it.file != ty.file)) {
            Some(&site) => self.flag(site, broken_if(is_certain, reason)),
            None => self.flag_definition(ty, broken_if(is_certain, reason)),
        }
    }

    /// The types that needed a removed method to satisfy an interface.
    fn unsatisfied_interface(&mut self, old: DefRef) -> Option<()> {
        let required = ancestors(self.before, old).first().and_then(|it| self.comparison.successor(it.symbol))?;
        let lacking = is_duty(self.after, required).then(|| self.comparison.lacking(required))?;
        let namesakes = lacking.get(self.before.facts(old.file).owner_name(old.def))?;
        let own = enclosing_type(self.before, old).and_then(|ty| self.comparison.successor(ty));
        let ty = own.filter(|ty| namesakes.contains(ty)).or(namesakes.first().copied())?;
        self.flag_lack(
            ty,
            required,
            format!("is gone, and {} requires it", self.after.facts(required.file).owner_name(required.def)),
        );
        Some(())
    }

    /// A class without a name, or a closure, may stand for an interface. Neither is a definition.
    fn anonymous_implementers(&mut self, duty: DefRef) {
        let Some(ty) = enclosing_type(self.after, duty) else { return };
        if !rules(self.after, ty.file).has_anonymous_classes {
            return;
        }
        let (name, reason) = (self.after.name(duty), "is required, and what is made here may lack it");
        let heirs = descendants(self.after, ty).into_iter().map(|it| it.symbol);
        for contract in heirs.filter(|&it| !is_concrete(self.after, it)).chain([ty]).collect::<Vec<_>>() {
            for site in self.after.references(contract) {
                let (facts, reference) = (self.after.facts(site.file), self.after.reference(site));
                let has_it = facts.defs_named(name).any(|id| facts.def(id).parent == reference.within);
                let is_named = reference.within.get().is_some_and(|id| facts.def(id).kind().is_type());
                if !has_it && (reference.role() == Role::Call || reference.role() == Role::Inherit && !is_named) {
                    self.flag(site, in_doubt(reason));
                }
            }
        }
        let duties = inner(self.after, ty).filter(|&def| self.has_flag(DefRef { def, ..ty }, DefFlags::ABSTRACT));
        if duties.count() == 2 {
            self.closures_given_as(ty, reason);
        }
    }
}

/// A method that comes to need a pointer is no longer one of the value's.
fn has_new_receiver(delta: &Delta<'_>) -> bool {
    let is_pointer = |it: &Contract<'_>| {
        it.parameter_types.first().and_then(Option::as_ref).is_some_and(|ty| ty.shown.starts_with('*'))
    };
    is_pointer(&delta.is) && !is_pointer(&delta.was)
}

/// How an override differs from the method that it overrides, as "has ..." reads.
fn disagreement(base: &Contract<'_>, heir: &Contract<'_>) -> Option<&'static str> {
    let open = |contract: &Contract<'_>| usize::from(contract.parameters.first().is_some_and(|it| it.is_receiver()));
    let pairs = (open(base)..base.parameters.len()).zip(open(heir)..heir.parameters.len());
    let has_other_types = pairs.into_iter().any(|(theirs, own)| !base.takes_no_less(theirs, heir, own));
    let receivers = [base, heir].map(|it| it.parameters.first().filter(|it| it.is_receiver()).map(|it| it.flags));
    let results = base.ty.as_ref().zip(heir.ty.as_ref());
    let all = [
        (heir.access < base.access && heir.access != Access::Plain || base.access == Access::Private, "another access"),
        (has_other_types || matches!(receivers, [Some(a), Some(b)] if a != b), "other types of parameters"),
        (results.is_some_and(|(theirs, own)| !theirs.accepts(own)), "another result"),
        (base.has(DefFlags::ASYNC) != heir.has(DefFlags::ASYNC), "another use of async"),
        (base.has(DefFlags::STATIC) != heir.has(DefFlags::STATIC), "another use of static"),
    ];
    all.into_iter().rev().find_map(|(holds, what)| holds.then_some(what))
}

/// The type that a method belongs to, also if it is written outside it.
pub(super) fn owner_type(view: &View, method: DefRef) -> Option<DefRef> {
    enclosing_type(view, method).or_else(|| {
        let folder = |symbol: DefRef| view.path(symbol.file).rsplit_once('/').map(|(folder, _)| folder);
        let mut namesakes = view.definitions(view.facts(method.file).owner_name(method.def)).into_iter();
        namesakes.find(|&it| is_type(view, it) && folder(it) == folder(method))
    })
}

/// Whether each concrete subtype of a member's owner must have it.
pub(super) fn is_duty(view: &View, member: DefRef) -> bool {
    let def = view.def(member);
    let has_value = view.facts(member.file).str(def.signature).contains(['=', '…']);
    match (def.kind(), super::owner(member, view).map(|it| view.def(it).kind())) {
        (Kind::Field, Some(Kind::Interface)) => !def.flags.intersects(DefFlags::OPTIONAL | DefFlags::STATIC),
        (Kind::Constant | Kind::TypeAlias, Some(Kind::Trait)) => !has_value,
        (kind, _) => !kind.is_type() && def.flags.contains(DefFlags::ABSTRACT),
    }
}

impl<'a> Comparison<'a> {
    fn lacking(&self, member: DefRef) -> Rc<FxHashMap<&'a str, Vec<DefRef>>> {
        let by_name = || {
            let mut all: FxHashMap<_, Vec<DefRef>> = FxHashMap::default();
            self.types_without(member).into_iter().for_each(|ty| all.entry(self.after.name(ty)).or_default().push(ty));
            Rc::new(all)
        };
        self.lacking.borrow_mut().entry(member).or_insert_with(by_name).clone()
    }

    /// The concrete types that implemented the owner of a required member, and do not have that member.
    fn types_without(&self, member: DefRef) -> Vec<DefRef> {
        let Some(contract) = enclosing_type(self.after, member) else { return Vec::new() };
        // Where implementing is implicit, the view after no longer knows them.
        let heirs = self.predecessor(contract).map(|old| descendants(self.before, old)).unwrap_or_default();
        let is_implicit = rules(self.after, contract.file).implements_unasked;
        let is_heir = |&ty: &DefRef| is_implicit || ancestors(self.after, ty).iter().any(|it| it.symbol == contract);
        let mut types: Vec<DefRef> =
            heirs.into_iter().filter_map(|it| self.successor(it.symbol)).filter(is_heir).collect();

        let written =
            self.after.definitions(self.after.name(member)).into_iter().filter(|&it| !is_duty(self.after, it));
        let owners: FxHashSet<&str> = written.map(|it| self.after.facts(it.file).owner_name(it.def)).collect();
        let has_it = |ty: DefRef| owners.contains(self.after.name(ty));
        types.retain(|&ty| {
            is_concrete(self.after, ty)
                && !has_it(ty)
                && !ancestors(self.after, ty).iter().any(|base| has_it(base.symbol))
        });
        types
    }
}

fn is_concrete(view: &View, ty: DefRef) -> bool {
    is_type(view, ty)
        && !matches!(view.def(ty).kind(), Kind::Interface | Kind::Trait)
        && !has_flag(view, ty, DefFlags::ABSTRACT)
        && !inner(view, ty).any(|def| has_flag(view, DefRef { def, ..ty }, DefFlags::ABSTRACT))
}

/// The fewest and the most arguments that a method takes.
fn arity(view: &View, method: DefRef) -> (usize, usize) {
    let mut all = parameters(view, method);
    all.retain(|parameter| !parameter.flags.contains(ParamFlags::RECEIVER));
    let open = ParamFlags::VARIADIC | ParamFlags::KEYWORDS;
    let required = all.iter().filter(|it| !it.flags.intersects(open | ParamFlags::OPTIONAL)).count();
    (required, if all.iter().any(|it| it.flags.intersects(open)) { usize::MAX } else { all.len() })
}

fn covers(heir: (usize, usize), base: (usize, usize)) -> bool {
    heir.0 <= base.0 && heir.1 >= base.1
}
