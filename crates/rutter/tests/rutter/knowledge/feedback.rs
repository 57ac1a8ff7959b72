use serde_json::{Value, json};

use super::{SHOP, TOTALS, ask, serve, table};
use crate::support::{Client, Project, column};

fn rate(client: &mut Client, target: &str, event: &str, weight: Value) -> f64 {
    let arguments = json!({"action": "feedback", "target": target, "event": event, "weight": weight});
    client.json("knowledge_update", arguments)["after"].as_f64().unwrap()
}

#[test]
fn events_move_confidence_within_its_bounds() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    let events = [
        ("test_pass", json!(null), 1.0),
        ("test_fail", json!(null), 0.75),
        ("test_pass", json!(null), 0.85),
        ("test_fail", json!(2), 0.35),
        ("human_fix", json!(null), 0.5),
        ("test_fail", json!(-9), 0.1),
    ];
    for target in ["round_total", "adr-2", "shop/totals.py"] {
        for (event, weight, after) in events.clone() {
            assert_eq!(rate(client, target, event, weight), after, "{target} {event}");
        }
    }
    rate(client, "docs/adr/ADR-002-cents.md", "human_fix", json!(null));
    client.json(
        "knowledge_update",
        json!({"action": "feedback", "target": "close", "event": "test_fail", "dry_run": true}),
    );
    let rated = table(&ask(client, "confidence", ""), &["kind", "confidence", "detail"]);
    assert_eq!(rated, ["file 0.1 6 events", "function 0.1 6 events", "decision 0.25 7 events"]);
}

#[test]
fn confidence_follows_a_moved_symbol_and_events_of_several_processes_add_up() {
    let project = Project::new(&SHOP);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| rate(&mut serve(&project), "round_total", "test_fail", json!(0.4)));
        }
    });
    let (kept, moved) = TOTALS.split_at(TOTALS.find("def round_refund").unwrap());
    project.write("shop/totals.py", moved);
    project.write("shop/money.py", kept);
    let rated = table(&ask(&mut serve(&project), "confidence", ""), &["file", "name", "confidence"]);
    assert_eq!(rated, ["shop/money.py round_total 0.6"]);
}

#[test]
fn doubt_lowers_a_rank_but_an_exact_name_still_leads() {
    let project = Project::new(&SHOP);
    let client = &mut serve(&project);
    let names = |client: &mut Client, tool: &str, arguments: Value| {
        let found = client.json(tool, arguments);
        column(&found[if tool == "code_explore" { "symbols" } else { "results" }], "name")
    };
    let related = || json!({"symbol": "close", "view": "related"});
    let first = names(client, "code_trace", related()).remove(0);
    let documents = column(&ask(client, "search", "cents"), "id");
    rate(client, &first, "test_fail", json!(9));
    rate(client, &documents[0], "test_fail", json!(9));

    assert_ne!(names(client, "code_trace", related())[0], first);
    assert_ne!(names(client, "code_search", json!({"query": "round_", "mode": "symbol"}))[0], first);
    assert_ne!(names(client, "code_explore", json!({"query": "how is an order rounded"}))[0], first);
    assert_eq!(column(&ask(client, "search", "cents"), "id").last(), documents.first());
    for mode in ["auto", "symbol", "keyword"] {
        assert_eq!(names(client, "code_search", json!({"query": first, "mode": mode}))[0], first, "{mode}");
    }
    assert_eq!(column(&ask(client, "search", &documents[0]), "id")[0], documents[0]);
}
