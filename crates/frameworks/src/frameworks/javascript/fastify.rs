//! Fastify: routes on an instance, and in the plugins that it registers.

use rutter_model::{CompoundKind, Endpoint, Expr, LanguageId};

use super::{
    depends_on, entry, flattened, function, guard, handler, is_a, is_call, parameter, router_of_function,
    router_of_scope, start_of_chain,
};
use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::{Reader, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router, VERBS};
use crate::writer::Writer;

const MAKERS: &[&str] = &["fastify", "fastify.fastify", "fastify.Fastify"];
const INSTANCES: &[&str] = &["fastify()*", "fastify.fastify()*", "fastify.Fastify()*", "fastify.FastifyInstance"];
const WRAPPERS: &[&str] = &["fastify-plugin", "fastify-plugin.fastifyPlugin"];
/// Those that run before a handler.
const HOOKS: [&str; 3] = ["onRequest", "preValidation", "preHandler"];

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &[
        "fastify-plugin",
        "register",
        "route",
        "addHook",
        "get",
        "post",
        "put",
        "patch",
        "delete",
        "head",
        "options",
        "all",
    ],
    announce: Some(announce),
    derive,
    ..Framework::new("Fastify", LanguageId::JavaScript)
};

fn unchained(term: Term<'_>) -> Term<'_> {
    let is_link = |name: &str| matches!(name, "all" | "route" | "register" | "addHook" | "withTypeProvider");
    start_of_chain(term, |name| VERBS.contains(&name) || is_link(name))
}

/// The instance that a call is made on, and whether that is proven. If not, it is the first parameter of a function.
fn instance<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<(Term<'a>, Router, bool)> {
    let mut term = unchained(call.receiver()?);
    if parameter(term).is_none() {
        // `const typed = app.withTypeProvider()` is the same instance.
        let made = reader.follow(term);
        term = if made.file == term.file && made.name() == "withTypeProvider" { unchained(made) } else { term };
    }
    let is_proven = is_a(reader, term, if is_call(term) { MAKERS } else { INSTANCES });
    match parameter(term) {
        Some((scope, index)) => {
            (is_proven || index == 0).then(|| (term, router_of_scope(FRAMEWORK.name, term.file, scope), is_proven))
        }
        None => is_proven.then(|| (term, Router::held_by(reader, term), true)),
    }
}

/// The function that a term registers, and whether `fastify-plugin` wraps it, for which no prefix counts.
fn plugin<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<(Router, bool)> {
    let made = reader.follow(term);
    let is_wrapped = is_call(made) && reader.is(made, WRAPPERS);
    let inner = if is_wrapped { *made.arguments().first()? } else { made };
    match inner.expr() {
        Expr::Function(scope) if inner.file == reader.home() => {
            Some((router_of_scope(FRAMEWORK.name, inner.file, scope), is_wrapped))
        }
        Expr::Function(_) => {
            Some((router_of_function(FRAMEWORK.name, reader.origin(term.file, term.id).variable?), is_wrapped))
        }
        _ => Some((router_of_function(FRAMEWORK.name, function(reader, inner)?), is_wrapped)),
    }
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    // Other files know a wrapped closure by the variable that holds it.
    let home = reader.home();
    for call in if home.strings().any(|text| text == WRAPPERS[0]) { reader.every_call() } else { Vec::new() } {
        if let Some(Expr::Function(scope)) = call.term.arguments().first().map(|first| first.expr())
            && call.site.within.get().is_some()
            && reader.is(call.term, WRAPPERS)
        {
            let holder = router_of_function(FRAMEWORK.name, reader.own(call.site.within));
            out.mount(&router_of_scope(FRAMEWORK.name, home, scope), &holder, Prefix::default(), OwnPrefix::Kept);
        }
    }
    for call in reader.calls(&["register", "addHook"]) {
        let arguments = call.term.arguments();
        let (Some(&first), Some((_, on, is_proven))) = (arguments.first(), instance(reader, call.term)) else {
            continue;
        };
        if !is_proven && !reader.home().strings().any(|text| text == "fastify") && !depends_on(reader, "fastify") {
            continue;
        }
        if call.name == "addHook" {
            let hook = arguments.get(1).filter(|_| reader.string(first).is_some_and(|name| HOOKS.contains(&&*name)));
            if let Some(name) = hook.and_then(|&hook| guard(reader, hook)) {
                out.prefix(&on, Prefix { path: String::new(), guards: vec![name] });
            }
        } else if let Some((child, is_wrapped)) = plugin(reader, first) {
            let prefix = arguments.get(1).and_then(|&options| entry(reader, options, "prefix")).filter(|_| !is_wrapped);
            let prefix = prefix.map(|prefix| reader.template(prefix)).unwrap_or_default();
            out.mount(&child, &on, Prefix::new(prefix), OwnPrefix::Kept);
        }
    }
}

fn derive<'a>(writer: &mut Writer<'_, 'a>) {
    for call in writer.calls(&[VERBS, &["all", "route"]].concat()) {
        let arguments = call.term.arguments();
        if arguments.len() < 2 && call.name != "route" {
            continue;
        }
        let Some((term, on, is_proven)) = instance(writer, call.term) else { continue };
        let is_loose = parameter(term).is_some() && !writer.is_mounted(&on);
        if !is_proven && is_loose && !(term.name() == "fastify" && depends_on(writer, "fastify")) {
            continue;
        }
        let options = arguments.iter().copied().find(|&it| writer.follow(it).parts(CompoundKind::Map).is_some());
        let field = |reader: &mut Reader<'_, 'a>, key: &str| entry(reader, options?, key);
        let (methods, path) = match call.name {
            "route" => {
                let methods = field(writer, "method").map(|methods| writer.strings(methods));
                (methods.unwrap_or_default(), field(writer, "url").or_else(|| field(writer, "path")))
            }
            "all" => (vec![Endpoint::ANY.into()], arguments.first().copied()),
            verb => (vec![verb.into()], arguments.first().copied()),
        };
        let Some(path) = path.map(|path| writer.template(path)) else { continue };
        let last = field(writer, "handler").or_else(|| arguments.last().copied().filter(|_| call.name != "route"));
        let served_by = last.map_or(Handler::Unknown, |last| handler(writer, last));
        let hooks = Vec::from_iter(HOOKS.iter().filter_map(|hook| field(writer, hook)));
        let guards = flattened(writer, hooks, 0).into_iter().filter_map(|hook| guard(writer, hook)).collect();
        let own = Prefix::new(if is_loose { Endpoint::UNKNOWN } else { "" }).join(&Prefix { path, guards });
        for method in methods {
            writer.route(call.site, &on, &method.to_ascii_uppercase(), own.clone(), &served_by);
        }
    }
}
