//! Ktor's routes, and the requests that Retrofit's interfaces declare.

use rutter_model::{Endpoint, Expr, LanguageId, ScopeKind};

use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router, VERBS};
use crate::writer::Writer;

pub(super) static KTOR: Framework = Framework {
    words: &["ktor"],
    announce: Some(announce_ktor),
    derive: derive_ktor,
    ..Framework::new("Ktor", LanguageId::Java)
};

pub(super) static RETROFIT: Framework =
    Framework { words: &["retrofit2"], derive: derive_retrofit, ..Framework::new("Retrofit", LanguageId::Java) };

/// A function that is called within `route("/a") { .. }` has its routes there.
fn announce_ktor(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.every_call() {
        let Some((parent, prefix)) = place(reader, call) else { continue };
        if let Some(function) = reader.target(call.term).filter(|&it| extends_route(reader, it)) {
            out.mount(&Router::of(function), &parent, prefix, OwnPrefix::Kept);
        }
    }
}

fn extends_route<'a>(reader: &mut Reader<'_, 'a>, function: rutter_resolve::Symbol<'a>) -> bool {
    let Some(receiver) = reader.params(function).first() else { return false };
    reader
        .types(function.file, receiver.value)
        .iter()
        .any(|ty| ty.path.ends_with("Route") || ty.path.ends_with("Routing"))
}

fn derive_ktor(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(VERBS) {
        let Some(body) = call.term.arguments().pop().map(|last| writer.follow(last)) else { continue };
        let is_route = matches!(body.expr(), Expr::Function(_)) && writer.target(call.term).is_none();
        let Some((router, prefix)) = place(writer, call).filter(|_| is_route) else { continue };
        let own = prefix.join(&Prefix::new(path_of(writer, call.term)));
        writer.route(call.site, &router, &call.name.to_ascii_uppercase(), own, &Handler::Inline(body.id));
    }
}

fn path_of<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> String {
    let first = call.positional().into_iter().find(|first| !matches!(first.expr(), Expr::Function(_)));
    first.map(|path| reader.template(path)).unwrap_or_default()
}

/// Where a call with no receiver stands among the blocks of routing, if it stands in any.
fn place<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>) -> Option<(Router, Prefix)> {
    let (home, mut prefix) = (reader.home(), Prefix::default());
    let Expr::Name { scope, .. } = call.term.callee().expr() else { return None };
    for around in home.scope_chain(scope).map(|id| home.scope(id)).take_while(|it| it.kind() == ScopeKind::Function) {
        if let Some(function) = around.def.get().map(|def| reader.own(def)) {
            return extends_route(reader, function).then(|| (Router::of(function), prefix));
        }
        let block = reader.term(around.subject);
        match block.name() {
            "routing" => return Some((Router::named("Ktor"), prefix)),
            "route" => prefix = Prefix::new(path_of(reader, block)).join(&prefix),
            "authenticate" => prefix.guards.insert(0, "authenticate".into()),
            name if VERBS.contains(&name) => return None,
            _ => {}
        }
    }
    None
}

/// A path with no leading slash goes on from the client's base URL.
fn derive_retrofit(writer: &mut Writer<'_, '_>) {
    for annotation in writer.decorated(&["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]) {
        let path = writer.argument(annotation.term, 0, "value").and_then(|path| writer.string(path));
        if let Some(path) = path.filter(|_| writer.is(annotation.term, &["retrofit2.*"])) {
            let is_whole = path.starts_with('/') || path.contains("://");
            let url = if is_whole { path } else { format!("{}/{path}", Endpoint::UNKNOWN) };
            writer.request(annotation.site, annotation.name, &url);
        }
    }
}
