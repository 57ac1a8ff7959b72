use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, column};

fn repository() -> Project {
    let project = Project::new(&[("a.py", "def pay(): pass\n"), ("../other/b.py", "")]);
    project.git("init -q");
    project
}

fn entries(project: &Project) -> Value {
    project.run(&["log", "--json"]).lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

#[test]
fn the_log_says_who_called_what_and_what_came_of_it() {
    let project = repository();
    let mut client = project.serve(&[]);
    client.text("memory_store", json!({"content": "Payments are retried three times and then sent to a person."}));
    client.error("code_trace", json!({"symbol": "nothing"}));
    client.error("code_trace", json!({"symbol": "pay", "root": "../other"}));
    project.run(&["callers", "pay"]);

    let entries = entries(&project);
    assert_eq!(column(&entries, "outcome"), ["ok", "error", "refused", "ok"]);
    assert_eq!(column(&entries, "client"), ["test 1", "test 1", "test 1", "command line"]);
    assert_eq!(entries[0]["arguments"], json!({"content": "(59 bytes)"}));
    assert_eq!((&entries[1]["root"], &entries[1]["arguments"]), (&json!("/project"), &json!({"symbol": "nothing"})));
    assert!(entries[2]["error"].as_str().unwrap().contains("outside the allowed roots"));
    assert!(entries[3]["durationMs"].as_f64().unwrap() > 0.0 && entries[3]["time"].as_str().unwrap().ends_with('Z'));
    let line = project.run(&["log", "--tool", "memory_store"]);
    assert!(line.contains("test 1: memory_store {") && line.lines().count() == 1, "{line}");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = project.root().join(".git/rutter/audit.log").metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
}

#[test]
fn a_full_log_is_rotated_and_one_that_cannot_be_written_stops_nothing() {
    let project = repository();
    let log = project.root().join(".git/rutter/audit.log");
    project.write(".git/rutter/audit.log", "torn line\n".repeat(500_000));
    project.run(&["callers", "pay"]);
    project.run(&["callees", "pay"]);
    assert!(log.metadata().unwrap().len() < 1000);
    assert_eq!(column(&entries(&project), "outcome"), ["ok", "ok"]);

    fs::remove_file(&log).unwrap();
    fs::create_dir(&log).unwrap();
    assert!(project.run(&["search", "pay"]).contains("def pay"));
}

#[test]
fn what_is_no_tool_is_logged_too() {
    let project = repository();
    let commands = [
        "review",
        "export calls",
        "export references",
        "snapshot export",
        "snapshot import",
        "memory export",
        "memory purge",
    ];
    commands.iter().for_each(|command| drop(project.run(&Vec::from_iter(command.split(' ')))));
    project.run(&["knowledge", "export", "decisions"]);
    assert_eq!(project.try_run(&["memory", "import", "a.py"]).code, 1);
    assert_eq!(project.try_run(&["index", "--scip", "a.py"]).code, 1);
    project.serve(&[]).request("resources/read", json!({"uri": "memory://core"}));

    let entries = entries(&project);
    let others = ["knowledge export", "memory import", "index", "resources/read"];
    assert_eq!(column(&entries, "tool"), [&commands[..], &others].concat());
    assert_eq!(column(&entries, "outcome")[7..], ["ok", "error", "error", "ok"]);
    assert_eq!(entries[3]["arguments"], json!({"file": "rutter-snapshot.gz"}));
    assert_eq!((&entries[10]["client"], &entries[10]["arguments"]["uri"]), (&json!("test 1"), &json!("memory://core")));
}
