//! The requests that Python code makes: through requests, httpx and aiohttp, and through the frameworks' test clients.

use rutter_model::{CompoundKind, Endpoint, Expr, LanguageId, Name, Role};
use rutter_resolve::Symbol;

use super::pytest::{self, Fixtures};
use super::python::{self, Class, MOST_STEPS, keyword};
use super::{django, flask};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::VERBS;
use crate::writer::Writer;

const CALLS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options", "request", "stream"];
const MODULES: &[&str] = &["requests", "httpx", "aiohttp"];
const SESSIONS: &[&str] =
    &["requests.Session", "requests.session", "requests.sessions.Session", "httpx.*Client", "aiohttp.*ClientSession"];
const TEST_CLIENTS: &[&str] = &[
    "django.test.*Client",
    "rest_framework.test.*Client",
    "fastapi.testclient.TestClient",
    "starlette.testclient.TestClient",
    "flask.testing.FlaskClient",
    "*.test_client",
];
/// The fixtures of pytest-django and pytest-flask.
const PLUGIN_FIXTURES: &[&str] = &["client", "admin_client", "async_client"];

pub(super) static FRAMEWORK: Framework =
    Framework { words: CALLS, derive, ..Framework::new("HTTP client", LanguageId::Python) };

fn derive(writer: &mut Writer<'_, '_>) {
    let mut fixtures = None;
    for call in writer.calls(CALLS) {
        let at = usize::from(!VERBS.contains(&call.name));
        let url = call.term.positional().get(at).copied();
        let Some(url) = url.or_else(|| keyword(call.term, "url")).or_else(|| keyword(call.term, "path")) else {
            continue;
        };
        // Most such calls read a dictionary.
        if url.literal().is_some_and(|(_, text)| !text.contains('/')) {
            continue;
        }
        let Some(base) = base_url(writer, call, &mut fixtures) else { continue };
        let method =
            if at == 0 { Some(call.name.into()) } else { python::string_argument(writer, call.term, 0, "method") };
        let Some(method) = method.map(|method| method.to_ascii_uppercase()) else { continue };
        let start = first_piece(writer, url);
        if let Some((name, global)) = named_route(writer, start) {
            let route = writer.global(&for_method(&global, &method));
            writer.refer(call.site, Role::Call, &name, route);
            continue;
        }
        let url = writer.template(url);
        let url = if base.is_empty() || url.contains("://") { url } else { format!("{base}/{url}") };
        writer.request(call.site, &method, &url);
    }
}

/// The global name of the route that serves one method of a named one.
fn for_method(global: &str, method: &str) -> String {
    format!("{global} {method}")
}

/// Lets requests find a route by its name. `global` alone means the first route that has it.
pub(super) fn publish_route(writer: &mut Writer<'_, '_>, global: &str, method: &str, route: rutter_model::DefId) {
    let methods =
        VERBS.iter().map(|verb| verb.to_ascii_uppercase()).filter(|it| method == Endpoint::ANY || it == method);
    for name in methods.map(|method| for_method(global, &method)).chain([global.to_owned()]) {
        if writer.is_first(&name) {
            writer.publish(&name, route);
        }
    }
}

fn named_route<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<(String, String)> {
    django::reversed(reader, term).or_else(|| flask::named_endpoint(reader, term))
}

/// A named route may have a query after it, but no more of a path.
fn first_piece<'a>(reader: &mut Reader<'_, 'a>, url: Term<'a>) -> Term<'a> {
    let mut url = reader.follow(url);
    for _ in 0..MOST_STEPS {
        let Some(parts) = url.parts(CompoundKind::Joined) else { break };
        let Some(&first) = parts.first() else { break };
        if parts.get(1).is_some_and(|&rest| !reader.template(rest).starts_with(['?', '#', '&'])) {
            break;
        }
        url = reader.follow(first);
    }
    url
}

/// What comes before the URL of a call, if that is a request.
fn base_url<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>, fixtures: &mut Option<Fixtures<'a>>) -> Option<String> {
    let Some(mut client) = call.term.receiver().filter(|&it| !is_module(reader, it)) else {
        let paths = reader.paths(call.term.file, call.term.id);
        let mut modules = paths.iter().filter_map(|path| path.strip_suffix(call.name)?.strip_suffix('.'));
        return modules.any(|module| MODULES.contains(&module)).then(String::new);
    };
    for _ in 0..MOST_STEPS {
        client = python::source(reader, client);
        let function = match client.expr() {
            Expr::Parameter { closure, index } if client.file == reader.home() => {
                let scope = client.file.scope(closure);
                let (asker, name) = (reader.own(scope.def), client.file.params(scope).get(index as usize)?.name);
                let name = Some(client.file.str(name)).filter(|_| pytest::is_test_or_fixture(reader, asker))?;
                match fixtures.get_or_insert_with(|| Fixtures::of_home(reader)).giving(reader, asker, name) {
                    Some(fixture) => fixture,
                    None => return PLUGIN_FIXTURES.contains(&name).then(String::new),
                }
            }
            Expr::Member { .. } if is_client_of_test_case(reader, client) => return Some(String::new()),
            _ => match reader.target(client.callee()) {
                Some(function) if python::is_function(function) => function,
                class => return base_of_client(reader, client, class),
            },
        };
        client = Term { file: function.file, id: reader.result(function) };
    }
    None
}

/// A variable that is merely called `requests` has that path too.
fn is_module<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> bool {
    let Expr::Name { name, scope, .. } = term.expr() else { return false };
    let rows = term.file.bindings_of(Name::new(term.file.str(name)));
    let mut nearest = term.file.scope_chain(scope).filter_map(|scope| rows.iter().find(|row| row.scope == scope));
    nearest.next().is_some_and(|row| matches!(term.file.expr(row.value), Expr::Module { .. }))
        && reader.is(term, MODULES)
}

/// `self.client`
fn is_client_of_test_case<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> bool {
    let Some(owner) = term.receiver().filter(|_| matches!(term.name(), "client" | "async_client")) else {
        return false;
    };
    let types = reader.types(owner.file, owner.id);
    types.iter().any(|it| crate::reader::matches_any(&it.path, django::TEST_CASES))
}

/// `made` is a call of a class or a library's function, or the name of a type.
fn base_of_client<'a>(reader: &mut Reader<'_, 'a>, made: Term<'a>, class: Option<Symbol<'a>>) -> Option<String> {
    let class = class.map(|class| Class::of(reader, class));
    let mut is = |patterns| class.as_ref().map_or_else(|| reader.is(made, patterns), |class| class.inherits(patterns));
    if is(TEST_CLIENTS) {
        return Some(String::new());
    }
    if !is(SESSIONS) {
        return None;
    }
    // With an application in place of the network, the host is only a name.
    let is_served = ["app", "transport"].iter().any(|name| keyword(made, name).is_some());
    let given = keyword(made, "base_url").or(made.positional().first().copied().filter(|_| class.is_none()));
    let base = given.map(|base| reader.template(base)).unwrap_or_default();
    Some(match base.split_once("://") {
        Some((_, rest)) if is_served => rest.find('/').map_or("", |at| &rest[at..]).to_owned(),
        _ if is_served && base == Endpoint::UNKNOWN => String::new(),
        _ => base,
    })
}
