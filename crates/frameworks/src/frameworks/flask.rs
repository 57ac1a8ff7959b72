//! Flask: routes on an application or a blueprint, the hooks around them, and the endpoints that `url_for` names.

use rutter_model::{Endpoint, LanguageId, Listing, Role};
use rutter_resolve::Symbol;

use super::python::{self, Class, guard, keyword, string_argument};
use super::python_clients::publish_route;
use super::templates;
use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Site, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router, VERBS};
use crate::writer::Writer;

const OWNERS: &[&str] = &["flask.Flask*", "flask.Blueprint*"];
const DECORATORS: &[&str] = &["route", "get", "post", "put", "patch", "delete"];

/// Those with `app` in their name apply to every route, wherever they are registered.
const HOOKS: &[&str] = &[
    "before_request",
    "before_app_request",
    "after_request",
    "after_app_request",
    "teardown_request",
    "teardown_app_request",
    "teardown_appcontext",
    "errorhandler",
    "app_errorhandler",
    "register_error_handler",
    "url_value_preprocessor",
    "app_url_value_preprocessor",
];
/// These bring routes and templates of their own.
const EXTENSIONS: &[&str] = &[
    "flask_admin",
    "flask_appbuilder",
    "flask_bootstrap",
    "flask_dance",
    "flask_rest",
    "flask_security",
    "flask_smorest",
    "flask_user",
];
const NAMES: Listing<'static> = Listing("Flask route");
const HOOKS_TOPIC: &str = "Flask hooks";

pub(super) static FRAMEWORK: Framework = Framework {
    words: &[
        "flask",
        "route",
        "get",
        "post",
        "put",
        "patch",
        "delete",
        "add_url_rule",
        "register_blueprint",
        "before_request",
        "after_request",
        "errorhandler",
        "template_filter",
        "app_template_filter",
    ],
    announce: Some(announce),
    derive,
    ..Framework::new("Flask", LanguageId::Python)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    if reader.calls(&["Flask"]).into_iter().any(|call| reader.is(call.term, &["flask.Flask"])) {
        out.mark(&NAMES.listed());
        out.mark(&NAMES.foreign("static"));
    }
    if reader.home().strings().any(|text| EXTENSIONS.iter().any(|name| text.starts_with(name))) {
        [NAMES, Listing::TEMPLATES].iter().for_each(|listing| out.mark(&listing.foreign("")));
    }
    for call in reader.calls(&["Blueprint", "register_blueprint"]) {
        let prefix = keyword(call.term, "url_prefix").map(|prefix| reader.template(prefix));
        if reader.is(call.term, &["flask.Blueprint"]) {
            let (blueprint, name) = (Router::made_by(reader, call), string_argument(reader, call.term, 0, "name"));
            out.prefix(&names(&blueprint), Prefix::new(name.unwrap_or_else(|| Endpoint::UNKNOWN.into())));
            out.prefix(&blueprint, Prefix::new(prefix.unwrap_or_default()));
        } else if let (Some(parent), Some(child)) = (call.term.receiver(), reader.argument(call.term, 0, "blueprint")) {
            let (child, parent) = (Router::held_by(reader, child), Router::held_by(reader, parent));
            let name = python::string_keyword(reader, call.term, "name");
            for (child, parent, text) in [(names(&child), names(&parent), name), (child, parent, prefix)] {
                let own = if text.is_some() { OwnPrefix::Replaced } else { OwnPrefix::Kept };
                out.mount(&child, &parent, Prefix::new(text.unwrap_or_default()), own);
            }
        }
    }
    for (call, hook) in registered(reader, HOOKS) {
        let owner = call.term.receiver().filter(|_| !call.name.contains("app_")).map(|it| Router::held_by(reader, it));
        let guard = call.name.starts_with("before").then(|| hook.name().text.to_owned());
        let announcement = Announcement { texts: guard.into_iter().collect(), ..Announcement::of(hook) };
        out.add(&owner.unwrap_or_else(application).topic(HOOKS_TOPIC), announcement);
    }
}

/// Stands for every application.
fn application() -> Router {
    Router::named("Flask")
}

/// The names of endpoints nest as their paths do.
fn names(router: &Router) -> Router {
    Router::named(&router.topic("Flask names"))
}

/// The functions that are handed to one of these methods of an application or a blueprint, or decorated with it.
fn registered<'a>(reader: &mut Reader<'_, 'a>, methods: &[&str]) -> Vec<(Call<'a>, Symbol<'a>)> {
    let mut found = Vec::from_iter(reader.decorated(methods).into_iter().map(|it| (it, reader.own(it.site.within))));
    for call in reader.calls(methods) {
        let mut given = call.term.positional().into_iter().filter_map(|argument| reader.target(argument));
        found.extend(given.find(|&it| python::is_function(it)).map(|function| (call, function)));
    }
    found.retain(|(call, _)| reader.is(call.term, OWNERS));
    found
}

