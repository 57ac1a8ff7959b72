//! The routes and requests that frameworks have added to the graph.

use rustc_hash::FxHashMap;
use rutter_analysis::user_of;
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, Endpoint, Expr, FileId, Key, Kind, Outcome, RefId};

use super::{Request, Route, Services};

impl Services {
    pub fn of(view: &View) -> Self {
        let mut routes = Vec::from_iter(files(view, Endpoint::ROUTES).flat_map(|file| routes(view, file)));
        routes.sort_by(|a, b| view.path_order(a.file, b.file).then(a.line.cmp(&b.line)));
        Self { routes, requests: files(view, Endpoint::REQUESTS).flat_map(|file| requests(view, file)).collect() }
    }

    /// Whether any file outside the tests makes a request.
    pub fn has_requests(view: &View) -> bool {
        files(view, Endpoint::REQUESTS).next().is_some()
    }
}

fn files(view: &View, publishing: &str) -> impl Iterator<Item = FileId> {
    view.providers(Key::global(publishing)).into_iter().filter(|&file| !view.is_test(file))
}

fn routes(view: &View, file: FileId) -> impl Iterator<Item = Route> {
    let facts = view.facts(file);
    let mut handlers: FxHashMap<DefId, DefRef> = FxHashMap::default();
    for (reference, outcome) in facts.refs().iter().zip(view.outcomes(file)) {
        if let (Expr::Symbol { .. }, Outcome::Resolved(target, _)) = (facts.expr(reference.expr), outcome) {
            handlers.entry(reference.within).or_insert(target);
        }
    }
    facts.derived_def_ids().filter_map(move |id| {
        let def = Some(facts.def(id)).filter(|def| def.kind() == Kind::Route)?;
        let (name, handler) = (facts.str(def.name), handlers.get(&id).copied());
        let endpoint = Endpoint::parse(name)?;
        let guards = facts.str(def.signature).strip_prefix(name).unwrap_or_default().trim_matches([' ', '[', ']']);
        Some(Route {
            protocol: endpoint.protocol(),
            method: endpoint.method.into(),
            path: endpoint.path.into(),
            framework: facts.str(def.framework).into(),
            guards: guards.split_terminator(", ").map(str::to_owned).collect(),
            file,
            line: def.line,
            handler,
            inline: handler.is_none().then_some(def.start_line..=def.end_line),
        })
    })
}

fn requests(view: &View, file: FileId) -> impl Iterator<Item = Request> {
    let facts = view.facts(file);
    (0..).map(RefId).zip(facts.refs()).filter_map(move |(id, reference)| {
        let Expr::Request(name) = facts.expr(reference.expr) else { return None };
        let endpoint = Endpoint::parse(facts.str(name))?;
        Some(Request {
            protocol: endpoint.protocol(),
            method: endpoint.method.into(),
            path: endpoint.path.into(),
            file,
            line: reference.line,
            caller: user_of(view, Site { file, reference: id }),
        })
    })
}
