//! What comes out of a value when it is indexed, looped over or taken apart.

use rutter_model::{DefFlags, Kind, Name};

use super::Engine;
use super::hierarchy::same_type;
use crate::ty::{Overload, Symbol, Ty, Want};

impl<'a> Engine<'a> {
    /// The first of `base` and the values that it derefs to for which `step` gives a result.
    fn through_derefs(
        &mut self,
        mut base: Ty<'a>,
        step: impl Fn(&mut Self, Ty<'a>) -> Option<Ty<'a>>,
    ) -> Option<Ty<'a>> {
        for _ in 0..4 {
            if let Some(result) = step(self, base) {
                return Some(result);
            }
            base = self.call_method(base, self.traits.deref)?;
        }
        None
    }

    pub(super) fn indexed(&mut self, base: Ty<'a>) -> Ty<'a> {
        let absent = self.unknown_part(base);
        self.through_derefs(base, |engine, ty| engine.call_method(ty, engine.traits.index)).unwrap_or(absent)
    }

    pub(crate) fn element(&mut self, base: Ty<'a>) -> Ty<'a> {
        let chains = self.traits.iterate;
        let iterate = |engine: &mut Self, ty: Ty<'a>| {
            let follow =
                |chain: &&[&'static str]| chain.iter().try_fold(ty, |ty, method| engine.call_method(ty, method));
            chains.iter().find_map(follow)
        };
        self.through_derefs(base, iterate).unwrap_or_else(|| self.unknown_part(base))
    }

    /// One part of a tuple, of a sequence, or of a record that is taken apart field by field.
    pub(super) fn item(&mut self, base: Ty<'a>, index: usize) -> Ty<'a> {
        match (base, self.indexed(base)) {
            (Ty::Tuple(items), _) => items.get(index).copied().unwrap_or(Ty::Unknown),
            (Ty::Instance(place, _), Ty::Unknown) => {
                let is_field = |symbol: &Symbol<'a>| {
                    symbol.row().is_some_and(|def| def.kind() == Kind::Field && !def.flags.contains(DefFlags::STATIC))
                };
                match self.members(place).into_iter().filter(is_field).nth(index) {
                    Some(field) if self.element(base) == Ty::Unknown => {
                        self.member(place.file, base, field.name(), Want::Value).ty
                    }
                    _ => self.element(base),
                }
            }
            // A call's first result goes by the call's path.
            (Ty::Foreign(name, [], _), Ty::Foreign(part, ..)) if index == 0 && name == part => base,
            (_, element) => element,
        }
    }

    /// A field of `base`, given that it matches a variant or a type.
    pub(super) fn unpack(&mut self, base: Ty<'a>, variant: Ty<'a>, field: Name<'a>) -> Ty<'a> {
        let Ty::Function(&[Overload { place, .. }, ..]) = variant else {
            let named = variant.instantiated();
            let matched = if same_type(base, named) { base } else { named };
            return match (self.member(self.home, matched, field, Want::Value).ty, field.text.parse()) {
                (Ty::Unknown, Ok(index)) => self.item(matched, index),
                (ty, _) => ty,
            };
        };
        let params = place.file.params(self.signature(place));
        let named = params.iter().find(|param| place.file.str(param.name) == field.text);
        let Some(param) = named.or_else(|| params.get(field.text.parse().ok()?)) else {
            return Ty::Unknown;
        };
        let ty = self.value(place.file, param.value);
        let Some(owner) = place.parent() else { return ty };
        let args = if same_type(base, Ty::Instance(owner, &[])) { base.arguments() } else { &[] };
        let env = self.env_of(owner, args, Ty::Instance(owner, args));
        self.substitute(ty, env)
    }
}
