//! The table of crates in ARCHITECTURE.md, held against `cargo metadata`.

use std::process::Command;

use serde_json::Value;

/// Each crate, and all of ours that it may depend on.
const MAY_USE: &[(&str, &[&str])] = &[
    ("model", &[]),
    ("repo", &[]),
    ("secrets", &[]),
    ("store", &[]),
    ("syntax", &["model"]),
    ("grammars", &["syntax"]),
    ("resolve", &["model"]),
    ("frameworks", &["model", "resolve", "secrets"]),
    ("graph", &["model"]),
    ("search", &["model", "graph"]),
    ("analysis", &["model", "syntax", "graph", "search"]),
    ("selection", &["model", "syntax", "graph", "search", "analysis"]),
    ("cypher", &["model", "graph"]),
    ("architecture", &["model", "syntax", "graph", "search", "analysis", "secrets"]),
    ("embed", &["secrets"]),
    ("edit", &["model", "repo", "syntax", "secrets", "store"]),
    ("lint", &[]),
    ("libraries", &["model", "repo", "resolve"]),
    ("index", &["model", "repo", "syntax", "resolve", "libraries", "frameworks", "graph", "search", "secrets"]),
    ("memory", &["model", "repo", "syntax", "graph", "search", "embed", "secrets", "store"]),
    ("knowledge", &["model", "repo", "syntax", "graph", "search", "secrets", "store", "memory"]),
    ("review", &["model", "syntax", "resolve", "search", "secrets", "store"]),
    ("workspace", &["model", "repo", "syntax", "graph", "index", "secrets", "store"]),
    ("vectors", &["model", "repo", "graph", "search", "embed", "index", "workspace"]),
    ("roots", &["model", "repo", "syntax", "graph", "search", "index", "workspace"]),
    ("locate", &["model", "repo", "graph", "search", "analysis", "workspace"]),
    (
        "changes",
        &[
            "model",
            "repo",
            "syntax",
            "resolve",
            "libraries",
            "graph",
            "search",
            "index",
            "analysis",
            "selection",
            "secrets",
            "review",
            "workspace",
            "locate",
            "roots",
        ],
    ),
    ("exchange", &["model", "resolve", "libraries", "graph", "analysis", "index", "secrets", "workspace"]),
    ("refactor", &["model", "repo", "syntax", "resolve", "graph", "search", "analysis", "edit", "workspace", "locate"]),
    ("evaluate", &["model", "repo", "graph", "workspace"]),
    (
        "tools",
        &[
            "model",
            "repo",
            "syntax",
            "resolve",
            "libraries",
            "graph",
            "search",
            "analysis",
            "architecture",
            "edit",
            "cypher",
            "embed",
            "lint",
            "index",
            "secrets",
            "store",
            "memory",
            "knowledge",
            "review",
            "workspace",
            "vectors",
            "locate",
            "refactor",
            "changes",
            "roots",
        ],
    ),
    ("rutter", &["grammars", "repo", "syntax", "workspace", "vectors", "changes", "exchange", "evaluate", "tools"]),
];

/// The start of a library's name, and the only crates that may depend on it.
const KNOWN_ONLY_TO: &[(&str, &[&str])] = &[
    ("tree-sitter", &["syntax", "grammars"]),
    ("arborium", &["syntax", "grammars"]),
    ("rmcp", &["rutter"]),
    ("tokio", &["rutter"]),
    ("hyper", &["rutter"]),
    ("clap", &["rutter"]),
    ("rusqlite", &["store", "memory"]),
    ("ureq", &["embed"]),
    ("rten", &["embed"]),
    ("gix", &["repo"]),
    ("memmap2", &["graph"]),
];

/// Each published crate with what it depends on outside its tests.
fn crates() -> Vec<(String, Vec<String>)> {
    let words = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(words).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |of: &Value| of["name"].as_str().unwrap().to_owned();
    let described = |package: &Value| {
        let shipped = package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev");
        (name(package).trim_start_matches("rutter-").to_owned(), shipped.map(name).collect())
    };
    metadata["packages"].as_array().unwrap().iter().filter(|it| it["publish"].is_null()).map(described).collect()
}

#[test]
fn a_crate_depends_only_on_what_it_may_know() {
    let mut breaches = Vec::new();
    for (name, dependencies) in crates() {
        let (_, may_use) = MAY_USE.iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("add {name} to MAY_USE"));
        let is_allowed = |dependency: &str| match dependency.strip_prefix("rutter-") {
            Some(ours) => may_use.contains(&ours),
            None => KNOWN_ONLY_TO.iter().all(|(it, owners)| !dependency.starts_with(it) || owners.contains(&&*name)),
        };
        breaches.extend(dependencies.iter().filter(|it| !is_allowed(it)).map(|it| format!("{name} -> {it}")));
    }
    assert_eq!(breaches, [""; 0]);
}

#[test]
fn the_architecture_page_has_a_row_for_every_crate() {
    let page = include_str!("../../../../ARCHITECTURE.md");
    for (name, _) in crates() {
        assert!(page.contains(&format!("\n| `{name}` |")), "ARCHITECTURE.md lacks {name}");
    }
}
