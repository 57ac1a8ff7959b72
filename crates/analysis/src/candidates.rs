//! Which namesakes an unproven site cannot mean, and which of the rest its callers speak for.
//!
//! The code is taken to be right: a call that a function would refuse is no call of that function.

use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Expr, ExprId, Facts, Kind, Outcome, Param, ParamFlags, RefId, Role};

use crate::family::{ancestors, enclosing_type, is_test, is_type};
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

/// Whether the receiver of a site is a parameter of no written type, for which some caller passes an object that has `member`.
pub(crate) fn is_passed_by_a_caller(view: &View, site: Site, member: DefRef) -> bool {
    const MOST_CALLERS: usize = 16;
    let (facts, function) = (view.facts(site.file), user_of(view, site));
    let (Expr::Name { name, .. }, Some(owner)) = (receiver(view, site), enclosing_type(view, member)) else {
        return false;
    };
    let Some(scope) = function.def.get().and_then(|def| facts.def(def).scope.get()) else { return false };
    let mut params = facts.params(facts.scope(scope)).iter().filter(|it| !it.flags.contains(ParamFlags::RECEIVER));
    let Some(place) = params.position(|it| it.name == name && it.value == ExprId::NONE) else { return false };
    let has_member = |ty: DefRef| ty == owner || ancestors(view, ty).iter().any(|base| base.symbol == owner);
    view.each_reference(function).take(MOST_CALLERS).any(|call| {
        let there = view.facts(call.file);
        let (Expr::Call { args, .. } | Expr::New { args, .. }) = there.expr(view.reference(call).expr) else {
            return false;
        };
        let is_for_it = |&(at, argument): &(usize, ExprId)| match there.expr(argument) {
            Expr::Named { name: given, .. } => there.str(given) == facts.str(name),
            _ => at == place,
        };
        let argument = there.list(args).iter().enumerate().find(is_for_it);
        argument.and_then(|(_, argument)| type_of(view, call, argument)).is_some_and(has_member)
    })
}

/// The type that an argument of `call` is made as or declared with, where its own function shows that.
fn type_of(view: &View, call: Site, mut value: ExprId) -> Option<DefRef> {
    const MOST_STEPS: usize = 4;
    const MOST_REFERENCES_AWAY: usize = 256;
    let facts = view.facts(call.file);
    for _ in 0..MOST_STEPS {
        value = match facts.expr(value) {
            Expr::Named { value, .. } => value,
            Expr::Name { name, scope, at } => {
                facts.bindings_named(name).iter().rfind(|it| it.scope == scope && it.from <= at)?.value
            }
            Expr::This(_) => return enclosing_type(view, user_of(view, call)),
            made => {
                let named = if let Expr::Of(ty) = made { ty } else { facts.plain(value) };
                let from = call.reference.index().saturating_sub(MOST_REFERENCES_AWAY);
                let at =
                    facts.refs().slice(from..).iter().take(2 * MOST_REFERENCES_AWAY).position(|it| it.expr == named)?;
                let Outcome::Resolved(target, _) = view.outcome(Site { reference: RefId((from + at) as u32), ..call })
                else {
                    return None;
                };
                let is_made =
                    is_type(view, target) || target.def.get().is_some() && view.def(target).kind() == Kind::Constructor;
                return enclosing_type(view, target).filter(|_| is_made);
            }
        };
    }
    None
}
