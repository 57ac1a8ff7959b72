//! What the first release stored opens whole.
//!
//! Its binary wrote the files in `first-release`, and they are never made again. Their folder's path was then
//! replaced with `/shop`.

use rutter_store::rusqlite::Connection;
use serde_json::json;

use super::{CART, committed_shop, serve, shop};
use crate::support::{Project, column};

const DATABASE: &[u8] = include_bytes!("first-release/memory.db");
const NOTES: &str = include_str!("first-release/notes.jsonl");
const USER_NOTES: &str = include_str!("first-release/user.jsonl");

/// Puts the database where the first release had it, as if it had been written just now for this root.
fn install(project: &Project) {
    let status = project.call("memory_status", json!({}));
    let path = status["database"].as_str().unwrap();
    project.write(path, DATABASE);
    let (db, root) = (Connection::open(path).unwrap(), project.root().display().to_string());
    db.execute("UPDATE review_reviews SET worktree = ?, updated_at = unixepoch() * 1000", [&root]).unwrap();
    db.execute("UPDATE edit_points SET root = ?", [&root]).unwrap();
}

fn assert_whole(project: &Project) {
    let exported = project.run(&["memory", "export"]);
    assert!(exported.contains(NOTES), "{exported}");
    let client = &mut project.serve(&["--structured", "--toolsets", "code,memory,knowledge,review,edit"]);
    for (tool, arguments, expected) in [
        ("memory_retrieve", json!({"query": "drifted"}), "on Cart.total (shop/cart.py:2): current"),
        ("memory_retrieve", json!({"query": "deployed"}), "on shop: current"),
        ("memory_retrieve", json!({"memory_id": "1mban52vby755"}), "reset every night"),
        ("knowledge_query", json!({"view": "decision", "target": "ADR-001"}), "2 versions"),
        ("knowledge_query", json!({"view": "confidence"}), "checkout (shop/cart.py:7), confidence 0.75"),
        ("code_trace", json!({"symbol": "checkout"}), "observed 3 times"),
        ("restore_points", json!({}), "Add a limit"),
        ("review_status", json!({}), "rev_cd668f6d3e6e"),
    ] {
        let text = client.text(tool, arguments);
        assert!(text.contains(expected), "{tool}: {text}");
    }
}

#[test]
fn every_feature_opens_in_a_plain_folder_and_in_a_repository() {
    for project in [shop(), committed_shop()] {
        install(&project);
        assert_whole(&project);
    }
}

#[test]
fn every_feature_is_carried_into_a_repository_that_has_data_of_its_own() {
    let project = shop();
    install(&project);
    let other = Project::new(&[("shop/cart.py", CART)]);
    other.commit_all();
    other.run(&["memory", "store", "This repository had a note of its own before the folder joined it"]);
    std::fs::rename(other.root().join(".git"), project.root().join(".git")).unwrap();
    assert_whole(&project);
    assert!(project.run(&["memory", "retrieve"]).contains("a note of its own"));
}

#[test]
fn the_users_notes_open_and_the_exports_import_unchanged() {
    let project = committed_shop();
    project.call("memory_store", json!({"content": CART}));
    let copy = project.call("memory_status", json!({}))["copy"].take();
    let user_data = std::path::Path::new(copy.as_str().unwrap()).ancestors().nth(3).unwrap();
    std::fs::write(user_data.join("user.db"), include_bytes!("first-release/user.db")).unwrap();
    assert_eq!(project.run(&["memory", "export", "--scope", "user"]), USER_NOTES);
    let mut found = column(&serve(&project).json("memory_retrieve", json!({}))["memories"], "scope");
    found.sort();
    assert_eq!(found, ["project", "user"]);

    let fresh = shop();
    for (lines, scope) in [(NOTES, "project"), (USER_NOTES, "user")] {
        fresh.write("../notes.jsonl", lines);
        fresh.run(&["memory", "import", "../notes.jsonl", "--scope", scope]);
        assert_eq!(fresh.run(&["memory", "export", "--scope", scope]), lines);
    }
}
