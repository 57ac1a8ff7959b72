//! The terms of prose: those of code search, less the words that only make a sentence.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use rutter_search::{Term, for_each_prefix, for_each_term};

const FILLER: &str = "about an and any are as at be been but by can could did do does don for from had has have he her \
    him his how if in into is it its ll me my of on or our re she so some than that the their them then there these \
    they this those to ve was we were what when where which who whom why will with would you your";

/// A question asks "when did it break?" of a note that says "it broke", and no stemmer joins those.
const IRREGULAR: &str = "begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught \
    child:children choose:chose,chosen come:came draw:drew,drawn feel:felt find:found forget:forgot,forgotten \
    freeze:froze,frozen get:got give:gave,given go:went,gone grow:grew,grown hang:hung hide:hid,hidden hold:held \
    keep:kept know:knew,known lose:lost make:made meet:met pay:paid rebuild:rebuilt rewrite:rewrote,rewritten run:ran \
    say:said see:saw,seen sell:sold send:sent spend:spent take:took,taken teach:taught tell:told think:thought \
    throw:threw,thrown win:won write:wrote,written";

/// What a term reads as: another, or nothing.
static READINGS: LazyLock<FxHashMap<Term, Option<Term>>> = LazyLock::new(|| {
    let all = |text| {
        let mut found = Vec::new();
        for_each_term(text, |_, term| found.push(term));
        found
    };
    let mut readings: FxHashMap<_, _> = all(FILLER).into_iter().map(|term| (term, None)).collect();
    for forms in IRREGULAR.split(' ').map(all) {
        readings.extend(forms.iter().map(|&form| (form, Some(forms[0]))));
    }
    readings
});

pub(crate) fn terms(text: &str, mut visit: impl FnMut(Term)) {
    for_each_term(text, |_, term| READINGS.get(&term).copied().unwrap_or(Some(term)).map_or((), &mut visit));
}

/// For a note that is not in English, the terms by which other forms of its words find it.
pub(super) fn prefixes_if_foreign(text: &str, mut visit: impl FnMut(Term)) {
    /// Common in English, and no word of the languages near it.
    const ENGLISH: &[&str] = &[
        "the", "and", "with", "that", "this", "you", "it", "are", "not", "from", "when", "must", "use", "uses", "be",
        "by", "before", "after", "never", "always", "have", "what", "they", "should", "into", "only", "each", "every",
    ];
    /// Also words of Dutch, Polish or Danish.
    const SHARED: &[&str] = &["is", "to", "of", "for"];
    let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let has_any = |list: &[&str]| words().any(|word| list.iter().any(|listed| listed.eq_ignore_ascii_case(word)));
    let has_other_letters = words().any(|word| !word.is_ascii());
    if !has_any(ENGLISH) && (has_other_letters || words().count() > 3 && !has_any(SHARED)) {
        for_each_prefix(text, |_, prefix| visit(prefix));
    }
}

pub(crate) fn distinct_terms(text: &str) -> Vec<Term> {
    let mut found = Vec::new();
    terms(text, |term| found.push(term));
    found.sort_unstable();
    found.dedup();
    found
}
