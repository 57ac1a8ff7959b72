//! Hundreds of overloads of one name, as a visitor has: finding the few that matter without comparing each with each.

use rustc_hash::FxHashMap;
use rutter_model::{Name, Param, ParamFlags};
use smallvec::SmallVec;

use super::calls::Argument;
use super::hierarchy::MAX_ANCESTORS;
use super::overloads::Overloads;
use super::{Engine, Fit};
use crate::keys;
use crate::rules::Overloading;
use crate::ty::{Meaning, Overload, Place, Ty, Want};

/// More overloads than this are a crowd. A call that may mean any of a crowd is left as possible.
pub(super) const CROWD: usize = 32;

/// A name with more definitions than this in one type or scope is not resolved: its uses are left as possible.
pub(super) const MAX_OVERLOADS: usize = 2048;

/// The hashes of names of types.
type TypeNames = SmallVec<[u32; 4]>;

/// What one file's resolution remembers of the members and the crowds that it has met.
#[derive(Default)]
pub(super) struct Crowds<'a> {
    /// For a member, the last receiver that it was sought on, and what was found.
    pub(super) members: FxHashMap<(Name<'a>, Want), (Ty<'a>, Meaning<'a>)>,
    /// By the first of the crowd.
    spellings: FxHashMap<Place<'a>, Spellings<'a>>,
}

struct Spellings<'a> {
    functions: Vec<(Place<'a>, bool)>,
    types: Vec<TypeNames>,
}

impl<'a> Engine<'a> {
    /// Whether these are too many to list as what one reference may mean.
    pub(super) fn is_crowd(&self, overloads: &[Overload<'a>]) -> bool {
        overloads.len() > CROWD
            && self.traits.overloading != Overloading::Signatures
            && self.rules.arguments_choose(self.home)
    }

    /// Of a crowd, the overloads that take each argument as its own type or a supertype, and so beat all others.
    /// Without any, all of them.
    pub(super) fn nearest_or_all(&mut self, overloads: &[Overload<'a>], args: &[Argument<'a>]) -> Overloads<'a> {
        if !self.is_crowd(overloads) {
            return overloads.into();
        }
        let names: SmallVec<[TypeNames; 4]> = args.iter().map(|argument| self.names_for(argument)).collect();
        let mut near = self.written_with(overloads, &names);
        near.retain(|&mut it| self.takes(it, args) && self.fits(it, args).iter().all(|&fit| fit <= Fit::Near(u8::MAX)));
        if near.is_empty() { overloads.into() } else { near }
    }

    /// Whether nothing is known of the arguments, and more overloads have their number than could be overrides of one.
    pub(super) fn is_hopeless(&mut self, overloads: &[Overload<'a>], args: &[Argument<'a>]) -> bool {
        let has_their_number = |written: &&TypeNames| written.len() == args.len();
        self.is_crowd(overloads)
            && args.iter().all(|it| matches!(self.value(it.file, it.value), Ty::Unknown | Ty::Never))
            && self.spellings(overloads).iter().filter(has_their_number).count() > MAX_ANCESTORS + 1
    }

    /// The names under which a parameter may take an argument.
    fn names_for(&mut self, argument: &Argument<'a>) -> TypeNames {
        let given = self.value(argument.file, argument.value);
        // A library's type may have conversions that come before its supertypes, as a number has.
        let types = match self.concrete(given) {
            ty if ty.is_library() => SmallVec::from_elem(ty, 1),
            ty => self.lineage(ty),
        };
        let name = |ty| match ty {
            Ty::Instance(place, _) => Some(place.name().hash),
            Ty::Foreign(name, ..) => Some(name.hash),
            _ => None,
        };
        types.into_iter().filter_map(name).collect()
    }

    /// The overloads with the same parameters as `own`. Of a crowd, those that spell them alike will do if there are any.
    pub(super) fn twins(&mut self, own: Overload<'a>, overloads: &[Overload<'a>]) -> Overloads<'a> {
        let mut twins = Overloads::new();
        if overloads.len() > CROWD {
            let names: Vec<TypeNames> = self.written_types(own).into_iter().map(|it| [it][..].into()).collect();
            twins = self.written_with(overloads, &names);
            twins.retain(|other| self.same_parameters(own, *other));
        }
        if twins.is_empty() {
            twins.extend(overloads.iter().copied().filter(|&other| self.same_parameters(own, other)));
        }
        twins
    }

    /// Those that have, for each parameter, one of the names given for it.
    fn written_with(&mut self, overloads: &[Overload<'a>], names: &[TypeNames]) -> Overloads<'a> {
        let is_match = |written: &TypeNames| {
            written.len() == names.len() && written.iter().zip(names).all(|(name, wanted)| wanted.contains(name))
        };
        overloads.iter().zip(self.spellings(overloads)).filter(|each| is_match(each.1)).map(|each| *each.0).collect()
    }

    /// The written types of each of a crowd, which is read once.
    fn spellings(&mut self, crowd: &[Overload<'a>]) -> &[TypeNames] {
        let (key, functions) = (crowd[0].place, || crowd.iter().map(|each| (each.place, each.bound)));
        if !self.crowds.spellings.get(&key).is_some_and(|known| functions().eq(known.functions.iter().copied())) {
            let types = crowd.iter().map(|&overload| self.written_types(overload)).collect();
            self.crowds.spellings.insert(key, Spellings { functions: functions().collect(), types });
        }
        &self.crowds.spellings[&key].types
    }

    /// One for each parameter. What is no plain name has the empty one.
    fn written_types(&mut self, overload: Overload<'a>) -> TypeNames {
        let name = |param: Param| match param.flags.contains(ParamFlags::VARIADIC) {
            true => Name::new("").hash,
            false => Name::new(keys::head(*overload.place.file, param.value)).hash,
        };
        self.open_params(overload).iter().map(name).collect()
    }
}
