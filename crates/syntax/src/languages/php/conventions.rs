//! How a PHP project is laid out.

use serde_json::Value;

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "composer.json", ecosystem: "composer", read: composer }],
    ..Conventions::NONE
};

fn composer(_path: &str, text: &str) -> Option<Package> {
    Some(Package::named(serde_json::from_str::<Value>(text).ok()?["name"].as_str()?))
}
