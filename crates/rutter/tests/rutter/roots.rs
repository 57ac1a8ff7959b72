//! Which folder a call works on, and which it may not.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Client, Project, column, finish};

fn three_projects() -> Project {
    Project::new(&[
        ("pyproject.toml", ""),
        ("inner/here.py", "def shared(): pass\ndef here(): shared()\n"),
        ("../second one/b.py", "def shared(): pass\ndef second(): shared()\n"),
        ("../third/c.py", "def shared(): pass\ndef third(): shared()\n"),
    ])
}

/// Each project's caller of `shared` is named after it.
fn answering(client: &mut Client, root: Value) -> Vec<String> {
    column(&client.json("code_trace", json!({"symbol": "shared", "root": root}))["results"], "name")
}

fn uri(path: &Path) -> String {
    format!("file://{}", path.display()).replace(' ', "%20")
}

fn offering(project: &Project, words: &[&str], roots: &[&str]) -> Client {
    let mut client = Client::spawn(project.command(words).arg("--structured"));
    client.roots = roots.iter().map(|name| uri(&project.beside(name))).collect();
    client.initialize("2025-06-18", json!({"roots": {"listChanged": true}}));
    client
}

#[test]
fn the_default_is_the_project_around_the_working_directory() {
    let project = three_projects();
    let mut client = Client::connect(project.command(&["--structured"]).current_dir(project.root().join("inner")));
    assert_eq!(client.json("index_status", json!({}))["root"], project.root().to_str().unwrap());
}

#[test]
fn the_clients_roots_beat_the_working_directory_and_can_change() {
    let project = three_projects();
    let mut client = offering(&project, &["mcp"], &["home", "second one"]);
    assert_eq!(answering(&mut client, Value::Null), ["second"]);
    client.heard.clear();
    client.roots = vec![uri(&project.beside("third"))];
    client.notify("notifications/roots/list_changed", json!({}));
    client.wait_for(|message| message["method"] == "roots/list");
    assert_eq!(answering(&mut client, Value::Null), ["third"]);
}

#[test]
fn a_launch_root_beats_the_clients_which_a_call_may_still_name() {
    let project = three_projects();
    let mut client = offering(&project, &["mcp", "../third"], &["second one"]);
    assert_eq!(answering(&mut client, Value::Null), ["third"]);
    assert_eq!(answering(&mut client, json!(project.beside("second one"))), ["second"]);
    let refusal = client.error("code_trace", json!({"symbol": "shared", "root": project.root()}));
    assert!(refusal.contains("outside the allowed roots"), "{refusal}");
}

#[test]
fn several_roots_answer_together_and_rows_name_theirs() {
    let project = three_projects();
    let roots = [project.beside("second one"), project.beside("third")];
    let joined = std::env::join_paths(&roots).unwrap();
    let mut client = Client::connect(project.command(&["--structured"]).env("RUTTER_CODE_ROOT", joined));
    let both = client.json("code_trace", json!({"symbol": "shared"}));
    assert_eq!(column(&both["results"], "name"), ["second", "third"]);
    assert_eq!(column(&both["results"], "root"), roots.map(|root| root.display().to_string()));
    assert_eq!(answering(&mut client, json!("third")), ["third"]);
    assert!(client.text("code_trace", json!({"symbol": "third"})).contains("function third (c.py:2)"));
    assert_eq!(client.json("index_status", json!({}))["symbols"], 4);
}

#[test]
fn in_the_home_folder_it_starts_and_each_call_says_how_to_name_a_root() {
    let project = three_projects();
    let mut client = Client::connect(project.command(&[]).current_dir(project.home()));
    assert!(!column(&client.tools(), "name").is_empty());
    let error = client.error("code_trace", json!({"symbol": "shared"}));
    assert!(error.contains("is the home folder") && error.contains("`rutter mcp PATH`"), "{error}");
    client.close();
    assert!(!project.home().join(".rutter").exists());
}

#[test]
fn a_worktree_may_be_named_and_the_nearest_one_is_the_default() {
    let project = three_projects();
    for words in ["init -q", "add .", "commit -qm first", "worktree add -q ../twin", "worktree add -q nested"] {
        project.git(words);
    }
    project.write("../twin/inner/here.py", "def shared(): pass\ndef twin(): shared()\n");
    project.write("nested/inner/here.py", "def shared(): pass\ndef nested(): shared()\n");
    let mut client = project.serve(&["--structured"]);
    assert_eq!(answering(&mut client, Value::Null), ["here"]);
    assert_eq!(answering(&mut client, json!(project.beside("twin"))), ["twin"]);
    let inside = finish(project.command(&["callers", "shared"]).current_dir(project.root().join("nested/inner")), "");
    assert!(inside.stdout.contains("nested: def nested"), "{inside:?}");

    let projects = client.json("index_status", json!({"view": "projects"}))["projects"].take();
    assert_eq!(project.tidy(&column(&projects, "path").join(" ")), "/project /twin /project/nested");
    assert_eq!(column(&projects, "open"), ["true", "true", "false"]);
}

#[cfg(unix)]
#[test]
fn no_link_or_path_leads_out_of_the_root() {
    let project = three_projects();
    std::os::unix::fs::symlink("../third", project.root().join("linked")).unwrap();
    std::os::unix::fs::symlink("../third/c.py", project.root().join("c.py")).unwrap();
    let mut client = project.serve(&["--structured"]);
    assert_eq!(answering(&mut client, Value::Null), ["here"]);
    for arguments in [
        json!({"symbol": "third"}),
        json!({"symbol": "linked/c.py"}),
        json!({"symbol": "../third/c.py"}),
        json!({"symbol": project.beside("third/c.py")}),
        json!({"symbol": "shared", "root": "linked"}),
        json!({"symbol": "shared", "root": "../third"}),
    ] {
        assert!(!client.error("code_trace", arguments).contains("def third"));
    }
    assert!(!project.beside("third/.rutter").exists());
}

#[test]
fn with_no_source_it_names_the_rule_that_hides_it() {
    let project = Project::new(&[(".gitignore", "*.log\nsrc/\n"), ("src/shop.py", "def pay(): pass\n")]);
    let error = project.serve(&[]).error("code_trace", json!({"symbol": "pay"}));
    assert!(error.contains("No source files: src is excluded by `src/` (.gitignore:2)"), "{error}");
}
