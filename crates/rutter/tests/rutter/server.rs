//! What hosts require of the server.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Client, Project, column};

const SHOP: &[(&str, &str)] = &[("shop.py", "def total(): pass\ndef pay():\n    total()\n")];

fn trace_total() -> Value {
    json!({"name": "code_trace", "arguments": {"symbol": "total"}})
}

/// Plays another process that is building the index, until the file is dropped.
fn hold_build_lock(project: &Project) -> fs::File {
    project.run(&["call", "index_update", r#"{"action": "delete"}"#]);
    let lock = fs::File::open(project.root().join(".rutter/lock")).unwrap();
    lock.lock().unwrap();
    lock
}

#[test]
fn a_host_can_greet_it_call_a_tool_and_leave() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&[]);
    assert_eq!(client.server["serverInfo"]["name"], "rutter");
    let answer = project.tidy(&client.text("code_trace", json!({"symbol": "total"})));
    expect![[r#"
        root: /project
        function total (shop.py:1): 1 call site
        # call sites
        shop.py
        3	pay: total()"#]]
    .assert_eq(&answer);
    client.close();
}

#[test]
fn each_revision_with_a_handshake_is_served_as_asked() {
    let project = Project::new(SHOP);
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut client = Client::spawn(&mut project.command(&[]));
        client.initialize(revision, json!({}));
        assert_eq!(client.server["protocolVersion"], revision);
        assert!(client.text("code_trace", json!({"symbol": "total"})).contains("1 call site"));
    }
}

#[test]
fn a_client_of_2026_needs_no_handshake() {
    let project = Project::new(SHOP);
    let mut client = Client::spawn(&mut project.command(&["mcp"]));
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let tools = client.request("tools/list", json!({"_meta": meta}));
    assert!(column(&tools["tools"], "name").contains(&"code_trace".into()));
    let mut call = trace_total();
    call["_meta"] = meta.clone();
    assert!(client.request("tools/call", call)["content"][0]["text"].as_str().unwrap().contains("1 call site"));
    let about = client.request("server/discover", json!({"_meta": meta}));
    assert!(about["instructions"].as_str().unwrap().contains("code_trace"), "{about}");
    client.close();
}

fn assert_portable(schema: &Value, place: &str) {
    for key in ["$ref", "$schema", "$defs", "anyOf", "oneOf", "allOf", "format", "const"] {
        assert!(schema.get(key).is_none(), "{place} has {key}");
    }
    if schema["type"] == "array" {
        assert_portable(schema.get("items").unwrap_or_else(|| panic!("{place} has no items")), place);
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        assert!(property["type"].is_string(), "{place}.{name} has no single type");
        assert_portable(property, &format!("{place}.{name}"));
    }
}

#[test]
fn every_tool_is_listed_in_a_form_that_hosts_accept() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&["--structured"]);
    assert!(client.server["instructions"].as_str().unwrap().len() < 2000);
    let tools = client.tools();
    assert!(tools.as_array().unwrap().len() <= 40);
    for tool in tools.as_array().unwrap() {
        let (name, hints) = (tool["name"].as_str().unwrap(), &tool["annotations"]);
        assert_portable(&tool["inputSchema"], name);
        assert_eq!((&tool["inputSchema"]["type"], &tool["outputSchema"]["type"]), (&json!("object"), &json!("object")));
        assert!((40..2000).contains(&tool["description"].as_str().unwrap().len()), "{name}");
        assert!(hints["readOnlyHint"].is_boolean(), "{name}");
        let takes_dry_run = tool["inputSchema"]["properties"]["dry_run"].is_object();
        assert!(hints["destructiveHint"] == false || takes_dry_run, "{name}");
        assert_eq!(tool["_meta"]["anthropic/alwaysLoad"] == true, name == "code_explore", "{name}");
    }
}

#[test]
fn what_a_host_puts_in_every_prompt_is_small() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&[]);
    let mut list = client.request("tools/list", json!({}));
    for tool in list["tools"].as_array_mut().unwrap() {
        tool.as_object_mut().unwrap().remove("outputSchema");
    }
    let sizes = (list.to_string().len(), client.server["instructions"].as_str().unwrap().len());
    let changes = list["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == "code_changes").unwrap();
    assert!(changes["inputSchema"]["properties"]["base"]["description"].is_string());
    assert!(sizes.0 <= 20_000 && sizes.1 <= 2000, "{sizes:?}: give each tool a short `brief`");
}

#[test]
fn a_tool_that_quotes_sends_text_alone_unless_asked() {
    let project = Project::new(SHOP);
    for (flags, is_structured) in [(&[][..], false), (&["--structured"][..], true)] {
        let mut client = project.serve(flags);
        assert_eq!(client.request("tools/call", trace_total())["structuredContent"].is_object(), is_structured);
        let tools = client.tools();
        let trace = tools.as_array().unwrap().iter().find(|tool| tool["name"] == "code_trace").unwrap();
        assert_eq!(trace["outputSchema"].is_object(), is_structured);
        assert_eq!(client.json("index_status", json!({}))["symbols"], 2);
    }
}

