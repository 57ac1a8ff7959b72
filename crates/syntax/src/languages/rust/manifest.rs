//! `Cargo.toml`: what a package's library is called, where it starts, and the names of renamed dependencies.

use toml::{Table, Value};

use crate::Language;

pub(in crate::languages) static CARGO: Language = Language::manifest("cargo", &["Cargo.toml"], read).family("rust");

/// A manifest that is being typed still says what it can.
pub(super) fn parse(text: &str) -> Value {
    Value::Table(text.parse::<Table>().unwrap_or_else(|_| readable_part(text)))
}

fn read(text: &str) -> Vec<(String, String)> {
    let manifest = parse(text);
    let get = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let identifier = |name: &str| name.replace('-', "_");
    let mut settings = Vec::new();
    for name in [get("lib", "name"), get("package", "name")].into_iter().flatten() {
        settings.push(("name".to_owned(), identifier(name)));
    }
    settings.push(("lib".to_owned(), get("lib", "path").unwrap_or("src/lib.rs").to_owned()));

    let targets = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let holders = [&manifest].into_iter().chain(manifest.get("workspace")).chain(targets);
    let lists = holders.flat_map(|holder| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|list| holder.get(list)?.as_table())
    });
    for (name, dependency) in lists.flatten().flatten() {
        if let Some(package) = dependency.get("package").and_then(Value::as_str) {
            settings.push((format!("dependency {}", identifier(name)), identifier(package)));
        }
    }
    settings
}

/// The sections that parse by themselves.
fn readable_part(text: &str) -> Table {
    let section =
        |(index, part): (usize, &str)| format!("{}{part}", if index == 0 { "" } else { "[" }).parse::<Table>();
    text.split("\n[").enumerate().flat_map(section).flatten().collect()
}
