//! The engine's results for its own file: an outcome for each reference, and the relations.

use rustc_hash::FxHashSet;
use rutter_model::{
    Binding, DefFlags, DefRef, Evidence, Expr, ExprId, Kind, Outcome, PathId, Ref, Relation, RelationKind, Resolution,
    Role, ScopeId, ScopeKind,
};

use super::Engine;
use super::bindings::{Bound, END};
use crate::rules::Overloading;
use crate::ty::{Meaning, Overload, Place, Symbol, Target, Ty, Want};

impl<'a> Engine<'a> {
    /// With the root modules that the prelude described for it.
    pub(crate) fn resolve(mut self) -> (Resolution, Vec<String>) {
        let home = self.home;
        // In `pub use wait::*` the name is the module's, though the wildcard may bring a function of that name.
        let wildcards = if self.traits.wildcards_name_types { home.0.wildcards } else { Default::default() };
        let types: FxHashSet<ExprId> = wildcards.iter().map(|row| row.value).collect();
        let role = |reference: Ref| if types.contains(&reference.expr) { Role::Type } else { reference.role() };
        let outcome = |reference: Ref| match reference.is_implicit() {
            true => self.implicit_outcome(reference),
            false => self.outcome(reference, role(reference)),
        };
        let mut outcomes: Vec<Outcome> = home.refs().iter().map(outcome).collect();
        self.doubt_test_code(&mut outcomes);
        let mut relations = Vec::new();
        for scope in 0..home.scopes().len() as u32 {
            self.reset_steps();
            self.relate_type(home.at(ScopeId(scope)), &mut relations);
        }
        for row in home.bindings() {
            self.reset_steps();
            self.relate_function(Bound::new(home, row), &mut relations);
        }
        self.rules.relate(&mut self, home, &mut relations);
        self.vouch_for_barrels();
        relations.sort_unstable();
        relations.dedup();
        let lookups = self.sorted_lookups();
        let described = self.described.iter().map(|&root| root.to_owned()).collect();
        (Resolution { outcomes, paths: self.paths.published, relations, lookups }, described)
    }

