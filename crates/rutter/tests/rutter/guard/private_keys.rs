//! No part of a private key leaves, however it is written and whichever way is asked.

use serde_json::{Value, json};

use crate::support::{Project, column};

/// Its header, five lines of noise with every sign of Base64, a short one, and its footer.
fn key_lines(seed: u64) -> Vec<String> {
    let mut chance = fastrand::Rng::with_seed(seed);
    let mut noise = |length| (0..length).map(|_| chance.alphanumeric()).collect::<String>();
    let mut lines = vec![["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ")];
    lines.extend((0..5).map(|_| format!("{}/{}+{}", noise(12), noise(38), noise(12))));
    lines.extend([format!("Q{}=", noise(10)), "-----END RSA PRIVATE KEY-----".into()]);
    lines
}

/// Each file's name and text.
fn forms(lines: &[String]) -> Vec<(&'static str, String)> {
    let each =
        |before: &str, after: &str| lines.iter().map(|line| format!("{before}{line}{after}\n")).collect::<String>();
    let json = |text: &str| Value::from(text).to_string();
    let account = format!("{{\"private_key\": {}}}\n", json(&each("", "")));
    vec![
        ("comment.py", format!("{}def commented(): pass\n", each("# ", ""))),
        ("comment.js", format!("{}function slashed() {{}}\n", each("// ", ""))),
        ("block.java", format!("/**\n{} */\nclass Starred {{}}\n", each(" * ", ""))),
        ("quoted.md", each("> ", "")),
        ("list.yaml", format!("lines:\n{}", each("  - ", ""))),
        ("bytes.py", format!("PEM = (\n{})\n", each("    b\"", "\\n\""))),
        ("continued.c", format!("const char *pem = \"\\\n{}\";\n", each("", "\\n\\"))),
        ("continued.rs", format!("const PEM: &str = \"\\\n{}\";\n", each("    ", "\\n\\"))),
        ("joined.php", format!("<?php\n$pem = ''\n{};\n", each("    . \"", "\\n\""))),
        (
            "built.java",
            format!("class Built {{ void f() {{\n{}}} }}\n", each("  builder.append(\"", "\").append(EOL);")),
        ),
        ("app.properties", format!("pem=\\\n{}\n", each("  ", "\\n\\"))),
        ("escaped.json", account.replace('/', "\\/").replace('+', "\\u002B")),
        ("twice.json", format!("{{\"account\": {}}}\n", json(&account.replace('/', "\\/")))),
        ("entities.xml", format!("<a pem=\"{}\"/>\n", each("", "").replace('\n', "&#10;"))),
        ("docstring.py", format!("'''{0}'''\ndef documented():\n    '''Signs with\n{0}    '''\n", each("    ", ""))),
        ("docs/adr/0001-sign.md", format!("# Sign\n\nStatus: accepted\n\n## Decision\n\n{}", each("    # ", ""))),
    ]
}

fn assert_hidden(lines: &[String], answer: &str) {
    let pieces = lines[1..lines.len() - 1].iter().flat_map(|line| line.split(['/', '+', '=']));
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        assert!(!answer.contains(&piece[..8]) && !answer.contains(&piece[piece.len() - 8..]), "{piece} in {answer}");
    }
}

fn project_with(lines: &[String]) -> Project {
    let project = Project::new(&[("a.py", "")]);
    project.commit_all();
    forms(lines).iter().for_each(|(path, text)| project.write(path, text));
    project
}

#[test]
fn no_answer_holds_a_piece_of_a_key() {
    let lines = key_lines(1);
    let project = project_with(&lines);
    let mut client = project.serve(&["--structured"]);
    let recorded = format!("# Rotate\n\n{}", lines.iter().map(|line| format!("> {line}\n")).collect::<String>());
    let (middle, much) = (&lines[3][13..40], 100_000);
    let mut calls = vec![
        ("code_search", json!({"query": ".", "mode": "regex", "limit": 1000, "token_budget": much})),
        ("code_search", json!({"query": middle, "mode": "text", "limit": 100})),
        ("code_search", json!({"query": "documented commented slashed Starred PEM"})),
        ("code_explore", json!({"query": "documented commented slashed Starred Built PEM", "token_budget": much})),
        ("code_outline", json!({"token_budget": much})),
        ("graph_query", json!({"query": "MATCH (n) RETURN n.name, n.doc, n.signature", "token_budget": much})),
        ("code_changes", json!({"view": "hunks", "token_budget": much})),
        ("knowledge_query", json!({"view": "decision", "target": "ADR-001"})),
        ("knowledge_update", json!({"action": "decision", "content": recorded})),
        ("knowledge_query", json!({"view": "decision", "target": "ADR-002"})),
    ];
    calls.extend(forms(&lines).iter().map(|(path, _)| ("code_outline", json!({"path": path}))));
    for (tool, arguments) in calls {
        let result = client.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_ne!(result["isError"], true, "{tool}: {result}");
        assert_hidden(&lines, &result.to_string());
    }
}

#[test]
fn a_review_finds_each_key_once_and_quotes_none() {
    let lines = key_lines(2);
    let project = project_with(&lines);
    for format in ["text", "sarif"] {
        assert_hidden(&lines, &project.try_run(&["review", "--format", format]).stdout);
    }
    let report: Value = serde_json::from_str(&project.try_run(&["review", "--json"]).stdout).unwrap();
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == "private-key");
    let mut found = column(&findings.cloned().collect(), "file");
    let mut expected: Vec<&str> = forms(&lines).iter().map(|(path, _)| *path).chain(["docstring.py"]).collect();
    found.sort();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn a_key_that_is_rotated_is_a_change() {
    let (old, new) = (key_lines(3), key_lines(4));
    let project = project_with(&old);
    project.commit_all();
    forms(&new).iter().for_each(|(path, text)| project.write(path, text));
    assert!(project.run(&["changes", "--path", "bytes.py"]).contains("PEM"));
    let hunks = project.run(&["changes", "--view", "hunks", "--token-budget", "100000"]);
    assert_hidden(&old, &hunks);
    assert_hidden(&new, &hunks);
}
