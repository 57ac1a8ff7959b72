//! What Rust's inference keeps from being known, and what is known though nothing defines it.

use rutter_model::{Expr, ExprId, Kind};

use crate::engine::Engine;
use crate::ty::{File, Meaning, Target, Ty, Want};

pub(super) fn narrow<'a>(engine: &mut Engine<'a>, file: File<'a>, id: ExprId, found: Meaning<'a>) -> Meaning<'a> {
    match file.expr(id) {
        // Any use of a variable may settle its type, as in `let (tx, rx) = channel(); tx.send(cart);`.
        Expr::Name { .. } if has_nameless(found.ty) => Meaning { ty: without_nameless(engine, found.ty), ..found },
        // The field of a variant is no definition.
        Expr::Member { base, .. } if found.target == Target::Unknown && is_of_variant(engine, file, base) => {
            Meaning::new(Ty::Unknown, Target::Local)
        }
        _ => found,
    }
}

fn has_nameless(ty: Ty<'_>) -> bool {
    ty.is_nameless()
        || match ty {
            Ty::Tuple(each) | Ty::Union(each) => each.iter().copied().any(has_nameless),
            _ => ty.arguments().iter().copied().any(has_nameless),
        }
}

fn without_nameless<'a>(engine: &mut Engine<'a>, ty: Ty<'a>) -> Ty<'a> {
    let mut each = |types: &[Ty<'a>]| {
        let types: Vec<Ty<'a>> = types.iter().map(|&ty| without_nameless(engine, ty)).collect();
        engine.slice(&types)
    };
    match ty {
        _ if ty.is_nameless() => Ty::Unknown,
        Ty::Instance(place, args) => Ty::Instance(place, each(args)),
        Ty::Foreign(name, args, path) => Ty::Foreign(name, each(args), path),
        Ty::Tuple(items) => Ty::Tuple(each(items)),
        Ty::Union(items) => {
            let items = each(items);
            engine.union(items)
        }
        _ => ty,
    }
}

fn is_of_variant<'a>(engine: &mut Engine<'a>, file: File<'a>, value: ExprId) -> bool {
    let Expr::Of(ty) = file.expr(value) else { return false };
    let named = engine.meaning(file, ty, Want::Value).symbols();
    named.iter().any(|symbol| symbol.row().is_some_and(|def| def.kind() == Kind::Variant))
}
