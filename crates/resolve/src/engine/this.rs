//! `this` and `super`.

use rutter_model::{DefFlags, Name, ParamFlags, ScopeKind};
use smallvec::SmallVec;

use super::Engine;
use crate::ty::{Meaning, Place, Ty, Want};

impl<'a> Engine<'a> {
    /// A value of the type whose code `place` is in.
    pub(crate) fn this_at(&mut self, place: Place<'a>) -> Ty<'a> {
        place.chain().find_map(|outer| self.this_of(outer)).unwrap_or(Ty::Unknown)
    }

    /// `this`, which is the type itself in a static method with no receiver of its own.
    pub(super) fn receiver_at(&mut self, place: Place<'a>) -> Ty<'a> {
        let mut functions = place.chain().take_while(|outer| outer.kind() == ScopeKind::Function);
        if let Some(receiver) = functions.find_map(|function| self.implicit_receiver(function)) {
            return receiver;
        }
        let this = self.this_at(place);
        let method = place.chain().take_while(|outer| outer.kind() == ScopeKind::Function).last();
        let has_receiver = |engine: &mut Self, method: Place<'a>| {
            method.file.params(engine.signature(method)).iter().any(|param| param.flags.contains(ParamFlags::RECEIVER))
        };
        if method.is_some_and(|method| method.has(DefFlags::STATIC) && !has_receiver(self, method)) {
            self.type_of(this)
        } else {
            this
        }
    }

    pub(super) fn supertypes_at(&mut self, place: Place<'a>) -> SmallVec<[Ty<'a>; 8]> {
        let this = self.this_at(place);
        let this = self.concrete(this);
        let mut lineage = self.lineage(this);
        lineage.remove(0);
        lineage
    }

    pub(super) fn super_member(&mut self, place: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        let (supertypes, receiver) = (self.supertypes_at(place), self.receiver_at(place));
        if let Some(found) = self.member_along(&supertypes, receiver, name, want) {
            return self.described_member(found, receiver, name);
        }
        // A mixin's `super` is whatever follows it in the class that uses it.
        let is_mixin = self.traits.dynamic && !supertypes.iter().any(|ty| matches!(ty, Ty::Foreign(..)));
        if is_mixin || supertypes.contains(&Ty::Unknown) {
            return Meaning::UNKNOWN;
        }
        let base = self.sole_library_path(&supertypes);
        Meaning::outside(Ty::Unknown).with_path(self.member_path(base, name))
    }
}
