//! How a Swift project is laid out.

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "Package.swift", ecosystem: "swift", read: package }],
    entry_files: &["main.swift"],
    ..Conventions::NONE
};

fn package(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r#"\bPackage\(\s*name:\s*"([^"]+)""#, text)
}
