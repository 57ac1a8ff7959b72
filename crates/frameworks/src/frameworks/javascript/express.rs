//! Express: routes on an application or a router, under the paths and middleware that `use` gives.

use rutter_model::{Endpoint, Expr, LanguageId, LiteralKind};

use super::{
    MOST_DEPTH, depends_on, flattened, function, guard, handler, is_a, is_call, parameter, router_of_function,
    router_of_scope, start_of_chain,
};
use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::{OwnPrefix, Prefix, Router, VERBS, normalised};
use crate::writer::Writer;

const APPLICATIONS: &[&str] = &["express()", "express.Express", "express.Application"];
const ROUTERS: &[&str] = &["express.Router()", "express.Router", "express.IRouter"];

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &["express", "use", "get", "post", "put", "patch", "delete", "head", "options", "all"],
    announce: Some(announce),
    derive,
    ..Framework::new("Express", LanguageId::JavaScript)
};

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Application,
    Router,
}

fn unchained(term: Term<'_>) -> Term<'_> {
    start_of_chain(term, |name| VERBS.contains(&name) || matches!(name, "all" | "use" | "route"))
}

/// What a value is proven to be.
fn owner<'a>(reader: &mut Reader<'_, 'a>, mut term: Term<'a>) -> Option<Owner> {
    for _ in 0..MOST_DEPTH {
        term = unchained(term);
        if is_a(reader, term, if is_call(term) { &["express"] } else { APPLICATIONS }) {
            return Some(Owner::Application);
        } else if is_a(reader, term, ROUTERS) {
            return Some(Owner::Router);
        }
        term = match is_call(term) {
            true => function(reader, term).map(|maker| Term { file: maker.file, id: reader.result(maker) })?,
            false => Some(reader.follow(term)).filter(|made| is_call(*made))?,
        };
        term.id.get()?;
    }
    None
}

fn router<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Router {
    let term = unchained(term);
    if let Some((scope, _)) = parameter(term) {
        return router_of_scope(FRAMEWORK.name, term.file, scope);
    }
    let made = reader.follow(term);
    match function(reader, made) {
        Some(maker) => router_of_function(FRAMEWORK.name, maker),
        None => Router::held_by(reader, term),
    }
}

/// A value of no known type that goes by a name of Express's own examples, where Express is in use.
fn is_likely<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> bool {
    let is_named = term.name() == "app" || term.name().to_ascii_lowercase().ends_with("router");
    is_named
        && matches!(term.expr(), Expr::Name { .. })
        && !is_call(reader.follow(term))
        && (imports_it(reader) || parameter(term).is_some() && depends_on(reader, "express"))
}

fn imports_it(reader: &Reader<'_, '_>) -> bool {
    reader.home().strings().any(|text| text == "express")
}

/// The paths that a call of `use` starts with, and its other arguments.
fn used<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> (Vec<String>, Vec<Term<'a>>) {
    let (mut paths, mut rest) = (Vec::new(), flattened(reader, call.arguments(), 0));
    let count = rest.iter().take_while(|&&argument| is_path(reader, argument)).count();
    paths.extend(rest.drain(..count).map(|path| path_of(reader, path)));
    if paths.is_empty() {
        // A path from the settings has no known type, and only its name tells it from middleware.
        let name = rest.first().map(|first| first.name().to_ascii_lowercase()).unwrap_or_default();
        let is_setting = rest.len() > 1 && ["prefix", "path", "url", "base"].iter().any(|end| name.ends_with(end));
        paths.push(if is_setting { path_of(reader, rest.remove(0)) } else { String::new() });
    }
    (paths, rest)
}

fn is_path<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> bool {
    reader.follow(term).literal().is_some()
        || reader.types(term.file, term.id).first().is_some_and(|ty| ty.path == "String")
        || reader.paths(term.file, term.id).iter().any(|path| path.starts_with("process.env."))
}

fn path_of<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> String {
    match term.literal() {
        Some((LiteralKind::Regex, _)) => Endpoint::UNKNOWN.into(),
        _ => reader.template(term),
    }
}

/// The middleware that earlier calls of `use` in one file put before what comes later.
#[derive(Default)]
struct Middleware(Vec<(Router, String, String)>);

