//! One case for each kind of expression, as a value and as a type.

use rutter_model::{CompoundKind, Expr, ExprId, Kind, List};
use smallvec::SmallVec;

use super::bindings::prefer;
use super::hierarchy::same_type;
use super::{Answer, Engine, Question};
use crate::rules::Overloading;
use crate::ty::{File, Meaning, Overload, Symbol, Target, Ty, Want};

type Types<'a> = SmallVec<[Ty<'a>; 4]>;

impl<'a> Engine<'a> {
    pub(crate) fn meaning(&mut self, file: File<'a>, id: ExprId, want: Want) -> Meaning<'a> {
        if id.get().is_none() {
            return Meaning::UNKNOWN;
        }
        let work = |engine: &mut Self| {
            let found = engine.evaluate(file, id, want);
            Answer::Meaning(Some(engine.rules.narrow(engine, file, id, found, want)))
        };
        match self.ask(Question::Expr(file, id, want), work) {
            Answer::Meaning(Some(meaning)) => meaning,
            Answer::Cycle => Meaning::NEVER,
            _ => Meaning::UNKNOWN,
        }
    }

    pub(crate) fn value(&mut self, file: File<'a>, id: ExprId) -> Ty<'a> {
        self.meaning(file, id, Want::Value).ty
    }

    /// A value of the type that `id` spells.
    pub(crate) fn instance(&mut self, file: File<'a>, id: ExprId) -> Ty<'a> {
        match self.meaning(file, id, Want::Type).ty {
            // The name has a definition for each of several builds.
            Ty::Union(twins) => self.union(&twins.iter().map(|twin| twin.instantiated()).collect::<Types<'a>>()),
            ty => ty.instantiated(),
        }
    }

    /// What stands before a dot or in an import: a value if there is one, else a type or module.
    pub(super) fn qualifier(&mut self, file: File<'a>, id: ExprId) -> Meaning<'a> {
        let value = self.meaning(file, id, Want::Value);
        let is_name = || {
            matches!(file.expr(id), Expr::Name { .. } | Expr::Member { .. } | Expr::Path { .. } | Expr::Apply { .. })
        };
        let may_be_type = value.target == Target::Unknown || matches!(value.ty, Ty::External { .. });
        if may_be_type && matches!(value.ty, Ty::Unknown | Ty::External { .. }) && is_name() {
            let ty = self.meaning(file, id, Want::Type);
            // An alias is named though the type that it stands for is not known.
            let is_named = value.target == Target::Unknown && !ty.symbols().is_empty();
            if is_named || !matches!(ty.ty, Ty::Unknown | Ty::Never | Ty::External { .. }) {
                return ty;
            }
        }
        value
    }

    fn evaluate(&mut self, file: File<'a>, id: ExprId, want: Want) -> Meaning<'a> {
        match file.expr(id) {
            Expr::Name { name, scope, at } => self.lookup(file.at(scope), file.name(name), at, want),
            Expr::Member { base, name } => match file.expr(base) {
                Expr::Super(scope) => self.super_member(file.at(scope), file.name(name), want),
                _ => {
                    // Before a type's name stands a namespace, though a value may have that name too.
                    let namespace =
                        (want == Want::Type && self.traits.explicit_exports).then(|| self.meaning(file, base, want));
                    let namespace = namespace.filter(|it| matches!(it.ty, Ty::Module(_)));
                    let owner = namespace.unwrap_or_else(|| self.qualifier(file, base));
                    let found = self.member(file, owner.ty, file.name(name), want);
                    self.reached_through(file, base, owner, file.name(name), found)
                }
            },
            Expr::Path { base, name } => {
                let owner = self.meaning(file, base, Want::Type);
                let mut found = self.member(file, owner.ty, file.name(name), want);
                // `Cart::size` is the method, where a field has that name too.
                let is_field = |symbol: &Symbol<'a>| symbol.row().is_some_and(|def| def.kind() == Kind::Field);
                if found.symbols().iter().any(is_field) {
                    found = self.member(file, owner.ty, file.name(name), Want::Call);
                }
                self.reached_through(file, base, owner, file.name(name), found)
            }
            Expr::Module { specifier, scope } => {
                let module = self.rules.module(self, file.at(scope), file.str(specifier));
                let is_unnamed = module.target == Target::Outside && module.ty == Ty::Unknown;
                if is_unnamed { module.with_path(self.root_path(file.str(specifier))) } else { module }
            }
            Expr::Symbol { file: path, name, ordinal } => {
                self.addressed(file.str(path), file.name(name), ordinal, want)
            }
            Expr::Global(name) => self.global(file.str(name)),
            Expr::Request(endpoint) => self.requested(file.str(endpoint)),
            Expr::Namespace(path) => Meaning::outside(Ty::Namespace(file.str(path))),
            Expr::Builtin(name) => {
                let instance = self.builtin(file.str(name), &[]);
                Meaning::outside(self.type_of(instance))
            }
            Expr::Apply { base, args } => self.applied(file, base, args, want),
            Expr::Call { .. } | Expr::New { .. } if want == Want::Value => self.call(file, id),
            Expr::Named { value, .. } => self.meaning(file, value, want),
            Expr::Unknown
                if self.sees_through_casts
                    && let Some(parts) = file.parts(id, CompoundKind::Cast) =>
            {
                self.meaning(file, parts.at(0), want)
            }
            expr if want == Want::Type => {
                let instance = self.spelled_type(file, id, expr);
                Meaning::unnamed(self.type_of(instance))
            }
            _ if want == Want::Call => Meaning::unnamed(self.value(file, id)),
            expr => Meaning::unnamed(self.computed(file, expr)),
        }
    }

    fn each(&mut self, file: File<'a>, list: List, evaluate: fn(&mut Self, File<'a>, ExprId) -> Ty<'a>) -> Types<'a> {
        file.list(list).iter().map(|item| evaluate(self, file, item)).collect()
    }

    /// A value of a type that is written out rather than named.
    fn spelled_type(&mut self, file: File<'a>, id: ExprId, expr: Expr) -> Ty<'a> {
        match expr {
            Expr::Union(items) | Expr::All(items) | Expr::Tuple(items) => {
                self.compound(file, expr, items, Self::instance)
            }
            Expr::TypeOf(value) => self.value(file, value),
            Expr::This(scope) => self.this_at(file.at(scope)),
            Expr::Function(_) | Expr::Record(_) | Expr::Super(_) => self.value(file, id),
            _ => self.value(file, id).instantiated(),
        }
    }

    fn compound(
        &mut self,
        file: File<'a>,
        expr: Expr,
        items: List,
        evaluate: fn(&mut Self, File<'a>, ExprId) -> Ty<'a>,
    ) -> Ty<'a> {
        let items = self.each(file, items, evaluate);
        match expr {
            Expr::Union(_) => self.union(&items),
            Expr::Tuple(_) => Ty::Tuple(self.slice(&items)),
            _ => {
                let parts = items
                    .iter()
                    .flat_map(|item| if let Ty::All(each) = item { *each } else { std::slice::from_ref(item) });
                Ty::All(self.slice(&parts.copied().collect::<Types<'a>>()))
            }
        }
    }

    fn computed(&mut self, file: File<'a>, expr: Expr) -> Ty<'a> {
        match expr {
            Expr::Union(items) | Expr::All(items) | Expr::Tuple(items) => self.compound(file, expr, items, Self::value),
            Expr::Of(ty) => self.instance(file, ty),
            Expr::TypeOf(value) => {
                let instance = self.value(file, value);
                self.type_of(instance)
            }
            Expr::Function(scope) => {
                Ty::Function(self.slice(&[Overload { place: file.at(scope), env: &[], bound: false }]))
            }
            Expr::Record(scope) => Ty::Instance(file.at(scope), &[]),
            Expr::Parameter { closure, index } => self.closure_parameter(file.at(closure), index as usize),
            Expr::This(scope) => self.receiver_at(file.at(scope)),
            Expr::Super(scope) => self.supertypes_at(file.at(scope)).first().copied().unwrap_or(Ty::Unknown),
            Expr::Index { base, args } => match self.value(file, base) {
                Ty::Type(_) => self.applied(file, base, args, Want::Value).ty,
                base => self.indexed(base),
            },
            Expr::Unwrap { base, method } => {
                let base = self.value(file, base);
                let unwrap = |&ty: &Ty<'a>| self.call_method(ty, file.str(method)).unwrap_or(ty);
                let each: Types<'a> = base.alternatives().iter().map(unwrap).collect();
                self.union(&each)
            }
            Expr::Element(base) => {
                let base = self.value(file, base);
                self.element(base)
            }
            Expr::Item { base, index } => {
                let base = self.value(file, base);
                let each: Types<'a> = base.alternatives().iter().map(|&ty| self.item(ty, index as usize)).collect();
                self.union(&each)
            }
            Expr::Unpack { base, variant: ExprId::NONE, field } if matches!(file.expr(base), Expr::Call { .. }) => {
                let position = file.str(field).parse().ok();
                position.and_then(|position| self.parameter_at(file, base, position)).unwrap_or(Ty::Unknown)
            }
            Expr::Unpack { base, variant, field } => {
                let (base, variant) = (self.value(file, base), self.qualifier(file, variant).ty);
                self.unpack(base, variant, file.name(field))
            }
            Expr::Without { base, excluded } => {
                let (base, excluded) = (self.value(file, base), self.value(file, excluded));
                let mut left: Types<'a> = base.alternatives().into();
                left.retain(|ty| !excluded.alternatives().iter().any(|&class| self.is_a(*ty, class)));
                if left.is_empty() { base } else { self.union(&left) }
            }
            _ => Ty::Unknown,
        }
    }

    pub(crate) fn is_a(&mut self, ty: Ty<'a>, class: Ty<'a>) -> bool {
        class != Ty::Unknown && self.lineage(ty).into_iter().any(|ancestor| same_type(ancestor, class))
    }

    /// `base<args>`, which names what `base` does.
    fn applied(&mut self, file: File<'a>, base: ExprId, args: List, want: Want) -> Meaning<'a> {
        let mut generic = self.meaning(file, base, want);
        // In `locator<Cart>()` the arguments are for the method that a call of the value runs.
        if let (Ty::Instance(..), Want::Call, true) = (generic.ty, want, self.traits.typed_libraries)
            && let overloads @ [_, ..] = self.overloads_of(generic.ty)
        {
            generic.ty = Ty::Function(overloads);
        }
        let args = self.type_arguments(file, generic.ty, args);
        let is_alias = |symbol: &&Symbol<'a>| symbol.row().is_some_and(|def| def.kind() == Kind::TypeAlias);
        let alias = generic.symbols().first().filter(is_alias).and_then(|symbol| symbol.place());
        let ty = match (generic.ty, alias) {
            (ty, Some(alias)) if self.signature(alias).generics.len > 0 => {
                let env: SmallVec<[_; 4]> = self.generic_names(alias).zip(args).collect();
                self.substitute(ty, &env)
            }
            (Ty::Type(&Ty::Instance(place, [])), _) => self.type_of(Ty::Instance(place, self.slice(&args))),
            (Ty::External { name, path, .. } | Ty::Type(&Ty::Foreign(name, _, path)), _) => {
                self.type_of(Ty::Foreign(name, self.slice(&args), path))
            }
            // Twins, of which some condition picks one.
            (Ty::Union(twins), _) if twins.iter().all(|twin| matches!(twin, Ty::Type(_))) => {
                let apply = |twin: &Ty<'a>| match twin.instantiated() {
                    Ty::Instance(place, []) => Ty::Instance(place, self.slice(&args)),
                    other => other,
                };
                let instances: Types<'a> = twins.iter().map(apply).collect();
                let instance = self.union(&instances);
                self.type_of(instance)
            }
            (Ty::Function(overloads), _) => {
                let given = |overload: &Overload<'a>| {
                    let explicit = self.generic_names(overload.place).zip(args.iter().copied());
                    let env: SmallVec<[_; 4]> = explicit.chain(overload.env.iter().copied()).collect();
                    Overload { env: self.slice(&env), ..*overload }
                };
                let mut overloads: SmallVec<[_; 2]> = overloads.iter().map(given).collect();
                if self.traits.overloading == Overloading::Inherited {
                    let arity = |overload: Overload<'a>| overload.place.file.scope(overload.place.scope).generics.len;
                    prefer(&mut overloads, |overload| arity(overload) as usize == args.len());
                }
                Ty::Function(self.slice(&overloads))
            }
            (ty, _) => ty,
        };
        Meaning { ty, ..generic }
    }

    /// The arguments of `generic` in its own order, where some are given by name: `Iterator<Item = T>`.
    fn type_arguments(&mut self, file: File<'a>, generic: Ty<'a>, args: List) -> Types<'a> {
        let mut types = Types::new();
        for arg in file.list(args) {
            let position = match (file.expr(arg), generic) {
                (Expr::Named { name, .. }, Ty::Type(&Ty::Instance(place, _))) => {
                    self.generic_names(place).position(|own| own == file.name(name))
                }
                _ => None,
            };
            let position = position.unwrap_or(types.len());
            types.resize(types.len().max(position + 1), Ty::Unknown);
            types[position] = self.instance(file, arg);
        }
        types
    }
}