fn derive(writer: &mut Writer<'_, '_>) {
    for decorator in writer.decorated(DECORATORS) {
        if writer.is(decorator.term, OWNERS) {
            let view = writer.own(decorator.site.within);
            // Only what stands below the route wraps the function that it registers.
            let below = view.file.decorators_of(view.def).iter().filter(|row| row.line > decorator.site.line);
            let guards = below.map(|row| writer.term(row.expr)).filter(|it| !DECORATORS.contains(&it.name()));
            let guards = guards.map(guard).collect();
            add_routes(
                writer,
                decorator,
                View { name: view.name().text.into(), guards, function: Some(view), methods: vec![] },
            );
        }
    }
    for call in writer.calls(&["add_url_rule"]) {
        if writer.is(call.term, OWNERS) {
            let view = writer.argument(call.term, 2, "view_func").map(|view| read_view(writer, view));
            add_routes(writer, call, view.unwrap_or_default());
        }
    }
    for call in writer.calls(&["url_for"]) {
        if let Some((name, global)) = named_endpoint(writer, call.term).filter(|(name, _)| !name.ends_with(".static")) {
            let global = if name.starts_with('.') { beside(writer, call, &name) } else { Some(global) };
            let Some(route) = global.map(|global| writer.global(&global)) else { continue };
            writer.refer(call.site, Role::Value, &name, route);
        }
    }
    for call in writer.calls(&["render_template", "stream_template"]) {
        if writer.is(call.term, &["flask.*_template"]) {
            templates::render(writer, call, "template_name_or_list");
        }
    }
    let kinds = [
        (templates::FILTER, ["template_filter", "app_template_filter"]),
        (templates::FUNCTION, ["template_global", "app_template_global"]),
    ];
    for (kind, methods) in kinds {
        for (call, function) in registered(writer, &methods) {
            let name = string_argument(writer, call.term, 0, "name");
            templates::offer(writer, kind, name, function);
        }
    }
}

/// The name that a call of `url_for` gives, and the global name of that route.
pub(super) fn named_endpoint<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<(String, String)> {
    let is_url_for = call.name() == "url_for" && reader.is(call, &["flask.url_for"]);
    let name = is_url_for.then(|| string_argument(reader, call, 0, "endpoint"))??;
    Some((name.clone(), NAMES.global(&name)))
}

/// A name that starts with a dot is in the blueprint of the view that asks.
fn beside<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, name: &str) -> Option<String> {
    let view = writer.own(call.site.within);
    let route = writer.annotations(view).into_iter().find(|&it| writer.is(it, OWNERS))?;
    let router = Router::held_by(writer, route.receiver()?);
    global_names(writer, &router, &name[1..]).into_iter().next()
}

fn global_names(writer: &mut Writer<'_, '_>, router: &Router, name: &str) -> Vec<String> {
    let whole = writer.mounted(&names(router), Prefix::new(name));
    whole.iter().map(|it| NAMES.global(&it.path[1..].replace('/', "."))).collect()
}

#[derive(Default)]
struct View<'a> {
    name: String,
    guards: Vec<String>,
    function: Option<Symbol<'a>>,
    /// Those of a `MethodView`.
    methods: Vec<Symbol<'a>>,
}

fn read_view<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> View<'a> {
    let made = reader.follow(term);
    let class = made.receiver().filter(|_| made.name() == "as_view").and_then(|class| Class::named(reader, class));
    let Some(class) = class else {
        return View { name: term.name().into(), function: reader.target(term), ..View::default() };
    };
    let decorators = python::attribute(reader, class.symbol, "decorators").map(|all| python::listed(reader, all));
    View {
        name: string_argument(reader, made, 0, "name").unwrap_or_default(),
        guards: decorators.into_iter().flatten().map(guard).collect(),
        function: reader.member(class.symbol, "dispatch_request").or(Some(class.symbol)),
        methods: VERBS.iter().filter_map(|verb| reader.member(class.symbol, verb)).collect(),
    }
}

fn add_routes<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, view: View<'a>) {
    let (Some(owner), Some(rule)) = (call.term.receiver(), writer.argument(call.term, 0, "rule")) else { return };
    let router = Router::held_by(writer, owner);
    let owners = [application()].into_iter().chain(writer.routers_above(&router).into_iter().rev());
    let hooks = Vec::from_iter(owners.flat_map(|owner| writer.announced(&owner.topic(HOOKS_TOPIC))));
    let guards = hooks.iter().flat_map(|hook| hook.texts.clone()).chain(view.guards).collect();
    let own = Prefix { path: writer.template(rule), guards };
    let methods = match (keyword(call.term, "methods"), call.name) {
        (Some(methods), _) => Some(writer.strings(methods)).filter(|all| !all.is_empty()),
        _ if !view.methods.is_empty() => Some(view.methods.iter().map(|it| it.name().text.into()).collect()),
        (None, "route" | "add_url_rule") => Some(vec!["GET".into()]),
        (None, verb) => Some(vec![verb.into()]),
    };
    let name = string_argument(writer, call.term, 1, "endpoint").unwrap_or(view.name);
    let globals = global_names(writer, &router, &name);
    for method in methods.unwrap_or_else(|| vec![Endpoint::ANY.into()]) {
        let function = view.methods.iter().copied().find(|it| it.name().text.eq_ignore_ascii_case(&method));
        let (handler, method) =
            (function.or(view.function).map_or(Handler::Unknown, Handler::from), method.to_uppercase());
        for within in writer.route(call.site, &router, &method, own.clone(), &handler) {
            globals.iter().for_each(|global| publish_route(writer, global, &method, within));
            hooks
                .iter()
                .filter_map(|it| it.symbol.clone())
                .for_each(|hook| writer.runs(Site { within, ..call.site }, hook));
        }
    }
}
