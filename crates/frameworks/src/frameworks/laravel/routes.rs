//! The routes of the `Route` facade with their groups and names, and the requests that a feature test makes.

use rustc_hash::FxHashMap;
use rutter_model::{DefId, Endpoint, Expr, ExprId, Listing, Role, ScopeId};
use rutter_resolve::Symbol;

use super::php::{callable, chain_root, class_of, classes, helper_calls, is_facade};
use super::types::TEST_CASES;
use crate::announce::{Announcement, Announcements};
use crate::conventions::{nearest, symbol_at, takers};
use crate::inflection::singular;
use crate::reader::{Call, Reader, Term};
use crate::routing::{Handler, normalised};
use crate::writer::Writer;

const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "options"];
const NAMES: Listing<'static> = Listing("Laravel route");
/// How the names of the routes start that Laravel's own packages, and the usual panels, add.
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "api-tokens", "cashier", "current-team", "filament", "horizon", "livewire", "login", "logout", "nova", "passport", "password", "profile",
    "register", "sanctum", "storage", "teams", "telescope", "two-factor", "user-password", "user-profile-information", "verification",
];
const OTHERS: &[&str] = &["any", "match", "view", "redirect", "permanentRedirect", "fallback"];
const RESOURCES: &[&str] = &["resource", "apiResource", "resources", "apiResources", "singleton", "apiSingleton"];

/// Each with its method, whether it is of one item, and how its path ends. Those with an ending are pages, which an API lacks.
const ACTIONS: &[(&str, &str, bool, &str)] = &[
    ("index", "GET", false, ""),
    ("create", "GET", false, "create"),
    ("store", "POST", false, ""),
    ("show", "GET", true, ""),
    ("edit", "GET", true, "edit"),
    ("update", "PUT", true, ""),
    ("update", "PATCH", true, ""),
    ("destroy", "DELETE", true, ""),
];

/// What the groups around a route, and its own chain of calls, give it.
#[derive(Clone, Default)]
struct Attributes<'a> {
    prefix: String,
    name: String,
    namespace: String,
    middleware: Vec<String>,
    controller: Option<Term<'a>>,
}

