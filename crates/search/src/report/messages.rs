//! Where the text of a message is written, though values were put into it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{FileKind, View};
use rutter_model::{DefId, DefRef, FileId};

use super::Texts;
use super::traces::function_at;
use crate::lexical::Lexicon;
use crate::question::is_function_word;
use crate::words::{sole_term, words};
use crate::{Area, Term, idf};

/// A log repeats itself, and its first errors explain the later ones.
const MOST_MESSAGES: usize = 12;
const MOST_WORDS: usize = 32;
/// How many files have their symbols compared with a message, and how many of those symbols are then read.
const FILES_COMPARED: usize = 24;
const SYMBOLS_READ: usize = 6;
/// A message that is written in more places points to none.
const MOST_ORIGINS: usize = 3;
/// The most words of code between two of a message's.
const LONGEST_GAP: usize = 6;
const LONG_MATCH: u32 = 6;

#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// With no definition, the file's top level.
    pub(crate) symbol: DefRef,
    pub(crate) line: u32,
    /// 1, shared among the places that have the same message.
    pub(crate) share: f32,
}

pub(crate) fn origins(view: &View, lexicon: &Lexicon<'_>, texts: &Texts<'_>, messages: &[String]) -> Vec<Origin> {
    let mut seen = FxHashSet::default();
    let worded = messages.iter().map(|message| spelled_words(message).map(|(_, word)| word).take(MOST_WORDS).collect());
    let distinct = worded.filter(|words: &Vec<&str>| words.len() > 1 && seen.insert(words.clone()));
    let mut origins = Vec::new();
    for message in distinct.take(MOST_MESSAGES) {
        let candidates = candidates(lexicon, &message).into_iter();
        let mut found: Vec<_> = candidates.filter_map(|symbol| find_in(view, texts, symbol, &message)).collect();
        let best = found.iter().map(|&(score, ..)| score).max();
        found.retain(|&(score, ..)| Some(score) == best);
        found.sort_unstable();
        found.dedup();
        let share = 1.0 / found.len() as f32;
        if found.len() <= MOST_ORIGINS {
            origins.extend(found.into_iter().map(|(_, symbol, line)| Origin { symbol, line, share }));
        }
    }
    origins
}

/// Numbers are values, and a single letter is most often a placeholder's.
fn spelled_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    words(text).filter(|(_, word)| word.len() > 1 && word.starts_with(char::is_alphabetic))
}

/// The symbols whose own text has most of the message's rare words.
fn candidates(lexicon: &Lexicon<'_>, message: &[&str]) -> Vec<DefRef> {
    let mut terms: Vec<Term> =
        message.iter().filter(|it| !is_function_word(it)).filter_map(|it| sole_term(it)).collect();
    terms.sort_unstable();
    terms.dedup();
    let (n_files, mut weights) = (lexicon.sizes().files, Vec::new());
    let mut files: FxHashMap<FileId, f32> = FxHashMap::default();
    for &term in &terms {
        let postings = lexicon.postings(term);
        weights.push(idf(postings.len() as f32, n_files));
        for posting in postings.iter().filter(|posting| lexicon.file(posting.file).area() <= Area::Peripheral) {
            *files.entry(posting.file).or_default() += weights[weights.len() - 1];
        }
    }
    let mut symbols: FxHashMap<DefRef, f32> = FxHashMap::default();
    for file in best(files, FILES_COMPARED) {
        let stored = lexicon.terms(file);
        for (entry, weight) in
            terms.iter().zip(&weights).filter_map(|(&term, weight)| Some((stored.get(term)?, weight)))
        {
            let mut in_symbols = 0;
            for (def, used) in entry.symbols().filter(|(def, used)| used.body > 0 && def.index() < stored.symbols.len())
            {
                in_symbols += u32::from(used.body);
                *symbols.entry(DefRef { file, def }).or_default() += weight;
            }
            if entry.file.count > in_symbols {
                *symbols.entry(DefRef { file, def: DefId::NONE }).or_default() += weight;
            }
        }
    }
    best(symbols, SYMBOLS_READ)
}

