//! Words that follow one another in a report and in the source alike: quoted code, or the wording of a comment.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use rutter_graph::View;
use rutter_model::{DefRef, FileId};

use crate::question::is_function_word;
use crate::report::Texts;
use crate::words::words;

/// Of a longer definition, which is a type with its members, only the start is read.
const MOST_BYTES: usize = 6000;

/// The hashes of a text's pairs of words.
#[derive(Default)]
pub(crate) struct Phrases(FxHashSet<u64>);

impl Phrases {
    pub(crate) fn add(&mut self, text: &str) {
        self.0.extend(pairs(text).filter(|(_, words)| !words.iter().any(|word| is_function_word(word))).map(|it| it.0));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For each of `symbols`, the pairs that it shares, each divided among the files that have it. Then the same by file.
    pub(super) fn shared(
        &self,
        view: &View,
        texts: &Texts<'_>,
        symbols: &[DefRef],
    ) -> (Vec<f32>, FxHashMap<FileId, f32>) {
        let shared_by = |&symbol: &DefRef| {
            let (text, def) = (texts.of(symbol.file), view.def(symbol));
            let own = text.get(def.start as usize..def.end as usize).unwrap_or("");
            let found = pairs(&own[..own.floor_char_boundary(MOST_BYTES)]).map(|(hash, _)| hash);
            found.filter(|hash| self.0.contains(hash)).collect::<FxHashSet<u64>>()
        };
        let shared: Vec<FxHashSet<u64>> = symbols.iter().map(shared_by).collect();
        let mut holders: FxHashMap<u64, FxHashSet<FileId>> = FxHashMap::default();
        for (symbol, hashes) in symbols.iter().zip(&shared) {
            for &hash in hashes {
                holders.entry(hash).or_default().insert(symbol.file);
            }
        }
        let mut by_file: FxHashMap<FileId, f32> = FxHashMap::default();
        for files in holders.values() {
            files.iter().for_each(|&file| *by_file.entry(file).or_default() += 1.0 / files.len() as f32);
        }
        (
            shared.iter().map(|hashes| hashes.iter().map(|hash| 1.0 / holders[hash].len() as f32).sum()).collect(),
            by_file,
        )
    }
}

fn pairs(text: &str) -> impl Iterator<Item = (u64, [&str; 2])> {
    let mut previous = None;
    words(text).filter_map(move |(_, word)| {
        let mut hasher = FxHasher::default();
        word.bytes().for_each(|byte| byte.to_ascii_lowercase().hash(&mut hasher));
        let (before, before_word) = previous.replace((hasher.finish(), word))?;
        Some((before.rotate_left(17) ^ hasher.finish(), [before_word, word]))
    })
}
