//! Installed libraries: their declarations, the types that flow through them, and what happens as they change.

mod cargo;
mod gems;
mod go;
mod jars;
mod npm;
mod python;

use serde_json::{Value, json};

use crate::support::{Project, column};

/// Each proven call of `symbol` as its line, and then each possible one with a `?`.
fn callers(project: &Project, symbol: &str) -> String {
    listed(&project.call("code_trace", json!({ "symbol": symbol })))
}

fn listed(trace: &Value) -> String {
    let possible = column(&trace["possible"], "line").into_iter().map(|line| line + "?");
    column(&trace["results"], "line").into_iter().chain(possible).collect::<Vec<_>>().join(" ")
}

/// The text of a command that must succeed, without the line that names the root.
fn answer(project: &Project, words: &[&str]) -> String {
    project.run(words).replace("root: /project\n", "")
}

/// What `code_changes` says of the working tree: `line: reason` for what is broken, and with a `?` for what is to check.
fn flagged(project: &Project) -> Vec<String> {
    let changes = project.try_run(&["changes", "--json"]).stdout;
    let changes: Value = serde_json::from_str(&changes).unwrap();
    let rows = |field: &str, mark: &str| {
        let rows = changes[field].as_array().into_iter().flatten();
        rows.map(|row| format!("{}{mark}: {}", row["line"], row["reason"].as_str().unwrap())).collect::<Vec<_>>()
    };
    [rows("broken", ""), rows("toCheck", "?")].concat()
}
