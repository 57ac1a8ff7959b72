//! "External" needs proof, as an edge does. A member that only a library declares may still run the project's code.

use rutter_model::{DefFlags, DefId, DefRef, Evidence, Expr, Kind, Name, Outcome, Ref, Role, ScopeId};

use super::Engine;
use crate::rules::Overloading;
use crate::ty::{Place, Symbol, Ty, Want};
use crate::{keys, surface};

/// With more subtypes than this, any definition of the name is a candidate.
const MOST_SUBTYPES: usize = 64;

impl<'a> Engine<'a> {
    /// The outcome of a reference that led to a library, if something of the project's may run in its place.
    pub(super) fn doubted(&mut self, reference: Ref) -> Option<Outcome> {
        let file = self.home;
        let (mut named, want) = match (reference.role(), file.expr(reference.expr)) {
            (Role::Call, Expr::Call { callee, .. }) => (callee, Want::Call),
            (Role::Value, _) => (reference.expr, Want::Value),
            _ => return None,
        };
        if let Expr::Apply { base, .. } = file.expr(named) {
            named = base;
        }
        let (receivers, name) = match file.expr(named) {
            Expr::Member { base, .. } if matches!(file.expr(base), Expr::Super(_)) => return None,
            Expr::Member { base, name } => (self.value(file, base), name),
            Expr::Name { name, scope, .. } if self.traits.implicit_this => {
                let this = self.this_at(file.at(scope));
                // What every value has, the nearest receiver has.
                let is_nearest = self.top_member(this, file.name(name), want).is_some();
                (if is_nearest { this } else { self.receivers_at(file.at(scope)) }, name)
            }
            _ => return None,
        };
        let mut found = Vec::new();
        for &receiver in receivers.alternatives() {
            let receiver = self.concrete(receiver);
            if self.add_stand_ins(receiver, file.name(name), want, &mut found).is_none() {
                return Some(Outcome::Unknown);
            }
        }
        if self.traits.labels {
            found.retain(|&symbol| self.has_name_of(symbol, file, reference.expr));
        }
        let mut targets: Vec<DefRef> = Vec::new();
        for target in found.into_iter().filter_map(|symbol| self.def_ref(symbol)) {
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        (!targets.is_empty()).then(|| Outcome::OneOf(targets.into()))
    }

    /// Any of the values whose members a bare name may mean.
    fn receivers_at(&mut self, place: Place<'a>) -> Ty<'a> {
        let each = place.chain().filter_map(|outer| self.this_of(outer).or_else(|| self.implicit_receiver(outer)));
        let known: Vec<_> = each.filter(|&ty| ty != Ty::Unknown).collect();
        self.union(&known)
    }

    /// Adds the project's members that may stand in for a library's `name` on `receiver`. None if any namesake may.
    fn add_stand_ins(
        &mut self,
        receiver: Ty<'a>,
        name: Name<'a>,
        want: Want,
        found: &mut Vec<Symbol<'a>>,
    ) -> Option<()> {
        let is_open = match receiver {
            Ty::External { path, .. } if self.rules.is_proxy(self, path) => return None,
            Ty::Foreign(..) if self.rules.may_extend_foreign(self, name) => return None,
            Ty::Foreign(..) => true,
            Ty::Instance(place, _) => !place.file.is_prelude() || is_contract(place),
            _ => return Some(()),
        };
        if self.traits.contract_methods.contains(&name.text) && self.is_met_unsaid(receiver, name) {
            return None;
        }
        if !is_open {
            return Some(());
        }
        for &subtype in self.subtypes(receiver)? {
            found.extend(self.declared_member(subtype, name, want).iter().flat_map(|it| it.symbols()));
        }
        // No overload of the project's seemed to take the arguments.
        if self.traits.overloading == Overloading::Inherited {
            let own = self.declared_member(receiver, name, want).filter(|it| matches!(it.ty, Ty::Function(_)));
            found.extend(own.iter().flat_map(|it| it.symbols()));
        }
        if self.traits.dynamic || self.traits.forwards_members {
            let wrappers = self.lineage(receiver).into_iter().filter(|ty| matches!(ty, Ty::Foreign(..)));
            for &wrapped in wrappers.flat_map(Ty::arguments) {
                found.extend(self.member(self.home, wrapped, name, want).symbols());
            }
        }
        Some(())
    }

    /// Whether `receiver` is a standard contract, which a type of the project with the method `name` may meet.
    fn is_met_unsaid(&mut self, receiver: Ty<'a>, name: Name<'a>) -> bool {
        let Some(library) = self.lineage(receiver).into_iter().find(|ty| ty.is_library()) else { return false };
        let path = self.library_type_path(library);
        // A class that inherits from a contract is itself no contract, but one that embeds it holds any such value.
        (receiver == library || !self.traits.dynamic)
            && self.traits.contracts.contains(&&*self.paths.spell(path))
            && self.is_published(keys::contract_method(self.family, name.text))
    }

    /// The project's types that inherit from a type, at any distance. None if they are too many.
    pub(super) fn subtypes(&mut self, of: Ty<'a>) -> Option<&'a [Ty<'a>]> {
        let key = identity(of)?;
        if let Some(&known) = self.subtypes.get(&key) {
            return known;
        }
        let (mut found, mut next) = (vec![of], 0);
        while let Some(&parent) = found.get(next).filter(|_| found.len() <= MOST_SUBTYPES) {
            for heir in self.direct_subtypes(parent) {
                if !found.contains(&heir) {
                    found.push(heir);
                }
            }
            next += 1;
        }
        let found = (found.len() <= MOST_SUBTYPES).then(|| self.slice(&found[1..]));
        self.subtypes.insert(key, found);
        found
    }

    fn direct_subtypes(&mut self, of: Ty<'a>) -> Vec<Ty<'a>> {
        let mut found = Vec::new();
        let Some((_, name)) = identity(of).filter(|(_, name)| !name.text.is_empty()) else { return found };
        for &file in self.providers(keys::heir(self.family, name.text)) {
            self.depend(file, || Name::new(surface::HEIRS).hash);
            for (index, scope) in file.scopes().iter().enumerate() {
                if found.len() > MOST_SUBTYPES {
                    return found;
                }
                if keys::inherited_names(*file, scope).any(|inherited| inherited == name.text) {
                    self.reset_steps();
                    let this = self.this_at(file.at(ScopeId(index as u32)));
                    if let heir @ Ty::Instance(place, _) = self.concrete(this)
                        && self.is_a(heir, of)
                    {
                        found.push(Ty::Instance(place, &[]));
                    }
                }
            }
        }
        found
    }

    /// Source that imports no test cannot count on what one installs: a polyfill, a mock, a reopened class.
    pub(super) fn doubt_test_code(&self, outcomes: &mut [Outcome]) {
        let target_in_test = |outcome: &Outcome| match *outcome {
            Outcome::Resolved(target, by) if by != Evidence::Framework && target.file != self.home.0.id => {
                self.project.is_test(target.file).then_some(target)
            }
            _ => None,
        };
        let imports_test = |(reference, outcome): (Ref, &Outcome)| {
            target_in_test(outcome).is_some_and(|target| reference.role() == Role::Import || target.def == DefId::NONE)
        };
        if self.project.is_test(self.home.0.id)
            || outcomes.iter().all(|outcome| target_in_test(outcome).is_none())
            || self.home.refs().iter().zip(&*outcomes).any(imports_test)
        {
            return;
        }
        // A type's own member is as sure as the way to that type, which may lead through another file's import.
        let is_installed = |target: &DefRef| {
            let file = self.open(target.file);
            let owner = file.defs().get(file.def(target.def).parent.index());
            owner.is_none_or(|owner| !owner.kind().is_type() || owner.flags.contains(DefFlags::PARTIAL))
        };
        for outcome in outcomes {
            if let Some(target) = target_in_test(outcome).filter(is_installed) {
                *outcome = Outcome::OneOf([target].into());
            }
        }
    }
}

fn identity(ty: Ty<'_>) -> Option<(Option<Place<'_>>, Name<'_>)> {
    match ty {
        Ty::Instance(place, _) => Some((Some(place), place.name())),
        Ty::Foreign(name, ..) => Some((None, name)),
        _ => None,
    }
}

fn is_contract(place: Place<'_>) -> bool {
    place.symbol().and_then(Symbol::row).is_some_and(|def| matches!(def.kind(), Kind::Interface | Kind::Trait))
}
