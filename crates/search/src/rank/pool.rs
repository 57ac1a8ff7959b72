//! The files that are scored in full: each signal of theirs, and the sum.

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId};

use super::clues::{Clue, Reason};
use super::priors::{Priors, centrality};
use super::scorer::Scorer;
use super::{RankedFile, Scope, scale, spread};
use crate::lexical::{Lexicon, SymbolRow};
use crate::report::Texts;
use crate::{Area, Bm25, Question};

/// How many of the best symbols are read for phrases.
const SYMBOLS_READ: usize = 40;
/// The share of its file's best score that a symbol needs to be read, and to vote.
const WORTH_READING: f32 = 0.4;
const VOTER: f32 = 0.8;

// What each signal adds to a file's score at most. They were fitted to the files that real fixes changed.
const SYMBOLS: f32 = 1.2;
const RUNNERS_UP: f32 = 0.3;
const TEXT: f32 = 1.0;
const PATH: f32 = 0.35;
const IDENTIFIERS: f32 = 0.4;
const PATH_NAMED: f32 = 0.55;
const FOR_FILES: Evidence =
    Evidence { frame: 0.6, message: 0.3, named: 0.15, reached: 0.05, votes: 0.1, phrases: 0.25 };
/// The same for a symbol, beside 1 for the best words in its file.
const FOR_SYMBOLS: Evidence =
    Evidence { frame: 0.6, message: 0.6, named: 0.3, reached: 0.3, votes: 0.14, phrases: 0.2 };

/// By how much of itself a file's score grows at most.
const CENTRALITY: f32 = 0.22;

pub(super) struct Pool<'a> {
    pub(super) view: &'a View,
    pub(super) lexicon: &'a Lexicon<'a>,
    pub(super) scorer: &'a Scorer,
    pub(super) priors: &'a Priors,
    /// In the order of their ids.
    pub(super) candidates: Vec<Candidate>,
}

/// Its scores are raw BM25.
pub(super) struct Candidate {
    file: FileId,
    area: Area,
    /// By definition.
    symbols: Vec<f32>,
    /// That of its text taken as one symbol.
    loose: f32,
    /// The greatest of those.
    best: f32,
    runners_up: f32,
}

/// What points to one symbol, or to any in one file. Each is from 0 to about 1.
#[derive(Clone, Copy, Default)]
struct Evidence {
    frame: f32,
    message: f32,
    named: f32,
    /// Along the graph, from any of those.
    reached: f32,
    /// For a file, from the tests that match. For a symbol, from the source that does.
    votes: f32,
    phrases: f32,
}

impl Evidence {
    fn weighed(self, weights: Self) -> f32 {
        self.frame * weights.frame
            + self.message * weights.message
            + self.named * weights.named
            + self.reached * weights.reached
            + self.votes * weights.votes
            + self.phrases * weights.phrases
    }
}

#[derive(Default)]
struct Gathered {
    files: FxHashMap<FileId, Evidence>,
    symbols: FxHashMap<DefRef, Evidence>,
}

impl Candidate {
    pub(super) fn new(
        lexicon: &Lexicon<'_>,
        scorer: &Scorer,
        priors: &Priors,
        file: FileId,
        scope: &Scope<'_>,
    ) -> Self {
        let terms = lexicon.terms(file);
        let area = terms.file.area();
        let (mut symbols, loose) = scorer.symbols(&terms);
        let mut top = [0.0f32; 4];
        for (score, &row) in symbols.iter_mut().zip(terms.symbols).filter(|(score, _)| **score > 0.0) {
            *score *= if scope.admits(row.kind()) { priors.of_symbol(row, area) } else { 0.0 };
            top.iter_mut()
                .fold(*score, |score, kept| if score > *kept { std::mem::replace(kept, score) } else { score });
        }
        Self { file, area, symbols, loose, best: top[0].max(loose), runners_up: top[1..].iter().sum::<f32>() / 3.0 }
    }
}

