//! Values that come out of a library which was compiled without the project.
//!
//! Such a library can name a type of the project only through a type parameter. So where nothing of the project goes into a
//! call, what comes out is some type of a library's, and the rest of the chain is external. Otherwise it may be anything.

use rutter_model::{Expr, ExprId, Name, ScopeKind};

use super::Engine;
use super::calls::Argument;
use crate::rules::Inference;
use crate::ty::{File, Meaning, Overload, Place, Qualified, Target, Ty};

impl<'a> Ty<'a> {
    /// A value of a library's type whose name is not known.
    pub(crate) fn nameless(path: Qualified) -> Self {
        Self::Foreign(Name::new(""), &[], path)
    }

    pub(crate) fn is_nameless(self) -> bool {
        matches!(self, Self::Foreign(name, ..) if name.text.is_empty())
    }
}

impl<'a> Engine<'a> {
    /// A guess goes by how a value came about, and not by its type.
    fn inference(&self) -> Option<Inference> {
        self.traits.inference.filter(|_| !self.guesses_paths)
    }

    /// Whether no type of the project can come out of a `ty` that code in `from` has.
    pub(crate) fn is_closed(&mut self, from: File<'a>, ty: Ty<'a>) -> bool {
        match ty {
            Ty::Never => true,
            Ty::Type(&instance) => self.is_closed(from, instance),
            Ty::External { path, .. } => !self.rules.may_be_generated(self, from, path, true),
            Ty::Foreign(_, args, path) => {
                (ty.is_nameless() || !self.rules.may_be_generated(self, from, path, false))
                    && self.are_closed(from, args)
            }
            Ty::Instance(place, args) if place.file.is_prelude() => {
                args.len() >= place.file.scope(place.scope).generics.len as usize && self.are_closed(from, args)
            }
            Ty::All(each) | Ty::Union(each) | Ty::Tuple(each) => self.are_closed(from, each),
            Ty::Function(_) if self.traits.inference.is_none() => false,
            Ty::Function(&[closure]) if closure.place.symbol().is_none() && closure.env.is_empty() => {
                let file = closure.place.file;
                let written = self.open_params(closure).iter().filter_map(|param| param.value.get());
                let mut values = written.chain([self.signature(closure.place).result]);
                values.all(|value| {
                    let ty = self.value(file, value);
                    !matches!(ty, Ty::Function(_)) && self.is_closed(from, ty)
                })
            }
            _ => false,
        }
    }

