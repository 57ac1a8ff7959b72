//! What a change does to those who reach it from another root, or over a call that was seen at run time.

use rutter_analysis::Certainty;
use rutter_architecture::{Direction, Services, best_routes};
use rutter_changes::{Compared, Problem};
use rutter_locate::{PathFilter, Symbol};
use rutter_model::DefRef;
use rutter_workspace::Call;
use rutter_workspace::text::shorten;
use schemars::JsonSchema;
use serde::Serialize;

use crate::code::architecture::{System, in_root};

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Client {
    #[serde(flatten)]
    symbol: Symbol,
    /// Present if it lies in another root.
    root: Option<String>,
    depth: u32,
    /// The symbol one hop nearer to the change.
    from: String,
    /// The request that joins the two, or how often the call was observed.
    link: Option<String>,
}

pub(super) fn clients(call: &Call<'_>, system: &System, compared: &Compared<'_>, depth: u32) -> Vec<Client> {
    let in_own_view = |symbol| compared.after.counterpart(symbol, &system.members[0].view);
    let changed: Vec<DefRef> = compared.changes.iter().filter_map(|change| in_own_view(change.new?)).collect();
    let steps = system.walk(call, &changed, Direction::ToCallers, depth).into_iter().filter(|step| step.has_crossed);
    let client = |step: rutter_architecture::Step<'_>| Client {
        symbol: system.symbol(step.node),
        root: system.foreign_root(step.node.project),
        depth: step.depth,
        from: system.symbol(step.from).qualified_name,
        link: step.bridge.map(|bridge| bridge.how.clone()),
    };
    steps.map(client).collect()
}

/// The requests of other roots that reached a route of this one before the change, and reach none now.
pub(super) fn unserved_requests(
    call: &Call<'_>,
    system: &System,
    compared: &Compared<'_>,
    filter: &PathFilter,
) -> Vec<Problem> {
    let before = std::cell::LazyCell::new(|| Services::of(compared.before));
    let mut broken = Vec::new();
    for (at, member) in system.members.iter().enumerate().skip(1).filter(|_| compared.after.is_complete()) {
        for request in member.services.requests.iter().filter(|it| best_routes(it, system.routes()).is_empty()) {
            let routes = before.routes_for(request).into_iter().map(|route| &before.routes[route]);
            let Some(route) = routes.into_iter().find(|it| filter.matches(compared.before.path(it.file))) else {
                continue;
            };
            let source = call.on(&member.project).source(&member.view, request.file);
            let root = system.foreign_root(at).map(|root| root + "/").unwrap_or_default();
            broken.push(Problem {
                certainty: Certainty::Broken,
                file: root + member.view.path(request.file),
                line: request.line,
                within: request.caller.def.get().map(|_| Symbol::of(&member.view, request.caller).qualified_name),
                symbol: format!("{} {}", route.method, route.path),
                reason: format!("no route serves {} {} any more", route.method, route.path),
                text: source.map(|it| shorten(it.line(request.line).trim(), 160).into_owned()).unwrap_or_default(),
                columns: 1..1,
                cause: None,
                is_by_name: false,
            });
        }
    }
    broken
}

impl std::fmt::Display for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let link = self.link.as_ref().map(|link| format!(" [{link}]")).unwrap_or_default();
        write!(f, "{}{} -> {}{link}", self.symbol, in_root(self.root.as_deref()), self.from)
    }
}
