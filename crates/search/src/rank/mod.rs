//! Ranks files and symbols for a question.
//!
//! The postings pick a pool of files. Each file in it is then scored as a whole, by its best symbols, by
//! the names that the question gives, and by the graph around it.

mod bm25;
mod meaning;
mod passage;
mod votes;

use bm25::Scorer;
pub use bm25::idf;
pub use meaning::rank_by_meaning;
pub use passage::Passage;
use rutter_graph::{FileKind, View};
use rutter_model::{DefId, DefRef, FileId, Kind, Role};

use crate::lexical::{Lexicon, SymbolRow};
use crate::{Area, Nearness, Question, Term, translations};

/// How many files are scored in full. The rest are only counted.
const POOL: usize = 160;

// What each signal adds to a file's score at most, beside 1 for its best symbol.
const TEXT: f32 = 1.0;
const PATH: f32 = 0.3;
const RUNNERS_UP: f32 = 0.2;
const MENTION: f32 = 0.3;
const VOTES: f32 = 0.15;
const CENTRALITY: f32 = 0.3;

/// A field or constant is less often the answer than the code that uses it.
const DATA_PRIOR: f32 = 0.8;
const TEST_PRIOR: f32 = 0.5;
const DOCS_PRIOR: f32 = 0.5;
/// A file that only passes on the names of others has all their words, and none of their code.
const INDEX_FILE_PRIOR: f32 = 0.7;
/// Nobody edits it, and its many small accessors bear the very words of a question. This is on top of its area's.
const GENERATED_PRIOR: f32 = 0.35;
const PLAIN_MENTION: f32 = 0.5;

/// What to rank.
pub struct Scope<'a> {
    pub file: &'a dyn Fn(FileId) -> bool,
    /// Empty for every kind.
    pub kinds: &'a [Kind],
}

impl Scope<'_> {
    fn admits(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }
}

pub struct Ranking {
    /// Best first.
    pub files: Vec<RankedFile>,
    /// How many files have any of the words, in the pool or not.
    pub matching_files: usize,
    weights: Vec<(Term, f32)>,
}

pub struct RankedFile {
    pub file: FileId,
    pub area: Area,
    /// Comparable within one ranking.
    pub score: f32,
    /// Those that match, in source order, with scores that compare across files.
    pub symbols: Vec<(DefId, f32)>,
}

/// A file of the pool. Its signals are raw until [`combine`] scales them.
struct Candidate {
    file: FileId,
    area: Area,
    /// By definition.
    symbols: Vec<f32>,
    best: f32,
    runners_up: f32,
    mention: f32,
    votes: f32,
}

/// Ranks by words, and by meaning too if `nearness` is given.
pub fn rank(view: &View, question: &Question, nearness: Option<&Nearness>, scope: &Scope<'_>) -> Ranking {
    let lexicon = Lexicon::new(view);
    let mut scorer = Scorer::new(&lexicon, &question.terms, view.file_bound());
    scorer.matched.retain(|&file| (scope.file)(file));
    let priors = Priors::new(question);

    let mut files = pool(&lexicon, &scorer, &priors);
    let mentioned = question.mentions.iter().flat_map(|mention| {
        mention.targets.iter().map(|target| target.file).filter(|&file| (scope.file)(file)).take(20)
    });
    files.extend(mentioned);
    files.extend(
        nearness.into_iter().flat_map(|nearness| meaning::nearest_files(&lexicon, nearness, &priors, scope, POOL / 5)),
    );
    files.sort_unstable();
    files.dedup();

    let mut pool: Vec<Candidate> =
        files.into_iter().map(|file| Candidate::new(&lexicon, &scorer, &priors, file, scope)).collect();
    credit_mentions(question, &mut pool);
    votes::cast(view, &mut pool);
    let mut files = combine(view, &scorer, &priors, pool);
    if let Some(nearness) = nearness {
        meaning::fuse(&lexicon, nearness, &priors, scope, &mut files);
    }
    files.retain(|file| scope.kinds.is_empty() || !file.symbols.is_empty());
    files.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| view.path_order(a.file, b.file)));
    let matching_files = scorer.matched.len().max(files.len());
    drop_translations(view, &mut files);
    Ranking { matching_files, files, weights: scorer.weights() }
}

