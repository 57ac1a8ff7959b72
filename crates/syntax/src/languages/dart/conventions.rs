//! How a Dart project is laid out.

use crate::{Conventions, Hooks, Language, Manifest, Names, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest {
        file_name: "pubspec.yaml",
        ecosystem: "pub",
        read: |_, text| name(text).map(Package::named),
    }],
    entry_files: &["main.dart"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    implicit: Names("noSuchMethod iterator moveNext current"),
    protocols: Names("toString hashCode toJson compareTo"),
    plain_bases: Names("Object Exception Error Comparable"),
    plain_calls: Names("print debugPrint"),
    ..Hooks::UNDECLARED
};

pub(in crate::languages) static PUBSPEC: Language =
    Language::manifest("pubspec", &["pubspec.yaml"], settings).family("dart");

fn settings(text: &str) -> Vec<(String, String)> {
    name(text).into_iter().map(|name| ("<package>".to_owned(), name.to_owned())).collect()
}

/// A package's name is an identifier, so it needs none of YAML's escapes.
fn name(pubspec: &str) -> Option<&str> {
    let value = pubspec.lines().find_map(|line| line.strip_prefix("name:"))?;
    value.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())
}
