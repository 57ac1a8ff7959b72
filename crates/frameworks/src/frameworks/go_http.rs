//! Go's servers and its client: net/http, chi, Gin and Echo.

use rutter_model::{Endpoint, Expr, LanguageId};

use crate::announce::Announcements;
use crate::chains::{Chains, names};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::{Handler, Prefix, Router};
use crate::writer::Writer;

const STANDARD: Chains = Chains {
    paths: &["net/http.*", "github.com/gorilla/mux.*"],
    types: &["net/http.ServeMux", "github.com/gorilla/mux.Router"],
    makers: &["NewServeMux", "NewRouter"],
    groups: &["PathPrefix"],
    guards: &[],
};
const CHI_CHAINS: Chains = Chains {
    paths: &["github.com/go-chi/chi*"],
    types: &["github.com/go-chi/chi*.Router", "github.com/go-chi/chi*.Mux"],
    makers: &["NewRouter", "NewMux"],
    groups: &["Route", "Group"],
    guards: &["With"],
};
const GIN_CHAINS: Chains = Chains {
    paths: &["github.com/gin-gonic/gin.*"],
    types: &["*/gin.Engine", "*/gin.RouterGroup", "*/gin.IRouter", "*/gin.IRoutes"],
    makers: &["New", "Default"],
    groups: &["Group"],
    guards: &["Use"],
};
const ECHO_CHAINS: Chains = Chains {
    paths: &["github.com/labstack/echo*"],
    types: &["github.com/labstack/echo*.Echo", "github.com/labstack/echo*.Group"],
    makers: &["New"],
    groups: &["Group"],
    guards: &[],
};

const VERBS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];
const LOUD_VERBS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any"];

pub(super) static NET_HTTP: Framework = Framework {
    words: &["net/http"],
    announce: Some(announce_standard),
    derive: derive_standard,
    ..Framework::new("net/http", LanguageId::Go)
};

pub(super) static CHI: Framework = Framework {
    words: &["github.com/go-chi/chi", "github.com/go-chi/chi/v5"],
    announce: Some(announce_chi),
    derive: derive_chi,
    ..Framework::new("chi", LanguageId::Go)
};

pub(super) static GIN: Framework = Framework {
    words: &["github.com/gin-gonic/gin"],
    announce: Some(|reader, out| GIN_CHAINS.announce_functions(reader, out)),
    derive: derive_gin,
    ..Framework::new("Gin", LanguageId::Go)
};

pub(super) static ECHO: Framework = Framework {
    words: &["github.com/labstack/echo", "github.com/labstack/echo/v4", "github.com/labstack/echo/v5"],
    announce: Some(|reader, out| ECHO_CHAINS.announce_functions(reader, out)),
    derive: derive_echo,
    ..Framework::new("Echo", LanguageId::Go)
};

fn announce_standard(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in STANDARD.calls(reader, &["StripPrefix"]) {
        if let [prefix, wrapped] = call.term.positional()[..] {
            // The prefix that is stripped is the whole of what stands before the inner paths.
            let (path, inner) = (reader.template(prefix), unwrapped(wrapped));
            let (child, _) = STANDARD.place(reader, inner.0);
            out.prefix(&child, Prefix { path, guards: inner.1 });
        }
    }
    STANDARD.announce_functions(reader, out);
}

fn derive_standard(writer: &mut Writer<'_, '_>) {
    let methods = STANDARD.calls(writer, &["Methods"]);
    for call in STANDARD.calls(writer, &["Handle", "HandleFunc"]) {
        let [pattern, handler] = call.term.positional()[..] else { continue };
        let pattern = writer.template(pattern);
        if handler.name() == "StripPrefix" {
            continue;
        }
        let (method, path) = pattern.split_once(' ').unwrap_or((Endpoint::ANY, &pattern));
        // gorilla/mux names its methods afterwards.
        let named = methods.iter().find(|it| it.term.receiver().is_some_and(|route| route.id == call.term.id));
        let named = named.map(|it| Vec::from_iter(it.term.positional().into_iter().map(|it| verb(writer, it))));
        for method in named.unwrap_or_else(|| vec![method.into()]) {
            add_route(writer, &STANDARD, call, &method, path.trim_end_matches("{$}"), handler, &[]);
        }
    }
    for call in writer.calls(&["Get", "Head", "Post", "PostForm", "NewRequest", "NewRequestWithContext"]) {
        let arguments = call.term.positional();
        let (method, url) = match (call.name, &arguments[..]) {
            ("NewRequest", &[method, url, ..]) | ("NewRequestWithContext", &[_, method, url, ..]) => {
                (verb(writer, method), url)
            }
            (name, &[url, ..]) => (name.trim_end_matches("Form").to_owned(), url),
            _ => continue,
        };
        let owners = ["net/http", "net/http.Client", "net/http.DefaultClient", "net/http/httptest"];
        let paths = writer.paths(call.term.file, call.term.id);
        if paths.iter().any(|path| path.rsplit_once('.').is_some_and(|(owner, _)| owners.contains(&owner))) {
            let url = writer.template(url);
            writer.request(call.site, &method, &url);
        }
    }
}

