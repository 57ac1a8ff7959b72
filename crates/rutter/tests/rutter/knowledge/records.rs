use serde_json::{Value, json};

use super::{SHOP, ask, serve, table};
use crate::support::{Client, Project, column};

const RECORD: &str = "\
---
status: proposed
supersedes: ADR-002
---
# Use decimals

## Context

Fuel has three places.

## Decision

`round_refund` takes a decimal.
";

fn record(client: &mut Client, target: &str, content: &str) -> Value {
    client.json("knowledge_update", json!({"action": "decision", "target": target, "content": content}))
}

fn shown(client: &mut Client) -> Value {
    client.json("knowledge_query", json!({"view": "decision", "target": "ADR-003"}))
}

#[test]
fn a_record_joins_the_graph_and_keeps_every_version() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    let in_force = |client: &mut Client| column(&ask(client, "specs", "round_total")[0]["decisions"], "id");
    assert_eq!(record(client, "", RECORD)["id"], "ADR-003");
    assert_eq!(in_force(client), ["ADR-002"], "a proposal supersedes nothing");
    assert_eq!(column(&ask(client, "specs", "round_refund"), "id"), ["ADR-003"]);
    assert_eq!(record(client, "adr-3", &RECORD.replace('\n', "\r\n"))["version"], 1);

    record(client, "ADR-003#Status", "accepted");
    assert_eq!(in_force(client), ["ADR-003"]);
    let change =
        json!({"action": "decision", "target": "ADR-003#context", "content": "Gas has four.", "dry_run": true});
    let diff = client.json("knowledge_update", change)["diff"].take();
    assert!(diff.as_str().unwrap().contains("\n-Fuel has three places.\n+Gas has four.\n"), "{diff}");
    assert_eq!(shown(client)["sections"][0]["content"], "Fuel has three places.");
    record(client, "ADR-003#Consequences", "Slower sums.");
    assert_eq!(column(&shown(client)["sections"], "name"), ["Context", "Decision", "Consequences"]);

    let revert = |client: &mut Client, version: Value| {
        client.json("knowledge_update", json!({"action": "revert", "target": "ADR-003", "version": version}))
    };
    revert(client, json!(null));
    revert(client, json!(null));
    assert_eq!(in_force(client), ["ADR-002"]);
    assert_eq!(revert(client, json!(null))["withdrawn"], true);
    assert_eq!(ask(client, "specs", "round_refund"), json!([]));
    revert(client, json!(3));
    let history = table(&shown(client)["history"], &["version", "summary"]);
    assert_eq!(history[..3], ["7 reverted to version 3", "6 withdrawn", "5 reverted to version 1"]);
}

#[test]
fn what_cannot_be_recorded_says_why() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    for (target, content, reason) in [
        ("ADR-002", "# Mine", "is the file docs/adr/ADR-002-cents.md"),
        ("SPEC-009", "# Mine", "specs are files"),
        ("ADR-009#Context", "Text", "is not recorded"),
        ("ADR-009", "# ADR-010: Mine", "calls itself ADR-010"),
        ("my idea", "# Mine", "must be an id"),
        ("ADR-009", " ", "needs `content`"),
    ] {
        let error =
            client.error("knowledge_update", json!({"action": "decision", "target": target, "content": content}));
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(
        record(client, "", "# Mine\n\nImpacts: SPEC-77")["problems"],
        json!(["links to SPEC-77, which does not exist"])
    );
}

#[test]
fn exported_records_are_madr_files_with_the_same_graph() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    record(client, "", &RECORD.replace("proposed", "accepted"));
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    record(client, "DEC-1", &format!("We deploy on Mondays. The job signs in with {token}."));
    let graph = |client: &mut Client| table(&ask(client, "search", ""), &["id", "title", "date", "inForce"]);
    let before = graph(client);

    project.run(&["knowledge", "export", "../out"]);
    project.write("../out/0003-use-decimals.md", "mine");
    assert_eq!(project.run(&["knowledge", "export", "../out"]).matches("kept").count(), 2);
    assert_eq!(std::fs::read_to_string(project.beside("out/0003-use-decimals.md")).unwrap(), "mine");

    project.run(&["knowledge", "export", "docs/decisions"]);
    assert_eq!(graph(client), before);
    assert_eq!(shown(client)["results"][0]["file"], "docs/decisions/0003-use-decimals.md");
    let bare = std::fs::read_to_string(project.root().join("docs/decisions/dec-1-we-deploy-on-mondays.md")).unwrap();
    let body = "\n---\n\n# We deploy on Mondays\n\n## Decision Outcome\n\nWe deploy on Mondays. The job signs in with [masked:github-token].\n";
    assert!(bare.starts_with("---\nid: DEC-1\nstatus: accepted\ndate: ") && bare.ends_with(body), "{bare}");
}
