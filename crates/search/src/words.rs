//! Text to terms: identifiers whole and in parts, stemmed, in any script.

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

/// Longer runs of letters and digits are hashes or encoded data, which nobody asks for in words.
const LONGEST_WORD: usize = 80;
/// The most terms that one word gives. With its key and count, a cache entry fills one cache line.
const MOST_TERMS: usize = 13;
const CACHE_ENTRIES: usize = 1 << 15;

/// The hash of a stem. A collision only adds a stray match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

impl Term {
    /// The term of a word taken whole: `QuerySet`, `query_sets` and `queryset` share one.
    pub(crate) fn whole(word: &str) -> Self {
        if !word.is_ascii() || word.len() > LONGEST_WORD {
            return Self::stemmed(&word.chars().filter(|&c| c != '_').flat_map(char::to_lowercase).collect::<String>());
        }
        let (mut folded, mut len) = ([0; LONGEST_WORD], 0);
        for byte in word.bytes() {
            folded[len] = byte.to_ascii_lowercase();
            len += usize::from(byte != b'_');
        }
        Self::stemmed(str::from_utf8(&folded[..len]).unwrap_or_default())
    }

    fn stemmed(folded: &str) -> Self {
        if folded.len() > 3 && may_have_suffix(folded) && folded.is_ascii() {
            Self::exact(&Stemmer::create(Algorithm::English).stem(folded))
        } else {
            Self::exact(folded)
        }
    }

    fn exact(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()) as u32)
    }
}

/// False for a word that ends like none of the stemmer's suffixes, as most names in code do.
fn may_have_suffix(word: &str) -> bool {
    match word.as_bytes() {
        [.., b'e' | b'i' | b's' | b'y'] => true,
        [.., a, b] => {
            matches!(&[*a, *b], b"al" | b"ed" | b"er" | b"ic" | b"ll" | b"ng" | b"nt" | b"on" | b"or" | b"sm" | b"ul")
        }
        _ => false,
    }
}

/// Calls `visit` with each term of `text` and the byte offset of the word that gave it.
///
/// A word gives its own stem, then those of its parts if it has several. Scripts that are written
/// without spaces give each character and each pair of characters.
pub fn for_each_term(text: &str, mut visit: impl FnMut(usize, Term)) {
    thread_local! {
        // Most words repeat, and splitting and stemming one costs fifty times as much as finding it here.
        static CACHE: RefCell<Cache> = RefCell::default();
    }
    // Taken out while in use, so that `visit` may tokenise too.
    let mut cache = CACHE.take();
    cache.words.resize(CACHE_ENTRIES, Analysis::EMPTY);
    cache.parts.resize(CACHE_ENTRIES, (0, Term(0)));
    for (at, word) in words(text) {
        if !word.is_ascii() && word.starts_with(is_unspaced) {
            character_pairs(word, |term| visit(at, term));
        } else if (2..=LONGEST_WORD).contains(&word.len()) {
            let key = xxh3_64(word.as_bytes());
            let entry = &mut cache.words[key as usize % CACHE_ENTRIES];
            if entry.key != key {
                *entry = Analysis::of(word, key, &mut cache.parts);
            }
            entry.terms[..entry.len as usize].iter().for_each(|&term| visit(at, term));
        }
    }
    CACHE.set(cache);
}

/// The term that `word` gives wherever it stands alone, if it is one word and gives any.
pub(crate) fn sole_term(word: &str) -> Option<Term> {
    let is_one_word = word.chars().all(|c| Class::of(c) == Class::Word);
    (is_one_word && word.len() <= LONGEST_WORD && word.trim_matches('_').len() > 1).then(|| Term::whole(word))
}

/// Each entry is in the slot that its hash names.
#[derive(Default)]
struct Cache {
    words: Vec<Analysis>,
    /// A name that is new is still made of parts that are not.
    parts: Vec<(u64, Term)>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Analysis {
    key: u64,
    len: u32,
    terms: [Term; MOST_TERMS],
}

impl Analysis {
    const EMPTY: Self = Self { key: 0, len: 0, terms: [Term(0); MOST_TERMS] };

    fn of(word: &str, key: u64, known_parts: &mut [(u64, Term)]) -> Self {
        let mut analysis = Self { key, ..Self::EMPTY };
        let word = word.trim_matches('_');
        let pieces = parts(word).filter(|part| (2..word.len()).contains(&part.len())).map(|part| {
            let key = xxh3_64(part.as_bytes());
            let known = &mut known_parts[key as usize % CACHE_ENTRIES];
            if known.0 != key {
                *known = (key, Term::whole(part));
            }
            known.1
        });
        let whole = (word.len() > 1).then(|| Term::whole(word));
        for (slot, term) in analysis.terms.iter_mut().zip(whole.into_iter().chain(pieces)) {
            *slot = term;
            analysis.len += 1;
        }
        analysis
    }
}

/// The runs of letters, digits and underscores, with their offsets. An unspaced script makes runs of its own.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at = skip(text, at, Class::Gap);
        let start = at;
        at = skip(text, at, Class::of(text[at..].chars().next()?));
        Some((start, &text[start..at]))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Gap,
    Word,
    Unspaced,
}

impl Class {
    const ASCII: [Self; 128] = {
        let mut table = [Self::Gap; 128];
        let mut byte = 0u8;
        while byte < 128 {
            if byte.is_ascii_alphanumeric() || byte == b'_' {
                table[byte as usize] = Self::Word;
            }
            byte += 1;
        }
        table
    };

