//! Digests the code that decides what an index holds, so that no build ever trusts another build's cache.

#![allow(clippy::disallowed_methods, reason = "it reads Rutter's own sources")]

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// Search has a format number of its own, so that tuning the ranking needs no new index.
const SOURCES: &[&str] = &[
    "../frameworks/src",
    "../grammars/queries",
    "../grammars/src",
    "../graph/src",
    "../libraries/src",
    "../model/src",
    "../repo/src/text.rs",
    "../resolve/src",
    "../search/src/area.rs",
    "../search/src/translations.rs",
    "../secrets/src",
    "../syntax/src",
    "src/parse.rs",
];

/// How the names of the packages start whose versions decide what a file says.
const PARSERS: &[&str] =
    &["tree-sitter", "arborium", "ts-parser", "ruff_", "oxc_", "chardetng", "encoding_rs", "roxmltree"];

fn main() {
    // A published package has no siblings to read, and its version stands for them.
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for source in SOURCES.iter().map(Path::new).filter(|source| source.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
        digest(source, &mut hasher);
    }
    if let Ok(lockfile) = fs::read_to_string("../../Cargo.lock") {
        println!("cargo::rerun-if-changed=../../Cargo.lock");
        let is_parser = |package: &&str| PARSERS.iter().any(|name| package.starts_with(name));
        lockfile.split("name = \"").filter(is_parser).for_each(|package| package.hash(&mut hasher));
    }
    println!("cargo::rustc-env=RUTTER_SOURCE_DIGEST={:016x}", hasher.finish());
}

fn digest(path: &Path, hasher: &mut DefaultHasher) {
    match fs::read_dir(path) {
        Ok(entries) => {
            let mut children: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
            children.sort();
            children.iter().for_each(|child| digest(child, hasher));
        }
        Err(_) => fs::read(path).unwrap_or_default().hash(hasher),
    }
}
