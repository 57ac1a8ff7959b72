//! view=routes and view=infrastructure.

use rustc_hash::FxHashMap;
use rutter_architecture::{Node, Request, Route, Target, best_routes};
use rutter_locate::Symbol;
use rutter_model::DefRef;
use rutter_workspace::Result;
use rutter_workspace::text::{counted, so_far, some};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Output, Selection, System, in_root, infrastructure};

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct RouteRow {
    /// http, grpc or topic.
    protocol: &'static str,
    method: String,
    path: String,
    framework: String,
    /// Its guards and middleware, outermost first.
    guards: Vec<String>,
    file: String,
    line: u32,
    /// Absent if it has no name, or is not proven.
    handler: Option<Symbol>,
    /// What a handler with no name calls.
    calls: Vec<Symbol>,
    /// The requests that reach it, from any root.
    callers: Vec<Place>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct RequestRow {
    protocol: &'static str,
    method: String,
    path: String,
    file: String,
    line: u32,
    caller: String,
    /// The routes that it reaches, in any root.
    reaches: Vec<Place>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Place {
    name: String,
    file: String,
    line: u32,
    /// Present if it lies in another root.
    root: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ResourceRow {
    kind: String,
    name: String,
    file: String,
    line: u32,
    images: Vec<String>,
    references: Vec<ReferenceRow>,
}

#[derive(Serialize, JsonSchema)]
struct ReferenceRow {
    relation: &'static str,
    /// A resource's kind, or `file`.
    kind: String,
    name: String,
    file: String,
}

enum Row {
    Route(RouteRow),
    Request(RequestRow),
}

impl Selection<'_> {
    pub(super) fn routes(&self) -> Result<Output> {
        let (view, system) = (self.view, System::open(self.call, self.view)?);
        let mut callers: FxHashMap<usize, Vec<Place>> = FxHashMap::default();
        for (project, member) in system.members.iter().enumerate() {
            for request in &member.services.requests {
                for (_, route) in best_routes(request, system.routes()).into_iter().filter(|&(member, _)| member == 0) {
                    let place = Place::of(&system, Node { project, symbol: request.caller });
                    callers.entry(route).or_default().push(Place { line: request.line, ..place });
                }
            }
        }
        let own = &system.members[0].services;
        let is_wanted = |file| self.filter.matches(view.path(file));
        let routes = Vec::from_iter(own.routes.iter().enumerate().filter(|(_, route)| is_wanted(route.file)));
        let requests = Vec::from_iter(own.requests.iter().filter(|request| is_wanted(request.file)));
        let counts = [(routes.len(), "route"), (requests.len(), "request")].map(|(count, noun)| counted(count, noun));
        let mut output =
            Output::with_summary(format!("{} found{}, outside tests.", counts.join(" and "), so_far(self.view)));
        let row = |at: usize| match routes.get(at) {
            Some(&(place, route)) => Row::Route(self.route(route, callers.get(&place).cloned().unwrap_or_default())),
            None => Row::Request(self.request(&system, requests[at - routes.len()])),
        };
        for row in output.show(self.call, routes.len() + requests.len(), row, Row::lines) {
            match row {
                Row::Route(route) => output.routes.push(route),
                Row::Request(request) => output.requests.push(request),
            }
        }
        Ok(output)
    }

    fn route(&self, route: &Route, callers: Vec<Place>) -> RouteRow {
        let calls = if route.handler.is_none() { route.targets(self.view, &route.method) } else { Vec::new() };
        RouteRow {
            protocol: route.protocol.as_str(),
            method: route.method.clone(),
            path: route.path.clone(),
            framework: route.framework.clone(),
            guards: route.guards.clone(),
            file: self.view.path(route.file).into(),
            line: route.line,
            handler: route.handler.map(|handler| Symbol::of(self.view, handler)),
            calls: calls.into_iter().map(|callee| Symbol::of(self.view, callee)).collect(),
            callers,
        }
    }

    fn request(&self, system: &System, request: &Request) -> RequestRow {
        let place = |(project, at): (usize, usize)| {
            let route = &system.members[project].services.routes[at];
            let whole = Node { project, symbol: DefRef { file: route.file, def: rutter_model::DefId::NONE } };
            let unnamed = || Place { name: route.path.clone(), line: route.line, ..Place::of(system, whole) };
            route.handler.map_or_else(unnamed, |symbol| Place::of(system, Node { project, symbol }))
        };
        RequestRow {
            protocol: request.protocol.as_str(),
            method: request.method.clone(),
            path: request.path.clone(),
            file: self.view.path(request.file).into(),
            line: request.line,
            caller: Symbol::of(self.view, request.caller).qualified_name,
            reaches: best_routes(request, system.routes()).into_iter().map(place).collect(),
        }
    }

    pub(super) fn resources(&self) -> Result<Output> {
        let (view, all) = (self.view, infrastructure(self.call, self.view)?);
        let is_wanted = |file| self.filter.matches(view.path(file));
        let listed = Vec::from_iter(all.resources.iter().enumerate().filter(|(_, it)| is_wanted(it.file)));
        let mut summary = format!("{}{}.", counted(listed.len(), "deployed resource"), so_far(self.view));
        let unreadable = some(all.unreadable.iter().filter(|&&it| is_wanted(it)).map(|&it| view.path(it)), 3);
        if !unreadable.is_empty() {
            summary += &format!(" Not YAML to their end, and so read in part: {unreadable}.");
        }
        let reference = |relation, to| {
            let (kind, name, file) = match to {
                Target::File(file) => ("file", view.path(file), file),
                Target::Resource(at) => (&*all.resources[at].kind, &*all.resources[at].name, all.resources[at].file),
            };
            ReferenceRow { relation, kind: kind.into(), name: name.into(), file: view.path(file).into() }
        };
        let row = |at: usize| {
            let (place, resource) = listed[at];
            let own = all.references.iter().filter(|it| it.from == place);
            ResourceRow {
                kind: resource.kind.clone(),
                name: resource.name.clone(),
                file: view.path(resource.file).into(),
                line: resource.line,
                images: resource.images.clone(),
                references: own.map(|it| reference(it.relation, it.to)).collect(),
            }
        };
        let mut output = Output::with_summary(summary);
        output.resources = output.show(self.call, listed.len(), row, ResourceRow::lines);
        Ok(output)
    }
}

impl Place {
    fn of(system: &System, node: Node) -> Self {
        let Symbol { qualified_name, file, line, .. } = system.symbol(node);
        Self { name: qualified_name, file, line, root: system.foreign_root(node.project) }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}:{}{})", self.name, self.file, self.line, in_root(self.root.as_deref()))
    }
}

