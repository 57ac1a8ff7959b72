//! An extension function whose receiver's type is not known.

use rutter_model::{BindingFlags, DefFlags, Evidence, Expr, ExprId, Facts, Role, Str};

use crate::engine::Engine;
use crate::keys;
use crate::ty::{File, Meaning, Overload, Ty, Want};

/// A file that imports an extension by its name, or declares one for itself alone, uses it. So where all its calls of
/// that name have one receiver, they mean that extension.
pub(super) fn only_use<'a>(engine: &mut Engine<'a>, file: File<'a>, call: ExprId) -> Option<Meaning<'a>> {
    let (receiver, name) = member_call(*file, call)?;
    let rows = engine.bindings_anywhere(file, file.name(name));
    let is_own =
        |def| file.defs().get(def).is_some_and(|def| def.flags.intersects(DefFlags::PRIVATE | DefFlags::LOCAL));
    let row = rows.first().filter(|row| row.flags.contains(BindingFlags::ALIAS) || is_own(row.def.index()))?;
    if rows.iter().any(|other| other.scope != row.scope) {
        return None;
    }
    let declared = engine.bound_at(file.at(row.scope), file.name(name), row.from, Want::Call)?;
    let Ty::Function(overloads) = declared.ty else { return None };
    let mut receivers =
        overloads.iter().map(|each| engine.declared_receiver(each.place).filter(|_| !each.place.file.is_prelude()));
    let first = receivers.next()??;
    if receivers.any(|other| other != Some(first)) {
        return None;
    }
    let variable = keys::head(*file, receiver);
    let is_alike = |other: ExprId| {
        other == receiver && receiver.get().is_some()
            || !["", "it"].contains(&variable) && keys::head(*file, other) == variable
    };
    // Only the home file's references are sure to be read again when they change.
    let mut uses = file.refs().iter().filter(|it| it.name == name && it.role() != Role::Import);
    if file != engine.home() || !uses.all(|it| member_call(*file, it.expr).is_some_and(|(other, _)| is_alike(other))) {
        return None;
    }
    let bound = Vec::from_iter(overloads.iter().map(|&each| Overload { bound: true, ..each }));
    Some(Meaning { ty: Ty::Function(engine.slice(&bound)), ..declared }.by(Evidence::Import))
}

/// The receiver and the name of `receiver.name(..)`.
fn member_call(file: Facts<'_>, call: ExprId) -> Option<(ExprId, Str)> {
    let Expr::Call { callee, .. } = file.expr(call) else { return None };
    let callee = if let Expr::Apply { base, .. } = file.expr(callee) { base } else { callee };
    if let Expr::Member { base, name } = file.expr(callee) { Some((base, name)) } else { None }
}
