use serde_json::{Value, json};

use super::{found, note, serve, shop, store};
use crate::support::{Project, column};

fn import(project: &Project, notes: impl IntoIterator<Item = Value>) {
    project.write("../notes.jsonl", notes.into_iter().map(|note| format!("{note}\n")).collect::<String>());
    project.run(&["memory", "import", "../notes.jsonl"]);
}

#[test]
fn identifiers_are_found_whole_and_in_parts() {
    let project = shop();
    let notes = [
        ("camel", "fetchExchangeRate caches for an hour, so tests must freeze the clock"),
        ("snake", "parse_invoice_date assumes day first, which breaks for American suppliers"),
        ("path", "deploy/helm/values.yaml is generated, and edits to it are lost"),
        ("other", "The exchange with the supplier about the invoice is in the tracker"),
        ("chinese", "支付服务在失败之后会自动重试请求"),
    ];
    import(&project, notes.map(|(id, content)| json!({"id": id, "content": content})));
    let client = &mut serve(&project);
    for (query, best) in [
        ("fetch_exchange_rate", "camel"),
        ("how are exchange rates cached?", "camel"),
        ("parseInvoiceDate", "snake"),
        ("values.yaml", "path"),
        ("重试", "chinese"),
    ] {
        assert_eq!(found(client, json!({"query": query}))[0], best, "{query}");
    }
    assert_eq!(found(client, json!({"query": "kubernetes OR \"x\" NEAR("})), [""; 0]);
}

#[test]
fn filters_narrow_and_a_date_in_the_query_counts() {
    let project = shop();
    let note = |id, kind, day, confidence| json!({"id": id, "content": format!("deploy {id}"), "memory_type": kind, "created_at": day, "confidence": confidence});
    import(
        &project,
        [
            note("a", "fact", "2024-03-01", 1.0),
            note("b", "decision", "2024-04-01", 0.4),
            note("c", "fact", "2024-05-01", 1.0),
        ],
    );
    let client = &mut serve(&project);
    for (filters, ids) in [
        (json!({}), "c b a"),
        (json!({"memory_types": ["decision"]}), "b"),
        (json!({"after": "2024-04-01"}), "c b"),
        (json!({"before": "2024-04-01T00:00:00Z"}), "a"),
        (json!({"min_confidence": 0.5}), "c a"),
        (json!({"scope": "session"}), ""),
    ] {
        assert_eq!(found(client, json!({"filters": filters})).join(" "), ids, "{filters}");
    }
    assert_eq!(found(client, json!({"query": "the deploy in March"}))[0], "a");
    assert!(client.error("memory_retrieve", json!({"filters": {"after": "1/2/2024"}})).contains("`filters.after`"));
}

#[test]
fn relations_lead_one_hop_and_only_a_single_value_is_ended() {
    let project = shop();
    let client = &mut serve(&project);
    let mut state = |predicate: &str, object: &str| {
        let facts = json!([{"subject": "Checkout", "predicate": predicate, "object": object}]);
        store(
            client,
            &format!("For the record and from today on, Checkout {predicate} {object}"),
            json!({"facts": facts}),
        )
    };
    let ids =
        [state("uses", "Redis"), state("uses", "Kafka"), state("has version", "1.2"), state("has version", "1.3")];
    let ended = ids.each_ref().map(|id| note(client, id)["facts"][0]["validUntil"].is_string());
    assert_eq!(ended, [false, false, true, false]);
    assert_eq!(found(client, json!({"query": "Checkout version"}))[0], ids[3]);

    let hop = store(client, "Redis evicts keys when it passes two gigabytes of memory in staging", json!({}));
    assert!(found(client, json!({"query": "checkout"})).contains(&hop));
    client.json("memory_forget", json!({"memory_id": ids[0], "action": "delete"}));
    assert!(!found(client, json!({"query": "checkout"})).contains(&hop));
}

#[test]
fn pages_hold_whole_notes_and_a_giant_does_not_block_them() {
    let project = shop();
    let content = |n: usize| format!("Note {n} {}ends here", "goes on and ".repeat(if n == 7 { 2000 } else { 10 }));
    import(
        &project,
        (0..30).map(|n| json!({"id": format!("n{n}"), "content": content(n), "created_at": "2024-01-01"})),
    );
    let client = &mut serve(&project);
    let (mut arguments, mut ids) = (json!({"token_budget": 400}), Vec::new());
    loop {
        let text = client.text("memory_retrieve", arguments.clone());
        let page = client.json("memory_retrieve", arguments.clone());
        let shown = column(&page["memories"], "id");
        assert!(text.len() < 1600 && !text.contains("cut here"), "{text}");
        assert_eq!(text.matches("ends here").count(), shown.iter().filter(|id| *id != "n7").count(), "{text}");
        ids.extend(shown);
        let Some(cursor) = page["cursor"].as_str() else { break };
        arguments["cursor"] = cursor.into();
    }
    assert_eq!(ids, (0..30).rev().map(|n| format!("n{n}")).collect::<Vec<_>>());
    let needed =
        client.json("memory_retrieve", json!({"memory_id": "n7", "token_budget": 400}))["memories"][0]["needsBudget"]
            .take();
    assert!(client.text("memory_retrieve", json!({"memory_id": "n7", "token_budget": needed})).ends_with("ends here"));
}
