use serde_json::json;

use super::{committed_shop, found, note, serve, shop, store};
use crate::support::{Project, column};

const RETRIES: &str = "The billing worker retries failed webhooks 3 times before paging the payments team";

#[test]
fn types_have_tiers_and_a_short_note_is_refused_with_advice() {
    let project = shop();
    let client = &mut serve(&project);
    for (kind, tier) in [("event", 0), ("fact", 1), ("decision", 1), ("summary", 1), ("preference", 2), ("core", 3)] {
        let stored = client.json("memory_store", json!({"content": format!("{RETRIES} {kind}"), "memory_type": kind}));
        assert_eq!((&stored["memoryType"], &stored["tier"]), (&json!(kind), &json!(tier)));
    }
    assert!(client.error("memory_store", json!({"content": "Use Redis"})).contains("A useful note"));
}

#[test]
fn a_repeat_reinforces_a_near_repeat_conflicts_and_a_successor_retires() {
    let project = shop();
    let client = &mut serve(&project);
    let id = store(client, RETRIES, json!({"confidence": 0.5}));
    assert_eq!(store(client, &format!("{}.", RETRIES.to_lowercase()), json!({"confidence": 0.5})), id);
    assert_eq!(note(client, &id)["confidence"], 0.75);

    let rival = client.json("memory_store", json!({"content": RETRIES.replace('3', "5")}));
    assert_eq!(column(&rival["conflicts"], "id"), [&*id]);
    assert_eq!(found(client, json!({"query": "webhooks"})).len(), 2);

    let successor = store(client, &RETRIES.replace('3', "5"), json!({"supersedes": id}));
    assert_eq!(found(client, json!({"query": "webhooks"})), [&*successor]);
    assert_eq!(note(client, &id)["supersededBy"], successor);
}

#[test]
fn forgetting_goes_by_degrees() {
    let project = shop();
    let client = &mut serve(&project);
    let relation = json!([{"subject": "billing worker", "predicate": "pages", "object": "payments team"}]);
    let best = store(client, RETRIES, json!({"facts": relation}));
    let second = store(client, "Failed webhooks are listed on the dashboard of the support team", json!({}));
    let query = || json!({"query": "failed webhooks retries"});
    let forget = |client: &mut crate::support::Client, action: &str| {
        client.json("memory_forget", json!({"memory_id": best, "action": action}))["changed"] == true
    };

    client.json("memory_forget", json!({"memory_id": best, "action": "delete", "dry_run": true}));
    assert_eq!(found(client, query()), [&*best, &second]);
    assert!(forget(client, "deprecate") && !forget(client, "deprecate"));
    assert_eq!(found(client, query()), [&*second, &best]);
    assert!(forget(client, "delete") && !forget(client, "delete"));
    assert_eq!(found(client, query()), [&*second]);
    assert_eq!(client.json("memory_status", json!({}))["knowledgeGraph"]["relations"], 0);
    assert!(forget(client, "restore"));
    assert_eq!(found(client, query()), [&*best, &second]);

    let correction = RETRIES.replace("retries", "resends");
    client.json("memory_forget", json!({"memory_id": best, "action": "correct", "correction": correction}));
    let corrected = note(client, &best);
    assert_eq!((&corrected["content"], &corrected["history"][0]["content"]), (&json!(correction), &json!(RETRIES)));
    assert_eq!(found(client, json!({"query": "resends"})), [best]);
}

/// Whether any of Rutter's files in the repository holds `text`.
fn is_on_disk(project: &Project, text: &str) -> bool {
    let files = std::fs::read_dir(project.root().join(".git/rutter")).unwrap();
    let mut contents = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    contents.any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
}

#[test]
fn secrets_are_never_stored_and_a_purge_leaves_no_trace() {
    let project = committed_shop();
    let client = &mut serve(&project);
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let id = store(
        client,
        &format!("The release job of Zanzibar signs in with {token} every night"),
        json!({"memory_type": "event"}),
    );
    assert!(note(client, &id)["content"].as_str().unwrap().contains("[masked:github-token]"));
    assert!(!is_on_disk(&project, &token));

    client.json("memory_compress", json!({"scope": "session"}));
    client.json("session_start", json!({}));
    assert_eq!(project.run(&["memory", "purge", &id, "--dry-run"]), format!("Would erase 1 note\n{id}\n"));
    assert!(is_on_disk(&project, "Zanzibar"));
    project.run(&["memory", "purge", &id]);
    assert!(!is_on_disk(&project, "Zanzibar"));
    assert_eq!(found(client, json!({"query": "Zanzibar"})), [""; 0]);
    assert!(client.error("memory_forget", json!({"memory_id": id, "action": "restore"})).contains("was purged"));
}

#[test]
fn commands_need_no_session_and_reading_creates_no_database() {
    let project = committed_shop();
    assert!(project.run(&["memory", "retrieve"]).contains("No note matches"));
    project.run(&["memory", "status"]);
    assert!(!project.root().join(".git/rutter/memory.db").exists());
    project.run(&["memory", "store", RETRIES, "--memory-type", "event"]);
    assert!(project.run(&["memory", "retrieve", "who", "is", "paged"]).contains(RETRIES));
}
