//! How a Python project is laid out.

use toml::Value;

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[
        Manifest { file_name: "pyproject.toml", ecosystem: "python", read: pyproject },
        Manifest { file_name: "setup.py", ecosystem: "python", read: setup },
    ],
    entry_files: &["__main__.py", "manage.py", "wsgi.py", "asgi.py"],
    index_stems: &["__init__"],
    ..Conventions::NONE
};

fn pyproject(_path: &str, text: &str) -> Option<Package> {
    let manifest = Value::Table(text.parse().ok()?);
    let tables = || manifest.get("project").into_iter().chain(manifest.get("tool").and_then(|tool| tool.get("poetry")));
    let scripts = tables().filter_map(|table| table.get("scripts")?.as_table()).flatten();
    Some(Package {
        name: tables().find_map(|table| table.get("name")?.as_str())?.into(),
        commands: scripts.filter_map(|(name, target)| Some((name.clone(), target.as_str()?.into()))).collect(),
    })
}

fn setup(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r#"(?m)(?:^|\bsetup\()[\s{]*"?name"?\s*[=:]\s*["']([^"'\n]+)"#, text)
}
