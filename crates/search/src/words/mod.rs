//! Text to terms: identifiers whole and in parts, stemmed, in any script.

mod scripts;
mod split;

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

use self::split::{Class, compounds};
pub(crate) use self::split::{is_unspaced, parts, words};

/// Longer runs of letters and digits are hashes or encoded data, which nobody asks for in words.
const LONGEST_WORD: usize = 80;
/// The most terms that one word gives. With its key and count, a cache entry fills one cache line.
const MOST_TERMS: usize = 13;
const CACHE_ENTRIES: usize = 1 << 15;
/// A thread that only meets texts this short, as questions are, does not pay for the whole cache.
const SHORT_TEXT: usize = 1024;
const FEW_CACHE_ENTRIES: usize = 1 << 9;
/// How many words are looked up together.
const BATCH: usize = 16;
/// In most languages, two words that start with this many of the same letters are forms of one.
const PREFIX_LETTERS: usize = 5;

/// The hash of a stem. A collision only adds a stray match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

impl Term {
    /// The term of a word taken whole: `QuerySet`, `query_sets` and `queryset` share one.
    pub(crate) fn whole(word: &str) -> Self {
        if !word.is_ascii() || word.len() > LONGEST_WORD {
            return Self::stemmed(&scripts::fold(word));
        }
        let (mut folded, mut len) = ([0; LONGEST_WORD], 0);
        for byte in word.bytes() {
            folded[len] = byte.to_ascii_lowercase();
            len += usize::from(byte != b'_');
        }
        Self::stemmed(str::from_utf8(&folded[..len]).unwrap_or_default())
    }

