//! Calls: which function runs, and what it returns.

use rutter_model::{Binding, Evidence, Expr, ExprId, Kind, List, Name, Param, ParamFlags, ScopeKind};
use smallvec::SmallVec;

use super::generics::{Inferred, has_parameters};
use super::labels::{is_further_variadic, label, open_after, trailing_param};
use super::{Engine, Fit};
use crate::rules::Overloading;
use crate::ty::{File, Meaning, Overload, Place, SELF, Symbol, Target, Ty, Want};

/// An argument as written. Its type is worked out only if something turns on it.
#[derive(Clone, Copy)]
pub(crate) struct Argument<'a> {
    pub(super) file: File<'a>,
    pub(super) value: ExprId,
    pub(super) name: Option<&'a str>,
    pub(super) is_spread: bool,
}

pub(super) type Arguments<'a> = SmallVec<[Argument<'a>; 4]>;

pub(super) fn arguments(file: File<'_>, list: List) -> Arguments<'_> {
    let argument = |value: ExprId| match file.expr(value) {
        Expr::Named { name, value } => Argument { file, value, name: Some(file.str(name)), is_spread: false },
        expr => Argument { file, value, name: None, is_spread: matches!(expr, Expr::Spread(_)) },
    };
    file.list(list).iter().map(argument).collect()
}

impl<'a> Engine<'a> {
    /// The callee and arguments of a call or a construction.
    pub(super) fn parts(&mut self, file: File<'a>, id: ExprId) -> Option<(Meaning<'a>, Arguments<'a>)> {
        let (callee, args) = match file.expr(id) {
            Expr::Call { callee, args } => (self.meaning(file, callee, Want::Call), args),
            Expr::New { ty, args } => match self.meaning(file, ty, Want::Type) {
                // The class may be held in a variable.
                Meaning { ty: Ty::Unknown | Ty::External { .. }, .. } if self.traits.dynamic => {
                    (self.qualifier(file, ty), args)
                }
                named => (named, args),
            },
            _ => return None,
        };
        let args = arguments(file, args);
        let callee = self.rules.callee(self, file, id, callee).unwrap_or(callee);
        Some((self.stand_in(file, id, callee, &args).unwrap_or(callee), args))
    }

    /// What a call means in place of the callee that its name gives: a companion's factory for a
    /// type, or an extension function for methods that do not take the arguments.
    fn stand_in(
        &mut self,
        file: File<'a>,
        call: ExprId,
        named: Meaning<'a>,
        args: &[Argument<'a>],
    ) -> Option<Meaning<'a>> {
        let Expr::Call { mut callee, .. } = file.expr(call) else { return None };
        if let Expr::Apply { base, .. } = file.expr(callee) {
            callee = base;
        }
        let other = match (named.ty, file.expr(callee)) {
            (Ty::Type(&instance), _) => self.companion_member(instance, Name::new(self.traits.call), Want::Call)?,
            (Ty::Function(own), Expr::Member { base, name })
                if self.traits.extension_overloads && !self.any_suits(own, args) =>
            {
                let receiver = self.value(file, base);
                self.open_method(file, receiver, file.name(name), Want::Call)?
            }
            // `items.Count()` is no call of the property `Count`.
            (Ty::Instance(..), Expr::Member { base, name })
                if self.traits.extension_overloads && self.overloads_of(named.ty).is_empty() =>
            {
                let receiver = self.value(file, base);
                self.open_method(file, receiver, file.name(name), Want::Call)?
            }
            _ => return None,
        };
        match other.ty {
            Ty::Function(overloads) => self.any_suits(overloads, args).then_some(other),
            _ => Some(other),
        }
    }

    pub(super) fn call(&mut self, file: File<'a>, id: ExprId) -> Meaning<'a> {
        let Some((callee, args)) = self.parts(file, id) else { return Meaning::UNKNOWN };
        let constructs = matches!(file.expr(id), Expr::New { .. });
        let mut results = SmallVec::<[Meaning<'a>; 2]>::new();
        for &ty in callee.ty.alternatives() {
            let called = match ty {
                Ty::External { .. } if constructs => Meaning::outside(ty.instantiated()),
                Ty::External { name, .. }
                    if self.traits.capitalised_constructors && name.text.starts_with(char::is_uppercase) =>
                {
                    Meaning::outside(ty.instantiated())
                }
                _ => self.call_value(ty, &args),
            };
            results.push(called);
        }
        let called = self.merge(&results).unwrap_or(Meaning::UNKNOWN);
        // Through a variable or an alias, the call uses that, whatever it turns out to hold.
        let is_direct = |symbol: &Symbol<'a>| {
            symbol.place().is_some()
                && symbol.row().is_some_and(|def| !matches!(def.kind(), Kind::Property | Kind::TypeAlias))
        };
        let target = match (callee.target, called.target) {
            (Target::Symbols(named, evidence), Target::Symbols(chosen, _)) if named.iter().all(is_direct) => {
                Target::Symbols(chosen, evidence)
            }
            (Target::Symbols(named, _), Target::Outside) if named.iter().all(is_direct) => Target::Outside,
            (Target::Symbols(named, _), Target::Unknown)
                if named.iter().all(is_direct) && matches!(callee.ty, Ty::Function(_)) =>
            {
                Target::Unknown
            }
            // `super(…)` and `Self(…)` name no definition themselves.
            (Target::Unknown, chosen) if matches!(callee.ty, Ty::Type(_)) => chosen,
            (named, _) => named,
        };
        let ty = self
            .rules
            .result(self, file, id, callee.ty)
            .or_else(|| self.typed_result(file, id, callee, &args, called.ty));
        Meaning { ty: ty.unwrap_or(called.ty), target, path: callee.path() }
    }

    fn call_value(&mut self, callee: Ty<'a>, args: &[Argument<'a>]) -> Meaning<'a> {
        match callee {
            Ty::Function(overloads) => self.call_function(overloads, args),
            Ty::Type(&instance) => self.construct(instance, args),
            Ty::Unknown | Ty::Never => Meaning::unnamed(callee),
            Ty::External { .. } | Ty::Foreign(..) if self.traits.opaque_libraries => {
                Meaning::unnamed(self.library_result(callee, args))
            }
            _ => match self.overloads_of(callee) {
                [] => Meaning::UNKNOWN,
                overloads if self.traits.companions => self.call_function(overloads, args),
                overloads => Meaning::unnamed(self.call_function(overloads, args).ty),
            },
        }
    }

    /// The functions among which a call of `callee` chooses.
    pub(crate) fn overloads_of(&mut self, callee: Ty<'a>) -> &'a [Overload<'a>] {
        let method = Some(self.traits.call).filter(|call| !call.is_empty());
        match callee {
            Ty::Function(overloads) => overloads,
            Ty::Type(&instance) => self.constructors(instance),
            _ => match method.and_then(|call| self.declared_member(callee, Name::new(call), Want::Call)) {
                Some(Meaning { ty: Ty::Function(overloads), .. }) => overloads,
                _ => self.as_function(callee).map_or(&[], |only| self.slice(&[only])),
            },
        }
    }

    fn call_function(&mut self, overloads: &'a [Overload<'a>], args: &[Argument<'a>]) -> Meaning<'a> {
        let chosen = self.choose(overloads, args);
        if chosen.is_empty() {
            return Meaning::outside(Ty::Unknown);
        }
        if self.is_crowd(&chosen) {
            return Meaning::UNKNOWN;
        }
        let results: SmallVec<[Ty<'a>; 2]> =
            chosen.iter().map(|&overload| self.result_of(overload, args, &[])).collect();
        let ty = self.union(&results);
        if chosen.iter().all(|overload| self.is_among_library_overloads(overload.place)) {
            match chosen.iter().map(|&overload| self.fits(overload, args).into_iter().max()).min().flatten() {
                Some(Fit::No) => return Meaning::outside(ty),
                Some(Fit::Unsure) => return Meaning::unnamed(ty),
                _ => {}
            }
        }
        let bodies = self.bodies(&chosen, overloads);
        Meaning::new(ty, if bodies.is_empty() { Target::Unknown } else { Target::Symbols(bodies, Evidence::Scope) })
    }

    /// `impl From<Id> for String`: the library has others of its kind, which the project cannot see.
    pub(super) fn is_among_library_overloads(&mut self, method: Place<'a>) -> bool {
        let Some(extension) = method.parent().filter(|it| it.kind() == ScopeKind::Extension && !it.file.is_prelude())
        else {
            return false;
        };
        self.this_of(extension).is_some_and(Ty::is_library)
            && self.written_supertypes(extension).iter().any(|&ty| ty.is_library() && !ty.arguments().is_empty())
    }

    fn constructors(&mut self, instance: Ty<'a>) -> &'a [Overload<'a>] {
        let ty @ Ty::Instance(place, args) = self.concrete(instance) else { return &[] };
        // Its type arguments are to be inferred, so they start as themselves.
        let generic = if args.is_empty() { self.generic_instance(place) } else { ty };
        let lineage = if self.traits.overloading == Overloading::Signatures {
            self.lineage(generic)
        } else {
            [generic][..].into()
        };
        let mut overloads = SmallVec::<[Overload<'a>; 4]>::new();
        if self.signature(place).params.len > 0 {
            overloads.push(Overload { place, env: self.env_of(place, generic.arguments(), ty), bound: true });
        }
        if let Some(Ty::Function(written)) =
            self.member_along(&lineage, generic, Name::new(Binding::CONSTRUCTOR), Want::Call).map(|found| found.ty)
        {
            overloads.extend_from_slice(written);
        }
        self.slice(&overloads)
    }

    fn construct(&mut self, instance: Ty<'a>, args: &[Argument<'a>]) -> Meaning<'a> {
        let Ty::Instance(place, given) = self.concrete(instance) else { return Meaning::unnamed(instance) };
        let overloads = self.constructors(instance);
        let chosen = self.choose(overloads, args);
        let mut ty = instance;
        if let (Ty::Instance(..), [], Some(&constructor)) = (instance, given, chosen.first())
            && self.signature(place).generics.len > 0
        {
            let mut env = Inferred::new();
            for (argument, param) in self.paired(constructor, args) {
                let (pattern, actual) =
                    (self.parameter_type(constructor, param), self.value(argument.file, argument.value));
                self.unify(pattern, actual, &mut env, 0);
            }
            let learnt = |name| env.iter().find(|entry| entry.0 == name).map_or(Ty::Unknown, |entry| entry.1);
            let learnt: SmallVec<[Ty<'a>; 2]> = self.generic_names(place).map(learnt).collect();
            ty =
                Ty::Instance(place, if learnt.iter().all(|&ty| ty == Ty::Unknown) { &[] } else { self.slice(&learnt) });
        }
        // An inherited constructor would hide which class is made, and among several the class is what is sure.
        let is_own =
            |symbol: Symbol<'a>| symbol.file.owner_name(symbol.def).rsplit('.').next() == Some(place.name().text);
        // One that the arguments do not suit leaves a constructor that the language supplies.
        let is_meant = self.traits.overloading == Overloading::Signatures
            || chosen.iter().any(|&overload| self.takes(overload, args));
        let bodies = if self.is_crowd(&chosen) { &[] } else { self.bodies(&chosen, overloads) };
        let symbol = match bodies {
            &[constructor] if is_meant && is_own(constructor) => Some(constructor),
            _ => place.symbol(),
        };
        symbol.map_or(Meaning::unnamed(ty), |symbol| self.naming(ty, symbol, Evidence::Scope))
    }

    pub(super) fn parameter_type(&mut self, overload: Overload<'a>, param: Param) -> Ty<'a> {
        let ty = self.value(overload.place.file, param.value);
        // A type argument that is not known yet stays a parameter, for the arguments to say.
        let known: Inferred<'a> = overload.env.iter().copied().filter(|entry| entry.1 != Ty::Unknown).collect();
        self.substitute(ty, &known)
    }

    /// Each argument with the parameter that takes it.
    pub(super) fn paired(
        &mut self,
        overload: Overload<'a>,
        args: &[Argument<'a>],
    ) -> SmallVec<[(Argument<'a>, Param); 4]> {
        let (params, file) = (self.open_params(overload), overload.place.file);
        let mut positional = params
            .iter()
            .filter(|param| !param.flags.intersects(ParamFlags::KEYWORD_ONLY | ParamFlags::KEYWORDS))
            .peekable();
        let mut pairs = SmallVec::<[(Argument<'a>, Param); 4]>::new();
        for &argument in args.iter().take_while(|argument| !argument.is_spread) {
            let param = match argument.name {
                Some(Param::TRAILING) if self.traits.labels => trailing_param(file, params, &pairs, args),
                Some(Param::TRAILING) => params.last(),
                // Two parameters may have one label.
                Some(name) if self.traits.labels => {
                    open_after(params, &pairs).find(|&it| label(file, it) == Some(name))
                }
                Some(name) => params.iter().find(|param| file.str(param.name) == name),
                None if self.traits.labels && is_further_variadic(&pairs) => pairs.last().map(|pair| pair.1),
                None => positional
                    .next_if(|param| !param.flags.contains(ParamFlags::VARIADIC))
                    .or(positional.peek().copied()),
            };
            pairs.extend(param.map(|param| (argument, param)));
        }
        pairs
    }

    /// What a function's type parameters stand for in a call, leaving aside the arguments in `pending`.
    fn infer(&mut self, overload: Overload<'a>, args: &[Argument<'a>], pending: &[ExprId]) -> Inferred<'a> {
        let mut env: Inferred<'a> = overload.env.into();
        let mut pairs = self.paired(overload, args);
        pairs.retain(|(argument, _)| !pending.contains(&argument.value));
        // A closure's result may turn on what the other arguments say.
        pairs.sort_by_key(|(argument, _)| matches!(argument.file.expr(argument.value), Expr::Function(_)));
        for (argument, param) in pairs {
            let pattern = match param.value.get() {
                None if param.flags.contains(ParamFlags::RECEIVER) => Ty::Param(overload.place, Name::new(SELF)),
                _ => self.value(overload.place.file, param.value),
            };
            if has_parameters(pattern) {
                let actual = self.value(argument.file, argument.value);
                self.unify(pattern, actual, &mut env, 0);
            }
        }
        env
    }

    /// What a function returns for these arguments.
    pub(crate) fn result_of(&mut self, overload: Overload<'a>, args: &[Argument<'a>], pending: &[ExprId]) -> Ty<'a> {
        let result = self.signature(overload.place).result;
        let result = self.value(overload.place.file, result);
        self.specialise(result, overload, args, pending)
    }

    /// A type from a function's signature, as it is in one call.
    pub(super) fn specialise(
        &mut self,
        ty: Ty<'a>,
        overload: Overload<'a>,
        args: &[Argument<'a>],
        pending: &[ExprId],
    ) -> Ty<'a> {
        if !has_parameters(ty) {
            return ty;
        }
        let mut env = self.infer(overload, args, pending);
        let given = self.paired(overload, args);
        for param in self.open_params(overload).iter().filter(|param| param.flags.contains(ParamFlags::OPTIONAL)) {
            // `default: D = None`, left out, adds nothing to `V | D`.
            let is_given = given.iter().any(|(_, other)| other.index == param.index);
            if let (false, Ty::Param(_, name)) = (is_given, self.value(overload.place.file, param.value)) {
                env.push((name, Ty::Never));
            }
        }
        env.extend(self.generic_names(overload.place).map(|name| (name, Ty::Unknown)));
        self.substitute(ty, &env)
    }
}
