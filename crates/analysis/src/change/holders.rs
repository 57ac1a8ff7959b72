//! What is declared to hold a type: by its own name, by an alias, or by a subtype.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::Site;
use rutter_model::{DefRef, Expr, ExprId, Facts, FileId, Kind, Role, Span};

use super::arguments::Arguments;
use super::calls::fits;
use super::judge::{Judge, broken_if, in_doubt};
use super::records::last_name;
use super::types::Type;
use crate::Reading;
use crate::languages::{Rules, rules};
use crate::uses::{Wanted, direct_users};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Parameter(DefRef, usize),
    Result(DefRef),
    /// A field, or a variable outside any function.
    Data(DefRef),
    /// Something whose header names the type in another way, as a wrapped component does its props.
    Header(DefRef),
}

/// `is_exact` says that what is held is of the type itself, and no collection of it or other type made from it.
#[derive(Default)]
pub(super) struct Holders {
    /// The type, its aliases and its subtypes, each with whether it is exact.
    pub(super) types: FxHashMap<DefRef, bool>,
    /// Each place that names one of these, but for imports, with that type.
    pub(super) sites: Vec<(Site, DefRef)>,
    /// Each with the type that it names, and whether it is exact.
    pub(super) held: Vec<(Holder, DefRef, bool)>,
    /// The functions and variables that give an exact value.
    pub(super) gives: FxHashSet<DefRef>,
}

impl Holder {
    pub(super) fn symbol(self) -> DefRef {
        let (Self::Parameter(symbol, _) | Self::Result(symbol) | Self::Data(symbol) | Self::Header(symbol)) = self;
        symbol
    }
}

impl Holders {
    pub(super) fn by_file(&self) -> FxHashMap<FileId, Vec<(Site, DefRef)>> {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        self.sites.iter().for_each(|&(site, ty)| all.entry(site.file).or_default().push((site, ty)));
        all
    }
}

impl Judge<'_, '_> {
    /// `ty` may also be a definition in whose header a type is written in place, around the offset `at`.
    pub(super) fn holders(&mut self, ty: DefRef, at: u32) -> Rc<Holders> {
        let is_named = self.after.def(ty).kind().is_type();
        if let Some(known) = self.holders.get(&ty).filter(|_| is_named) {
            return known.clone();
        }
        let (mut all, mut pending) = (Holders::default(), Vec::new());
        if is_named {
            pending.push((ty, true));
        } else if let Some(reading) = self.reading(ty.file).filter(|_| !self.after.def(ty).is_derived()) {
            let holder = holder_at(&reading, ty, at).map(|(holder, written)| {
                let is_whole = |&head: &ExprId| matches!(reading.facts().expr(head), Expr::Record(_));
                (holder, ty, heads(reading.facts(), rules(self.after, ty.file), written).iter().any(is_whole))
            });
            all.held.extend(holder);
        }
        while let Some((ty, is_exact)) = pending.pop() {
            if all.types.contains_key(&ty) {
                continue;
            }
            all.types.insert(ty, is_exact);
            for site in self.after.references(ty) {
                self.add_holder(&mut all, &mut pending, site, ty, is_exact);
            }
        }
        for &(holder, _, is_exact) in &all.held {
            if let (Holder::Result(symbol) | Holder::Data(symbol), true) = (holder, is_exact) {
                all.gives.insert(symbol);
            }
        }
        let all = Rc::new(all);
        self.holders.insert(ty, all.clone());
        all
    }

    fn add_holder(
        &self,
        all: &mut Holders,
        types: &mut Vec<(DefRef, bool)>,
        site: Site,
        ty: DefRef,
        is_exact: bool,
    ) -> Option<()> {
        let reference = Some(self.after.reference(site)).filter(|it| it.role() != Role::Import)?;
        all.sites.push((site, ty));
        let within = DefRef { file: site.file, def: reference.within.get()? };
        if reference.role() == Role::Inherit && self.after.def(within).kind().is_type() {
            types.push((within, is_exact));
            return Some(());
        }
        let (reading, id) = self.detailed(site).filter(|_| !self.after.def(within).is_derived())?;
        let (facts, rules) = (reading.facts(), rules(self.after, site.file));
        let at = reading.details.ref_span(reading.reference_of(id)?).start;
        let (holder, written) = holder_at(&reading, within, at)?;
        let is_exact = is_exact && heads(facts, rules, written).contains(&facts.plain(id));
        match facts.def(within.def).kind() {
            Kind::TypeAlias | Kind::Interface => types.push((within, is_exact)),
            _ => all.held.push((holder, ty, is_exact)),
        }
        Some(())
    }

    /// The files that may give a value to `holders`, or to a type that has one of them for a field.
    pub(super) fn files_near(&mut self, holders: &Holders) -> FxHashSet<FileId> {
        let fields = holders.held.iter().filter(|it| matches!(it.0, Holder::Data(_)));
        let owners: FxHashSet<DefRef> = fields.filter_map(|it| super::owner(it.0.symbol(), self.after)).collect();
        let outer: Vec<Rc<Holders>> =
            owners.into_iter().map(|owner| self.holders(owner, self.after.def(owner).start)).collect();
        let mut files = FxHashSet::default();
        for holders in outer.iter().map(Rc::as_ref).chain([holders]) {
            files.extend(holders.sites.iter().map(|(site, _)| site.file));
            let takers = holders.held.iter().filter(|it| !matches!(it.0, Holder::Result(_))).map(|it| it.0.symbol());
            files.extend(takers.flat_map(|it| direct_users(self.after, it, Wanted::Calls)).map(|it| it.site.file));
        }
        files
    }

