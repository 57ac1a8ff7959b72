//! Which of the definitions with one name is meant, where extensions, protocols and libraries all may have it.

use rutter_model::{Binding, DefFlags, Evidence, Expr, ExprId, Kind, Name, ParamFlags};

use super::modules::{Reach, distance};
use crate::engine::{Engine, Fit};
use crate::ty::{File, Meaning, Overload, SELF, Symbol, Target, Ty, Want};

/// Twins are not sought among more overloads than this.
const MOST_COMPARED: usize = 64;

pub(super) fn kind_of(symbol: Symbol<'_>) -> Option<Kind> {
    symbol.row().map(|def| def.kind())
}

pub(super) fn is_protocol(ty: Ty<'_>) -> bool {
    matches!(ty, Ty::Instance(place, _) if place.symbol().and_then(kind_of) == Some(Kind::Interface))
}

/// The functions that a name means, unless it means something that only holds one.
fn functions<'a>(found: Meaning<'a>) -> Option<&'a [Overload<'a>]> {
    let Ty::Function(overloads) = found.ty else { return None };
    let is_function = |&symbol: &Symbol<'a>| kind_of(symbol).is_some_and(Kind::is_callable);
    (!found.symbols().is_empty() && found.symbols().iter().all(is_function)).then_some(overloads)
}

fn naming_all<'a>(engine: &Engine<'a>, overloads: &[Overload<'a>], like: Meaning<'a>) -> Meaning<'a> {
    let symbols: Vec<_> = overloads.iter().filter_map(|overload| overload.place.symbol()).collect();
    let evidence = if let Target::Symbols(_, evidence) = like.target { evidence } else { Evidence::Type };
    match symbols[..] {
        [] => Meaning::UNKNOWN,
        _ => Meaning {
            ty: Ty::Function(engine.slice(overloads)),
            target: Target::Symbols(engine.slice(&symbols), evidence),
            ..like
        },
    }
}

/// Of a type's method and its instances' that go by one name, keeps the one for the receiver of the name or member `id`.
pub(super) fn for_receiver<'a>(engine: &mut Engine<'a>, file: File<'a>, id: ExprId, found: Meaning<'a>) -> Meaning<'a> {
    let is_static = |overload: &Overload<'a>| overload.place.has(DefFlags::STATIC);
    let Some(all) = functions(found).filter(|all| all.iter().any(is_static) && !all.iter().all(is_static)) else {
        return found;
    };
    let is_on_type = match file.expr(id) {
        Expr::Name { scope, .. } => file.at(scope).chain().any(|place| place.has(DefFlags::STATIC)),
        Expr::Member { base, .. } if !matches!(file.expr(base), Expr::Super(_)) => {
            matches!(engine.value(file, base), Ty::Type(_))
        }
        _ => return found,
    };
    let kept: Vec<_> = all.iter().copied().filter(|it| is_static(it) == is_on_type).collect();
    naming_all(engine, &kept, found)
}

/// Leaves out what code in `from` cannot see, and the further of two twins.
pub(super) fn nearest<'a>(engine: &mut Engine<'a>, from: File<'a>, found: Meaning<'a>, want: Want) -> Meaning<'a> {
    let Target::Symbols(symbols, evidence) = found.target else { return found };
    let is_hidden = |symbol: Symbol<'a>| symbol.file != from && symbol.has(DefFlags::PRIVATE);
    if let Some(overloads) = functions(found) {
        let mut seen = overloads.to_vec();
        seen.retain(|overload| !overload.place.symbol().is_some_and(is_hidden));
        // Beside `func title(for:)`, a library's supertype may have the property `title`.
        if want == Want::Value && seen.iter().any(|&it| has_label(engine, it) && engine.may_be_inherited(it.place)) {
            return Meaning::UNKNOWN;
        }
        if (2..=MOST_COMPARED).contains(&seen.len()) {
            let all = seen.clone();
            seen.retain(|&overload| !all.iter().any(|&other| is_nearer_twin(engine, from, other, overload)));
        }
        return naming_all(engine, &seen, found);
    }
    if matches!(symbols, &[only] if !is_hidden(only)) {
        return found;
    }
    let ranked: Vec<_> =
        symbols.iter().map(|&it| ((!it.has(DefFlags::ABSTRACT), distance(engine, from, it)), it)).collect();
    let Some(best) = ranked.iter().map(|each| each.0).min().filter(|(_, (reach, _))| *reach != Reach::Hidden) else {
        return Meaning::UNKNOWN;
    };
    // Members of different types are each meant, as those of a union are.
    let owner = |symbol: Symbol<'a>| symbol.file.owner_name(symbol.def);
    if symbols.iter().any(|&symbol| owner(symbol) != owner(symbols[0])) {
        return found;
    }
    let kept: Vec<_> = ranked.iter().filter(|each| each.0 == best).map(|each| each.1).collect();
    Meaning { target: Target::Symbols(engine.slice(&kept), evidence), ..found }
}

fn has_label<'a>(engine: &mut Engine<'a>, function: Overload<'a>) -> bool {
    engine.open_params(function).iter().any(|param| param.flags.contains(ParamFlags::KEYWORD_ONLY))
}

