//! Functions that are near copies of each other. MinHash proposes pairs, and their true overlap decides.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::tokens::{self, Token, TokenKind};
use crate::{FileGraph, Reader};

const SHINGLE: usize = 5;
/// A function with fewer distinct shingles is too short, or too repetitive, to be worth sharing.
const FEWEST_SHINGLES: usize = 40;
const FEWEST_LINES: u32 = 6;
const LEAST_SIMILARITY: f32 = 0.8;
/// A pair at the least similarity shares one of these bands in 999 cases of 1,000.
const BANDS: usize = 14;
const ROWS: usize = 4;
/// How many earlier groups in one bucket a function is compared with.
const MOST_COMPARED: usize = 16;
const KEYWORDS: &[&str] = &[
    "if", "else", "elif", "for", "while", "do", "return", "break", "continue", "switch", "case", "match", "try",
    "catch", "except", "throw", "raise", "new", "not", "and", "or", "in", "await", "yield",
];

#[derive(Clone, Debug)]
pub struct Clones {
    /// In the order of their places.
    pub members: Vec<DefRef>,
    /// The least Jaccard similarity between the first and any other.
    pub similarity: f32,
    /// The lines of all but the first.
    pub repeated_lines: u32,
}

struct Fingerprint {
    symbol: DefRef,
    /// Sorted.
    shingles: Vec<u64>,
    bands: [u64; BANDS],
}

/// The groups that repeat most lines first.
pub fn duplicates(view: &View, graph: &FileGraph, read: Reader<'_>) -> Vec<Clones> {
    let fingerprints: Vec<Fingerprint> =
        graph.files.par_iter().panic_fuse().flat_map_iter(|&file| fingerprints(view, file, read)).collect();
    // A function joins a group only if it is like that group's first, so that likeness cannot drift along a chain.
    let mut groups: Vec<(&Fingerprint, Clones)> = Vec::new();
    let mut buckets: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for print in &fingerprints {
        let proposed = print.bands.iter().filter_map(|band| buckets.get(band));
        let mut proposed: Vec<usize> = proposed.flat_map(|it| it.iter().rev().take(MOST_COMPARED)).copied().collect();
        proposed.sort_unstable();
        proposed.dedup();
        let scored = proposed.into_iter().map(|group| (jaccard(&groups[group].0.shingles, &print.shingles), group));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY) {
            Some((similarity, group)) => {
                let (clones, def) = (&mut groups[group].1, view.def(print.symbol));
                clones.members.push(print.symbol);
                clones.similarity = clones.similarity.min(similarity);
                clones.repeated_lines += def.end_line + 1 - def.start_line;
            }
            None => {
                print.bands.iter().for_each(|&band| buckets.entry(band).or_default().push(groups.len()));
                groups.push((print, Clones { members: vec![print.symbol], similarity: 1.0, repeated_lines: 0 }));
            }
        }
    }
    let mut found: Vec<Clones> = groups.into_iter().map(|(_, it)| it).filter(|it| it.members.len() > 1).collect();
    found.sort_by_key(|clones| Reverse(clones.repeated_lines));
    found
}

fn fingerprints(view: &View, file: FileId, read: Reader<'_>) -> Vec<Fingerprint> {
    let (facts, text) = (view.facts(file), read(file).unwrap_or_default());
    let all = tokens::tokenise(facts.language(), &text);
    let left_out = if view.is_test(file) { DefFlags::LOCAL } else { DefFlags::LOCAL | DefFlags::TEST };
    let print = |id| {
        let def = facts.def(id);
        if !def.kind().is_callable() || def.flags.intersects(left_out) || def.end_line + 1 < def.line + FEWEST_LINES {
            return None;
        }
        let shingles = shingles(tokens::of_definition(&all, def), facts.str(def.name));
        let symbol = DefRef { file, def: id };
        (shingles.len() >= FEWEST_SHINGLES).then(|| Fingerprint { symbol, bands: bands(&shingles), shingles })
    };
    facts.def_ids().filter_map(print).collect()
}

/// Variables and literals are blanked, so that a copy with other names is found. What it calls and reads is not.
fn shingles(tokens: &[Token<'_>], own_name: &str) -> Vec<u64> {
    let is_telling = |at: usize| {
        let is_member = at > 0 && [".", "->", "::"].iter().any(|mark| tokens[at - 1].is(mark));
        let is_called = tokens.get(at + 1).is_some_and(|next| next.is("("));
        tokens[at].text != own_name && (is_member || is_called || KEYWORDS.contains(&tokens[at].text))
    };
    let blanked = tokens.iter().enumerate().map(|(at, token)| match token.sort {
        TokenKind::Text | TokenKind::Number => 0,
        TokenKind::Word if !is_telling(at) => 1,
        TokenKind::Word | TokenKind::Mark => xxh3_64(token.text.as_bytes()),
    });
    let mut shingles: Vec<u64> = Vec::from_iter(blanked).windows(SHINGLE).map(|run| digest(0, run)).collect();
    shingles.sort_unstable();
    shingles.dedup();
    shingles
}

fn digest(seed: u64, values: &[u64]) -> u64 {
    values.iter().fold(seed, |seed, value| xxh3_64_with_seed(&value.to_le_bytes(), seed))
}

fn bands(shingles: &[u64]) -> [u64; BANDS] {
    let least = |permutation: usize| {
        let factor = digest(1, &[permutation as u64]) | 1;
        shingles.iter().map(|shingle| shingle.wrapping_mul(factor)).min().unwrap_or(0)
    };
    std::array::from_fn(|band| digest(band as u64, &std::array::from_fn::<_, ROWS, _>(|row| least(band * ROWS + row))))
}

fn jaccard(a: &[u64], b: &[u64]) -> f32 {
    let shared = a.iter().filter(|shingle| b.binary_search(shingle).is_ok()).count();
    shared as f32 / (a.len() + b.len() - shared) as f32
}