#[test]
fn flags_hide_tools_and_a_hidden_one_says_why() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&["--read-only"]);
    assert!(client.tools().as_array().unwrap().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    assert!(client.error("index_update", json!({"action": "delete"})).contains("--read-only"));
    let mut client = project.serve(&["--toolsets", "memory"]);
    assert!(!column(&client.tools(), "name").contains(&"code_trace".into()));
    assert!(client.error("code_trace", json!({"symbol": "total"})).contains("add `code` to --toolsets"));
}

#[test]
fn bad_requests_fail_alone() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&[]);
    for line in ["not json", "", "[]", r#"{"jsonrpc": "2.0"}"#] {
        client.write(line);
    }
    let id = client.send("tools/call", json!({"name": "code_trac"}));
    assert_eq!(client.response(id)["error"]["message"], "no tool \"code_trac\"; nearest: code_trace");
    let id = client.send("no/such", json!({}));
    assert_eq!(client.response(id)["error"]["code"], -32601);
    assert!(client.error("code_trace", json!({"symbl": "total"})).contains("`symbl`; nearest: `symbol`"));
    let loose = json!({"symbol": "total", "depth": "2", "limit": 5.0, "path": "", "to": null});
    assert!(client.text("code_trace", loose).contains("1 call site within 2 hops"));
    client.close();
}

#[test]
fn a_call_waits_for_a_build_with_progress_and_can_be_cancelled() {
    let project = Project::new(SHOP);
    let lock = hold_build_lock(&project);
    let mut client = project.serve(&[]);
    let mut call = trace_total();
    call["_meta"] = json!({"progressToken": "p"});
    let cancelled = client.send("tools/call", call);
    client.wait_for(|message| {
        message["params"]["progressToken"] == "p" && message["params"]["message"] == "waiting for another process"
    });
    client.notify("notifications/cancelled", json!({"requestId": cancelled}));

    let status = client.json("index_status", json!({}));
    assert_eq!(
        (&status["complete"], &status["progress"]["phase"]),
        (&json!(false), &json!("waiting for another process"))
    );
    drop(lock);
    assert!(client.text("code_trace", json!({"symbol": "total"})).contains("1 call site"));
    assert!(!client.heard.iter().any(|message| message["id"] == cancelled && message["result"]["isError"] == false));
}

#[test]
fn it_exits_when_its_input_ends_even_while_it_waits_for_a_build() {
    let project = Project::new(SHOP);
    let _lock = hold_build_lock(&project);
    let mut client = project.serve(&[]);
    client.send("tools/call", trace_total());
    client.close();
}

#[test]
fn calls_sent_before_the_end_of_input_are_answered() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&[]);
    let id = client.send("tools/call", trace_total());
    client.end_input();
    assert!(client.response(id)["result"]["content"][0]["text"].as_str().unwrap().contains("1 call site"));
    client.expect_clean_exit();
}

#[cfg(unix)]
#[test]
fn it_exits_on_sigterm() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&[]);
    let kill = format!("kill -TERM {}", client.process_id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    client.expect_clean_exit();
}

#[test]
fn diagnostics_go_to_the_client_and_to_a_capped_log() {
    let project = Project::new(SHOP);
    project.run(&["index"]);
    project.write(".rutter/snapshot", "");
    project.write(".rutter/server.log", "old\n".repeat(200_000));
    let mut client = project.serve(&[]);
    client.request("logging/setLevel", json!({"level": "debug"}));
    client.text("code_trace", json!({"symbol": "total"}));
    let is_timing = |data: &str| data.starts_with("code_trace answered in");
    let heard = client.wait_for(|message| message["params"]["data"].as_str().is_some_and(is_timing));
    assert_eq!((&heard["method"], &heard["params"]["level"]), (&json!("notifications/message"), &json!("debug")));
    client.close();
    let log = fs::read_to_string(project.root().join(".rutter/server.log")).unwrap();
    assert!(log.contains("WARN snapshot: ") && !log.contains("old\n"), "{log}");
}

#[test]
fn a_prompt_is_filled_in() {
    let project = Project::new(SHOP);
    let mut client = project.serve(&[]);
    assert!(column(&client.request("prompts/list", json!({}))["prompts"], "name").contains(&"explore_codebase".into()));
    let prompt =
        client.request("prompts/get", json!({"name": "explore_codebase", "arguments": {"question": "who pays?"}}));
    assert!(prompt["messages"][0]["content"]["text"].as_str().unwrap().contains("who pays?"));
}
