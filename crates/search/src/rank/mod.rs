//! Ranks files and symbols for a question.
//!
//! The postings pick a pool of files. Each file in it is then scored as a whole, by its best symbols, by
//! the names, frames and messages that the question gives, and by the graph around it.

mod clues;
mod passage;
mod phrases;
mod pool;
mod priors;
mod scorer;
mod semantic;
mod spread;

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId, Kind};

pub use self::clues::{Clue, Reason};
pub use self::passage::Passage;
pub(crate) use self::phrases::Phrases;
use self::pool::{Candidate, Pool};
use self::priors::Priors;
use self::scorer::{FileScores, Scorer};
pub use self::semantic::rank_semantic;
use crate::lexical::Lexicon;
use crate::report::{Texts, locate, origins};
use crate::{Area, Question, Similarities, Term, Trace, translations};

/// How many files are scored in full for their words. The rest are only counted.
const POOL: usize = 160;
/// A report's many words set the files further apart, and make each dearer to score.
const REPORT_POOL: usize = 80;
/// The files of so many clues are scored as well.
const MOST_CLUES: usize = 80;
/// How many of a report's words choose the passage of a long text.
const MOST_PASSAGE_TERMS: usize = 48;

/// What to rank.
pub struct Scope<'a> {
    pub file: &'a dyn Fn(FileId) -> bool,
    /// Empty for every kind.
    pub kinds: &'a [Kind],
    /// A file's text, in which messages and quoted lines are sought.
    pub text: &'a dyn Fn(FileId) -> Option<String>,
}

impl Scope<'_> {
    fn admits(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }
}

#[derive(Default)]
pub struct Ranking {
    /// Best first.
    pub files: Vec<RankedFile>,
    /// How many files have any of the words, in the pool or not.
    pub matching_files: usize,
    /// A report's, as far as they touch the project.
    pub traces: Vec<Trace>,
    /// The symbol that leads whatever its words.
    pub(crate) first: Option<DefRef>,
    /// The most telling first.
    clues: Vec<Clue>,
    /// The weightiest first.
    weights: Vec<(Term, f32)>,
    spellings: FxHashMap<Term, String>,
}

pub struct RankedFile {
    pub file: FileId,
    pub area: Area,
    /// Comparable within one ranking.
    pub score: f32,
    /// Those that match, in source order, with scores that compare across files.
    pub symbols: Vec<(DefId, f32)>,
}

/// Ranks by words, and by vectors too if `similarity` is given.
pub fn rank(view: &View, question: &Question, similarity: Option<&Similarities>, scope: &Scope<'_>) -> Ranking {
    let lexicon = Lexicon::new(view);
    let mut scorer = Scorer::new(&lexicon, &question.terms, view.file_bound());
    scorer.matched.retain(|&file| (scope.file)(file));
    let priors = Priors::new(question);

    let texts = Texts::new(scope.text);
    let origins = origins(view, &lexicon, &texts, &question.messages);
    let traces =
        question.report.as_ref().map_or_else(Vec::new, |report| locate(view, &texts, &report.traces, &origins));
    let mut clues = clues::find(view, question, &traces, &origins);
    if !question.is_names_only {
        clues.extend(spread::from_clues(view, &clues));
    }
    clues.retain(|clue| (scope.file)(clue.symbol.file));
    clues.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    let mut files = best_by_postings(&lexicon, &scorer, &priors, if question.is_report() { REPORT_POOL } else { POOL });
    let pointed_to = clues
        .iter()
        .enumerate()
        .filter(|&(index, clue)| index < MOST_CLUES || question.is_names_only || clue.line.is_some());
    files.extend(pointed_to.map(|(_, clue)| clue.symbol.file));
    files.extend(
        similarity
            .into_iter()
            .flat_map(|similarity| semantic::nearest_files(&lexicon, similarity, &priors, scope, POOL / 5)),
    );
    files.sort_unstable();
    files.dedup();

    let candidates = files.into_iter().map(|file| Candidate::new(&lexicon, &scorer, &priors, file, scope)).collect();
    let pool = Pool { view, lexicon: &lexicon, scorer: &scorer, priors: &priors, candidates };
    let mut files = pool.rank(question, &texts, &clues, scope);
    if let Some(similarity) = similarity {
        semantic::fuse(&lexicon, similarity, &priors, scope, &mut files);
    }
    clues.sort_by_key(|clue| clue.reason.strength());
    let is_output = question.report.as_ref().is_some_and(|report| report.is_output);
    let first = clues.first().filter(|clue| is_output && clue.reason.is_place()).map(|clue| clue.symbol);
    if let Some(first) = first {
        put_first(&mut files, first);
    }
    files.retain(|file| scope.kinds.is_empty() || !file.symbols.is_empty());
    files.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| view.path_order(a.file, b.file)));
    let matching_files = scorer.matched.len().max(files.len());
    drop_translations(view, &mut files);
    let mut weights = scorer.weights();
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ranking { matching_files, files, traces, first, clues, weights, spellings: question.terms.spellings.clone() }
}

