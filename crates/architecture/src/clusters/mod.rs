//! Features: files grouped by what they speak of and what they use, and symbols grouped by their calls.
//!
//! Every step is seeded and works on a sparse graph, so the same code gives the same clusters.

mod leiden;
mod neighbours;
mod network;
mod spectral;
mod terms;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use rutter_analysis::user_of;
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, FileId, Outcome, RefId, Role};

use self::network::Network;
use self::terms::Vocabulary;
use crate::{FileGraph, split_path};

/// A cluster with more files than this is divided.
const LARGEST_LEAF: usize = 24;
const MOST_PARTS: [usize; 3] = [22, 7, 5];
/// Parts that hold together less than this are an accident of the method.
const LEAST_MODULARITY: f32 = 0.1;
const MOST_TERMS: usize = 6;

#[derive(Clone, Debug)]
pub struct Cluster {
    /// `2`, and `2.1` for its first part. The largest comes first.
    pub id: String,
    /// The words that set it apart from its siblings, the most telling first.
    pub terms: Vec<String>,
    /// The folders that hold most of it.
    pub folders: Vec<String>,
    /// The most central first.
    pub files: Vec<FileId>,
}

/// Symbols that use each other more than they use the rest, the best connected first.
#[derive(Clone, Debug)]
pub struct Community {
    pub symbols: Vec<DefRef>,
}

/// The whole tree, each cluster before its parts. `vectors` has a unit vector for each of the graph's files, or none.
pub fn clusters(view: &View, graph: &FileGraph, vectors: Option<&[Vec<f32>]>) -> Vec<Cluster> {
    let vocabulary = Vocabulary::new(view, &graph.files);
    let network = neighbours::network(view, graph, &vocabulary, vectors);
    let (all, centrality) = (Vec::from_iter(0..graph.files.len()), graph.centrality());
    let weight = |member: usize| view.info(graph.files[member]).lines as f32;

    let mut found = Vec::new();
    let mut pending = vec![(String::new(), all, 0)];
    while let Some((prefix, whole, depth)) = pending.pop() {
        let mut parts = divide(&network, &whole, MOST_PARTS[depth]);
        if parts.len() == 1 && depth > 0 {
            continue;
        }
        parts.sort_by_cached_key(|part| Reverse(part.iter().map(|&member| weight(member) as u64).sum::<u64>()));
        for (number, mut part) in (1..).zip(parts) {
            let id = format!("{prefix}{number}");
            if part.len() > LARGEST_LEAF && depth + 1 < MOST_PARTS.len() {
                pending.push((format!("{id}."), part.clone(), depth + 1));
            }
            let importance = |member: usize| centrality[member].ln_1p() * weight(member).sqrt();
            part.sort_by(|&a, &b| importance(b).total_cmp(&importance(a)));
            let files: Vec<FileId> = part.iter().map(|&member| graph.files[member]).collect();
            let terms = vocabulary.distinctive(&part, &whole, MOST_TERMS);
            found.push(Cluster { id, terms, folders: main_folders(view, &files), files });
        }
    }
    found.sort_by_cached_key(|it| it.id.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>());
    found
}

fn divide(network: &Network, members: &[usize], most_parts: usize) -> Vec<Vec<usize>> {
    let within = network.among(members);
    let most_parts = most_parts.min(members.len().isqrt() + members.len().isqrt() / 2);
    let mut labels = spectral::partition(&within, most_parts);
    if within.modularity(&labels) < LEAST_MODULARITY {
        labels.fill(0);
    }
    network::groups(&labels).into_iter().map(|part| part.into_iter().map(|at| members[at]).collect()).collect()
}

/// The deepest folder that holds most of the lines; or else, of the folders in which they part, the largest few.
fn main_folders(view: &View, files: &[FileId]) -> Vec<String> {
    let mut lines: FxHashMap<&str, u64> = FxHashMap::default();
    for &file in files {
        let path = view.path(file);
        for folder in path.match_indices('/').map(|(at, _)| &path[..at]).chain([""]) {
            *lines.entry(folder).or_default() += u64::from(view.info(file).lines);
        }
    }
    let total = lines.get("").copied().unwrap_or(0);
    let holders = lines.iter().filter(|&(_, &own)| 5 * own >= 4 * total);
    let home = holders.map(|(&folder, _)| folder).max_by_key(|folder| folder.len()).unwrap_or_default();
    let is_large_child =
        |&(folder, own): &(&str, u64)| folder != home && split_path(folder).0 == home && 10 * own >= total;
    let mut children: Vec<(&str, u64)> =
        lines.iter().map(|(&folder, &own)| (folder, own)).filter(is_large_child).collect();
    children.sort_by_key(|&(folder, own)| (Reverse(own), folder));
    children.truncate(3);
    if 5 * children.iter().map(|(_, own)| own).sum::<u64>() < 3 * total {
        return vec![if home.is_empty() { "." } else { home }.to_owned()];
    }
    children.into_iter().map(|(folder, _)| folder.to_owned()).collect()
}

/// The Leiden communities of the calls among the symbols of `files`, the largest first.
pub fn communities(view: &View, files: &[FileId]) -> Vec<Community> {
    let (mut symbols, mut places) = (Vec::new(), FxHashMap::default());
    let mut calls = Vec::new();
    let inside: rustc_hash::FxHashSet<FileId> = files.iter().copied().collect();
    for &file in files {
        for ((index, reference), outcome) in (0..).zip(view.facts(file).refs()).zip(view.outcomes(file)) {
            let (Outcome::Resolved(callee, _), Role::Call) = (outcome, reference.role()) else { continue };
            let caller = user_of(view, Site { file, reference: RefId(index) });
            if caller != callee && caller.def != DefId::NONE && inside.contains(&callee.file) {
                let [from, to] = [caller, callee].map(|symbol| {
                    *places.entry(symbol).or_insert_with(|| {
                        symbols.push(symbol);
                        symbols.len() - 1
                    })
                });
                calls.push((from, to, 1.0));
            }
        }
    }
    calls.sort_by_key(|&(from, to, _)| (from, to));
    calls.dedup();
    let network = Network::new(symbols.len(), calls).until(view.stop());
    let mut groups = network::groups(&leiden::partition(&network));
    groups.sort_by_key(|group| Reverse(group.len()));
    let community = |mut group: Vec<usize>| {
        group.sort_by(|&a, &b| network.degree(b).total_cmp(&network.degree(a)));
        Community { symbols: group.into_iter().map(|at| symbols[at]).collect() }
    };
    groups.into_iter().map(community).collect()
}
