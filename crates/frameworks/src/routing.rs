//! Routes and requests, in the same way for every framework.
//!
//! A file announces where it mounts a router, and the file that has the router's routes follows those mounts up to whole paths.

use rutter_model::{DefId, Endpoint, Expr, ExprId, Kind, Role};
use rutter_resolve::Symbol;
use url::{Host, Url};

use crate::announce::{self, Address, Announcement, Announcements};
use crate::reader::{Call, Reader, Site, Term};
use crate::writer::{Definition, Writer};

/// The HTTP methods, as routers and clients name their functions.
pub(crate) const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];

/// A router that is mounted in more ways than this is listed under the first few.
const MOST_PREFIXES: usize = 8;
const MOST_STEPS: usize = 200;

/// Anything that routes belong to and that may be put under a prefix: a variable, a function, a controller, a file.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Router(String);

impl Router {
    pub(crate) fn of(symbol: impl Into<Address>) -> Self {
        Self(symbol.into().to_string())
    }

    /// One that every file knows by a name, such as a framework's whole application.
    pub(crate) fn named(name: &str) -> Self {
        Self(name.into())
    }

    /// The router that a term holds: the variable that it leads to, or else the expression that makes it.
    pub(crate) fn held_by<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Self {
        let origin = reader.origin(term.file, term.id);
        let made = Term { file: origin.file, id: origin.expr };
        let is_name = matches!(made.expr(), Expr::Name { .. } | Expr::Member { .. } | Expr::Path { .. });
        match is_name.then(|| reader.target(made)).flatten().or(origin.variable) {
            Some(symbol) => Self::of(symbol),
            // Only its own file can name it, and that announces anew whenever its ids change.
            None => Self(format!("{}@{}", made.file.path(), made.file.plain(made.id).0)),
        }
    }

    /// The same for the call that makes it, which does not know the variable that holds it.
    pub(crate) fn made_by<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>) -> Self {
        let variable = reader.own(call.site.within);
        let held = reader.value_of(variable).map(|value| reader.origin(variable.file, value).expr);
        if held == Some(call.term.id) { Self::of(variable) } else { Self::held_by(reader, call.term) }
    }

    /// For what a framework announces of it.
    pub(crate) fn topic(&self, what: &str) -> String {
        format!("{what} {}", self.0)
    }
}

/// A path or a prefix, with the guards and middleware that apply under it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Prefix {
    pub(crate) path: String,
    pub(crate) guards: Vec<String>,
}

impl Prefix {
    pub(crate) fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), guards: Vec::new() }
    }

    /// `inner` under this one.
    pub(crate) fn join(&self, inner: &Self) -> Self {
        Self { path: format!("{}/{}", self.path, inner.path), guards: [&self.guards[..], &inner.guards].concat() }
    }

    fn texts(self) -> impl Iterator<Item = String> {
        std::iter::once(self.path).chain(self.guards)
    }

    fn read(texts: &[String]) -> Self {
        texts
            .split_first()
            .map(|(path, guards)| Self { path: path.clone(), guards: guards.to_vec() })
            .unwrap_or_default()
    }
}

/// Whether a mount's prefix comes before the router's own, or takes its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OwnPrefix {
    Kept,
    Replaced,
}

impl Announcements {
    /// Puts the routes of `child` under a prefix of `parent`.
    pub(crate) fn mount(&mut self, child: &Router, parent: &Router, prefix: Prefix, own: OwnPrefix) {
        let texts = [parent.0.clone(), (own == OwnPrefix::Replaced).to_string()].into_iter().chain(prefix.texts());
        self.add(&child.topic("mount"), Announcement { symbol: None, texts: texts.collect() });
    }

    pub(crate) fn has_mount(&self, router: &Router) -> bool {
        !self.under(announce::key(&router.topic("mount"))).is_empty()
    }

    /// Gives a router a prefix or guards of its own, wherever it is mounted.
    pub(crate) fn prefix(&mut self, router: &Router, prefix: Prefix) {
        self.add(&router.topic("prefix"), Announcement { symbol: None, texts: prefix.texts().collect() });
    }
}

/// What serves a route.
#[derive(Clone)]
pub(crate) enum Handler {
    Unknown,
    Symbol(Address),
    /// A closure of the home file.
    Inline(ExprId),
}

impl From<Symbol<'_>> for Handler {
    fn from(symbol: Symbol<'_>) -> Self {
        Self::Symbol(symbol.into())
    }
}

impl Handler {
    pub(crate) fn of<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Self {
        match term.expr() {
            Expr::Function(_) if term.file == reader.home() => Self::Inline(term.id),
            _ => reader.target(term).map_or(Self::Unknown, Self::from),
        }
    }
}

impl Writer<'_, '_> {
    pub(crate) fn is_mounted(&mut self, router: &Router) -> bool {
        !self.announced(&router.topic("mount")).is_empty()
    }

    /// `own` under each chain of mounts that leads up from `router`.
    pub(crate) fn mounted(&mut self, router: &Router, own: Prefix) -> Vec<Prefix> {
        let (mut whole, mut pending) = (Vec::new(), vec![(vec![router.clone()], own)]);
        for _ in 0..MOST_STEPS {
            let Some((way, below)) = pending.pop() else { break };
            let router = &way[way.len() - 1];
            let prefixes = self.announced(&router.topic("prefix"));
            let own = prefixes.iter().fold(Prefix::default(), |all, next| all.join(&Prefix::read(&next.texts)));
            let before = pending.len();
            for mount in self.announced(&router.topic("mount")) {
                let [parent, replaces, prefix @ ..] = &mount.texts[..] else { continue };
                let own = if replaces == "true" { Prefix { path: String::new(), ..own.clone() } } else { own.clone() };
                if !way.iter().any(|inner| inner.0 == *parent) {
                    let way = [&way[..], &[Router(parent.clone())]].concat();
                    pending.push((way, Prefix::read(prefix).join(&own).join(&below)));
                }
            }
            if pending.len() == before {
                let Prefix { path, guards } = own.join(&below);
                whole.push(Prefix { path: normalised(&path), guards });
            }
        }
        whole.sort();
        whole.dedup();
        whole.truncate(MOST_PREFIXES);
        whole
    }

