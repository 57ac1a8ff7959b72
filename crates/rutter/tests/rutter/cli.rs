//! The command line: its streams, exit codes and exports.

use std::process::Stdio;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, column, finish};

const SHOP: &[(&str, &str)] = &[
    ("cart.py", "class Cart:\n    def total(self): pass\n"),
    (
        "pay.py",
        "from cart import Cart\ndef pay(cart: Cart, other):\n    cart.total()\n    other.total()\n    print()\n",
    ),
];

#[test]
fn index_says_what_it_holds_and_parses_nothing_twice() {
    let project = Project::new(SHOP);
    expect![[r#"
        root: /project
        up to date; 2 files parsed
        2 source files, 3 symbols, 0 documents
        calls: 1 resolved, 1 possible, 1 external
    "#]]
    .assert_eq(&project.run(&["index"]));
    assert!(project.run(&["index", ".", "--mode", "core"]).contains("0 files parsed"));
    assert!(project.run(&["index", "--rebuild"]).contains("2 files parsed"));
}

#[test]
fn exports_hold_proven_edges_unless_more_is_asked_for() {
    let project = Project::new(SHOP);
    expect![[r#"
        {"file":"pay.py","line":3,"name":"total","caller":"pay","target_file":"cart.py","target_line":2,"target_name":"total"}
    "#]].assert_eq(&project.run(&["export", "calls"]));
    expect![[r#"
        {"file":"pay.py","line":3,"name":"total","caller":"pay","target_file":"cart.py","target_line":2,"target_name":"total"}
        {"file":"pay.py","line":4,"name":"total","caller":"pay","target_file":"cart.py","target_line":2,"target_name":"total","possible":true}
    "#]].assert_eq(&project.run(&["export", "calls", ".", "--possible"]));
    expect![[r#"
        {"file":"pay.py","line":1,"name":"cart","caller":null,"target_file":"cart.py","target_line":1,"target_name":"cart.py","role":"import"}
        {"file":"pay.py","line":1,"name":"Cart","caller":null,"target_file":"cart.py","target_line":1,"target_name":"Cart","role":"import"}
        {"file":"pay.py","line":2,"name":"Cart","caller":"pay","target_file":"cart.py","target_line":1,"target_name":"Cart","role":"type"}
        {"file":"pay.py","line":3,"name":"total","caller":"pay","target_file":"cart.py","target_line":2,"target_name":"total","role":"call"}
    "#]].assert_eq(&project.run(&["export", "references"]));
}

#[test]
fn a_command_and_a_call_give_the_same_answer() {
    let project = Project::new(SHOP);
    let arguments = json!({"symbol": "Cart.total", "include_tests": false});
    let by_flags = project.run(&["callers", "Cart.total", "--include-tests=false"]);
    assert_eq!(by_flags, project.run(&["call", "code_trace", &arguments.to_string()]));
    let piped = finish(&mut project.command(&["call", "code_trace"]), &format!("\u{feff}{arguments}\r\n"));
    assert_eq!(by_flags, project.tidy(&piped.stdout));
    assert_eq!(column(&project.call("code_trace", arguments)["results"], "name"), ["pay"]);
}

#[test]
fn a_failure_exits_with_1_and_wrong_usage_with_2() {
    let project = Project::new(SHOP);
    for (words, code, message) in [
        (&["callers", "totl"][..], 1, "nearest: Cart.total (cart.py:2)"),
        (&["index", "nowhere"], 1, "cannot open the folder"),
        (&["index", "--scip", "cart.py"], 1, "it is in another format"),
        (&["callers"], 2, "<SYMBOL>"),
        (&["trace", "pay", "--depth", "0"], 2, "`depth` must be at least 1"),
        (&["trace", "pay", "--view", "caller"], 2, "callers"),
        (&["call", "code_trac", "{}"], 2, "nearest: code_trace"),
        (&["call", "code_trace", "{symbol"], 2, "must be a JSON object"),
        (&["index", "--validate", "--repair"], 2, "cannot be used with"),
        (&["indx"], 2, "nearest command: index"),
    ] {
        let done = project.try_run(words);
        assert_eq!((done.code, done.stdout.as_str()), (code, ""), "{words:?}");
        assert!(done.stderr.contains(message), "{words:?}: {}", done.stderr);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new(SHOP);
    for words in [&["export", "calls"][..], &["callers", "total"], &["languages"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = project.command(words).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()), "{words:?}");
    }
}

#[test]
fn languages_are_listed_with_their_level() {
    let languages: Value = serde_json::from_str(&Project::new(&[]).run(&["languages", "--json"])).unwrap();
    let python = languages.as_array().unwrap().iter().find(|language| language["name"] == "python").unwrap();
    assert_eq!((&python["level"], &python["extensions"][0]), (&json!("types"), &json!(".py")));
}
