//! An answer never quotes one version of a file by the lines of another.

#![cfg(unix)]

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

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

#[test]
fn a_file_that_is_replaced_without_pause_is_quoted_from_one_version() {
    let project = Project::new(&[("shop.py", SHOP)]);
    let mut client = project.serve(&["--structured"]);
    let is_done = AtomicBool::new(false);
    let answers: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            for comments in (0..9).cycle().take(200_000).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                fs::write(project.beside("next.py"), below_comments(comments)).unwrap();
                fs::rename(project.beside("next.py"), project.root().join("shop.py")).unwrap();
            }
        });
        let answers = (0..40).map(|_| client.json("code_trace", json!({"symbol": "pay"}))).collect();
        is_done.store(true, Ordering::Relaxed);
        answers
    });
    for answer in answers {
        assert_eq!(answer["results"][0]["site"]["text"], "return pay()", "{answer}");
    }
}
