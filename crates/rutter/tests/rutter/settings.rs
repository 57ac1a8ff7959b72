//! Settings: where they are read from, and which wins.

use serde_json::{Value, json};

use crate::support::{Client, Finished, Project, column, finish};

fn shop() -> Project {
    Project::new(&[
        (".gitignore", "made/\n"),
        ("made/stub.py", "def stub(): pass\n"),
        ("old/legacy.py", "def legacy(): pass\n"),
        ("rules.rule", "def rule(): pass\n"),
    ])
}

fn run_with(project: &Project, variables: &[(&str, &str)], words: &[&str]) -> Finished {
    finish(project.command(words).envs(variables.iter().copied()), "")
}

fn states(project: &Project, variables: &[(&str, &str)]) -> Vec<String> {
    let done = run_with(project, variables, &["status", "made/stub.py", "old/legacy.py", "rules.rule", "--json"]);
    let status: Value = serde_json::from_str(&done.stdout).unwrap_or_else(|_| panic!("{done:?}"));
    column(&status["coverage"], "state")
}

const CHOICES: &str = "[index]\ninclude = ['made/']\nignore = ['old/']\nextensions = { '.rule' = 'Python' }\n";

#[test]
fn a_project_chooses_its_paths_and_extensions_however_the_file_was_saved() {
    let project = shop();
    assert_eq!(states(&project, &[]), ["excluded", "indexed", "text"]);
    let windows = format!("\u{feff}{}", CHOICES.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [CHOICES.into(), windows.into_bytes(), utf16] {
        project.write("rutter.toml", bytes);
        assert_eq!(states(&project, &[]), ["indexed", "excluded", "indexed"]);
    }
}

#[test]
fn a_running_server_follows_its_projects_file() {
    let project = shop();
    let mut client = project.serve(&[]);
    assert!(client.error("code_trace", json!({"symbol": "made/stub.py"})).contains("`index.include`"));
    project.write("rutter.toml", "[index]\ninclude = ['made/'");
    assert!(client.error("code_trace", json!({"symbol": "stub"})).contains("rutter.toml"));
    project.write("rutter.toml", CHOICES);
    assert!(client.text("code_trace", json!({"symbol": "stub"})).contains("made/stub.py:1"));
}

#[test]
fn a_project_may_set_nothing_else_unless_the_user_allows_it() {
    let project = shop();
    project.write("rutter.toml", "[storage]\ndata_dir = '../planted'\n");
    assert!(run_with(&project, &[], &["index"]).stderr.contains("unless RUTTER_ALLOW_PROJECT_CONFIG=1"));
    assert!(!project.beside("planted").exists());
    assert_eq!(run_with(&project, &[("RUTTER_ALLOW_PROJECT_CONFIG", "1")], &["index"]).stderr, "");
    assert!(project.beside("planted/indexes").exists());
}

#[test]
fn the_environment_beats_the_file_whose_paths_are_relative_to_it() {
    let project = shop();
    project.write("../mine/rutter.json", r#"{"storage": {"data_dir": "by-file"}, "index": {"ignore": ["old/"]}}"#);
    let file = ("RUTTER_CONFIG", "../mine/rutter.json");
    assert_eq!(states(&project, &[file, ("RUTTER_DATA_DIR", "~/by-variable")])[1], "excluded");
    assert!(project.home().join("by-variable/indexes").exists() && !project.beside("mine/by-file").exists());
    states(&project, &[file, ("RUTTER_DATA_DIR", "")]);
    assert!(project.beside("mine/by-file/indexes").exists() && !project.root().join(".rutter").exists());
}

#[cfg(unix)]
#[test]
fn the_users_file_is_found_in_their_config_folder() {
    let project = shop();
    project.write("../home/.config/rutter/rutter.toml", CHOICES);
    assert_eq!(states(&project, &[]), ["indexed", "excluded", "indexed"]);
}

#[test]
fn with_the_index_off_its_tools_are_hidden() {
    let project = shop();
    let mut client = Client::connect(project.command(&[]).env("RUTTER_CODE_INDEX", "off"));
    assert!(
        column(&client.tools(), "name").iter().all(|name| !name.starts_with("code_") && !name.starts_with("index_"))
    );
    assert!(client.error("code_trace", json!({"symbol": "legacy"})).contains("RUTTER_CODE_INDEX"));
}

#[test]
fn a_bad_setting_is_named_with_its_source() {
    let project = shop();
    for (text, message) in [
        ("[index]\nignor = []", "unknown field `ignor`"),
        ("[index]\nignore = 'old'", "`index.ignore`: invalid type"),
        ("[index]\nextensions = { star = 'pyton' }", "no language \"pyton\""),
        ("[index\n", "line 1"),
    ] {
        project.write("rutter.toml", text);
        let done = project.try_run(&["index"]);
        assert!(done.code == 1 && done.stderr.contains("rutter.toml") && done.stderr.contains(message), "{done:?}");
    }
    let mut client = Client::connect(project.command(&[]).env("RUTTER_EMBED_PROVIDER", "olama"));
    assert!(client.error("index_status", json!({})).starts_with("RUTTER_EMBED_PROVIDER: `embedding.provider`"));
}
