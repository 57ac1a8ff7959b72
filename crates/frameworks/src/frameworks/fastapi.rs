//! FastAPI: routes on an application or a router, and the dependencies that run before them.

use rutter_model::{DefId, Endpoint, Expr, ExprId, LanguageId};
use rutter_resolve::Symbol;

use super::python::{self, guard, keyword, scope_of, site_of};
use super::templates;
use crate::announce::{Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Site, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router, VERBS};
use crate::writer::Writer;

const OWNERS: &[&str] = &["fastapi.FastAPI*", "fastapi.APIRouter*", "fastapi.routing.APIRouter*"];
const DEPENDS: &[&str] = &["fastapi.*Depends", "fastapi.*Security"];
const ROUTES: &[&str] =
    &["get", "post", "put", "patch", "delete", "head", "options", "trace", "api_route", "websocket"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["fastapi", "Depends", "get", "post", "put", "patch", "delete", "api_route", "websocket", "include_router"],
    announce: Some(announce),
    derive,
    ..Framework::new("FastAPI", LanguageId::Python)
};

/// A `Depends(..)` or a `Security(..)`.
#[derive(Clone)]
struct Dependency<'a> {
    shown: String,
    runs: Option<Symbol<'a>>,
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.calls(&["FastAPI", "APIRouter", "include_router", "mount"]) {
        if !reader.is(call.term, OWNERS) {
            continue;
        }
        let is_mount = call.name == "mount";
        let path = if is_mount { reader.argument(call.term, 0, "path") } else { keyword(call.term, "prefix") };
        let (path, dependencies) = (path.map(|path| reader.template(path)), listed_dependencies(reader, call.term));
        let prefix = Prefix { path: path.unwrap_or_default(), guards: shown(&dependencies) };
        let (router, parent) = match (call.name, call.term.receiver()) {
            ("FastAPI" | "APIRouter", _) => (Router::made_by(reader, call), None),
            (_, None) => continue,
            (_, Some(parent)) => {
                let child = reader.argument(call.term, is_mount.into(), if is_mount { "app" } else { "router" });
                let Some(child) = child else { continue };
                (held(reader, child), Some(held(reader, parent)))
            }
        };
        for target in dependencies.iter().filter_map(|it| it.runs) {
            out.add(&router.topic(DEPENDENCIES), Announcement::of(target));
        }
        match parent {
            Some(parent) => out.mount(&router, &parent, prefix, OwnPrefix::Kept),
            None => out.prefix(&router, prefix),
        }
    }
}

/// The topic of what runs before each route of a router.
const DEPENDENCIES: &str = "FastAPI dependencies";

/// The router that a term holds, or that the function which it calls makes.
fn held<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Router {
    let made = reader.follow(term);
    let factory = reader.target(made).filter(|&it| python::is_call(made) && python::is_function(it));
    let result = factory.map(|it| Term { file: it.file, id: reader.result(it) }).filter(|it| it.id != ExprId::NONE);
    Router::held_by(reader, result.unwrap_or(term))
}

fn derive(writer: &mut Writer<'_, '_>) {
    let mut asking = writer.calls(&["Depends", "Security"]);
    asking.retain(|call| writer.is(call.term, DEPENDS));
    for call in &asking {
        if let Some(target) = dependency(writer, call.term).and_then(|it| it.runs) {
            writer.runs(call.site, target);
        }
    }
    let mut routes = writer.decorated(ROUTES);
    routes.retain(|route| writer.is(route.term, OWNERS));
    if !(routes.is_empty() && asking.is_empty()) {
        let functions = writer.home().def_ids().map(|def| writer.own(def)).filter(|&it| python::is_function(it));
        Vec::from_iter(functions).into_iter().for_each(|function| fill_parameters(writer, function));
    }
    for route in routes {
        let function = writer.own(route.site.within);
        let own =
            asking.iter().filter(|call| call.site.within == function.def && call.site.line >= site_of(function).line);
        let mut dependencies = Vec::from_iter(own.filter_map(|call| dependency(writer, call.term)));
        dependencies.extend(aliased(writer, function).into_iter().flat_map(|alias| alias.dependencies));
        add_routes(writer, route, Some(function), &dependencies);
    }
    for call in writer.calls(&["add_api_route", "add_api_websocket_route"]) {
        if writer.is(call.term, OWNERS) {
            let function = writer.argument(call.term, 1, "endpoint").and_then(|function| writer.target(function));
            add_routes(writer, call, function, &[]);
        }
    }
    for call in writer.calls(&["TemplateResponse"]) {
        if writer.is(call.term, &["fastapi.templating.*", "starlette.templating.*"]) {
            templates::render(writer, call, "name");
        }
    }
}

