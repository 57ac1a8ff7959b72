//! What a project serves and what it asks of others: HTTP routes, gRPC methods and topics.
//!
//! `frameworks` declares how each framework says these things, `scan` finds that in one file, and `mounts` joins the
//! files' routers into whole paths.

mod address;
mod code;
mod frameworks;
mod grpc;
mod handlers;
mod mounts;
mod pages;
mod scan;
mod strings;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use memchr::memmem;
use rayon::prelude::*;
use rutter_analysis::{members, with_body};
use rutter_graph::{FileKind, Site, View};
use rutter_model::{DefRef, FileId, Outcome, RefId, Role};

pub use self::address::best_routes;
use self::frameworks::{FRAMEWORKS, Framework};
pub use self::grpc::{Contract, contracts};
use crate::Reader;

/// The method of a route that takes every one.
const ANY: &str = "ANY";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protocol {
    Http,
    Grpc,
    Topic,
}

/// A way in: an HTTP route, a gRPC method, or a subscription.
#[derive(Clone, Debug)]
pub struct Route {
    pub protocol: Protocol,
    /// An HTTP method or `ANY`; else `RPC` or `TOPIC`.
    pub method: String,
    /// With every prefix; or `Service/Method`; or the topic.
    pub path: String,
    pub framework: &'static str,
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

impl Protocol {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Grpc => "grpc",
            Self::Topic => "topic",
        }
    }
}

impl Services {
    /// `contracts` may come from other projects, since a client seldom has its own copy.
    pub fn new(view: &View, read: Reader<'_>, contracts: &[Contract]) -> Self {
        let scan = |(file, frameworks): (FileId, Vec<&'static Framework>)| {
            Some(scan::file(view, file, &read(file)?, frameworks))
        };
        let mut services = mounts::join(view, candidates(view).into_par_iter().filter_map(scan).collect());
        services.routes.extend(pages::routes(view));
        contracts.iter().for_each(|contract| contract.find_uses(view, read, &mut services));
        services.routes.sort_by_key(|route| (view.path(route.file), route.line));
        services.requests.sort_by_key(|request| (view.path(request.file), request.line));
        services
    }

    /// The places of this project's routes that a request reaches.
    pub fn routes_for(&self, request: &Request) -> Vec<usize> {
        best_routes(request, self.routes.iter().enumerate())
    }
}

/// The few files that may use a framework, found without reading any source.
fn candidates(view: &View) -> Vec<(FileId, Vec<&'static Framework>)> {
    let mut files: BTreeMap<FileId, Vec<&'static Framework>> = BTreeMap::new();
    for framework in FRAMEWORKS {
        let words: Vec<&str> = framework.signs.iter().filter_map(|sign| sign.rsplit('/').next()).collect();
        // The index knows stems, and `request` is in many more files than `requests`. The facts have the names as spelled.
        let is_in_facts =
            |file| framework.signs.iter().any(|it| memmem::find(view.content(file).facts, it.as_bytes()).is_some());
        for file in rutter_search::files_with_any(view, &words) {
            let is_own = view.kind(file) == FileKind::Source && !view.is_test(file);
            if is_own
                && (framework.family.is_empty() || framework.family == view.facts(file).family())
                && is_in_facts(file)
            {
                files.entry(file).or_default().push(framework);
            }
        }
    }
    files.into_iter().collect()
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
        let references = (0..).map(RefId).zip(view.facts(self.file).refs);
        let calls = references.filter(|(_, it)| it.role() == Role::Call && lines.contains(&it.line));
        let callee = |(reference, _)| match view.outcome(Site { file: self.file, reference }) {
            Outcome::Resolved(callee, _) => Some(with_body(view, callee)),
            _ => None,
        };
        calls.filter_map(callee).collect()
    }
}