fn announce_chi(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in CHI_CHAINS.calls(reader, &["Mount", "Route", "Group"]) {
        let (Some(parent), Some(&child)) = (call.term.receiver(), call.term.positional().last()) else { continue };
        if !matches!(child.expr(), Expr::Function(_)) {
            let path = if call.name == "Group" { String::new() } else { reader.template(call.term.positional()[0]) };
            CHI_CHAINS.mount(reader, out, parent, &path, child);
        }
    }
    CHI_CHAINS.announce_functions(reader, out);
}

fn derive_chi(writer: &mut Writer<'_, '_>) {
    for call in CHI_CHAINS.calls(writer, &[VERBS, &["Method", "MethodFunc", "Handle", "HandleFunc"]].concat()) {
        let (method, path, handler) = match call.term.positional()[..] {
            [path, handler] if VERBS.contains(&call.name) => (call.name.to_owned(), path, handler),
            [path, handler] => (Endpoint::ANY.to_owned(), path, handler),
            [method, path, handler] => (verb(writer, method), path, handler),
            _ => continue,
        };
        let path = writer.template(path);
        add_route(writer, &CHI_CHAINS, call, &method, &path, handler, &[]);
    }
}

fn derive_gin(writer: &mut Writer<'_, '_>) {
    for call in GIN_CHAINS.calls(writer, &[LOUD_VERBS, &["Handle"]].concat()) {
        let mut arguments = call.term.positional();
        let method = if call.name == "Handle" && !arguments.is_empty() {
            verb(writer, arguments.remove(0))
        } else {
            call.name.into()
        };
        if let [path, ref guards @ .., handler] = arguments[..] {
            let path = writer.template(path);
            add_route(writer, &GIN_CHAINS, call, &method, &path, handler, guards);
        }
    }
}

fn derive_echo(writer: &mut Writer<'_, '_>) {
    for call in ECHO_CHAINS.calls(writer, LOUD_VERBS) {
        if let [path, handler, ref guards @ ..] = call.term.positional()[..] {
            let path = writer.template(path);
            add_route(writer, &ECHO_CHAINS, call, call.name, &path, handler, guards);
        }
    }
}

fn add_route<'a>(
    writer: &mut Writer<'_, 'a>,
    chains: &Chains,
    call: Call<'a>,
    method: &str,
    path: &str,
    handler: Term<'a>,
    guards: &[Term<'a>],
) {
    let owner = call.term.receiver().filter(|&owner| !writer.is(owner, &["net/http"]));
    let (router, prefix) = match owner {
        Some(owner) => chains.place(writer, owner),
        None => (Router::named("net/http"), Prefix::default()),
    };
    let (handler, wrappers) = unwrapped(handler);
    let own = prefix.join(&Prefix { path: path.into(), guards: [names(guards), wrappers].concat() });
    let handler = Handler::of(writer, handler);
    writer.route(call.site, &router, &method.to_ascii_uppercase(), own, &handler);
}

/// The handler within `logged(admin(handler))`, and the names of what wraps it.
fn unwrapped(mut handler: Term<'_>) -> (Term<'_>, Vec<String>) {
    let mut wrappers = Vec::new();
    while let [inner] = handler.positional()[..] {
        wrappers.extend((handler.name() != "HandlerFunc").then(|| handler.name().to_owned()));
        handler = inner;
    }
    (handler, wrappers)
}

/// `"POST"` or `http.MethodPost`.
fn verb<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> String {
    term.name().strip_prefix("Method").map_or_else(|| reader.template(term), str::to_owned)
}