impl<'a> Attributes<'a> {
    fn add(&mut self, reader: &mut Reader<'_, 'a>, key: &str, values: &[Term<'a>]) {
        let Some(&first) = values.first() else { return };
        match key {
            "prefix" => self.prefix = format!("{}/{}", self.prefix, reader.template(first)),
            "name" | "as" => self.name += &reader.template(first),
            "namespace" => self.namespace = format!("{}\\{}", self.namespace, reader.template(first)),
            "controller" => self.controller = Some(first),
            "can" => self.middleware.push(format!("can:{}", reader.template(first))),
            "middleware" | "withoutMiddleware" => {
                for item in Vec::from_iter(values.iter().flat_map(|&value| reader.items(value))) {
                    let name = if item.name().is_empty() { reader.template(item) } else { item.name().to_owned() };
                    self.middleware.retain(|known| *known != name);
                    self.middleware.extend((key == "middleware").then_some(name));
                }
            }
            _ => {}
        }
    }

    /// Adds the calls of a chain up to and with `last`, and the array that a group may be given.
    fn add_chain(&mut self, reader: &mut Reader<'_, 'a>, last: Term<'a>) {
        let links = Vec::from_iter(std::iter::successors(Some(last), |link| link.receiver()));
        links.into_iter().rev().for_each(|link| self.add(reader, link.name(), &link.positional()));
        if let Some(&options) = last.positional().first().filter(|_| last.name() == "group") {
            reader.entries(options).into_iter().for_each(|(key, value)| self.add(reader, &key, &[value]));
        }
    }

    fn add_groups(&mut self, reader: &mut Reader<'_, 'a>, scope: ScopeId) {
        let groups = takers(reader, scope).into_iter().rev().filter(|(_, taker)| taker.name() == "group");
        groups.for_each(|(_, group)| self.add_chain(reader, group));
    }

    fn texts(self) -> Vec<String> {
        [self.prefix, self.name, self.namespace].into_iter().chain(self.middleware).collect()
    }

    fn read(texts: &[String]) -> Self {
        let [prefix, name, namespace, middleware @ ..] = texts else { return Self::default() };
        let (prefix, name, namespace) = (prefix.clone(), name.clone(), namespace.clone());
        Self { prefix, name, namespace, middleware: middleware.to_vec(), controller: None }
    }
}

/// The scope in which a chain of calls on the facade stands.
fn facade_scope<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<ScopeId> {
    let root = chain_root(call);
    is_facade(reader, root, "Route")
        .then(|| if let Expr::Name { scope, .. } = root.expr() { scope } else { ScopeId::FILE })
}

/// The topic of a file of routes, by any spelling of its path.
fn file_topic(path: &str) -> Option<String> {
    Some(format!("Laravel routes {}", path.rsplit_once("routes/")?.1))
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let file = reader.own(DefId::NONE);
    let mut load = |path: String, attributes: Attributes<'_>| {
        let announcement = Announcement { texts: attributes.texts(), ..Announcement::of(file) };
        file_topic(&path).into_iter().for_each(|topic| out.add(&topic, announcement.clone()));
    };
    let mut given = Vec::new();
    for call in reader.calls(&["group", "withRouting"]) {
        if let (Some(scope), Some(&last)) = (facade_scope(reader, call.term), call.term.positional().last()) {
            let mut attributes = Attributes::default();
            attributes.add_groups(reader, scope);
            attributes.add_chain(reader, call.term);
            load(file_path(reader, last), attributes);
            given.push(last.id);
        }
        for group in ["web", "api"].into_iter().filter(|_| call.name == "withRouting") {
            let Some(files) = reader.option(call.term, group) else { continue };
            let prefix =
                reader.option(call.term, "apiPrefix").map_or("api".to_owned(), |prefix| reader.template(prefix));
            let prefix = if group == "api" { prefix } else { String::new() };
            for path in reader.items(files) {
                load(
                    file_path(reader, path),
                    Attributes { prefix: prefix.clone(), middleware: vec![group.into()], ..Attributes::default() },
                );
                given.push(path.id);
            }
        }
    }
    // `require base_path('routes/web.php')` in a group.
    for call in helper_calls(reader, &["base_path"]).into_iter().filter(|call| !given.contains(&call.term.id)) {
        let Expr::Name { scope, .. } = call.term.callee().expr() else { continue };
        if takers(reader, scope).iter().any(|(_, taker)| taker.name() == "group") {
            let mut attributes = Attributes::default();
            attributes.add_groups(reader, scope);
            load(file_path(reader, call.term), attributes);
        }
    }
    announce_middleware(reader, out);
    for class in classes(reader).into_iter().filter(|class| class.name().text.ends_with("Controller")) {
        out.add(&format!("Laravel controller {}", class.name().text), Announcement::of(class));
    }
}

/// `$this->middleware('auth')` in a controller, with its `only` and `except`.
fn announce_middleware(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let limits = reader.calls(&["only", "except"]);
    for call in reader.calls(&["middleware"]) {
        let is_own = call.term.receiver().is_some_and(|it| matches!(it.expr(), Expr::This(_)));
        let Some(&names) = call.term.positional().first().filter(|_| is_own) else { continue };
        let [only, except] = ["only", "except"].map(|key| {
            let chained =
                limits.iter().find(|it| it.name == key && it.term.receiver().is_some_and(|it| it.id == call.term.id));
            let lists =
                chained.map(|it| it.term.positional()).or_else(|| Some(vec![reader.option(call.term, key)?]))?;
            Some(Vec::from_iter(lists.into_iter().flat_map(|list| reader.strings(list))).join(" "))
        });
        let limits = [only.unwrap_or_else(|| "*".to_owned()), except.unwrap_or_default()];
        let texts = limits.into_iter().chain(reader.strings(names)).collect();
        out.add(&format!("Laravel middleware {}", reader.home().path()), Announcement { symbol: None, texts });
    }
}

