use serde_json::json;

use super::{found, serve, shop, store};
use crate::support::{Client, Project};

const EVENT: &str = "Ran the payment tests and two of them fail on currency rounding";

fn event(client: &mut Client, content: &str) -> String {
    store(client, content, json!({"memory_type": "event"}))
}

fn resource(client: &mut Client, uri: &str) -> String {
    client.request("resources/read", json!({"uri": uri}))["contents"][0]["text"].as_str().unwrap().into()
}

#[test]
fn working_memory_is_private_until_its_session_ends_in_any_way() {
    let ends: [fn(Client) -> Option<Client>; 3] = [
        |mut owner| owner.json("session_start", json!({})).is_object().then_some(owner),
        |owner| {
            owner.close();
            None
        },
        |_killed| None,
    ];
    for end in ends {
        let project = shop();
        let (mut owner, other) = (serve(&project), &mut serve(&project));
        let id = event(&mut owner, EVENT);
        assert_eq!(other.json("session_start", json!({}))["archived"], 0);
        assert_eq!(found(other, json!({})), [""; 0]);
        assert!(other.error("memory_retrieve", json!({"memory_id": id})).contains("no note has the id"));
        assert_eq!(found(&mut owner, json!({"filters": {"scope": "session"}})), [&*id]);
        let _still_running = end(owner);
        assert_eq!(found(other, json!({"query": "rounding"})), [id]);
    }
}

#[test]
fn agents_that_share_a_server_keep_their_own_sessions() {
    let project = shop();
    let client = &mut serve(&project);
    let id = store(client, EVENT, json!({"memory_type": "event", "session_id": "planner"}));
    let own = client.json("session_start", json!({}))["sessionId"].take();
    assert_eq!(found(client, json!({"session_id": "coder"})), [""; 0]);
    assert_eq!(client.json("session_start", json!({"session_id": "planner"}))["previousSessionId"], "planner");
    assert_eq!(found(client, json!({"session_id": "coder"})), [id]);
    assert_eq!(client.json("memory_status", json!({}))["sessionId"], own);
}

#[test]
fn the_briefing_and_resources_tell_what_matters() {
    let project = shop();
    let client = &mut serve(&project);
    let core = "Money is always held in whole cents and never in floating point";
    let preference = "The user wants small commits with a body that says why";
    let summary = "Moved tax into its own module; the refund path is still to do";
    store(
        client,
        core,
        json!({"memory_type": "core", "facts": [{"subject": "money", "predicate": "heldIn", "object": "cents"}]}),
    );
    store(client, preference, json!({"memory_type": "preference", "scope": "user"}));
    event(client, EVENT);
    assert!(resource(client, "memory://core").ends_with(core));
    assert!(resource(client, "memory://session/current").ends_with(EVENT));
    assert!(
        resource(client, "memory://graph/schema").contains(r#"{"name":"held_in","singleValued":false,"holding":1"#)
    );
    assert!(resource(client, "memory://stats").contains(r#""tiers":{"tier0":1,"tier1":0,"tier2":1,"tier3":1}"#));

    client.json("memory_compress", json!({"scope": "session", "summary": summary}));
    let before = client.json("memory_status", json!({}));
    let started = client.json("session_start", json!({}));
    assert_eq!(started["previousSessionId"], before["sessionId"]);
    assert_ne!(started["sessionId"], before["sessionId"]);
    for part in [core, preference, summary] {
        assert!(started["briefing"].as_str().unwrap().contains(part), "{started}");
    }
    assert!(before["vectorStore"]["advice"].as_str().unwrap().contains("rutter model install"));

    project.write("../elsewhere/main.py", "");
    let elsewhere = project.run(&["memory", "briefing", "--root", "../elsewhere"]);
    assert!(elsewhere.contains(preference) && !elsewhere.contains(core), "{elsewhere}");
}

#[test]
fn prompts_quote_their_material() {
    let project = Project::new(&[]);
    let client = &mut serve(&project);
    for (name, argument, tool) in [
        ("extract_facts", "text", "memory_store"),
        ("compress_session", "working_memory", "scope=session"),
        ("consolidate_epoch", "session_summaries", "scope=epoch"),
    ] {
        let prompt = client.request("prompts/get", json!({"name": name, "arguments": {argument: "one\ntwo"}}));
        let text = prompt["messages"][0]["content"]["text"].as_str().unwrap();
        assert!(text.contains(tool) && text.ends_with("\n> one\n> two"), "{text}");
    }
}

#[test]
fn compression_keeps_the_originals_and_can_be_undone() {
    let project = shop();
    let client = &mut serve(&project);
    let cause = "The cause is that the pool closes sockets before the retry reads them.";
    let first = event(client, EVENT);
    (0..12).for_each(|run| drop(event(client, &format!("Ran the whole suite again, run {run}, and it is still red."))));
    event(client, cause);
    let working = |client: &mut Client| client.json("memory_status", json!({}))["workingMemory"]["notes"].take();

    assert_eq!(client.json("memory_compress", json!({"dry_run": true}))["compressed"], 14);
    assert_eq!(working(client), 14);
    let done = client.json("memory_compress", json!({}));
    assert!(done["summary"].as_str().unwrap().contains(cause), "{done}");
    assert_eq!(working(client), 1);
    assert_eq!(found(client, json!({"query": "currency rounding"}))[0], first);
    client.json("memory_forget", json!({"memory_id": done["memoryId"], "action": "delete"}));
    assert_eq!(working(client), 14);

    client.json("memory_compress", json!({"scope": "session"}));
    assert_eq!(client.json("memory_compress", json!({"scope": "epoch"}))["compressed"], 1);
    assert_eq!(client.json("memory_status", json!({}))["tiers"]["tier2"], 1);
}

#[test]
fn working_memory_is_compressed_when_it_is_full() {
    let project = shop();
    let client = &mut serve(&project);
    let long =
        |step| (0..100).map(|line| format!("Step {step} checked table {line} of the schema. ")).collect::<String>();
    let compressed =
        (0..25).map(|step| client.json("memory_store", json!({"content": long(step), "memory_type": "event"})));
    assert_eq!(compressed.filter(|stored| stored["compressed"].is_number()).count(), 1);
    let status = client.json("memory_status", json!({}));
    assert!(status["workingMemory"]["tokens"].as_u64().unwrap() < 12_000, "{status}");
    assert_eq!(status["tiers"]["tier0"], 25);
}
