//! What a route serves and a request asks for, and how well the two fit.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Protocol {
    Http,
    Grpc,
    Topic,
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

/// It is written `GET /carts/{id}`, which is the name of a route's definition and of a request's reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Endpoint<'a> {
    /// An HTTP method, or one of the constants.
    pub method: &'a str,
    /// With every prefix; or `Service/Method`; or the topic. A request's has a host only if that is a public one.
    pub path: &'a str,
}

/// A greater one is a better fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// False if the route's start is taken to lie in the request's unknown base.
    is_whole: bool,
    literals: usize,
}

impl<'a> Endpoint<'a> {
    /// The method of a route that takes every one.
    pub const ANY: &'static str = "ANY";
    pub const RPC: &'static str = "RPC";
    pub const TOPIC: &'static str = "TOPIC";
    /// Stands in a path for text that is only known at run time.
    pub const UNKNOWN: &'static str = "{}";
    /// The global names that each file with a route, or with a request, binds.
    pub const ROUTES: &'static str = "routes:";
    pub const REQUESTS: &'static str = "requests:";

    pub fn parse(name: &'a str) -> Option<Self> {
        name.split_once(' ').map(|(method, path)| Self { method, path })
    }

    pub fn protocol(self) -> Protocol {
        match self.method {
            Self::RPC => Protocol::Grpc,
            Self::TOPIC => Protocol::Topic,
            _ => Protocol::Http,
        }
    }

    /// The name under which a route is filed, so that a request need not be tried against all.
    pub fn route_key(self) -> String {
        key(self.literal_parts().next_back().unwrap_or_default())
    }

    /// The [`Endpoint::route_key`]s of all the routes that this request could fit.
    pub fn request_keys(self) -> Vec<String> {
        let mut keys: Vec<String> = self.literal_parts().chain([""]).map(key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    fn literal_parts(self) -> impl DoubleEndedIterator<Item = &'a str> {
        parts(self.path).filter(|part| !is_parameter(part))
    }

    /// How well this request fits a route, if at all. A literal part fits better than a parameter.
    pub fn fit(self, route: Endpoint<'_>) -> Option<Fit> {
        if self.protocol() != route.protocol() || route.method != Self::ANY && self.method != route.method {
            return None;
        }
        if self.protocol() != Protocol::Http {
            return (self.path == route.path).then(Fit::default);
        }
        let based = self.path.strip_prefix(Self::UNKNOWN);
        let asked = based.or(self.path.starts_with('/').then_some(self.path))?;
        let (asked, served) = (Vec::from_iter(parts(asked)), Vec::from_iter(parts(route.path)));
        let whole = literals(&asked, &served).map(|literals| Fit { is_whole: true, literals });
        let ending = || {
            let (start, end) = served.split_at(served.len().checked_sub(asked.len())?);
            let is_plain = based.is_some() && !start.iter().any(|part| is_parameter(part));
            literals(&asked, end).filter(|_| is_plain).map(|literals| Fit { is_whole: false, literals })
        };
        // Parameters alone fit anything, and so prove nothing.
        let is_telling = |fit: &Fit| fit.literals > 0 || served.is_empty() && based.is_none();
        whole.filter(is_telling).or_else(ending).filter(is_telling)
    }

    /// Of `routes`, the keys of those that fit this request best.
    pub fn best<'r, K>(self, routes: impl Iterator<Item = (K, Endpoint<'r>)>) -> Vec<K> {
        let fitting: Vec<(Fit, K)> = routes.filter_map(|(key, route)| Some((self.fit(route)?, key))).collect();
        let best = fitting.iter().map(|(fit, _)| *fit).max();
        fitting.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, key)| key).collect()
    }
}

impl fmt::Display for Endpoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

fn key(part: &str) -> String {
    format!("route:{}", part.to_ascii_lowercase())
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|part| !part.is_empty())
}

fn literals(asked: &[&str], served: &[&str]) -> Option<usize> {
    let takes_the_rest = |part: &&str| part.contains('*') || part.contains("...") || part.starts_with("<path:");
    let is_open = served.last().is_some_and(takes_the_rest) && asked.len() > served.len();
    let fits = |(asked, served): (&&str, &&str)| match is_parameter(served) {
        // What is not known of a route is no parameter, and proves no fit with a part that is known.
        true if *served == Endpoint::UNKNOWN && *asked != Endpoint::UNKNOWN => None,
        true => Some(0),
        false => asked.eq_ignore_ascii_case(served).then_some(1),
    };
    (is_open || asked.len() == served.len()).then(|| asked.iter().zip(served).map(fits).sum())?
}

fn is_parameter(part: &str) -> bool {
    part.starts_with(':') || part.contains(['{', '<', '[', '*'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_reaches_the_route_with_most_in_common() {
        let routes = ["GET /users/{id}", "GET /users/me", "ANY /api/carts", "GET /{}/login"];
        for (request, expected) in [
            ("GET /users/me", Some("GET /users/me")),
            ("GET /users/{}", Some("GET /users/{id}")),
            ("PUT /users/me", None),
            ("PUT {}/carts", Some("ANY /api/carts")),
            ("GET /accounts/login", None),
        ] {
            let named = routes.iter().map(|&route| (route, Endpoint::parse(route).unwrap()));
            assert_eq!(Endpoint::parse(request).unwrap().best(named), Vec::from_iter(expected), "{request}");
        }
    }
}