/// With no words of a person's to say otherwise, the place to look is the one that failed.
fn put_first(files: &mut [RankedFile], symbol: DefRef) {
    const LEAD: f32 = 1.15;
    let top = files.iter().map(|ranked| ranked.score).fold(f32::MIN_POSITIVE, f32::max) * LEAD;
    let Some(ranked) = files.iter_mut().find(|ranked| ranked.file == symbol.file) else { return };
    ranked.score = top;
    ranked.symbols.iter_mut().filter(|(def, _)| *def == symbol.def).for_each(|(_, score)| *score = top);
}

/// Keeps the source language's file of each set, and any that fits far better, as for a question in its language.
fn drop_translations(view: &View, files: &mut Vec<RankedFile>) {
    const FAR_BETTER: f32 = 1.5;
    for set in translations(view, files.iter().map(|ranked| ranked.file)) {
        let shown = files.iter().find(|ranked| ranked.file == set.shown).map_or(0.0, |ranked| ranked.score);
        files.retain(|ranked| ranked.score > FAR_BETTER * shown || !set.folded.contains(&ranked.file));
    }
}

fn best_by_postings(lexicon: &Lexicon<'_>, scorer: &Scorer, priors: &Priors, most: usize) -> Vec<FileId> {
    let matched = || scorer.matched.iter().map(|&file| (file, scorer.files[file.index()]));
    let text = scale(matched().map(|(_, scores)| scores.text));
    let symbol = scale(matched().map(|(_, scores)| scores.symbol_bound));
    let estimate = |(file, scores): (FileId, FileScores)| {
        // Tests get an easier entry than their prior gives, since they vote for the source that they exercise.
        (priors.of(lexicon.file(file).area()).sqrt() * (scores.text * text + scores.symbol_bound * symbol), file)
    };
    let mut files: Vec<(f32, FileId)> = matched().map(estimate).collect();
    if files.len() > most {
        files.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        files.truncate(most);
    }
    files.into_iter().map(|(_, file)| file).collect()
}

/// The factor that brings the largest of `values` to 1.
fn scale(values: impl Iterator<Item = f32>) -> f32 {
    let largest = values.fold(0.0, f32::max);
    if largest > 0.0 { largest.recip() } else { 0.0 }
}

impl RankedFile {
    /// Its symbols that match and, with `itself`, the file if that fits far better than any of them.
    pub(crate) fn matches(&self, itself: bool) -> Vec<(DefId, f32)> {
        let mut symbols = self.symbols.clone();
        if itself && symbols.iter().all(|&(_, score)| score < 0.7 * self.score) {
            symbols.push((DefId::NONE, self.score));
        }
        symbols
    }
}

