//! Paths and URLs, and which route a request reaches.

use rutter_model::Endpoint;

use super::{Request, Route};
use crate::join_paths;

/// Stands for text that is only known at run time.
pub(super) const UNKNOWN: &str = "{}";

/// A route that is written as a regular expression, with each group as a parameter.
pub(super) fn from_pattern(pattern: &str) -> String {
    let (mut path, mut depth) = (String::new(), 0usize);
    let pattern = pattern.trim_start_matches('^').trim_end_matches('$').trim_end_matches("/?");
    for (at, c) in pattern.char_indices() {
        if c == '(' && depth == 0 {
            let name = pattern[at..].strip_prefix("(?P<").and_then(|rest| rest.split('>').next());
            path += &format!("<{}>", name.unwrap_or_default());
        }
        path.extend((depth == 0 && !"(\\".contains(c)).then_some(c));
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
    }
    path
}

/// A URL without its query, its credentials, and a host that may be one of the project's own. None if it is no URL.
pub(super) fn of_url(url: &str) -> Option<String> {
    let url = url.split(['?', '#']).next().filter(|url| url.contains('/') && !url.contains(char::is_whitespace))?;
    let (origin, path) = url.split_once("://").map_or((None, url), |(_, rest)| {
        let (origin, path) = rest.split_once('/').unwrap_or((rest, ""));
        (origin.rsplit('@').next(), path)
    });
    let blanked = path.split('/').map(|part| if part.contains(['{', '%']) { UNKNOWN } else { part });
    let path = join_paths("", &blanked.collect::<Vec<_>>().join("/"));
    Some(match origin.filter(|origin| is_public(origin)) {
        Some(origin) => rutter_secrets::mask(&format!("https://{origin}{path}")).replacen("https://", "", 1),
        None if origin.is_none() && url.starts_with(['{', '%']) => path[1..].to_owned(),
        None => path,
    })
}

/// Someone else's API has a `/users` too.
fn is_public(origin: &str) -> bool {
    let host = origin.split(':').next().unwrap_or(origin);
    let ending = host.rsplit_once('.').map(|(_, ending)| ending).filter(|it| it.chars().all(char::is_alphabetic));
    ending.is_some_and(|ending| !matches!(ending, "local" | "localhost" | "internal" | "svc" | "lan" | "test"))
}

/// Of `routes`, the keys of those that fit the request best. A literal part fits better than a parameter.
pub fn best_routes<'r, K>(request: &Request, routes: impl Iterator<Item = (K, &'r Route)>) -> Vec<K> {
    let routes = routes.map(|(key, route)| (key, Endpoint { method: &route.method, path: &route.path }));
    Endpoint { method: &request.method, path: &request.path }.best(routes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_keeps_its_path_and_loses_its_secrets() {
        let cases = [
            ("http://user:hunter2@orders:8080/a/%d/?key=1", "/a/{}"),
            ("{base}/a/{id}.json", "{}/a/{}"),
            ("http://{host}/a", "/a"),
            ("https://api.example.com/users", "api.example.com/users"),
            ("http://127.0.0.1:1/", "/"),
        ];
        for (url, expected) in cases {
            assert_eq!(of_url(url).as_deref(), Some(expected));
        }
        assert_eq!(of_url("name"), None);
        assert_eq!(from_pattern(r"^a\.b/(?P<id>(x|y)+)/?$"), "a.b/<id>");
    }
}
