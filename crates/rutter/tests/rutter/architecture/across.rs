//! Traces and changes that pass from one service to another, and calls seen at run time.

use expect_test::expect;
use serde_json::json;

use super::routes::project;
use crate::support::{Client, Project, column};

const ORDERS: &str = r#"package main
import "net/http"
func insertOrder() {}
func createOrder(w http.ResponseWriter, r *http.Request) { insertOrder() }
func main() { http.HandleFunc("POST /orders", createOrder) }
"#;

/// A page, a gateway and a store, each in a root of its own. The project's own root is the store's.
fn three_roots() -> (Project, Client) {
    let project = project(
        r#"
== ../web/Buy.tsx
import { checkout } from './api';
export function onBuy() { checkout(); }
export const Buy = () => <button onClick={onBuy}>Buy</button>;
== ../web/api.ts
export const checkout = () => fetch('/api/checkout', { method: 'POST' });
== ../gateway/app.py
import requests
from fastapi import FastAPI
app = FastAPI()
@app.post("/api/checkout")
def pay(): requests.post("http://orders:8080/orders")
"#,
    );
    project.write("main.go", ORDERS);
    let roots = std::env::join_paths(["web", "gateway", "project"].map(|name| project.beside(name))).unwrap();
    let server = Client::connect(project.command(&["mcp", "--structured"]).env("RUTTER_CODE_ROOT", roots));
    (project, server)
}

#[test]
fn a_button_is_traced_to_the_database_through_two_services() {
    let (project, mut server) = three_roots();
    let path = json!({"symbol": "onBuy", "view": "path", "to": "insertOrder", "root": "web"});
    expect![[r#"
        root: /web
        function onBuy (Buy.tsx:2): reaches it in 4 calls, by request or as observed
        # calls by request or as observed
        onBuy -> checkout (api.ts:1)
        checkout -> pay (app.py:5) in /gateway [POST /api/checkout]
        pay -> createOrder (main.go:4) in /project [POST /orders]
        createOrder -> insertOrder (main.go:3) in /project"#]]
    .assert_eq(&project.tidy(&server.text("code_trace", path)));

    let found = server.json("code_trace", json!({"symbol": "insertOrder", "depth": 4}));
    assert_eq!(
        column(&found["results"], "name"),
        ["createOrder", "POST /orders", "main", "pay", "POST /api/checkout", "checkout", "onBuy"]
    );
    assert_eq!(project.tidy(found["results"][6]["root"].as_str().unwrap()), "/web");
}

#[test]
fn a_change_names_its_clients_and_a_moved_route_breaks_them() {
    let (project, mut server) = three_roots();
    for words in ["init -q", "add -A", "commit -qm start"] {
        project.git(words);
    }
    let mut changes = || server.json("code_changes", json!({"root": "project"}));
    project.write("main.go", ORDERS.replace("insertOrder() {}", "insertOrder() { println() }"));
    let found = changes();
    assert_eq!((column(&found["clients"], "link"), &found["broken"]), (vec!["POST /orders".into()], &json!([])));
    project.write("main.go", ORDERS.replace("/orders", "/v2/orders"));
    assert_eq!(project.tidy(&column(&changes()["broken"], "file").join(" ")), "/gateway/app.py");
}

#[test]
fn observed_calls_confirm_possible_ones_and_add_dynamic_ones() {
    let source = "class Disk:\n  def flush(self): pass\ndef save(it): it.flush()\ndef run(name): library.find(name)()\ndef _job(): pass\n";
    let project = Project::new(&[("app.py", source)]);
    let record = |traces| project.call("knowledge_update", json!({"action": "traces", "traces": traces}));
    let callers = |symbol: &str| project.call("code_trace", json!({"symbol": symbol}));
    let dead = || column(&project.call("code_architecture", json!({"view": "dead_code"}))["deadCode"], "name");
    assert_eq!((&callers("flush")["possibleTotal"], dead()), (&json!(1), vec!["_job".into()]));

    let done = record(json!([
        {"caller": "save", "callee": "Disk.flush", "count": 2},
        {"caller": "run", "callee": "_job"},
        {"caller": "run", "callee": "print"},
    ]));
    assert_eq!(done["traces"], json!({"proven": 0, "confirmed": 1, "dynamic": 1, "forgotten": 0, "skipped": 1}));
    record(json!([{"caller": "save", "callee": "flush", "count": 3}]));
    project.write("app.py", format!("\n\n{source}"));
    let found = callers("flush");
    assert_eq!((&found["results"][0]["link"], &found["possibleTotal"]), (&json!("observed 5 times"), &json!(0)));
    assert_eq!((column(&callers("_job")["results"], "name"), dead()), (vec!["run".into()], vec![]));

    record(json!([{"caller": "run", "callee": "_job", "count": 0}]));
    assert_eq!(dead(), ["_job"]);
}
