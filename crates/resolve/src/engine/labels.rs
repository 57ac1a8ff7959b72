//! Calls whose arguments have labels, and what a call expects of an argument that leaves its type out.

use rutter_model::{DefFlags, Expr, ExprId, Kind, Name, Param, ParamFlags, Rows};
use smallvec::SmallVec;

use super::calls::{Argument, Arguments, arguments};
use super::undescribed::opaque;
use super::{Engine, Fit};
use crate::ty::{File, Overload, Place, Symbol, Ty, Want};

pub(super) fn label(file: File<'_>, param: Param) -> Option<&str> {
    param.flags.contains(ParamFlags::KEYWORD_ONLY).then(|| file.str(param.name))
}

/// Only the first argument of a variadic parameter has its label.
pub(super) fn is_further_variadic(pairs: &[(Argument<'_>, Param)]) -> bool {
    pairs.last().is_some_and(|(_, param)| param.flags.contains(ParamFlags::VARIADIC))
}

/// Arguments come in the order of their parameters, so the next takes one of these.
pub(super) fn open_after<'a>(
    params: Rows<'a, Param>,
    filled: &[(Argument<'a>, Param)],
) -> impl Iterator<Item = Param> + use<'a> {
    let last = filled.last().map(|pair| pair.1.index);
    params.iter().filter(move |param| Some(param.index) > last)
}

/// The parameter for a closure after the parentheses. It lies between those that are filled and those of later closures.
pub(super) fn trailing_param<'a>(
    file: File<'a>,
    params: Rows<'a, Param>,
    filled: &[(Argument<'a>, Param)],
    args: &[Argument<'a>],
) -> Option<Param> {
    let next = args.iter().skip_while(|it| it.name != Some(Param::TRAILING)).nth(1).and_then(|it| it.name);
    let open = || open_after(params, filled).take_while(|&param| next.is_none() || label(file, param) != next);
    let is_function =
        |param: &Param| matches!(file.expr(param.value), Expr::Of(ty) if matches!(file.expr(ty), Expr::Function(_)));
    let required = open().find(|param| !param.flags.intersects(ParamFlags::OPTIONAL | ParamFlags::VARIADIC));
    required.or_else(|| open().find(is_function)).or_else(|| open().last())
}

/// The prelude lists only some of a library's overloads, and the language supplies initialisers of its own.
pub(super) fn has_unseen_namesakes(function: Place<'_>) -> bool {
    function.file.is_prelude()
        || function.symbol().and_then(|it| it.row()).is_some_and(|it| it.kind() == Kind::Constructor)
}

pub(super) fn arguments_of(file: File<'_>, call: ExprId) -> Arguments<'_> {
    match file.expr(call) {
        Expr::Call { args, .. } | Expr::New { args, .. } => arguments(file, args),
        _ => Arguments::new(),
    }
}

impl<'a> Engine<'a> {
    pub(crate) fn has_labels(&self, file: File<'a>, call: ExprId) -> bool {
        arguments_of(file, call).iter().any(|argument| argument.name.is_some_and(|name| name != Param::TRAILING))
    }

    /// Whether `symbol` goes by the whole name that `used` spells, labels included.
    pub(super) fn has_name_of(&mut self, symbol: Symbol<'a>, file: File<'a>, used: ExprId) -> bool {
        let function = symbol.place().filter(|_| symbol.row().is_some_and(|def| def.kind().is_callable()));
        match (function, matches!(file.expr(used), Expr::Call { .. })) {
            _ if symbol.file != file && symbol.has(DefFlags::PRIVATE) => false,
            (Some(place), true) => self.worst_fit(Overload { place, env: &[], bound: true }, file, used) != Fit::No,
            (Some(_), false) => false,
            (None, _) => !self.has_labels(file, used),
        }
    }

    /// How the worst of a call's arguments fits a function.
    pub(crate) fn worst_fit(&mut self, overload: Overload<'a>, file: File<'a>, call: ExprId) -> Fit {
        let args = arguments_of(file, call);
        if self.takes(overload, &args) {
            self.fits(overload, &args).into_iter().max().unwrap_or(Fit::Exact)
        } else {
            Fit::No
        }
    }

    /// A value of the parameter that takes the argument at `index`, in the call that `site` stands for.
    pub(super) fn argument_type(&mut self, site: Place<'a>, index: usize) -> Ty<'a> {
        let (file, call) = (site.file, self.signature(site).subject);
        let Some((callee, args)) = self.parts(file, call) else { return Ty::Unknown };
        let is_closure = |value: &ExprId| matches!(file.expr(*value), Expr::Function(_));
        let closures: SmallVec<[ExprId; 2]> = args.iter().map(|argument| argument.value).filter(is_closure).collect();
        let (overloads, mut types) = (self.overloads_of(callee.ty), SmallVec::<[Ty<'a>; 2]>::new());
        for overload in self.choose(overloads, &args) {
            let pairs = self.paired(overload, &args);
            if let Some(&(_, param)) = pairs.get(index).filter(|_| pairs.len() == args.len()) {
                let declared = self.value(overload.place.file, param.value);
                types.push(self.specialise(declared, overload, &args, &closures));
            }
        }
        let trailing = args.iter().find(|argument| argument.name == Some(Param::TRAILING)).map(|it| it.value);
        match (callee.ty, args.get(index).and_then(|argument| argument.name)) {
            _ if !types.is_empty() => self.union(&types),
            // The initialiser that the language supplies takes each field by its name.
            (Ty::Type(&instance), Some(field)) if !instance.is_library() => {
                self.declared_member(instance, Name::new(field), Want::Value).map_or(Ty::Unknown, |found| found.ty)
            }
            _ if self.may_be_inferred(file, call, callee.ty) => Ty::Unknown,
            // A key path among the arguments may lead to a type of the project's, so only a last closure is left aside.
            _ if self.is_given_nothing(callee.ty, &args, trailing.as_slice()) => opaque(),
            _ => Ty::Unknown,
        }
    }
}
