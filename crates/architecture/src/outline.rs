//! What a project builds, and where its programs start.

use rutter_graph::View;
use rutter_model::{DefFlags, DefId, DefRef, FileId};
use rutter_search::Area;
use rutter_syntax::conventions;

use crate::{FileGraph, Reader, split_path, stem};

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
    let manifests = Vec::from_iter(conventions().flat_map(|language| language.manifests));
    let package = |file| {
        let path = view.path(file);
        let (folder, file_name) = split_path(path);
        let manifest = manifests.iter().find(|manifest| manifest.matches(file_name))?;
        // The manifest itself counts as settings, so ask what code beside it would count as.
        if Area::of(&format!("{folder}/code")) != Area::Source || !wanted(path) {
            return None;
        }
        let rutter_syntax::Package { name, commands } = (manifest.read)(path, &read(file).unwrap_or_default())?;
        Some(Package { name, ecosystem: manifest.ecosystem, manifest: file, commands })
    };
    let mut found: Vec<Package> = view.files().filter_map(package).collect();
    found.sort_by_key(|package| (view.path(package.manifest).matches('/').count(), view.path(package.manifest)));
    found
}

/// The shallowest first.
pub fn entry_points(view: &View, graph: &FileGraph) -> Vec<DefRef> {
    let mut is_used = vec![false; graph.files.len()];
    let mut uses = is_used.clone();
    graph.edges.iter().for_each(|edge| (is_used[edge.to], uses[edge.from]) = (true, true));
    let entry_files: Vec<&str> = conventions().flat_map(|language| language.entry_files).copied().collect();
    let entry = |(at, &file): (usize, &FileId)| {
        let (facts, path) = (view.facts(file), view.path(file));
        let is_main = |&id: &DefId| {
            let def = facts.def(id);
            let is_free = def.parent == DefId::NONE || def.flags.contains(DefFlags::STATIC);
            def.kind().is_callable() && is_free && matches!(facts.str(def.name), "main" | "Main")
        };
        let is_started = entry_files.contains(&split_path(path).1)
            || STARTED_STEMS.contains(&stem(path)) && !is_used[at] && uses[at];
        let def = facts.def_ids().find(is_main).or(is_started.then_some(DefId::NONE))?;
        (stem(path) != "build").then_some(DefRef { file, def })
    };
    let mut found: Vec<DefRef> = graph.files.iter().enumerate().filter_map(entry).collect();
    found.sort_by_key(|entry| view.path(entry.file).matches('/').count());
    found
}
