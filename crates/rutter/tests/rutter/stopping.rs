//! A call ends at its time limit or when it is cancelled, and leaves nothing half done.

use std::io::Read;
use std::net::TcpListener;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Client, Project, finish};

fn busy_project() -> Project {
    let project = Project::new(&[]);
    for n in 0..60 {
        let route = format!("from flask import Flask\napp = Flask('a')\n@app.route('/r{n}')\ndef r{n}(): f{n}_0()\n");
        let functions = (0..20).map(|at| format!("def f{n}_{at}(x):\n    return f{n}_{}(x)\n", at + 2));
        project.write(&format!("part{}/m{n}.py", n % 4), route + &functions.collect::<String>());
    }
    project
}

fn cancel_soon(client: &mut Client, random: &mut fastrand::Rng, tool: &str, arguments: &Value) {
    let id = client.send("tools/call", json!({"name": tool, "arguments": arguments}));
    std::thread::sleep(Duration::from_micros(random.u64(..20_000)));
    client.notify("notifications/cancelled", json!({"requestId": id}));
}

#[test]
fn a_query_that_is_stuck_on_a_socket_is_answered_at_its_limit() {
    let project = busy_project();
    project.write("../home/.config/rutter/rutter.toml", "limits.query_seconds = 3");
    project.run(&["index"]);
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let command = |words| {
        let mut command = project.command(words);
        command.env("OLLAMA_HOST", silent.local_addr().unwrap().to_string()).env("OLLAMA_CHAT_MODEL", "any");
        command
    };
    let mut client = Client::connect(&mut command(&["mcp"]));
    let error = client.error("code_architecture", json!({"view": "clusters", "path": "part0"}));
    assert!(error.contains("time limit of 3s"), "{error}");
    // The request to the model is still open.
    let (mut request, _) = silent.accept().unwrap();
    request.set_nonblocking(true).unwrap();
    assert_eq!(request.read_to_end(&mut Vec::new()).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    assert!(client.text("code_trace", json!({"symbol": "f1_0"})).contains("1 call site"));

    let done = finish(&mut command(&["call", "code_architecture", r#"{"view": "clusters", "path": "part0"}"#]), "");
    assert!(done.code == 1 && done.stderr.contains("time limit of 3s"), "{done:?}");
}

#[test]
fn a_cancelled_call_spoils_no_later_answer() {
    let (project, mut random) = (busy_project(), fastrand::Rng::with_seed(1));
    let views = ["dead_code", "routes", "duplicates", "clusters"];
    let calls = views.map(|view| json!({"view": view}));
    let mut client = project.serve(&[]);
    for round in 0..3 {
        project.write("part0/new.py", format!("def added{round}(): ...\n"));
        client.json("index_update", json!({"action": "refresh"}));
        calls.iter().for_each(|call| cancel_soon(&mut client, &mut random, "code_architecture", call));
        // Long enough for the stop to reach calls that are still at work.
        std::thread::sleep(Duration::from_millis(100));
        let mut fresh = project.serve(&[]);
        for call in &calls {
            assert_eq!(client.text("code_architecture", call.clone()), fresh.text("code_architecture", call.clone()));
        }
    }
}

#[test]
fn a_cancelled_edit_is_made_whole_or_not_at_all() {
    let (project, mut random) = (busy_project(), fastrand::Rng::with_seed(2));
    let mut client = project.serve(&["--toolsets", "code,edit"]);
    for round in 0..20 {
        let edit = |side| json!({"path": format!("{side}{round}.py"), "content": "x = 1\n"});
        cancel_soon(&mut client, &mut random, "checkpoint", &json!({"edits": [edit("a"), edit("b")]}));
    }
    client.close();
    let exists = |side, round| project.root().join(format!("{side}{round}.py")).exists();
    assert!((0..20).all(|round| exists("a", round) == exists("b", round)));
}
