//! `Cargo.toml`.

use toml::{Table, Value};

use crate::manifest::{Declared, Ecosystem, Requirement};

pub(super) static CARGO: Ecosystem = Ecosystem {
    names: &["cargo"],
    is_manifest: |_, name| name == "Cargo.toml",
    read: |_, _, text| read(&Value::Table(text.parse().unwrap_or_default())),
    spelling: |name| name.replace('-', "_"),
    ..Ecosystem::PLAIN
};

fn read(manifest: &Value) -> Declared {
    let inner = |key: &str| manifest.get(key).and_then(Value::as_table).into_iter().flat_map(Table::values);
    let holders = [manifest].into_iter().chain(manifest.get("workspace")).chain(inner("target"));
    let lists =
        holders.flat_map(|holder| ["dependencies", "dev-dependencies", "build-dependencies"].map(|it| holder.get(it)));
    let requirement = |(name, entry): (&String, &Value)| {
        let field = |key: &str| entry.get(key).and_then(Value::as_str);
        Requirement::named(field("package").unwrap_or(name)).or_at(field("path"))
    };
    lists.flatten().chain(inner("patch")).filter_map(Value::as_table).flatten().map(requirement).collect()
}