fn is_nearer_twin<'a>(engine: &mut Engine<'a>, from: File<'a>, one: Overload<'a>, other: Overload<'a>) -> bool {
    let (Some(ours), Some(theirs)) = (one.place.symbol(), other.place.symbol()) else { return false };
    if one.place.parent() == other.place.parent()
        || ours.file.owner_name(ours.def) != theirs.file.owner_name(theirs.def)
        || !engine.same_parameters(one, other)
    {
        return false;
    }
    if ours.has(DefFlags::ABSTRACT) == theirs.has(DefFlags::ABSTRACT) {
        return distance(engine, from, ours) < distance(engine, from, theirs);
    }
    // A call through a protocol goes to its requirement, and one on a type that adopts it to the default.
    let receiver = one.env.iter().find(|entry| entry.0.text == SELF).map_or(Ty::Unknown, |entry| entry.1);
    let is_abstract = engine.all_types(receiver).first().is_none_or(|&ty| is_protocol(ty));
    ours.has(DefFlags::ABSTRACT) == is_abstract
}

/// What a call means whose callee may as well be a library's.
pub(super) fn callee<'a>(
    engine: &mut Engine<'a>,
    file: File<'a>,
    call: ExprId,
    named: Meaning<'a>,
) -> Option<Meaning<'a>> {
    if let Some(overloads) = functions(named) {
        let waiting = by_await(engine, file, call, overloads).map(|left| naming_all(engine, &left, named));
        return waiting.or_else(|| added_function(engine, file, call, named, overloads));
    }
    match named.ty {
        Ty::Type(instance) if instance.is_library() => added_initialiser(engine, file, call, named),
        // `image(for:)` is no call of the property `image`.
        Ty::Instance(..) | Ty::Foreign(..) if engine.has_labels(file, call) && named.target != Target::Outside => {
            let other = if named.is_library() { Meaning::outside(Ty::Unknown) } else { Meaning::UNKNOWN };
            engine.overloads_of(named.ty).is_empty().then_some(other)
        }
        _ => None,
    }
}

/// Where functions both with and without `async` suit a call, those that go with whether it is awaited.
fn by_await<'a>(
    engine: &mut Engine<'a>,
    file: File<'a>,
    call: ExprId,
    overloads: &[Overload<'a>],
) -> Option<Vec<Overload<'a>>> {
    let is_async = |overload: &Overload<'a>| overload.place.has(DefFlags::ASYNC);
    if overloads.iter().all(is_async) || !overloads.iter().any(is_async) {
        return None;
    }
    let suiting = overloads.iter().filter(|&&it| engine.worst_fit(it, file, call) != Fit::No);
    let (waiting, plain): (Vec<Overload<'a>>, Vec<_>) = suiting.partition(|it| is_async(it));
    if waiting.is_empty() || plain.is_empty() {
        return None;
    }
    let is_awaited =
        engine.bindings_anywhere(file, Name::new("<await>")).iter().any(|row| file.plain(row.value) == call);
    Some(if is_awaited { waiting } else { plain })
}

/// The project's extension of a library's type stands beside that library's own overloads.
fn added_function<'a>(
    engine: &mut Engine<'a>,
    file: File<'a>,
    call: ExprId,
    named: Meaning<'a>,
    overloads: &[Overload<'a>],
) -> Option<Meaning<'a>> {
    let (described, own): (Vec<Overload<'a>>, Vec<_>) = overloads.iter().partition(|it| it.place.file.is_prelude());
    if own.is_empty() || !own.iter().all(|it| engine.this_at(it.place).is_library()) {
        return None;
    }
    match own.iter().map(|&it| engine.worst_fit(it, file, call)).min()? {
        Fit::No if described.is_empty() => Some(Meaning::outside(Ty::Unknown)),
        Fit::No => Some(naming_all(engine, &described, named)),
        Fit::Unsure => {
            described.iter().any(|&it| engine.worst_fit(it, file, call) != Fit::No).then_some(Meaning::UNKNOWN)
        }
        _ => None,
    }
}

fn added_initialiser<'a>(
    engine: &mut Engine<'a>,
    file: File<'a>,
    call: ExprId,
    named: Meaning<'a>,
) -> Option<Meaning<'a>> {
    let all = engine.declared_member(named.ty, Name::new(Binding::CONSTRUCTOR), Want::Call)?;
    let all = nearest(engine, file, all, Want::Call);
    let own = functions(all).unwrap_or_default().iter().filter(|it| !it.place.file.is_prelude());
    let fits: Vec<_> = own.map(|&it| (it, engine.worst_fit(it, file, call))).collect();
    let worst = if engine.has_labels(file, call) { Fit::Unsure } else { Fit::Generic };
    let sure: Vec<_> = fits.iter().filter(|each| each.1 <= worst).map(|each| each.0).collect();
    Some(match sure[..] {
        [] if fits.iter().any(|each| each.1 != Fit::No) => Meaning::UNKNOWN,
        [] if named.is_library() => Meaning { target: Target::Outside, ..named },
        [] => named,
        _ => naming_all(engine, &sure, all),
    })
}
