//! Reading PHP's classes, callables, facades and helpers.

use rutter_model::{DefFlags, Expr, ExprId, Kind};
use rutter_resolve::Symbol;

use crate::conventions::scope_of;
use crate::reader::{Call, Reader, Term};

/// Whether a term is the facade of this name, imported or through its global alias.
pub(super) fn is_facade<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>, name: &str) -> bool {
    !matches!(term.expr(), Expr::Call { .. }) && reader.is(term, &[name, &format!("Illuminate.Support.Facades.{name}")])
}

/// The calls of a facade's methods.
pub(super) fn facade_calls<'a>(reader: &mut Reader<'_, 'a>, facade: &str, names: &[&str]) -> Vec<Call<'a>> {
    let mut calls = reader.calls(names);
    calls.retain(|call| call.term.receiver().is_some_and(|it| is_facade(reader, it, facade)));
    calls
}

/// The calls of global helpers, unless the project has its own.
pub(super) fn helper_calls<'a>(reader: &mut Reader<'_, 'a>, names: &[&str]) -> Vec<Call<'a>> {
    let mut calls = reader.calls(names);
    calls.retain(|call| call.term.receiver().is_none() && reader.is(call.term, names));
    calls
}

/// The class of the project that a term names, or makes with `new`.
pub(super) fn class_of<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<Symbol<'a>> {
    reader.types(term.file, term.id).first()?.symbol
}

/// The method that `[Cart::class, 'total']` names. The walk makes a closure of it, which passes all its arguments on.
pub(super) fn callable<'a>(term: Term<'a>) -> Option<Term<'a>> {
    let Expr::Function(scope) = term.expr() else { return None };
    let call = term.at(term.file.scope(scope).result);
    matches!(call.arguments()[..], [only] if only.expr() == Expr::Spread(ExprId::NONE)).then(|| call.callee())
}

/// What a chain of calls starts from.
pub(super) fn chain_root(call: Term<'_>) -> Term<'_> {
    let earlier = |link: &Term<'_>| matches!(link.expr(), Expr::Call { .. });
    std::iter::successors(Some(call), |link| link.receiver().filter(|_| earlier(link))).last().unwrap_or(call)
}

/// The classes and traits of the home file.
pub(super) fn classes<'a>(reader: &Reader<'_, 'a>) -> Vec<Symbol<'a>> {
    let home = reader.home();
    home.def_ids()
        .filter(|&id| matches!(home.def(id).kind(), Kind::Class | Kind::Trait))
        .map(|id| reader.own(id))
        .collect()
}

pub(super) fn methods<'a>(reader: &mut Reader<'_, 'a>, class: Symbol<'a>) -> Vec<Symbol<'a>> {
    let mut members = reader.members(class);
    members.retain(|it| it.row().is_some_and(|def| def.kind() == Kind::Method) && !it.has(DefFlags::PRIVATE));
    members
}

/// Whether a class of the home file itself extends or uses a library's type with one of these paths.
pub(super) fn is_child<'a>(reader: &mut Reader<'_, 'a>, class: Symbol<'a>, paths: &[&str]) -> bool {
    let supers = class.file.list(class.file.scope(scope_of(class)).supers);
    supers.iter().any(|id| reader.is(Term { file: class.file, id }.callee(), paths))
}
