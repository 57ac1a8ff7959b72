//! How a Ruby project is laid out.

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: ".gemspec", ecosystem: "gem", read: gemspec }],
    entry_files: &["config.ru"],
    runtime_names: &["initialize", "initialize_copy", "method_missing"],
    ..Conventions::NONE
};

fn gemspec(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r#"(?m)^\s*\w+\.name\s*=\s*["']([^"'\n]+)"#, text)
}