    pub(super) fn meant(&mut self, reference: Ref, role: Role) -> Meaning<'a> {
        self.reset_steps();
        let (file, expr) = (self.home, reference.expr);
        match role {
            Role::Call => self.meaning(file, expr, Want::Value),
            Role::Type | Role::Inherit => match self.meaning(file, expr, Want::Type) {
                named @ Meaning { target: Target::Symbols(..), .. } => named,
                other if matches!(other.ty, Ty::Type(_)) => other,
                _ => self.qualifier(file, expr),
            },
            Role::Value | Role::Import => self.qualifier(file, expr),
        }
    }

    pub(super) fn outcome(&mut self, reference: Ref, role: Role) -> Outcome {
        let (file, expr, meaning) = (self.home, reference.expr, self.meant(reference, role));
        let Target::Symbols(mut symbols, evidence) = meaning.target else {
            return match meaning.target {
                Target::Outside => self.external_outcome(reference, meaning),
                Target::Local => Outcome::Local,
                // `self` and `super` are never any definition's name.
                _ if matches!(file.expr(expr), Expr::This(_) | Expr::Super(_)) => Outcome::External(PathId::NONE),
                _ => Outcome::Unknown,
            };
        };
        if let (Ty::Function(overloads), false) = (meaning.ty, role == Role::Call) {
            // With no arguments to go by, `f64::from` may as well be one of the library's.
            if self.is_crowd(overloads)
                || !overloads.is_empty() && overloads.iter().all(|each| self.is_among_library_overloads(each.place))
            {
                return Outcome::Unknown;
            }
            if symbols.len() > 1 {
                symbols = Some(self.bodies(overloads, overloads)).filter(|all| !all.is_empty()).unwrap_or(symbols);
            }
        }
        self.outcome_among(symbols, evidence).unwrap_or_else(|| self.external_outcome(reference, meaning))
    }

    /// None if none is the project's.
    pub(super) fn outcome_among(&mut self, symbols: &[Symbol<'a>], evidence: Evidence) -> Option<Outcome> {
        if let &[only] = symbols {
            return self.def_ref(only).map(|only| Outcome::Resolved(only, evidence));
        }
        let targets: Vec<DefRef> = symbols.iter().filter_map(|&symbol| self.def_ref(symbol)).collect();
        match targets[..] {
            [] => None,
            [only] => Some(Outcome::Resolved(only, evidence)),
            _ => Some(Outcome::OneOf(targets.into())),
        }
    }

    fn external_outcome(&mut self, reference: Ref, meaning: Meaning<'a>) -> Outcome {
        if let Some(declared) = meaning.installed_symbols().next() {
            return self.installed_outcome(reference, declared);
        }
        if let Some(outcome) = self.doubted(reference) {
            return outcome;
        }
        let path = match (self.home.expr(reference.expr), meaning.ty) {
            // A call has the path of its callee, and the type of its result.
            (Expr::Call { .. } | Expr::New { .. }, _) => meaning.path,
            (_, Ty::Namespace(_)) if meaning.path.get().is_none() => self.wildcard_path(meaning.ty),
            _ => meaning.path(),
        };
        // A type of the prelude that an alias or a constructor led to.
        let described = meaning.symbols().first().filter(|_| path.get().is_none());
        let path = described.map_or(path, |symbol| self.root_path(symbol.name().text));
        Outcome::External(self.paths.publish(path))
    }

    /// A symbol as results name it. The prelude's and the libraries' are not the project's.
    pub(crate) fn def_ref(&mut self, symbol: Symbol<'a>) -> Option<DefRef> {
        self.depend(symbol.file, || symbol.name().hash);
        (!symbol.file.is_prelude() && !symbol.file.is_installed())
            .then_some(DefRef { file: symbol.file.0.id, def: symbol.def })
    }

    pub(crate) fn relation(&mut self, kind: RelationKind, from: Symbol<'a>, to: Symbol<'a>) -> Option<Relation> {
        Some(Relation { kind, from: self.def_ref(from)?, to: self.def_ref(to)? }).filter(|_| from != to)
    }

    fn relate_type(&mut self, place: Place<'a>, relations: &mut Vec<Relation>) -> Option<()> {
        place.file.list(self.signature(place).supers).first()?;
        let this = self.this_of(place)?;
        let Ty::Instance(own, _) = self.concrete(this) else { return None };
        let is_contract =
            |symbol: Symbol<'a>| symbol.row().is_some_and(|def| matches!(def.kind(), Kind::Interface | Kind::Trait));
        let from = own.symbol()?;
        for parent in self.written_supertypes(place) {
            let Ty::Instance(parent, _) = parent else { continue };
            let Some(to) = parent.symbol() else { continue };
            let kind =
                if is_contract(to) && !is_contract(from) { RelationKind::Implements } else { RelationKind::Inherits };
            relations.extend(self.relation(kind, from, to));
        }
        Some(())
    }

    fn relate_function(&mut self, bound: Bound<'a>, relations: &mut Vec<Relation>) -> Option<()> {
        let (symbol, name) = (bound.symbol()?, bound.file.name(bound.row.name));
        let (place, around) = (symbol.place()?, bound.file.at(bound.row.scope));
        let kind = symbol.row()?.kind();
        if !kind.is_executable() {
            return None;
        }
        let own = Overload { place, env: &[], bound: true };
        let owner = self.this_of(around).map(|this| self.concrete(this));
        let mut bodies = self.slice(&[symbol]);
        if symbol.has(DefFlags::DECLARATION) {
            let peers = match (owner, around.kind()) {
                (Some(owner), _) => self.member_along(&[owner], owner, name, Want::Call),
                (_, ScopeKind::Namespace) => {
                    self.namespace_member(bound.file, self.namespace_path(around), name, Want::Call)
                }
                _ => self.bound_at(around, name, END, Want::Call),
            };
            if let Some(Ty::Function(peers)) = peers.map(|meaning| meaning.ty) {
                bodies = self.bodies(&[own], peers);
                relations.extend(bodies.iter().filter_map(|&body| self.relation(RelationKind::Declares, symbol, body)));
            }
        }
        if kind == Kind::Constructor || name.text == Binding::CONSTRUCTOR || symbol.has(DefFlags::PRIVATE) {
            return None;
        }
        // A method in an extension implements only that extension's trait.
        let parents = match around.kind() {
            ScopeKind::Type | ScopeKind::Extension if self.traits.open_types => self.overridable(around),
            ScopeKind::Type | ScopeKind::Extension => self.written_supertypes(around),
            _ => return None,
        };
        for parent in parents {
            for &overridden in self.overridden(own, parent, name) {
                relations
                    .extend(bodies.iter().filter_map(|&body| self.relation(RelationKind::Overrides, body, overridden)));
            }
        }
        Some(())
    }

    fn overridden(&mut self, own: Overload<'a>, parent: Ty<'a>, name: rutter_model::Name<'a>) -> &'a [Symbol<'a>] {
        let Some(inherited) = self.declared_member(parent, name, Want::Call) else { return &[] };
        let Ty::Function(all) = inherited.ty else { return inherited.symbols() };
        if self.traits.overloading == Overloading::Signatures {
            return self.bodies(all, all);
        }
        let count = self.open_params(own).len();
        let mut matching = self.twins(own, all).into_iter().find(|&other| self.open_params(other).len() == count);
        if matching.is_none() && !self.traits.labels && own.place.has(DefFlags::OVERRIDE) {
            matching = all.iter().copied().find(|&other| self.open_params(other).len() == count);
        }
        self.bodies(matching.as_slice(), all)
    }
}