/// That which the controller of an action gives it.
fn own_middleware(writer: &mut Writer<'_, '_>, handler: &Handler) -> Vec<String> {
    let Handler::Symbol(action) = handler else { return Vec::new() };
    let is_in = |list: &str| list.split(' ').any(|it| it == action.name || it == "*");
    let applying = |declared: Announcement| match &declared.texts[..] {
        [only, except, names @ ..] if is_in(only) && !is_in(except) => names.to_vec(),
        _ => Vec::new(),
    };
    writer.announced(&format!("Laravel middleware {}", action.file)).into_iter().flat_map(applying).collect()
}

fn file_path<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> String {
    reader.template(term.positional().first().copied().filter(|_| term.name() == "base_path").unwrap_or(term))
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let mut next = None;
    for call in writer.calls(&[VERBS, OTHERS, RESOURCES].concat()) {
        let Some(scope) = facade_scope(writer, call.term) else { continue };
        let on_receiver = |it: Call<'_>| Some((it.term.receiver()?.id, it.term.id));
        let next: &FxHashMap<ExprId, ExprId> =
            next.get_or_insert_with(|| writer.every_call().into_iter().filter_map(on_receiver).collect());
        let later = std::iter::successors(Some(call.term.id), |id| next.get(id).copied()).skip(1);
        let later = Vec::from_iter(later.map(|id| call.term.at(id)));
        for mut attributes in loadings(writer) {
            attributes.add_groups(writer, scope);
            attributes.add_chain(writer, call.term);
            if RESOURCES.contains(&call.name) {
                resources(writer, call, &later, attributes);
            } else {
                route(writer, call, &later, attributes);
            }
        }
    }
    named_uses(writer);
    requests(writer);
}

/// What each loading of the home file gives its routes.
fn loadings<'a>(writer: &mut Writer<'_, 'a>) -> Vec<Attributes<'a>> {
    let path = writer.home().path();
    let found = file_topic(path).map(|topic| nearest(writer, &topic)).unwrap_or_default();
    let prefix = if path.ends_with("routes/api.php") { "api" } else { "" }.to_owned();
    let usual = found.is_empty().then(|| Attributes { prefix, ..Attributes::default() });
    found.iter().map(|it| Attributes::read(&it.texts)).chain(usual).collect()
}

fn route<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, later: &[Term<'a>], mut attributes: Attributes<'a>) {
    let (arguments, group_name) = (call.term.positional(), attributes.name.clone());
    let (methods, uri, mut action) = match (call.name, &arguments[..]) {
        ("match", &[methods, uri, ref rest @ ..]) => {
            (writer.strings(methods), writer.template(uri), rest.first().copied())
        }
        ("fallback", &[action]) => (vec!["get".into()], "{fallbackPlaceholder}".into(), Some(action)),
        ("view", &[uri, ..]) => (vec!["get".into()], writer.template(uri), None),
        ("redirect" | "permanentRedirect", &[uri, ..]) => (vec![Endpoint::ANY.into()], writer.template(uri), None),
        (verb, &[uri, ref rest @ ..]) => (vec![verb.into()], writer.template(uri), rest.first().copied()),
        _ => return,
    };
    for (key, value) in action.map(|options| writer.entries(options)).unwrap_or_default() {
        action = if key == "uses" { Some(value) } else { action };
        attributes.add(writer, &key, &[value]);
    }
    later.iter().for_each(|link| attributes.add(writer, link.name(), &link.positional()));
    let handler = action.map_or(Handler::Unknown, |action| handler(writer, action, &attributes));
    let mut name = Some(attributes.name.clone()).filter(|name| *name != group_name);
    for method in methods {
        add(writer, call, &method, &uri, &attributes, &handler, name.take());
    }
}

