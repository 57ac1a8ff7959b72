//! Rust's servers and its client: Axum, Actix, Rocket and reqwest.

use rutter_model::{Endpoint, Expr, LanguageId};
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement, Announcements};
use crate::chains::Chains;
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router, VERBS};
use crate::writer::Writer;

const AXUM_CHAINS: Chains =
    Chains { paths: &["axum.*"], types: &["axum.*Router"], makers: &["new"], groups: &[], guards: &[] };
const ACTIX_CHAINS: Chains = Chains {
    paths: &["actix_web.*"],
    types: &["actix_web.*ServiceConfig", "actix_web.*Scope"],
    makers: &["new", "scope", "resource"],
    groups: &[],
    guards: &["wrap"],
};

pub(super) static AXUM: Framework = Framework {
    words: &["axum"],
    announce: Some(announce_axum),
    derive: derive_axum,
    ..Framework::new("Axum", LanguageId::Rust)
};

pub(super) static ACTIX: Framework = Framework {
    words: &["actix_web"],
    announce: Some(announce_actix),
    derive: derive_actix,
    ..Framework::new("Actix", LanguageId::Rust)
};

/// Its attributes often come through `#[macro_use]`, so a handler is known by the `routes!` that lists it.
pub(super) static ROCKET: Framework = Framework {
    words: &["rocket", "routes", "routes!", "get", "post", "put", "patch", "delete", "head", "options"],
    announce: Some(announce_rocket),
    derive: derive_rocket,
    ..Framework::new("Rocket", LanguageId::Rust)
};

pub(super) static REQWEST: Framework =
    Framework { words: &["reqwest"], derive: derive_reqwest, ..Framework::new("reqwest", LanguageId::Rust) };

fn announce_axum(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.calls(&["nest", "merge"]) {
        let (path, child) = match call.term.positional()[..] {
            [path, child] => (reader.template(path), child),
            [child] => (String::new(), child),
            _ => continue,
        };
        if let Some(parent) = call.term.receiver().filter(|&parent| AXUM_CHAINS.is_router(reader, parent)) {
            AXUM_CHAINS.mount(reader, out, parent, &path, child);
        }
    }
    AXUM_CHAINS.announce_functions(reader, out);
}

fn derive_axum(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(&["route"]) {
        let (Some(owner), &[path, methods]) = (call.term.receiver(), &call.term.positional()[..]) else { continue };
        let mut links = chain(methods);
        if !links.first().is_some_and(|&first| writer.is(first, AXUM_CHAINS.paths)) {
            continue;
        }
        let (router, prefix) = AXUM_CHAINS.place(writer, owner);
        let own = prefix.join(&Prefix::new(writer.template(path)));
        links.retain(|link| VERBS.contains(&link.name()) || link.name() == "any");
        for link in links {
            let handler = link.positional().first().map_or(Handler::Unknown, |&it| Handler::of(writer, it));
            writer.route(call.site, &router, &link.name().to_ascii_uppercase(), own.clone(), &handler);
        }
    }
}

/// The calls of `a().b().c()`, the first first.
fn chain(last: Term<'_>) -> Vec<Term<'_>> {
    let is_call = |term: &Term<'_>| matches!(term.expr(), Expr::Call { .. });
    let mut links = Vec::from_iter(std::iter::successors(Some(last), |link| link.receiver()).take_while(is_call));
    links.reverse();
    links
}

fn announce_actix(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.calls(&["service", "configure"]) {
        let (Some(parent), &[child]) = (call.term.receiver(), &call.term.positional()[..]) else { continue };
        if ACTIX_CHAINS.is_router(reader, parent) {
            ACTIX_CHAINS.mount(reader, out, parent, "", child);
        }
    }
    ACTIX_CHAINS.announce_functions(reader, out);
}

fn derive_actix(writer: &mut Writer<'_, '_>) {
    for attribute in writer.decorated(&[VERBS, &["route"]].concat()) {
        if writer.is(attribute.term, ACTIX_CHAINS.paths) {
            add_attribute_route(writer, attribute, Vec::new());
        }
    }
    for call in writer.calls(&["route", "to"]) {
        let (Some(owner), arguments) = (call.term.receiver(), call.term.positional()) else { continue };
        let (path, links) = match (call.name, &arguments[..]) {
            ("route", &[path, route]) => (writer.template(path), chain(route)),
            ("route", &[route]) => (String::new(), chain(route)),
            _ if chain(owner).first().is_some_and(|first| first.name() == "resource") => {
                (String::new(), vec![call.term])
            }
            _ => continue,
        };
        let Some(handler) = links.last().filter(|last| last.name() == "to").and_then(|to| to.positional().pop()) else {
            continue;
        };
        if ACTIX_CHAINS.is_router(writer, owner) {
            let method = Some(links[0].name()).filter(|name| VERBS.contains(name)).unwrap_or(Endpoint::ANY);
            let ((router, prefix), handler) = (ACTIX_CHAINS.place(writer, owner), Handler::of(writer, handler));
            writer.route(call.site, &router, &method.to_ascii_uppercase(), prefix.join(&Prefix::new(path)), &handler);
        }
    }
}

/// `#[get("/path?<query>")] fn handler()`
fn add_attribute_route<'a>(writer: &mut Writer<'_, 'a>, attribute: Call<'a>, guards: Vec<String>) {
    let Some(path) = attribute.term.positional().first().and_then(|&path| writer.string(path)) else { return };
    let method = writer.option(attribute.term, "method").and_then(|method| writer.string(method));
    let method = method.unwrap_or_else(|| attribute.name.replace("route", Endpoint::ANY));
    let (handler, path) = (writer.own(attribute.site.within), path.split('?').next().unwrap_or_default().to_owned());
    writer.route(
        attribute.site,
        &Router::of(handler),
        &method.to_ascii_uppercase(),
        Prefix { path, guards },
        &handler.into(),
    );
}

