//! How well the words of a question fit each file and each symbol: BM25 over weighted fields.

use rutter_model::FileId;

use crate::lexical::{FileUse, Lexicon, Sizes, SymbolRow, SymbolUse, Terms};
use crate::question::QueryTerms;
use crate::{Area, Bm25, Term, idf};

/// A long file of code does more things, and is not just wordier.
const FILES: Bm25 = Bm25 { k1: 1.2, b: 0.5 };
const SYMBOLS: Bm25 = Bm25::USUAL;
/// A name's parts against those of a typical name.
const NAMES: Bm25 = Bm25 { b: 0.5, ..SYMBOLS };

// What one occurrence in each field is worth, against one in a body of average length.
const NAME: f32 = 3.0;
const OWNER: f32 = 1.0;
const DOC: f32 = 1.0;
const FILE_NAME: f32 = 2.0;
const FOLDER: f32 = 1.5;
/// The number of parts in a typical name. Each part of a longer one says less.
const NAME_PARTS: f32 = 2.0;

/// A term of the question, with its weight times its IDF among files and among symbols.
struct Weighted {
    term: Term,
    for_files: f32,
    for_symbols: f32,
}

/// What the postings alone say about a file.
#[derive(Clone, Copy, Default)]
pub(super) struct FileScores {
    pub(super) text: f32,
    pub(super) path: f32,
    /// What a symbol would score that had the best use of every term in the file.
    pub(super) symbol_bound: f32,
    /// The question's identifiers that it has, each divided among the source files that do.
    pub(super) identifiers: f32,
}

pub(super) struct Scorer {
    terms: Vec<Weighted>,
    sizes: Sizes,
    /// By file id.
    pub(super) files: Vec<FileScores>,
    /// The files that have any of the terms.
    pub(super) matched: Vec<FileId>,
}

impl Scorer {
    pub(super) fn new(lexicon: &Lexicon<'_>, terms: &QueryTerms, file_bound: usize) -> Self {
        let mut scorer = Self {
            terms: Vec::new(),
            sizes: lexicon.sizes(),
            files: vec![FileScores::default(); file_bound],
            matched: Vec::new(),
        };
        for (&term, &weight) in &terms.weights {
            let postings = lexicon.postings(term);
            if postings.is_empty() {
                continue;
            }
            let symbols: f32 = postings.iter().map(|posting| posting.symbols as f32).sum();
            let in_source =
                || postings.iter().filter(|posting| lexicon.file(posting.file).area() == Area::Source).count();
            let identifier = if terms.identifiers.contains(&term) { 1.0 / in_source().max(1) as f32 } else { 0.0 };
            let for_files = weight * idf(postings.len() as f32, scorer.sizes.files);
            // A word that only paths and prose use is not rare for want of symbols.
            let for_symbols =
                weight * idf(symbols.max(postings.len() as f32), scorer.sizes.symbols.max(scorer.sizes.files));
            for posting in postings {
                let length = lexicon.file(posting.file).length.get() as f32 / scorer.sizes.mean_file_length;
                let scores = &mut scorer.files[posting.file.index()];
                if scores.text == 0.0 {
                    scorer.matched.push(posting.file);
                }
                let (path, best) = (path_frequency(posting.used), posting.best);
                let text = posting.used.count as f32 / FILES.length_norm(length);
                scores.identifiers += identifier;
                scores.text += for_files * FILES.saturate(text + path + if best.in_name { NAME } else { 0.0 });
                scores.path += for_files * FILES.saturate(path);
                scores.symbol_bound +=
                    for_symbols * SYMBOLS.saturate(path + symbol_frequency(best, 1.0, 1.0).max(text));
            }
            scorer.terms.push(Weighted { term, for_files, for_symbols });
        }
        scorer
    }

    /// The score of each of a file's symbols; zero for one that has no term of its own, whatever its path has.
    ///
    /// Then the score of the file taken as one symbol, for text that lies in none.
    pub(super) fn symbols(&self, terms: &Terms<'_>) -> (Vec<f32>, f32) {
        let length = SYMBOLS.length_norm(terms.file.length.get() as f32 / (self.sizes.mean_symbol_length * LOOSE_TEXT));
        let mut scores = vec![0.0; terms.symbols.len()];
        let (mut from_path, mut as_one) = (0.0, 0.0);
        for weighted in &self.terms {
            let Some(entry) = terms.get(weighted.term) else { continue };
            let path = path_frequency(entry.file);
            from_path += weighted.for_symbols * SYMBOLS.saturate(path);
            as_one += weighted.for_symbols * SYMBOLS.saturate(path + entry.file.count as f32 / length);
            for (def, used) in entry.symbols() {
                let Some((score, row)) = scores.get_mut(def.index()).zip(terms.symbols.get(def.index())) else { break };
                *score += weighted.for_symbols
                    * (SYMBOLS.saturate(path + self.frequency(used, row)) - SYMBOLS.saturate(path));
            }
        }
        scores.iter_mut().filter(|score| **score > 0.0).for_each(|score| *score += from_path);
        (scores, as_one)
    }

    /// Each term that the project has, with what it is worth.
    pub(super) fn weights(&self) -> Vec<(Term, f32)> {
        self.terms.iter().map(|weighted| (weighted.term, weighted.for_files)).collect()
    }

    pub(super) fn mean_symbol_length(&self) -> f32 {
        self.sizes.mean_symbol_length
    }

    fn frequency(&self, used: SymbolUse, row: &SymbolRow) -> f32 {
        let length = f32::from(row.length.get()) / self.sizes.mean_symbol_length;
        symbol_frequency(used, NAMES.length_norm(f32::from(row.name_parts) / NAME_PARTS), SYMBOLS.length_norm(length))
    }
}

/// How many symbols' worth of text a file without any is allowed before its length counts against it.
const LOOSE_TEXT: f32 = 4.0;

fn symbol_frequency(used: SymbolUse, name_norm: f32, body_norm: f32) -> f32 {
    f32::from(used.in_name) * NAME / name_norm
        + f32::from(used.in_owner) * OWNER
        + f32::from(used.doc) * DOC
        + f32::from(used.body) / body_norm
}

fn path_frequency(used: FileUse) -> f32 {
    f32::from(used.in_name) * FILE_NAME + f32::from(used.in_folder) * FOLDER
}
