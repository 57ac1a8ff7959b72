//! `index_status` and `index_update`.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, column};

const SHOP: &[(&str, &str)] = &[
    ("shop/cart.py", "def total(): pass\ndef tax(): pass\n"),
    ("shop/pay.py", "from shop.cart import total\ndef pay():\n    total()\n"),
    ("README.md", "# Shop\n"),
];

fn flawed_shop() -> Project {
    let project = Project::new(SHOP);
    project.write(".gitignore", "*.tmp.py\n");
    project.write("shop/draft.tmp.py", "");
    project.write("node_modules/left/index.js", "");
    project.write("shop/one.py", "def one(:\n    pass\n");
    project.write("shop/two.py", "x = 1\n\ndef two(:\n    pass\n");
    project.write("shop/blob.py", [0; 64]);
    project.write("logo.png", [0; 64]);
    project
}

#[test]
fn the_summary_counts_what_is_stored() {
    let project = flawed_shop();
    let mut summary = project.serve(&[]).json("index_status", json!({}));
    assert!(summary["storedBytes"].take().as_u64().unwrap() > 0);
    expect![[r#"{"root":"/project","complete":true,"indexHealth":{"possiblyIncomplete":false,"files":[]},"notices":[],"view":"summary","files":4,"symbols":7,"documents":2,"skippedFiles":2,"partlyParsedFiles":2,"resolvedCalls":1,"possibleCalls":0,"externalCalls":0,"languages":[{"name":"python","files":4}],"watching":true,"freshness":"a watcher reports each change","overlaidFiles":[],"vectorsOff":"no embedding model is installed; run `rutter model install`","storedBytes":null,"imported":false}"#]].assert_eq(&project.tidy(&summary.to_string()));
}

#[test]
fn blind_spots_are_listed_by_file_and_by_cause() {
    let project = flawed_shop();
    expect![[r#"
        root: /project
        2 source files parsed cleanly. The others:
        shop/blob.py: skipped: it is binary
        shop/one.py: parsed but for line 1 (unexpected text: `(` is never closed)
        shop/two.py: parsed but for line 3 (unexpected text: `(` is never closed)
        logo.png: skipped: it is binary
        Never parsed, so not measured: 1 binary, 1 no extension
    "#]]
    .assert_eq(&project.run(&["status", "--view", "blindspots"]));
    expect![[r#"
        root: /project
        2 source files parsed cleanly. The others:
        2 python files: unexpected text: `(` is never closed; as in shop/one.py:1, shop/two.py:3
        1 python file: binary; as in shop/blob.py
        Never parsed, so not measured: 1 binary, 1 no extension
    "#]]
    .assert_eq(&project.run(&["status", "--view", "signatures"]));
}

#[test]
fn nothing_wrong_is_told_from_never_measured() {
    let project = Project::new(SHOP);
    assert!(project.run(&["status", "--view", "blindspots", "shop"]).contains("No blind spots: 2 source files"));
    assert!(project.run(&["status", "--view", "blindspots", "README.md"]).contains("Nothing was measured"));
}

#[test]
fn coverage_says_how_a_path_is_indexed_or_why_not() {
    let paths = "shop/cart.py shop/one.py shop/blob.py README.md shop/draft.tmp.py node_modules/left shop gone.py";
    let words: Vec<&str> = ["status"].into_iter().chain(paths.split(' ')).collect();
    expect![[r#"
        root: /project
        shop/cart.py: indexed as python, 2 symbols
        shop/one.py: indexed as python, 1 symbol; parsed but for line 1 (unexpected text: `(` is never closed)
        shop/blob.py: skipped: it is binary
        README.md: indexed as a document (markdown)
        shop/draft.tmp.py: not indexed: shop/draft.tmp.py is excluded by `*.tmp.py` (.gitignore:1)
        node_modules/left: not indexed: node_modules is a folder of installed dependencies
        shop: a folder of 4 source files, 0 documents, 1 skipped file, 3 blind spots
          shop/draft.tmp.py is excluded by `*.tmp.py` (.gitignore:1)
        gone.py: no such file or folder
    "#]]
    .assert_eq(&flawed_shop().run(&words));
}

#[test]
fn only_an_answer_near_a_blind_spot_is_possibly_incomplete() {
    let project = flawed_shop();
    project.write("shop/torn.py", "from shop import cart\nclass $ tax ?\n");
    let mut client = project.serve(&["--structured"]);
    let mut health = |symbol: &str| client.json("code_trace", json!({"symbol": symbol}))["indexHealth"].take();
    assert_eq!(health("total"), json!({"possiblyIncomplete": false, "files": []}));
    for (symbol, file) in [("one", "shop/one.py"), ("tax", "shop/torn.py")] {
        let health = health(symbol);
        assert_eq!(
            (&health["possiblyIncomplete"], column(&health["files"], "file")),
            (&json!(true), vec![file.into()])
        );
    }
}

/// Leaves a snapshot of several blocks, and an overlay.
fn store(project: &Project, round: usize) {
    project.run(&["index", "--rebuild"]);
    project.write("shop/new.py", format!("ROUND = {round}\n"));
    project.run(&["index"]);
}

#[test]
fn damage_is_named_by_validate_mended_by_repair_and_survived_by_a_query() {
    type Harm = fn(&mut Vec<u8>);
    let harms: [Harm; 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0),
        |bytes| {
            let middle = bytes.len() / 2;
            bytes[middle] ^= 1;
        },
    ];
    let project = Project::new(SHOP);
    project.write("bulk.py", (0..600).map(|n| format!("def f{n}(x): return f0(x)\n")).collect::<String>());
    for (round, (name, harm)) in
        ["snapshot", "overlay"].into_iter().flat_map(|it| harms.map(|harm| (it, harm))).enumerate()
    {
        let damage = |round| {
            store(&project, round);
            let path = project.root().join(".rutter").join(name);
            let mut bytes = fs::read(&path).unwrap();
            harm(&mut bytes);
            fs::write(path, bytes).unwrap();
        };
        damage(round);
        for words in [&["index", "--validate"][..], &["doctor"]] {
            let checked = project.try_run(words);
            assert!(checked.code == 1 && checked.stdout.contains(&format!(" {name}: ")), "{checked:?}");
        }
        let repaired = project.try_run(&["index", "--repair"]);
        assert!(repaired.code == 0 && repaired.stdout.contains(&format!("mended: {name}: ")), "{repaired:?}");
        assert!(project.run(&["index", "--validate"]).contains("valid: "));

        damage(round + 100);
        assert_eq!(project.serve(&["--structured"]).json("code_trace", json!({"symbol": "f0"}))["total"], 600);
    }
}

#[test]
fn every_action_works_while_another_server_uses_the_project() {
    let project = Project::new(SHOP);
    let (mut acting, mut other) = (project.serve(&[]), project.serve(&["--structured"]));
    for (arguments, parsed) in [
        (json!({"action": "rebuild"}), Some(3)),
        (json!({"action": "rebuild", "stage": "edges"}), Some(0)),
        (json!({"action": "rebuild", "stage": "tables", "mode": "core"}), Some(0)),
        (json!({"action": "refresh"}), Some(0)),
        (json!({"action": "repair"}), Some(0)),
        (json!({"action": "delete"}), None),
    ] {
        acting.json("index_status", json!({}));
        let done = acting.json("index_update", arguments.clone());
        if let Some(parsed) = parsed {
            assert_eq!([&done["parsedFiles"], &done["files"], &done["resolvedCalls"]], [parsed, 2, 1], "{arguments}");
        }
        assert_eq!(project.root().join(".rutter/snapshot").exists(), parsed.is_some(), "{arguments}");
        assert_eq!(other.json("code_trace", json!({"symbol": "total"}))["total"], 1, "{arguments}");
    }
    assert_eq!(acting.json("index_status", json!({}))["symbols"], 4);
}

#[test]
fn a_dry_run_changes_nothing() {
    let project = Project::new(SHOP);
    project.run(&["index"]);
    let snapshot = || fs::metadata(project.root().join(".rutter/snapshot")).unwrap().modified().unwrap();
    let before = snapshot();
    for action in ["refresh", "rebuild", "repair", "delete", "overlay"] {
        let done = project.call("index_update", json!({"action": action, "dry_run": true}));
        assert!(done["outcome"].as_str().unwrap().starts_with("would "), "{done}");
        assert_eq!(snapshot(), before, "{action}");
    }
}

#[test]
fn an_overlay_stands_in_for_the_disk_in_one_server_alone() {
    let project = Project::new(SHOP);
    let (mut editing, mut other) = (project.serve(&["--structured"]), project.serve(&["--structured"]));
    let files = json!([
        {"path": "shop/pay.py", "source": ""},
        {"path": "shop/unsaved.py", "source": "from shop.cart import total\r\ndef draft(): total()\r\n"},
        {"path": "README.md", "source": "# Another shop"},
    ]);
    assert_eq!(editing.json("index_update", json!({"action": "overlay", "files": files}))["files"], 3);
    let callers = json!({"symbol": "total"});
    assert!(editing.text("code_trace", callers.clone()).ends_with("shop/unsaved.py\n2\tdraft: def draft(): total()"));
    assert_eq!(editing.json("index_status", json!({}))["overlaidFiles"].as_array().unwrap().len(), 3);
    assert_eq!(column(&other.json("code_trace", callers.clone())["results"], "name"), ["pay"]);
    editing.json("index_update", json!({"action": "overlay"}));
    assert_eq!(column(&editing.json("code_trace", callers)["results"], "name"), ["pay"]);

    for (path, message) in [("../out.py", "outside"), ("shop", "the folder")] {
        let files: Value = json!([{"path": path, "source": "x = 1"}]);
        let error = editing.error("index_update", json!({"action": "overlay", "files": files}));
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_index_hides_itself_from_git_again() {
    let project = Project::new(&[("a.py", "def pay(): pass\n")]);
    project.commit_all();
    project.run(&["index"]);
    project.write(".rutter/.gitignore", "other\n");
    assert_ne!(project.git("status --porcelain"), "");
    project.run(&["callers", "pay"]);
    assert_eq!(project.git("status --porcelain"), "");
}
