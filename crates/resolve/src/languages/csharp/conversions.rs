//! Conversions and operators, which the types of their operands declare.

use rutter_model::{Evidence, Expr, ExprId, Name};

use crate::engine::{Engine, Fit};
use crate::ty::{File, Meaning, Overload, Ty, Want};

/// The names under which a type binds its conversions.
const IMPLICIT: &str = "op_Implicit";
const EXPLICIT: &str = "op_Explicit";

pub(super) fn fit<'a>(engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
    match (argument, parameter) {
        (Ty::Function(&[closure]), Ty::Function(&[wanted])) => {
            discards_result(engine, closure, wanted).then_some(Fit::Near(2))
        }
        (_, Ty::Instance(..) | Ty::Foreign(..)) if !engine.is_a(argument, parameter) => {
            let converts = conversions(engine, IMPLICIT, argument, parameter).into_iter().map(|(fit, _)| fit).min();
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

/// The operators called `name` that a type declares, each with the types of its operands and then of its result.
fn operators<'a>(engine: &mut Engine<'a>, owner: Ty<'a>, name: &'a str) -> Vec<(Overload<'a>, Vec<Ty<'a>>)> {
    let Some(Ty::Function(found)) = engine.declared_member(owner, Name::new(name), Want::Call).map(|it| it.ty) else {
        return Vec::new();
    };
    let with_types = |&operator: &Overload<'a>| {
        let values = engine
            .open_params(operator)
            .iter()
            .map(|param| param.value)
            .chain([engine.signature(operator.place).result]);
        let types = values.map(|value| {
            let ty = engine.value(operator.place.file, value);
            engine.substitute(ty, operator.env)
        });
        (operator, types.collect())
    };
    found.iter().map(with_types).collect()
}

/// The conversions called `name` that may make a `wanted` of a `given`.
fn conversions<'a>(engine: &mut Engine<'a>, name: &'a str, given: Ty<'a>, wanted: Ty<'a>) -> Vec<(Fit, Overload<'a>)> {
    let mut found = Vec::new();
    for (operator, types) in [operators(engine, given, name), operators(engine, wanted, name)].concat() {
        match types[..] {
            [_, to] if !engine.is_a(to, wanted) => {}
            [from, _] if engine.is_a(given, from) => found.push((Fit::Converted, operator)),
            [from, _] if given.is_nameless() && from.is_library() => found.push((Fit::Unsure, operator)),
            _ => {}
        }
    }
    found
}

/// What a use of an operator or of a conversion means, if `call` is one. Most such are the language's own.
pub(super) fn operator<'a>(engine: &mut Engine<'a>, file: File<'a>, call: ExprId) -> Option<Meaning<'a>> {
    let Expr::Call { callee, args } = file.expr(call) else { return None };
    let Expr::Member { base, name } = file.expr(callee) else { return None };
    let name =
        Some(file.str(name)).filter(|name| name.starts_with("operator ") || [IMPLICIT, EXPLICIT].contains(name))?;
    let operands = Vec::from_iter(file.list(args).iter().map(|operand| engine.value(file, operand)));
    let mut chosen: Vec<Overload<'a>> = Vec::new();
    if name.starts_with("operator ") {
        for (operator, types) in operands.iter().flat_map(|&owner| operators(engine, owner, name)).collect::<Vec<_>>() {
            let fits = Vec::from_iter(operands.iter().zip(&types).map(|(&given, &wanted)| engine.fit(given, wanted)));
            chosen.extend((types.len() == operands.len() + 1 && !fits.contains(&Fit::No)).then_some(operator));
        }
    } else {
        let (given, wanted) = (*operands.first()?, engine.value(file, base));
        for name in [IMPLICIT, name].into_iter().filter(|_| given != wanted) {
            let sure = conversions(engine, name, given, wanted).into_iter().filter(|(fit, _)| *fit == Fit::Converted);
            chosen.extend(sure.map(|(_, operator)| operator));
        }
    }
    chosen.sort_by_key(|it| (it.place.file.path(), it.place.scope));
    chosen.dedup_by_key(|it| it.place);
    let symbol = chosen.first().and_then(|first| first.place.symbol());
    let named = |symbol| engine.naming(Ty::Function(engine.slice(&chosen)), symbol, Evidence::Type);
    Some(symbol.map_or(Meaning::UNKNOWN, named))
}
