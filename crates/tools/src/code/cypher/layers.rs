//! What can be queried beside the code. Each layer is loaded only for a query that can touch it.

use rutter_architecture::Target;
use rutter_cypher::{EdgeType, Extras, Label, Layer, Node};
use rutter_graph::View;
use rutter_workspace::{Call, Result};
use serde_json::{Value, json};

use super::documents;
use crate::code::architecture;

type Loader = fn(&Call<'_>, &View, &mut Extras) -> Result<()>;

const LAYERS: &[(Layer, Loader)] =
    &[(ROUTES, routes), (documents::LAYER, documents::load), (RESOURCES, resources), (HISTORY, changed_together)];

const ROUTES: Layer = Layer {
    labels: &[Label::new(
        "Route",
        "HTTP route, gRPC method or topic, named by its path {method, protocol, framework, guards}",
    )],
    edge_types: &[
        EdgeType::new("HANDLES", "handler to Route"),
        EdgeType::new("HTTP_CALLS", "client code to Route {line, count}"),
    ],
    properties: &["path", "method", "protocol", "framework", "guards"],
};

const RESOURCES: Layer = Layer {
    labels: &[Label::new("Resource", "Dockerfile, Compose service or Kubernetes object {kind}")],
    edge_types: &[EdgeType::new("DEPENDS_ON", "")],
    properties: &["relation"],
};

const HISTORY: Layer = Layer {
    labels: &[],
    edge_types: &[EdgeType::weak("CHANGES_WITH", "two Files that recent commits share; give it no direction {count}")],
    properties: &[],
};

pub(super) fn declared() -> Vec<&'static Layer> {
    LAYERS.iter().map(|(layer, _)| layer).collect()
}

pub(super) fn load(call: &Call<'_>, view: &View, is_wanted: impl Fn(&Layer) -> bool) -> Result<Extras> {
    let mut extras = Extras::masking(rutter_secrets::mask);
    LAYERS.iter().filter(|(layer, _)| is_wanted(layer)).try_for_each(|(_, load)| load(call, view, &mut extras))?;
    Ok(extras)
}

fn routes(call: &Call<'_>, view: &View, extras: &mut Extras) -> Result<()> {
    let services = architecture::services(call, view)?;
    let mut nodes = Vec::new();
    for route in &services.routes {
        let properties = json!({
                   "name": route.path,
                   "path": route.path,
                   "file": view.path(route.file),
                   "line": route.line,
                   "method": route.method,
                   "protocol": route.protocol.as_str(),
                   "framework": route.framework,
        "guards": route.guards,
               });
        let node = extras.add_node("Route", properties);
        if let Some(handler) = route.handler {
            extras.add_edge(handler, "HANDLES", node, Value::Null);
        }
        nodes.push(node);
    }
    let mut sites: Vec<(Node, Node, u32)> = Vec::new();
    for request in &services.requests {
        view.stop().check();
        let reached = services.routes_for(request).into_iter();
        sites.extend(reached.map(|route| (request.caller.into(), nodes[route], request.line)));
    }
    sites.sort_unstable();
    for same in sites.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (caller, route, line) = same[0];
        extras.add_edge(caller, "HTTP_CALLS", route, json!({"line": line, "count": same.len()}));
    }
    Ok(())
}

fn resources(call: &Call<'_>, view: &View, extras: &mut Extras) -> Result<()> {
    let infrastructure = architecture::infrastructure(call, view)?;
    let mut nodes = Vec::new();
    for it in &infrastructure.resources {
        let properties = json!({"name": it.name, "kind": it.kind, "file": view.path(it.file), "line": it.line});
        nodes.push(extras.add_node("Resource", properties));
    }
    for reference in &infrastructure.references {
        let to = match reference.to {
            Target::Resource(resource) => nodes[resource],
            Target::File(file) => file.into(),
        };
        extras.add_edge(nodes[reference.from], "DEPENDS_ON", to, json!({"relation": reference.relation}));
    }
    Ok(())
}

fn changed_together(call: &Call<'_>, view: &View, extras: &mut Extras) -> Result<()> {
    for pair in rutter_changes::changed_together(call, view)? {
        extras.add_edge(pair.a, "CHANGES_WITH", pair.b, json!({"count": pair.commits}));
    }
    Ok(())
}
