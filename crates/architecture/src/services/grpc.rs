//! gRPC: the services that `.proto` files declare, and the code that serves and calls their methods.

use rutter_analysis::user_of;
use rutter_graph::{FileKind, Site, View};
use rutter_model::{DefFlags, DefRef, Endpoint, Facts, FileId, Kind, RefId, Role};

use super::{Protocol, Request, Route, Services, target_of};
use crate::Reader;

/// What generators add to a service's name for the type that a server extends, and for a client.
const SERVERS: &[&str] = &["Servicer", "Server", "ImplBase", "CoroutineImplBase", "Base", ".service"];
const CLIENTS: &[&str] = &["Stub", "BlockingStub", "FutureStub", "CoroutineStub", "Client", "Grpc.new"];
const GENERATED: &[&str] = &[".pb.", "_pb2", "_pb.", "_grpc.", "Grpc.", "/generated/"];

/// One service of a `.proto` file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contract {
    service: String,
    methods: Vec<String>,
}

/// Which ends of a service a file names.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    serves: bool,
    pub(super) calls: bool,
}

/// The services in the facts of a `.proto` file.
pub(super) fn contracts(facts: Facts<'_>) -> Vec<Contract> {
    let mut found: Vec<Contract> = Vec::new();
    for def in facts.defs() {
        let name = facts.str(def.name).to_owned();
        if def.kind() == Kind::Interface {
            found.push(Contract { service: name, methods: Vec::new() });
        } else if let Some(contract) = found.last_mut().filter(|_| def.kind().is_callable()) {
            contract.methods.push(name);
        }
    }
    found
}

impl Contract {
    /// The index knows `NewOrderServiceClient` by its parts, and not by `OrderService`.
    pub(super) fn words(&self) -> [&str; 2] {
        let second_part = self.service.char_indices().skip(1).find(|(_, c)| c.is_uppercase());
        [&self.service[..second_part.map_or(self.service.len(), |(at, _)| at)], &self.service]
    }

    pub(super) fn sides(&self, view: &View, read: Reader<'_>, file: FileId) -> Option<Sides> {
        if view.kind(file) != FileKind::Source || view.is_test(file) || is_generated(view, file) {
            return None;
        }
        let text = read(file)?;
        let names = |endings: &[&str]| endings.iter().any(|ending| text.contains(&format!("{}{ending}", self.service)));
        Some(Sides { serves: names(SERVERS), calls: names(CLIENTS) }).filter(|sides| sides.serves || sides.calls)
    }

    pub(super) fn add_uses(&self, view: &View, file: FileId, sides: Sides, services: &mut Services) {
        if sides.serves {
            services.routes.extend(self.routes(view, file));
        }
        if sides.calls {
            services.requests.extend(self.requests(view, file));
        }
    }

    /// `Service/Method` for a name in any language's spelling.
    fn path(&self, name: &str) -> Option<String> {
        let name = name.trim_end_matches("Async").replace('_', "");
        let method = self.methods.iter().find(|method| method.eq_ignore_ascii_case(&name))?;
        Some(format!("{}/{method}", self.service))
    }

    fn routes(&self, view: &View, file: FileId) -> Vec<Route> {
        let facts = view.facts(file);
        let route = |id| {
            let def = facts.def(id);
            let has_body = def.kind().is_callable() && !def.flags.intersects(DefFlags::ABSTRACT | DefFlags::TEST);
            Some(Route {
                protocol: Protocol::Grpc,
                method: Endpoint::RPC.into(),
                path: self.path(facts.str(def.name)).filter(|_| has_body)?,
                framework: "gRPC".into(),
                guards: Vec::new(),
                file,
                line: def.line,
                handler: Some(DefRef { file, def: id }),
                inline: None,
            })
        };
        facts.def_ids().filter_map(route).collect()
    }

    fn requests(&self, view: &View, file: FileId) -> Vec<Request> {
        let facts = view.facts(file);
        let request = |(reference, found): (RefId, rutter_model::Ref)| {
            let (path, site) = (self.path(facts.str(found.name))?, Site { file, reference });
            // A namesake of the project's own, such as a wrapper, is an ordinary call.
            let is_own = target_of(view, site).is_some_and(|target| !is_generated(view, target.file));
            let (method, line, caller) = (Endpoint::RPC.into(), found.line, user_of(view, site));
            (!is_own).then_some(Request { protocol: Protocol::Grpc, method, path, file, line, caller })
        };
        (0..).map(RefId).zip(facts.refs()).filter(|(_, it)| it.role() == Role::Call).filter_map(request).collect()
    }
}

fn is_generated(view: &View, file: FileId) -> bool {
    GENERATED.iter().any(|mark| view.path(file).contains(mark))
}