impl Row {
    fn heading(&self) -> String {
        match self {
            Self::Route(route) => format!("{} ({})", route.file, route.framework),
            Self::Request(request) => format!("{} (requests)", request.file),
        }
    }

    fn lines(&self, previous: Option<&Self>) -> Vec<String> {
        let line = match self {
            Self::Route(RouteRow { line, method, path, file, handler, calls, callers, guards, .. }) => {
                let handler = match handler {
                    Some(handler) if handler.file == *file => format!(" -> {}", handler.qualified_name),
                    Some(handler) => format!(" -> {handler}"),
                    None if calls.is_empty() => String::new(),
                    None => format!(", in place, calls {}", some(calls, 2)),
                };
                let from = if callers.is_empty() { String::new() } else { format!("; from {}", some(callers, 3)) };
                let guards = if guards.is_empty() { String::new() } else { format!(" [{}]", guards.join(", ")) };
                format!("  {line} {method} {path}{handler}{guards}{from}")
            }
            Self::Request(RequestRow { line, method, path, caller, reaches, .. }) => {
                let reached = if reaches.is_empty() { "no known route".into() } else { some(reaches, 3) };
                format!("  {line} {caller}: {method} {path} -> {reached}")
            }
        };
        let heading = Some(self.heading()).filter(|heading| previous.is_none_or(|it| it.heading() != *heading));
        heading.into_iter().chain([line]).collect()
    }
}

impl ResourceRow {
    fn lines(&self, previous: Option<&Self>) -> Vec<String> {
        let heading = previous.is_none_or(|previous| previous.file != self.file).then(|| self.file.clone());
        let images = (!self.images.is_empty()).then(|| format!("; image {}", self.images.join(", ")));
        let references = self.references.chunk_by(|a, b| a.relation == b.relation).map(|run| {
            format!("; {} {}", run[0].relation, some(run.iter().map(|it| format!("{} {}", it.kind, it.name)), 8))
        });
        let rest: String = images.into_iter().chain(references).collect();
        heading.into_iter().chain([format!("  {} {} {}{rest}", self.line, self.kind, self.name)]).collect()
    }
}
