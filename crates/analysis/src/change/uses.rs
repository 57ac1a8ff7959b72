//! The uses of a symbol that is still there, with another contract.

use rustc_hash::FxHashSet;
use rutter_graph::Site;
use rutter_model::{BindingFlags, DefFlags, DefRef, Expr, Kind, Outcome, Role};

use super::Certainty;
use super::arguments::is_on_type;
use super::contract::Difference;
use super::judge::{Delta, Judge, Verdict, broken, broken_if, in_doubt};
use super::sites::named;
use crate::access::{Reach, reach};
use crate::family::{ancestors, constructors, is_type, kind_of, with_prototypes};
use crate::languages::rules;
use crate::uses::{Wanted, direct_users, receiver};
use crate::{user_of, with_body};

impl Judge<'_, '_> {
    pub(super) fn uses(&mut self, delta: &Delta<'_>) {
        let (old, new) = (with_body(self.before, delta.old), with_body(self.after, delta.new));
        let mut sites = self.comparison.still_written(old);
        sites.extend(direct_users(self.after, new, Wanted::Everything).into_iter().map(|it| it.site));
        sites.sort_unstable();
        sites.dedup();
        let mut results = Vec::new();
        for site in sites {
            let verdict = match self.after.outcome(site) {
                Outcome::Resolved(now, _) if !self.stands_for(now, new) => self.led_elsewhere(delta, &[now], site),
                Outcome::OneOf(now) => self.led_elsewhere(delta, &now, site),
                _ => self.judge_use(delta, site),
            };
            results.extend((verdict.is_some() && delta.has(Difference::Type)).then_some(site));
            self.flag(site, verdict);
        }
        // Of a name that is only read, too little says that it is a function's.
        let is_callable = delta.is.kind.is_callable();
        let possible = self
            .possible_sites(old)
            .into_iter()
            .filter(|&it| !is_callable || self.after.reference(it).role() == Role::Call);
        let possible = possible.filter_map(|site| Some((site, self.judge_use(delta, site)?.1)));
        self.flag_possible(Some(new), possible.collect());
        for difference in &delta.differences {
            match difference {
                Difference::Type => self.follow_type(delta, results.clone()),
                Difference::LostSupertype(name) => {
                    let has_new_one = delta.is.supertypes.iter().any(|it| !delta.was.supertypes.contains(it));
                    self.lost_supertype(delta.new, name, has_new_one);
                }
                Difference::Closed => self.heirs_of_closed(delta.new),
                Difference::Parameters if delta.is.kind == Kind::Constructor => {
                    self.heirs_without_super_call(delta.new)
                }
                _ => {}
            }
        }
    }

    /// Whether a site leads to `now` for want of `function`, or as another name for it: to its type, or its prototype.
    fn stands_for(&self, now: DefRef, function: DefRef) -> bool {
        let makes_it = || {
            let mut types = ancestors(self.after, now).into_iter().map(|parent| parent.symbol).chain([now]);
            types.any(|ty| constructors(self.after, ty) == [function])
        };
        with_prototypes(self.after, function).contains(&now)
            || is_type(self.after, now) && makes_it()
            || constructors(self.after, function).contains(&now)
            || self.is_bodiless(now)
    }

    /// A site that meant the symbol now leads to some of its overloads.
    fn led_elsewhere(&self, delta: &Delta<'_>, now: &[DefRef], site: Site) -> Option<Verdict> {
        if let Some(reason) = self.refuses(now, with_body(self.before, delta.old), site) {
            return broken(reason);
        }
        let is_namesake =
            |it: &DefRef| kind_of(self.after, *it).is_some() && self.after.name(*it) == self.after.name(delta.new);
        let verdicts =
            now.iter().copied().filter(is_namesake).map(|it| self.judge_use(&self.delta(delta.old, it), site));
        verdicts.collect::<Option<Vec<_>>>()?.pop()?;
        in_doubt(self.judge_use(delta, site)?.1)
    }

