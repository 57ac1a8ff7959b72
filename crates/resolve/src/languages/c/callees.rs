//! Where C++ lets a call's receiver or arguments choose the function.

use rutter_model::{DefFlags, Evidence, Expr, ExprId, Name, Param, ScopeKind};

use crate::engine::{Engine, Fit};
use crate::ty::{File, Meaning, Overload, Place, Target, Ty, Want};

/// How many variables, fields and calls are followed to learn whether a receiver is `const`.
const MAX_STEPS: u8 = 6;

pub(super) fn refine<'a>(
    engine: &mut Engine<'a>,
    file: File<'a>,
    call: ExprId,
    named: Meaning<'a>,
) -> Option<Meaning<'a>> {
    let Expr::Call { callee, args } = file.expr(call) else { return None };
    match (named.ty, file.expr(callee)) {
        (_, Expr::Member { base, name }) if file.str(name) == "~" => {
            let object @ Ty::Instance(class, _) = engine.value(file, base) else { return None };
            let destructor = engine.text(format!("~{}", class.name().text).into());
            engine.declared_member(object, Name::new(destructor), Want::Call)
        }
        (_, Expr::Member { base, name }) if named.symbols().is_empty() && file.str(name).starts_with("operator") => {
            let operands: Vec<ExprId> = [base].into_iter().chain(file.list(args)).collect();
            free_operator(engine, file, &operands, file.name(name))
        }
        (Ty::Unknown, Expr::Name { name, .. }) if named.target == Target::Unknown => {
            file.list(args).iter().find_map(|argument| beside_type(engine, file, argument, file.name(name)))
        }
        (Ty::Function(overloads), callee) => {
            let constant: Vec<Overload<'a>> =
                overloads.iter().copied().filter(|each| each.place.has(DefFlags::CONST)).collect();
            let applies = (1..overloads.len()).contains(&constant.len())
                && match callee {
                    Expr::Member { base, .. } => is_const(engine, file, base, MAX_STEPS),
                    Expr::Name { scope, .. } => in_const_method(file.at(scope)),
                    _ => false,
                };
            applies.then(|| Meaning { ty: Ty::Function(engine.slice(&constant)), ..named })
        }
        _ => None,
    }
}

/// An operator that is no member, and takes the very type of one of its operands.
fn free_operator<'a>(
    engine: &mut Engine<'a>,
    file: File<'a>,
    operands: &[ExprId],
    name: Name<'a>,
) -> Option<Meaning<'a>> {
    let types: Vec<Ty<'a>> = operands.iter().map(|&operand| engine.value(file, operand)).collect();
    let is_own = |ty: Ty<'a>| matches!(ty, Ty::Instance(..)) && !ty.is_library();
    let own = types.iter().position(|&ty| is_own(ty))?;
    let found = beside_type(engine, file, operands[own], name)?;
    let Ty::Function(overloads) = found.ty else { return None };
    let mut fitting = overloads.to_vec();
    fitting.retain(|&overload| {
        let params = engine.open_params(overload);
        let fit = |(param, &given): (Param, &Ty<'a>)| {
            let wanted = engine.value(overload.place.file, param.value);
            engine.fit(given, wanted)
        };
        let fits: Vec<Fit> = params.iter().zip(&types).map(fit).collect();
        params.len() == types.len() && !fits.contains(&Fit::No) && fits[own] <= Fit::Near(u8::MAX)
    });
    let bodies = engine.bodies(&fitting, overloads);
    (!bodies.is_empty()).then_some(Meaning::new(Ty::Unknown, Target::Symbols(bodies, Evidence::Type)))
}

/// A function in the namespace of an argument's type.
fn beside_type<'a>(engine: &mut Engine<'a>, file: File<'a>, argument: ExprId, name: Name<'a>) -> Option<Meaning<'a>> {
    let ty = engine.value(file, argument);
    let ty = if ty.builtin().is_some() { *ty.arguments().first()? } else { ty };
    let Ty::Instance(class, _) = ty else { return None };
    let namespace = class.chain().find(|outer| outer.kind() == ScopeKind::Namespace)?;
    engine.namespace_member(file, engine.namespace_path(namespace), name, Want::Call)
}

fn in_const_method(place: Place<'_>) -> bool {
    place.chain().any(|outer| outer.has(DefFlags::CONST))
}

/// The walk marks a declared type that has `const` by giving it that name.
fn is_const<'a>(engine: &mut Engine<'a>, file: File<'a>, value: ExprId, steps: u8) -> bool {
    let Some(steps) = steps.checked_sub(1) else { return false };
    match file.expr(value) {
        Expr::Named { .. } => true,
        Expr::This(scope) => in_const_method(file.at(scope)),
        // What a pointer points to is constant only if its own type says so.
        Expr::Unwrap { base, .. } => is_declared_const(engine, file, base, steps),
        Expr::Of(base) | Expr::Index { base, .. } | Expr::Element(base) => is_const(engine, file, base, steps),
        Expr::Member { base, .. } if is_const(engine, file, base, steps) => true,
        Expr::Name { scope, .. } if in_const_method(file.at(scope)) && is_field(engine, file, value) => true,
        _ => is_declared_const(engine, file, value, steps),
    }
}

fn is_field<'a>(engine: &mut Engine<'a>, file: File<'a>, value: ExprId) -> bool {
    let named = engine.meaning(file, value, Want::Value).symbols().first().and_then(|symbol| symbol.row());
    named.is_some_and(|def| def.kind() == rutter_model::Kind::Field)
}

fn is_declared_const<'a>(engine: &mut Engine<'a>, file: File<'a>, value: ExprId, steps: u8) -> bool {
    let declared = match (engine.meaning(file, value, Want::Value).symbols(), file.expr(value)) {
        (&[symbol, ..], _) => match symbol.place() {
            Some(function) => Some((symbol.file, engine.signature(function).result)),
            None => {
                let rows = engine.bindings_anywhere(symbol.file, symbol.name());
                rows.iter().find(|row| row.def == symbol.def).map(|row| (symbol.file, row.value))
            }
        },
        (_, Expr::Name { name, scope, at }) => file.at(scope).chain().find_map(|place| {
            let rows = engine.bindings(place, file.name(name));
            rows.iter().rfind(|row| (row.from..row.until).contains(&at)).map(|row| (file, row.value))
        }),
        _ => None,
    };
    declared.is_some_and(|(file, value)| is_const(engine, file, value, steps))
}
