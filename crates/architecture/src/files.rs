//! The files that an answer is about, and which of them use which.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use rutter_graph::{FileKind, Site, View};
use rutter_model::{DefFlags, DefId, FileId, Outcome, RefId, Role};
use rutter_search::Area;

/// The proven references from one file or module to another, which are named by their places in a list.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub count: u32,
    /// One of them: the first import outside any function, if there is one.
    pub site: Site,
    pub(crate) is_import: bool,
}

pub struct FileGraph {
    /// In the order of their paths.
    pub files: Vec<FileId>,
    pub(crate) edges: Vec<Edge>,
}

impl FileGraph {
    /// Of the project's own source among the `wanted` paths. Tests and examples count only if there is nothing else.
    pub fn new(view: &View, wanted: &dyn Fn(&str) -> bool) -> Self {
        let is_code = |&file: &FileId| view.kind(file) == FileKind::Source && view.info(file).size > 0;
        let mut files: Vec<FileId> = view.files().filter(is_code).filter(|&file| wanted(view.path(file))).collect();
        if files.iter().any(|&file| is_own(view, file)) {
            files.retain(|&file| is_own(view, file));
        }
        let places: FxHashMap<FileId, usize> = files.iter().copied().zip(0..).collect();
        let edges = files.par_iter().panic_fuse().flat_map_iter(|&file| edges_from(view, file, &places)).collect();
        Self { files, edges }
    }

    /// The edges between groups of files, the strongest first. `group_of` has the group of each file that is in one.
    pub fn edges_between(&self, group_of: &[Option<usize>]) -> Vec<Edge> {
        let mut joined: BTreeMap<(usize, usize), Edge> = BTreeMap::new();
        for edge in &self.edges {
            if let (Some(from), Some(to)) = (group_of[edge.from], group_of[edge.to])
                && from != to
            {
                joined.entry((from, to)).or_insert(Edge { from, to, count: 0, ..*edge }).count += edge.count;
            }
        }
        let mut edges: Vec<Edge> = joined.into_values().collect();
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.count));
        edges
    }

    /// PageRank, scaled so that the mean is 1.
    pub(crate) fn centrality(&self) -> Vec<f32> {
        const DAMPING: f32 = 0.85;
        let weight = |edge: &Edge| (edge.count as f32).sqrt();
        // The extra share that each keeps stops two files that use only each other from hoarding rank.
        let mut outflow = vec![2.0; self.files.len()];
        self.edges.iter().for_each(|edge| outflow[edge.from] += weight(edge));
        let mut rank = vec![1.0; self.files.len()];
        for _ in 0..30 {
            let mut next = vec![0.0; rank.len()];
            for edge in &self.edges {
                next[edge.to] += DAMPING * rank[edge.from] * weight(edge) / outflow[edge.from];
            }
            let rest = 1.0 - next.iter().sum::<f32>() / rank.len() as f32;
            rank = next.into_iter().map(|share| share + rest).collect();
        }
        rank
    }
}

/// No test, example, or code that was vendored or generated.
pub(crate) fn is_own(view: &View, file: FileId) -> bool {
    !view.is_test(file) && Area::of_file(view.info(file)) == Area::Source
}

fn edges_from(view: &View, file: FileId, places: &FxHashMap<FileId, usize>) -> Vec<Edge> {
    let facts = view.facts(file);
    let mut edges: FxHashMap<usize, Edge> = FxHashMap::default();
    for ((index, reference), outcome) in (0..).zip(facts.refs()).zip(view.outcomes(file)) {
        let Outcome::Resolved(target, _) = outcome else { continue };
        let Some(&to) = places.get(&target.file).filter(|_| target.file != file) else { continue };
        if reference.within.get().is_some_and(|def| facts.def(def).flags.contains(DefFlags::TEST)) {
            continue;
        }
        let site = Site { file, reference: RefId(index) };
        let edge = edges.entry(to).or_insert(Edge { from: places[&file], to, count: 0, site, is_import: false });
        edge.count += 1;
        if !edge.is_import && reference.role() == Role::Import && reference.within == DefId::NONE {
            (edge.site, edge.is_import) = (site, true);
        }
    }
    let mut edges: Vec<Edge> = edges.into_values().collect();
    edges.sort_unstable_by_key(|edge| edge.to);
    edges
}
