//! Members that a value has without declaring them: extension functions, companions, implicit receivers.

use rutter_model::{Binding, DefFlags, Evidence, Name, ParamFlags};
use smallvec::SmallVec;

use super::Engine;
use super::bindings::Bound;
use super::overloads::Fit;
use crate::keys;
use crate::ty::{File, Meaning, Overload, Place, SELF, Ty, Want};

impl<'a> Engine<'a> {
    /// An extension function, or a method of a blanket implementation, whose receiver `base` fits.
    pub(super) fn open_method(
        &mut self,
        from: File<'a>,
        base: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let files = self.providers(keys::open_method(self.family, name.text));
        let mut fitting: Vec<(Fit, Bound<'a>)> = Vec::new();
        for file in files.iter().copied().chain(self.prelude) {
            for row in self.bindings_anywhere(file, name).iter().filter(|row| keys::is_open_method(*file, *row)) {
                let bound = Bound::new(file, row);
                if !self.serves(bound, want) || !self.rules.sees_extension(self, from, bound) {
                    continue;
                }
                let Some(accepted) = self.receiver_of(bound) else { continue };
                let limit = self.concrete(accepted);
                let fit = if limit == Ty::Unknown && accepted != limit { Fit::Generic } else { self.fit(base, limit) };
                if fit != Fit::No && (fit != Fit::Unsure || !file.is_prelude()) {
                    let mut env = SmallVec::from_elem((Name::new(SELF), base), 1);
                    self.unify(accepted, base, &mut env, 0);
                    fitting.push((fit, Bound { env: self.slice(&env), ..bound }));
                }
            }
        }
        let best = fitting.iter().map(|&(fit, _)| fit).min()?;
        // Where functions are overloaded, the arguments may yet rule out those of the nearest receiver.
        let is_kept = |fit: Fit| fit == best || (self.traits.extension_overloads && fit != Fit::Unsure);
        fitting.retain(|&(fit, _)| is_kept(fit));
        fitting.sort_by_key(|&(fit, bound)| (bound.file.is_prelude(), fit));
        let mut found: Vec<_> = fitting.into_iter().map(|(_, bound)| bound).collect();
        self.rules.visible(self, from, &mut found);
        if !found.first()?.is_function() && self.traits.extension_overloads {
            found.truncate(1);
        }
        let mut meaning = self.meaning_of(&mut found.into(), want, Some(base))?.by(Evidence::Type);
        if let (Ty::Function(overloads), false) = (meaning.ty, matches!(base, Ty::Type(_))) {
            let filled: Vec<_> = overloads.iter().map(|&overload| Overload { bound: true, ..overload }).collect();
            meaning.ty = Ty::Function(self.slice(&filled));
        }
        // That it may fit proves nothing, but does show that the project has a candidate.
        Some(if best == Fit::Unsure { Meaning::UNKNOWN } else { meaning })
    }

    fn receiver_of(&mut self, bound: Bound<'a>) -> Option<Ty<'a>> {
        if !bound.has(DefFlags::EXTENSION) {
            return self.this_of(bound.file.at(keys::blanket(*bound.file, bound.row)?));
        }
        self.declared_receiver(bound.symbol()?.place()?)
    }

    /// The type of a function's receiver parameter, if it has one.
    pub(crate) fn declared_receiver(&mut self, function: Place<'a>) -> Option<Ty<'a>> {
        let params = function.file.params(self.signature(function));
        let receiver = params.first().filter(|param| param.flags.contains(ParamFlags::RECEIVER))?;
        Some(self.value(function.file, receiver.value))
    }

    /// What `this` is in the body of a function or closure that has a receiver of its own.
    pub(crate) fn implicit_receiver(&mut self, function: Place<'a>) -> Option<Ty<'a>> {
        if !self.traits.implicit_receivers {
            return None;
        }
        let row = self.bindings(function, Name::new(Binding::RECEIVER)).first()?;
        Some(self.value(function.file, row.value)).filter(|&ty| ty != Ty::Never)
    }

    /// What a bare name means as a member of `this`, if it surely is one.
    pub(super) fn implied_member(
        &mut self,
        from: File<'a>,
        this: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let found = self.seek_implied_member(from, this, name, want)?;
        Some(self.described_member(found, this, name))
    }

    fn seek_implied_member(&mut self, from: File<'a>, this: Ty<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        if this == Ty::Unknown {
            return None;
        }
        let member = self.declared_member(this, name, want);
        if member.is_some() || want == Want::Type {
            return member;
        }
        let member = self.top_member(this, name, want).or_else(|| self.companion_member(this, name, want));
        if member.is_some() || !self.traits.implicit_receivers {
            return member;
        }
        let added = self.rules.undeclared_member(self, from, this, name, want);
        added.or_else(|| self.open_method(from, this, name, want)).filter(|&found| found != Meaning::UNKNOWN)
    }

    /// A member of an object that stands in for a type or for one of its supertypes.
    pub(super) fn companion_member(&mut self, instance: Ty<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        if !self.traits.companions {
            return None;
        }
        let instance = self.concrete(instance);
        let lineage = if want == Want::Type { [instance][..].into() } else { self.lineage(instance) };
        for ty in lineage {
            for companion in self.own_bindings(ty, instance, Name::new(Binding::COMPANION), Want::Value) {
                let object = self.value(companion.file, companion.row.value);
                if let found @ Some(_) = self.declared_member(object, name, want) {
                    return found;
                }
            }
        }
        None
    }
}
