//! PASS means that it was read: each changed file is checked, or is named with the reason why not.

use expect_test::expect;
use serde_json::json;

use super::{CART, findings, report, shop};
use crate::support::{Project, column, finish};

const EVAL: &str = "def run(q):\n    return eval(q)\n";

fn commit(project: &Project) {
    project.git("add -A");
    project.git("commit -q -m step");
}

fn oversized(code: &str) -> String {
    code.to_owned() + &format!("# {}\n", "x".repeat(1021)).repeat(4200)
}

/// Both commands must name this file, and no other.
fn assert_not_checked(project: &Project, file: &str, reason: &str) {
    let (code, found) = report(project, &[]);
    assert_eq!((code, column(&found["notChecked"], "file")), (1, vec![file.to_owned()]), "{found}");
    assert!(found["verdict"] != "PASS" && column(&found["notChecked"], "reason")[0].contains(reason), "{found}");
    let changes = project.run(&["changes"]);
    assert!(
        changes.contains(&format!("Not checked:\n{file}: ")) && !changes.contains("no proven use is broken"),
        "{changes}"
    );
}

#[test]
fn everyday_files_pass_quietly() {
    let project = shop();
    project.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    for (path, text) in [
        ("README.md", "Never call eval(q).\n"),
        ("Cargo.lock", "version = 4\n"),
        ("package-lock.json", "{}\n"),
        ("schema.sql", "CREATE TABLE carts (id INTEGER);\n"),
        ("Dockerfile", "FROM scratch\n"),
        ("build.gradle", "plugins { id 'java' }\n"),
        ("main.tf", "variable \"a\" {}\n"),
        ("node_modules/left/index.js", "eval(q);\n"),
    ] {
        project.write(path, text);
    }
    assert_eq!(project.run(&["review"]), "PASS: 0 findings in 8 changed files, 0 blocking.\n");
    let (_, found) = report(&project, &[]);
    assert_eq!(found["notChecked"], json!([{"file": "logo.png", "reason": "it is binary", "isSource": false}]));
    assert!(!project.run(&["changes"]).contains("hecked"));
}