/// A list of routes belongs to the `mount` that takes it, or else to the function that it stands in.
fn announce_rocket(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (root, mut mounts) = (Router::named("Rocket"), Vec::new());
    for call in reader.calls(&["mount"]) {
        let [path, routes] = call.term.positional()[..] else { continue };
        let (prefix, routes) = (Prefix::new(reader.template(path)), reader.follow(routes));
        if let Some(function) = reader.target(routes) {
            out.mount(&Router::of(function), &root, prefix.clone(), OwnPrefix::Kept);
        }
        mounts.push((call, prefix));
    }
    let lists = reader.calls(&["routes", "routes!"]);
    for list in lists.into_iter().filter(|list| !list.term.arguments().is_empty()) {
        // A macro has no value. A call's arguments are made after its callee, and before the call itself.
        let taker = mounts.iter().find(|(mount, _)| (mount.term.callee().id..mount.term.id).contains(&list.term.id));
        let (parent, prefix) = match taker {
            Some((_, prefix)) => (root.clone(), prefix.clone()),
            None if mounts.iter().any(|(mount, _)| mount.site.within == list.site.within) => {
                (root.clone(), Prefix::new(Endpoint::UNKNOWN))
            }
            None => (Router::of(reader.own(list.site.within)), Prefix::default()),
        };
        for handler in list.term.positional().into_iter().filter_map(|it| reader.target(it)) {
            out.add(&listed(handler), Announcement::default());
            out.mount(&Router::of(handler), &parent, prefix.clone(), OwnPrefix::Kept);
        }
    }
    for call in reader.calls(&["append", "extend"]) {
        let given = call.term.positional().pop().map(|routes| reader.follow(routes));
        let function = given.filter(|it| it.name().ends_with("routes")).and_then(|it| reader.target(it));
        if let Some(function) = function {
            let parent = Router::of(reader.own(call.site.within));
            out.mount(&Router::of(function), &parent, Prefix::default(), OwnPrefix::Kept);
        }
    }
}

fn listed(handler: Symbol<'_>) -> String {
    format!("Rocket {}", Address::from(handler))
}

/// A parameter whose type can be made from a request is a guard.
fn derive_rocket(writer: &mut Writer<'_, '_>) {
    for attribute in writer.decorated(VERBS) {
        let handler = writer.own(attribute.site.within);
        if writer.announced(&listed(handler)).is_empty() {
            continue;
        }
        let mut guards = Vec::new();
        for param in writer.params(handler) {
            let types = writer.types(handler.file, param.value);
            let own = types
                .first()
                .and_then(|own| own.symbol)
                .filter(|_| types.iter().any(|ty| ty.path.ends_with("FromRequest")));
            guards.extend(own.map(|own| own.name().text.to_owned()));
        }
        add_attribute_route(writer, attribute, guards);
    }
}

fn derive_reqwest(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(&[VERBS, &["request"]].concat()) {
        let (method, url) = match call.term.positional()[..] {
            [url] => (call.name, url),
            [method, url] => (method.name(), url),
            _ => continue,
        };
        let paths = writer.paths(call.term.file, call.term.id);
        if paths.iter().any(|path| path.starts_with("reqwest.") && !path.contains("header")) {
            let url = writer.template(url);
            writer.request(call.site, method, &url);
        }
    }
}
