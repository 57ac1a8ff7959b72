//! What each walk records, held to `src/languages/*/facts.md`.
//!
//! A case is a fenced block whose fence names a file, followed by blocks that show its facts. The word on such a fence
//! says which:
//!
//! - `values`: each call, assignment, decorator and first value of a variable, as the detailed mode has them;
//! - `stored`: the same as the index keeps them;
//! - `contracts`: each definition with its written types, defaults and flags;
//! - `words`: the names that are neither a definition's nor a reference.
//!
//! `UPDATE_EXPECT=1` fills those blocks in, and `CASES=text` runs only the pages whose path contains the text.

#![allow(clippy::disallowed_methods, reason = "tests read their own files")]

mod modes;
mod render;

use std::fs;
use std::path::{Path, PathBuf};

use rutter_syntax::{Language, detect};

/// A fenced block, with all that stands between it and the one before.
struct Block<'p> {
    before: &'p str,
    fence: &'p str,
    text: String,
}

impl Block<'_> {
    /// The language of the file that its fence names, if it names one.
    fn language(&self) -> Option<&'static Language> {
        let (_, path) = self.fence.split_once(' ')?;
        Some(detect(path, &self.text).unwrap_or_else(|| panic!("{path} is in no known language")))
    }
}

/// The blocks of a page, and what follows the last.
fn blocks(mut page: &str) -> (Vec<Block<'_>>, &str) {
    let mut all = Vec::new();
    while let Some((before, rest)) = page.split_once("\n```") {
        let (inside, after) = rest.split_once("\n```").expect("a block is closed");
        let mut lines = inside.lines();
        let fence = lines.next().unwrap_or_default();
        all.push(Block { before, fence, text: lines.flat_map(|line| [line, "\n"]).collect() });
        page = after;
    }
    (all, page)
}

/// What a folder holds, by its path from this crate.
fn entries(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The file of this name in the folder of each language that has one.
fn of_each_language(name: &str) -> Vec<PathBuf> {
    entries("src/languages").iter().map(|folder| folder.join(name)).filter(|path| path.exists()).collect()
}

fn is_selected(path: &Path) -> bool {
    path.to_string_lossy().contains(&std::env::var("CASES").unwrap_or_default())
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn every_case_has_the_facts_that_it_shows() {
    let (mut faults, mut checked) = (Vec::new(), 0);
    for path in of_each_language("facts.md").into_iter().filter(|path| is_selected(path)) {
        let page = read(&path);
        let ((blocks, rest), mut updated, mut case) = (blocks(&page), String::new(), None);
        for block in &blocks {
            let text = if let Some(language) = block.language() {
                case = Some((language, block));
                block.text.clone()
            } else {
                let (language, source) = case.expect("a case starts with its source");
                checked += 1;
                render::facts(block.fence, language, &source.text)
            };
            if text != block.text {
                faults.push(format!("{}\nexpected:\n{}found:\n{text}", path.display(), block.text));
            }
            updated += &format!("{}\n```{}\n{text}```", block.before, block.fence);
        }
        updated += rest;
        if updated != page && std::env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(&path, updated).unwrap();
            faults.clear();
        }
    }
    assert!(checked > 0);
    assert!(faults.is_empty(), "\n{}\nIf that is right, run with UPDATE_EXPECT=1.", faults.join("\n"));
}
