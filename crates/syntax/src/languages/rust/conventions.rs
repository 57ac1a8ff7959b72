//! How a Rust project is laid out.

use crate::{Conventions, Hooks, Manifest, Names, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "Cargo.toml", ecosystem: "cargo", read: cargo }],
    index_stems: &["lib", "mod"],
    declares_module,
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks { plain_bases: Names("*"), implicit: Names("_"), ..Hooks::UNDECLARED };

fn cargo(_path: &str, text: &str) -> Option<Package> {
    Some(Package::named(super::manifest::parse(text).get("package")?.get("name")?.as_str()?))
}

fn declares_module(parent: &str, child: &str) -> bool {
    let folder = ["mod.rs", "lib.rs", "main.rs"].iter().find_map(|index| parent.strip_suffix(index));
    folder.or(parent.strip_suffix(".rs")).is_some_and(|folder| child.starts_with(folder))
}
