//! `rename`, `move` and `delete`. The cases are in `refactorings.md`; `UPDATE_EXPECT=1` rewrites what they print.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Project, column};

/// The blocks of a case, each with what follows its opening fence: a file's path, or `console`.
fn blocks(case: &str) -> impl Iterator<Item = (&str, &str)> {
    case.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn files(case: &str) -> Vec<(&str, &str)> {
    blocks(case).filter(|(name, _)| *name != "console").collect()
}

fn cases() -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rutter/edit/refactorings.md")).unwrap()
}

/// Every file's bytes, and every folder.
fn tree(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.strip_prefix(root).unwrap().display().to_string();
            if name != ".git" && name != ".rutter" {
                found.insert(name, fs::read(&path).unwrap_or_default());
                folders.extend(path.is_dir().then_some(path));
            }
        }
    }
    found
}

/// What a command prints and the lines that it changes. It is then undone.
fn transcript(project: &Project, command: &str) -> String {
    let (before, done) = (tree(&project.root()), project.try_run(&command.split(' ').collect::<Vec<_>>()));
    let answer = project.tidy(&(done.stdout + &done.stderr)).replace("root: /project\n", "");
    let Some((answer, undo)) = answer.split_once(" To undo it, restore point ") else {
        assert!(done.code != 0 || command.contains("--dry-run"), "{command}");
        assert!(tree(&project.root()) == before, "{command} changed files");
        return format!("$ {command}\n{answer}");
    };
    let (point, rest) = undo.split_once('.').unwrap();
    project.git("add -A");
    let diff = project.git("diff --cached -U0 -M20% --no-color");
    let is_change = |line: &&str| line.starts_with(['+', '-']) && !line.starts_with("---") && !line.starts_with("+++");
    let diff: String = diff.split_inclusive('\n').filter(is_change).collect();
    project.run(&["restore", point]);
    assert!(tree(&project.root()) == before, "restore did not undo {command}");
    format!("$ {command}\n{answer}{rest}{diff}")
}

fn with_transcripts(case: &str) -> String {
    let Some((_, console)) = blocks(case).find(|(name, _)| *name == "console") else { return case.into() };
    let project = Project::new(&files(case));
    project.commit_all();
    let commands = console.lines().filter_map(|line| line.strip_prefix("$ "));
    case.replace(console, &commands.map(|command| transcript(&project, command)).collect::<Vec<_>>().join("\n"))
}

#[test]
fn each_case_prints_and_changes_what_it_shows() {
    let all: Vec<String> = cases().split("\n## ").map(with_transcripts).collect();
    expect_test::expect_file!["refactorings.md"].assert_eq(&all.join("\n## "));
}

/// As an editor may save it.
fn saved(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let text: String = text
        .split_inclusive('\n')
        .map(|line| if random.bool() { line.replace('\n', "\r\n") } else { line.into() })
        .collect();
    match random.u8(..3) {
        0 => text.into_bytes(),
        1 => format!("\u{feff}{text}").into_bytes(),
        _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

#[test]
fn a_rename_and_its_reverse_give_back_the_same_bytes() {
    let (mut random, mut applied) = (fastrand::Rng::with_seed(24), 0);
    for case in cases().split("\n## ").skip(1) {
        let project = Project::new(&[]);
        for (path, text) in files(case) {
            let is_manifest = [".json", ".toml", ".mod"].iter().any(|ending| path.ends_with(ending));
            project.write(path, if is_manifest { text.into() } else { saved(text, &mut random) });
        }
        let (before, mut client) = (tree(&project.root()), project.serve(&["--toolsets", "code,edit", "--structured"]));
        let query = "MATCH (s:Symbol) RETURN s.file, s.qualifiedName, s.name ORDER BY s.file, s.line, s.name LIMIT 200";
        let mut symbols = client.json("graph_query", json!({"query": query}))["rows"].as_array().unwrap().clone();
        random.shuffle(&mut symbols);
        for row in symbols.iter().take(8) {
            let [file, qualified, name] = [0, 1, 2].map(|at| row[at].as_str().unwrap());
            let mut rename = |symbol: String, name: &str| {
                let arguments = json!({"action": "rename", "symbol": symbol, "new_name": name});
                let result = client.request("tools/call", json!({"name": "refactor", "arguments": arguments}));
                result["structuredContent"]["pointId"].is_string()
            };
            let new = format!("{name}Zq");
            if rename(format!("{file}#{qualified}"), &new) {
                assert!(tree(&project.root()) != before);
                assert!(rename(new, name), "{file}#{qualified} was not renamed back");
                applied += 1;
            }
            assert!(tree(&project.root()) == before, "{file}#{qualified}");
        }
    }
    assert!(applied > 30, "only {applied} renames were applied");
}

#[test]
fn a_killed_move_leaves_all_old_or_all_new() {
    let project = Project::new(&[("a/cart.py", "def total():\n    return 1\n"), ("a/__init__.py", "")]);
    (0..12).for_each(|index| project.write(&format!("use{index}.py"), "from a.cart import total\n"));
    let moving = |from: &str, to: &str| json!({"name": "refactor", "arguments": {"action": "move", "path": from, "destination": to}});
    let (old, mut random) = (tree(&project.root()), fastrand::Rng::with_seed(24));
    project.run(&["move", "a", "b"]);
    let new = tree(&project.root());
    for _ in 0..10 {
        let (from, to) = if project.root().join("a").exists() { ("a", "b") } else { ("b", "a") };
        let mut client = project.serve(&["--toolsets", "edit"]);
        assert_eq!(client.request("tools/call", moving(from, to))["isError"], false);
        // One is timed, to learn how long the next will take.
        let started = Instant::now();
        assert_eq!(client.request("tools/call", moving(to, from))["isError"], false);
        let took = started.elapsed().as_micros() as u64;
        client.send("tools/call", moving(from, to));
        std::thread::sleep(Duration::from_micros(random.u64(..took)));
        drop(client);
        project.run(&["restore-points"]);
        assert!([&old, &new].contains(&&tree(&project.root())), "{:?}", tree(&project.root()).keys());
    }
}

#[test]
fn notes_specs_and_observed_calls_follow_the_symbol() {
    let project = Project::new(&[
        ("cart.py", "class Cart:\n    def total(self):\n        return 1\n\n    def count(self):\n        return 1\n"),
        ("pay.py", "def pay(thing):\n    return run(thing)\n"),
        ("docs/SPEC-001.md", "# SPEC-001: Totals\n\nThe total is in cents, as `Cart.total` in `cart.py` gives it.\n"),
    ]);
    project.commit_all();
    project.run(&[
        "memory",
        "store",
        "Every total of a cart is in cents, since floats lose money when they are added",
        "--anchors",
        "Cart.total",
    ]);
    project
        .call("knowledge_update", json!({"action": "traces", "traces": [{"caller": "pay", "callee": "Cart.total"}]}));
    project.run(&["rename", "Cart.total", "amount"]);
    project.run(&["rename", "Cart", "Basket"]);
    project.run(&["move", "cart.py", "shop/basket.py"]);

    let spec = fs::read_to_string(project.root().join("docs/SPEC-001.md")).unwrap();
    assert!(spec.ends_with("The total is in cents, as `Basket.amount` in `shop/basket.py` gives it.\n"), "{spec}");
    let anchors = &project.call("memory_retrieve", json!({"query": "cents"}))["memories"][0]["anchors"];
    assert_eq!(
        (column(anchors, "qualifiedName"), column(anchors, "state")),
        (vec!["Basket.amount".into()], vec!["current".into()])
    );
    assert!(project.run(&["callers", "Basket.amount"]).contains("pay"));
}
