//! Composer, Bundler, Mix, pub and Swift's package manager.

use serde_json::Value;

use crate::manifest::{Declared, Ecosystem, Requirement, matches, repository_name};

pub(super) static COMPOSER: Ecosystem = Ecosystem {
    names: &["composer"],
    is_manifest: |_, name| name == "composer.json",
    read: |_, _, text| {
        let json: Value = serde_json::from_str(text).unwrap_or_default();
        let tables = ["require", "require-dev"].into_iter().filter_map(|table| json[table].as_object());
        tables.flatten().map(|(name, _)| Requirement::named(name)).collect()
    },
    spelling: str::to_lowercase,
    ..Ecosystem::PLAIN
};

pub(super) static GEMS: Ecosystem = Ecosystem {
    names: &["gem"],
    is_manifest: |_, name| matches!(name, "Gemfile" | "gems.rb") || name.ends_with(".gemspec"),
    read: |_, _, text| {
        in_script(
            r#"(?m)^\s*(?:gem|\w+\.add_\w*dependency)[\s(]+["']([^"']+)(?:.*path(?::|\s*=>)\s*["']([^"']+))?"#,
            text,
        )
    },
    ..Ecosystem::PLAIN
};

pub(super) static MIX: Ecosystem = Ecosystem {
    names: &["mix"],
    is_manifest: |_, name| name == "mix.exs",
    read: |_, _, text| in_script(r#"\{:(\w+),(?:[^}]*path:\s*"([^"]+))?"#, text),
    ..Ecosystem::PLAIN
};

pub(super) static PUB: Ecosystem = Ecosystem {
    names: &["pub"],
    is_manifest: |_, name| matches!(name, "pubspec.yaml" | "pubspec_overrides.yaml"),
    read: |_, _, text| {
        let lists = matches(
            r"(?m)^(?:dependencies|dev_dependencies|dependency_overrides):.*\n((?:(?:[ #].*|\r?)(?:\n|\z))*)",
            text,
        );
        let entry = r#"(?m)^ +(\w+):(?:\s*\{?\s*path: *["']?([./][^"'}\s]*))?"#;
        lists.into_iter().flat_map(|[list]| in_script(entry, list).requires).collect()
    },
    ..Ecosystem::PLAIN
};

pub(super) static SWIFT: Ecosystem = Ecosystem {
    names: &["swift"],
    is_manifest: |_, name| name == "Package.swift",
    read: |folder, _, text| {
        let requirement = |[kind, place]: [&str; 2]| {
            Requirement::named(repository_name(place)).or_at((kind == "path").then_some(place))
        };
        let packages = matches(r#"\.package\([^)]*?(url|path):\s*"([^"]+)"#, text);
        // A package is known by its repository's name.
        Declared { provides: vec![folder.into()], ..packages.into_iter().map(requirement).collect() }
    },
    spelling: str::to_lowercase,
    ..Ecosystem::PLAIN
};

/// `pattern` finds a name, and perhaps a path.
fn in_script(pattern: &str, text: &str) -> Declared {
    let requirement = |[name, way]: [&str; 2]| Requirement::named(name).or_at(Some(way).filter(|it| !it.is_empty()));
    matches(pattern, text).into_iter().map(requirement).collect()
}
