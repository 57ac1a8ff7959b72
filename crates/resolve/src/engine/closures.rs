//! What a call hands to the closures that it is given.

use rutter_model::{Expr, ExprId, Name, Param, ParamFlags};
use smallvec::SmallVec;

use super::Engine;
use super::calls::Argument;
use crate::ty::{Overload, Place, Ty, Want};

impl<'a> Engine<'a> {
    /// The type of a closure's parameter, from where the closure goes.
    pub(super) fn closure_parameter(&mut self, closure: Place<'a>, index: usize) -> Ty<'a> {
        let count = self.signature(closure).params.len;
        // A scope with no parameters of its own stands for the call that it goes to.
        if count == 0 && self.traits.labels {
            return self.argument_type(closure, index);
        }
        let expected = self.expected_of(closure);
        let Some(function) = self.as_function(expected) else {
            let known = self.passed_by_callers(closure, index).or_else(|| self.typed_parameter(closure));
            return known.unwrap_or_else(|| self.undescribed_parameter(closure));
        };
        if index == Param::RECEIVER_INDEX as usize {
            let receiver = self.declared_receiver(function.place);
            return receiver.map_or(Ty::Never, |ty| self.substitute(ty, function.env));
        }
        let params = self.open_params(Overload { bound: true, ..function });
        if let Some(tuple) = params.only().filter(|_| count > 1 && self.traits.labels) {
            let tuple = self.value(function.place.file, tuple.value);
            let (tuple, index) = (self.substitute(tuple, function.env), self.text(index.to_string().into()));
            return self.member(closure.file, tuple, Name::new(index), Want::Value).ty;
        }
        let param = params.get(index).or(params.last().filter(|last| last.flags.contains(ParamFlags::VARIADIC)));
        let ty = param.map_or(Ty::Unknown, |param| self.value(function.place.file, param.value));
        self.substitute(ty, function.env)
    }

    fn expected_of(&mut self, closure: Place<'a>) -> Ty<'a> {
        let (file, context) = (closure.file, self.signature(closure).subject);
        let Some((callee, args)) = self.parts(file, context) else { return self.value(file, context) };
        let overloads =
            callee.ty.alternatives().iter().map(|&ty| self.overloads_of(ty)).find(|found| !found.is_empty());
        let is_closure = |argument: &Argument<'a>| file.expr(argument.value) == Expr::Function(closure.scope);
        let later = args.iter().skip_while(|argument| !is_closure(argument)).map(|argument| argument.value);
        let pending: SmallVec<[ExprId; 2]> =
            later.filter(|&value| matches!(file.expr(value), Expr::Function(_))).collect();
        for overload in self.choose(overloads.unwrap_or_default(), &args) {
            let Some((_, param)) = self.paired(overload, &args).into_iter().find(|(argument, _)| is_closure(argument))
            else {
                continue;
            };
            let declared = self.value(overload.place.file, param.value);
            let declared = self.concrete(declared);
            let expected = self.specialise(declared, overload, &args, &pending);
            if self.as_function(expected).is_some() {
                return expected;
            }
        }
        Ty::Unknown
    }
}
