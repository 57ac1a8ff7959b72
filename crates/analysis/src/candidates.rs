//! Which namesakes an unproven site cannot mean.
//!
//! The code is taken to be right: a call that a function would refuse is no call of that function.

use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Expr, ExprId, Facts, Kind, Outcome, Param, ParamFlags, Role};

use crate::family::is_test;
use crate::languages::calls::{Calls, calls};
use crate::uses::{receiver, user_of};
use crate::{Arguments, Mismatch, denied};

/// What a site may mean, less what [`can_mean`] rules out.
pub fn candidates(view: &View, site: Site) -> Vec<DefRef> {
    let mut found = view.candidates(site);
    found.retain(|&symbol| can_mean(view, site, symbol));
    found
}

/// False if the form of a site, its arguments or the visibility of `symbol` rule that out.
pub fn can_mean(view: &View, site: Site, symbol: DefRef) -> bool {
    let (facts, reference) = (view.facts(site.file), view.reference(site));
    let Some(def) = symbol.def.get().map(|_| view.def(symbol)) else { return true };
    // The resolver and the frameworks know more than a name of what they narrow down.
    if reference.framework.get().is_some() || def.is_derived() || view.outcome(site) != Outcome::Unknown {
        return true;
    }
    let is_member = def.parent.get().is_some() || def.qualifier.get().is_some();
    // Source imports no test, though it may be handed an object that one makes.
    if !is_member && view.is_test(symbol.file) && !is_test(view, user_of(view, site)) {
        return false;
    }
    let Expr::Call { callee, args } = facts.expr(reference.expr) else { return true };
    let rules = calls(facts.language_id());
    let call = Call { view, site, facts, callee, args: facts.list(args).iter().collect(), rules };
    reference.role() != Role::Call
        || call.has_form_for(symbol) && call.has_arguments_for(symbol) && call.has_access_to(symbol)
}

struct Call<'v> {
    view: &'v View,
    site: Site,
    facts: Facts<'v>,
    callee: ExprId,
    args: Vec<ExprId>,
    rules: Calls,
}

impl Call<'_> {
    fn has_form_for(&self, symbol: DefRef) -> bool {
        let (facts, def) = (self.view.facts(symbol.file), self.view.def(symbol));
        let is_method = matches!(def.kind(), Kind::Method | Kind::Constructor);
        let has_receiver = || {
            let first = def.scope.get().and_then(|scope| facts.params(facts.scope(scope)).first());
            first.is_some_and(|param| param.flags.contains(ParamFlags::RECEIVER))
        };
        match self.facts.expr(self.callee) {
            _ if !self.rules.keeps_methods_apart => true,
            Expr::Member { .. } => is_method && (!self.rules.declares_receivers || has_receiver()),
            Expr::Name { .. } => !is_method && !matches!(def.kind(), Kind::Field | Kind::Module | Kind::Macro),
            _ => true,
        }
    }

    fn has_arguments_for(&self, symbol: DefRef) -> bool {
        let (view, rules, def) = (self.view, &self.rules, self.view.def(symbol));
        let is_plain = matches!(def.kind(), Kind::Function | Kind::Method)
            && def.scope.get().is_some()
            && !(rules.has_replacing_decorators && def.flags.contains(DefFlags::DECORATED))
            && view.facts(symbol.file).language_id() == self.facts.language_id();
        let is_gathered = |&argument: &ExprId| match self.facts.expr(argument) {
            Expr::Named { name, .. } => rules.gathers_named_arguments || self.facts.str(name) == Param::TRAILING,
            _ => false,
        };
        let is_spread = rules.spreads_results
            && matches!(self.args[..], [only] if matches!(self.facts.expr(only), Expr::Call { .. }));
        if !rules.needs_every_argument
            || !is_plain
            || is_spread
            || self.args.iter().any(is_gathered)
            || self.may_be_on_type()
        {
            return true;
        }
        match Arguments::at(view, self.site).and_then(|arguments| arguments.mismatch(view, symbol)) {
            None => true,
            Some(Mismatch::TooMany { .. }) => !rules.refuses_more_arguments,
            // An override has the defaults of its base.
            Some(Mismatch::Missing(_)) => def.flags.contains(DefFlags::OVERRIDE) && !rules.declares_receivers,
            Some(_) => false,
        }
    }

    /// Whether the first argument may be the receiver, or the arguments those of the method around it.
    fn may_be_on_type(&self) -> bool {
        match receiver(self.view, self.site) {
            Expr::Super(_) => self.args.is_empty(),
            Expr::TypeOf(_) => self.rules.has_replacing_decorators,
            Expr::Name { name, .. } | Expr::Member { name, .. }
                if self.rules.has_replacing_decorators || self.rules.spreads_results =>
            {
                let name = self.facts.str(name).trim_start_matches('_');
                let is_capitalised = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
                is_capitalised || ["base", "class", "cls", "klass", "type"].iter().any(|end| name.ends_with(end))
            }
            _ => false,
        }
    }

    /// A mixin's code runs as that of the class which takes it in, and tests get round what only a checker forbids.
    fn has_access_to(&self, symbol: DefRef) -> bool {
        matches!(receiver(self.view, self.site), Expr::This(_) | Expr::Super(_))
            || self.view.is_test(self.site.file)
            || denied(self.view, self.site, symbol).is_none()
    }
}
