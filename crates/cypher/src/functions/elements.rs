//! Functions of nodes, edges and paths.

use super::Function;
use crate::Result;
use crate::graph::{Edge, Node};
use crate::run::Run;
use crate::value::Value;

pub(super) const ALL: &[Function] = &[
    Function::unary("id", |_, args| Ok(Value::Int(node(&args[0])?.id()))),
    Function::unary("labels", |run, args| {
        Value::list(run.graph.label_names(node(&args[0])?).map(Value::from), &run.meter)
    }),
    Function::unary("type", |run, args| Ok(run.graph.type_name(edge(&args[0])?).into())),
    Function::unary("startNode", |_, args| Ok(Value::Node(edge(&args[0])?.from))),
    Function::unary("endNode", |_, args| Ok(Value::Node(edge(&args[0])?.to))),
    Function::unary("nodes", |run, args| every_other(run, &args[0], 0)),
    Function::unary("relationships", |run, args| every_other(run, &args[0], 1)),
    Function::unary("properties", |run, args| properties(run, &args[0])),
    Function::unary("keys", |run, args| match properties(run, &args[0])? {
        Value::Map(entries) => Value::list(entries.iter().step_by(2).cloned(), &run.meter),
        other => Ok(other),
    }),
];

fn node(value: &Value<'_>) -> Result<Node> {
    if let Value::Node(node) = *value { Ok(node) } else { Err(value.is_not("a node")) }
}

fn edge<'v>(value: &'v Value<'_>) -> Result<&'v Edge> {
    if let Value::Edge(edge) = value { Ok(edge) } else { Err(value.is_not("an edge")) }
}

fn every_other<'a>(run: &Run<'a>, path: &Value<'a>, first: usize) -> Result<Value<'a>> {
    let Value::Path(parts) = path else { return Err(path.is_not("a path")) };
    Value::list(parts.iter().skip(first).step_by(2).cloned(), &run.meter)
}

fn properties<'a>(run: &Run<'a>, owner: &Value<'a>) -> Result<Value<'a>> {
    let names = match owner {
        Value::Map(_) => return Ok(owner.clone()),
        Value::Node(node) => run.graph.node_keys(*node),
        Value::Edge(edge) => run.graph.edge_keys(edge),
        other => return Err(other.is_not("a node, an edge or a map")),
    };
    let mut entries = Vec::new();
    for name in names {
        entries.push((name, run.property(owner, &run.graph.vocabulary.key(name))?));
    }
    entries.retain(|(_, value)| !value.is_null());
    Value::map(entries, &run.meter)
}
