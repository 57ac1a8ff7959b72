//! gRPC: the methods of a service are routes, and a stub's calls are requests.
//!
//! Where the project has a service's `.proto` file, that says what its methods are. A client often has none.

use heck::ToUpperCamelCase;
use rutter_model::{DefFlags, DefId, Endpoint, Kind, ParamFlags};

use super::SERVICES;
use crate::announce::{Announcement, Announcements};
use crate::conventions::{is_test, start_of};
use crate::framework::Framework;
use crate::reader::{Call, Reader};
use crate::writer::Writer;

/// What generators put around a service's name for the type that a server extends. Only the first three prove it gRPC's.
const SERVERS: &[(&str, &str)] = &[
    ("", "Servicer"),
    ("Unimplemented", "Server"),
    ("", "ImplBase"),
    ("", "CoroutineImplBase"),
    ("Register", "Server"),
    ("I", "Server"),
    ("", "Server"),
    ("", "Base"),
];
const CLIENTS: &[(&str, &str)] = &[
    ("New", "Client"),
    ("", "Client"),
    ("", "BlockingStub"),
    ("", "FutureStub"),
    ("", "CoroutineStub"),
    ("", "Stub"),
    ("", "Grpc"),
];
const GENERATED: &[&str] = &[".pb.", "_pb2", "_pb.", "_grpc.", "Grpc.", "/generated/"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["addService"],
    endings: &["Servicer", "Server", "Base", "Client", "Stub", "Grpc"],
    paths: Some(|path| path.ends_with(".proto")),
    announce: Some(announce),
    derive,
    ..Framework::across("gRPC", SERVICES)
};

/// Its texts are the methods.
fn topic(service: &str) -> String {
    format!("gRPC service {service}")
}

fn is_generated(path: &str) -> bool {
    GENERATED.iter().any(|mark| path.contains(mark))
}

/// The services that a generated name may be of.
fn services<'n>(name: &'n str, forms: &'static [(&str, &str)]) -> impl Iterator<Item = &'n str> {
    let inner = forms.iter().filter_map(|(start, end)| name.strip_prefix(start)?.strip_suffix(end));
    inner.filter(|it| it.starts_with(char::is_uppercase) && it.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// A method as a `.proto` file usually spells it.
fn spelled(method: &str) -> String {
    let method = method.trim_end_matches("Async");
    if method.starts_with(char::is_uppercase) { method.into() } else { method.to_upper_camel_case() }
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let home = reader.home();
    for service in
        home.def_ids().filter(|&id| home.path().ends_with(".proto") && home.def(id).kind() == Kind::Interface)
    {
        let methods = home.defs().iter().filter(|def| def.parent == service).map(|def| home.str(def.name).to_owned());
        out.add(&topic(home.str(home.def(service).name)), Announcement { symbol: None, texts: methods.collect() });
    }
}

/// `Service/Method` for each method of the declared services that the home file names in one of these forms.
fn declared(writer: &mut Writer<'_, '_>, forms: &'static [(&str, &str)], more: &[&str]) -> Vec<String> {
    let mut named =
        Vec::from_iter(writer.home().strings().flat_map(|text| services(text, forms)).chain(more.iter().copied()));
    named.sort_unstable();
    named.dedup();
    let mut paths = Vec::new();
    for service in named {
        let methods = writer.announced(&topic(service)).into_iter().flat_map(|it| it.texts);
        paths.extend(methods.map(|method| format!("{service}/{method}")));
    }
    paths
}

fn find(paths: &[String], name: &str) -> Option<String> {
    let ending = format!("/{}", name.trim_end_matches("Async").replace('_', "").to_lowercase());
    paths.iter().find(|path| path.to_lowercase().ends_with(&ending)).cloned()
}

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    if home.path().ends_with(".proto") || is_generated(home.path()) {
        return;
    }
    if !is_test(home.path()) {
        routes(writer);
    }
    let declared = declared(writer, CLIENTS, &[]);
    let may_be_undeclared = home.strings().any(is_of_protocol);
    for call in writer.calls_if(|name| may_be_undeclared || !declared.is_empty() && find(&declared, name).is_some()) {
        let path = match find(&declared, call.name) {
            // A namesake of the project's own, such as a wrapper, is an ordinary call.
            Some(path) => writer.target(call.term).is_none_or(|it| is_generated(it.file.path())).then_some(path),
            None => undeclared(writer, call),
        };
        path.into_iter().for_each(|path| writer.ask(call.site, Endpoint { method: Endpoint::RPC, path: &path }));
    }
}

fn routes(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    // Node's servers are given `Stock.service`.
    let added = writer.calls(&["addService"]).into_iter().filter_map(|call| call.term.positional().first()?.receiver());
    let declared = declared(writer, SERVERS, &Vec::from_iter(added.map(|service| service.name())));
    let extended = home.strings().find_map(|text| services(text, &SERVERS[..3]).next()).filter(|_| declared.is_empty());
    for id in home.def_ids().take_while(|_| !declared.is_empty() || extended.is_some()) {
        let (def, handler) = (home.def(id), writer.own(id));
        let path = match extended {
            _ if !def.kind().is_callable() || def.flags.contains(DefFlags::ABSTRACT) => None,
            Some(service) => {
                has_form_of_handler(writer, id).then(|| format!("{service}/{}", spelled(handler.name().text)))
            }
            None => find(&declared, handler.name().text),
        };
        if let Some(path) = path {
            writer.endpoint(start_of(handler), Endpoint { method: Endpoint::RPC, path: &path }, &[], &handler.into());
        }
    }
}

/// It takes a request, and a context or a stream.
fn has_form_of_handler(reader: &mut Reader<'_, '_>, id: DefId) -> bool {
    let method = reader.own(id);
    let params = reader.params(method).iter().filter(|param| !param.flags.contains(ParamFlags::RECEIVER));
    let is_open = method.has(DefFlags::OVERRIDE) || method.name().text.starts_with(char::is_uppercase);
    params.count() == 2
        && is_open
        && !method.file.owner_name(id).is_empty()
        && method.name().text != method.file.owner_name(id)
}

/// Whether the path of a module or a package says that it was generated from a `.proto` file.
fn is_of_protocol(path: &str) -> bool {
    let is_mark =
        |word: &str| word.ends_with("pb") || word.ends_with("Grpc") || matches!(word, "pb2" | "proto" | "genproto");
    !path.contains(' ') && path.split(['.', '/', '_']).any(is_mark)
}

/// The method that a call asks for, by the name of its stub alone.
fn undeclared<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>) -> Option<String> {
    let is_plumbing = |name: &str| name.starts_with("new") || name.starts_with("with");
    call.term.receiver().filter(|_| !is_plumbing(call.name))?;
    let stub = match writer.target(call.term) {
        Some(method) => is_generated(method.file.path()).then(|| method.file.owner_name(method.def).to_owned()),
        None => {
            let path = writer.paths(call.term.file, call.term.id).into_iter().find(|path| is_of_protocol(path))?;
            // Java's stubs are made by `StockGrpc.newBlockingStub()`.
            let mut owners = path.rsplit('.').skip(1).map(|owner| owner.trim_end_matches("()"));
            owners.find(|owner| !is_plumbing(owner)).map(str::to_owned)
        }
    }?;
    let service = services(&stub, CLIENTS).next()?;
    writer.announced(&topic(service)).is_empty().then(|| format!("{service}/{}", spelled(call.name)))
}
