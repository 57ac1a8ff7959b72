//! A query's terms, each with its weight.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Token, is_function_word, is_task_word};
use crate::words::{sole_term, words};
use crate::{Term, for_each_term};

/// A part of an identifier says less than the identifier.
const PART_WEIGHT: f32 = 0.5;
/// Two words in a row may be one identifier: "query set".
const COMPOUND_WEIGHT: f32 = 0.7;
const TASK_WORD_WEIGHT: f32 = 0.3;
/// In a long text a word's repeats add up to at most this much more than its first use.
const REPEATS: f32 = 2.0;

#[derive(Default)]
pub(crate) struct QueryTerms {
    pub(crate) weights: BTreeMap<Term, f32>,
    /// The terms of whole words that are written like code.
    pub(crate) identifiers: FxHashSet<Term>,
    /// How each whole word was first written.
    pub(crate) spellings: FxHashMap<Term, String>,
}

impl QueryTerms {
    /// A question or a title, in which each word counts once.
    pub(super) fn add_sentence(&mut self, tokens: &[Token<'_>]) {
        for (term, weight) in self.gather(tokens, f32::max) {
            *self.weights.entry(term).or_default() += weight;
        }
    }

    /// A longer text, of which one use of a word is worth `weight`.
    pub(super) fn add_text(&mut self, tokens: &[Token<'_>], weight: f32) {
        for (term, count) in self.gather(tokens, |a, b| a + b) {
            *self.weights.entry(term).or_default() += weight * count * (REPEATS + 1.0) / (REPEATS + count);
        }
    }

    fn gather(&mut self, tokens: &[Token<'_>], merge: fn(f32, f32) -> f32) -> BTreeMap<Term, f32> {
        let mut found: BTreeMap<Term, f32> = BTreeMap::new();
        let mut add = |term, weight| {
            found.entry(term).and_modify(|known| *known = merge(*known, weight)).or_insert(weight);
        };
        let is_filler = |token: &Token<'_>| !token.is_code && is_function_word(token.text);
        let has_content = !tokens.iter().all(is_filler);
        let mut previous: Option<&str> = None;
        for token in tokens {
            if has_content && is_filler(token) {
                previous = None;
                continue;
            }
            let weight = if !token.is_code && is_task_word(token.text) { TASK_WORD_WEIGHT } else { 1.0 };
            // Only the end of a link says what it leads to.
            let text =
                if token.text.contains("://") { token.text.rsplit('/').next().unwrap_or("") } else { token.text };
            for (_, word) in words(text) {
                let whole = sole_term(word);
                for_each_term(word, |_, term| {
                    add(term, if whole.is_none_or(|whole| whole == term) { weight } else { PART_WEIGHT })
                });
                if let Some(whole) = whole {
                    self.spellings.entry(whole).or_insert_with(|| word.into());
                    self.identifiers.extend(super::is_written_like_code(word).then_some(whole));
                }
                if let Some(compound) = previous.replace(word).and_then(|before| sole_term(&[before, word].concat())) {
                    add(compound, COMPOUND_WEIGHT);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens::tokens;
    use super::*;

    #[test]
    fn filler_is_dropped_unless_it_is_all_there_is() {
        let has = |text, word| QueryTerms::default().gather(&tokens(text), f32::max).contains_key(&Term::whole(word));
        assert!(has("where is the query set", "queryset") && !has("where is the query set", "where"));
        assert!(has("where", "where"));
    }
}
