//! A review in steps holds to the files as they are.

use serde_json::{Value, json};

use super::{CART, CHECKOUT, Reviewer, SAFE, UNSAFE, shop};
use crate::support::column;

fn blocker(line: Option<u32>) -> Value {
    json!([{"severity": "high", "category": "correctness", "message": "It is off by one.", "line": line}])
}

#[test]
fn the_reviewers_blocker_needs_an_edit_of_its_own_code() {
    let project = shop();
    let changed = CART.replace("tax + 1", "tax + 2");
    project.write("cart.py", &changed);
    let mut review = Reviewer::start(&project, &["cart"]);
    assert_eq!(review.outcome("cart.py", json!({"findings": blocker(Some(3))})), "NEEDS_WORK IN_PROGRESS");
    for more in [json!({}), json!({"code": changed})] {
        assert_eq!(review.outcome("cart.py", more), "NEEDS_WORK IN_PROGRESS");
    }
    let unsaved = json!({"code": "def total(self, tax):\n    return tax"});
    assert_eq!(review.outcome("cart.py", unsaved), "PASS IN_PROGRESS");
    project.write("cart.py", changed.replace("return 1", "return 3"));
    assert_eq!(review.outcome("cart.py", json!({})), "NEEDS_WORK IN_PROGRESS");
    project.write("cart.py", changed.replace("    def total", "    @rounded  # rutter: allow mistake\n    def total"));
    assert_eq!(review.outcome("cart.py", json!({})), "PASS VALIDATED");

    for more in [json!({}), json!({"code": "def pay(cart):\n    return 0"})] {
        let mut with_blocker = more.clone();
        with_blocker["findings"] = blocker(None);
        with_blocker["findings"][0]["message"] = more.to_string().into();
        let id = review.chunk("checkout.py", with_blocker)["findings"][0]["id"].take();
        assert_eq!(review.chunk("checkout.py", more)["stepStatus"], "IN_PROGRESS");
        assert_eq!(
            review.outcome("cart.py", json!({"dismiss": [{"id": id, "reason": "It is meant."}]})),
            "PASS VALIDATED"
        );
    }
}

#[test]
fn a_rules_blocker_stays_while_the_disk_has_it() {
    let project = shop();
    project.write("run.js", UNSAFE);
    let mut review = Reviewer::start(&project, &["run"]);
    assert_eq!(review.outcome("run.js", json!({})), "NEEDS_WORK IN_PROGRESS");
    assert_eq!(review.outcome("run.js", json!({"code": SAFE})), "PASS IN_PROGRESS");
    project.write("run.js", UNSAFE.replace("eval(text)", "eval(text + 1)"));
    assert_eq!(review.outcome("run.js", json!({"code": SAFE})), "PASS IN_PROGRESS");
    project.write(".rutterignore", "run.js\n");
    assert_eq!(review.outcome("run.js", json!({"code": SAFE})), "PASS IN_PROGRESS");
    project.write("run.js", SAFE);
    assert_eq!(review.outcome("run.js", json!({"code": SAFE})), "PASS VALIDATED");
}

#[test]
fn a_review_completes_once_every_changed_line_is_read() {
    let project = shop();
    project.write("cart.py", CART.replace("tax + 1", "tax + 2").replace("return 1", "return 2"));
    project.write("run.js", SAFE);
    project.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    project.write("yarn.lock", "# yarn\n");
    let mut review = Reviewer::start(&project, &["all"]);
    let mut unread = |file, more| {
        let result = review.chunk(file, more);
        assert_eq!(result["reviewStatus"] == "COMPLETED", result["unreadFiles"] == json!([]));
        result["unreadFiles"].clone()
    };
    assert_eq!(unread("cart.py", json!({"code": "def discount(cart):\n    return 2"})), json!(["cart.py", "run.js"]));
    assert_eq!(unread("cart.py", json!({"code": "def total(self, tax):\n    return tax + 2"})), json!(["run.js"]));
    assert_eq!(unread("run.js", json!({})), json!([]));

    project.write("checkout.py", format!("{CHECKOUT}eval(q)\n"));
    assert_eq!(review.status()["status"], "IN_PROGRESS");
    let briefing = review.client.json("session_start", json!({}))["briefing"].to_string();
    assert!(briefing.contains("send each to review_chunk: checkout.py"), "{briefing}");
}

#[test]
fn what_was_not_checked_holds_its_step_until_it_is_dismissed() {
    let project = shop();
    project.write("run.pl", "eval($q);\n");
    let mut review = Reviewer::start(&project, &["run"]);
    assert_eq!(review.outcome("run.pl", json!({})), "INCOMPLETE IN_PROGRESS");
    assert_eq!(review.outcome("run.pl", json!({"code": "print 1;"})), "INCOMPLETE IN_PROGRESS");
    let dismiss = json!([{"id": "F1", "reason": "I have read it."}]);
    assert_eq!(review.chunk("run.pl", json!({"dismiss": dismiss}))["reviewStatus"], "COMPLETED");

    project.write("run.js", UNSAFE);
    project.git("add run.js");
    project.write("run.js", SAFE);
    assert_eq!(review.outcome("run.js", json!({})), "NEEDS_WORK IN_PROGRESS");
    assert_eq!(review.outcome("run.js", json!({"code": SAFE})), "PASS IN_PROGRESS");
    project.git("add run.js");
    assert_eq!(review.outcome("run.js", json!({})), "PASS VALIDATED");
}

#[test]
fn findings_follow_their_code_through_edits_and_moves() {
    let project = shop();
    let code = format!("{UNSAFE}\n{}\n", UNSAFE.replace("run", "other"));
    project.write("run.js", &code);
    project.write("cart.py", CART.replace("return 1", "return eval(cart)"));
    let mut review = Reviewer::start(&project, &["all"]);
    ["run.js", "cart.py"].iter().for_each(|file| drop(review.chunk(file, json!({}))));
    let places = |review: &mut Reviewer| {
        let found = review.status()["steps"][0]["findings"].take();
        let lines = column(&found, "fileLine");
        column(&found, "file").iter().zip(lines).map(|(file, line)| format!("{file}:{line}")).collect::<Vec<_>>()
    };
    std::fs::remove_file(project.root().join("run.js")).unwrap();
    project.write("lib/start.js", format!("// One.\n// Two.\n// Three.\n{code}"));
    project.git("mv cart.py basket.py");
    assert_eq!(places(&mut review), ["lib/start.js:5", "lib/start.js:8", "basket.py:6"]);
    assert_eq!(column(&review.chunk("lib/start.js", json!({}))["findings"], "id"), ["F1", "F2"]);

    project.write("lib/start.js", format!("{SAFE}\n{}\n", UNSAFE.replace("run", "other")));
    assert_eq!(review.chunk("lib/start.js", json!({}))["cleared"], json!(["F1"]));
    assert_eq!(review.chunk("cart.py", json!({}))["findings"][0]["file"], "basket.py");
}
