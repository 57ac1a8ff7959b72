//! The files in `tests/cases`. Blank lines part the cases. Each is comments, a query on one line, and then its rows
//! as JSON, or `!` and the start of its error. Rows are in order only if the query has `ORDER BY`.

use serde_json::Value;

use crate::{in_tests, run};

/// What is wrong with one case, if anything.
fn check(query: &str, expected: &[&str]) -> Option<String> {
    let in_order = |mut rows: Vec<String>| {
        if !query.contains("ORDER BY") && !query.starts_with("EXPLAIN") {
            rows.sort();
        }
        rows.join("\n")
    };
    let (passes, got) = match (run(query), expected.first().and_then(|line| line.strip_prefix("! "))) {
        (Err(error), Some(start)) => (error.to_string().starts_with(start), error.to_string()),
        (Err(error), None) => (false, error.to_string()),
        (Ok(rows), error) => {
            let got = in_order(rows.iter().map(Value::to_string).collect());
            let normal = |line: &&str| serde_json::from_str::<Value>(line).unwrap().to_string();
            (error.is_none() && got == in_order(expected.iter().map(normal).collect()), got)
        }
    };
    (!passes).then(|| format!("{query}\nexpected:\n{}\ngot:\n{got}\n", expected.join("\n")))
}

fn check_file(name: &str) {
    let text = std::fs::read_to_string(in_tests("cases").join(name)).unwrap();
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    let cases: Vec<_> = lines.split(|line| line.is_empty()).filter_map(<[_]>::split_first).collect();
    assert!(!cases.is_empty());
    let faults: Vec<String> = cases.iter().filter_map(|(query, expected)| check(query, expected)).collect();
    assert!(faults.is_empty(), "{} of {} fail\n\n{}", faults.len(), cases.len(), faults.join("\n"));
}

#[test]
fn the_answers_on_which_kuzu_agrees() {
    check_file("agreed.txt");
}

#[test]
fn expressions() {
    check_file("expressions.txt");
}

#[test]
fn clauses() {
    check_file("clauses.txt");
}

#[test]
fn plans() {
    check_file("plans.txt");
}

#[test]
fn errors() {
    check_file("errors.txt");
}
