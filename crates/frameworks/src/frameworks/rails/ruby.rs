//! Reading Ruby's macros, constants and blocks.

use rutter_model::{DefFlags, DefId, Expr, ExprId, Kind, ScopeId, ScopeKind};
use rutter_resolve::Symbol;

use crate::conventions::scope_of;
use crate::reader::{Call, Reader, Term};
use crate::writer::{Definition, Writer};

/// A constant as it is written, without a leading `::`.
pub(super) fn spelled(term: Term<'_>) -> String {
    let links = std::iter::successors(Some(term), |link| link.receiver());
    let mut names = Vec::from_iter(links.map(Term::name).filter(|name| !name.is_empty()));
    names.reverse();
    names.join("::")
}

/// Whether a class inherits from or includes one of these. It goes by their spelling, since applications reopen their modules.
pub(super) fn descends<'a>(reader: &mut Reader<'_, 'a>, class: Symbol<'a>, bases: &[&str]) -> bool {
    reader.ancestors(class).into_iter().filter_map(|it| it.symbol).any(|ancestor| is_child(ancestor, bases))
}

/// The same for what it names itself, if it is of the home file or one of the ancestors that were asked for.
pub(super) fn is_child(class: Symbol<'_>, bases: &[&str]) -> bool {
    let supers = class.file.list(class.file.scope(scope_of(class)).supers);
    supers.iter().any(|id| bases.contains(&&*spelled(Term { file: class.file, id })))
}

/// The classes and modules that the home file opens.
pub(super) fn classes<'a>(reader: &Reader<'_, 'a>) -> Vec<Symbol<'a>> {
    let home = reader.home();
    let types = home.scopes().iter().filter(|scope| scope.kind() == ScopeKind::Type);
    types.filter_map(|scope| Some(reader.own(scope.def.get()?))).collect()
}

/// The class or module that a call stands in, outside its methods.
pub(super) fn class_around<'a>(reader: &Reader<'_, 'a>, call: Call<'a>) -> Option<Symbol<'a>> {
    Some(reader.own(call.site.within))
        .filter(|it| it.row().is_some_and(|def| matches!(def.kind(), Kind::Class | Kind::Module)))
}

/// The methods of a class of the home file that any code may call on its instances.
pub(super) fn public_methods<'a>(reader: &mut Reader<'_, 'a>, class: Symbol<'a>) -> Vec<Symbol<'a>> {
    let mut members = reader.members(class);
    members.retain(|it| {
        it.row().is_some_and(|def| def.kind() == Kind::Method) && it.has(DefFlags::PUBLIC) && !it.has(DefFlags::STATIC)
    });
    members
}

/// The scope of a call that has no receiver but `self`.
pub(super) fn bare_scope(call: Term<'_>) -> Option<ScopeId> {
    let mut term = call.receiver().unwrap_or(call.callee());
    loop {
        term = match term.expr() {
            Expr::Name { scope, .. } if call.receiver().is_none() => return Some(scope),
            Expr::This(scope) => return Some(scope),
            Expr::TypeOf(instance) => term.at(instance),
            Expr::Union(either) => term.at(term.file.list(either).first()?),
            _ => return None,
        };
    }
}

/// The calls with no receiver, by the names that `is_wanted`, which mean no method of the project.
pub(super) fn unbound_calls<'a>(reader: &mut Reader<'_, 'a>, is_wanted: impl Fn(&str) -> bool) -> Vec<Call<'a>> {
    let mut calls = reader.calls_if(is_wanted);
    calls.retain(|call| bare_scope(call.term).is_some() && reader.target(call.term).is_none());
    calls
}

/// The calls by these names that the body of a class or module makes, each with that.
pub(super) fn macros<'a>(reader: &mut Reader<'_, 'a>, names: &[&str]) -> Vec<(Symbol<'a>, Call<'a>)> {
    let calls = unbound_calls(reader, |name| names.contains(&name));
    calls.into_iter().filter_map(|call| Some((class_around(reader, call)?, call))).collect()
}

/// The strings and symbols among a call's positional arguments.
pub(super) fn words<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Vec<String> {
    call.positional().into_iter().flat_map(|argument| reader.strings(argument)).collect()
}

pub(super) fn word<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>, option: &str) -> Option<String> {
    reader.option(call, option).and_then(|value| reader.string(value))
}

/// Whether an option is given as `true`, or as `false`.
pub(super) fn flag<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>, option: &str) -> Option<bool> {
    reader.option(call, option)?.literal()?.1.parse().ok()
}

/// The class that a string such as `Shop::Cart` names in a scope.
pub(super) fn constant<'a>(reader: &mut Reader<'_, 'a>, scope: ScopeId, path: &str) -> Option<Symbol<'a>> {
    let mut names = path.trim_start_matches(':').split("::");
    let first = reader.named(scope, names.next()?)?;
    let class = names.try_fold(first, |outer, name| reader.member(outer, name))?;
    class.row().filter(|def| def.kind() == Kind::Class).map(|_| class)
}

/// Adds the method that a macro generates, unless the class has written its own.
pub(super) fn generate<'a>(
    writer: &mut Writer<'_, 'a>,
    (class, call): (Symbol<'a>, Call<'a>),
    name: &str,
    flags: DefFlags,
    result: ExprId,
) -> Option<DefId> {
    let first = call.term.positional().first().and_then(|it| it.literal()).filter(|_| call.name != "delegate");
    let signature = format!("{} :{}", call.name, first.map_or(name, |(_, text)| text));
    let flags = flags | DefFlags::PUBLIC;
    let definition = Definition { signature: &signature, flags, ..Definition::new(Kind::Method, name, call.site.line) };
    (!is_written(class, name, flags)).then(|| writer.method(scope_of(class), definition, result))
}

/// Whether a class of the home file has a method of this name, on itself if `flags` say so and else on its instances.
pub(super) fn is_written(class: Symbol<'_>, name: &str, flags: DefFlags) -> bool {
    let mut namesakes = class.file.defs_named(name).map(|id| class.file.def(id));
    namesakes.any(|def| def.parent == class.def && def.flags & DefFlags::STATIC == flags & DefFlags::STATIC)
}

/// `self.name`, on an instance of a class of the home file.
pub(super) fn own_member(writer: &mut Writer<'_, '_>, class: Symbol<'_>, name: &str) -> ExprId {
    let this = writer.expr(Expr::This(scope_of(class)));
    writer.member_of(this, name)
}

pub(super) fn called(writer: &mut Writer<'_, '_>, callee: ExprId) -> ExprId {
    let any = writer.expr(Expr::Spread(ExprId::NONE));
    let args = writer.tables().add_list(&[any]);
    writer.expr(Expr::Call { callee, args })
}
