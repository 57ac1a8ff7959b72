//! Every default tool is run, and held to what its annotations promise.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Client, Project};

const NOTE: &str = "The total of a cart must never be rounded before tax is added to it.";

fn project() -> Project {
    let project = Project::new(&[("cart.py", "def total(): pass\ndef pay(): total()\n")]);
    project.commit_all();
    project.write("cart.py", "def total(tax): pass\ndef pay(): total()\n");
    project
}

/// Arguments with which a tool does its work. One that needs some and has none here fails the tests.
fn arguments(client: &mut Client, tool: &str) -> Value {
    let mut review = || client.json("review_start", json!({"steps": ["Add tax"]}))["reviewId"].take();
    match tool {
        "code_explore" | "code_search" => json!({"query": "total"}),
        "code_trace" => json!({"symbol": "total"}),
        "index_update" => json!({"action": "rebuild"}),
        "memory_store" => json!({"content": NOTE}),
        "review_start" => json!({"steps": ["Add tax"]}),
        "review_chunk" => json!({"review_id": review(), "step": 1, "file": "cart.py"}),
        "review_end" => json!({"review_id": review()}),
        "memory_forget" => {
            json!({"memory_id": client.json("memory_store", json!({"content": NOTE}))["memoryId"], "action": "delete"})
        }
        "knowledge_query" => json!({"target": "total"}),
        "knowledge_update" => json!({"action": "feedback", "target": "total", "event": "test_pass"}),
        _ => json!({}),
    }
}

fn files_under(folder: &Path, wanted: &dyn Fn(&Path) -> bool) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| wanted(path));
    let each = |path: PathBuf| match path.is_dir() {
        true => files_under(&path, wanted),
        false => BTreeMap::from([(path.clone(), fs::read(path).unwrap())]),
    };
    paths.flat_map(each).collect()
}

#[test]
fn no_default_tool_changes_the_users_files_and_one_that_reads_changes_no_data() {
    let project = project();
    let (cache, data) = (project.root().join(".rutter"), project.root().join(".git/rutter"));
    let is_ours =
        |path: &Path| path == cache || path == data || path.starts_with(project.home()) && path.ends_with("rutter");
    let users_files = || files_under(&project.beside(""), &|path| !is_ours(path));
    let is_data = |path: &Path| !path.ends_with("audit.log") && !path.ends_with("memory.db-shm");
    let before = users_files();
    let mut client = project.serve(&[]);
    client.text("memory_store", json!({"content": NOTE}));
    for tool in client.tools().as_array().unwrap() {
        let (name, hints) = (tool["name"].as_str().unwrap(), &tool["annotations"]);
        let mut arguments = arguments(&mut client, name);
        let stored = files_under(&data, &is_data);
        if hints["destructiveHint"] == true {
            arguments["dry_run"] = true.into();
            client.text(name, arguments.clone());
            assert!(files_under(&data, &is_data) == stored, "a dry run of {name} changed Rutter's data");
            arguments["dry_run"] = false.into();
        }
        client.text(name, arguments);
        assert!(users_files() == before, "{name} changed the user's files");
        assert!(hints["readOnlyHint"] == false || files_under(&data, &is_data) == stored, "{name} wrote");
        assert_eq!(hints["openWorldHint"], false, "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_default_tool_starts_a_process_or_opens_a_network_socket() {
    use std::process::Command;

    const WATCHED: [&str; 4] = ["execve", "execveat", "socket", "connect"];
    if !Command::new("strace").args(["-o", "/dev/null", "true"]).output().is_ok_and(|done| done.status.success()) {
        return eprintln!("skipped: strace is not installed, or may not trace here");
    }
    let project = project();
    let (server, trace) = (project.command(&[]), project.beside("trace"));
    let mut traced = Command::new("strace");
    traced.args(["-f", "-qq", "--seccomp-bpf", "-e", &format!("trace={}", WATCHED.join(",")), "-o"]).arg(&trace);
    traced.arg(server.get_program()).env_clear().current_dir(project.root());
    traced.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut client = Client::connect(&mut traced);
    for name in crate::support::column(&client.tools(), "name") {
        let arguments = arguments(&mut client, &name);
        client.text(&name, arguments);
    }
    client.close();
    let trace = fs::read_to_string(trace).unwrap();
    // A thread that is inside any call as the process ends is logged too, as `???( <detached ...>`.
    let is_watched = |line: &&str| WATCHED.iter().any(|call| line.contains(&format!("{call}(")));
    let calls: Vec<&str> = trace.lines().filter(is_watched).collect();
    assert!(matches!(calls[..], [start] if start.contains("execve(")), "{trace}");
}
