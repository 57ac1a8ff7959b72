//! Symfony: the routes that attributes declare, their names, and the requests of a functional test.

use rutter_model::{Endpoint, LanguageId, Listing, Role};
use rutter_resolve::Symbol;

use crate::framework::Framework;
use crate::reader::{Reader, Site, Term};
use crate::routing::{Handler, normalised};
use crate::writer::Writer;

const ROUTES: &[&str] = &["Symfony.Component.Routing.Attribute.Route", "Symfony.Component.Routing.Annotation.Route"];
const GUARDS: &[&str] = &["Symfony.Component.Security.Http.Attribute.IsGranted", "Sensio.*.IsGranted"];

const NAMES: Listing<'static> = Listing("Symfony route");

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["Route", "generateUrl", "redirectToRoute", "request"],
    derive,
    ..Framework::new("Symfony", LanguageId::Php)
};

fn derive(writer: &mut Writer<'_, '_>) {
    for attribute in writer.decorated(&["Route"]) {
        let owner = writer.own(attribute.site.within);
        let Some(def) = owner.row().filter(|_| writer.is(attribute.term, ROUTES)) else { continue };
        if !def.kind().is_type() {
            let class = writer.own(def.parent);
            let outer = attributes(writer, class, ROUTES).first().copied();
            add_routes(
                writer,
                attribute.site,
                &Vec::from_iter(outer.into_iter().chain([attribute.term])),
                class,
                owner,
            );
        } else if let Some(invoke) = writer.member(owner, "__invoke")
            && writer.members(owner).into_iter().all(|member| attributes(writer, member, ROUTES).is_empty())
        {
            add_routes(writer, attribute.site, &[attribute.term], owner, invoke);
        }
    }
    if !writer.heirs_of(&["Symfony.Bundle.FrameworkBundle.Controller.AbstractController"]).is_empty() {
        for call in writer.calls(&["generateUrl", "redirectToRoute"]) {
            let Some(name) = writer.argument(call.term, 0, "route").and_then(|name| writer.string(name)) else {
                continue;
            };
            let route = writer.global(&NAMES.global(&name));
            writer.refer(call.site, Role::Value, &name, route);
        }
    }
    if !writer.heirs_of(&["Symfony.Bundle.FrameworkBundle.Test.WebTestCase"]).is_empty() {
        for call in writer.calls(&["request"]) {
            let [method, uri, ..] = call.term.positional()[..] else { continue };
            let (Some(method), uri) = (writer.string(method), writer.template(uri)) else { continue };
            if uri.starts_with('/') {
                writer.request(call.site, &method, &uri);
            }
        }
    }
}

fn attributes<'a>(reader: &mut Reader<'_, 'a>, owner: Symbol<'a>, paths: &[&str]) -> Vec<Term<'a>> {
    let mut all = reader.annotations(owner);
    all.retain(|&attribute| reader.is(attribute, paths));
    all
}

/// `routes` has the attribute of the class, if that gives a prefix, and then the route's own.
fn add_routes<'a>(writer: &mut Writer<'_, 'a>, site: Site, routes: &[Term<'a>], class: Symbol<'a>, method: Symbol<'a>) {
    let (mut paths, mut name, mut verbs) = (vec![String::new()], String::new(), Vec::new());
    for &route in routes {
        if let Some(path) = writer.argument(route, 0, "path") {
            // A map has a path for each language.
            let mut own = Vec::from_iter(writer.entries(path).into_iter().map(|(_, path)| path));
            own.extend(own.is_empty().then_some(path));
            let own = Vec::from_iter(own.into_iter().map(|path| writer.template(path)));
            paths = match paths.len() == own.len() {
                true => paths.iter().zip(&own).map(|(start, end)| format!("{start}{end}")).collect(),
                false => paths.iter().flat_map(|start| own.iter().map(move |end| format!("{start}{end}"))).collect(),
            };
        }
        name.extend(writer.argument(route, 1, "name").map(|name| writer.template(name)));
        for verb in writer.option(route, "methods").map(|all| writer.items(all)).unwrap_or_default() {
            verbs.extend(writer.string(verb).or_else(|| Some(verb.name().strip_prefix("METHOD_")?.to_owned())));
        }
    }
    verbs.extend(verbs.is_empty().then(|| Endpoint::ANY.to_owned()));
    let mut guards = Vec::new();
    for guard in [attributes(writer, class, GUARDS), attributes(writer, method, GUARDS)].concat() {
        let role = writer.argument(guard, 0, "attribute").map(|role| writer.template(role));
        guards.push(format!("IsGranted({})", role.unwrap_or_default()));
    }
    let mut name = Some(name).filter(|name| !name.is_empty());
    for (path, verb) in
        paths.iter().flat_map(|path| verbs.iter().map(move |verb| (normalised(path), verb.to_ascii_uppercase())))
    {
        let route = writer.endpoint(site, Endpoint { method: &verb, path: &path }, &guards, &Handler::from(method));
        if let Some(name) = name.take() {
            writer.publish(&NAMES.global(&name), route);
            writer.publish_once(&NAMES.listed());
            // Those that YAML defines are not read.
            writer.publish_once(&NAMES.foreign(""));
        }
    }
}
