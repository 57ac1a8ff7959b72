//! What a project serves and what it asks of others: HTTP routes, gRPC methods and topics.
//!
//! `frameworks` declares how each framework says these things, `scan` finds that in one file, and `mounts` joins the
//! files' routers into whole paths. `scanner` runs them, and keeps what an edit leaves true.

mod address;
mod code;
mod derived;
mod frameworks;
mod grpc;
mod handlers;
mod lookup;
mod matcher;
mod mounts;
mod scan;
mod scanner;
mod strings;

use std::ops::RangeInclusive;

use rutter_analysis::{members, with_body};
use rutter_graph::{Site, View};
pub use rutter_model::Protocol;
use rutter_model::{DefRef, Endpoint, FileId, RefId, Role};

pub use self::address::best_routes;
pub use self::grpc::Contract;
use self::lookup::target_of;
pub use self::matcher::Matcher;
pub use self::scanner::Scanner;

const ANY: &str = Endpoint::ANY;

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
    /// It is a definition of the graph.
    pub is_derived: bool,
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
    /// It is a reference of the graph.
    pub is_derived: bool,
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
