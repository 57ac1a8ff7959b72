//! Spring: controllers, Feign and the other clients, listeners and events, and the repositories of Spring Data.

use rutter_model::{Endpoint, Expr, LanguageId};
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::{Handler, Prefix, Router, normalised};
use crate::writer::Writer;

const SPRING: &[&str] = &["org.springframework.*"];
const MAPPINGS: &[&str] =
    &["RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping"];
const GUARDS: &[&str] = &["PreAuthorize", "Secured", "RolesAllowed"];
const VERBS: &[&str] = &["get", "post", "put", "patch", "delete"];

const STUBS: &str = "
interface _SpringRepository<T> {
    fun save(entity: T): T
    fun saveAndFlush(entity: T): T
    fun saveAll(entities: Any): List<T>
    fun findById(id: Any): Optional<T>
    fun findByIdOrNull(id: Any): T
    fun getReferenceById(id: Any): T
    fun findAll(vararg any: Any): List<T>
    fun findAllById(ids: Any): List<T>
}";

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["springframework"],
    stubs: STUBS,
    announce: Some(announce),
    derive,
    ..Framework::new("Spring", LanguageId::Java)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for annotation in reader.decorated(&["EventListener", "TransactionalEventListener"]) {
        let listener = reader.own(annotation.site.within);
        let Some(param) = reader.params(listener).first().filter(|_| reader.is(annotation.term, SPRING)) else {
            continue;
        };
        if let Some(event) = reader.types(listener.file, param.value).first().and_then(|own| own.symbol) {
            out.add(&event_topic(event), Announcement::of(listener));
        }
    }
}

fn event_topic(event: Symbol<'_>) -> String {
    format!("Spring event {}", Address::from(event))
}

fn derive(writer: &mut Writer<'_, '_>) {
    for mapping in writer.decorated(MAPPINGS) {
        let method = writer.own(mapping.site.within);
        if method.row().is_some_and(|def| def.kind().is_callable()) && writer.is(mapping.term, SPRING) {
            add_mapping(writer, mapping, method);
        }
    }
    for listener in writer.decorated(&["KafkaListener", "RabbitListener", "JmsListener"]) {
        let named = ["topics", "queues", "destination"].into_iter().find_map(|name| writer.option(listener.term, name));
        let Some(topics) = named.filter(|_| writer.is(listener.term, SPRING)) else { continue };
        for topic in writer.strings(topics) {
            let handler = Handler::from(writer.own(listener.site.within));
            writer.endpoint(listener.site, Endpoint { method: Endpoint::TOPIC, path: &topic }, &[], &handler);
        }
    }
    for call in writer.calls(&["publishEvent"]) {
        let Some(event) = call.term.positional().pop().filter(|_| writer.is(call.term, SPRING)) else { continue };
        for ty in writer.types(event.file, event.id).into_iter().filter_map(|ty| ty.symbol) {
            let listeners = writer.announced(&event_topic(ty)).into_iter().filter_map(|it| it.symbol);
            listeners.for_each(|listener| writer.runs(call.site, listener));
        }
    }
    add_requests(writer);
    add_repositories(writer);
}

/// A route of a controller, or a request of a Feign client.
fn add_mapping<'a>(writer: &mut Writer<'_, 'a>, mapping: Call<'a>, method: Symbol<'a>) {
    let owner = writer.own(method.file.def(method.def).parent);
    let (on_owner, on_method) = (writer.annotations(owner), writer.annotations(method));
    let named = |name| on_owner.iter().copied().find(|it| it.name() == name);
    let client = named("FeignClient");
    let base = client.and_then(|client| writer.option(client, "path")).map(|path| writer.template(path));
    let prefixes = named("RequestMapping").map_or_else(|| vec![String::new()], |it| paths(writer, it));
    let mut guards = Vec::new();
    for guard in on_owner.iter().chain(&on_method).filter(|it| GUARDS.contains(&it.name())) {
        let rule = writer.argument(*guard, 0, "value").map(|rule| writer.strings(rule).join(" ")).unwrap_or_default();
        guards.push(format!("{}({})", guard.name(), rule.replace(", ", ",")));
    }
    let verbs = match (mapping.name, writer.option(mapping.term, "method")) {
        ("RequestMapping", Some(verbs)) => writer.items(verbs).into_iter().map(Term::name).collect(),
        ("RequestMapping", None) => vec![if client.is_some() { "GET" } else { Endpoint::ANY }],
        (name, _) => vec![name.trim_end_matches("Mapping")],
    };
    let own = paths(writer, mapping.term);
    for path in prefixes.iter().flat_map(|prefix| own.iter().map(move |path| format!("{prefix}/{path}"))) {
        for verb in verbs.iter().map(|verb| verb.to_ascii_uppercase()) {
            if client.is_some() {
                writer.request(mapping.site, &verb, &normalised(&format!("{}/{path}", base.as_deref().unwrap_or(""))));
            } else {
                let own = Prefix { path: path.clone(), guards: guards.clone() };
                writer.route(mapping.site, &Router::named("Spring"), &verb, own, &method.into());
            }
        }
    }
}

fn paths<'a>(reader: &mut Reader<'_, 'a>, mapping: Term<'a>) -> Vec<String> {
    let Some(given) = reader.argument(mapping, 0, "value").or_else(|| reader.option(mapping, "path")) else {
        return vec![String::new()];
    };
    reader.items(given).into_iter().map(|path| reader.template(path)).collect()
}

/// Those of MockMvc, `RestTemplate`, `WebClient` and `RestClient`.
fn add_requests(writer: &mut Writer<'_, '_>) {
    let templates = ["getForObject", "getForEntity", "postForObject", "postForEntity", "patchForObject", "exchange"];
    for call in writer.calls(&[VERBS, &templates, &["uri"]].concat()) {
        let arguments = call.term.positional();
        let verb = match call.name {
            "uri" => call.term.receiver().filter(|it| matches!(it.expr(), Expr::Call { .. })).map_or("", Term::name),
            "exchange" => arguments.get(1).map_or("", |method| method.name()),
            name => name.split("For").next().unwrap_or(name),
        };
        let clients = ["MockMvc", "RestTemplate", "RestOperations", "WebClient", "WebTestClient", "RestClient"];
        let is_client =
            |path: &String| path.starts_with("org.springframework.") && clients.iter().any(|it| path.contains(it));
        if let Some(&url) = arguments.first().filter(|_| VERBS.contains(&&*verb.to_ascii_lowercase()))
            && writer.paths(call.term.file, call.term.id).iter().any(is_client)
        {
            let url = writer.template(url);
            writer.request(call.site, verb, &url);
        }
    }
}

fn add_repositories(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    for scope in home.scopes().iter().filter(|scope| scope.def.get().is_some()) {
        for written in home.list(scope.supers) {
            let Expr::Apply { base, args } = home.expr(written) else { continue };
            let Some(entity) = home.list(args).first() else { continue };
            let is_repository = |path: &str| {
                path.starts_with("org.springframework.data.")
                    && path.ends_with("Repository")
                    && !path.contains("Reactive")
            };
            if writer.paths(home, base).iter().any(|path| is_repository(path)) {
                let stub = writer.stub("_SpringRepository", &[entity]);
                writer.inherit(home.def(scope.def).scope, stub);
            }
        }
    }
}