    /// A router, and then each that it is mounted in, however far up.
    pub(crate) fn routers_above(&mut self, router: &Router) -> Vec<Router> {
        let mut all = vec![router.clone()];
        for next in 0..MOST_STEPS {
            let Some(topic) = all.get(next).map(|router| router.topic("mount")) else { break };
            for parent in self.announced(&topic).into_iter().filter_map(|it| it.texts.into_iter().next()).map(Router) {
                if !all.contains(&parent) {
                    all.push(parent);
                }
            }
        }
        all
    }

    /// Defines a route for each way that its router is mounted.
    pub(crate) fn route(
        &mut self,
        site: Site,
        router: &Router,
        method: &str,
        own: Prefix,
        handler: &Handler,
    ) -> Vec<DefId> {
        let (mut routes, mut handler) = (Vec::new(), handler.clone());
        for Prefix { path, guards } in self.mounted(router, own) {
            let route = self.endpoint(site, Endpoint { method, path: &path }, &guards, &handler);
            // A closure is the body of its first route, which the others then run.
            if let Handler::Inline(_) = handler {
                let (file, name) = (self.home().path().into(), Endpoint { method, path: &path }.to_string());
                handler = Handler::Symbol(Address { file, name, ordinal: 0 });
            }
            routes.push(route);
        }
        routes
    }

    /// Defines a route whose path is whole, a gRPC method or a subscription.
    pub(crate) fn endpoint(
        &mut self,
        site: Site,
        endpoint: Endpoint<'_>,
        guards: &[String],
        handler: &Handler,
    ) -> DefId {
        let name = endpoint.to_string();
        let signature = if guards.is_empty() { name.clone() } else { format!("{name} [{}]", guards.join(", ")) };
        let route = self.define(Definition { signature: &signature, ..Definition::new(Kind::Route, &name, site.line) });
        self.publish(&endpoint.route_key(), route);
        self.publish_once(Endpoint::ROUTES);
        match handler {
            Handler::Symbol(address) => self.runs(Site { within: route, ..site }, address.clone()),
            Handler::Inline(closure) => self.adopt(*closure, route),
            Handler::Unknown => {}
        }
        route
    }

    /// Records an HTTP request, if `url` is a URL or a path.
    pub(crate) fn request(&mut self, site: Site, method: &str, url: &str) {
        if let Some(path) = path_of(url) {
            self.ask(site, Endpoint { method: &method.to_ascii_uppercase(), path: &path });
        }
    }

    /// Records a call of a gRPC method, or a message to a topic.
    pub(crate) fn ask(&mut self, site: Site, endpoint: Endpoint<'_>) {
        let name = rutter_secrets::mask(&endpoint.to_string()).into_owned();
        self.publish_once(Endpoint::REQUESTS);
        let endpoint = self.str(&name);
        let request = self.expr(Expr::Request(endpoint));
        self.refer(site, Role::Call, &name, request);
    }
}

/// With one slash before each part, and none at the end.
pub(crate) fn normalised(path: &str) -> String {
    format!("/{}", Vec::from_iter(path.split('/').filter(|part| !part.is_empty())).join("/"))
}

/// A URL without its query, its credentials, and a host that may be one of the project's own. None if it is no URL.
fn path_of(url: &str) -> Option<String> {
    let url = url.split(['?', '#']).next().filter(|url| url.contains('/') && !url.contains(char::is_whitespace))?;
    // A template's holes make it no valid URL, so only its origin is parsed as one.
    let (origin, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').map_or((Some(rest), ""), |(origin, path)| (Some(origin), path)),
        None => (None, url),
    };
    let blanked = path.split('/').map(|part| if part.contains(['{', '%']) { Endpoint::UNKNOWN } else { part });
    let path = normalised(&Vec::from_iter(blanked).join("/"));
    Some(match origin.and_then(public_host) {
        Some(host) => host + &path,
        None if origin.is_none() && url.starts_with(['{', '%']) => path[1..].to_owned(),
        None => path,
    })
}

/// Someone else's API has a `/users` too.
fn public_host(origin: &str) -> Option<String> {
    let url = Url::parse(&format!("https://{origin}")).ok()?;
    let Host::Domain(host) = url.host()? else { return None };
    let ending = host.rsplit_once('.')?.1;
    let is_private = matches!(ending, "local" | "localhost" | "internal" | "svc" | "lan" | "test");
    (!is_private && ending.chars().all(char::is_alphabetic)).then(|| host.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_keeps_its_path_and_loses_its_secrets() {
        let cases = [
            ("http://user:hunter2@orders:8080/a/%d/?key=1", "/a/{}"),
            ("{}/a/{}.json", "{}/a/{}"),
            ("http://{}/a", "/a"),
            ("https://api.example.com/users", "api.example.com/users"),
            ("http://127.0.0.1:1/", "/"),
        ];
        for (url, expected) in cases {
            assert_eq!(path_of(url).as_deref(), Some(expected));
        }
        assert_eq!(path_of("name"), None);
    }
}