fn add<'a>(
    writer: &mut Writer<'_, 'a>,
    call: Call<'a>,
    method: &str,
    uri: &str,
    attributes: &Attributes<'a>,
    handler: &Handler,
    name: Option<String>,
) {
    let (method, path) = (method.to_ascii_uppercase(), normalised(&format!("{}/{uri}", attributes.prefix)));
    let guards = [attributes.middleware.clone(), own_middleware(writer, handler)].concat();
    let def = writer.endpoint(call.site, Endpoint { method: &method, path: &path }, &guards, handler);
    let Some(name) = name else { return };
    writer.publish(&NAMES.global(&name), def);
    writer.publish_once(&NAMES.listed());
    if name.contains(Endpoint::UNKNOWN) {
        writer.publish_once(&NAMES.foreign(""));
    }
    FOREIGN.iter().for_each(|group| writer.publish_once(&NAMES.foreign(group)));
}

fn handler<'a>(writer: &mut Writer<'_, 'a>, action: Term<'a>, attributes: &Attributes<'a>) -> Handler {
    let method = match (callable(action), action.expr(), writer.string(action)) {
        (Some(method), ..) => writer.target(method),
        (_, Expr::Function(_), _) => return Handler::Inline(action.id),
        (.., Some(text)) => {
            let (class, method) = match (text.split_once('@'), attributes.controller) {
                (Some((class, method)), _) => (spelled_controller(writer, class, attributes), method),
                (None, Some(class)) => (controller(writer, class, attributes), &*text),
                (None, None) => (spelled_controller(writer, &text, attributes), "__invoke"),
            };
            class.and_then(|class| writer.member(class, method))
        }
        _ => class_of(writer, action).and_then(|class| writer.member(class, "__invoke")),
    };
    method.map_or(Handler::Unknown, Handler::from)
}

fn controller<'a>(writer: &mut Writer<'_, 'a>, term: Term<'a>, attributes: &Attributes<'a>) -> Option<Symbol<'a>> {
    match writer.string(term) {
        Some(name) => spelled_controller(writer, &name, attributes),
        None => class_of(writer, term),
    }
}

/// The one class of that name, or else the one whose folders end as its namespace does.
fn spelled_controller<'a>(writer: &mut Writer<'_, 'a>, name: &str, attributes: &Attributes<'a>) -> Option<Symbol<'a>> {
    let whole = format!("{}\\{name}", attributes.namespace);
    let known = whole.rsplit(Endpoint::UNKNOWN).next().unwrap_or_default();
    let parts = Vec::from_iter(known.split('\\').filter(|part| !part.is_empty()));
    let found = nearest(writer, &format!("Laravel controller {}", parts.last()?));
    let mut classes = Vec::from_iter(found.into_iter().filter_map(|it| it.symbol));
    let ending = format!("{}.php", parts.join("/")).to_lowercase();
    for ending in [format!("controllers/{ending}"), ending] {
        if classes.iter().any(|it| it.file.to_lowercase().ends_with(&ending)) {
            classes.retain(|it| it.file.to_lowercase().ends_with(&ending));
        }
    }
    if let [only] = &classes[..] { symbol_at(writer, only) } else { None }
}

