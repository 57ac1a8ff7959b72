//! What lies in a project. An input is a few files, each under a line `== path`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rutter_repo::RepoPath;

use serde_json::json;

use crate::shop::{self, Shop};
use crate::{Target, seeds};

/// Code and manifests: extracted, resolved and reviewed.
pub const SOURCE: Target = Target { run: source, seeds: source_seeds };

fn source(input: &[u8]) -> bool {
    static SHOP: LazyLock<Shop> = shop::lazily();
    let Ok(text) = rutter_repo::decode(input.into()) else { return false };
    let files: BTreeMap<_, _> = seeds::files(&text)
        .filter_map(|(path, text)| Some((RepoPath::new(path).ok().filter(|it| !it.is_root())?, Some(text.into()))))
        .collect();
    let view = SHOP.index.with_sources(&SHOP.view(), &Vec::from_iter(files)).unwrap();
    assert_eq!(view.validate(), []);
    for (path, text) in seeds::files(&text) {
        rutter_review::ReviewedFile::new(path, text).check(None, text);
    }
    view.overlay_len() > 0
}

/// Each project in the resolver's cases.
fn source_seeds() -> Vec<Vec<u8>> {
    let line = |line: &str| match line.strip_prefix("```") {
        Some(fence) => fence.split_once(' ').map(|(_, path)| format!("== {path}\n")).unwrap_or_default(),
        None => format!("{line}\n"),
    };
    let cases = seeds::texts_in("crates/resolve/tests/cases").join("\n## ");
    let projects = cases.split("\n## ").filter_map(|case| Some(&case[case.find("```")?..]));
    projects.map(|project| project.lines().map(line).collect::<String>().into()).collect()
}

/// Front matter, Markdown, tags in comments, and the files that describe a deployment or an API.
pub const DOCUMENT: Target = Target { run: document, seeds: document_seeds };

fn document(input: &[u8]) -> bool {
    static SHOP: LazyLock<Shop> = shop::lazily();
    let text = String::from_utf8_lossy(input);
    let Some((path, source)) = seeds::files(&text).next() else { return false };
    let overlay = json!({"action": "overlay", "files": [{"path": path, "source": source}]});
    if SHOP.try_call("index_update", overlay).is_none() {
        return false;
    }
    if path.ends_with(".md") {
        for view in ["search", "hubs", "orphans"] {
            SHOP.call("knowledge_query", json!({"view": view}));
        }
        SHOP.try_call("knowledge_update", json!({"action": "decision", "content": source, "dry_run": true}));
    } else {
        for view in ["infrastructure", "routes"] {
            SHOP.call("code_architecture", json!({"view": view}));
        }
        SHOP.try_call("knowledge_query", json!({"view": "implementers", "target": "SPEC-001"}));
    }
    true
}

fn document_seeds() -> Vec<Vec<u8>> {
    let files = seeds::files(include_str!("../../seeds/documents.txt"));
    files.map(|(path, text)| format!("== {path}\n{text}\n").into()).collect()
}
