//! How a Go project is laid out.

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "go.mod", ecosystem: "go", read: module }],
    index_stems: &["doc"],
    runtime_names: &["init"],
    ..Conventions::NONE
};

fn module(_path: &str, text: &str) -> Option<Package> {
    super::module_settings(text).iter().find(|(key, _)| key == "module").map(|(_, path)| Package::named(path))
}
