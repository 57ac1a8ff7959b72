//! What a project builds, and where its programs start.

use std::sync::LazyLock;

use regex::Regex;
use rutter_graph::View;
use rutter_model::{DefFlags, DefId, DefRef, FileId};
use rutter_search::Area;

use crate::{FileGraph, Reader, split_path, stem};

const QUOTED_NAME: &str = r#"(?m)^[\s{]*"?(?:\w+\.)?name"?\s*[=:]\s*["']([^"'\n]+)"#;

/// How a manifest's file name ends, its ecosystem, and what finds the package's name in it.
const MANIFESTS: &[(&str, &str, &str)] = &[
    ("Cargo.toml", "cargo", QUOTED_NAME),
    ("package.json", "npm", QUOTED_NAME),
    ("pyproject.toml", "python", QUOTED_NAME),
    ("setup.py", "python", QUOTED_NAME),
    ("composer.json", "composer", QUOTED_NAME),
    (".gemspec", "gem", QUOTED_NAME),
    ("go.mod", "go", r"(?m)^module\s+(\S+)"),
    ("pom.xml", "maven", r"(?s)(?:<parent>.*?</parent>.*?)?<artifactId>([^<]+)"),
    ("mix.exs", "mix", r"app:\s*:(\w+)"),
    ("CMakeLists.txt", "cmake", r"(?mi)^project\(\s*([\w.-]+)"),
    ("build.gradle", "gradle", ""),
    ("build.gradle.kts", "gradle", ""),
    (".csproj", "dotnet", ""),
];

/// The table of a manifest that names commands, and each of its rows.
static COMMANDS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r#"\[(?:project|tool\.poetry)\.scripts\]([^\[]*)|"bin"\s*:\s*\{([^}]*)"#, r#"([\w.-]+)"?\s*[=:]\s*"([^"]+)""#]
        .map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
});

/// Files that a runtime or server starts, by how their paths end.
const STARTED_FILES: &[&str] = &["__main__.py", "manage.py", "wsgi.py", "asgi.py", "Program.cs", "config.ru"];
/// Scripts that start a program if nothing imports them.
const STARTED_STEMS: &[&str] = &["main", "index", "server", "app", "cli"];

pub struct Package {
    pub name: String,
    pub ecosystem: &'static str,
    pub manifest: FileId,
    /// Each command that it installs, and what that runs.
    pub commands: Vec<(String, String)>,
}

/// The shallowest first.
pub fn packages(view: &View, wanted: &dyn Fn(&str) -> bool, read: Reader<'_>) -> Vec<Package> {
    let mut found = Vec::new();
    for &(ending, ecosystem, pattern) in MANIFESTS {
        let is_manifest = |path: &str| {
            let (folder, name) = split_path(path);
            (name == ending || ending.starts_with('.') && name.ends_with(ending))
                && Area::of(&format!("{folder}/any.c")) == Area::Source
                && wanted(path)
        };
        let finder = std::cell::LazyCell::new(|| Regex::new(pattern).expect("the patterns are valid"));
        for manifest in view.files().filter(|&file| is_manifest(view.path(file))) {
            let (path, text) = (view.path(manifest), read(manifest).unwrap_or_default());
            let name = match pattern {
                "" if ending.starts_with('.') => split_path(path).1.strip_suffix(ending),
                "" => Some(split_path(split_path(path).0).1).filter(|folder| !folder.is_empty()),
                _ => finder.captures(&text).and_then(|found| Some(found.get(1)?.as_str())),
            };
            found.extend(name.map(|name| Package {
                name: name.into(),
                ecosystem,
                manifest,
                commands: commands(&text),
            }));
        }
    }
    found.sort_by_key(|package| view.path(package.manifest).matches('/').count());
    found
}

fn commands(manifest: &str) -> Vec<(String, String)> {
    let [table, row] = &*COMMANDS;
    let rows = table.captures(manifest).and_then(|found| found.get(1).or(found.get(2))).map_or("", |it| it.as_str());
    row.captures_iter(rows).map(|row| (row[1].to_owned(), row[2].to_owned())).collect()
}

/// The shallowest first.
pub fn entry_points(view: &View, graph: &FileGraph) -> Vec<DefRef> {
    let mut is_used = vec![false; graph.files.len()];
    let mut uses = is_used.clone();
    graph.edges.iter().for_each(|edge| (is_used[edge.to], uses[edge.from]) = (true, true));
    let entry = |(at, &file): (usize, &FileId)| {
        let (facts, path) = (view.facts(file), view.path(file));
        let is_main = |&id: &DefId| {
            let def = facts.def(id);
            let is_free = def.parent == DefId::NONE || def.flags.contains(DefFlags::STATIC);
            def.kind().is_callable() && is_free && matches!(facts.str(def.name), "main" | "Main")
        };
        let is_started = STARTED_FILES.contains(&split_path(path).1)
            || STARTED_STEMS.contains(&stem(path)) && !is_used[at] && uses[at];
        let def = facts.def_ids().find(is_main).or(is_started.then_some(DefId::NONE))?;
        (stem(path) != "build").then_some(DefRef { file, def })
    };
    let mut found: Vec<DefRef> = graph.files.iter().enumerate().filter_map(entry).collect();
    found.sort_by_key(|entry| view.path(entry.file).matches('/').count());
    found
}