impl Pool<'_> {
    pub(super) fn rank(
        &self,
        question: &Question,
        texts: &Texts<'_>,
        clues: &[Clue],
        scope: &Scope<'_>,
    ) -> Vec<RankedFile> {
        let Self { view, scorer, priors, candidates, .. } = self;
        let from_postings = |candidate: &Candidate| scorer.files[candidate.file.index()];
        let scale_of = |signal: &dyn Fn(&Candidate) -> f32| {
            scale(candidates.iter().map(|candidate| signal(candidate) * priors.of(candidate.area)))
        };
        let (text, path) = (scale_of(&|it| from_postings(it).text), scale_of(&|it| from_postings(it).path));
        let best = scale_of(&|candidate| candidate.best);
        let gathered = self.gather(question, texts, clues);
        let evidence_of = |candidate: &Candidate| gathered.files.get(&candidate.file).copied().unwrap_or_default();
        let votes = scale_of(&|candidate| evidence_of(candidate).votes);
        let centrality = centrality(view, &candidates.iter().map(|it| (it.file, it.area)).collect::<Vec<_>>());

        let ranked = candidates.iter().zip(centrality).map(|(candidate, centrality)| {
            let (scores, evidence) = (from_postings(candidate), evidence_of(candidate));
            let words = SYMBOLS * self.any_symbol(candidate, best)
                + RUNNERS_UP * best * candidate.runners_up
                + TEXT * text * scores.text
                + PATH * path * scores.path
                + IDENTIFIERS * saturate(scores.identifiers);
            let itself = gathered.symbols.get(&DefRef { file: candidate.file, def: DefId::NONE });
            let evidence = Evidence { named: saturate(evidence.named), votes: votes * evidence.votes, ..evidence };
            let clues = evidence.weighed(FOR_FILES) + PATH_NAMED * itself.map_or(0.0, |it| it.named);
            let prior = priors.of_file(view, candidate.file, candidate.area) * (1.0 + CENTRALITY * centrality);
            let score = prior * (words + clues);
            RankedFile {
                file: candidate.file,
                area: candidate.area,
                score,
                symbols: self.symbols(candidate, score, &gathered, scope),
            }
        });
        ranked.collect()
    }

    /// A smooth maximum of its symbols' scores, times `scale`. Several good ones, or a long one, hold more that may be meant.
    fn any_symbol(&self, candidate: &Candidate, scale: f32) -> f32 {
        const SHARPNESS: f32 = 10.0;
        const SIZE: f32 = 0.7;
        const LONGEST: u16 = 500;
        let size = |length: u16| (f32::from(length.min(LONGEST) + 1) / self.scorer.mean_symbol_length()).powf(SIZE);
        let rows = self.lexicon.terms(candidate.file).symbols;
        let matching = candidate.symbols.iter().zip(rows).filter(|&(&score, _)| score > 0.0);
        let sum: f32 = matching.map(|(score, row)| size(row.length.get()) * (SHARPNESS * scale * score).exp()).sum();
        (sum + (SHARPNESS * scale * candidate.loose).exp()).ln() / SHARPNESS
    }

    /// A symbol is as good as its file, times how near it comes to the best in the file.
    fn symbols(&self, candidate: &Candidate, score: f32, gathered: &Gathered, scope: &Scope<'_>) -> Vec<(DefId, f32)> {
        let (file, by_words) = (candidate.file, scale([candidate.best].into_iter()));
        let rows = self.lexicon.terms(file).symbols;
        let fit = |((def, own), row): ((DefId, &f32), &SymbolRow)| {
            let evidence = gathered.symbols.get(&DefRef { file, def });
            // Votes choose among the symbols that match, and make none.
            let evidence =
                evidence.filter(|it| *own > 0.0 || Evidence { votes: 0.0, ..**it }.weighed(FOR_SYMBOLS) > 0.0);
            let pointed = evidence.map_or(0.0, |it| {
                Evidence { reached: it.reached.sqrt(), votes: it.votes.min(1.0).sqrt(), ..*it }.weighed(FOR_SYMBOLS)
            });
            (def, own * by_words + if scope.admits(row.kind()) { pointed } else { 0.0 })
        };
        let mut symbols: Vec<_> =
            (0..).map(DefId).zip(&candidate.symbols).zip(rows).map(fit).filter(|&(_, fit)| fit > 0.0).collect();
        let scale = scale(symbols.iter().map(|&(_, fit)| fit).chain([candidate.loose * by_words]));
        symbols.iter_mut().for_each(|(_, fit)| *fit *= score * scale);
        symbols
    }

    fn gather(&self, question: &Question, texts: &Texts<'_>, clues: &[Clue]) -> Gathered {
        let mut gathered = Gathered::default();
        for clue in clues {
            let evidence = gathered.symbols.entry(clue.symbol).or_default();
            match clue.reason {
                Reason::Raised | Reason::LastProjectFrame | Reason::InTrace => {
                    evidence.frame = evidence.frame.max(clue.weight)
                }
                Reason::HasMessage => evidence.message = evidence.message.max(clue.weight),
                Reason::Linked | Reason::Named => evidence.named = evidence.named.max(clue.weight),
                Reason::Overrides(_) | Reason::Uses(_) | Reason::UsedBy(_) => {
                    evidence.reached = (evidence.reached + clue.weight).min(1.0)
                }
            }
        }
        for (symbol, own) in &gathered.symbols {
            let file = gathered.files.entry(symbol.file).or_default();
            (file.frame, file.message) = (file.frame.max(own.frame), file.message.max(own.message));
            file.reached = file.reached.max(own.reached);
            file.named += if symbol.def == DefId::NONE { 0.0 } else { own.named };
        }

        let (tests, source): (Vec<_>, Vec<_>) =
            self.strong_symbols(VOTER).into_iter().partition(|&(_, symbol)| self.is_test(symbol));
        for (file, votes) in spread::votes(self.view, tests).files {
            gathered.files.entry(file).or_default().votes = votes;
        }
        for (symbol, votes) in spread::votes(self.view, source).symbols {
            gathered.symbols.entry(symbol).or_default().votes = votes;
        }

        if !question.phrases.is_empty() {
            let mut best = self.strong_symbols(WORTH_READING);
            best.retain(|&(_, symbol)| {
                !self.is_test(symbol) && self.lexicon.file(symbol.file).area() <= Area::Peripheral
            });
            best.sort_by(|a, b| b.0.total_cmp(&a.0));
            let best: Vec<DefRef> = best.into_iter().take(SYMBOLS_READ).map(|(_, symbol)| symbol).collect();
            let (symbols, files) = question.phrases.shared(self.view, texts, &best);
            files
                .into_iter()
                .for_each(|(file, pairs)| gathered.files.entry(file).or_default().phrases = saturate(pairs));
            best.into_iter()
                .zip(symbols)
                .for_each(|(symbol, pairs)| gathered.symbols.entry(symbol).or_default().phrases = saturate(pairs));
        }
        gathered
    }

    /// Those that score over `share` of the best in their file.
    fn strong_symbols(&self, share: f32) -> Vec<(f32, DefRef)> {
        let mut strong = Vec::new();
        for Candidate { file, symbols, best, .. } in &self.candidates {
            let over = (0..).map(DefId).zip(symbols).filter(|&(_, &score)| score > share * best);
            strong.extend(over.map(|(def, &score)| (score, DefRef { file: *file, def })));
        }
        strong
    }

    fn is_test(&self, symbol: DefRef) -> bool {
        let terms = self.lexicon.terms(symbol.file);
        terms.file.area() == Area::Test || terms.symbols.get(symbol.def.index()).is_some_and(|row| row.is_test())
    }
}

fn saturate(count: f32) -> f32 {
    Bm25::USUAL.saturate(count)
}
