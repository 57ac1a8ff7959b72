//! History by symbol, by word and by message, and one commit as a change.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, column};

const TOTAL: &str = "def total(items):\n    prices = [item.price for item in items]\n    return sum(prices)\n";
const OTHER: &str = "def describe(item):\n    return item.name.title()\n\n\n";

/// Writes or, given no text, deletes the files, and commits them.
fn commit(project: &Project, subject: &str, files: &[(&str, &str)]) {
    for (path, text) in files {
        if text.is_empty() { drop(project.git(&format!("rm -q {path}"))) } else { project.write(path, text) }
    }
    project.write("../message", subject);
    project.git("add -A");
    project.git("commit -qF ../message");
}

fn repository() -> Project {
    let project = Project::new(&[]);
    project.git("init -q -b main");
    project
}

/// The subject and the effect of each commit.
fn commits(answer: &Value) -> Vec<String> {
    let rows = &answer["commits"];
    column(rows, "subject")
        .iter()
        .zip(column(rows, "effect"))
        .map(|(subject, effect)| format!("{subject}: {effect}"))
        .collect()
}

fn history(project: &Project, symbol: &str) -> Value {
    project.call("code_trace", json!({"symbol": symbol, "view": "history"}))
}

#[test]
fn a_symbol_is_followed_through_edits_renames_and_moves() {
    let project = repository();
    let taxed = TOTAL.replace("sum(prices)", "sum(prices) * 1.2");
    commit(&project, "Start", &[("cart.py", OTHER), ("money.py", "RATE = 1\n\n\n")]);
    commit(&project, "Add total", &[("cart.py", &format!("{OTHER}{TOTAL}"))]);
    commit(&project, "Edit its neighbour", &[("cart.py", &format!("{}{TOTAL}", OTHER.replace("title", "upper")))]);
    project.git("checkout -qb side");
    commit(&project, "Add tax", &[("cart.py", &format!("{}{taxed}", OTHER.replace("title", "upper")))]);
    project.git("checkout -q main");
    commit(&project, "Elsewhere", &[("README.md", "A shop\n")]);
    project.git("merge -q --no-edit side");
    project.git("mv cart.py basket.py");
    commit(&project, "Rename the file", &[]);
    commit(&project, "Move it", &[("basket.py", OTHER), ("money.py", &format!("RATE = 1\n\n\n{taxed}"))]);
    let renamed = format!("RATE = 1\n\n\n{}", taxed.replace("def total", "def grand_total"));
    commit(&project, "Rename it", &[("money.py", &renamed)]);
    project.write("money.py", format!("# Not committed.\n{renamed}"));
    expect![[r#"
        Rename it: +1 -1
        Move it: moved from basket.py
        Rename the file: moved from cart.py
        Add tax: +1 -1
        Add total: +3"#]]
    .assert_eq(&commits(&history(&project, "grand_total")).join("\n"));
    assert_eq!(
        commits(&history(&project, "money.py:7-7"))[..2],
        ["Move it: moved from basket.py", "Rename the file: moved from cart.py"]
    );

    project.write("money.py", format!("{renamed}\n\ndef fresh():\n    return 'never committed'\n"));
    assert_eq!(history(&project, "fresh")["symbols"][0]["summary"], "not committed yet");
    project.git("clone -q --depth 1 --no-local . ../shallow");
    let shallow = project.run(&["history", "grand_total", "--root", "../shallow"]);
    assert!(shallow.contains("older ones may exist") && !shallow.contains("came in with"), "{shallow}");
}

#[test]
fn a_rewritten_body_keeps_its_past_and_a_function_that_was_split_off_starts_there() {
    let project = repository();
    let steps = "    queue = load_pending_orders()\n    queue.sort(key=by_deadline)\n";
    let file = |body: &str| format!("def plan():\n{body}\n\n{OTHER}");
    commit(&project, "Start", &[("a.py", &file("    first = 1\n"))]);
    commit(&project, "Load orders", &[("a.py", &file(steps))]);
    commit(&project, "Split it", &[("a.py", &file(&format!("    return pending()\n\ndef pending():\n{steps}")))]);
    assert_eq!(commits(&history(&project, "pending")), ["Split it: +3"]);
    commit(&project, "Rewrite", &[("b.py", "def ship():\n    carrier = choose()\n    carrier.collect()\n")]);
    commit(&project, "Edit", &[("b.py", "def ship():\n    carrier = cheapest()\n    carrier.collect()\n")]);
    commit(&project, "Delegate", &[("b.py", "def ship():\n    post.send_everything()\n")]);
    assert_eq!(commits(&history(&project, "ship")), ["Delegate: +1 -2", "Edit: +1 -1", "Rewrite: +3"]);
}

#[test]
fn the_commit_that_brought_in_a_key_is_the_checklist_for_the_next() {
    let project = repository();
    let texts = |keys: &str| format!("{{\n  \"title\": \"Shop\"{keys}\n}}\n");
    let locales = ["locales/en.json", "locales/de.json", "locales/fr.json"];
    let (before, after) = (texts(""), texts(",\n  \"guests\": \"Guests may buy\""));
    let options = "import os\n\nDEBUG = os.environ.get('DEBUG')\n";
    commit(
        &project,
        "Start",
        &[&[("options.py", options), ("manual.txt", "DEBUG: logs more\n")], &locales.map(|it| (it, &*before))[..]]
            .concat(),
    );
    let more = format!("{options}guests = os.environ.get('ALLOW_GUESTS')\n");
    let edits = [("options.py", &*more), ("manual.txt", "DEBUG: logs more\nALLOW_GUESTS: no login needed\n")];
    commit(
        &project,
        "Let guests buy\n\nNo account is needed at checkout.",
        &[&edits, &locales.map(|it| (it, &*after))[..]].concat(),
    );
    commit(&project, "Move the options", &[("options.py", ""), ("conf/options.py", &format!("# Settings.\n{more}"))]);

    let origin = &history(&project, "ALLOW_GUESTS")["origin"];
    assert_eq!(origin["commit"]["subject"], "Let guests buy");
    expect![[r#"[{"file":"conf/options.py","lines":["5"],"effect":"+1"},{"file":"manual.txt","lines":["2"],"effect":"+1"},{"file":"locales/en.json","lines":["2-3"],"effect":"+2 -1, and in 2 translations"}]"#]].assert_eq(&origin["places"].to_string());
    assert_eq!(commits(&history(&project, "locales/en.json:3")), ["Let guests buy: +1"]);

    let search = |arguments: Value| commits(&project.call("code_search", arguments));
    assert_eq!(search(json!({"query": "accounts at checkout", "mode": "commits"})), ["Let guests buy: 5 files"]);
    assert_eq!(search(json!({"query": "guests", "mode": "commits", "path": "conf"})), [""; 0]);
}

#[test]
fn a_span_of_commits_is_judged_as_it_was_then() {
    let project = repository();
    let caller = "from cart import total\n\ndef pay(items):\n    return total(items)\n";
    commit(&project, "Start", &[("cart.py", TOTAL), ("pay.py", caller)]);
    commit(&project, "Break it", &[("cart.py", &TOTAL.replace("(items):", "(items, rate):"))]);
    commit(&project, "Drop the caller", &[("pay.py", "")]);
    project.write("untracked.py", "x = 1\n");
    for base in ["HEAD~2..HEAD~1", "HEAD~2...HEAD~1", "HEAD~1^!"] {
        let answer = project.call("code_changes", json!({"base": base}));
        assert_eq!(
            [column(&answer["files"], "file"), column(&answer["broken"], "file")],
            [["cart.py"], ["pay.py"]],
            "{base}"
        );
    }
    assert!(project.run(&["changes", "--base=HEAD~2^!", "--view=hunks"]).contains("+def pay(items):"));
    assert!(project.try_run(&["changes", "--base=HEAD..nowhere"]).stderr.contains("\"nowhere\" names no commit"));
}

#[test]
fn files_that_change_together_are_those_of_recent_commits() {
    let project = repository();
    for step in 0..14 {
        let (text, partner) = (format!("x = {step}\n"), if step < 9 { "old.py" } else { "new.py" });
        commit(&project, "Step", &[("core.py", &text), (partner, &text)]);
    }
    project.write("core.py", "x = -1\n");
    assert_eq!(column(&project.call("code_changes", json!({}))["companions"], "file"), ["new.py"]);
}
