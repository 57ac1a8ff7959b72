//! The files where a mistake is likeliest and costs most.

use rayon::prelude::*;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId};

use crate::tokens::{self, Token};
use crate::{FileGraph, Reader};

const BRANCHES: &[&str] = &[
    "if", "elif", "elsif", "elseif", "unless", "for", "foreach", "while", "until", "case", "when", "match", "catch",
    "except", "rescue", "and", "or", "&&", "||",
];

#[derive(Clone, Debug)]
pub struct Hotspot {
    pub file: FileId,
    /// From 0 to 1: the geometric mean of the measures, each taken against the project's highest.
    pub score: f32,
    /// PageRank, where the mean file has 1.
    pub centrality: f32,
    /// How many files use it.
    pub dependents: usize,
    /// The branches in its functions.
    pub complexity: usize,
    pub commits: usize,
    /// The function with most branches, and how many.
    pub worst: Option<(DefRef, usize)>,
}

/// Every file that has a branch, the hottest first. `commits` tells how often a path has changed lately.
pub fn hotspots(view: &View, graph: &FileGraph, read: Reader<'_>, commits: &dyn Fn(&str) -> usize) -> Vec<Hotspot> {
    let mut dependents = vec![0; graph.files.len()];
    graph.edges.iter().for_each(|edge| dependents[edge.to] += 1);
    let branches: Vec<Vec<(DefRef, usize)>> =
        graph.files.par_iter().panic_fuse().map(|&file| branches(view, file, read)).collect();
    let spot = |(at, centrality): (usize, f32)| Hotspot {
        file: graph.files[at],
        score: 0.0,
        centrality,
        dependents: dependents[at],
        complexity: branches[at].iter().map(|(_, count)| count).sum(),
        commits: commits(view.path(graph.files[at])),
        worst: branches[at].iter().copied().rev().max_by_key(|&(_, count)| count),
    };
    let mut spots: Vec<Hotspot> = graph.centrality().into_iter().enumerate().map(spot).collect();
    spots.retain(|spot| spot.complexity > 0);

    // Rank spans orders of magnitude, and would otherwise decide alone.
    let measures = |spot: &Hotspot| [spot.centrality.ln_1p(), spot.complexity as f32, 1.0 + spot.commits as f32];
    let highest = spots.iter().map(measures).fold([0.0f32; 3], |a, b| std::array::from_fn(|at| a[at].max(b[at])));
    let counted = if spots.iter().any(|spot| spot.commits > 0) { 3.0 } else { 2.0 };
    for spot in &mut spots {
        let shares = measures(spot).into_iter().zip(highest).map(|(own, highest)| own / highest);
        spot.score = shares.product::<f32>().powf(1.0 / counted);
    }
    spots.sort_by(|a, b| b.score.total_cmp(&a.score));
    spots
}

fn branches(view: &View, file: FileId, read: Reader<'_>) -> Vec<(DefRef, usize)> {
    let facts = view.facts(file);
    let is_counted =
        |def: rutter_model::Def| def.kind().is_callable() && !def.flags.intersects(DefFlags::LOCAL | DefFlags::TEST);
    let Some(text) = facts.defs().iter().any(is_counted).then(|| read(file)).flatten() else { return Vec::new() };
    let all = tokens::tokenise(facts.language(), &text);
    let is_branch = |pair: &&[Token<'_>]| !pair[0].is(".") && BRANCHES.iter().any(|word| pair[1].is(word));
    let count = |def| tokens::of_definition(&all, facts.def(def)).windows(2).filter(is_branch).count();
    facts.def_ids().filter(|&def| is_counted(facts.def(def))).map(|def| (DefRef { file, def }, count(def))).collect()
}
