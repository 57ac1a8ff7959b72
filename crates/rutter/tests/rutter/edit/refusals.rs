use serde_json::{Value, json};

use super::{CART, checkpoint, read, shop};
use crate::support::{Client, Project};

/// A sound edit goes first, and must not be made either.
fn refusal(project: &Project, client: &mut Client, edit: Value) -> String {
    let error = client.error("checkpoint", json!({"edits": [{"path": "first.txt", "content": "x"}, edit]}));
    assert!(!project.root().join("first.txt").exists() && read(project, "cart.py") == CART.as_bytes());
    error
}

#[test]
fn a_bad_edit_says_why_and_changes_no_file() {
    let (project, mut client) = shop();
    project.write("settings.json", "{}");
    project.write("logo.png", b"\x89PNG\0\0\0\0");
    project.write("login.py", "password = 'Tr0ub4dor&3'\n");
    for (edit, why) in [
        (json!({"path": "cart.py", "search": "items", "replace": "x"}), "not unique: it is on lines 1, 2"),
        (json!({"path": "cart.py", "search": "\treturn", "replace": "x"}), "its first line is on line 2"),
        (json!({"path": "cart.py", "search": "sum"}), "`edits[1]` must give"),
        (json!({"path": "cart.py", "symbol": "sum", "content": "x"}), "the file has total (line 1)"),
        (json!({"path": "cart.py", "search": "(items):", "replace": "(items:"}), "would add a syntax error"),
        (json!({"path": "settings.json", "content": "{,}"}), "would add a syntax error"),
        (json!({"path": "cart.py", "content": "", "expected_hash": "0123456789"}), "is stale"),
        (json!({"path": "login.py", "content": "password = '[masked:password]'\n"}), "marker of a masked secret"),
        (json!({"path": "none.py", "search": "a", "replace": ""}), "no such file"),
        (json!({"path": "logo.png", "content": "x"}), "binary"),
        (json!({"path": "cart.py/inner.py", "content": "x"}), "not a directory"),
        (json!({"path": "first.txt/inner.py", "content": "x"}), "cannot both be files"),
        (json!({"path": ".git/hooks/pre-commit", "content": "x"}), "data of version control"),
        (json!({"path": "a/../.GIT./config", "content": "x"}), "data of version control"),
        (json!({"path": ".env", "content": "x"}), "credentials"),
        (json!({"path": "../outside.txt", "content": "x"}), "outside the root"),
        (json!({"path": project.beside("outside.txt"), "content": "x"}), "outside the root"),
    ] {
        let error = refusal(&project, &mut client, edit);
        assert!(error.contains(why), "{why}: {error}");
    }
    assert_eq!(client.json("restore_points", json!({}))["points"], json!([]));
}

#[cfg(unix)]
#[test]
fn no_link_is_written_through() {
    let (project, mut client) = shop();
    project.write("../outside/a.txt", "kept");
    for (link, target) in [("out", "../outside"), ("a.txt", "../outside/a.txt"), ("meta", ".git")] {
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
    }
    for path in ["out/a.txt", "out/new.txt", "a.txt", "meta/config"] {
        assert!(refusal(&project, &mut client, json!({"path": path, "content": "x"})).contains("symbolic link"));
    }
    // A folder that becomes a link after its point was saved.
    let point = checkpoint(&mut client, json!([{"path": "inner/a.txt", "content": "kept"}]));
    std::fs::remove_dir_all(project.root().join("inner")).unwrap();
    std::os::unix::fs::symlink("../outside", project.root().join("inner")).unwrap();
    assert!(client.error("restore", json!({"point_id": point, "force": true})).contains("symbolic link"));
    assert_eq!(read(&project, "../outside/a.txt"), b"kept");
}

#[test]
fn no_edit_can_grant_a_root() {
    let (project, _) = shop();
    let mut command = project.command(&["--toolsets", "edit"]);
    let mut client = Client::connect(command.env("XDG_CONFIG_HOME", project.root().join("config")));
    let error = refusal(&project, &mut client, json!({"path": "config/rutter/allowed.json", "content": "{}"}));
    assert!(error.contains("Rutter's own settings"), "{error}");
}

#[test]
fn a_syntax_error_can_be_forced_and_an_old_one_blocks_nothing() {
    let (project, mut client) = shop();
    let broken = json!({"edits": [{"path": "cart.py", "content": "def (:\n\nx = 1\n"}], "allow_syntax_errors": true});
    let hash = client.json("checkpoint", broken)["files"][0]["hash"].take();
    checkpoint(&mut client, json!([{"path": "cart.py", "search": "1", "replace": "2", "expected_hash": hash}]));
    assert_eq!(read(&project, "cart.py"), b"def (:\n\nx = 2\n");
}

#[test]
fn a_diff_shows_neither_a_secret_nor_an_ignored_file() {
    let (project, mut client) = shop();
    let token = crate::guard::token();
    project.write(".gitignore", "local.txt\n");
    project.write("local.txt", "aubergine\n");
    project.write("client.py", format!("KEY = '{token}'\nretries = 1\n"));
    let edits =
        json!([{"path": "local.txt", "content": ""}, {"path": "client.py", "search": "s = 1", "replace": "s = 2"}]);
    let answer = client.request("tools/call", json!({"name": "checkpoint", "arguments": {"edits": edits}})).to_string();
    assert!(answer.contains("[masked:") && !answer.contains(&token) && !answer.contains("aubergine"), "{answer}");
    assert_eq!(read(&project, "client.py"), format!("KEY = '{token}'\nretries = 2\n").as_bytes());
}
