//! The answer to no query: what can be asked, and how much of it this project has.

use rutter_cypher::{Count, Layer, Limits, Statistics};
use rutter_graph::View;
use rutter_workspace::{Call, Page, Result};
use serde_json::{Value, json};

use super::{Output, failure, layers};

const EXAMPLES: &[&str] = &[
    "MATCH (c)-[:CALLS]->(f:Function|Method) RETURN f.qualifiedName, f.file, count(c) AS n ORDER BY n DESC LIMIT 10",
    "MATCH ({name: 'main'})-[:CALLS*1..3]->(f) RETURN DISTINCT f",
    "MATCH (f:Function) WHERE NOT f.isTest AND NOT EXISTS { (f)<-[:TESTS]-() } RETURN f.name, f.file",
    "MATCH (c:Class)-[:DEFINES]->(m:Method) WHERE m.name =~ 'get.*' RETURN c.name, collect(m.name)",
    "MATCH p = shortestPath(({name: 'main'})-[:CALLS*]->({name: 'save'})) RETURN p",
];

pub(super) fn of(call: &Call<'_>, view: &View, limits: Limits<'_>) -> Result<Output> {
    let is_counted = |layer: &Layer| !layer.labels.is_empty() || layer.edge_types.iter().any(|it| !it.is_weak);
    let extras = layers::load(call, view, is_counted)?;
    let statistics = Statistics::of(view, &layers::declared(), &extras, limits).map_err(failure)?;

    let mut lines = vec![format!("Files and symbols have {}.", statistics.properties.join(", "))];
    lines.extend(section("Labels", &statistics.labels, view));
    lines.extend(section("Edges", &statistics.edge_types, view));
    lines.push("Examples".to_owned());
    lines.extend(EXAMPLES.iter().map(|example| format!("  {example}")));

    let row = |kind: &str, it: &Count| vec![json!(kind), json!(it.name), json!(it.count), json!(it.about)];
    let rows: Vec<Vec<Value>> = (statistics.labels.iter().map(|label| row("label", label)))
        .chain(statistics.edge_types.iter().map(|edge_type| row("edge", edge_type)))
        .chain(statistics.properties.iter().map(|name| vec![json!("property"), json!(name), Value::Null, json!("")]))
        .collect();
    Ok(Output {
        columns: ["kind", "name", "count", "about"].map(str::to_owned).into(),
        examples: EXAMPLES.iter().map(|&example| example.to_owned()).collect(),
        page: Page::whole(rows.len()),
        caveat: None,
        rows,
        lines,
    })
}

fn section(title: &str, counts: &[Count], view: &View) -> Vec<String> {
    let (absent, present): (Vec<&Count>, Vec<&Count>) = counts.iter().partition(|it| it.count == Some(0));
    let mut lines = vec![title.to_owned()];
    lines.extend(present.iter().map(|Count { name, about, is_weak, count, .. }| {
        let uncounted = if *is_weak { "(followed only where named)" } else { "(too many to count)" };
        let count = count.map_or_else(|| uncounted.to_owned(), |count| count.to_string());
        if about.is_empty() { format!("  {name} {count}") } else { format!("  {name} {count}: {about}") }
    }));
    if !absent.is_empty() {
        let names: Vec<&str> = absent.iter().map(|it| it.name).collect();
        lines.push(format!("  none {}: {}", if view.is_complete() { "here" } else { "so far" }, names.join(", ")));
    }
    lines
}