    /// The gravest of what the differences do to one site.
    pub(super) fn judge_use(&self, delta: &Delta<'_>, site: Site) -> Option<Verdict> {
        let (reference, rules) = (self.after.reference(site), rules(self.after, site.file));
        let role = reference.role();
        // A framework fits what it passes to what a function asks for.
        let is_written = reference.framework.get().is_none() && role != Role::Import;
        let judge = |difference: &Difference| match difference {
            Difference::LessAccess => self.judge_access(delta, site),
            _ if !is_written => None,
            Difference::Kind => in_doubt(format!("is now a {}", delta.is.kind.as_str())),
            Difference::Parameters if delta.is.kind.is_type() && role != Role::Call => None,
            Difference::Parameters => self.judge_arguments(delta, site),
            Difference::Type => self.judge_value(delta, site),
            Difference::Async => self.judge_async(delta, site),
            Difference::Static => self.judge_static(delta, site),
            Difference::Readonly if reference.is_write() => {
                let user = user_of(self.after, site);
                let is_constructor =
                    kind_of(self.after, user).is_none_or(|kind| !kind.is_executable() || kind == Kind::Constructor);
                let is_own = is_constructor && site.file == delta.new.file;
                // A frozen record refuses as it runs.
                let is_frozen = super::owner(delta.new, self.after)
                    .is_some_and(|it| super::records::parameters(self.after, it).is_some());
                broken_if(!is_own && (rules.is_typed || is_frozen), "can no longer be assigned")
            }
            Difference::Abstract if role == Role::Call && delta.is.kind.is_type() => {
                broken_if(!rules.has_anonymous_classes, "is now abstract")
            }
            Difference::Abstract if matches!(receiver(self.after, site), Expr::Super(_)) => {
                broken_if(rules.is_typed, "is now abstract")
            }
            Difference::Optional if !reference.is_write() && self.is_in_interface(delta.new) => {
                in_doubt("may now be absent")
            }
            Difference::TypeParameters if role != Role::Value && rules.is_typed => {
                in_doubt("has other type parameters")
            }
            Difference::Condition(name) if role == Role::Call => in_doubt(format!("now has `{name}` in its signature")),
            _ => None,
        };
        delta.differences.iter().filter_map(judge).min_by_key(|(certainty, _)| *certainty)
    }

    fn is_in_interface(&self, member: DefRef) -> bool {
        super::owner(member, self.after).is_some_and(|owner| self.after.def(owner).kind() == Kind::Interface)
    }

    fn judge_access(&self, delta: &Delta<'_>, site: Site) -> Option<Verdict> {
        let body = with_body(self.after, delta.new);
        let (facts, reference) = (self.after.facts(site.file), self.after.reference(site));
        let is_imported = reference.role() != Role::Import
            && matches!(named(facts, reference.expr), Expr::Name { name, .. } if facts.bindings_named(name).iter().any(|it| it.flags.contains(BindingFlags::ALIAS)));
        match reach(self.after, site, delta.new) {
            // Its import is to blame.
            Reach::Denied(_) | Reach::InDoubt(_) if is_imported => None,
            // A name that is given as a string or a symbol gets round the rule, on purpose.
            Reach::Denied(_) | Reach::InDoubt(_)
                if self.detailed(site).is_some_and(|(reading, id)| reading.is_quoted(id)) =>
            {
                None
            }
            // A module that passes the name on is refused first.
            Reach::Denied(word) => {
                broken_if(self.module_before(site).is_none_or(|it| it == delta.new.file), format!("is now {word}"))
            }
            Reach::InDoubt(word) => in_doubt(format!("is now {word}")),
            Reach::Allowed if body != delta.new && site.file != body.file && self.has_flag(body, DefFlags::PUBLIC) => {
                in_doubt("has a signature that is no longer exported")
                    .filter(|_| self.after.reference(site).role() == Role::Call)
            }
            Reach::Allowed => None,
        }
    }

    fn judge_static(&self, delta: &Delta<'_>, site: Site) -> Option<Verdict> {
        let rules = rules(self.after, site.file);
        let (is_static, is_on_type) = (delta.is.has(DefFlags::STATIC), is_on_type(self.after, site));
        let is_bare = matches!(named(self.after.facts(site.file), self.after.reference(site).expr), Expr::Name { .. });
        let is_in_static = self.has_flag(user_of(self.after, site), DefFlags::STATIC);
        let is_on_this = matches!(receiver(self.after, site), Expr::This(_) | Expr::Super(_));
        let has_no_instance = if is_bare || is_on_this { is_in_static } else { is_on_type };
        // Where the receiver is a parameter, the arguments tell.
        let takes_receiver = delta.is.parameters.first().is_some_and(super::arguments::Parameter::is_receiver);
        match (is_static, has_no_instance) {
            (false, true) if takes_receiver => None,
            (false, true) => broken_if(delta.is.kind.is_callable() || rules.is_typed, "is no longer static"),
            (true, false) if !is_bare && !rules.has_statics_on_instances => broken("is now static"),
            _ => None,
        }
    }

