//! The words that each file's path and names are made of.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::{DefFlags, FileId};

/// Words that say what any code does.
const EMPTY_WORDS: &str = "add all and any app args are base can com crate default else for from func get has impl \
    index init internal into lib main make mod most name new none not only org pkg self set should src str that the \
    this type use val value when with";
/// A file is compared by this many of its words.
const MOST_KEPT: usize = 32;

pub(super) struct Vocabulary {
    words: Vec<String>,
    /// For each file, its words and how much each stands out in it.
    counts: Vec<Vec<(usize, f32)>>,
    /// For each word, in how many files it is.
    spread: Vec<usize>,
    /// How much each file has to say about what its cluster is.
    voices: Vec<f32>,
}

impl Vocabulary {
    pub(super) fn new(view: &View, files: &[FileId]) -> Self {
        let (mut words, mut spread) = (Vec::<(f32, String)>::new(), Vec::new());
        let mut places: FxHashMap<String, usize> = FxHashMap::default();
        let mut counts = Vec::new();
        for &file in files {
            let mut own = Vec::new();
            for (word, count) in words_of(view, file) {
                // `models` and `model` are one word, which is spelled as it stands out most in any file.
                let place = *places.entry(singular(&word)).or_insert_with(|| {
                    words.push((0.0, String::new()));
                    spread.push(0);
                    words.len() - 1
                });
                if count > words[place].0 {
                    words[place] = (count, word);
                }
                own.push((place, count));
            }
            own.sort_by_key(|&(place, _)| place);
            let merged = own.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|it| it.1).sum::<f32>()));
            let own: Vec<(usize, f32)> = merged.map(|(place, count)| (place, count.ln_1p())).collect();
            own.iter().for_each(|&(place, _)| spread[place] += 1);
            counts.push(own);
        }
        let voices = files.iter().map(|&file| (view.info(file).lines as f32).sqrt()).collect();
        Self { words: words.into_iter().map(|(_, word)| word).collect(), counts, spread, voices }
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    /// A file's most telling shared words by TF-IDF, as a sparse unit vector.
    pub(super) fn vector(&self, file: usize) -> Vec<(usize, f32)> {
        let idf = |word: usize| (1.0 + self.counts.len() as f32 / self.spread[word] as f32).ln();
        let shared = self.counts[file].iter().filter(|&&(word, _)| self.spread[word] > 1);
        let mut vector: Vec<(usize, f32)> = shared.map(|&(word, count)| (word, count * idf(word))).collect();
        vector.sort_by(|a, b| b.1.total_cmp(&a.1));
        vector.truncate(MOST_KEPT);
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.into_iter().map(|(word, weight)| (word, weight / length)).collect()
    }

    /// The words that are common in `part` and rare in the rest of `whole`.
    pub(super) fn distinctive(&self, part: &[usize], whole: &[usize], most: usize) -> Vec<String> {
        let sums = |files: &[usize]| {
            let mut sums: FxHashMap<usize, f32> = FxHashMap::default();
            for &file in files {
                self.counts[file]
                    .iter()
                    .for_each(|&(word, it)| *sums.entry(word).or_default() += it * self.voices[file]);
            }
            sums
        };
        let voice = |files: &[usize]| files.iter().map(|&file| self.voices[file]).sum::<f32>();
        // A word that is spread evenly has the part's share, and tells next to nothing.
        let (everywhere, even_share) = (sums(whole), 0.95 * voice(part) / voice(whole));
        let mut scored: Vec<(f32, &String)> = sums(part)
            .into_iter()
            .map(|(word, own)| (own * (own / everywhere[&word] - even_share), &self.words[word]))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        scored.into_iter().take(most).map(|(_, word)| word.clone()).collect()
    }
}

fn words_of(view: &View, file: FileId) -> BTreeMap<String, f32> {
    let (facts, path) = (view.facts(file), view.path(file));
    let mut counts = BTreeMap::new();
    let mut add = |text: &str, weight: f32| {
        split(text).into_iter().for_each(|word| *counts.entry(word).or_default() += weight);
    };
    add(path.rsplit_once('.').map_or(path, |(stem, _)| stem), 12.0);
    for def in facts.defs().iter().filter(|def| !def.flags.intersects(DefFlags::LOCAL | DefFlags::TEST)) {
        add(facts.str(def.name), if def.kind().is_type() { 1.5 } else { 0.5 });
    }
    counts.retain(|word, _| word.len() > 1 && !EMPTY_WORDS.split(' ').any(|empty| empty == singular(word)));
    // `db` is a telling name for a folder, but such short words in names are `to`, `of` and `is`.
    counts.retain(|word, _| word.len() > 2 || path.split('/').any(|folder| folder == word));
    counts
}

/// `parseHTTPHeader_v2` gives `parse`, `http`, `header` and `v2`.
fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        let letters: Vec<char> = run.chars().collect();
        let starts_word = |&at: &usize| {
            let opens_lower_case = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            letters[at].is_uppercase() && (!letters[at - 1].is_uppercase() || opens_lower_case)
        };
        let mut start = 0;
        for end in (1..letters.len()).filter(starts_word).chain([letters.len()]) {
            words.push(letters[start..end].iter().flat_map(|c| c.to_lowercase()).collect::<String>());
            start = end;
        }
    }
    words.retain(|word| word.starts_with(char::is_alphabetic));
    words
}

fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 3 && !stem.ends_with('s') => stem.to_owned(),
        _ => word.to_owned(),
    }
}
