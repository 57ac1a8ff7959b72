//! gRPC: the services that `.proto` files declare, and the code that serves and calls their methods.

use rutter_analysis::user_of;
use rutter_graph::{FileKind, Site, View};
use rutter_model::{DefFlags, DefRef, FileId, RefId, Role};

use super::{Protocol, Request, Route, Services};
use crate::Reader;
use crate::tokens::{Sort, tokenise};

const RPC: &str = "RPC";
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

pub fn contracts(view: &View, read: Reader<'_>) -> Vec<Contract> {
    let mut found: Vec<Contract> = Vec::new();
    for text in view.files().filter(|&file| view.path(file).ends_with(".proto")).filter_map(read) {
        let tokens = tokenise("proto", &text);
        for run in tokens.windows(3).filter(|run| run[1].sort == Sort::Word) {
            if run[0].is("service") && run[2].is("{") {
                found.push(Contract { service: run[1].text.into(), methods: Vec::new() });
            } else if let Some(contract) = found.last_mut().filter(|_| run[0].is("rpc") && run[2].is("(")) {
                contract.methods.push(run[1].text.into());
            }
        }
    }
    found
}

impl Contract {
    pub(super) fn find_uses(&self, view: &View, read: Reader<'_>, services: &mut Services) {
        // The index knows `NewOrderServiceClient` by its parts, and not by `OrderService`.
        let second_part = self.service.char_indices().skip(1).find(|(_, c)| c.is_uppercase());
        let first_part = &self.service[..second_part.map_or(self.service.len(), |(at, _)| at)];
        for file in rutter_search::files_with_any(view, &[first_part, &self.service]) {
            let is_generated = GENERATED.iter().any(|mark| view.path(file).contains(mark));
            if view.kind(file) != FileKind::Source || view.is_test(file) || is_generated {
                continue;
            }
            let text = read(file).unwrap_or_default();
            let names =
                |endings: &[&str]| endings.iter().any(|ending| text.contains(&format!("{}{ending}", self.service)));
            if names(SERVERS) {
                services.routes.extend(self.routes(view, file));
            }
            if names(CLIENTS) {
                services.requests.extend(self.requests(view, file));
            }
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
                method: RPC.into(),
                path: self.path(facts.str(def.name)).filter(|_| has_body)?,
                framework: "gRPC",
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
        let request = |(reference, found): (RefId, &rutter_model::Ref)| {
            let (path, site) = (self.path(facts.str(found.name))?, Site { file, reference });
            // A namesake of the project's own, such as a wrapper, is an ordinary call.
            let is_own = matches!(view.outcome(site), rutter_model::Outcome::Resolved(target, _)
                if !GENERATED.iter().any(|mark| view.path(target.file).contains(mark)));
            let (method, line, caller) = (RPC.into(), found.line, user_of(view, site));
            (!is_own).then_some(Request { protocol: Protocol::Grpc, method, path, file, line, caller })
        };
        (0..).map(RefId).zip(facts.refs).filter(|(_, it)| it.role() == Role::Call).filter_map(request).collect()
    }
}