fn add_routes<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, function: Option<Symbol<'a>>, own: &[Dependency<'a>]) {
    let (Some(owner), Some(path)) = (call.term.receiver(), writer.argument(call.term, 0, "path")) else { return };
    let guards = [shown(&listed_dependencies(writer, call.term)), shown(own)].concat();
    let (router, own) = (held(writer, owner), Prefix { path: writer.template(path), guards });
    let methods = match keyword(call.term, "methods") {
        Some(methods) => Some(writer.strings(methods)).filter(|all| !all.is_empty()),
        None if VERBS.contains(&call.name) || call.name == "trace" => Some(vec![call.name.into()]),
        None => Some(vec!["GET".into()]),
    };
    let (handler, mut routes) = (function.map_or(Handler::Unknown, Handler::from), Vec::new());
    for method in methods.unwrap_or_else(|| vec![Endpoint::ANY.into()]) {
        routes.extend(writer.route(call.site, &router, &method.to_ascii_uppercase(), own.clone(), &handler));
    }
    // They count as the handler's where it is at hand, as those of its parameters do.
    let users = function.filter(|it| it.file == writer.home()).map_or(routes, |function| vec![function.def]);
    let mut outer: Vec<Address> = Vec::new();
    for router in writer.routers_above(&router) {
        let announced = writer.announced(&router.topic(DEPENDENCIES)).into_iter().filter_map(|it| it.symbol);
        outer.extend(Vec::from_iter(announced.filter(|it| !outer.contains(it))));
    }
    for within in users {
        outer.iter().for_each(|target| writer.runs(Site { within, ..call.site }, target.clone()));
    }
}

fn shown(dependencies: &[Dependency<'_>]) -> Vec<String> {
    dependencies.iter().map(|it| it.shown.clone()).filter(|it| !it.is_empty()).collect()
}

fn listed_dependencies<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Vec<Dependency<'a>> {
    let listed = keyword(call, "dependencies").map(|list| python::listed(reader, list)).unwrap_or_default();
    listed.into_iter().filter_map(|item| dependency(reader, item)).collect()
}

fn dependency<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<Dependency<'a>> {
    let call = Some(reader.follow(term)).filter(|&it| python::is_call(it) && reader.is(it, DEPENDS))?;
    let asked = reader.argument(call, 0, "dependency")?;
    // An instance is called in its turn.
    let instance = reader.types(asked.file, asked.id).first().and_then(|it| it.symbol);
    let named = reader.target(asked).filter(|it| it.def != DefId::NONE);
    let is_instance =
        python::is_call(asked) || named.is_some_and(|it| it.row().is_some_and(|def| def.kind().is_data()));
    let called = instance.filter(|_| is_instance).and_then(|class| reader.member(class, "__call__"));
    Some(Dependency { shown: guard(asked), runs: called.or(named) })
}

/// A parameter whose type is a name for `Annotated[T, ..]`.
struct Aliased<'a> {
    param: rutter_model::Param,
    ty: Term<'a>,
    dependencies: Vec<Dependency<'a>>,
}

fn aliased<'a>(reader: &mut Reader<'_, 'a>, function: Symbol<'a>) -> Vec<Aliased<'a>> {
    let mut found = Vec::new();
    for param in python::parameters(reader, function) {
        let Expr::Of(id) = function.file.expr(param.value) else { continue };
        let alias = reader.follow(Term { file: function.file, id });
        let Expr::Index { base, args } = alias.expr() else { continue };
        let mut arguments = alias.file.list(args).iter().map(|id| alias.at(id));
        if let Some(ty) = arguments.next().filter(|_| alias.at(base).name() == "Annotated") {
            found.push(Aliased {
                param,
                ty,
                dependencies: arguments.filter_map(|it| dependency(reader, it)).collect(),
            });
        }
    }
    found
}

fn fill_parameters<'a>(writer: &mut Writer<'_, 'a>, function: Symbol<'a>) {
    for Aliased { param, ty, dependencies } in aliased(writer, function) {
        dependencies.iter().filter_map(|it| it.runs).for_each(|target| writer.runs(site_of(function), target));
        if let Some(class) = python::class_named(writer, ty) {
            let class = writer.link(class);
            let value = writer.instance(class);
            python::rebind(writer, scope_of(function), param.name, value);
        }
    }
}
