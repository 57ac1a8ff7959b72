//! Each kind of change is seen by the very next call.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, column};

/// Runs `test` against a server, which watches, and against the command line, which does not.
fn both_ways(test: impl Fn(&Project, &mut dyn FnMut() -> Vec<String>)) {
    let files = [("cart.py", "def total(): pass\n"), ("pay.py", "from cart import total\ndef pay(): total()\n")];
    let places = |answer: Value| column(&answer["results"], "file");
    let project = Project::new(&files);
    let mut client = project.serve(&["--structured"]);
    assert_eq!(client.json("index_status", json!({}))["watching"], true);
    test(&project, &mut || places(client.json("code_trace", json!({"symbol": "total"}))));
    let project = Project::new(&files);
    test(&project, &mut || places(project.call("code_trace", json!({"symbol": "total"}))));
}

const USER: &str = "import cart\ncart.total()\n";

#[test]
fn writing_creating_renaming_and_deleting() {
    both_ways(|project, callers| {
        assert_eq!(callers(), ["pay.py"]);
        project.write("pay.py", "from cart import total\ndef pay(): other()\n");
        assert_eq!(callers(), [""; 0]);
        project.write("new/deep/user.py", USER);
        assert_eq!(callers(), ["new/deep/user.py"]);
        fs::rename(project.root().join("new"), project.root().join("moved")).unwrap();
        assert_eq!(callers(), ["moved/deep/user.py"]);
        fs::remove_dir_all(project.root().join("moved")).unwrap();
        assert_eq!(callers(), [""; 0]);
    });
}

#[test]
fn editing_an_ignore_file() {
    both_ways(|project, callers| {
        for name in [".gitignore", ".rutterignore"] {
            assert_eq!(callers(), ["pay.py"]);
            project.write(name, "pay.py\r\n");
            assert_eq!(callers(), [""; 0]);
            project.write(name, "*.py\n!cart.py\n!pay.py\n");
        }
        assert_eq!(callers(), ["pay.py"]);
    });
}

#[test]
fn switching_branch() {
    both_ways(|project, callers| {
        for words in
            ["init -qb first", "add .", "commit -qm one", "switch -qc second", "mv pay.py bill.py", "commit -qm two"]
        {
            project.git(words);
        }
        assert_eq!(callers(), ["bill.py"]);
        project.git("switch -q first");
        assert_eq!(callers(), ["pay.py"]);
        project.git("clean -qfdx");
        project.write("user.py", USER);
        assert_eq!(callers(), ["pay.py", "user.py"]);
    });
}

#[test]
fn only_a_changed_file_is_parsed_again_even_after_a_kill() {
    let project = Project::new(&[("cart.py", "def total(): pass\n"), ("user.py", USER)]);
    let mut client = project.serve(&[]);
    assert_eq!(client.json("index_status", json!({}))["files"], 2);
    drop(client);
    project.write("cart.py", "def total(): pass\ndef tax(): pass\n");
    let refreshed = project.call("index_update", json!({"action": "refresh"}));
    assert_eq!((&refreshed["parsedFiles"], &refreshed["symbols"]), (&json!(1), &json!(2)));
}
