//! Hundreds of overloads of one name, as a visitor has: finding the few that matter without comparing each with each.

use rutter_model::{Expr, ParamFlags};
use smallvec::SmallVec;

use super::calls::Argument;
use super::overloads::Overloads;
use super::{Engine, Fit};
use crate::keys;
use crate::rules::Overloading;
use crate::ty::{Overload, Ty};

/// More overloads than this are a crowd. A call that may mean any of a crowd is left as possible.
pub(super) const CROWD: usize = 32;

/// A name with more definitions than this in one type or scope is not resolved: its uses are left as possible.
pub(super) const MAX_OVERLOADS: usize = 2048;

impl<'a> Engine<'a> {
    /// Whether these are too many to list as what one reference may mean.
    pub(super) fn is_crowd(&self, overloads: &[Overload<'a>]) -> bool {
        overloads.len() > CROWD
            && self.traits.overloading != Overloading::Signatures
            && self.rules.arguments_choose(self.home)
    }

    /// Of a crowd, the overloads that the arguments fit exactly, which beat all others. Without any, all of them.
    pub(super) fn exact_or_all(&mut self, overloads: &[Overload<'a>], args: &[Argument<'a>]) -> Overloads<'a> {
        if !self.is_crowd(overloads) {
            return overloads.into();
        }
        let type_name = |argument: &Argument<'a>| {
            let given = self.value(argument.file, argument.value);
            match self.concrete(given) {
                Ty::Instance(place, _) => place.name().text,
                Ty::Foreign(name, _) => name.text,
                _ => "",
            }
        };
        let names: SmallVec<[&str; 4]> = args.iter().map(type_name).collect();
        let mut exact = self.written_with(overloads, &names);
        exact.retain(|&mut it| self.takes(it, args) && self.fits(it, args).iter().all(|&fit| fit == Fit::Exact));
        if exact.is_empty() { overloads.into() } else { exact }
    }

    /// The overloads with the same parameters as `own`. Of a crowd, those that spell them alike will do if there are any.
    pub(super) fn twins(&mut self, own: Overload<'a>, overloads: &[Overload<'a>]) -> Overloads<'a> {
        let mut twins = Overloads::new();
        if overloads.len() > CROWD {
            let names: SmallVec<[&str; 4]> = self.written_types(own).collect();
            twins = self.written_with(overloads, &names);
            twins.retain(|other| self.same_parameters(own, *other));
        }
        if twins.is_empty() {
            twins.extend(overloads.iter().copied().filter(|&other| self.same_parameters(own, other)));
        }
        twins
    }

    fn written_with(&mut self, overloads: &[Overload<'a>], names: &[&str]) -> Overloads<'a> {
        if names.contains(&"") {
            return Overloads::new();
        }
        overloads.iter().copied().filter(|&overload| self.written_types(overload).eq(names.iter().copied())).collect()
    }

    /// The name of each parameter's type, as written. It is empty for what is no plain name.
    fn written_types(&mut self, overload: Overload<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        let facts = *overload.place.file;
        self.open_params(overload).iter().map(move |param| match facts.expr(param.value) {
            Expr::Of(ty) if !param.flags.contains(ParamFlags::VARIADIC) => keys::head(facts, ty),
            _ => "",
        })
    }
}
