//! `rutter review` on a whole diff.

use expect_test::expect;
use serde_json::{Value, json};

use super::{CART, findings, shop};
use crate::support::{Project, column};

#[test]
fn a_branch_is_checked_against_its_base_and_a_blocker_fails_it() {
    let project = shop();
    assert_eq!(project.run(&["review"]), "PASS: 0 findings in 0 changed files, 0 blocking.\n");
    project.git("checkout -q -b topic");
    project.write("cart.py", CART.replace("discount(cart)", "discount(cart, rate)"));
    project.write("my café.js", "const s = '😀'; debugger;\nconst apiKey = 'q8Zr2LmX".to_owned() + "9vT4bNc7Kw1Y';\n");
    project.git("add -A");
    project.git("commit -q -m topic");
    let report = |format| {
        let done = project.try_run(&["review", "--base", "main", "--format", format]);
        assert!(done.code == 1 && !done.stdout.contains("q8Zr2LmX"), "{done:?}");
        done.stdout
    };
    expect![[r#"
        checkout.py:4: high broken-caller: discount now needs `rate`.
        4	return cart.total(1) - discount(cart)
        my café.js:1: medium debug-leftover: A debugging aid is left in. Remove it.
        1	const s = '😀'; debugger;
        Patch for line 1: replace `debugger;` with ``. It only stops a debugger.
        my café.js:2: high hard-coded-secret: A secret is written in. Read it from the environment or a secret store, and revoke it if it was ever shared.
        2	const apiKey = '[masked:secret]';
        Patch for line 2: replace the secret's string with `process.env.API_KEY`. The environment then supplies it.
        NEEDS_WORK: 3 findings in 2 changed files, 2 blocking.
    "#]].assert_eq(&report("text"));

    let found: Value = serde_json::from_str(&report("json")).unwrap();
    assert_eq!(column(&found["findings"], "rule"), ["broken-caller", "debug-leftover", "hard-coded-secret"]);
    let sarif: Value = serde_json::from_str(&report("sarif")).unwrap();
    let results = &sarif["runs"][0]["results"];
    assert_eq!(column(results, "level"), ["error", "warning", "error"]);
    let change = &results[1]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "my%20caf%C3%A9.js");
    assert_eq!(change["replacements"][0]["deletedRegion"], json!({"startLine": 1, "startColumn": 17, "endColumn": 26}));

    assert!(project.try_run(&["review", "--base", "nowhere"]).stderr.contains("names no commit"));
}

#[test]
fn a_review_is_kept_from_the_command_line() {
    let project = shop();
    let started: Value = serde_json::from_str(&project.run(&["review", "start", "the cart", "pay", "--json"])).unwrap();
    let id = started["reviewId"].as_str().unwrap();
    assert_eq!(project.try_run(&["review", "chunk", id, "1", "cart.py", "--code", "eval(x)"]).code, 1);
    assert!(project.run(&["review", "chunk", id, "2", "checkout.py"]).contains("PASS"));
    assert!(project.run(&["review", "status"]).contains("1 of 2 steps validated, 1 blocker"));
    assert!(project.run(&["review", "end", id]).contains("Ended"));
}

#[test]
fn a_key_file_is_known_by_its_name_and_never_shown() {
    let project = Project::new(&[("old.key", "aubergine"), ("gone.pem", "aubergine")]);
    project.commit_all();
    for path in [".env", ".env.example", ".npmrc", "deploy/id_rsa", "old.key", "tests/server.pem"] {
        project.write(path, "COLOUR=courgette\n");
    }
    std::fs::remove_file(project.root().join("gone.pem")).unwrap();
    project.git("add -A");
    project.write(".env.local", "COLOUR=courgette\n");
    expect![[r#"
        .env:1 high credential-file
        .npmrc:1 medium credential-file
        deploy/id_rsa:1 high credential-file
        old.key:1 medium credential-file
        tests/server.pem:1 medium credential-file"#]]
    .assert_eq(&findings(&project).join("\n"));
    for format in ["text", "sarif"] {
        let done = project.try_run(&["review", "--format", format]);
        assert!(done.code == 1 && done.stdout.contains("git rm --cached") && !done.stdout.contains("courgette"));
    }
    project.write("../home/.config/rutter/rutter.toml", "secrets.allow_paths = ['.env', 'deploy']");
    assert!(project.run(&["review"]).contains("PASS: 3 findings"));
}

#[test]
fn syntax_is_checked_in_a_language_that_a_query_reads() {
    let (sound, broken) = ("func pay() {\n    print(1)\n}\n", "func refund() {\n    print(1 +* )\n}\n");
    let project = Project::new(&[("Old.swift", broken), ("Pay.swift", sound), ("shop.json", "{\"a\": 1}\n")]);
    project.commit_all();
    project.write("Old.swift", format!("{sound}{broken}"));
    project.write("Pay.swift", format!("{sound}{broken}"));
    project.write("Waived.swift", broken.replace(" )", " ) // rutter: allow syntax-error"));
    project.write("shop.json", "{\"a\": 1 2}\n");
    project.write("template.json", "{\"a\": {{ a }}}\n");
    assert_eq!(findings(&project), ["Pay.swift:5 medium syntax-error", "shop.json:1 high syntax-error"]);
}