/// Keeps the source language's file of each set, and any that fits far better, as for a question in its language.
fn drop_translations(view: &View, files: &mut Vec<RankedFile>) {
    const FAR_BETTER: f32 = 1.5;
    for set in translations(view, files.iter().map(|ranked| ranked.file)) {
        let shown = files.iter().find(|ranked| ranked.file == set.shown).map_or(0.0, |ranked| ranked.score);
        files.retain(|ranked| ranked.score > FAR_BETTER * shown || !set.folded.contains(&ranked.file));
    }
}

/// The files that look best from the postings.
fn pool(lexicon: &Lexicon<'_>, scorer: &Scorer, priors: &Priors) -> Vec<FileId> {
    let sketches = || scorer.matched.iter().map(|&file| (file, scorer.sketches[file.index()]));
    let text = scale(sketches().map(|(_, sketch)| sketch.text));
    let symbol = scale(sketches().map(|(_, sketch)| sketch.symbol_bound));
    let promise = |(file, sketch): (FileId, bm25::Sketch)| {
        // Tests get an easier entry than their prior gives, since they vote for the source that they exercise.
        (priors.of(lexicon.file(file).area()).sqrt() * (sketch.text * text + sketch.symbol_bound * symbol), file)
    };
    let mut files: Vec<(f32, FileId)> = sketches().map(promise).collect();
    if files.len() > POOL {
        files.select_nth_unstable_by(POOL, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        files.truncate(POOL);
    }
    files.into_iter().map(|(_, file)| file).collect()
}

impl Candidate {
    fn new(lexicon: &Lexicon<'_>, scorer: &Scorer, priors: &Priors, file: FileId, scope: &Scope<'_>) -> Self {
        let terms = lexicon.terms(file);
        let area = terms.file.area();
        let mut symbols = scorer.symbols(&terms);
        let mut top = [0.0f32; 4];
        for (score, &row) in symbols.iter_mut().zip(terms.symbols).filter(|(score, _)| **score > 0.0) {
            *score *= if scope.admits(row.kind()) { priors.of_symbol(row, area) } else { 0.0 };
            top.iter_mut()
                .fold(*score, |score, kept| if score > *kept { std::mem::replace(kept, score) } else { score });
        }
        let best = top[0].max(scorer.as_symbol(&terms));
        Self { file, area, symbols, best, runners_up: top[1..].iter().sum(), mention: 0.0, votes: 0.0 }
    }
}

/// A name counts for the files that define it, and for less the more of them there are.
fn credit_mentions(question: &Question, pool: &mut [Candidate]) {
    for mention in &question.mentions {
        let index = |target: &DefRef| pool.binary_search_by_key(&target.file, |candidate| candidate.file).ok();
        let mut defining: Vec<usize> = mention.targets.iter().filter_map(index).collect();
        defining.sort_unstable();
        defining.dedup();
        let rivals = defining.iter().filter(|&&index| pool[index].area == Area::Source).count().max(1);
        let is_file = mention.targets.first().is_some_and(|target| target.def == DefId::NONE);
        let strength = if mention.is_plain {
            PLAIN_MENTION
        } else if is_file {
            3.0
        } else {
            1.0
        };
        for index in defining {
            pool[index].mention += strength / (rivals as f32).sqrt();
        }
    }
}

fn combine(view: &View, scorer: &Scorer, priors: &Priors, pool: Vec<Candidate>) -> Vec<RankedFile> {
    let sketch = |candidate: &Candidate| scorer.sketches[candidate.file.index()];
    let scale_of = |signal: &dyn Fn(&Candidate) -> f32| {
        scale(pool.iter().map(|candidate| signal(candidate) * priors.of(candidate.area)))
    };
    let (text, path) = (scale_of(&|candidate| sketch(candidate).text), scale_of(&|candidate| sketch(candidate).path));
    let (best, votes) = (scale_of(&|candidate| candidate.best), scale_of(&|candidate| candidate.votes));
    let centrality = centrality(view, &pool);

    let ranked = pool.into_iter().zip(centrality).map(|(candidate, centrality)| {
        let words = best * (candidate.best + RUNNERS_UP * candidate.runners_up / 3.0)
            + TEXT * text * sketch(&candidate).text
            + PATH * path * sketch(&candidate).path;
        let evidence = words + MENTION * candidate.mention + VOTES * votes * candidate.votes;
        let prior = priors.of(candidate.area) * if only_passes_on(view, &candidate) { INDEX_FILE_PRIOR } else { 1.0 };
        let prior = prior * if view.info(candidate.file).is_vendored { GENERATED_PRIOR } else { 1.0 };
        let score = prior * evidence * (1.0 + CENTRALITY * centrality);
        // A symbol is as good as its file, times how near it comes to the best in the file.
        let matching = (0..).map(DefId).zip(&candidate.symbols).filter(|&(_, &own)| own > 0.0);
        let symbols = matching.map(|(def, own)| (def, score * own / candidate.best)).collect();
        RankedFile { file: candidate.file, area: candidate.area, score, symbols }
    });
    ranked.collect()
}

/// From 0 to 1, how much each file is used. The graph knows nothing of a template or a style sheet, which is taken as average.
fn centrality(view: &View, pool: &[Candidate]) -> Vec<f32> {
    let uses = |file| (view.kind(file) == FileKind::Source).then(|| (view.popularity(file) as f32).ln_1p());
    let uses: Vec<Option<f32>> = pool.iter().map(|candidate| uses(candidate.file)).collect();
    let of_source = || pool.iter().zip(&uses).filter_map(|(it, &uses)| uses.filter(|_| it.area == Area::Source));
    let average = of_source().sum::<f32>() / of_source().count().max(1) as f32;
    let scale = scale(uses.iter().flatten().copied());
    uses.iter().map(|uses| scale * uses.unwrap_or(average)).collect()
}

/// Whether it is like most `__init__.py`, `index.ts` and `lib.rs`: many imports, and next to no definitions.
fn only_passes_on(view: &View, candidate: &Candidate) -> bool {
    const FEW: usize = 2;
    candidate.symbols.len() <= FEW && {
        let refs = view.facts(candidate.file).refs();
        let imports = refs.iter().filter(|reference| reference.role() == Role::Import).count();
        imports > FEW && 4 * imports > 3 * refs.len()
    }
}

/// The factor that brings the largest of `values` to 1.
fn scale(values: impl Iterator<Item = f32>) -> f32 {
    let largest = values.fold(0.0, f32::max);
    if largest > 0.0 { largest.recip() } else { 0.0 }
}

/// How likely each kind of file is to be the answer, before its words are looked at.
struct Priors {
    tests: f32,
    docs: f32,
}

impl Priors {
    fn new(question: &Question) -> Self {
        let prior = |words: &[&str], usual: f32| {
            let is_asked_for = words.iter().any(|word| question.terms.contains(&(Term::whole(word), 1.0)));
            if is_asked_for { usual.sqrt() } else { usual }
        };
        Self {
            tests: prior(&["test", "spec"], TEST_PRIOR),
            docs: prior(&["docs", "documentation", "readme"], DOCS_PRIOR),
        }
    }

    fn of(&self, area: Area) -> f32 {
        match area {
            Area::Source => 1.0,
            Area::Config => 0.8,
            Area::Peripheral => 0.7,
            Area::Test => self.tests,
            Area::Docs => self.docs,
            Area::Translation => 0.3,
        }
    }

    fn of_symbol(&self, row: SymbolRow, area: Area) -> f32 {
        let inline_test = if row.is_test() && area != Area::Test { self.tests } else { 1.0 };
        inline_test * if row.kind().is_data() && row.kind() != Kind::Property { DATA_PRIOR } else { 1.0 }
    }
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
        passage::best(&self.weights, text, height)
    }
}
