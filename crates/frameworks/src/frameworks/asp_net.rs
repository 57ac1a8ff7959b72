//! ASP.NET Core: controllers by attribute and by convention, minimal APIs, and `HttpClient`.
//!
//! Its namespaces are mostly open without a `using`, so a name is its own if it is distinctive and the project has no such name.

use rutter_model::{DefFlags, Endpoint, Expr, Kind, LanguageId};
use rutter_resolve::Symbol;

use crate::announce::{Announcement, Announcements};
use crate::chains::Chains;
use crate::framework::Framework;
use crate::reader::{Reader, Site, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router};
use crate::writer::Writer;

const MAPS: &[&str] = &["MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete", "MapMethods"];
const CHAINS: Chains = Chains {
    paths: &["*MapGroup"],
    types: &["*IEndpointRouteBuilder", "*RouteGroupBuilder"],
    makers: &[],
    groups: &["MapGroup"],
    guards: &[],
};
const CONVENTIONS: &str = "ASP.NET conventions";
const DEFAULT_CONVENTION: &str = "{controller=Home}/{action=Index}/{id?}";

pub(super) static FRAMEWORK: Framework = Framework {
    words: &[
        "AspNetCore",
        "Controller",
        "ControllerBase",
        "ApiController",
        "HttpGet",
        "HttpPost",
        "HttpPut",
        "HttpPatch",
        "HttpDelete",
        "WebApplication",
        "MapGet",
        "MapPost",
        "MapPut",
        "MapPatch",
        "MapDelete",
        "MapMethods",
        "MapGroup",
        "MapControllerRoute",
        "MapDefaultControllerRoute",
    ],
    announce: Some(announce),
    derive,
    ..Framework::new("ASP.NET", LanguageId::CSharp)
};

pub(super) static HTTP_CLIENT: Framework = Framework {
    words: &["HttpClient", "CreateClient"],
    derive: add_requests,
    ..Framework::new("HttpClient", LanguageId::CSharp)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    CHAINS.announce_functions(reader, out);
    for call in reader.every_call().into_iter().filter(|call| !MAPS.contains(&call.name) && call.name != "MapGroup") {
        let Some(group) = call.term.receiver().filter(|&it| CHAINS.is_router(reader, it)) else { continue };
        if reader.target(call.term).is_none() {
            let (parent, prefix) = CHAINS.place(reader, group);
            out.mount(&extension(call.name), &parent, prefix, OwnPrefix::Kept);
        }
    }
    for call in reader.calls(&["MapControllerRoute", "MapDefaultControllerRoute"]) {
        let pattern = reader.option(call.term, "pattern").or_else(|| call.term.positional().get(1).copied());
        let pattern = pattern.map_or_else(|| DEFAULT_CONVENTION.into(), |pattern| reader.template(pattern));
        if pattern.contains("{controller") && pattern.contains("{action") && !pattern.contains("{area") {
            out.add(CONVENTIONS, Announcement { symbol: None, texts: vec![pattern] });
        }
    }
}

/// Nothing describes a group's type, so an extension method of it is found by its name.
fn extension(name: &str) -> Router {
    Router::named(&format!("ASP.NET {name}"))
}

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    for class in home
        .def_ids()
        .filter(|&id| home.def(id).kind() == Kind::Class && !home.def(id).flags.contains(DefFlags::ABSTRACT))
    {
        let class = writer.own(class);
        let is_marked = writer.annotations(class).iter().any(|it| it.name() == "ApiController");
        if is_marked || writer.inherits(class, &["*Controller", "*ControllerBase"]) {
            add_actions(writer, class);
        }
    }
    let requirements = writer.calls(&["RequireAuthorization"]);
    for call in writer.calls(MAPS) {
        let (Some(owner), arguments) = (call.term.receiver(), call.term.positional()) else { continue };
        let (&[path, .., handler], None) = (&arguments[..], writer.target(call.term)) else { continue };
        let (mut router, prefix) = CHAINS.place(writer, owner);
        let function = writer.own(call.site.within);
        if function.has(DefFlags::EXTENSION) && router == Router::of(function) && !writer.is_mounted(&router) {
            router = extension(function.name().text);
        }
        let mut own = prefix.join(&Prefix::new(writer.template(path)));
        let leads_here =
            |last: Term<'_>| std::iter::successors(Some(last), |it| it.receiver()).any(|it| it.id == call.term.id);
        own.guards.extend(requirements.iter().find(|it| leads_here(it.term)).map(|it| it.name.to_owned()));
        let verbs = if call.name == "MapMethods" { writer.strings(arguments[1]) } else { vec![call.name[3..].into()] };
        let handler = Handler::of(writer, handler);
        verbs
            .iter()
            .for_each(|verb| _ = writer.route(call.site, &router, &verb.to_ascii_uppercase(), own.clone(), &handler));
    }
}

