//! An answer never quotes one version of a file by the lines of another.

#![cfg(unix)]

use std::fs;

use serde_json::json;

use crate::support::Project;

const SHOP: &str = "def pay():\n    return 'paid'\n\ndef checkout():\n    return pay()\n";

fn below_comments(count: usize) -> String {
    "# a comment\n".repeat(count) + SHOP
}

/// The watcher hears nothing of a write through a link in another folder, so the barrier passes with the old view.
#[test]
fn a_write_that_the_barrier_did_not_see_is_taken_in_when_the_file_is_read() {
    let project = Project::new(&[("shop.py", SHOP)]);
    fs::hard_link(project.root().join("shop.py"), project.beside("link.py")).unwrap();
    let mut client = project.serve(&[]);
    client.text("code_explore", json!({"query": "pay"}));
    let questions = [
        ("code_explore", json!({"query": "pay"}), 2, "\t    return 'paid'"),
        ("code_trace", json!({"symbol": "pay"}), 5, "\tcheckout: return pay()"),
        ("code_search", json!({"query": "pay", "mode": "symbol", "block": true}), 2, "\t    return 'paid'"),
    ];
    for (comments, (tool, arguments, line, quoted)) in (3..).step_by(3).zip(questions) {
        fs::write(project.beside("link.py"), below_comments(comments)).unwrap();
        let answer = client.text(tool, arguments);
        assert!(answer.contains(&format!("{}{quoted}", line + comments)), "{answer}");
    }
}
