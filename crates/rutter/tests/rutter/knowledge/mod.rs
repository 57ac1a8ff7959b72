//! Specs, decisions, hubs and feedback.

mod documents;
mod drift;
mod feedback;
mod history;
mod hubs;
mod records;
mod standing;

use serde_json::{Value, json};

use crate::support::{Client, Project, column};

const SPEC: &str =
    "---\nid: SPEC-001\ntitle: Order totals\nstatus: approved\n---\n\nTotals are rounded to whole cents.\n";
const FIRST: &str = "---\nid: ADR-001\ntitle: Use floats\nstatus: accepted\ndate: 2024-01-15\nimpacts: SPEC-001\n---\n";
const SECOND: &str = "\
---
title: Use integer cents
status: accepted
date: 2024-03-20
supersedes: [ADR-001]
---

## Context

Floats drifted by a cent.

## Decision

Hold money as integers.
";

const TOTALS: &str = "\
import math


# implements SPEC-001
def round_total(order):
    return math.floor(order.total)


def round_refund(order):
    return math.ceil(order.total)


def close(order):
    return round_total(order) - round_refund(order)
";

const SHOP: [(&str, &str); 4] = [
    ("docs/specs/totals.md", SPEC),
    ("docs/adr/floats.md", FIRST),
    ("docs/adr/ADR-002-cents.md", SECOND),
    ("shop/totals.py", TOTALS),
];

fn serve(project: &Project) -> Client {
    project.serve(&["--structured"])
}

/// The results of a view. An empty target is none.
fn ask(client: &mut Client, view: &str, target: &str) -> Value {
    client.json("knowledge_query", json!({"view": view, "target": target, "token_budget": 8000}))["results"].take()
}

/// Some fields of each result, joined by spaces. An absent one is `-`.
fn table(rows: &Value, fields: &[&str]) -> Vec<String> {
    let cell = |value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let line = |row: &Value| fields.iter().map(|field| cell(&row[field])).collect::<Vec<_>>().join(" ");
    rows.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn decisions_specs_and_code_are_one_graph_that_feedback_ranks() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    let ranked = |client: &mut Client| {
        let found = client.json("code_search", json!({"query": "round the order total", "mode": "keyword"}));
        column(&found["results"], "name")
    };
    assert_eq!(ranked(client)[0], "round_total");

    let said = project.run(&["knowledge", "feedback", "round_total", "--event", "test_fail"]);
    assert!(said.contains("round_total (shop/totals.py:5): confidence 1 -> 0.75"), "{said}");
    for rebuilt in [false, true] {
        if rebuilt {
            client.json("index_update", json!({"action": "rebuild"}));
        }
        let impact = table(&ask(client, "impact", "spec-1"), &["id", "hops", "inForce", "detail"]);
        assert_eq!(impact, ["ADR-001 1 false impacts SPEC-001", "ADR-002 2 true supersedes ADR-001"]);
        let implementers = table(&ask(client, "implementers", "SPEC-001"), &["file", "name", "confidence"]);
        assert_eq!(implementers, ["shop/totals.py round_total 0.75"]);
        for target in ["round_total", "shop/totals.py"] {
            let specs = ask(client, "specs", target);
            assert_eq!(
                (column(&specs, "id"), column(&specs[0]["decisions"], "id")),
                (vec!["SPEC-001".into()], vec!["ADR-002".into()])
            );
        }
        assert_eq!(ask(client, "specs", "round_refund"), json!([]));
        assert!(ranked(client)[1..].contains(&"round_total".into()));
    }
}

#[test]
fn the_code_tools_name_what_is_in_force() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    let text = client.text("code_explore", json!({"query": "round_total"}));
    let named = "Spec: SPEC-001 \"Order totals\" (docs/specs/totals.md)\n\
                 Decision in force: ADR-002 \"Use integer cents\" (docs/adr/ADR-002-cents.md)\n";
    assert!(text.contains(named) && !text.contains("ADR-001"), "{text}");
    assert_eq!(client.json("code_explore", json!({"query": "round_refund"}))["specs"], json!([]));
    assert!(
        !project.serve(&["--toolsets", "code"]).text("code_explore", json!({"query": "round_total"})).contains("Spec:")
    );

    project.write("report.py", "\"\"\"Reports.\"\"\"\nimport os\n\n# @spec SPEC-001\ndef yearly():\n    pass\n");
    let mut related =
        |symbol| column(&client.json("code_trace", json!({"symbol": symbol, "view": "related"}))["results"], "name");
    assert_eq!(related("yearly"), ["SPEC-001", "ADR-001", "ADR-002", "round_total"]);
    assert_eq!(related("ADR-002"), ["ADR-001", "SPEC-001", "yearly", "round_total"]);
}

#[test]
fn an_edit_to_a_document_or_a_comment_is_seen_at_once() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    assert_eq!(column(&ask(client, "impact", "SPEC-001"), "id"), ["ADR-001", "ADR-002"]);
    project.write("docs/adr/0003-decimals.md", "# Use decimals\n\nStatus: accepted\nSupersedes: ADR-002, ADR-9\n");
    project.write("docs/adr/0009-fonts.md", "# A matter apart\n");
    project.write(
        "shop/totals.py",
        TOTALS.replace("# implements SPEC-001\n", "").replace("def close", "# @spec spec-001\ndef close"),
    );
    assert_eq!(table(&ask(client, "impact", "SPEC-001"), &["id", "inForce"])[1..], ["ADR-002 false", "ADR-0003 true"]);
    assert_eq!(column(&ask(client, "implementers", "SPEC-001"), "name"), ["close"]);

    assert_eq!(
        client.json("knowledge_query", json!({"view": "impact", "target": "SPEC-001", "max_hops": 9}))["total"],
        3
    );
    let near = client.json("knowledge_query", json!({"view": "impact", "target": "SPEC-001", "max_hops": 1}));
    assert_eq!(table(&near["results"], &["id", "supersededBy"]), [r#"ADR-001 ["ADR-0003"]"#]);
    assert!(near["summary"].as_str().unwrap().ends_with("more lie beyond max_hops"));

    std::fs::remove_file(project.root().join("docs/specs/totals.md")).unwrap();
    assert!(
        client
            .error("knowledge_query", json!({"view": "impact", "target": "SPEC-001"}))
            .contains("no document SPEC-001")
    );
}
