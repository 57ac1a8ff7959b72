//! How an argument fits where the two types alone do not say.

use rutter_model::Name;

use crate::engine::{Engine, Fit};
use crate::ty::{Overload, Ty, Want};

/// The name under which a type binds its implicit conversions.
const IMPLICIT: &str = "op_Implicit";

pub(super) fn fit<'a>(engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
    match (argument, parameter) {
        (Ty::Function(&[closure]), Ty::Function(&[wanted])) => {
            discards_result(engine, closure, wanted).then_some(Fit::Near(2))
        }
        (_, Ty::Instance(..) | Ty::Foreign(..)) if !engine.is_a(argument, parameter) => {
            let converts =
                [argument, parameter].into_iter().find_map(|owner| by_operator(engine, owner, argument, parameter));
            let is_library = parameter.is_library() && parameter.builtin() != Some("Object");
            converts.or((argument.is_nameless() && is_library).then_some(Fit::Unsure))
        }
        _ => None,
    }
}

/// `() => value` is an `Action` only where it cannot be a `Func`.
fn discards_result<'a>(engine: &mut Engine<'a>, closure: Overload<'a>, wanted: Overload<'a>) -> bool {
    let (given, expected) = (engine.signature(closure.place), engine.signature(wanted.place));
    // What a closure with parameters gives rests on the choice that is being made.
    given.params.len == 0
        && expected.params.len == 0
        && expected.result.get().is_none()
        && !matches!(engine.value(closure.place.file, given.result), Ty::Unknown | Ty::Never)
}

fn by_operator<'a>(engine: &mut Engine<'a>, owner: Ty<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
    let Ty::Function(operators) = engine.declared_member(owner, Name::new(IMPLICIT), Want::Call)?.ty else {
        return None;
    };
    let convert = |&operator: &Overload<'a>| {
        let (file, result) = (operator.place.file, engine.signature(operator.place).result);
        let from = engine.open_params(operator).first()?.value;
        let [from, to] = [from, result].map(|value| {
            let ty = engine.value(file, value);
            engine.substitute(ty, operator.env)
        });
        match engine.is_a(to, parameter) {
            true if engine.is_a(argument, from) => Some(Fit::Converted),
            true if argument.is_nameless() && from.is_library() => Some(Fit::Unsure),
            _ => None,
        }
    };
    operators.iter().filter_map(convert).min()
}
