//! Choosing among functions of one name, by the number and types of the arguments.

use rutter_model::{DefFlags, Kind, Param, ParamFlags, ScopeKind};
use smallvec::SmallVec;

use super::Engine;
use super::bindings::prefer;
use super::calls::Argument;
use super::crowds::CROWD;
use super::hierarchy::same_type;
use super::labels::{has_unseen_namesakes, label};
use crate::rules::Overloading;
use crate::ty::{Overload, Place, Symbol, Ty};

/// How well an argument fits a parameter, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    /// A subtype or a widening, this many steps away.
    Near(u8),
    /// The parameter takes anything.
    Generic,
    Converted,
    /// Too little is known to say.
    Unsure,
    No,
}

pub(super) type Overloads<'a> = SmallVec<[Overload<'a>; 4]>;

impl<'a> Engine<'a> {
    /// The overloads that a call may mean: one, unless too little is known of its arguments.
    pub(super) fn choose(&mut self, overloads: &[Overload<'a>], args: &[Argument<'a>]) -> Overloads<'a> {
        if self.is_hopeless(overloads, args) {
            return overloads.into();
        }
        let mut left = self.nearest_or_all(overloads, args);
        let by_signature = self.traits.overloading == Overloading::Signatures;
        if by_signature {
            prefer(&mut left, |overload| overload.place.has(DefFlags::DECLARATION));
        }
        let takes: SmallVec<[bool; 4]> = left.iter().map(|&overload| self.takes(overload, args)).collect();
        if takes.contains(&true) {
            left = left.into_iter().zip(takes).filter_map(|(overload, takes)| takes.then_some(overload)).collect();
        } else if self.traits.labels && left.iter().any(|each| has_unseen_namesakes(each.place))
            || self.traits.overloading == Overloading::Inherited
                && left.iter().any(|each| self.may_be_inherited(each.place))
        {
            return Overloads::new();
        }
        // Beside a method that the project overrides, a library's supertype may have the one that these arguments suit.
        if self.traits.overloading == Overloading::Inherited
            && left.iter().any(|each| each.place.has(DefFlags::OVERRIDE) && self.may_be_inherited(each.place))
            && !self.any_suits(&left, args)
        {
            return Overloads::new();
        }
        if left.len() < 2 || !self.rules.arguments_choose(self.home) {
            return left;
        }
        let mut ranked: Vec<_> = left.iter().map(|&overload| (overload, self.fits(overload, args))).collect();
        if ranked.iter().any(|(_, fits)| !fits.contains(&Fit::No)) {
            ranked.retain(|(_, fits)| !fits.contains(&Fit::No));
        }
        if by_signature && ranked[0].0.place.has(DefFlags::DECLARATION) {
            // A library's types are often more than can be worked out, and so is then which overload applies.
            let sure =
                ranked.iter().position(|(it, fits)| !it.place.file.is_installed() || !fits.contains(&Fit::Unsure));
            let last = sure.unwrap_or(ranked.len() - 1);
            return ranked[..=last].iter().map(|each| each.0).collect();
        }
        if ranked.len() > CROWD {
            // If one beats all others, it is the last to beat the best so far.
            let mut beats = |a: usize, b: usize| self.beats(&ranked[a], &ranked[b], a < b);
            let best = (1..ranked.len()).fold(0, |best, next| if beats(next, best) { next } else { best });
            let wins = (0..ranked.len()).all(|other| other == best || beats(best, other));
            return if wins { [ranked[best].0][..].into() } else { ranked.iter().map(|each| each.0).collect() };
        }
        let is_beaten = |engine: &mut Self, at: usize| {
            (0..ranked.len()).any(|other| other != at && engine.beats(&ranked[other], &ranked[at], other < at))
        };
        let best: Overloads<'a> = (0..ranked.len()).filter(|&at| !is_beaten(self, at)).map(|at| ranked[at].0).collect();
        if best.is_empty() { left } else { best }
    }

    pub(super) fn any_suits(&mut self, overloads: &[Overload<'a>], args: &[Argument<'a>]) -> bool {
        let overloads = self.nearest_or_all(overloads, args);
        overloads.iter().any(|&overload| self.takes(overload, args) && !self.fits(overload, args).contains(&Fit::No))
    }

    /// Whether a library's supertype could have further overloads of a method.
    pub(crate) fn may_be_inherited(&mut self, method: Place<'a>) -> bool {
        let is_constructor = method.symbol().and_then(Symbol::row).is_some_and(|def| def.kind() == Kind::Constructor);
        if method.kind() != ScopeKind::Function || method.file.is_prelude() || is_constructor {
            return false;
        }
        let owner = self.this_at(method);
        let owner = self.concrete(owner);
        owner != Ty::Unknown && self.lineage(owner).iter().any(|ty| ty.is_library())
    }

    /// Whether the number and names of the arguments suit a function.
    pub(super) fn takes(&mut self, overload: Overload<'a>, args: &[Argument<'a>]) -> bool {
        if args.iter().any(|argument| argument.is_spread) {
            return true;
        }
        let (params, pairs) = (self.open_params(overload), self.paired(overload, args));
        let is_open = params.iter().any(|param| param.flags.contains(ParamFlags::KEYWORDS));
        let lenient = ParamFlags::OPTIONAL | ParamFlags::VARIADIC | ParamFlags::KEYWORDS;
        let mut required = params.iter().filter(|param| !param.flags.intersects(lenient));
        (pairs.len() == args.len() || is_open)
            && required.all(|param| pairs.iter().any(|pair| pair.1.index == param.index))
    }

    pub(super) fn fits(&mut self, overload: Overload<'a>, args: &[Argument<'a>]) -> SmallVec<[Fit; 4]> {
        let pairs = self.paired(overload, args);
        let fit = |(argument, param): (Argument<'a>, Param)| {
            let (actual, wanted) = (self.value(argument.file, argument.value), self.parameter_type(overload, param));
            match self.fit(actual, wanted) {
                // An array may be passed for the whole of a variadic parameter.
                Fit::No if param.flags.contains(ParamFlags::VARIADIC) && self.element(actual) != Ty::Unknown => {
                    Fit::Converted
                }
                fit => fit,
            }
        };
        pairs.into_iter().map(fit).collect()
    }

    /// Whether a call that both suit takes `a` rather than `b`.
    fn beats(
        &mut self,
        (a, a_fits): &(Overload<'a>, SmallVec<[Fit; 4]>),
        (b, b_fits): &(Overload<'a>, SmallVec<[Fit; 4]>),
        a_is_nearer: bool,
    ) -> bool {
        if self.same_parameters(*a, *b) {
            // An override hides what it overrides. Twins in one scope, as under `cfg`, cannot be told apart.
            let (a_owner, b_owner) = (self.this_at(a.place), self.this_at(b.place));
            let (a_owner, b_owner) = (self.concrete(a_owner), self.concrete(b_owner));
            let is_const = |overload: &Overload<'a>| overload.place.has(DefFlags::CONST);
            // Extension functions come in the order of how well their receivers fit.
            if a.bound && a.place.has(DefFlags::EXTENSION) {
                let receivers = (self.declared_receiver(a.place), self.declared_receiver(b.place));
                return a_is_nearer && (receivers.0 != receivers.1 || b.place.file.is_prelude());
            }
            return if same_type(a_owner, b_owner) {
                // Where the wanted result has a say, one that is generic only in that may well be meant.
                let is_generic = |overload: &Overload<'a>| {
                    !self.traits.labels && overload.place.file.scope(overload.place.scope).generics.len > 0
                };
                let is_no_worse = a_fits.iter().zip(b_fits).all(|(a, b)| a <= b);
                is_no_worse && (a_fits != b_fits || !is_generic(a) && is_generic(b)) || !is_const(a) && is_const(b)
            } else {
                a_is_nearer && self.traits.overloading == Overloading::Inherited
            };
        }
        let is_variadic = |engine: &mut Self, overload| {
            engine.open_params(overload).iter().any(|param| param.flags.contains(ParamFlags::VARIADIC))
        };
        let (a_variadic, b_variadic) = (is_variadic(self, *a), is_variadic(self, *b));
        if a_variadic != b_variadic && !a_fits.contains(&Fit::Unsure) {
            return b_variadic;
        }
        // Of two that fit alike, the one that needs no default values wins.
        let (ours, theirs) = (self.open_params(*a), self.open_params(*b));
        let is_same = |(our, their)| alike(self.parameter_type(*a, our), self.parameter_type(*b, their), 0);
        if ours.len() == a_fits.len()
            && ours.len() < theirs.len()
            && !a_variadic
            && ours.iter().zip(theirs).all(is_same)
        {
            return true;
        }
        let pairs = || a_fits.iter().zip(b_fits);
        // That one surely fits does not rule out another that may fit better.
        let no_worse = pairs().all(|(a, b)| a == b || (a < b && (*b != Fit::Unsure || *a <= Fit::Near(u8::MAX))));
        no_worse
            && (pairs().any(|(a, b)| a < b)
                || (!a_variadic && b_variadic && a_fits.iter().all(|&fit| fit != Fit::Unsure)))
    }

    pub(crate) fn same_parameters(&mut self, a: Overload<'a>, b: Overload<'a>) -> bool {
        let (ours, theirs) =
            (self.open_params(Overload { bound: true, ..a }), self.open_params(Overload { bound: true, ..b }));
        ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(our, their)| {
                let variadic = |param: Param| param.flags.contains(ParamFlags::VARIADIC);
                variadic(our) == variadic(their)
                    && (!self.traits.labels || label(a.place.file, our) == label(b.place.file, their))
                    && alike(self.parameter_type(a, our), self.parameter_type(b, their), 0)
            })
    }

    /// The definitions that have the bodies of the chosen functions.
    pub(crate) fn bodies(&mut self, chosen: &[Overload<'a>], all: &[Overload<'a>]) -> &'a [Symbol<'a>] {
        let mut found = SmallVec::<[Symbol<'a>; 2]>::new();
        for &overload in chosen {
            let mut bodies = Overloads::new();
            if overload.place.has(DefFlags::DECLARATION) {
                let peers = if self.is_crowd(all) { self.twins(overload, all) } else { all.into() };
                bodies.extend(peers.into_iter().filter(|other| !other.place.has(DefFlags::DECLARATION)));
                let is_const = overload.place.has(DefFlags::CONST);
                if self.traits.overloading != Overloading::Signatures {
                    let count = self.open_params(overload).len();
                    bodies.retain(|other| {
                        other.place.has(DefFlags::CONST) == is_const && self.open_params(*other).len() == count
                    });
                    let second = all.iter().filter(|other| other.place.has(DefFlags::DECLARATION)).nth(1);
                    if second.is_some() || bodies.len() > 1 {
                        bodies.retain(|other| self.same_parameters(overload, *other));
                    }
                }
            }
            if bodies.is_empty() {
                bodies.push(overload);
            }
            for symbol in bodies.into_iter().filter_map(|body| body.place.symbol()) {
                if !found.contains(&symbol) {
                    found.push(symbol);
                }
            }
        }
        prefer(&mut found, |symbol| {
            !symbol.has(DefFlags::DECLARATION) || self.traits.overloading != Overloading::Signatures
        });
        self.slice(&found)
    }

    pub(crate) fn fit(&mut self, argument: Ty<'a>, parameter: Ty<'a>) -> Fit {
        if let Some(fit) = self.rules.fit(self, argument, parameter) {
            return fit;
        }
        let is_sealed = |ty: Ty<'a>| ty.builtin().is_some_and(|name| self.traits.sealed.contains(&name));
        let (argument_sealed, parameter_sealed) = (is_sealed(argument), is_sealed(parameter));
        match (argument, parameter) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => Fit::Unsure,
            (Ty::Param(_, a), Ty::Param(_, b)) if a == b => Fit::Exact,
            (_, Ty::Param(..)) => Fit::Generic,
            _ if parameter.builtin() == Some(self.traits.top) && !same_type(argument, parameter) => Fit::Generic,
            (Ty::Never, _) => Fit::Converted,
            (Ty::Param(place, name), _) => match self.bounds(place, name) {
                Ty::Unknown => Fit::Unsure,
                bound => self.fit(bound, parameter),
            },
            (Ty::Union(each), _) => {
                let fits: SmallVec<[Fit; 4]> = each.iter().map(|&ty| self.fit(ty, parameter)).collect();
                let worst = fits.iter().copied().max().unwrap_or(Fit::Unsure);
                if fits.iter().all(|&fit| fit == Fit::No) { worst } else { worst.min(Fit::Unsure) }
            }
            (Ty::All(each), _) => each.iter().map(|&ty| self.fit(ty, parameter)).min().unwrap_or(Fit::Unsure),
            (_, Ty::Union(each)) => each.iter().map(|&ty| self.fit(argument, ty)).min().unwrap_or(Fit::Unsure),
            (_, Ty::All(each)) => each.iter().map(|&ty| self.fit(argument, ty)).max().unwrap_or(Fit::Unsure),
            (Ty::Function(given), _) => self.closure_fit(given, parameter),
            (Ty::Instance(..) | Ty::Foreign(..), Ty::Instance(..) | Ty::Foreign(..)) => {
                let lineage = self.lineage(argument);
                // The prelude and the project know only some of a library type's supertypes.
                let may_inherit = match parameter {
                    Ty::Foreign(..) => lineage.iter().any(|ty| ty.is_library()) && !argument_sealed,
                    _ => {
                        parameter.is_library()
                            && !parameter_sealed
                            && lineage.iter().any(|ty| matches!(ty, Ty::Foreign(..)))
                    }
                };
                match lineage.iter().position(|&ty| same_type(ty, parameter)) {
                    Some(0) => Fit::Exact,
                    Some(steps) => Fit::Near(steps as u8),
                    None if may_inherit || self.traits.dynamic && !parameter_sealed => Fit::Unsure,
                    None if lineage.contains(&Ty::Unknown) && !parameter_sealed => Fit::Unsure,
                    None => Fit::No,
                }
            }
            (Ty::Instance(..), Ty::Function(_)) if argument_sealed || self.as_function(argument).is_none() => Fit::No,
            _ => Fit::Unsure,
        }
    }

    fn closure_fit(&mut self, given: &[Overload<'a>], parameter: Ty<'a>) -> Fit {
        let Some(wanted) = self.as_function(parameter) else {
            return if matches!(parameter, Ty::Instance(..)) { Fit::No } else { Fit::Unsure };
        };
        match given {
            [closure] if closure.place.symbol().is_none() && !self.traits.dynamic => {
                let params = self.open_params(*closure);
                let required = params.iter().filter(|param| !param.flags.contains(ParamFlags::OPTIONAL)).count();
                let count = self.open_params(Overload { bound: true, ..wanted }).len();
                let is_variadic = params.iter().any(|param| param.flags.contains(ParamFlags::VARIADIC));
                if is_variadic || (required..=params.len()).contains(&count) { Fit::Near(1) } else { Fit::No }
            }
            _ => Fit::Near(1),
        }
    }
}

/// Whether two declarations could be spelling the same type.
fn alike<'a>(a: Ty<'a>, b: Ty<'a>, depth: u8) -> bool {
    match (a, b) {
        _ if depth > 4 => true,
        (Ty::Param(..), Ty::Param(..)) | (Ty::Function(_), Ty::Function(_)) => true,
        (Ty::Unknown, _) | (_, Ty::Unknown) if depth > 0 => true,
        (Ty::Tuple(a), Ty::Tuple(b)) => a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| alike(a, b, depth + 1)),
        _ => same_type(a, b) && a.arguments().iter().zip(b.arguments()).all(|(&a, &b)| alike(a, b, depth + 1)),
    }
}
