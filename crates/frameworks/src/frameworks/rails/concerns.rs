//! What any class of an application may use: concerns, `delegate`, and callbacks that a symbol names.

use rutter_model::{Binding, DefFlags, DefId, Expr, ExprId, LiteralKind, Name, Role, ScopeId};
use rutter_resolve::Symbol;

use super::ruby::{
    called, class_around, classes, flag, generate, macros, own_member, spelled, unbound_calls, word, words,
};
use crate::conventions::{scope_of, takers};
use crate::reader::{Call, Reader, Site, Term};
use crate::writer::Writer;

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for module in classes(writer) {
        if is_concern(writer, module) {
            class_methods(writer, module);
        }
    }
    for found in macros(writer, &["delegate"]) {
        delegate(writer, found);
    }
    callbacks(writer);
}

/// Whether a module of the home file extends `ActiveSupport::Concern`.
pub(super) fn is_concern<'a>(reader: &Reader<'_, 'a>, module: Symbol<'a>) -> bool {
    let companions = reader.home().bindings_of(Name::new(Binding::COMPANION));
    companions.iter().filter(|row| row.scope == scope_of(module)).any(|row| match reader.term(row.value).expr() {
        Expr::Of(extended) => spelled(reader.term(extended)) == "ActiveSupport::Concern",
        _ => false,
    })
}

/// What it has in `ClassMethods`, or in the block of `class_methods`, goes to each class that includes it.
fn class_methods<'a>(writer: &mut Writer<'_, 'a>, module: Symbol<'a>) {
    if let Some(inner) = writer.members(module).into_iter().find(|it| it.name().text == "ClassMethods") {
        let ty = writer.link(inner);
        let companion = writer.instance(ty);
        writer.bind(scope_of(module), Binding::COMPANION, DefId::NONE, companion);
    }
    let home = writer.home();
    for row in home
        .bindings()
        .iter()
        .filter(|row| home.defs().get(row.def.index()).is_some_and(|def| def.parent == module.def))
    {
        let is_in_block = |&(block, call): &(ScopeId, Term<'a>)| block == row.scope && call.name() == "class_methods";
        if home.def(row.def).kind().is_callable() && takers(writer, row.scope).first().is_some_and(is_in_block) {
            writer.tables().defs[row.def.index()].flags |= DefFlags::STATIC;
            writer.bind(scope_of(module), home.str(row.name), row.def, ExprId::NONE);
        }
    }
}

fn delegate<'a>(writer: &mut Writer<'_, 'a>, found @ (class, call): (Symbol<'a>, Call<'a>)) {
    let Some(to) = word(writer, call.term, "to") else { return };
    let mut target = own_member(writer, class, &to);
    if !to.starts_with('@') {
        target = called(writer, target);
    }
    let prefix =
        word(writer, call.term, "prefix").or(flag(writer, call.term, "prefix").filter(|&is_set| is_set).map(|_| to));
    for name in words(writer, call.term) {
        let callee = writer.member_of(target, &name);
        let (result, own) =
            (called(writer, callee), prefix.as_ref().map_or(name.clone(), |prefix| format!("{prefix}_{name}")));
        if let Some(within) = generate(writer, found, &own, DefFlags::empty(), result) {
            writer.refer(Site { within, ..call.site }, Role::Call, &name, result);
        }
    }
}

/// A macro calls the methods that its options name, and a callback's also those that it is given.
fn callbacks(writer: &mut Writer<'_, '_>) {
    let is_callback =
        |name: &str| name == "validate" || ["before_", "after_", "around_"].iter().any(|start| name.starts_with(start));
    for call in
        unbound_calls(writer, |name| is_callback(name) || name.starts_with("validates") || name == "rescue_from")
    {
        let Some(class) = class_around(writer, call) else { continue };
        let mut given =
            Vec::from_iter(["if", "unless", "with"].iter().filter_map(|option| writer.option(call.term, option)));
        given.extend(call.term.positional().into_iter().filter(|_| is_callback(call.name)));
        for item in Vec::from_iter(given.into_iter().flat_map(|it| writer.items(it))) {
            let Some((LiteralKind::Symbol, name)) = item.literal() else { continue };
            writer.member(class, name).into_iter().for_each(|method| writer.runs(call.site, method));
        }
    }
}