    fn judge_async(&self, delta: &Delta<'_>, site: Site) -> Option<Verdict> {
        let (rules, is_async) = (rules(self.after, site.file), delta.is.has(DefFlags::ASYNC));
        let change = if is_async { "is now async" } else { "is no longer async" };
        let Some((reading, id)) = self.detailed(site).filter(|_| self.after.reference(site).role() == Role::Call)
        else {
            return in_doubt(change);
        };
        let is_plain = !delta.is.has(DefFlags::DECORATED);
        let is_discarded = reading.is_discarded(id, rules.has_tail_values);
        let is_in_async = self.has_flag(user_of(self.after, site), DefFlags::ASYNC);
        match (is_async, reading.awaited(id).is_some()) {
            (true, true) => None,
            (true, false) if rules.awaits_unasked => {
                in_doubt(format!("{change}, and its caller is not")).filter(|_| !is_in_async)
            }
            (true, false) if is_discarded && rules.has_lazy_futures && is_plain => {
                broken(format!("{change}, and never runs unless it is awaited"))
            }
            (true, false) => in_doubt(format!("{change}, and is not awaited here")),
            (false, true) => in_doubt(format!("{change}, and is awaited here")).filter(|_| !rules.awaits_anything),
            (false, false) => in_doubt(change).filter(|_| !is_discarded && !rules.awaits_unasked),
        }
    }

    /// A use of a result, a variable or an alias whose type is another.
    fn judge_value(&self, delta: &Delta<'_>, site: Site) -> Option<Verdict> {
        let (was, is) = delta.was.ty.as_ref().zip(delta.is.ty.as_ref())?;
        let reference = self.after.reference(site);
        let reason = type_change(delta)?;
        if !delta.is.kind.is_callable() {
            let is_sound = if reference.is_write() { is.accepts(was) } else { was.accepts(is) && !was.is_any() };
            return in_doubt(reason).filter(|_| !is_sound || delta.is.kind.is_type());
        }
        if reference.role() != Role::Call {
            return in_doubt(reason);
        }
        let is_sound = was.accepts(is) && !was.is_any() || self.is_value_unused(site, |own| own.is_same(is));
        in_doubt(reason).filter(|_| !is_sound)
    }

    /// Whether nothing gets the value of a call, or only the result of a function whose type `suits`.
    pub(super) fn is_value_unused(&self, site: Site, suits: impl Fn(&super::types::Type) -> bool) -> bool {
        let Some((reading, id)) = self.detailed(site) else { return false };
        let user = user_of(self.after, site);
        reading.is_discarded(id, rules(self.after, site.file).has_tail_values)
            || reading.is_returned(id)
                && kind_of(self.after, user).is_some()
                && self.contract(user).ty.is_some_and(|ty| suits(&ty))
    }

    /// Goes on to what has the changed type without saying so, and to what names it by an alias.
    fn follow_type(&mut self, delta: &Delta<'_>, mut sites: Vec<Site>) {
        let (Some(was), Some(is), Some(reason)) = (&delta.was.ty, &delta.is.ty, type_change(delta)) else { return };
        for name in was.names().filter(|&name| is.names().all(|it| it != name)) {
            self.withdraw(name, (Certainty::ToCheck, reason.clone()));
        }
        if delta.is.kind.is_type() {
            return self.uses_through_holders(delta.new, was, is, &reason);
        }
        let mut seen = FxHashSet::from_iter([delta.new]);
        while let Some(site) = sites.pop() {
            let Some(heir) = self.takes_type_of(site).filter(|&it| seen.insert(it)) else { continue };
            let reason = format!("{reason}, which {} passes on", self.after.name(heir));
            for found in direct_users(self.after, heir, Wanted::Calls) {
                if !self.is_value_unused(found.site, |_| false) {
                    self.flag(found.site, in_doubt(&reason));
                    sites.push(found.site);
                }
            }
        }
    }

    /// The function that returns a site's value, or the variable that holds it, if it has no type of its own.
    pub(super) fn takes_type_of(&self, site: Site) -> Option<DefRef> {
        let (reading, id) = self.detailed(site)?;
        let (facts, within) = (reading.facts(), self.after.reference(site).within.get()?);
        let (def, id) = (facts.defs().get(within.index())?, reading.awaited(id).unwrap_or(id));
        let is_held = || facts.bindings_named(def.name).iter().any(|it| it.def == within && it.value == id);
        let is_returned = || reading.is_returned(id) && reading.details.returns.contains(&(def.scope, id));
        (reading.details.contract(within).ty.is_none() && (is_returned() || is_held()))
            .then_some(DefRef { file: site.file, def: within })
    }
}

pub(super) fn type_change(delta: &Delta<'_>) -> Option<String> {
    let (was, is) = (&delta.was.ty.as_ref()?.shown, &delta.is.ty.as_ref()?.shown);
    let verb = if delta.is.kind.is_callable() { "now returns" } else { "is now" };
    Some(if was == is { format!("{verb} another type") } else { format!("{verb} `{is}`, not `{was}`") })
}
