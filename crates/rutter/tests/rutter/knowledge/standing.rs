//! Which decisions are there, and which of them hold.

use serde_json::json;

use super::{ask, serve, table};
use crate::support::{Project, column};

#[test]
fn only_a_status_that_says_yes_is_in_force() {
    let holding =
        ["Accepted", "✅ Approved on Monday", "Implemented", "In force", "Accepted but not implemented", "active"];
    let others = [
        "Not accepted",
        "Cancelled",
        "On hold",
        "on-hold",
        "Not yet approved",
        "To be decided",
        "No longer valid",
        "Won't do",
        "Parked",
        "Deferred",
        "unapproved",
        "not_accepted",
        "Under discussion",
        "Needs to be approved",
    ];
    let project = Project::new(&[("docs/adr/0099-old.md", "# Old\n")]);
    for (number, status) in (1..).zip(holding.iter().chain(&others)) {
        let supersedes =
            if others.contains(status) && !status.contains("longer") { "Supersedes: ADR-99\n" } else { "" };
        project.write(&format!("docs/adr/{number:04}-x.md"), format!("# {status}\n\nStatus: {status}\n{supersedes}"));
    }
    let found = table(&ask(&mut serve(&project), "search", ""), &["inForce", "title"]);
    let in_force: Vec<_> = found.iter().filter_map(|row| row.strip_prefix("true ")).collect();
    assert_eq!(in_force, [&holding[..], &["Old"]].concat());
    assert_eq!(found.len(), holding.len() + others.len() + 1);
}

#[test]
fn a_record_stays_when_another_decision_arrives_with_its_number() {
    let project = Project::new(&[("a.py", "")]);
    let client = &mut serve(&project);
    let mine = "# Use cents\n\nFloats drifted, so money is held as integers.\n";
    client.json("knowledge_update", json!({"action": "decision", "content": mine}));
    project.write("docs/adr/0001-other.md", "---\nid: ADR-001\n---\n# Use queues\n\nJobs are slow.\n");

    assert_eq!(column(&ask(client, "search", ""), "title"), ["Use queues", "Use cents"]);
    assert_eq!(column(&ask(client, "search", "floats"), "title"), ["Use cents"]);
    assert_eq!(
        table(&ask(client, "drift", ""), &["kind", "file"]),
        ["duplicate_id docs/adr/0001-other.md", "duplicate_id -"]
    );
    client.json("knowledge_update", json!({"action": "decision", "target": "ADR-001#Context", "content": "Fuel."}));
    let shown = client.text("knowledge_query", json!({"view": "decision", "target": "ADR-001"}));
    assert!(shown.contains("Fuel.") && shown.contains("its id is also ADR-001 \"Use queues\""), "{shown}");

    project.run(&["knowledge", "export", "docs/adr"]);
    let exported = std::fs::read_to_string(project.root().join("docs/adr/0001-use-cents.md")).unwrap();
    project.write("docs/adr/0001-use-cents.md", exported.replace("integers", "whole numbers"));
    assert_eq!(column(&ask(client, "search", ""), "file"), ["docs/adr/0001-other.md", "docs/adr/0001-use-cents.md"]);
}
