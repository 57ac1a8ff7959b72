//! The calls of a function whose parameters changed.

use rutter_graph::Site;
use rutter_model::{DefFlags, DefRef, Expr, ExprId, Kind, LiteralKind, ParamFlags, Role, Value};

use super::arguments::{Arguments, parameters};
use super::judge::{Delta, Judge, Verdict, broken_if, in_doubt};
use super::types::Type;
use crate::family::{constructors, is_type, kind_of};
use crate::languages::calls::calls;
use crate::languages::{Rules, rules};
use crate::uses::{Wanted, direct_users};
use crate::{Reading, with_body};

impl Judge<'_, '_> {
    pub(super) fn judge_arguments(&self, delta: &Delta<'_>, site: Site) -> Option<Verdict> {
        let Some(arguments) = Arguments::at(self.after, site) else {
            let how = match self.after.reference(site).role() {
                Role::Call => "the arguments here are not all written out",
                _ => "is passed on here",
            };
            return in_doubt(format!("has other parameters, and {how}")).filter(|_| !is_only_renamed(delta));
        };
        if let Some(reason) = self.refuses(&[with_body(self.after, delta.new)], with_body(self.before, delta.old), site)
        {
            // Such a call still runs, and its function may well allow for a parameter that is left undefined.
            let calls = calls(self.after.facts(site.file).language_id());
            return broken_if(calls.needs_every_argument || !calls.is_duck_typed, reason);
        }
        let (Some(before), Some(after)) =
            (arguments.places(self.before, delta.old), arguments.places(self.after, delta.new))
        else {
            let is_known = Arguments::at(self.after, site)?.mismatch(self.after, delta.new).is_none();
            return in_doubt("has other parameters").filter(|_| !is_known);
        };
        let has_receiver =
            [&delta.was, &delta.is].iter().all(|it| it.parameters.first().is_some_and(|it| it.is_receiver()));
        let receiver = has_receiver.then_some((None, 0, 0));
        let filled = before.into_iter().zip(after).enumerate().map(|(at, (was, is))| (Some(at), was, is));
        let verdicts = filled.chain(receiver).filter_map(|(at, was, is)| self.judge_argument(delta, site, at, was, is));
        verdicts.min_by_key(|(certainty, _)| *certainty)
    }

    /// The argument `at`, or else the receiver, filled the parameter `was` and now fills the parameter `is`.
    fn judge_argument(
        &self,
        delta: &Delta<'_>,
        site: Site,
        at: Option<usize>,
        was: usize,
        is: usize,
    ) -> Option<Verdict> {
        let (old, new) = (delta.was.parameters[was], delta.is.parameters[is]);
        let name = if new.name.is_empty() { format!("argument {}", is + 1) } else { format!("`{}`", new.name) };
        let has = |all: &[super::arguments::Parameter<'_>], name: &str| {
            !name.is_empty() && all.iter().any(|it| it.name == name)
        };
        let is_displaced =
            old.name != new.name && (has(&delta.is.parameters, old.name) || has(&delta.was.parameters, new.name));
        let displaced = in_doubt(format!("now takes {name} where it took `{}`", old.name)).filter(|_| is_displaced);
        let needs_more = (new.flags - old.flags).contains(ParamFlags::MUTABLE);
        let types = delta.was.parameter_types[was].as_ref().zip(delta.is.parameter_types[is].as_ref());
        let Some((old_type, ty)) = types.filter(|_| !delta.was.takes_no_less(was, &delta.is, is)) else {
            return displaced.or(in_doubt(format!("now takes {name} by reference")).filter(|_| needs_more));
        };
        let reason = match old_type.shown == ty.shown {
            true => format!("now takes {name} as another type"),
            false => format!("now takes {name} as `{}`, not `{}`", ty.shown, old_type.shown),
        };
        let fit = at.zip(self.detailed(site)).and_then(|(at, (reading, call))| {
            let (Expr::Call { args, .. } | Expr::New { args, .. }) = reading.facts().expr(call) else { return None };
            fits(&reading, rules(self.after, delta.new.file), reading.facts().list(args).get(at)?, ty)
        });
        let is_alone =
            || self.after.definitions(self.after.name(delta.new)).iter().all(|&it| !self.is_overload_of(it, delta.new));
        match fit {
            Some(true) => displaced,
            Some(false) => broken_if(rules(self.after, site.file).is_typed && is_alone(), reason),
            None => in_doubt(reason),
        }
    }