    fn stemmed(folded: &str) -> Self {
        let language = match folded.is_ascii() {
            true => (folded.len() > 3 && may_have_suffix(folded)).then_some(Algorithm::English),
            false => scripts::stemmer_for(folded),
        };
        language.map_or_else(|| Self::exact(folded), |language| Self::exact(&Stemmer::create(language).stem(folded)))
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
/// A word gives its own stem, then those of its parts and of their compounds, in any case or Unicode form and
/// without accents. Scripts that are written without spaces give each pair of characters.
pub fn for_each_term(text: &str, mut visit: impl FnMut(usize, Term)) {
    thread_local! {
        // Most words repeat, and splitting and stemming one costs fifty times as much as finding it here.
        static CACHE: RefCell<Cache> = RefCell::default();
    }
    // Taken out while in use, so that `visit` may tokenise too.
    let mut cache = CACHE.take();
    cache.make_room(if text.len() < SHORT_TEXT { FEW_CACHE_ENTRIES } else { CACHE_ENTRIES });
    let (mut words, mut batch) = (words(text), [(0, "", 0); BATCH]);
    loop {
        let mut len = 0;
        for (place, (at, word)) in batch.iter_mut().zip(&mut words) {
            (*place, len) = ((at, word, xxh3_64(word.as_bytes())), len + 1);
        }
        // An entry is seldom in the processor's cache. This asks for many at once, where the loop below would wait for each.
        std::hint::black_box(batch[..len].iter().fold(0, |all, &(.., key)| all ^ slot(&mut cache.words, key).key));
        for &(at, word, key) in &batch[..len] {
            if word.starts_with(|c: char| !c.is_ascii() && is_unspaced(c)) {
                scripts::character_pairs(word, |pair| visit(at, Term::exact(pair)));
            } else if (2..=LONGEST_WORD).contains(&word.len()) {
                let entry = slot(&mut cache.words, key);
                if entry.key != key {
                    *entry = Analysis::of(word, key, &mut cache.parts);
                }
                entry.terms[..entry.len as usize].iter().for_each(|&term| visit(at, term));
            }
        }
        if len < BATCH {
            break;
        }
    }
    CACHE.set(cache);
}

/// Calls `visit` with each longer word, and a term for its first letters that no other term equals.
///
/// It stands in for a stemmer where the script does not tell the language: `Zahlungen` and `Zahlung` share one.
pub fn for_each_prefix(text: &str, mut visit: impl FnMut(&str, Term)) {
    for (_, word) in words(text).filter(|(_, word)| word.len() <= LONGEST_WORD && !word.starts_with(is_unspaced)) {
        let folded = scripts::fold(word);
        if let Some((at, last)) = folded.char_indices().nth(PREFIX_LETTERS - 1) {
            visit(word, Term::exact(&format!("{}*", &folded[..at + last.len_utf8()])));
        }
    }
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

impl Cache {
    fn make_room(&mut self, entries: usize) {
        if self.words.len() < entries {
            self.words.resize(entries, Analysis::EMPTY);
            self.parts.resize(entries, (0, Term(0)));
        }
    }
}

/// Among a number of entries that is a power of two.
fn slot<T>(entries: &mut [T], key: u64) -> &mut T {
    &mut entries[key as usize & (entries.len() - 1)]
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
        let whole = Some(word.trim_matches('_')).filter(|word| word.len() > 1).map(Term::whole);
        // Most words of prose have no parts.
        if let Some(whole) = whole.filter(|_| split::is_plain(word)) {
            (analysis.terms[0], analysis.len) = (whole, 1);
            return analysis;
        }
        let composed = scripts::compose(word);
        let word = composed.trim_matches('_');
        let pieces = parts(word).chain(compounds(word)).chain(scripts::without_particles(word));
        let pieces = pieces.filter(|part| (2..word.len()).contains(&part.len())).map(|part| {
            let key = xxh3_64(part.as_bytes());
            let known = slot(known_parts, key);
            if known.0 != key {
                *known = (key, Term::whole(part));
            }
            known.1
        });
        for (slot, term) in analysis.terms.iter_mut().zip(whole.into_iter().chain(pieces)) {
            *slot = term;
            analysis.len += 1;
        }
        analysis
    }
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
    fn words_are_the_runs_of_word_characters() {
        for c in ('\0'..='\u{600}').chain(['\u{2014}']) {
            for lead in ["", "abcdefg", "abcdefgh", " ,.;:-+= "] {
                let text = format!("{lead}{c}a_Z9{c}{c}  {c}0123456789{c}");
                let expected = text.split(|c| !regex_syntax::is_word_character(c)).filter(|word| !word.is_empty());
                assert!(words(&text).map(|(_, word)| word).eq(expected), "{text:?}");
            }
        }
    }

    #[test]
    fn spellings_of_one_name_meet() {
        assert!(finds("querysets", "class QuerySet:"));
        assert!(finds("QuerySet", "query_set = 1"));
        assert!(finds("checked tokens", "def _check_token(self)"));
        assert!(!finds("checkout", "def check_token(self)"));
    }

    #[test]
    fn a_name_with_odd_capitals_is_found_as_people_type_it() {
        for (typed, name) in [
            ("graphql", "buildGraphQLSchema"),
            ("oauth", "getOAuth2Token"),
            ("oauth2", "getOAuth2Token"),
            ("ipv6", "parseIPv6Address"),
            ("ipv6", "parse_ipv6_address"),
            ("s3", "uploadToS3Bucket"),
            ("websocket", "openWebSocket"),
        ] {
            assert!(terms(name).contains(&Term::whole(typed)), "{typed} in {name}");
        }
    }

    #[test]
    fn case_accents_and_unicode_forms_do_not_count() {
        for (typed, text) in [
            ("facturacion", "facturación"),
            ("facturación", "FACTURACIO\u{301}N"),
            ("anderung", "letzteA\u{308}nderung"),
            ("strasse", "Straße"),
            ("istanbul", "İstanbul"),
            ("lodz", "Łódź"),
            ("api", "ＡＰＩ"),
            ("ΟΔΟΣ", "οδός"),
            ("パス", "ﾊﾟｽ"),
            ("결제", "\u{1100}\u{1167}\u{11af}\u{110c}\u{1166}"),
        ] {
            assert!(finds(typed, text), "{typed} in {text}");
        }
    }

    #[test]
    fn forms_of_a_word_meet_where_the_script_tells_the_language() {
        for (typed, text) in
            [("очереди платежа", "очередь платежей"), ("큐", "큐를"), ("مستخدم", "والمستخدمين"), ("תשלום", "והתשלום")]
        {
            assert!(terms(text).contains(&terms(typed)[0]), "{typed} in {text}");
        }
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
