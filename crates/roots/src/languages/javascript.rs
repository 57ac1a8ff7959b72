//! `package.json`, the paths of a `tsconfig.json`, and links in `node_modules`.

use rutter_model::roots::below;
use rutter_repo::{RepoPath, Root};
use serde_json::Value;

use crate::manifest::{Declared, Ecosystem, Requirement};

pub(super) static NPM: Ecosystem = Ecosystem {
    names: &["npm"],
    is_manifest: |_, name| {
        name == "package.json"
            || name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
    },
    read: |_, name, text| {
        let json: Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap_or_default();
        if name == "package.json" { package(&json) } else { mapped(&json) }
    },
    installed,
    ..Ecosystem::PLAIN
};

fn package(json: &Value) -> Declared {
    let tables = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    let entries = tables.into_iter().filter_map(|table| json[table].as_object()).flatten();
    entries.map(|(name, version)| requirement(name, version.as_str().unwrap_or_default())).collect()
}

fn requirement(name: &str, version: &str) -> Requirement {
    let (protocol, rest) = version.split_once(':').unwrap_or(("", version));
    let named = Requirement::named(name);
    match (protocol, rest.rsplit_once('@')) {
        ("file" | "link" | "portal", _) => named.or_at(Some(rest)),
        ("" | "workspace", _) if rest.starts_with(['.', '/']) => named.or_at(Some(rest)),
        ("npm" | "workspace", Some((real, _))) if !real.is_empty() => {
            Requirement { alias: Some(name.into()), ..Requirement::named(real) }
        }
        _ => named,
    }
}

/// The folders that a `tsconfig.json` takes modules from.
fn mapped(json: &Value) -> Declared {
    let options = &json["compilerOptions"];
    let base = options["baseUrl"].as_str().unwrap_or_default();
    let targets = options["paths"].as_object().into_iter().flatten().filter_map(|(_, it)| it.as_array()).flatten();
    // A target may end in a pattern, or lack its extension.
    let folders = targets.filter_map(Value::as_str).flat_map(|it| [it, it.rsplit_once('/').map_or(it, |it| it.0)]);
    let references = json["references"].as_array().into_iter().flatten().filter_map(|it| it["path"].as_str());
    let ways = folders.map(|folder| below(base, folder)).chain(references.map(str::to_owned));
    ways.map(|way| Requirement::at(&way)).collect()
}

fn installed(root: &Root, folder: &RepoPath) -> Vec<Requirement> {
    let Ok(modules) = folder.join("node_modules") else { return Vec::new() };
    let mut names = root.entries(&modules);
    for (scope, _) in Vec::from_iter(names.extract_if(.., |(name, _)| name.starts_with('@'))) {
        let inner = modules.join(&scope).map(|scope| root.entries(&scope)).unwrap_or_default();
        names.extend(inner.into_iter().map(|(name, is_link)| (format!("{scope}/{name}"), is_link)));
    }
    // pnpm links every package, nearly all to a store in the root.
    let leads_out = |name: &str| modules.join(name).is_ok_and(|link| root.link_target(&link).is_none());
    let links = names.into_iter().filter(|(name, is_link)| *is_link && leads_out(name));
    links
        .map(|(name, _)| Requirement {
            way: Some(below("node_modules", &name)),
            alias: Some(name),
            ..Requirement::default()
        })
        .collect()
}
