//! What a project serves and what it asks of others: HTTP routes, gRPC methods and topics.
//!
//! Within one project these are the graph's own definitions and edges, which `derived` lists. `matcher` pairs them across projects.

mod derived;
mod matcher;

use std::ops::RangeInclusive;

use rutter_analysis::{members, with_body};
use rutter_graph::{Site, View};
pub use rutter_model::Protocol;
use rutter_model::{DefRef, Endpoint, FileId, Outcome, RefId, Role};

pub use self::matcher::Matcher;

/// A way in: an HTTP route, a gRPC method, or a subscription.
#[derive(Clone, Debug)]
pub struct Route {
    pub protocol: Protocol,
    /// An HTTP method or `ANY`; else `RPC` or `TOPIC`.
    pub method: String,
    /// With every prefix; or `Service/Method`; or the topic.
    pub path: String,
    pub framework: String,
    /// The guards and middleware that it is known to have, outermost first.
    pub guards: Vec<String>,
    pub file: FileId,
    pub line: u32,
    pub handler: Option<DefRef>,
    /// The lines of a handler that is written in place and has no name.
    pub inline: Option<RangeInclusive<u32>>,
}

/// A call of some route, or a message to a topic.
#[derive(Clone, Debug)]
pub struct Request {
    pub protocol: Protocol,
    pub method: String,
    /// `{}` stands for what is only known at run time. It has a host only if that is a public one.
    pub path: String,
    pub file: FileId,
    pub line: u32,
    pub caller: DefRef,
}

/// Both lists are in the order of their places. Tests are left out.
#[derive(Default)]
pub struct Services {
    pub routes: Vec<Route>,
    pub requests: Vec<Request>,
}

impl Services {
    /// The places of this project's routes that a request reaches.
    pub fn routes_for(&self, request: &Request) -> Vec<usize> {
        best_routes(request, self.routes.iter().enumerate())
    }
}

impl Route {
    /// What runs when it is asked with `method`: its handler, or what a handler with no name calls.
    pub fn targets(&self, view: &View, method: &str) -> Vec<DefRef> {
        if let Some(handler) = self.handler {
            let mut own = members(view, handler);
            own.retain(|&member| view.name(member).eq_ignore_ascii_case(method));
            return if own.is_empty() { vec![handler] } else { own };
        }
        let Some(lines) = &self.inline else { return Vec::new() };
        let references = (0..).map(RefId).zip(view.facts(self.file).refs());
        let calls = references.filter(|(_, it)| it.role() == Role::Call && lines.contains(&it.line));
        let callees = calls.filter_map(|(reference, _)| target_of(view, Site { file: self.file, reference }));
        callees.map(|callee| with_body(view, callee)).collect()
    }
}

/// Of `routes`, the keys of those that fit the request best.
pub fn best_routes<'r, K>(request: &Request, routes: impl Iterator<Item = (K, &'r Route)>) -> Vec<K> {
    let routes = routes.map(|(key, route)| (key, Endpoint { method: &route.method, path: &route.path }));
    Endpoint { method: &request.method, path: &request.path }.best(routes)
}

fn target_of(view: &View, site: Site) -> Option<DefRef> {
    if let Outcome::Resolved(target, _) = view.outcome(site) { Some(target) } else { None }
}
