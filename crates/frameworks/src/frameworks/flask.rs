//! Flask: routes on an application or a blueprint, and the endpoints that `url_for` names.

use rutter_model::{Endpoint, LanguageId, Role};

use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router};
use crate::writer::Writer;

const OWNERS: &[&str] = &["flask.Flask*", "flask.Blueprint*"];
const DECORATORS: &[&str] = &["route", "get", "post", "put", "patch", "delete"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["flask", "route", "get", "post", "put", "patch", "delete", "add_url_rule", "register_blueprint"],
    announce: Some(announce),
    derive,
    ..Framework::new("Flask", LanguageId::Python)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.calls(&["Blueprint", "register_blueprint"]) {
        let prefix = reader.option(call.term, "url_prefix").map(|prefix| reader.template(prefix));
        if reader.is(call.term, &["flask.Blueprint"]) {
            out.prefix(&Router::made_by(reader, call), Prefix::new(prefix.unwrap_or_default()));
        } else if let (Some(parent), Some(child)) = (call.term.receiver(), reader.argument(call.term, 0, "blueprint")) {
            let own = if prefix.is_some() { OwnPrefix::Replaced } else { OwnPrefix::Kept };
            let (child, parent) = (Router::held_by(reader, child), Router::held_by(reader, parent));
            out.mount(&child, &parent, Prefix::new(prefix.unwrap_or_default()), own);
        }
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    for decorator in writer.decorated(DECORATORS) {
        if writer.is(decorator.term, OWNERS) {
            let view = writer.own(decorator.site.within);
            // Only what stands below the route wraps the function that it registers.
            let below = view.file.decorators_of(view.def).iter().filter(|row| row.line > decorator.site.line);
            let guards = below.map(|row| writer.term(row.expr).name()).filter(|name| !DECORATORS.contains(name));
            let guards = guards.map(str::to_owned).collect();
            add_routes(writer, decorator, view.name().text, guards, &view.into());
        }
    }
    for call in writer.calls(&["add_url_rule"]) {
        if writer.is(call.term, OWNERS) {
            let view = writer.argument(call.term, 2, "view_func");
            let handler = view.map_or(Handler::Unknown, |view| Handler::of(writer, view));
            add_routes(writer, call, view.map_or("", Term::name), Vec::new(), &handler);
        }
    }
    for call in writer.calls(&["url_for"]) {
        let name = writer.argument(call.term, 0, "endpoint").and_then(|name| writer.string(name));
        if let Some(name) = name.filter(|name| !name.starts_with('.') && writer.is(call.term, &["flask.url_for"])) {
            let route = writer.global(&format!("flask:{name}"));
            writer.refer(call.site, Role::Value, &name, route);
        }
    }
}

fn add_routes<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, view: &str, guards: Vec<String>, handler: &Handler) {
    let (Some(owner), Some(rule)) = (call.term.receiver(), writer.argument(call.term, 0, "rule")) else { return };
    let (router, own) = (Router::held_by(writer, owner), Prefix { path: writer.template(rule), guards });
    let methods = match (writer.option(call.term, "methods"), call.name) {
        (Some(methods), _) => Some(writer.strings(methods)).filter(|all| !all.is_empty()),
        (None, "route" | "add_url_rule") => Some(vec!["GET".into()]),
        (None, verb) => Some(vec![verb.into()]),
    };
    let mut routes = Vec::new();
    for method in methods.unwrap_or_else(|| vec![Endpoint::ANY.into()]) {
        routes.extend(writer.route(call.site, &router, &method.to_ascii_uppercase(), own.clone(), handler));
    }
    let made = writer.follow(owner);
    let blueprint = writer.argument(made, 0, "name").filter(|_| made.name() == "Blueprint");
    let start = blueprint.and_then(|name| writer.string(name)).map(|name| name + ".").unwrap_or_default();
    let name = writer.argument(call.term, 1, "endpoint").and_then(|name| writer.string(name));
    if let Some(&first) = routes.first() {
        writer.publish(&format!("flask:{start}{}", name.as_deref().unwrap_or(view)), first);
    }
}