impl Ranking {
    /// The matching symbols, best first. With `files`, a whole file may be one too.
    pub fn hits(&self, files: bool) -> Vec<(DefRef, f32)> {
        /// Each further symbol of one file counts this much less, so that the first few hits come from several.
        const REPEAT: f32 = 0.95;
        let mut hits = Vec::new();
        for ranked in &self.files {
            let mut symbols = ranked.matches(files);
            symbols.sort_by(|a, b| b.1.total_cmp(&a.1));
            let weights = std::iter::successors(Some(1.0), |weight| Some(f32::max(weight * REPEAT, 0.5)));
            hits.extend(
                symbols
                    .into_iter()
                    .zip(weights)
                    .map(|((def, score), weight)| (DefRef { file: ranked.file, def }, score * weight)),
            );
        }
        let floor = self.files.first().map_or(0.0, |best| best.score / 4.0);
        hits.retain(|&(_, score)| score >= floor);
        hits.sort_by(|a, b| b.1.total_cmp(&a.1));
        hits
    }

    /// Multiplies each score by the `weight` of its symbol. A file falls as far as its best symbol does.
    pub fn weigh(&mut self, weight: &dyn Fn(DefRef) -> f32) {
        for RankedFile { file, score, symbols, .. } in &mut self.files {
            let best = |symbols: &[(DefId, f32)]| symbols.iter().map(|&(_, score)| score).fold(0.0, f32::max);
            let before = best(symbols);
            symbols.iter_mut().for_each(|(def, score)| *score *= weight(DefRef { file: *file, def: *def }));
            *score *=
                if before > 0.0 { best(symbols) / before } else { weight(DefRef { file: *file, def: DefId::NONE }) };
        }
        self.files.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// Zero for one that does not match.
    pub fn score(&self, symbol: DefRef) -> f32 {
        let Some(ranked) = self.files.iter().find(|ranked| ranked.file == symbol.file) else { return 0.0 };
        let own =
            ranked.symbols.binary_search_by_key(&symbol.def, |&(def, _)| def).map(|index| ranked.symbols[index].1);
        if symbol.def == DefId::NONE { ranked.score } else { own.unwrap_or(0.0) }
    }

    /// The `height` lines of `text` in a row that best fit the question.
    pub fn passage(&self, text: &str, height: u32) -> Option<Passage> {
        passage::best(&self.weights[..self.weights.len().min(MOST_PASSAGE_TERMS)], text, height)
    }

    /// What points to `symbol` besides its words, the most telling first.
    pub fn clues(&self, symbol: DefRef) -> impl Iterator<Item = Clue> {
        self.clues.iter().copied().filter(move |clue| clue.symbol == symbol)
    }

    /// Whether the best file stands out, and `symbol` has several of the question's words.
    pub fn has_clear_match(&self, view: &View, symbol: DefRef) -> bool {
        const LEAD: f32 = 1.1;
        const SEVERAL: usize = 3;
        let stands_out =
            matches!(&self.files[..], [best, second, ..] if best.score >= LEAD * second.score) || self.files.len() == 1;
        stands_out && self.shared_words(view, symbol).count() >= SEVERAL
    }

    /// All of them, the most telling first.
    pub(crate) fn all_clues(&self) -> &[Clue] {
        &self.clues
    }

    /// The question's words that `symbol` has, as they were written, the weightiest first.
    pub fn shared_words(&self, view: &View, symbol: DefRef) -> impl Iterator<Item = &str> {
        let terms = Lexicon::new(view).terms(symbol.file);
        let is_shared = move |term: Term| {
            terms
                .get(term)
                .is_some_and(|entry| symbol.def == DefId::NONE || entry.symbols().any(|(def, _)| def == symbol.def))
        };
        self.weights
            .iter()
            .filter_map(move |&(term, _)| self.spellings.get(&term).filter(|_| is_shared(term)))
            .map(|word| &**word)
    }
}
