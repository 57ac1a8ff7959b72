//! The container, which makes the class that it is asked for, and the facades that stand for what it holds.

use rutter_model::{DefFlags, Expr};
use rutter_resolve::Symbol;

use super::php::{class_of, helper_calls, is_facade, methods};
use crate::announce::{Announcement, Announcements};
use crate::conventions::{describe, scope_of, sole, symbol_at};
use crate::reader::{Call, Reader, Term};
use crate::writer::Writer;

const MAKERS: &[&str] = &["make", "makeWith", "get"];

/// The calls on `app()`, `$app`, `$this->app` or the facade.
fn container_calls<'a>(reader: &mut Reader<'_, 'a>, names: &[&str]) -> Vec<Call<'a>> {
    let mut calls = reader.calls(names);
    calls.retain(|call| {
        let is_container = |it: Term<'a>| {
            matches!(it.name(), "app" | "$app") && it.arguments().is_empty() || is_facade(reader, it, "App")
        };
        call.term.receiver().is_some_and(is_container) && reader.target(call.term).is_none()
    });
    calls
}

/// The class that a registration gives: by its name, as a value, or from a closure.
fn made<'a>(reader: &mut Reader<'_, 'a>, mut term: Term<'a>) -> Option<Symbol<'a>> {
    if let Expr::Function(closure) = term.expr() {
        term = term.at(term.file.scope(closure).result);
    }
    let is_made = MAKERS.contains(&term.name()) || matches!(term.name(), "app" | "resolve");
    class_of(reader, term.positional().first().copied().filter(|_| is_made).unwrap_or(term))
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let providers = reader.heirs_of(&["Illuminate.*ServiceProvider"]);
    let mut bindings = Vec::new();
    for call in container_calls(reader, &["bind", "singleton", "scoped", "instance"])
        .into_iter()
        .filter(|_| !providers.is_empty())
    {
        if let [key, value] = call.term.positional()[..] {
            bindings.extend(reader.string(key).map(|key| (key, value)));
        }
    }
    for (provider, field) in providers.iter().flat_map(|&it| [(it, "bindings"), (it, "singletons")]) {
        let listed = reader
            .member(provider, field)
            .and_then(|field| Some(Term { file: field.file, id: reader.value_of(field)? }));
        bindings.extend(listed.map(|map| reader.entries(map)).unwrap_or_default());
    }
    for (key, value) in bindings {
        made(reader, value)
            .into_iter()
            .for_each(|class| out.add(&format!("Laravel binding {key}"), Announcement::of(class)));
    }
}

/// The class that a name or a key stands for.
fn bound<'a>(writer: &mut Writer<'_, 'a>, key: Term<'a>) -> Option<Symbol<'a>> {
    match writer.string(key) {
        Some(key) => sole(writer, &format!("Laravel binding {key}")).and_then(|class| symbol_at(writer, &class)),
        None => writer.target(key).filter(|it| it.row().is_some_and(|def| def.kind().is_type())),
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for call in [helper_calls(writer, &["app", "resolve"]), container_calls(writer, MAKERS)].concat() {
        if let Some(class) = call.term.positional().first().and_then(|&key| bound(writer, key)) {
            let ty = writer.link(class);
            describe(writer, call.term, "_LaravelContainer", ty);
        }
    }
    for facade in writer.heirs_of(&["Illuminate.Support.Facades.Facade"]) {
        let Some(accessor) = writer.member(facade, "getFacadeAccessor") else { continue };
        let key = Term { file: accessor.file, id: writer.result(accessor) };
        let Some(class) = bound(writer, key) else { continue };
        for owner in writer.ancestors(class).into_iter().filter_map(|it| it.symbol) {
            for method in methods(writer, owner).into_iter().filter(|it| it.has(DefFlags::PUBLIC)) {
                let name = method.name().text;
                if writer.member(facade, name).is_none() && writer.member(class, name) == Some(method) {
                    let target = writer.link(method);
                    writer.alias(scope_of(facade), name, target);
                }
            }
        }
    }
}
