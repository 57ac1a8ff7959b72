//! Libraries that the prelude describes as a whole, since a chain of their builders cannot be followed type by type.
//!
//! For the package `a-b`, `@a/b` or else all of `@a`, the type `_a_b_members` says what the types, functions and members
//! of certain names give. The type `_a_b`, if there is one, stands for everything else in the package.

use rutter_model::Name;

use crate::engine::Engine;
use crate::ty::{Meaning, Qualified, Ty, Want};

/// The prelude's type of this name.
fn stub<'a>(engine: &mut Engine<'a>, name: &str) -> Option<Ty<'a>> {
    engine.has_builtin(name).then(|| engine.builtin(engine.text(name.to_owned().into()), &[]))
}

/// What the names of the stubs for a path start with.
fn package<'a>(engine: &mut Engine<'a>, path: Qualified) -> Option<String> {
    let root = engine.path_root(path);
    let mut parts = root.trim_start_matches('@').split('/');
    let first = format!("_{}", parts.next()?).replace('-', "_");
    let both = parts.next().map(|second| format!("{first}_{second}").replace('-', "_"));
    let found = both.into_iter().chain([first]).find(|name| engine.has_builtin(&format!("{name}_members")))?;
    engine.note_described(root);
    Some(found)
}

fn listed<'a>(engine: &mut Engine<'a>, package: &str, arguments: &'a [Ty<'a>], name: Name<'a>) -> Option<Ty<'a>> {
    let Ty::Instance(place, _) = stub(engine, &format!("{package}_members"))? else { return None };
    Some(engine.declared_member(Ty::Instance(place, arguments), name, Want::Value)?.ty)
}

/// A member of a library's value.
pub(super) fn member<'a>(engine: &mut Engine<'a>, of: Ty<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
    let (package, path) = match of {
        Ty::Foreign(.., path) => (package(engine, path)?, path),
        Ty::Instance(place, _) if place.file.is_prelude() && place.name().text.starts_with('_') => {
            (place.name().text.to_owned(), Qualified::NONE)
        }
        _ => return None,
    };
    let path = engine.member_path(path, name);
    if let Ty::Foreign(own, arguments, _) = of
        && let Some(meant) = listed(engine, &package, arguments, own)
    {
        // Such a type stands for another, which may be the project's.
        let found = engine.member(engine.home(), meant, name, want);
        return Some(if found.is_library() { found.with_path(path) } else { found });
    }
    let ty = listed(engine, &package, of.arguments(), name).or_else(|| stub(engine, &package))?;
    Some(Meaning::outside(ty).with_path(path))
}

/// A library's function or value, as something that can be called.
pub(super) fn callee<'a>(engine: &mut Engine<'a>, named: Meaning<'a>) -> Option<Meaning<'a>> {
    let (Ty::External { name, path, .. } | Ty::Foreign(name, _, path) | Ty::Type(&Ty::Foreign(name, _, path))) =
        named.ty
    else {
        return None;
    };
    let package = package(engine, path)?;
    let ty = listed(engine, &package, &[], name).or_else(|| stub(engine, &package))?;
    Some(Meaning { ty, path: named.path(), ..named })
}
