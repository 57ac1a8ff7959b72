//! From requests to the routes that they reach, across projects.

use std::hash::Hash;

use rutter_graph::View;
use xxhash_rust::xxh3::Xxh3;

use super::{Services, best_routes};
use crate::{Bridge, Node};

/// Each request is tried against each route only when an address has changed.
#[derive(Default)]
pub struct Matcher {
    addresses: u64,
    /// A request and a route, each by the place of its project and its place in that project's list.
    pairs: Vec<((usize, usize), (usize, usize))>,
}

impl Matcher {
    /// From each request to what handles it, in another of the projects. The graph itself joins those within one.
    pub fn bridges(&mut self, projects: &[(&View, &Services)]) -> Vec<Bridge> {
        self.pair(projects);
        let mut found = Vec::new();
        for &((own, request), (project, route)) in &self.pairs {
            let (request, route) = (&projects[own].1.requests[request], &projects[project].1.routes[route]);
            found.extend(route.targets(projects[project].0, &request.method).into_iter().map(|symbol| Bridge {
                caller: Node { project: own, symbol: request.caller },
                callee: Node { project, symbol },
                how: format!("{} {}", request.method, route.path),
                line: Some(request.line),
            }));
        }
        found
    }

    fn pair(&mut self, projects: &[(&View, &Services)]) {
        let mut hasher = Xxh3::new();
        for (_, Services { routes, requests }) in projects {
            (routes.len(), requests.len()).hash(&mut hasher);
            routes.iter().for_each(|it| (it.protocol, &it.method, &it.path).hash(&mut hasher));
            requests.iter().for_each(|it| (it.protocol, &it.method, &it.path).hash(&mut hasher));
        }
        if hasher.digest() == self.addresses {
            return;
        }
        let routes = || {
            let each = projects.iter().enumerate();
            each.flat_map(|(project, (_, it))| {
                it.routes.iter().enumerate().map(move |(at, route)| ((project, at), route))
            })
        };
        let mut pairs = Vec::new();
        for (own, (view, services)) in projects.iter().enumerate() {
            for (at, request) in services.requests.iter().enumerate().filter(|_| projects.len() > 1) {
                view.stop().check();
                let reached = best_routes(request, routes()).into_iter().filter(|route| route.0 != own);
                pairs.extend(reached.map(|route| ((own, at), route)));
            }
        }
        *self = Self { addresses: hasher.digest(), pairs };
    }
}