fn best<T: Ord>(scores: FxHashMap<T, f32>, most: usize) -> Vec<T> {
    let mut scores: Vec<_> = scores.into_iter().collect();
    scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    scores.into_iter().take(most).map(|(item, _)| item).collect()
}

/// How well a string in `symbol` fits the message, with the innermost definition around it and its line.
fn find_in(view: &View, texts: &Texts<'_>, symbol: DefRef, message: &[&str]) -> Option<(u32, DefRef, u32)> {
    let text = texts.of(symbol.file);
    let range: Range<usize> = match symbol.def.get() {
        Some(_) => view.def(symbol).start as usize..view.def(symbol).end as usize,
        None => 0..text.len(),
    };
    let is_code = view.kind(symbol.file) == FileKind::Source;
    let line_before = |at: usize| {
        let near = &text[text.floor_char_boundary((range.start + at).saturating_sub(200))..range.start + at];
        near.rsplit('\n').next().unwrap_or("").trim_start()
    };
    let is_in_string = |at: usize| {
        let before = line_before(at);
        let is_comment = ["//", "# ", "* ", "/*", "\"\"\""].iter().any(|mark| before.starts_with(mark));
        !is_code || !is_comment && before.contains(['"', '\'', '`'])
    };
    let chain = align(text.get(range.clone())?, message, &is_in_string)?;
    let is_enough = match chain.words {
        2 => message.len() <= 4 && chain.pairs == 1 && line_before(chain.start).ends_with(['"', '\'', '`']),
        words => chain.pairs > 0 && 2 * words as usize >= message.len() || chain.pairs >= 4,
    };
    // What goes on to say other things is another message, unless so much is the same that the report must have cut it.
    let rest = text[range.start + chain.end..].split(['"', '\'', '`', '\n', '<']).next().unwrap_or("");
    let goes_on =
        rest.split(' ').filter(|piece| piece.starts_with(char::is_alphabetic)).count() > 1 && chain.words < LONG_MATCH;
    let line = text[..range.start + chain.start].matches('\n').count() as u32 + 1;
    let def = function_at(view.facts(symbol.file), line).unwrap_or(DefId::NONE);
    (is_enough && !goes_on).then_some((chain.score(), DefRef { def, ..symbol }, line))
}

/// Words of a message that a text has in the same order, and close together.
#[derive(Clone, Copy)]
struct Chain {
    words: u32,
    /// How many follow the one before directly, in both.
    pairs: u32,
    /// Its offsets in the text.
    start: usize,
    end: usize,
    /// How many of the text's words come before its last.
    last: usize,
}

impl Chain {
    fn score(self) -> u32 {
        self.words + self.pairs
    }
}

/// The best chain that starts at an offset which `may_start` admits.
fn align(text: &str, message: &[&str], may_start: &dyn Fn(usize) -> bool) -> Option<Chain> {
    // For each word of the message, the best recent chain that ends in it.
    let mut chains: Vec<Option<Chain>> = vec![None; message.len()];
    let mut best: Option<Chain> = None;
    for (number, (at, word)) in spelled_words(text).enumerate() {
        let end = at + word.len();
        let is_near = |chain: &Chain| number - chain.last <= LONGEST_GAP;
        for index in (0..message.len()).rev().filter(|&index| message[index].eq_ignore_ascii_case(word)) {
            let extended = (0..index).filter_map(|before| {
                let chain = chains[before].filter(is_near)?;
                let is_pair = before + 1 == index && chain.last + 1 == number;
                Some(Chain {
                    words: chain.words + 1,
                    pairs: chain.pairs + u32::from(is_pair),
                    end,
                    last: number,
                    ..chain
                })
            });
            let started = || may_start(at).then_some(Chain { words: 1, pairs: 0, start: at, end, last: number });
            let Some(chain) = extended.max_by_key(|chain| chain.score()).or_else(started) else { continue };
            if chains[index].filter(is_near).is_none_or(|known| known.score() <= chain.score()) {
                chains[index] = Some(chain);
            }
            best = best.filter(|best| best.score() >= chain.score()).or(Some(chain));
        }
    }
    best
}
