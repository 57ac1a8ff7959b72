//! C++'s implicit conversions, as far as choosing an overload needs them.

use rutter_model::{Binding, Kind, Name};

use crate::engine::{Engine, Fit};
use crate::ty::{Ty, Want};

pub(super) fn fit<'a>(engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
    let argument =
        if matches!(argument, Ty::Param(..)) && parameter != argument { engine.concrete(argument) } else { argument };
    if !is_known(parameter) || !(is_known(argument) || argument == Ty::Never) {
        return None;
    }
    let standard = standard_fit(engine, argument, parameter);
    Some(match parameter {
        _ if standard != Fit::No => standard,
        _ if parameter.builtin() == Some("string") && pointee(argument).and_then(number) == Some("char") => {
            Fit::Converted
        }
        // A conversion operator may make anything of it.
        _ if converts(engine, argument) => Fit::Unsure,
        _ if is_record(parameter) => constructed(engine, argument, parameter),
        // Smart pointers, optionals and the like are made from what they hold.
        Ty::Instance(_, [_, ..]) if pointee(parameter).is_none() && argument.builtin() != Some("string") => {
            Fit::Converted
        }
        _ => Fit::No,
    })
}

/// Whether all conversions from and to it are known here.
fn is_known(ty: Ty<'_>) -> bool {
    matches!(ty, Ty::Instance(..)) || number(ty).is_some()
}

fn is_enum(ty: Ty<'_>) -> bool {
    matches!(ty, Ty::Instance(place, _) if place.symbol().and_then(|symbol| symbol.row()).is_some_and(|def| def.kind() == Kind::Enum))
}

fn is_record(ty: Ty<'_>) -> bool {
    matches!(ty, Ty::Instance(place, _) if !place.file.is_prelude()) && !is_enum(ty)
}

fn pointee(ty: Ty<'_>) -> Option<Ty<'_>> {
    (ty.builtin() == Some("_pointer")).then(|| ty.arguments().first().copied().unwrap_or(Ty::Unknown))
}

/// The name of an arithmetic type, the same for those that usually are one type.
fn number(ty: Ty<'_>) -> Option<&str> {
    let Ty::Foreign(name, [], _) = ty else { return None };
    Some(match name.text {
        "int32_t" => "int",
        "uint32_t" => "unsigned int",
        "uint8_t" => "unsigned char",
        "uint16_t" => "unsigned short",
        "int64_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" => "long",
        "uint64_t" | "size_t" | "uintptr_t" => "unsigned long",
        text @ ("bool" | "char" | "short" | "int" | "long" | "long long" | "float" | "double" | "int8_t"
        | "int16_t") => text,
        text if text.starts_with("unsigned ") => text,
        _ => return None,
    })
}

/// The fit by the language's own conversions, which rank above those that a class defines.
fn standard_fit<'a>(engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Fit {
    const PROMOTED: Fit = Fit::Near(1);
    const CHANGED: Fit = Fit::Near(100);
    let is_arithmetic = number(argument).is_some() || is_enum(argument);
    match (number(argument), number(parameter), pointee(argument), pointee(parameter)) {
        (Some(from), Some(to), ..) if from == to => Fit::Exact,
        (Some("bool" | "char" | "short"), Some("int"), ..) | (Some("float"), Some("double"), ..) => PROMOTED,
        (None, Some("int"), ..) if is_arithmetic => PROMOTED,
        (_, Some(_), ..) if is_arithmetic => CHANGED,
        (_, Some("bool"), Some(_), _) => CHANGED,
        (.., Some(_)) if argument == Ty::Never => CHANGED,
        (.., Some(from), Some(to)) => match to {
            _ if from == to => Fit::Exact,
            Ty::Foreign(name, ..) if name.text == "void" => CHANGED,
            _ if number(from).is_some() && number(from) == number(to) => Fit::Exact,
            _ if number(from).is_some() && is_known(to) => Fit::No,
            _ if is_known(from) && is_known(to) => standard_fit(engine, from, to),
            _ => engine.fit(from, to),
        },
        _ => subtype(engine, argument, parameter),
    }
}

fn subtype<'a>(engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Fit {
    let Ty::Instance(wanted, wanted_args) = parameter else { return Fit::No };
    let lineage = engine.lineage(argument);
    // The prelude's smart pointers inherit from a plain one, but do not convert to it.
    let is_wanted =
        |ty: &Ty<'a>| matches!(ty, Ty::Instance(place, _) if *place == wanted) && pointee(parameter).is_none();
    let differs = |(&a, &b): (&Ty<'a>, &Ty<'a>)| is_known(a) && is_known(b) && a != b;
    match lineage.iter().position(is_wanted) {
        Some(0) if argument.arguments().iter().zip(wanted_args).any(differs) => Fit::Converted,
        Some(0) => Fit::Exact,
        Some(steps) => Fit::Near(steps as u8),
        None if lineage.contains(&Ty::Unknown) => Fit::Unsure,
        None => Fit::No,
    }
}

fn converts<'a>(engine: &mut Engine<'a>, ty: Ty<'a>) -> bool {
    let Ty::Instance(place, _) = ty else { return false };
    is_record(ty) && engine.members(place).iter().any(|member| member.name().text.starts_with("operator "))
}

/// The fit through a constructor that takes the argument.
fn constructed<'a>(engine: &mut Engine<'a>, argument: Ty<'a>, class: Ty<'a>) -> Fit {
    let mut best = Fit::No;
    for bound in engine.own_bindings(class, class, Name::new(Binding::CONSTRUCTOR), Want::Call) {
        let Some(place) = bound.symbol().and_then(|symbol| symbol.place()) else { continue };
        let params = place.file.params(engine.signature(place));
        let Some(first) = params.first().filter(|_| params.get(1).is_none_or(|second| !second.flags.is_empty())) else {
            continue;
        };
        let wanted = engine.value(place.file, first.value);
        if !is_known(wanted) {
            best = best.min(Fit::Unsure);
        } else if standard_fit(engine, argument, wanted) != Fit::No {
            best = Fit::Converted;
        }
    }
    best
}