fn resources<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, later: &[Term<'a>], mut attributes: Attributes<'a>) {
    let arguments = call.term.positional();
    let (listed, options) = match arguments[..] {
        [all, ref options @ ..] if call.name.ends_with('s') => (writer.entries(all), options.first()),
        [name, class, ref options @ ..] => (vec![(writer.template(name), class)], options.first()),
        _ => return,
    };
    let entries = options.map(|&options| writer.entries(options)).unwrap_or_default();
    let mut options = FxHashMap::from_iter(entries.into_iter().map(|(key, value)| (key, vec![value])));
    options.extend(later.iter().map(|link| (link.name().to_owned(), link.positional())));
    attributes.add(writer, "middleware", options.get("middleware").map_or(&[], Vec::as_slice));
    let [only, except] =
        ["only", "except"].map(|key| Some(Vec::from_iter(options.get(key)?.iter().flat_map(|&it| writer.strings(it)))));
    let [parameters, names] = ["parameters", "names"].map(|key| {
        let entries = options.get(key).and_then(|all| all.first()).map(|&map| writer.entries(map)).unwrap_or_default();
        FxHashMap::from_iter(entries.into_iter().map(|(key, value)| (key, writer.template(value))))
    });
    let is_single = call.name.ends_with("ingleton");
    let item = |name: &str| {
        format!("{name}/{{{}}}", parameters.get(name).cloned().unwrap_or_else(|| singular(name)).replace('-', "_"))
    };
    for (written, class) in listed {
        let (class, (start, name)) =
            (controller(writer, class, &attributes), written.rsplit_once('/').unwrap_or(("", &written)));
        let (parents, own) = name.rsplit_once('.').unwrap_or(("", name));
        let parents = Vec::from_iter(parents.split_terminator('.').map(item)).join("/");
        for &(action, method, is_of_item, end) in ACTIONS {
            let is_in = |list: &Vec<String>| list.iter().any(|it| it == action);
            let is_added =
                options.contains_key("creatable") || action == "destroy" && options.contains_key("destroyable");
            let is_usual = !is_single || matches!(action, "show" | "edit" | "update") || action != "index" && is_added;
            let is_page = call.name.starts_with("api") && !end.is_empty();
            if !is_usual || is_page || !only.as_ref().is_none_or(is_in) || except.as_ref().is_some_and(is_in) {
                continue;
            }
            let (parents, name) =
                if is_of_item && options.contains_key("shallow") { ("", own) } else { (&*parents, name) };
            let uri = format!(
                "{start}/{parents}/{}/{end}",
                if is_of_item && !is_single { item(own) } else { own.to_owned() }
            );
            let name =
                attributes.name.clone() + &names.get(action).cloned().unwrap_or_else(|| format!("{name}.{action}"));
            let handler = class.and_then(|class| writer.member(class, action)).map_or(Handler::Unknown, Handler::from);
            add(writer, call, method, &uri, &attributes, &handler, Some(name).filter(|_| method != "PATCH"));
        }
    }
}

fn named_uses(writer: &mut Writer<'_, '_>) {
    let mut calls = helper_calls(writer, &["route", "to_route"]);
    for call in writer.calls(&["route", "signedRoute", "temporarySignedRoute"]) {
        let Some(owner) = call.term.receiver() else { continue };
        if owner.name() == "redirect" || is_facade(writer, owner, "URL") || is_facade(writer, owner, "Redirect") {
            calls.push(call);
        }
    }
    for call in calls {
        if let Some(name) = writer.argument(call.term, 0, "name").and_then(|name| writer.string(name)) {
            let route = writer.global(&NAMES.global(&name));
            writer.refer(call.site, Role::Value, &name, route);
        }
    }
}

fn requests(writer: &mut Writer<'_, '_>) {
    if writer.heirs_of(TEST_CASES).is_empty() {
        return;
    }
    for call in
        writer.calls_if(|name| VERBS.contains(&name.trim_end_matches("Json")) || matches!(name, "json" | "call"))
    {
        let (method, uri) = match (call.name, &call.term.positional()[..]) {
            ("json" | "call", &[method, uri, ..]) => (writer.template(method), writer.template(uri)),
            ("json" | "call", _) | (_, []) => continue,
            (verb, &[uri, ..]) => (verb.trim_end_matches("Json").to_owned(), writer.template(uri)),
        };
        let is_own = matches!(chain_root(call.term).expr(), Expr::This(_)) && writer.target(call.term).is_none();
        // What a computed start holds is not known, so no route is proven.
        if is_own && !uri.starts_with(Endpoint::UNKNOWN) && !uri.contains("://") && method != Endpoint::UNKNOWN {
            writer.request(call.site, &method, &format!("/{uri}"));
        }
    }
}