    /// The calls that give or get a value of an alias which now stands for another type.
    pub(super) fn uses_through_holders(&mut self, alias: DefRef, was: &Type, is: &Type, reason: &str) {
        let (holders, takes_less, gives_more) = (self.holders(alias, 0), !is.accepts(was), !was.accepts(is));
        holders.sites.iter().for_each(|&(site, _)| self.flag(site, in_doubt(reason)));
        let mut seen = FxHashSet::default();
        for &(holder, _, is_exact) in holders.held.iter().filter(|it| seen.insert(it.0)) {
            let symbol = holder.symbol();
            let reason = format!("{reason}, and {} is declared with it", self.after.name(symbol));
            for site in direct_users(self.after, symbol, Wanted::Calls).into_iter().map(|it| it.site) {
                let rules = rules(self.after, site.file);
                let fit = match holder {
                    Holder::Parameter(_, index) if is_exact && takes_less => self
                        .argument_for(site, symbol, index)
                        .and_then(|(reading, value)| fits(&reading, rules, value, is)),
                    _ => None,
                };
                let depends = match holder {
                    Holder::Parameter(..) => takes_less && fit != Some(true),
                    Holder::Result(_) => gives_more && !self.is_value_unused(site, |_| false),
                    Holder::Data(_) => {
                        if self.after.reference(site).is_write() {
                            takes_less
                        } else {
                            gives_more
                        }
                    }
                    Holder::Header(_) => false,
                };
                let is_certain = fit == Some(false)
                    && rules.is_typed
                    && self.after.prototypes(symbol).is_empty()
                    && !rules.has_overloads;
                self.flag(site, broken_if(is_certain, &reason).filter(|_| depends));
            }
        }
    }

    /// What a call gives for one parameter of the function that it calls.
    pub(super) fn argument_for(&self, site: Site, function: DefRef, parameter: usize) -> Option<(Rc<Reading>, ExprId)> {
        let at =
            Arguments::at(self.after, site)?.places(self.after, function)?.iter().position(|&it| it == parameter)?;
        let (reading, call) = self.detailed(site)?;
        let (Expr::Call { args, .. } | Expr::New { args, .. }) = reading.facts().expr(call) else { return None };
        let value = reading.facts().list(args).get(at)?;
        let value = if let Expr::Named { value, .. } = reading.facts().expr(value) { value } else { value };
        Some((reading, value))
    }

    /// Flags the closures that stand for an interface which had one method.
    pub(super) fn closures_given_as(&mut self, ty: DefRef, reason: &str) {
        let holders = self.holders(ty, 0);
        for (file, value, ..) in self.values_of(&holders) {
            let Some(reading) = self.reading(file) else { continue };
            let span = reading.details.span(value);
            if matches!(reading.facts().expr(value), Expr::Function(_)) || span.of(&reading.text).contains("::") {
                self.flag_line(file, reading.line_at(span.start), in_doubt(reason));
            }
        }
    }
}

/// The part of a definition's header that an offset is in, and the type that is declared there.
fn holder_at(reading: &Reading, symbol: DefRef, at: u32) -> Option<(Holder, ExprId)> {
    let (facts, written) = (reading.facts(), reading.details.contract(symbol.def));
    let def = facts.def(symbol.def);
    let covers = |ty: Option<rutter_model::Written>| ty.is_some_and(|ty| ty.span.contains(at));
    for (index, parameter) in
        def.scope.get().map(|scope| facts.params(facts.scope(scope))).unwrap_or_default().iter().enumerate()
    {
        if covers(reading.details.param(def.scope, index).and_then(|it| it.ty)) {
            return Some((Holder::Parameter(symbol, index), parameter.value));
        }
    }
    if covers(written.ty) && def.kind().is_executable() {
        return Some((Holder::Result(symbol), facts.scope(def.scope.get()?).result));
    }
    if covers(written.ty) {
        let binding = facts.bindings_named(def.name).iter().find(|it| it.def == symbol.def)?;
        return Some((Holder::Data(symbol), binding.value));
    }
    let header = Span::new(def.start, written.header.span.end);
    header.contains(at).then_some((Holder::Header(symbol), ExprId::NONE))
}

/// The types that a value of the type `written` certainly has, unless it is null.
pub(super) fn heads(facts: Facts<'_>, rules: &Rules, written: ExprId) -> Vec<ExprId> {
    let (mut found, mut pending) = (Vec::new(), vec![written]);
    while let Some(id) = pending.pop() {
        match facts.expr(id) {
            Expr::Of(inner) => pending.push(inner),
            Expr::Apply { base, args } if rules.transparent_types.contains(&last_name(facts, base)) => {
                pending.extend(facts.list(args).first());
            }
            Expr::Apply { base, .. } => pending.push(base),
            Expr::All(members) => pending.extend(facts.list(members)),
            Expr::Union(members) => {
                let is_null = |id: &ExprId| matches!(facts.expr(*id), Expr::Union(none) if none.len == 0);
                let members: Vec<ExprId> = facts.list(members).iter().filter(|id| !is_null(id)).collect();
                pending.extend(members.first().filter(|_| members.len() == 1));
            }
            _ => found.extend(facts.plain(id).get()),
        }
    }
    found
}