impl Middleware {
    fn add<'a>(&mut self, reader: &mut Reader<'_, 'a>, call: Call<'a>, on: &Router, kind: Option<Owner>) {
        let (paths, rest) = used(reader, call.term);
        // Those that come with a router are only its own.
        if rest.iter().any(|&term| owner(reader, term).is_some()) {
            return;
        }
        for term in rest {
            // The parsers and loggers of a whole application would be on every route.
            let is_telling = kind != Some(Owner::Application) || reader.target(term).is_some();
            let name = guard(reader, term).filter(|name| is_telling && name != "export=");
            self.0.extend(
                name.iter().flat_map(|name| paths.iter().map(move |it| (on.clone(), normalised(it), name.clone()))),
            );
        }
    }

    fn prefix<'a>(&self, reader: &mut Reader<'_, 'a>, on: &Router, path: String, own: &[Term<'a>]) -> Prefix {
        let whole = normalised(&path) + "/";
        let covers = |start: &str| start == "/" || whole.strip_prefix(start).is_some_and(|rest| rest.starts_with('/'));
        let earlier = self.0.iter().filter(|(router, start, _)| router == on && covers(start));
        let guards = earlier.map(|used| used.2.clone()).chain(own.iter().filter_map(|&term| guard(reader, term)));
        Prefix { path, guards: guards.collect() }
    }
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let mut middleware = Middleware::default();
    for call in reader.calls(&["use"]) {
        let Some(receiver) = call.term.receiver().map(unchained) else { continue };
        let kind = owner(reader, receiver);
        if kind.is_none() && !is_likely(reader, receiver) {
            continue;
        }
        let (parent, (paths, rest)) = (router(reader, receiver), used(reader, call.term));
        let mut before = Vec::new();
        for (index, &term) in rest.iter().enumerate() {
            if index + 1 < rest.len() && owner(reader, term).is_none() {
                before.push(term);
                continue;
            }
            let child = router(reader, term);
            for path in &paths {
                let prefix = middleware.prefix(reader, &parent, path.clone(), &before);
                out.mount(&child, &parent, prefix, OwnPrefix::Replaced);
            }
        }
        middleware.add(reader, call, &parent, kind);
    }
    if imports_it(reader) {
        announce_makers(reader, out);
        announce_given(reader, out);
    }
}

/// A router has an unknown prefix until it is mounted. Other files know it by the function or variable that gives it.
fn announce_makers(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.calls(&["Router"]) {
        if reader.is(call.term, ROUTERS) {
            out.prefix(&Router::made_by(reader, call), Prefix::new(Endpoint::UNKNOWN));
        }
    }
    for def in reader.home().def_ids() {
        let giver = reader.own(def);
        let value = reader.value_of(giver).or_else(|| reader.result(giver).get());
        let Some(whole) = value.map(|value| reader.term(value)) else { continue };
        let value = unchained(whole);
        let Some(kind) = owner(reader, value) else { continue };
        let is_local = reader.origin(value.file, value.id).variable.is_none() && parameter(value).is_none();
        let is_function = giver.row().is_some_and(|def| def.kind().is_callable());
        let outer = if is_function { router_of_function(FRAMEWORK.name, giver) } else { Router::of(giver) };
        let own = router(reader, value);
        if is_local && own != outer && (is_function || value.id != whole.id) {
            out.mount(&own, &outer, Prefix::default(), OwnPrefix::Replaced);
            if kind == Owner::Router {
                out.prefix(&outer, Prefix::new(Endpoint::UNKNOWN));
            }
        }
    }
}

/// `addRoutes(app)`
fn announce_given(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for Call { term: call, .. } in reader.every_call() {
        let mut names = call.arguments().into_iter().filter(|it| matches!(it.expr(), Expr::Name { .. }));
        if let Some(given) = names.find(|&name| owner(reader, name).is_some())
            && let Some(callee) = function(reader, call.callee())
        {
            out.mount(
                &router_of_function(FRAMEWORK.name, callee),
                &router(reader, given),
                Prefix::default(),
                OwnPrefix::Kept,
            );
        }
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    let mut middleware = Middleware::default();
    for call in writer.calls(&[VERBS, &["all", "use"]].concat()) {
        let Some(receiver) = call.term.receiver() else { continue };
        let link = start_of_chain(receiver, |name| VERBS.contains(&name) || name == "all");
        let (mut arguments, start) = (call.term.arguments(), unchained(receiver));
        if is_call(link) && link.name() == "route" {
            arguments.splice(0..0, link.arguments().first().copied());
        }
        // With no handler, `get` reads a setting.
        if call.name != "use" && arguments.len() < 2 {
            continue;
        }
        let kind = owner(writer, start);
        let is_known = kind.is_some() || is_likely(writer, start);
        if !is_known && parameter(start).is_none() {
            continue;
        }
        let on = router(writer, start);
        let is_loose = (kind.is_none() || parameter(start).is_some()) && !writer.is_mounted(&on);
        if !is_known && is_loose {
            continue;
        } else if call.name == "use" {
            middleware.add(writer, call, &on, kind);
            continue;
        }
        let (paths, mut rest) =
            (flattened(writer, arguments[..1].to_vec(), 0), flattened(writer, arguments[1..].to_vec(), 0));
        // A function that is given the application may be given a cache too.
        if !is_known && !paths.iter().all(|&path| writer.template(path).starts_with('/')) {
            continue;
        }
        let Some(served_by) = rest.pop().map(|last| handler(writer, last)) else { continue };
        let method = if call.name == "all" { Endpoint::ANY.into() } else { call.name.to_ascii_uppercase() };
        let is_root = !is_loose || kind == Some(Owner::Application) || start.name() == "app";
        for path in paths {
            let path = path_of(writer, path);
            let own = middleware.prefix(writer, &on, path, &rest);
            let own = if is_root { own } else { Prefix::new(Endpoint::UNKNOWN).join(&own) };
            writer.route(call.site, &on, &method, own, &served_by);
        }
    }
}
