//! Whether a call's arguments suit a signature, by their number and names.

use std::fmt;

use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Expr, ExprId, Outcome, Param, ParamFlags, RefId, Role};

use super::records;
use crate::family::{has_flag, is_type, with_prototypes};
use crate::with_body;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Parameter<'a> {
    pub(super) name: &'a str,
    pub(super) flags: ParamFlags,
}

impl Parameter<'_> {
    pub(super) fn is_receiver(&self) -> bool {
        self.flags.contains(ParamFlags::RECEIVER)
    }

    pub(super) fn may_be_left_out(&self) -> bool {
        self.flags.intersects(ParamFlags::OPTIONAL | ParamFlags::VARIADIC | ParamFlags::KEYWORDS)
    }
}

/// Those of a function, or of a type's primary constructor. A default that only a prototype gives counts too.
pub(super) fn parameters(view: &View, symbol: DefRef) -> Vec<Parameter<'_>> {
    let mut own =
        symbol.def.get().and_then(|_| records::parameters(view, symbol)).unwrap_or_else(|| written(view, symbol));
    for declared in with_prototypes(view, symbol).into_iter().skip(1).map(|prototype| written(view, prototype)) {
        for (parameter, other) in own.iter_mut().zip(declared) {
            parameter.flags |= other.flags & ParamFlags::OPTIONAL;
        }
    }
    own
}

fn written(view: &View, symbol: DefRef) -> Vec<Parameter<'_>> {
    let facts = view.facts(symbol.file);
    let Some(scope) = symbol.def.get().and_then(|_| view.def(symbol).scope.get()) else { return Vec::new() };
    let params = facts.params(facts.scope(scope));
    params.iter().map(|param| Parameter { name: facts.str(param.name), flags: param.flags }).collect()
}

/// Why a function cannot be called so. It reads as the end of "FUNCTION ...".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    TooMany {
        given: usize,
        most: usize,
    },
    UnknownName(String),
    /// A parameter, by its name in backticks or else by its place.
    Twice(String),
    Missing(String),
}

impl Mismatch {
    /// For a call that did fit before the function changed.
    pub fn since_change(&self) -> String {
        self.worded("now ", "no longer takes")
    }

    fn worded(&self, now: &str, lacks: &str) -> String {
        match self {
            Self::TooMany { given: 1, most } => format!("is given 1 argument, and {now}takes at most {most}"),
            Self::TooMany { given, most } => format!("is given {given} arguments, and {now}takes at most {most}"),
            Self::UnknownName(name) => format!("is given `{name}`, which it {lacks}"),
            Self::Twice(parameter) => format!("is {now}given {parameter} twice"),
            Self::Missing(parameter) => format!("{now}needs {parameter}"),
        }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded("", "does not take"))
    }
}

/// The arguments of one call.
pub struct Arguments<'a> {
    positional: usize,
    named: Vec<&'a str>,
    /// The function is named through its type, as in `Base.save(self)`, and not through a receiver.
    is_on_type: bool,
}

impl<'a> Arguments<'a> {
    /// None if the site is no call, spreads a collection, or goes through a framework.
    pub fn at(view: &'a View, site: Site) -> Option<Self> {
        let (facts, reference) = (view.facts(site.file), view.reference(site));
        // A framework hands on what it likes.
        let reference = Some(reference).filter(|it| it.framework.get().is_none())?;
        let (Expr::Call { args, .. } | Expr::New { args, .. }) = facts.expr(reference.expr) else {
            return None;
        };
        let is_on_type = is_on_type(view, site);
        let mut arguments = Self { positional: 0, named: Vec::new(), is_on_type };
        for argument in facts.list(args) {
            match facts.expr(argument) {
                Expr::Spread(_) => return None,
                Expr::Named { name, .. } => arguments.named.push(facts.str(name)),
                _ => arguments.positional += 1,
            }
        }
        Some(arguments)
    }

    pub(super) fn by_name(names: impl Iterator<Item = &'a str>) -> Self {
        Self { positional: 0, named: names.collect(), is_on_type: true }
    }

    pub(super) fn names(&self, name: &str) -> bool {
        self.named.contains(&name)
    }

    /// For each argument, those without a name first, the index of the parameter that it fills.
    pub(super) fn places(&self, view: &View, function: DefRef) -> Option<Vec<usize>> {
        let all = parameters(view, function);
        let with = |flag| all.iter().position(|it| it.flags.contains(flag));
        let first = usize::from(self.is_bound(view, function) && all.first().is_some_and(Parameter::is_receiver));
        let by_place = (first..first + self.positional).map(|at| {
            let is_open = |it: &Parameter<'_>| !it.flags.intersects(ParamFlags::KEYWORD_ONLY | ParamFlags::KEYWORDS);
            with(ParamFlags::VARIADIC).filter(|&rest| rest <= at).or(all.get(at).filter(|it| is_open(it)).map(|_| at))
        });
        let by_name = |name: &&str| match *name {
            Param::TRAILING => all.len().checked_sub(1),
            _ => all.iter().position(|it| it.name == *name).or(with(ParamFlags::KEYWORDS)),
        };
        by_place.chain(self.named.iter().map(by_name)).collect()
    }