fn add_actions<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>) {
    let controller = class.name().text.trim_end_matches("Controller");
    // Both are inherited from a base controller.
    let (mut prefixes, mut on_class) = (Vec::new(), Vec::new());
    for ty in writer.ancestors(class).into_iter().filter_map(|ty| ty.symbol) {
        let attributes = writer.annotations(ty);
        if prefixes.is_empty() {
            prefixes = templates(writer, &attributes, |name| name == "Route");
        }
        on_class.extend(attributes);
    }
    for action in writer.members(class) {
        let (def, attributes) = (action.file.def(action.def), writer.annotations(action));
        let has = |name| attributes.iter().any(|it| it.name() == name);
        let is_action = def.kind() == Kind::Method
            && action.has(DefFlags::PUBLIC)
            && !action.has(DefFlags::STATIC | DefFlags::OVERRIDE);
        if !is_action || has("NonAction") {
            continue;
        }
        let renamed = templates(writer, &attributes, |name| name == "ActionName").pop();
        let name = renamed.unwrap_or_else(|| action.name().text.trim_end_matches("Async").into());
        let guards =
            if has("AllowAnonymous") { Vec::new() } else { guards(writer, &[&on_class[..], &attributes].concat()) };
        for (verb, template) in verbs_and_templates(writer, &attributes) {
            let paths = match template {
                Some(path) if path.starts_with(['/', '~']) || prefixes.is_empty() => vec![path.replace("~/", "/")],
                None if prefixes.is_empty() => by_convention(writer),
                path => prefixes.iter().map(|prefix| format!("{prefix}/{}", path.as_deref().unwrap_or(""))).collect(),
            };
            for path in paths {
                let path = path.replace("[controller]", controller).replace("[action]", &name);
                let site = Site { line: def.start_line, column: 0, within: action.def };
                writer.route(
                    site,
                    &Router::named("ASP.NET"),
                    &verb,
                    Prefix { path, guards: guards.clone() },
                    &action.into(),
                );
            }
        }
    }
}

fn templates<'a>(
    reader: &mut Reader<'_, 'a>,
    attributes: &[Term<'a>],
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<String> {
    let wanted = attributes.iter().filter(|it| is_wanted(it.name()));
    wanted.filter_map(|it| it.positional().first().map(|&first| reader.template(first))).collect()
}

/// A verb with no template of its own goes with each `[Route]`.
fn verbs_and_templates<'a>(reader: &mut Reader<'_, 'a>, attributes: &[Term<'a>]) -> Vec<(String, Option<String>)> {
    let (mut found, mut bare) = (Vec::new(), Vec::new());
    for attribute in attributes {
        let Some(verb) = attribute.name().strip_prefix("Http").map(str::to_ascii_uppercase) else { continue };
        match templates(reader, &[*attribute], |_| true).pop() {
            Some(template) => found.push((verb, Some(template))),
            None => bare.push(verb),
        }
    }
    let mut routes = Vec::from_iter(templates(reader, attributes, |name| name == "Route").into_iter().map(Some));
    if routes.is_empty() && (found.is_empty() || !bare.is_empty()) {
        routes.push(None);
    }
    if bare.is_empty() {
        bare.push(Endpoint::ANY.into());
    }
    found.extend(routes.iter().flat_map(|route| bare.iter().map(move |verb| (verb.clone(), route.clone()))));
    found
}

/// Each pattern that the application maps, without the parts that may be left off its end.
fn by_convention(writer: &mut Writer<'_, '_>) -> Vec<String> {
    let part = |part: &str| match part {
        _ if part.starts_with("{controller") => "[controller]".to_owned(),
        _ if part.starts_with("{action") => "[action]".to_owned(),
        _ if part.ends_with("?}") => String::new(),
        _ => part.to_owned(),
    };
    let patterns = writer.announced(CONVENTIONS).into_iter().flat_map(|it| it.texts);
    patterns.map(|pattern| Vec::from_iter(pattern.split('/').map(part)).join("/")).collect()
}

pub(super) fn guards<'a>(reader: &mut Reader<'_, 'a>, attributes: &[Term<'a>]) -> Vec<String> {
    let guard = |attribute: &Term<'a>| {
        let rules = attribute.arguments().into_iter().filter_map(|rule| reader.string(rule));
        Some(Vec::from_iter(rules).join(" ").replace(", ", ","))
            .filter(|it| !it.is_empty())
            .map_or_else(|| "Authorize".to_owned(), |rules| format!("Authorize({rules})"))
    };
    attributes.iter().filter(|it| it.name() == "Authorize").map(guard).collect()
}

/// An address with no leading slash goes on from the client's base.
fn add_requests(writer: &mut Writer<'_, '_>) {
    for call in writer.every_call() {
        let verb = ["Get", "Post", "Put", "Patch", "Delete"].into_iter().find(|verb| call.name.starts_with(verb));
        let (Some(verb), Some(client), Some(&url)) = (verb, call.term.receiver(), call.term.positional().first())
        else {
            continue;
        };
        let made = writer.follow(client);
        let is_client = matches!(made.expr(), Expr::Call { .. }) && made.name() == "CreateClient"
            || writer.types(client.file, client.id).iter().any(|ty| ty.path.ends_with("HttpClient"));
        if is_client && call.name.ends_with("Async") {
            let url = writer.template(url);
            let is_relative = !url.starts_with(['/', '{']) && !url.contains("://");
            writer.request(call.site, verb, &if is_relative { format!("{}/{url}", Endpoint::UNKNOWN) } else { url });
        }
    }
}
