use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{committed_shop, found, note, serve, shop, store};
use crate::support::Project;

const NOTE: &str = "The staging database is reset every night at about two";

fn database(project: &Project) -> PathBuf {
    project.root().join(".git/rutter/memory.db")
}

fn exported_ids(project: &Project, root: &str) -> BTreeSet<String> {
    let lines = project.run(&["memory", "export", "--root", root]);
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["id"].as_str().unwrap().into()).collect()
}

fn numbered(writer: usize, number: usize) -> Value {
    let kind = if number.is_multiple_of(2) { "fact" } else { "event" };
    json!({"content": format!("Writer {writer} has now stored its note number {number} of many"), "memory_type": kind})
}

#[test]
fn no_acknowledged_note_is_lost_to_rivals_kills_or_cleaning() {
    let project = committed_shop();
    let write = |writer: usize| {
        let (mut client, mut ids) = (serve(&project), Vec::new());
        for number in 0..80 {
            if writer.is_multiple_of(2) && number % 30 == 3 * writer {
                // Killed with a write under way.
                client.send("tools/call", json!({"name": "memory_store", "arguments": numbered(writer + 100, number)}));
                client = serve(&project);
            }
            ids.push(client.json("memory_store", numbered(writer, number))["memoryId"].as_str().unwrap().to_owned());
        }
        ids
    };
    let acknowledged: BTreeSet<String> = std::thread::scope(|scope| {
        let writers: Vec<_> = (0..8).map(|writer| scope.spawn(move || write(writer))).collect();
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    assert_eq!(acknowledged.len(), 8 * 80);

    project.git("clean -fdxq");
    project.call("index_update", json!({"action": "rebuild"}));
    project.git("worktree add -q ../second");
    for root in [".", "../second"] {
        assert_eq!(acknowledged.difference(&exported_ids(&project, root)).count(), 0, "{root}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_finds_no_room_is_refused_and_loses_nothing() {
    use crate::support::Client;

    let project = committed_shop();
    let rutter = project.command(&["mcp"]);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$0\" mcp"]).arg(rutter.get_program());
    limited.env_clear().envs(rutter.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let mut client = Client::connect(limited.current_dir(project.root()));

    let mut acknowledged = BTreeSet::new();
    let refusal = (0..2000).find_map(|number| {
        let result = client.request("tools/call", json!({"name": "memory_store", "arguments": numbered(0, number)}));
        let id = result["structuredContent"]["memoryId"].as_str();
        acknowledged.extend(id.map(str::to_owned));
        id.is_none().then_some(result)
    });
    assert!(refusal.unwrap().to_string().contains("free space") && acknowledged.len() > 2);
    assert!(client.text("memory_retrieve", json!({})).contains("number 0"));
    drop(client);
    assert_eq!(exported_ids(&project, "."), acknowledged);
}

#[test]
fn notes_move_in_when_the_project_becomes_a_repository() {
    let project = shop();
    let client = &mut serve(&project);
    let before = store(client, NOTE, json!({"memory_type": "event"}));
    project.git("init -q");
    let after = store(client, &format!("{NOTE}, or later"), json!({}));
    assert!(database(&project).exists());
    assert_eq!(found(client, json!({})), [after, before]);
}

#[test]
fn a_newer_or_damaged_database_is_left_alone_and_the_code_tools_go_on() {
    const USER_VERSION: usize = 63;
    type Spoil = fn(&mut Vec<u8>);
    let cases: [(Spoil, &str); 2] =
        [(|bytes| bytes[USER_VERSION] = 99, "a newer Rutter"), (|bytes| bytes[100..].fill(0x55), "is damaged")];
    for (spoil, message) in cases {
        let project = committed_shop();
        project.run(&["memory", "store", NOTE]);
        let mut bytes = std::fs::read(database(&project)).unwrap();
        spoil(&mut bytes);
        std::fs::write(database(&project), &bytes).unwrap();

        let mut client = serve(&project);
        for (tool, arguments) in [("memory_retrieve", json!({})), ("memory_store", json!({"content": NOTE}))] {
            let error = client.error(tool, arguments);
            assert!(error.contains(message) && error.contains("left untouched"), "{error}");
        }
        assert!(client.text("code_trace", json!({"symbol": "Cart.total"})).contains("checkout"));
        client.close();
        assert!(std::fs::read(database(&project)).unwrap() == bytes);
    }
}

/// `format-1.db` was written by the first release, and is never made again: users have files like it.
#[test]
fn a_database_of_the_first_format_still_opens() {
    let project = committed_shop();
    project.write(".git/rutter/memory.db", include_bytes!("format-1.db"));
    assert_eq!(project.run(&["memory", "export"]), include_str!("format-1.jsonl"));

    let client = &mut serve(&project);
    let id = &found(client, json!({"query": "rounding"}))[0];
    let anchors = note(client, id)["anchors"].take();
    assert_eq!(crate::support::column(&anchors, "state"), ["current", "current"], "{anchors}");
    project.write("shop/cart.py", super::CART.replace("total", "gross"));
    assert_eq!(note(client, id)["anchors"][0]["qualifiedName"], "Cart.gross");
    assert_eq!(&store(client, "Rounding happens once at the end, because each line drifted by a cent", json!({})), id);
}
