//! `lint`, with the real programs where they are sure to be installed, and stand-ins for how one can go wrong.

use serde_json::{Value, json};

use crate::support::{Client, Project, column};

fn statuses(result: &Value) -> Vec<String> {
    let rows = column(&result["linters"], "name").into_iter().zip(column(&result["linters"], "status"));
    rows.map(|(name, status)| format!("{name} {status}")).collect()
}

fn places(result: &Value) -> Vec<String> {
    let place =
        |it: &Value| format!("{}:{} {} {}", it["file"], it["line"], it["severity"], it["code"]).replace('"', "");
    result["diagnostics"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn a_missing_linter_is_never_clean() {
    let project =
        Project::new(&[("a.py", ""), ("web/tsconfig.json", "{}"), ("web/a.ts", ""), ("go.mod", ""), ("a.go", "")]);
    assert!(project.serve(&[]).error("lint", json!({})).contains("add `lint` to --toolsets"));
    let mut client = Client::connect(project.command(&["--toolsets", "lint"]).env("PATH", project.home()));
    let result = client.json("lint", json!({}));
    assert_eq!(
        statuses(&result),
        ["tsc missing", "eslint missing", "ruff missing", "python missing", "go vet missing"]
    );
    assert_eq!(result["clean"], false);
    assert!(client.error("lint", json!({"path": "wbe"})).contains("no file matches"));
    assert!(client.text("lint", json!({"path": "go.mod"})).contains("Nothing was checked"));
}

#[test]
fn cargos_diagnostics_are_read() {
    let project = Project::new(&[
        ("shop/Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n[workspace]\n"),
        ("shop/src/lib.rs", "pub mod sound;\npub fn total() -> u8 {\n    \"one\"\n}\n"),
        ("shop/src/sound.rs", ""),
    ]);
    let mut command = project.command(&["--toolsets", "lint"]);
    command.envs(std::env::vars().filter(|(name, _)| name.starts_with("RUSTUP_")));
    let mut client = Client::connect(&mut command);
    assert_eq!(places(&client.json("lint", json!({}))), ["shop/src/lib.rs:3 error E0308"]);
    let narrowed = client.json("lint", json!({"path": "shop/src/sound.rs"}));
    assert!(narrowed["clean"] == false && narrowed.to_string().contains("an error elsewhere"), "{narrowed}");
}

#[cfg(unix)]
mod stand_ins {
    use std::os::unix::fs::PermissionsExt;
    use std::sync::mpsc::{Receiver, channel};
    use std::time::Duration;

    use super::*;

    /// Only turns a hang into a failure.
    const PATIENCE: Duration = Duration::from_secs(60);

    fn with_program(project: &Project, path: &str, script: &str) -> Client {
        project.write(path, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(project.root().join(path), PermissionsExt::from_mode(0o755)).unwrap();
        Client::connect(project.command(&["--toolsets", "lint"]).env("SHOP_API_KEY", "aubergine"))
    }

    #[test]
    fn a_linter_gets_names_as_they_are_and_none_of_the_users_keys() {
        let name = "--fix $(touch made); a.py";
        let project = Project::new(&[(name, ""), ("b.py", "")]);
        let mut client =
            with_program(&project, ".venv/bin/ruff", "printf '%s\\n' \"$@\" >../seen; env >>../seen; echo []");
        assert_eq!(client.json("lint", json!({"path": name}))["clean"], true);
        let seen = std::fs::read_to_string(project.beside("seen")).unwrap();
        assert!(seen.contains(&format!("\njson\n./{name}\n")) && !seen.contains("aubergine"), "{seen}");
        assert!(!project.root().join("made").exists());
    }

    #[test]
    fn a_crash_is_a_failure_in_the_linters_own_words() {
        let project = Project::new(&[("a.py", "")]);
        let result =
            with_program(&project, ".venv/bin/ruff", "echo 'bad settings' >&2; exit 2").json("lint", json!({}));
        assert_eq!(
            (statuses(&result), &result["linters"][0]["detail"]),
            (vec!["ruff failed".into()], &json!("bad settings"))
        );
        assert_eq!(project.try_run(&["lint"]).code, 1);
    }

    #[test]
    fn tscs_lines_are_read_and_the_worst_file_comes_first() {
        let project = Project::new(&[("web/tsconfig.json", "{}"), ("web/a.ts", ""), ("web/(b).ts", "")]);
        let said = "(b).ts(1,2): error TS1: One.\na.ts(3,7): error TS2: Two.\n  Why.\na.ts(4,1): error TS3: f(x): y.";
        let result =
            with_program(&project, "node_modules/.bin/tsc", &format!("echo '{said}'; exit 2")).json("lint", json!({}));
        assert_eq!(places(&result), ["web/(b).ts:1 error TS1", "web/a.ts:3 error TS2", "web/a.ts:4 error TS3"]);
        assert_eq!(column(&result["diagnostics"], "message"), ["One.", "Two. Why.", "f(x): y."]);
        assert_eq!(column(&result["worstFiles"], "file"), ["web/a.ts", "web/(b).ts"]);
    }

    #[test]
    fn cancelling_the_call_ends_the_whole_process_tree() {
        let project = Project::new(&[("a.py", "")]);
        let (has_begun, has_ended) = watch_fifo(&project);
        let mut client = with_program(&project, ".venv/bin/ruff", "sleep 300 >../fifo &\nwait");
        let id = client.send("tools/call", json!({"name": "lint", "arguments": {}}));
        has_begun.recv_timeout(PATIENCE).expect("the grandchild has started");
        client.notify("notifications/cancelled", json!({"requestId": id}));
        has_ended.recv_timeout(PATIENCE).expect("the grandchild has ended");
        assert!(client.error("lint", json!({"path": "b.py"})).contains("no file matches"), "the server goes on");
    }

    /// Tells when a process opens `../fifo` for writing, and when the last one that holds it ends.
    fn watch_fifo(project: &Project) -> (Receiver<()>, Receiver<()>) {
        let fifo = project.beside("fifo");
        assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        let ((begun, has_begun), (ended, has_ended)) = (channel(), channel());
        std::thread::spawn(move || {
            let open = std::fs::File::open(fifo).unwrap();
            let _ = begun.send(());
            std::io::read_to_string(open).unwrap();
            ended.send(())
        });
        (has_begun, has_ended)
    }

    #[test]
    fn the_time_limit_ends_the_whole_process_tree() {
        let project = Project::new(&[("a.py", ""), ("../home/.config/rutter/rutter.toml", "limits.lint_seconds = 2")]);
        let (_, has_ended) = watch_fifo(&project);
        let result = with_program(&project, ".venv/bin/ruff", "sleep 300 >../fifo &\nwait").json("lint", json!({}));
        assert_eq!(statuses(&result), ["ruff timed_out"]);
        has_ended.recv_timeout(PATIENCE).expect("the grandchild has ended");
    }
}