    fn of(c: char) -> Self {
        match c {
            '\0'..='\x7f' => Self::ASCII[c as usize],
            _ if is_unspaced(c) => Self::Unspaced,
            // The `\w` of regular expressions, so that the index can rule files out of a whole-word search.
            _ if regex_syntax::is_word_character(c) => Self::Word,
            _ => Self::Gap,
        }
    }
}

/// The offset of the first character from `at` on that is not of `class`.
#[inline(always)]
fn skip(text: &str, mut at: usize, class: Class) -> usize {
    while let Some(&byte) = text.as_bytes().get(at) {
        let (found, len) = match Class::ASCII.get(usize::from(byte)) {
            Some(&found) => (found, 1),
            None => text[at..].chars().next().map_or((Class::Gap, 1), |c| (Class::of(c), c.len_utf8())),
        };
        if found != class {
            break;
        }
        at += len;
    }
    at
}

/// Thai, Lao, Burmese, Khmer, kana and Han; and Hangul, whose words carry their particles.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2ffff}')
}

fn character_pairs(run: &str, mut visit: impl FnMut(Term)) {
    let mut previous = None;
    for (at, c) in run.char_indices() {
        let end = at + c.len_utf8();
        // One Han character can be a word; one letter of the other scripts says nothing.
        if matches!(c, '\u{3400}'..='\u{9fff}') || end - at == run.len() {
            visit(Term::exact(&run[at..end]));
        }
        if let Some(start) = previous.replace(at) {
            visit(Term::exact(&run[start..end]));
        }
    }
}

/// The parts of an identifier: `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header`, `v` and `2`.
pub(crate) fn parts(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches('_');
        let mut previous = rest.chars().next()?;
        let ends_part = |&(at, c): &(usize, char)| {
            let before = std::mem::replace(&mut previous, c);
            let after = &rest[at + c.len_utf8()..];
            // The `s` of `URLs` or `IDsByName` does not start a word with the capital before it.
            let plural = || after.strip_prefix('s').is_some_and(|tail| !tail.starts_with(char::is_lowercase));
            c == '_'
                || c.is_ascii_digit() != before.is_ascii_digit()
                || c.is_uppercase() && (!before.is_uppercase() || after.starts_with(char::is_lowercase) && !plural())
        };
        // Most parts are small letters, capitals or digits alone, up to an underscore.
        let bytes = rest.as_bytes();
        let alike = match bytes[0] {
            b'a'..=b'z' => bytes.iter().take_while(|byte| byte.is_ascii_lowercase()).count(),
            b'0'..=b'9' => bytes.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            b'A'..=b'Z' => bytes.iter().take_while(|byte| byte.is_ascii_uppercase()).count(),
            _ => 0,
        };
        let end = if matches!(bytes.get(alike), None | Some(b'_')) {
            alike
        } else {
            rest.char_indices().skip(1).find(ends_part).map_or(rest.len(), |(at, _)| at)
        };
        let (part, tail) = rest.split_at(end);
        rest = tail;
        Some(part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<Term> {
        let mut terms = Vec::new();
        for_each_term(text, |_, term| terms.push(term));
        terms
    }

    fn finds(query: &str, text: &str) -> bool {
        let (wanted, present) = (terms(query), terms(text));
        !wanted.is_empty() && wanted.iter().all(|term| present.contains(term))
    }

    #[test]
    fn identifiers_split_at_case_digits_and_underscores() {
        let split = |word| parts(word).collect::<Vec<_>>().join(" ");
        assert_eq!(split("parseHTTPHeader_v2"), "parse HTTP Header v 2");
        assert_eq!(split("__init__"), "init");
        assert_eq!(split("userIDsByURLs"), "user IDs By URLs");
        assert_eq!(split("ÜberÄnderung"), "Über Änderung");
    }

    #[test]
    fn spellings_of_one_name_meet() {
        assert!(finds("querysets", "class QuerySet:"));
        assert!(finds("QuerySet", "query_set = 1"));
        assert!(finds("checked tokens", "def _check_token(self)"));
        assert!(!finds("checkout", "def check_token(self)"));
    }

    #[test]
    fn the_stemmer_leaves_alone_every_word_that_is_not_given_to_it() {
        let (stemmer, letters) = (Stemmer::create(Algorithm::English), || ('a'..='z').chain(['2']));
        let endings = letters().flat_map(|a| letters().flat_map(move |b| letters().map(move |c| [a, b, c])));
        for ending in endings.map(String::from_iter) {
            for word in ["y", "hop", "generat", "conditionaliz", "replace"].map(|start| format!("{start}{ending}")) {
                assert!(may_have_suffix(&word) || stemmer.stem(&word) == word, "{word}");
            }
        }
    }

    #[test]
    fn other_scripts_are_searchable() {
        assert!(finds("ПАРОЛЬ", "// Неверный пароль."));
        assert!(finds("密码", "# 重置密码邮件reset"));
        assert!(finds("reset", "# 重置密码邮件reset"));
        assert!(finds("パスワード", "新しいパスワードを入力"));
        assert!(finds("पासवर्ड", "नया पासवर्ड।"));
        assert!(!finds("码密", "# 重置密码邮件"));
    }

    #[test]
    fn single_letters_and_blobs_give_nothing() {
        assert_eq!(terms(&format!("a = _b + ___ + {}", "Ab3".repeat(40))), []);
    }
}
