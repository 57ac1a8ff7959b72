//! The small projects that other crates keep in Markdown. `CASES=text` takes only those whose title contains the text.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

pub(crate) const RESOLVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../resolve/tests/cases");
pub(crate) const FRAMEWORKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../frameworks/cases");

pub(crate) type Files = BTreeMap<String, String>;

/// A `##` heading, with the files that are fenced under it.
pub(crate) struct Case {
    pub(crate) title: String,
    pub(crate) files: Files,
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

pub(crate) fn cases(folder: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        for section in fs::read_to_string(&path).unwrap().split("\n## ").skip(1) {
            let file = |block: &str| {
                let (fence, text) = block.split_once('\n')?;
                Some((fence.split_once(' ')?.1.to_owned(), format!("{text}\n")))
            };
            let title = format!("{}: {}", path.file_name().unwrap().display(), section.lines().next().unwrap());
            let files = section.split("\n```").skip(1).step_by(2).filter_map(file).collect();
            cases.push(Case { title, files, path: path.clone(), text: section.into() });
        }
    }
    assert!(!cases.is_empty());
    cases.retain(|case| !case.files.is_empty() && case.title.contains(&env::var("CASES").unwrap_or_default()));
    cases
}
