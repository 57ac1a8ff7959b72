//! BERT's uncased tokeniser. The one that comes with rten does not split Chinese characters as the model expects.

use rustc_hash::FxHashMap;
use unicode_general_category::GeneralCategory::{self, *};
use unicode_general_category::get_general_category;
use unicode_normalization::UnicodeNormalization;

/// The length at which sentence-transformers cuts this model's input.
const MAX_TOKENS: usize = 256;
const MAX_WORD_CHARS: usize = 100;

pub(super) struct Vocabulary {
    starts: FxHashMap<Box<str>, i32>,
    /// Pieces that go on a word, which the file marks with `##`.
    continuations: FxHashMap<Box<str>, i32>,
}

impl Vocabulary {
    /// From a file of one piece a line, in the order of their ids.
    pub(super) fn new(file: &str) -> Self {
        let mut vocabulary = Self { starts: FxHashMap::default(), continuations: FxHashMap::default() };
        for (piece, id) in file.lines().zip(0..) {
            match piece.strip_prefix("##") {
                Some(rest) => vocabulary.continuations.insert(rest.into(), id),
                None => vocabulary.starts.insert(piece.into(), id),
            };
        }
        vocabulary
    }

    pub(super) fn encode(&self, text: &str) -> Vec<i32> {
        let mut tokens = vec![self.special("[CLS]")];
        for word in spaced(crate::head(text, MAX_TOKENS * 32)).split_whitespace() {
            match self.pieces(word) {
                Some(pieces) => tokens.extend(pieces),
                None => tokens.push(self.special("[UNK]")),
            }
        }
        tokens.truncate(MAX_TOKENS - 1);
        tokens.push(self.special("[SEP]"));
        tokens
    }

    /// Takes the longest known piece each time. `None` if some part of the word fits no piece.
    fn pieces(&self, word: &str) -> Option<Vec<i32>> {
        if word.chars().count() > MAX_WORD_CHARS {
            return None;
        }
        let (mut pieces, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let known = if pieces.is_empty() { &self.starts } else { &self.continuations };
            let (end, id) = (1..=rest.len()).rev().find_map(|end| Some((end, *known.get(rest.get(..end)?)?)))?;
            pieces.push(id);
            rest = &rest[end..];
        }
        Some(pieces)
    }

    fn special(&self, name: &str) -> i32 {
        self.starts.get(name).copied().unwrap_or(0)
    }
}

/// In lower case, without accents or controls, and with space around each character that stands alone.
fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() * 2);
    for c in text.nfd() {
        match get_general_category(c) {
            _ if c.is_whitespace() => spaced.push(' '),
            NonspacingMark | Control | Format | PrivateUse => {}
            _ if c == char::REPLACEMENT_CHARACTER => {}
            category if stands_alone(c, category) => spaced.extend([' ', c, ' ']),
            _ => spaced.extend(c.to_lowercase()),
        }
    }
    spaced
}

fn stands_alone(c: char, category: GeneralCategory) -> bool {
    c.is_ascii_punctuation()
        || category.abbreviation().starts_with('P')
        || matches!(c, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2fa1f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_bert_does() {
        let pieces = ["[UNK]", "[CLS]", "[SEP]", "cafe", "un", "##lock", "##l", "##ed", "_", "—", "日", "本"];
        let vocabulary = Vocabulary::new(&pieces.join("\n"));
        let split = |text| vocabulary.encode(text).iter().map(|&id| pieces[id as usize]).collect::<Vec<_>>().join(" ");
        assert_eq!(split("CAFÉ_un\u{200b}locked—日本\tunknown"), "[CLS] cafe _ un ##lock ##ed — 日 本 [UNK] [SEP]");
        assert_eq!(vocabulary.encode(&"cafe ".repeat(1000)).len(), MAX_TOKENS);
    }
}
