//! Every request over standard input gets its reply, in the form that the client's revision asks for.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Client, Project, column, finish};

fn two_projects() -> Project {
    Project::new(&[("here.py", "def here(): pass\n"), ("../other/there.py", "def there(): pass\n")])
}

/// The replies to these lines, after a handshake.
fn replies(lines: &[&str]) -> Vec<Value> {
    let params =
        json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    let greeting = json!({"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": params});
    let done = finish(&mut two_projects().command(&["mcp"]), &format!("{greeting}\n{}", lines.join("\n")));
    assert_eq!((done.code, done.stderr.as_str()), (0, ""));
    let messages = done.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages.filter(|message| message["id"] != "hello" && message["method"].is_null()).collect()
}

fn search(id: u32, query: &str) -> String {
    let params = format!(r#"{{"name": "code_search", "arguments": {{"query": "{query}"}}}}"#);
    format!(r#"{{"method": "tools/call", "params": {params}, "jsonrpc": "2.0", "id": {id}}}"#)
}

#[test]
fn a_request_that_cannot_be_read_gets_an_error_with_its_id() {
    let deep = format!(
        r#"{{"jsonrpc": "2.0", "method": "ping", "params": {}1{}, "id": 3}}"#,
        "[".repeat(999),
        "]".repeat(999)
    );
    let cases = [
        (search(1, r"\ud83d"), json!(1), -32700, "surrogate"),
        (search(2, r"a\ude00"), json!(2), -32700, "surrogate"),
        (deep, json!(3), -32700, "recursion"),
        (search(4, &"x".repeat(17 << 20)), json!(4), -32600, "16 MiB"),
        (r#"{"jsonrpc": "2.0", "id": "5", "method": "ping", "params": {"#.into(), json!("5"), -32700, "EOF"),
        (r#"{"id": 6, "method": "ping"}"#.into(), json!(6), -32600, "jsonrpc"),
        (r#"{"jsonrpc": "2.0", "id": 7.5, "method": "ping"}"#.into(), json!(7.5), -32600, "integer"),
        ("not json".into(), Value::Null, -32700, "valid JSON"),
        ("[]".into(), Value::Null, -32600, "object"),
    ];
    let silent = [r#"{"jsonrpc": "2.0", "method": "notifications/x", "params": {"a": "\ud83d"}}"#, "", "\r"];
    let last = format!("\u{feff}{}", search(9, r"here \ud83d\ude00"));
    let lines: Vec<&str> = cases.iter().map(|case| case.0.as_str()).chain(silent).chain([&*last]).collect();
    let replies = replies(&lines);
    assert_eq!(replies.len(), cases.len() + 1, "{replies:?}");
    for ((_, id, code, cause), reply) in cases.iter().zip(&replies) {
        assert_eq!((&reply["id"], &reply["error"]["code"]), (id, &json!(code)), "{reply}");
        assert!(reply["error"]["message"].as_str().unwrap().contains(cause), "{reply}");
    }
    assert!(replies[cases.len()]["result"].to_string().contains("here.py"));
}

#[test]
fn a_batch_gets_one_array_with_a_reply_for_each_request() {
    let note = r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#;
    let ping = r#"{"jsonrpc": "2.0", "id": "p", "method": "ping"}"#;
    let batch = format!("[{}, {note} ,{ping},{}, 7]", search(1, "here"), search(2, r"\ud83d"));
    let replies = replies(&[&format!("[{note}]"), &batch]);
    assert_eq!(replies.len(), 1, "{replies:?}");
    let reply = |id: Value| replies[0].as_array().unwrap().iter().find(|reply| reply["id"] == id).unwrap();
    assert_eq!(column(&replies[0], "id").len(), 4);
    assert!(reply(json!(1))["result"].to_string().contains("here.py"));
    assert_eq!((&reply(json!("p"))["result"], &reply(json!(2))["error"]["code"]), (&json!({}), &json!(-32700)));
    assert_eq!(reply(Value::Null)["error"]["code"], -32600);
}

#[test]
fn a_batch_does_not_wait_for_a_request_that_was_cancelled() {
    let query = json!({"name": "graph_query", "arguments": {"query": "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN count(*)"}});
    let batch = json!([
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": query},
        {"jsonrpc": "2.0", "id": 2, "method": "ping"},
    ]);
    let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    let replies = replies(&[&batch.to_string(), &cancel.to_string(), &search(3, "here")]);
    assert_eq!((column(&replies[0], "id"), &replies[1]["id"]), (vec!["2".to_owned()], &json!(3)));
}

#[test]
fn a_client_of_2026_is_asked_for_its_roots_with_each_call() {
    let project = two_projects();
    let mut client = Client::spawn(&mut project.command(&["mcp"]));
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
    });
    client.request("tools/list", json!({"_meta": meta}));
    let mut outline = |root: &Path| {
        let mut call = json!({"name": "code_outline", "arguments": {}, "_meta": meta});
        let asked = client.request("tools/call", call.clone());
        let (key, question) = asked["inputRequests"].as_object().unwrap().iter().next().unwrap();
        assert_eq!((&asked["resultType"], &question["method"]), (&json!("input_required"), &json!("roots/list")));
        call["inputResponses"] = json!({key: {"roots": [{"uri": format!("file://{}", root.display())}]}});
        call["requestState"] = asked["requestState"].clone();
        client.request("tools/call", call)["content"][0]["text"].to_string()
    };
    assert!(outline(&project.beside("other")).contains("there.py"));
    assert!(!project.root().join(".rutter").exists());
    assert!(outline(&project.root()).contains(r"\nhere.py"));
}

#[test]
fn no_tool_leaves_out_a_root_without_a_word() {
    let project = two_projects();
    let mut client = project.serve(&[".", "../other", "--structured"]);
    let table = client.json("graph_query", json!({"query": "MATCH (f:Function) RETURN f.name"}));
    let rows = json!([["here", project.root()], ["there", project.beside("other")]]);
    assert_eq!((&table["columns"], &table["rows"]), (&json!(["f.name", "root"]), &rows));
    assert!(client.text("code_outline", json!({"path": "there.py"})).contains("def there"));
    for (tool, arguments) in
        [("memory_retrieve", json!({"query": "x"})), ("index_update", json!({"action": "refresh"}))]
    {
        let answer = project.tidy(&client.text(tool, arguments));
        assert!(answer.contains("The first root only. For /other, name it as `root`."), "{answer}");
    }
    assert!(!client.text("index_update", json!({"action": "refresh", "root": "other"})).contains("first root"));
}
