//! What is worth embedding, and in what order.

use std::cmp::Reverse;

use rutter_graph::{FileKind, View};
use rutter_model::{Def, DefFlags, DefId, DefRef, FileId};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Area;
use crate::words::{parts, words};

/// Bounds memory and the time of a search on the largest projects, whose least used files go without.
const MOST_SUMMARIES: usize = 200_000;
/// Changes whenever the same symbol would get another text.
const SUMMARY_VERSION: u64 = 1;
/// A model's time grows with the length of its input, and the first sentence says most.
const LONGEST_DOC: usize = 160;

/// The summaries of one view: source before tests, and the most used files first.
pub struct EmbeddingPlan {
    summaries: Vec<Summary>,
}

/// A short text about a symbol, or about a whole file.
#[derive(Clone, Copy)]
pub struct Summary {
    pub(super) symbol: DefRef,
    /// A hash of all that the text is made from. An edit to a body leaves it alone.
    pub key: u64,
}

impl EmbeddingPlan {
    pub fn new(view: &View) -> Self {
        Self { summaries: summaries(view, view.files()) }
    }

    /// The plan for a later view of the same snapshot, in which the `edited` files come last.
    pub fn after(&self, view: &View, edited: &[FileId]) -> Self {
        let kept = self.summaries.iter().filter(|summary| edited.binary_search(&summary.symbol.file).is_err());
        let present = edited.iter().copied().filter(|&file| view.contains(file));
        Self { summaries: kept.copied().chain(summaries(view, present)).collect() }
    }

    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }
}

impl Summary {
    /// `shop cart: Cart add item. Puts an item in the cart.` `view` must be the one that the plan was made of.
    pub fn text(&self, view: &View) -> String {
        let [path, owner, name, doc] = summary_parts(view, self.symbol);
        let folders = path.rmatch_indices('/').nth(3).map_or(path, |(at, _)| &path[at..]);
        let place = if name.is_empty() { folders } else { folders.rsplit_once('.').map_or(folders, |(stem, _)| stem) };
        let sentence = doc.split_inclusive(". ").next().unwrap_or("");
        let sentence = &sentence[..sentence.floor_char_boundary(LONGEST_DOC)];
        format!("{}: {}. {sentence}", split_identifiers(place), split_identifiers(&format!("{owner} {name}")))
            .trim_end()
            .to_owned()
    }
}

fn summaries(view: &View, files: impl Iterator<Item = FileId>) -> Vec<Summary> {
    let mut files: Vec<_> = files
        .filter(|&file| view.kind(file) != FileKind::Skipped)
        .map(|file| (Area::of_file(view.info(file)), file))
        .filter(|&(area, _)| area != Area::Translation)
        .collect();
    files.sort_by_cached_key(|&(area, file)| (area, Reverse(view.popularity(file))));
    let mut summaries = Vec::new();
    for (area, file) in files {
        let facts = view.facts(file);
        // Tests are most of a project's symbols and seldom the answer, so a file of them has one vector.
        let defs = facts.def_ids().filter(|&def| area != Area::Test && is_worth_embedding(facts.def(def)));
        // A path is all that a file with no symbols offers, which is not worth a vector for settings and data.
        let itself = (area != Area::Config).then_some(DefId::NONE);
        for symbol in itself.into_iter().chain(defs).map(|def| DefRef { file, def }) {
            let key = summary_parts(view, symbol)
                .iter()
                .fold(SUMMARY_VERSION, |seed, text| xxh3_64_with_seed(text.as_bytes(), seed));
            summaries.push(Summary { symbol, key });
        }
        if summaries.len() >= MOST_SUMMARIES {
            break;
        }
    }
    summaries
}

fn is_worth_embedding(def: Def) -> bool {
    let is_documented = def.doc.get().is_some();
    is_documented || !(def.kind().is_data() || def.flags.contains(DefFlags::DECLARATION))
}

fn summary_parts(view: &View, symbol: DefRef) -> [&str; 4] {
    let (path, facts) = (view.path(symbol.file), view.facts(symbol.file));
    match symbol.def.get() {
        Some(def) => [path, facts.owner_name(def), facts.str(facts.def(def).name), facts.str(facts.def(def).doc)],
        None => [path, "", "", facts.doc()],
    }
}

/// Identifiers as the words that a model of prose knows. A question should be embedded in this form too.
pub fn split_identifiers(text: &str) -> String {
    words(text).flat_map(|(_, word)| parts(word)).collect::<Vec<_>>().join(" ")
}