#[test]
fn a_language_with_no_rules_is_named_in_every_format_and_can_be_excluded() {
    let project = shop();
    project.write("run.pl", "eval($q);\n");
    project.write("run.nim", "echo 1\n");
    project.write("page.ejs", "<p>\n<%= eval(q) %></p>\n");
    let done = project.try_run(&["review"]);
    assert_eq!(done.code, 1);
    expect![[r#"
        Not checked: page.ejs:2: it holds code that no rule reads
        Not checked: run.nim: the rules do not know its language
        Not checked: run.pl: the rules do not know perl
        INCOMPLETE: 0 findings in 3 changed files, 0 blocking; 3 files not checked.
    "#]]
    .assert_eq(&done.stdout);
    let sarif: serde_json::Value = serde_json::from_str(&project.try_run(&["review", "--sarif"]).stdout).unwrap();
    assert_eq!(column(&sarif["runs"][0]["results"], "ruleId"), ["not-checked"; 3]);
    assert!(
        project.run(&["review", "--exclude", "run.*", "--exclude", "page.ejs"]).contains("run.pl (it is excluded)")
    );
}

#[test]
fn a_file_that_is_or_was_too_large_does_not_pass() {
    let project = shop();
    project.write("big.py", oversized(EVAL));
    assert_not_checked(&project, "big.py", "too large");
    project.write("big.py", oversized(""));
    commit(&project);
    project.write("big.py", EVAL);
    assert_eq!(findings(&project), ["big.py:2 high eval"]);
    assert_not_checked(&project, "big.py", "its old version is");
}

#[test]
fn a_file_that_the_index_leaves_out_is_checked_and_not_quoted() {
    let project = shop();
    project.write("node_modules/left/index.js", "module.exports = 1;\n");
    commit(&project);
    project.write(".rutterignore", "cart.py\nnew.py\n");
    project.write("cart.py", CART.replace("discount(cart)", "discount(cart, rate)") + EVAL);
    project.write("new.py", EVAL);
    project.write("node_modules/left/index.js", "module.exports = (q) => eval(q);\n");
    assert_eq!(
        findings(&project),
        [
            "cart.py:8 high eval",
            "checkout.py:4 high broken-caller",
            "new.py:2 high eval",
            "node_modules/left/index.js:1 high eval"
        ]
    );
    assert!(!project.try_run(&["review"]).stdout.contains("eval(q)"));
    let changes = project.call("code_changes", json!({}));
    assert_eq!(column(&changes["notChecked"], "file"), ["cart.py", "new.py", "node_modules/left/index.js"]);
}

#[test]
fn control_bytes_hide_nothing() {
    let project = shop();
    project.write("run.py", format!("# \x01\x02\x03\x04\x05\x06\n{EVAL}"));
    assert_eq!(findings(&project), ["run.py:3 high eval"]);
    assert!(project.run(&["changes"]).contains("added function run"));
    project.write("run.py", format!("# \0\0\0\0\0\0\n{EVAL}"));
    assert_not_checked(&project, "run.py", "binary");
}

#[cfg(unix)]
#[test]
fn a_file_that_replaces_a_link_is_checked_and_a_link_is_not() {
    let project = shop();
    let link = project.root().join("run.py");
    std::os::unix::fs::symlink("cart.py", &link).unwrap();
    assert_not_checked(&project, "run.py", "link");
    commit(&project);
    std::fs::remove_file(link).unwrap();
    project.write("run.py", EVAL);
    assert_eq!(findings(&project), ["run.py:2 high eval"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_is_named() {
    use std::os::unix::ffi::OsStrExt;
    let project = shop();
    std::fs::write(project.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9.py")), EVAL).unwrap();
    assert_not_checked(&project, "caf\u{fffd}.py", "name");
}

#[test]
fn a_nested_repository_and_an_absent_submodule_are_named() {
    let project = shop();
    project.write("inner/run.py", EVAL);
    ["-C inner init -q", "-C inner add .", "-C inner commit -qm first"]
        .iter()
        .for_each(|words| drop(project.git(words)));
    assert_not_checked(&project, "inner", "repository");
    project.git("add inner");
    std::fs::remove_dir_all(project.root().join("inner")).unwrap();
    std::fs::create_dir(project.root().join("inner")).unwrap();
    assert_not_checked(&project, "inner", "submodule");
}

#[test]
fn a_blobless_clone_and_a_sparse_checkout_hide_nothing() {
    let project = shop();
    project.write("far/run.py", "def run(q):\n    return q\n");
    commit(&project);
    project.git("checkout -q -b topic");
    project.write("far/run.py", EVAL);
    commit(&project);
    project.git("config uploadpack.allowFilter true");
    project.git(&format!("clone -q --filter=blob:none file://{} ../clone", project.root().display()));
    let mut review = project.command(&["review", "--base", "origin/main"]);
    let done = finish(review.current_dir(project.beside("clone")), "");
    assert!(
        done.code == 1 && done.stdout.contains("far/run.py:2: high eval") && done.stdout.contains("its old version is"),
        "{done:?}"
    );

    project.git("sparse-checkout set near");
    assert!(!project.root().join("far").exists());
    let (code, found) = report(&project, &["--base", "main"]);
    assert_eq!(
        (code, column(&found["findings"], "rule"), &found["notChecked"]),
        (1, vec!["eval".to_owned()], &json!([]))
    );
    let changes = project.run(&["changes", "--base", "main"]);
    assert!(changes.contains("body of function run") && changes.contains("within the sparse checkout"), "{changes}");
    assert_eq!(found["checkedCallers"], false);
}

#[test]
fn a_folders_name_lowers_nothing_that_the_application_uses() {
    let view = "def show(q):\n    return eval(q)\n";
    let project = Project::new(&[
        ("lims/app.py", "from lims.samples import urls\nfrom lims.tests.assays import show\n"),
        ("lims/samples/urls.py", "from lims.samples.views import show\n"),
        ("src/lib.rs", "#[cfg(test)]\nmod tests;\n"),
        ("tests/test_demo.py", "from examples.demo import show\n"),
    ]);
    project.commit_all();
    for path in ["lims/samples/views.py", "lims/tests/assays.py", "examples/demo.py", "tests/test_run.py"] {
        project.write(path, view);
    }
    project.write("lims/samples/api.py", "def show(request):\n    return eval(request.GET['q'])\n");
    project.write("src/tests.rs", "fn login() {\n    let password = \"q8Zr2LmX".to_owned() + "9vT4\";\n}\n");
    expect![[r#"
        examples/demo.py:2 medium eval
        lims/samples/api.py:2 critical eval
        lims/samples/views.py:2 high eval
        lims/tests/assays.py:2 high eval
        src/tests.rs:2 medium hard-coded-secret
        tests/test_run.py:2 medium eval"#]]
    .assert_eq(&findings(&project).join("\n"));
}

#[test]
fn a_package_of_samples_that_is_loaded_by_a_string_is_the_applications() {
    let project = shop();
    project.write("lims/urls.py", "from django.urls import include\nurlpatterns = [include('lims.samples.views')]\n");
    project.write("lims/samples/views.py", EVAL);
    project.write("samples/views.py", EVAL);
    assert_eq!(findings(&project), ["lims/samples/views.py:2 high eval", "samples/views.py:2 medium eval"]);
}

#[test]
fn what_is_staged_is_checked_where_git_is_told_to_ignore_the_disk() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let project = shop();
        project.write("cart.py", format!("{CART}{EVAL}"));
        project.git("add cart.py");
        project.git(&format!("update-index {flag} cart.py"));
        project.write("cart.py", CART);
        assert_eq!(findings(&project), ["cart.py:8 high eval"], "{flag}");
    }
}

#[test]
fn an_ignored_file_is_not_quoted_once_it_is_deleted() {
    let project = shop();
    project.write(".rutterignore", "private/\n*.local.py\n");
    commit(&project);
    let paths = ["private/deep/rates.py", "shop/rates.local.py", "settings.py"];
    paths.iter().for_each(|path| project.write(path, format!("margin = 'zebra in {path}'\n")));
    project.write("shop/open.py", "shown = 1\n");
    commit(&project);
    project.git("rm -qr private shop settings.py");
    project.write(".gitignore", "settings.py\n");
    let hunks = |base: &str| project.run(&["changes", "--view", "hunks", "--base", base]);
    let uncommitted = hunks("HEAD");
    commit(&project);
    for said in [uncommitted, hunks("HEAD~1"), hunks("HEAD^!"), hunks("HEAD~2..HEAD~1")] {
        assert!(said.contains("shown = 1") && !said.contains("zebra"), "{said}");
        assert!(paths.iter().all(|path| said.contains(path)), "{said}");
    }
}

#[test]
fn a_very_long_expression_hides_nothing() {
    let project = shop();
    project.write("run.py", format!("def run(q):\n    return eval(q){}\n", " + 1".repeat(5000)));
    project.write(
        "find.py",
        format!("def find(db, q): db.execute('SELECT a FROM b WHERE c = ' + q{})\n", " + ' '".repeat(300)),
    );
    assert_eq!(findings(&project), ["find.py:1 high sql-injection", "run.py:2 high eval"]);
    assert!(project.try_run(&["review"]).stdout.contains("Not checked: run.py:2: its code is nested too deep"));
}

#[test]
fn what_is_staged_is_checked_too() {
    let project = shop();
    let token = crate::guard::token();
    project.write("cart.py", format!("{CART}{EVAL}"));
    project.write("keys.py", format!("KEY = '{token}'\n"));
    project.write(".env", "A=1\n");
    project.git("add -A");
    project.write("cart.py", CART);
    ["keys.py", ".env"].iter().for_each(|path| std::fs::remove_file(project.root().join(path)).unwrap());
    assert_eq!(
        findings(&project),
        [".env:1 high credential-file", "cart.py:8 high eval", "keys.py:1 critical hard-coded-secret"]
    );
    let said = project.try_run(&["review"]).stdout;
    assert!(said.contains("Only in what is staged") && !said.contains(&token), "{said}");
    project.git("add -A");
    assert_eq!(report(&project, &[]).0, 0);
}

#[test]
fn moved_files_keep_their_old_findings_unless_they_become_code() {
    let job = |at: usize| format!("import os\n\ndef job_{at}(q):\n    log(q)\n    return eval(q)\n");
    let project = shop();
    (0..150).for_each(|at| project.write(&format!("old/job_{at}.py"), job(at)));
    project.write("notes.txt", EVAL);
    commit(&project);
    project.git("rm -q -r old");
    (0..150).for_each(|at| project.write(&format!("new/task_{at}.py"), format!("# Moved.\n{}", job(at))));
    assert_eq!(project.run(&["review"]), "PASS: 0 findings in 150 changed files, 0 blocking.\n");
    project.git("mv notes.txt notes.py");
    assert_eq!(findings(&project), ["notes.py:2 high eval"]);
}

#[test]
fn an_unfinished_merge_answers_only_for_its_own_work() {
    let project = shop();
    project.git("branch topic");
    project.write("run.py", EVAL);
    project.write("run.pl", "print 1;\n");
    project.write("cart.py", format!("{CART}{EVAL}"));
    commit(&project);
    project.git("checkout -q topic");
    project.write("cart.py", format!("import os\n{CART}"));
    commit(&project);
    project.git("merge -q --no-commit main");
    assert_eq!((report(&project, &[]).0, report(&project, &["--base", "main"]).0), (0, 0));
    project.write("run.py", format!("{EVAL}exec(text)\n"));
    assert_eq!(findings(&project), ["run.py:3 high eval"]);
}

#[test]
fn sarif_has_what_github_reads() {
    let project = shop();
    let results = |code: &str| {
        project.write("web/app/run.py", code);
        let sarif = project.try_run(&["review", "--sarif", "--root", "web"]).stdout;
        serde_json::from_str::<serde_json::Value>(&sarif).unwrap()["runs"][0].take()
    };
    let run = results("a = 'é' + eval(q) + b\na = 'é' + eval(q) + b\nfrom inputs import b, q\n");
    let place = &run["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "web/app/run.py");
    assert_eq!(["startColumn", "endLine", "endColumn"].map(|it| &place["region"][it]), [11, 1, 18]);
    let rule = &run["tool"]["driver"]["rules"][run["results"][0]["ruleIndex"].as_u64().unwrap() as usize];
    assert!(rule["fullDescription"]["text"].is_string() && rule["properties"]["security-severity"] == "8.0");
    let prints = column(&run["results"], "partialFingerprints");
    assert!(prints[0].contains("primaryLocationLineHash") && prints[0] != prints[1]);
    let moved = results("from inputs import b, q\nif q:\n    a = 'é' + eval(q) + b\n");
    assert_eq!(column(&moved["results"], "partialFingerprints"), prints[..1]);
}
