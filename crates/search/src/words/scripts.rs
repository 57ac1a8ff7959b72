//! What words need beyond ASCII: one form for all their spellings, and each script's way of inflecting.

use std::borrow::Cow;

use rust_stemmers::Algorithm;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// With each accent joined to its letter, and wide or narrow letters made plain.
pub(super) fn compose(word: &str) -> Cow<'_, str> {
    let is_composed = word.is_ascii() || is_nfkc_quick(word.chars()) == IsNormalized::Yes;
    if is_composed { word.into() } else { word.nfkc().collect::<String>().into() }
}

/// In small letters, with no accent and no underscore.
pub(super) fn fold(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    let mut push = |c: char| {
        match c {
            // The Russian stemmer tells `й` from `и`.
            '\u{306}' if folded.ends_with('и') => folded.replace_range(folded.len() - 'и'.len_utf8().., "й"),
            // The marks that people leave out: accents, and the vowels of Hebrew and Arabic.
            '_' | '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' => {}
            // Unicode does not take these apart.
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            _ => folded.push(c),
        }
    };
    for c in word.nfkd() {
        match c {
            '\0'..='\x7f' | 'а'..='я' => push(c.to_ascii_lowercase()),
            // By way of capitals, `ß` becomes `ss`, and both sigmas become one.
            _ => c.to_uppercase().flat_map(char::to_lowercase).for_each(&mut push),
        }
    }
    folded
}

/// The Russian stemmer also serves the languages near to it fairly well.
pub(super) fn stemmer_for(folded: &str) -> Option<Algorithm> {
    match folded.chars().next_back()? {
        '\u{370}'..='\u{3ff}' => Some(Algorithm::Greek),
        '\u{400}'..='\u{4ff}' => Some(Algorithm::Russian),
        '\u{600}'..='\u{6ff}' => Some(Algorithm::Arabic),
        '\u{b80}'..='\u{bff}' => Some(Algorithm::Tamil),
        _ => None,
    }
}

/// What a word of Hebrew or Arabic may be without the "and", "the" or "in" that is written onto its start.
pub(super) fn without_particles(word: &str) -> impl Iterator<Item = &str> {
    const PARTICLES: &[char] = &['ו', 'ה', 'ב', 'ל', 'מ', 'ש', 'כ', 'و', 'ف', 'ب', 'ل'];
    let shorter = std::iter::successors(Some(word), |word| word.strip_prefix(PARTICLES));
    shorter.skip(1).take(2).filter(|rest| rest.chars().count() > 2)
}

/// Each pair of characters in a run of a script without spaces, and each character that can be a word.
pub(super) fn character_pairs(run: &str, mut visit: impl FnMut(&str)) {
    let (run, mut previous) = (compose(run), None);
    for (at, c) in run.char_indices() {
        let end = at + c.len_utf8();
        // Any Han character can, and the syllable that a Korean word starts with. Other letters say nothing alone.
        let is_word = matches!((at, c), (_, '\u{3400}'..='\u{9fff}') | (0, '\u{ac00}'..='\u{d7af}'));
        if is_word || end - at == run.len() {
            visit(&run[at..end]);
        }
        if let Some(start) = previous.replace(at) {
            visit(&run[start..end]);
        }
    }
}