    /// A method of the class is given its class however it is named.
    fn is_bound(&self, view: &View, function: DefRef) -> bool {
        !self.is_on_type || has_flag(view, function, DefFlags::STATIC) && !has_flag(view, function, DefFlags::EXTENSION)
    }

    pub(super) fn suits(&self, parameters: &[Parameter<'_>], is_bound: bool) -> bool {
        self.against(parameters, is_bound).is_none()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.positional == 0 && self.named.is_empty()
    }

    /// Why a function cannot be called so.
    pub fn mismatch(&self, view: &View, function: DefRef) -> Option<Mismatch> {
        let body = with_body(view, function);
        let declared = &with_prototypes(view, body)[1..];
        let is_bound = self.is_bound(view, body);
        let refusals: Option<Vec<Mismatch>> =
            declared.iter().map(|&each| self.against(&written(view, each), is_bound)).collect();
        self.against(&parameters(view, body), is_bound).or_else(|| refusals?.pop())
    }

    /// A closure after the parentheses fills the last parameter or, in Swift, any that the other arguments leave.
    fn against_but_one(&self, parameters: &[Parameter<'_>], is_bound: bool) -> Option<Mismatch> {
        let named = self.named.iter().copied().filter(|&name| name != Param::TRAILING).collect();
        let others = Self { named, ..*self };
        let open =
            (0..parameters.len()).rev().filter(|&at| !parameters[at].is_receiver() && !self.names(parameters[at].name));
        let refusals = open.map(|at| others.against(&[&parameters[..at], &parameters[at + 1..]].concat(), is_bound));
        let too_many = Mismatch::TooMany { given: self.positional + self.named.len(), most: parameters.len() };
        Some(refusals.collect::<Option<Vec<_>>>()?.into_iter().next().unwrap_or(too_many))
    }

    fn against(&self, parameters: &[Parameter<'_>], is_bound: bool) -> Option<Mismatch> {
        if self.names(Param::TRAILING) {
            return self.against_but_one(parameters, is_bound);
        }
        let has = |parameter: &Parameter<'_>, flags| parameter.flags.intersects(flags);
        let open = match parameters {
            [receiver, rest @ ..] if is_bound && has(receiver, ParamFlags::RECEIVER) => rest,
            all => all,
        };
        // A closure after the parentheses fills the last parameter.
        if let Some((_, rest)) = open.split_last().filter(|_| self.named.contains(&Param::TRAILING)) {
            let named = self.named.iter().copied().filter(|&name| name != Param::TRAILING).collect();
            return Self { named, ..*self }.against(rest, false);
        }
        let by_name = ParamFlags::KEYWORD_ONLY | ParamFlags::KEYWORDS;
        let places = open.iter().filter(|it| !has(it, by_name | ParamFlags::VARIADIC)).count();
        if self.positional > places && !open.iter().any(|it| has(it, ParamFlags::VARIADIC)) {
            return Some(Mismatch::TooMany { given: self.positional, most: places });
        }
        let takes_any_name = open.iter().any(|it| has(it, ParamFlags::KEYWORDS));
        if let Some(name) = self.named.iter().find(|&&name| {
            !takes_any_name && open.iter().all(|it| it.name != name || has(it, ParamFlags::POSITIONAL_ONLY))
        }) {
            return Some(Mismatch::UnknownName((*name).to_owned()));
        }
        // What follows a variadic parameter is not reached by position.
        let reach = open.iter().position(|it| has(it, ParamFlags::VARIADIC)).unwrap_or(usize::MAX).min(self.positional);
        open.iter().enumerate().find_map(|(place, parameter)| {
            let by_position =
                open[..place].iter().filter(|it| !has(it, by_name)).count() < reach && !has(parameter, by_name);
            let name = if parameter.name.is_empty() {
                format!("argument {}", place + 1)
            } else {
                format!("`{}`", parameter.name)
            };
            match (by_position, self.named.contains(&parameter.name)) {
                (true, true) => Some(Mismatch::Twice(name)),
                (false, false) if !parameter.may_be_left_out() => Some(Mismatch::Missing(name)),
                _ => None,
            }
        })
    }
}

/// Whether a member is named through its type, and not through a value.
pub(super) fn is_on_type(view: &View, site: Site) -> bool {
    match super::sites::named(view.facts(site.file), view.reference(site).expr) {
        Expr::Path { .. } => true,
        Expr::Member { base, .. } => names_a_type(view, site, base) && !makes_a_type(view, site),
        _ => false,
    }
}

/// Whether `base`, which is written just before the name at `site`, means a type.
fn names_a_type(view: &View, site: Site, base: ExprId) -> bool {
    let earlier = view.facts(site.file).refs().slice(..site.reference.index());
    let previous = Site { reference: RefId(site.reference.0.saturating_sub(1)), ..site };
    earlier.last().is_some_and(|reference| reference.expr == base && reference.role() != Role::Call)
        && matches!(view.outcome(previous), Outcome::Resolved(named, _) if is_type(view, named))
}

/// `Outer.Inner()` is given its receiver, though it is named through a type.
fn makes_a_type(view: &View, site: Site) -> bool {
    let Outcome::Resolved(symbol, _) = view.outcome(site) else { return false };
    let written = view.facts(site.file).str(view.reference(site).name);
    is_type(view, symbol) || symbol.def.get().is_some_and(|def| view.facts(symbol.file).owner_name(def) == written)
}