    fn is_overload_of(&self, other: DefRef, function: DefRef) -> bool {
        let owner = |it: DefRef| self.after.facts(it.file).owner_name(it.def);
        other != function
            && owner(other) == owner(function)
            && (other.file == function.file || !owner(other).is_empty())
    }

    /// Why none of `now` takes the arguments at a site, which `old` did take.
    pub(super) fn refuses(&self, now: &[DefRef], old: DefRef, site: Site) -> Option<String> {
        let arguments = Arguments::at(self.after, site).filter(|it| it.mismatch(self.before, old).is_none())?;
        let mismatch = |&symbol: &DefRef| {
            let is_callable =
                kind_of(self.after, symbol).is_some_and(|kind| kind.is_callable() || kind == Kind::Variant);
            let has_signature = is_callable && self.after.def(symbol).scope.get().is_some();
            let is_primary = is_type(self.after, symbol) && self.comparison.successor(old) == Some(symbol);
            if has_signature || is_primary { arguments.mismatch(self.after, symbol) } else { None }
        };
        now.iter().map(mismatch).collect::<Option<Vec<_>>>()?.pop().map(|it| it.since_change())
    }

    /// A type's first constructor takes the place of the one that it inherited, or that the language gave it.
    pub(super) fn calls_of_new_constructor(&mut self, new: DefRef) {
        let Some(ty) = super::owner(new, self.after) else { return };
        let had_none =
            |&old: &DefRef| constructors(self.before, old).is_empty() && parameters(self.before, old).is_empty();
        let Some(old) = self.comparison.predecessor(ty).filter(had_none) else { return };
        self.heirs_without_super_call(new);
        let all = constructors(self.after, ty);
        let mut sites = self.comparison.still_written(old);
        sites.extend(direct_users(self.after, new, Wanted::Calls).into_iter().map(|it| it.site));
        for site in
            sites.into_iter().filter(|&site| self.after.reference(site).role() == Role::Call).collect::<Vec<_>>()
        {
            let Some(arguments) = Arguments::at(self.after, site) else { continue };
            let refusals: Option<Vec<_>> = all.iter().map(|&it| arguments.mismatch(self.after, it)).collect();
            let is_certain =
                self.after.def(ty).kind() == Kind::Class && !self.has_flag(ty, DefFlags::DECORATED | DefFlags::PARTIAL);
            self.flag(site, refusals.and_then(|mut it| broken_if(is_certain, it.pop()?.since_change())));
        }
    }
}

fn is_only_renamed(delta: &Delta<'_>) -> bool {
    let (was, is) = (&delta.was.parameters, &delta.is.parameters);
    let is_alike = |at: usize| {
        was[at].flags == is[at].flags
            && !was[at].flags.contains(ParamFlags::KEYWORD_ONLY)
            && (was[at].name == is[at].name || is.iter().all(|it| it.name != was[at].name))
            && delta.was.takes_no_less(at, &delta.is, at)
    };
    was.len() == is.len() && (0..was.len()).all(is_alike)
}

/// Whether a value is of a type, where that is plain: it is a literal, or a parameter that is declared so.
pub(super) fn fits(reading: &Reading, rules: &Rules, mut value: ExprId, ty: &Type) -> Option<bool> {
    let facts = reading.facts();
    if let Expr::Named { value: inner, .. } = facts.expr(value) {
        value = inner;
    }
    let text = reading.details.span(value).of(&reading.text);
    match (facts.value(value), facts.expr(value)) {
        (Some(Value::Literal(LiteralKind::Null, _)), _) => ty.is_nullable().then_some(true),
        (Some(Value::Literal(LiteralKind::String, content)), _) if !ty.choices.is_empty() => {
            Some(ty.choices.iter().any(|it| it == facts.str(content)))
        }
        (Some(Value::Literal(kind, _)), _) => rules.takes_literal(&ty.words()?, kind, text),
        (None, Expr::Name { name, scope, .. }) if facts.str(name) == text => {
            let mut bindings = facts.bindings_named(name).iter().filter(|it| it.scope == scope);
            bindings.next().filter(|_| bindings.next().is_none())?;
            let index = facts.params(facts.scope(scope)).iter().position(|it| it.name == name)?;
            let declared = reading.code(reading.details.param(scope, index)?.ty?.span, &[]);
            let declared = Type::new(&declared, rules, |_| None);
            ty.accepts(&declared).then_some(true)
        }
        _ => None,
    }
}
