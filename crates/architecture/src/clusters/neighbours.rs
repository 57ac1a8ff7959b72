//! The graph that files are clustered on: each one's nearest in meaning, joined with what it uses and lies beside.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use rutter_graph::View;

use super::network::Network;
use super::spectral::dot;
use super::terms::Vocabulary;
use crate::{FileGraph, split_path};

const NEAREST: usize = 8;
/// A word leads to this many files on either side in the order of paths, which keeps the search linear.
const REACH_OF_A_WORD: usize = 150;
/// Vectors are compared with this many files on either side, and with those that share a word.
const REACH_OF_A_VECTOR: usize = 500;
/// What a large folder counts for, where a file's meaning and its references each count for 1.
const FOLDER_WEIGHT: f32 = 0.6;

type WeightedEdge = (usize, usize, f32);

pub(super) fn network(view: &View, graph: &FileGraph, words: &Vocabulary, vectors: Option<&[Vec<f32>]>) -> Network {
    let ties = [by_similarity(view, graph.files.len(), words, vectors), by_use(graph), by_folder(view, graph)];
    Network::new(graph.files.len(), ties.into_iter().flatten()).until(view.stop())
}

fn by_similarity(view: &View, count: usize, words: &Vocabulary, vectors: Option<&[Vec<f32>]>) -> Vec<WeightedEdge> {
    let sparse: Vec<Vec<(usize, f32)>> = (0..count).map(|file| words.vector(file)).collect();
    let mut postings = vec![Vec::new(); words.len()];
    for (file, vector) in sparse.iter().enumerate() {
        vector.iter().for_each(|&(word, weight)| postings[word].push((file, weight)));
    }
    let around = |at: usize, reach: usize, count: usize| at.saturating_sub(reach)..count.min(at + reach);
    let nearest = |file: usize| {
        view.stop().check();
        let mut cosines: FxHashMap<usize, f32> = FxHashMap::default();
        for &(word, own) in &sparse[file] {
            let files = &postings[word];
            let near = &files[around(files.partition_point(|it| it.0 < file), REACH_OF_A_WORD, files.len())];
            near.iter().for_each(|&(other, weight)| *cosines.entry(other).or_default() += own * weight);
        }
        if let Some(vectors) = vectors {
            cosines.extend(around(file, REACH_OF_A_VECTOR, count).map(|other| (other, 0.0)));
            cosines.iter_mut().for_each(|(&other, cosine)| *cosine = dot(&vectors[file], &vectors[other]));
        }
        let mut best: Vec<(usize, f32)> =
            cosines.into_iter().filter(|&(other, it)| other != file && it > 0.0).collect();
        let order = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if best.len() > NEAREST {
            best.select_nth_unstable_by(NEAREST, order);
            best.truncate(NEAREST);
        }
        best.sort_unstable_by(order);
        let sum = best.iter().map(|(_, cosine)| cosine * cosine).sum::<f32>().max(0.25);
        best.into_iter().map(move |(other, cosine)| (file, other, cosine * cosine / sum))
    };
    (0..count).into_par_iter().panic_fuse().flat_map_iter(nearest).collect()
}

/// A file that everything uses says little about any of its users.
fn by_use(graph: &FileGraph) -> Vec<WeightedEdge> {
    let strength = |count: u32| (count as f32).ln_1p();
    let (mut outflow, mut inflow) = (vec![0.0; graph.files.len()], vec![0.0; graph.files.len()]);
    for edge in &graph.edges {
        outflow[edge.from] += strength(edge.count);
        inflow[edge.to] += strength(edge.count);
    }
    let weight = |count, from: usize, to: usize| strength(count) / f32::sqrt(outflow[from] * inflow[to]);
    graph.edges.iter().map(|edge| (edge.from, edge.to, weight(edge.count, edge.from, edge.to))).collect()
}

fn by_folder(view: &View, graph: &FileGraph) -> Vec<WeightedEdge> {
    let mut files: Vec<(&str, usize)> =
        graph.files.iter().map(|&file| split_path(view.path(file)).0).zip(0..).collect();
    files.sort_unstable();
    let mut ties = Vec::new();
    // A folder that holds most of the project says nothing about its files.
    for folder in files.chunk_by(|a, b| a.0 == b.0).filter(|folder| 2 * folder.len() <= files.len()) {
        let reach = NEAREST.min(folder.len() - 1);
        for (at, &(_, file)) in folder.iter().enumerate() {
            // Spread evenly over the folder, so that the alphabet makes no clusters.
            let others = (0..reach).map(|step| folder[(at + 1 + step * (folder.len() - 1) / reach) % folder.len()].1);
            ties.extend(others.map(|other| (file, other, FOLDER_WEIGHT / NEAREST as f32)));
        }
    }
    ties
}
