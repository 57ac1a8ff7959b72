//! What one chunk gives, and what clears a blocker.

use expect_test::expect;
use serde_json::json;

use super::{CART, CHECKOUT, Reviewer, SAFE, UNSAFE, shop};
use crate::support::{Client, Project, column};

#[test]
fn a_diff_is_checked_with_its_callers_notes_and_the_reviewers_findings() {
    let project = shop();
    let mut review = Reviewer::start(&project, &["cart"]);
    review.client.json("memory_store", json!({"content": "Tax is given in cents, because fractions of a dollar drifted in long carts.", "anchors": ["Cart.total"]}));
    let changed = CART.replace("self, tax", "self, tax, rates").replace("tax + 1", "yaml.load(rates)");
    project.write("cart.py", changed);
    project.git("commit -q -am later");
    let found = json!([{"severity": "low", "category": "naming", "message": "Say which rates.", "line": 2}]);
    let text = review.client.text("review_chunk", review.arguments("cart.py", json!({"findings": found})));
    let steady: Vec<_> = text.lines().map(|line| line.split(" [").next().unwrap()).collect();
    expect![[r#"
        root: /project
        NEEDS_WORK. Step 1 is IN_PROGRESS; the review is IN_PROGRESS.
        F1 high unsafe-deserialization in cart.py:3: This reader can run code that the data names: the input is variable. Use a format for plain data, such as JSON, unless only you can write the data.
        > return yaml.load(rates)
        F2 high broken-caller in cart.py:3: yaml is not defined or imported.
        > return yaml.load(rates)
        F3 high broken-caller in checkout.py:4: Cart.total now needs `rates`.
        > return cart.total(1) - discount(cart)
        F4 low naming in cart.py:2: Say which rates.
        > def total(self, tax, rates):
        Patch for line 3: replace `yaml.load(` with `yaml.safe_load(`. The safe loader makes only plain data.
        Cart.total (cart.py:2): 1 reference, 1 dependent; called by pay (checkout.py:4)
        Note on Cart.total
        > Tax is given in cents, because fractions of a dollar drifted in long carts."#]].assert_eq(&project.tidy(&steady.join("\n")));

    project.write("cart.py", CART.replace("self, tax", "self, tax, rates"));
    assert_eq!(review.outcome("cart.py", json!({})), "NEEDS_WORK IN_PROGRESS");
    project.write("checkout.py", CHECKOUT.replace("total(1)", "total(1, 2)"));
    assert_eq!(review.outcome("checkout.py", json!({})), "PASS VALIDATED");
}

#[test]
fn findings_count_from_the_chunk_and_context_from_the_file() {
    let project = shop();
    project.write("cart.py", CART.replace("return 1", "return eval(cart)"));
    let mut review = Reviewer::start(&project, &["cart"]);
    let result = review.chunk("cart.py", json!({"code": "def discount(cart):\r\n    return eval(cart)\r\n"}));
    assert_eq!((&result["findings"][0]["line"], &result["findings"][0]["fileLine"]), (&json!(2), &json!(6)));
    let context = &result["context"][0];
    assert_eq!(
        (&context["name"], &context["line"], &context["callers"][0]["line"]),
        (&json!("discount"), &json!(5), &json!(4))
    );

    let method = review.chunk("cart.py", json!({"code": "    def total(self, tax):\n        return tax"}));
    assert_eq!(column(&method["context"], "qualifiedName"), ["Cart.total"]);
    let named = review.chunk("cart.py", json!({"code": "x = 1", "symbol": "pay"}));
    assert_eq!(column(&named["context"], "file"), ["checkout.py"]);
}

#[test]
fn a_blocker_is_cleared_only_by_its_own_code() {
    let project = shop();
    let mut review = Reviewer::start(&project, &["run"]);
    assert_eq!(review.outcome("run.js", json!({"code": UNSAFE})), "NEEDS_WORK IN_PROGRESS");
    for (file, code) in
        [("run.js", "function other(text) { return text; }"), ("run.js", "log(1, two);"), ("b.js", SAFE)]
    {
        assert_eq!(review.outcome(file, json!({"code": code})), "PASS IN_PROGRESS", "{code}");
    }
    assert_eq!(column(&review.chunk("run.js", json!({"code": UNSAFE}))["findings"], "id"), ["F1"]);
    assert_eq!(review.outcome("run.js", json!({"code": SAFE})), "PASS VALIDATED");

    assert_eq!(review.outcome("job.py", json!({"code": "os.system(command)"})), "NEEDS_WORK IN_PROGRESS");
    assert_eq!(review.outcome("job.py", json!({"code": "count = 1"})), "PASS IN_PROGRESS");
    assert_eq!(review.outcome("job.py", json!({"code": "subprocess.run([command])"})), "PASS VALIDATED");
}

#[test]
fn a_diff_clears_a_blocker_in_old_code_only_once_that_is_mended() {
    let project = shop();
    project.write("run.js", UNSAFE);
    project.git("add -A");
    project.git("commit -q -m unsafe");
    let mut review = Reviewer::start(&project, &["run"]);
    assert_eq!(review.outcome("run.js", json!({})), "NEEDS_WORK IN_PROGRESS");
    assert_eq!(review.outcome("run.js", json!({})), "NEEDS_WORK IN_PROGRESS");
    project.write("run.js", UNSAFE.replace("  return", "  log(text);\n  return"));
    assert_eq!(review.outcome("run.js", json!({})), "PASS IN_PROGRESS");
    assert_eq!(review.outcome("run.js", json!({"code": "function run(text) {\n  log(text);"})), "PASS IN_PROGRESS");
    project.write("run.js", SAFE);
    assert_eq!(review.outcome("run.js", json!({})), "PASS VALIDATED");
}

#[test]
fn a_dismissal_needs_a_reason_and_holds_when_the_code_is_sent_again() {
    let project = shop();
    let mut review = Reviewer::start(&project, &["run"]);
    review.chunk("run.js", json!({"code": UNSAFE}));
    for (id, reason, error) in [("F1", " ", "reason"), ("F9", "why", "no finding")] {
        let arguments = review.arguments("run.js", json!({"code": UNSAFE, "dismiss": [{"id": id, "reason": reason}]}));
        assert!(review.client.error("review_chunk", arguments).contains(error));
    }
    let dismiss = json!([{"id": "F1", "reason": "It is a console."}]);
    assert_eq!(review.outcome("run.js", json!({"code": UNSAFE, "dismiss": dismiss})), "PASS VALIDATED");
    assert_eq!(review.outcome("run.js", json!({"code": UNSAFE})), "PASS VALIDATED");
    assert_eq!(column(&review.status()["steps"][0]["dismissed"], "dismissed"), ["It is a console."]);
}

#[test]
fn it_works_with_no_git_and_no_index() {
    let project = Project::new(&[("run.js", UNSAFE)]);
    let mut client = Client::connect(project.command(&["mcp", "."]).env("RUTTER_CODE_INDEX", "0"));
    let id = client.json("review_start", json!({"steps": ["run"]}))["reviewId"].clone();
    let mut review = Reviewer { client, id };
    let result = review.chunk("run.js", json!({}));
    assert_eq!((column(&result["findings"], "rule"), &result["context"]), (vec!["eval".to_owned()], &json!([])));
    for (file, more, error) in [
        ("gone.js", json!({}), "pass `code`"),
        ("../home/a.js", json!({}), "outside"),
        ("run.js", json!({"step": 2}), "steps are 1 to 1"),
        ("run.js", json!({"review_id": "none"}), "no review"),
    ] {
        let said = review.client.error("review_chunk", review.arguments(file, more));
        assert!(said.contains(error), "{said}");
    }
}
