//! Type parameters: finding what they stand for, and putting that in.
//!
//! They are matched by name. Every substitution is one simultaneous pass, so a caller's `T` is never
//! mistaken for the callee's.

use rutter_model::{DefFlags, Kind, Name, Param, ParamFlags, Rows};
use smallvec::SmallVec;

use super::Engine;
use super::hierarchy::same_type;
use crate::ty::{Overload, Symbol, Ty, Want};

/// Types nested deeper than this come only from recursion that feeds on itself.
const MAX_NESTING: u8 = 8;

pub(super) type Inferred<'a> = SmallVec<[(Name<'a>, Ty<'a>); 4]>;

impl<'a> Engine<'a> {
    pub(crate) fn substitute(&mut self, ty: Ty<'a>, env: &[(Name<'a>, Ty<'a>)]) -> Ty<'a> {
        if env.is_empty() { ty } else { self.substitute_nested(ty, env, 0) }
    }

    fn substitute_nested(&mut self, ty: Ty<'a>, env: &[(Name<'a>, Ty<'a>)], depth: u8) -> Ty<'a> {
        if depth > MAX_NESTING {
            return Ty::Unknown;
        }
        let each = |engine: &mut Self, types: &'a [Ty<'a>]| {
            let types: SmallVec<[Ty<'a>; 4]> =
                types.iter().map(|&ty| engine.substitute_nested(ty, env, depth + 1)).collect();
            engine.slice(&types)
        };
        match ty {
            Ty::Param(place, name) => match env.iter().find(|entry| entry.0 == name) {
                // Nothing was learnt of it, but it still has its bounds.
                Some((_, Ty::Unknown)) => match self.bounds(place, name) {
                    Ty::Instance(bound, _) => Ty::Instance(bound, &[]),
                    _ => Ty::Unknown,
                },
                Some(&(_, actual)) => actual,
                None => ty,
            },
            Ty::Instance(_, []) | Ty::Foreign(_, [], _) => ty,
            Ty::Instance(place, args) => Ty::Instance(place, each(self, args)),
            Ty::Foreign(name, args, path) => Ty::Foreign(name, each(self, args), path),
            Ty::Tuple(items) => Ty::Tuple(each(self, items)),
            Ty::All(items) => Ty::All(each(self, items)),
            Ty::Union(items) => {
                let items = each(self, items);
                self.union(items)
            }
            Ty::Type(&instance) => {
                let instance = self.substitute_nested(instance, env, depth + 1);
                self.type_of(instance)
            }
            Ty::Function(overloads) => {
                let closed = |overload: &Overload<'a>| {
                    let own: SmallVec<[Name<'a>; 2]> = self.generic_names(overload.place).collect();
                    let mut all: Inferred<'a> = overload
                        .env
                        .iter()
                        .map(|&(name, ty)| (name, self.substitute_nested(ty, env, depth + 2)))
                        .collect();
                    let is_new = |entry: &&(Name<'a>, Ty<'a>)| {
                        !own.contains(&entry.0) && !overload.env.iter().any(|old| old.0 == entry.0)
                    };
                    all.extend(env.iter().filter(is_new).copied());
                    Overload { env: self.slice(&all), ..*overload }
                };
                let overloads: SmallVec<[_; 2]> = overloads.iter().map(closed).collect();
                Ty::Function(self.slice(&overloads))
            }
            _ => ty,
        }
    }

    /// Learns what the type parameters in `pattern` stand for, given that `actual` is one.
    pub(super) fn unify(&mut self, pattern: Ty<'a>, actual: Ty<'a>, env: &mut Inferred<'a>, depth: u8) {
        if depth > MAX_NESTING / 2 || matches!(actual, Ty::Unknown) {
            return;
        }
        match (pattern, actual) {
            (Ty::Param(place, name), _) => {
                match env.iter_mut().find(|entry| entry.0 == name) {
                    Some((_, known @ (Ty::Unknown | Ty::Never))) => *known = actual,
                    Some(_) => return,
                    None => env.push((name, actual)),
                }
                // `F: Fn() -> U` and `I: Iterator<T>` say more.
                for &bound in self.bounds(place, name).alternatives() {
                    self.unify(bound, actual, env, depth + 1);
                }
            }
            (Ty::Type(&pattern), Ty::Type(_) | Ty::External { .. }) => {
                self.unify(pattern, actual.instantiated(), env, depth + 1)
            }
            (Ty::All(patterns), _) => patterns.iter().for_each(|&pattern| self.unify(pattern, actual, env, depth + 1)),
            (Ty::Union(patterns), _) => {
                // In `T | Promise<T>`, the bare parameter is the last resort.
                let (bare, shaped): (Vec<Ty<'a>>, Vec<_>) = patterns.iter().partition(|ty| matches!(ty, Ty::Param(..)));
                shaped.into_iter().chain(bare).for_each(|pattern| self.unify(pattern, actual, env, depth + 1));
            }
            (Ty::Tuple(patterns), Ty::Tuple(actuals)) => self.unify_each(patterns, actuals, env, depth),
            (Ty::Function(_) | Ty::Instance(..), Ty::Function(_) | Ty::Type(_)) => {
                let Some(expected) = self.as_function(pattern) else { return };
                let result = self.signature(expected.place).result;
                let result = self.value(expected.place.file, result);
                let result = self.substitute(result, expected.env);
                if has_parameters(result) {
                    let given = match actual {
                        Ty::Function(&[given, ..]) => self.result_of(given, &[], &[]),
                        _ => actual.instantiated(),
                    };
                    self.unify(result, given, env, depth + 1);
                }
            }
            (Ty::Instance(_, patterns) | Ty::Foreign(_, patterns, _), _)
                if patterns.iter().copied().any(has_parameters) =>
            {
                let actual = match self.concrete(actual) {
                    Ty::Tuple(items) if !self.traits.tuple.is_empty() => {
                        let item = self.union(items);
                        self.builtin(self.traits.tuple, &[item])
                    }
                    actual => actual,
                };
                let view = actual
                    .alternatives()
                    .iter()
                    .flat_map(|&ty| self.lineage(ty))
                    .find(|&view| same_type(view, pattern));
                match view {
                    Some(view) => self.unify_each(patterns, view.arguments(), env, depth),
                    // What can be looped over is iterable, whether or not it says so.
                    None if pattern.builtin().is_some() && self.element(pattern) == patterns[0] => {
                        let element = self.element(actual);
                        self.unify(patterns[0], element, env, depth + 1);
                    }
                    None => {}
                }
            }
            _ => {}
        }
    }

    fn unify_each(&mut self, patterns: &[Ty<'a>], actuals: &[Ty<'a>], env: &mut Inferred<'a>, depth: u8) {
        for (&pattern, &actual) in patterns.iter().zip(actuals) {
            self.unify(pattern, actual, env, depth + 1);
        }
    }

    /// The signature that a closure must have to be a `ty`.
    pub(crate) fn as_function(&mut self, ty: Ty<'a>) -> Option<Overload<'a>> {
        match self.concrete(ty) {
            Ty::Function(overloads) => overloads.first().copied(),
            Ty::Union(each) | Ty::All(each) => each.iter().find_map(|&ty| match ty {
                Ty::Param(..) => None,
                _ => self.as_function(ty),
            }),
            instance @ Ty::Instance(..) => {
                let call = self.traits.call;
                let name = match call {
                    "" => self.only_abstract_method(instance)?,
                    call if self.declared_member(instance, Name::new(call), Want::Call).is_some() => Name::new(call),
                    _ if self.traits.dynamic => return None,
                    _ => self.only_abstract_method(instance)?,
                };
                match self.declared_member(instance, name, Want::Call)?.ty {
                    Ty::Function(overloads) => {
                        overloads.iter().find(|each| each.place.has(DefFlags::ABSTRACT)).or(overloads.first()).copied()
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn only_abstract_method(&mut self, instance: Ty<'a>) -> Option<Name<'a>> {
        let mut methods: Vec<Symbol<'a>> = Vec::new();
        for ty in self.lineage(instance) {
            let Ty::Instance(place, _) = ty else { continue };
            place.symbol()?.row().filter(|def| def.kind() == Kind::Interface)?;
            methods.extend(self.members(place).into_iter().filter(|member| member.has(DefFlags::ABSTRACT)));
        }
        let name = methods.first()?.name();
        methods.iter().all(|method| method.name() == name).then_some(name)
    }

    /// The parameters that a call's arguments fill.
    pub(crate) fn open_params(&mut self, overload: Overload<'a>) -> Rows<'a, Param> {
        let all = overload.place.file.params(self.signature(overload.place));
        let is_filled = overload.bound && all.first().is_some_and(|first| first.flags.contains(ParamFlags::RECEIVER));
        all.slice(usize::from(is_filled)..)
    }
}

pub(super) fn has_parameters(ty: Ty<'_>) -> bool {
    fn within(ty: Ty<'_>, depth: u8) -> bool {
        match ty {
            _ if depth > MAX_NESTING => false,
            Ty::Param(..) | Ty::Function(_) => true,
            Ty::Type(&instance) => within(instance, depth + 1),
            Ty::Instance(_, each) | Ty::Foreign(_, each, _) | Ty::Tuple(each) | Ty::Union(each) | Ty::All(each) => {
                each.iter().any(|&ty| within(ty, depth + 1))
            }
            _ => false,
        }
    }
    within(ty, 0)
}
