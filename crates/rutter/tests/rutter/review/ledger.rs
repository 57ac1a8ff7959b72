//! Reviews over time: restarts, worktrees, expiry, lenses and the stored format.

use std::path::PathBuf;

use rutter_store::rusqlite::Connection;
use serde_json::json;

use super::{CART, Reviewer, SAFE, UNSAFE, shop};
use crate::support::{Client, Project, column};

fn database(project: &Project) -> PathBuf {
    project.root().join(".git/rutter/memory.db")
}

#[test]
fn a_review_goes_on_after_its_server_is_killed() {
    let project = shop();
    let mut review = Reviewer::start(&project, &["cart", "run"]);
    review.chunk("cart.py", json!({"code": "def discount(cart):\n    return 1"}));
    review.chunk("run.js", json!({"step": 2, "code": UNSAFE}));
    // Dropping a client kills its server.
    let Reviewer { client, id } = review;
    drop(client);

    let mut review = Reviewer { client: project.serve(&[]), id };
    let briefing = review.client.json("session_start", json!({}))["briefing"].to_string();
    assert!(briefing.contains("1 of 2 steps validated, 1 blocker. Next is step 2"), "{briefing}");
    assert_eq!(column(&review.status()["steps"], "lastVerdict"), ["PASS", "NEEDS_WORK"]);
    assert_eq!(review.chunk("run.js", json!({"step": 2, "code": SAFE}))["reviewStatus"], "COMPLETED");

    for (dry_run, ended) in [(true, false), (false, true), (false, false)] {
        assert_eq!(
            review.client.json("review_end", json!({"review_id": review.id, "dry_run": dry_run}))["ended"],
            ended
        );
    }
    assert_eq!(review.client.json("review_status", json!({}))["reviews"], json!([]));
}

#[test]
fn a_validated_step_is_flagged_when_its_own_code_changes() {
    let project = shop();
    let mut review = Reviewer::start(&project, &["discount"]);
    review.chunk("cart.py", json!({"code": "def discount(cart):\n    return 1"}));
    project.write("cart.py", format!("import os\n{CART}").replace('\n', "\r\n"));
    assert_eq!(review.status()["staleSteps"], json!([]));
    project.write("cart.py", CART.replace("return 1", "return 2"));
    assert_eq!(review.status()["steps"][0]["changedFiles"], json!(["cart.py"]));
    review.chunk("cart.py", json!({}));
    assert_eq!(review.status()["staleSteps"], json!([]));
}

#[test]
fn a_review_belongs_to_its_worktree_and_expires() {
    let project = shop();
    let mut review = Reviewer::start(&project, &["cart"]);
    project.git("worktree add -q ../other");
    assert_eq!(project.call("review_status", json!({"root": project.beside("other")}))["reviews"], json!([]));

    let age = |hours: i64| {
        let older = "UPDATE review_reviews SET updated_at = updated_at - ? * 3600000";
        Connection::open(database(&project)).unwrap().execute(older, [hours]).unwrap();
    };
    age(7 * 24 - 1);
    assert_eq!(review.status()["expiresInDays"], 1);
    age(2);
    assert!(review.client.error("review_status", json!({"review_id": review.id})).contains("expired"));
}

#[test]
fn no_secret_is_stored_or_shown() {
    let (project, secret) = (shop(), ["q8Zr2LmX", "9vT4bNc7Kw1Y"].concat());
    let mut review = Reviewer::start(&project, &["keys"]);
    let code = format!("const apiKey = '{secret}';");
    let found = json!([{"severity": "high", "category": "security", "message": code, "line": 1}]);
    let text =
        review.client.text("review_chunk", review.arguments("keys.js", json!({"code": code, "findings": found})));
    assert!(text.contains("process.env.API_KEY") && !text.contains(&secret), "{text}");
    assert_eq!(review.chunk("keys.js", json!({"code": code}))["patches"][0]["search"], format!("'{secret}'"));
    for file in std::fs::read_dir(database(&project).parent().unwrap()).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap_or_default()).contains(&secret));
    }
}

#[test]
fn a_folder_of_lenses_replaces_the_four() {
    let project = shop();
    let profiles = |client: &mut Client| {
        let tools = client.tools();
        let start = tools.as_array().unwrap().iter().find(|tool| tool["name"] == "review_start").unwrap();
        start["inputSchema"]["properties"]["profile"]["enum"].as_array().unwrap().clone()
    };
    let mut client = project.serve(&[]);
    let shipped = profiles(&mut client);
    assert_eq!(shipped.len(), 4);
    for profile in shipped {
        let started = client.json("review_start", json!({"steps": ["a"], "profile": profile}));
        assert!(started["profile"] == profile && started["lens"].as_str().unwrap().starts_with("# "));
    }
    for steps in [vec![], vec!["a"; 101]] {
        assert!(client.error("review_start", json!({"steps": steps})).contains("steps"));
    }

    project.write("../lenses/house.MD", "\u{feff}# House rules\r\nBe brief.\r\n");
    project.write("../lenses/notes.txt", "Not a lens.");
    let with =
        |folder| Client::connect(project.command(&["mcp"]).env("RUTTER_REVIEW_PROFILES", project.beside(folder)));
    let mut client = with("lenses");
    assert_eq!(profiles(&mut client), ["house"]);
    let started = client.json("review_start", json!({"steps": ["a"]}));
    assert_eq!((&started["title"], &started["lens"]), (&json!("House rules"), &json!("# House rules\nBe brief.")));
    assert!(client.error("review_start", json!({"steps": ["a"], "profile": "other"})).contains("choose from house"));
    assert!(with("absent").error("review_start", json!({"steps": ["a"]})).contains("RUTTER_REVIEW_PROFILES"));
}

/// `format-1.db` was written by the first release, and is never written again.
#[test]
fn a_review_in_the_first_format_goes_on() {
    let project = shop();
    project.write(".git/rutter/memory.db", include_bytes!("format-1.db"));
    let adopt = "UPDATE review_reviews SET worktree = ?, updated_at = unixepoch() * 1000, base = NULL RETURNING id";
    let root = project.root().display().to_string();
    let id: String = Connection::open(database(&project)).unwrap().query_row(adopt, [root], |row| row.get(0)).unwrap();

    let mut review = Reviewer { client: project.serve(&[]), id: id.into() };
    let status = review.status();
    assert_eq!(column(&status["steps"], "status"), ["IN_PROGRESS", "VALIDATED", "PENDING"]);
    assert_eq!(column(&status["steps"][1]["dismissed"], "dismissed"), ["It is meant."]);
    assert_eq!(status["staleSteps"], json!([]));
    assert_eq!(review.outcome("job.py", json!({"code": "count = 1"})), "PASS IN_PROGRESS");
    assert_eq!(review.outcome("job.py", json!({"code": "subprocess.run([command])"})), "PASS VALIDATED");
}