    fn are_closed(&mut self, from: File<'a>, types: &[Ty<'a>]) -> bool {
        types.iter().all(|&ty| self.is_closed(from, ty))
    }

    /// A member or an element of a value that nothing describes.
    pub(super) fn part_of_typed(&mut self, of: Ty<'a>, path: Qualified) -> Option<Ty<'a>> {
        self.inference()?;
        Some(if self.is_closed(self.home, of) { Ty::nameless(path) } else { Ty::Unknown })
    }

    /// What a call of something that nothing describes gives, in place of `taken`.
    pub(super) fn typed_result(
        &mut self,
        file: File<'a>,
        call: ExprId,
        callee: Meaning<'a>,
        args: &[Argument<'a>],
        taken: Ty<'a>,
    ) -> Option<Ty<'a>> {
        let inference = self.inference().filter(|_| is_undescribed(callee))?;
        if matches!(file.expr(call), Expr::New { .. }) || self.is_capitalised(callee) {
            // `Cell(cart)` may be a `Cell<Cart>`.
            let Ty::Foreign(name, [], path) = taken else { return None };
            let is_open = inference == Inference::FromContext && !self.are_given_closed(args, ExprId::NONE);
            return is_open.then_some(Ty::Foreign(name, &[Ty::Unknown], path));
        }
        let is_closed = self.is_callee_closed(file, call, callee) && self.are_given_closed(args, ExprId::NONE);
        Some(if is_closed { Ty::nameless(self.result_path(callee_path(callee))) } else { Ty::Unknown })
    }

    fn is_capitalised(&self, callee: Meaning<'a>) -> bool {
        let (Ty::External { name, .. } | Ty::Type(&Ty::Foreign(name, ..))) = callee.ty else { return false };
        self.traits.capitalised_constructors && name.text.starts_with(char::is_uppercase)
    }

    fn are_given_closed(&mut self, args: &[Argument<'a>], except: ExprId) -> bool {
        args.iter().filter(|argument| except.get() != Some(argument.value)).all(|argument| {
            let ty = self.value(argument.file, argument.value);
            self.is_closed(argument.file, ty)
        })
    }

    /// The same of a callee with its receiver and its type arguments.
    fn is_callee_closed(&mut self, file: File<'a>, call: ExprId, callee: Meaning<'a>) -> bool {
        let (Expr::Call { callee: mut written, .. } | Expr::New { ty: mut written, .. }) = file.expr(call) else {
            return false;
        };
        if let Expr::Apply { base, args } = file.expr(written) {
            let types = Vec::from_iter(file.list(args).iter().map(|ty| self.instance(file, ty)));
            if !self.are_closed(file, &types) {
                return false;
            }
            written = base;
        }
        let has_closed_receivers = match file.expr(written) {
            Expr::Name { scope, .. } => self.are_receivers_closed(file.at(scope)),
            _ => true,
        };
        has_closed_receivers && self.is_closed(file, callee.ty)
    }

    /// Whether nothing of the project can reach a library through the receivers that a bare name at `from` may have.
    pub(crate) fn are_receivers_closed(&mut self, from: Place<'a>) -> bool {
        from.chain().all(|place| match self.implicit_receiver(place) {
            Some(Ty::Unknown) => self.has_library_receiver(place),
            Some(receiver) => self.is_closed(from.file, receiver),
            None if place.kind() == ScopeKind::Type => {
                let mut bases = self.lineage(Ty::Instance(place, &[]));
                bases.retain(|base| base.is_library() || *base == Ty::Unknown);
                bases.iter().all(|&base| self.rules.gives_no_members(base) || self.is_closed(from.file, base))
            }
            None => true,
        })
    }

    /// The callee and the arguments of the call that takes a closure, if nothing describes that.
    fn undescribed_taker(&mut self, closure: Place<'a>) -> Option<(ExprId, Meaning<'a>, Vec<Argument<'a>>)> {
        self.inference()?;
        let call = self.signature(closure).subject;
        let (callee, args) = self.parts(closure.file, call).filter(|(callee, _)| is_undescribed(*callee))?;
        Some((call, callee, args.to_vec()))
    }

    fn is_call_closed_around(&mut self, closure: Place<'a>) -> bool {
        let Some((call, callee, args)) = self.undescribed_taker(closure) else { return false };
        let is_itself = |value: &ExprId| closure.file.expr(*value) == Expr::Function(closure.scope);
        let itself = args.iter().map(|argument| argument.value).find(is_itself).unwrap_or(ExprId::NONE);
        // Another closure's result may rest on its parameters, and so on this very question.
        let is_closure = |it: &Argument<'a>| it.value != itself && matches!(it.file.expr(it.value), Expr::Function(_));
        !args.iter().any(is_closure)
            && self.is_callee_closed(closure.file, call, callee)
            && self.are_given_closed(&args, itself)
    }

    /// Whether the receiver that a library gives to a closure, if it gives one, is of a library's type.
    ///
    /// A constructor or a composable never hands its closure a bare type parameter as the receiver. A free function may, and
    /// take that from the type that its caller expects.
    pub(crate) fn has_library_receiver(&mut self, closure: Place<'a>) -> bool {
        let Some((_, callee, _)) = self.undescribed_taker(closure) else { return false };
        self.is_capitalised(callee) || callee.ty.is_nameless() && self.is_call_closed_around(closure)
    }

    /// A parameter of a closure that is given to something which nothing describes.
    pub(super) fn typed_parameter(&mut self, closure: Place<'a>) -> Option<Ty<'a>> {
        let is_closed = self.inference() == Some(Inference::FromArguments) && self.is_call_closed_around(closure);
        is_closed.then(|| Ty::nameless(Qualified::NONE))
    }

    /// A value like the parameter that takes an argument of a call, as a variable that `out var` declares is.
    pub(super) fn parameter_at(&mut self, file: File<'a>, call: ExprId, position: usize) -> Option<Ty<'a>> {
        let (callee, args) = self.parts(file, call)?;
        let (given, overloads) = (*args.get(position)?, self.overloads_of(callee.ty));
        let chosen: Vec<Overload<'a>> = self.choose(overloads, &args).to_vec();
        let &[overload] = &chosen[..] else { return None };
        let is_given = |pair: &(Argument<'a>, _)| pair.0.value == given.value && pair.0.name == given.name;
        let mut pairs = self.paired(overload, &args).into_iter();
        let (_, param) = if given.name.is_some() { pairs.find(is_given)? } else { pairs.nth(position)? };
        let declared = self.value(overload.place.file, param.value);
        Some(self.specialise(declared, overload, &args, &[]))
    }

    pub(crate) fn spelled(&self, path: Qualified) -> String {
        self.paths.spell(path)
    }
}

fn is_undescribed(callee: Meaning<'_>) -> bool {
    callee.target == Target::Outside
        && matches!(callee.ty, Ty::External { .. } | Ty::Foreign(..) | Ty::Type(Ty::Foreign(..)))
}

fn callee_path(callee: Meaning<'_>) -> Qualified {
    if let Ty::Foreign(.., path) = callee.ty { callee.path().or(path) } else { callee.path() }
}
