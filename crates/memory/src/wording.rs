//! Judging a note's text: whether it says enough, and whether it repeats or contradicts another.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Result};

pub(crate) const MIN_WORDS: usize = 10;
pub(crate) const MAX_BYTES: usize = 256 * 1024;

/// Text as it is stored: trimmed, with plain line ends, and with its secrets masked.
pub(crate) fn clean(text: &str) -> String {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let text = if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n")) } else { Cow::Borrowed(text) };
    rutter_secrets::mask(&text).into_owned()
}

/// [`clean`], for the text of a new note.
pub(crate) fn admit(text: &str) -> Result<String> {
    check_wording(text).map(|()| clean(text))
}

/// Refuses a text that is too short or too long for a note.
pub fn check_wording(text: &str) -> Result<()> {
    if text.len() > MAX_BYTES {
        return Err(Error::TooLong(text.len()));
    }
    match count_words(text) {
        words if words < MIN_WORDS => Err(Error::TooShort(words)),
        _ => Ok(()),
    }
}

/// About how many characters make ten words in a script that is written without spaces.
fn chars_per_ten_words(c: char) -> Option<usize> {
    match c {
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2ffff}' => Some(15),
        '\u{3040}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' => Some(24),
        // Thai, Lao, Tibetan, Burmese and Khmer.
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => Some(40),
        _ => None,
    }
}

pub(crate) fn is_unspaced(c: char) -> bool {
    chars_per_ten_words(c).is_some()
}

fn count_words(text: &str) -> usize {
    let pieces = text.split(|c: char| c.is_whitespace() || is_unspaced(c));
    let spaced = pieces.filter(|piece| piece.contains(char::is_alphanumeric)).count();
    let hundred_twentieths: usize = text.chars().filter_map(chars_per_ten_words).map(|chars| 1200 / chars).sum();
    spaced + hundred_twentieths / 120
}

/// A rough count of a model's tokens.
pub(crate) fn tokens(text: &str) -> usize {
    text.len().div_ceil(if text.is_ascii() { 4 } else { 3 })
}

/// A note's words, signs and operators, without its case, articles or punctuation.
fn normalized_words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || "。，、！？；：".contains(c)).map(|word| {
        let bare = word.trim_end_matches(['.', ',', ';', ':', '!', '?']).trim_matches(['`', '"', '\'', '“', '”']);
        // A lone capital is a name: "plan A".
        if bare == "A" { bare.to_owned() } else { bare.to_lowercase().replace('’', "'") }
    });
    let words = words.enumerate().map(|(place, word)| if place == 0 { word.to_lowercase() } else { word });
    words.filter(|word| !matches!(word.as_str(), "" | "a" | "an" | "the"))
}

/// Equal for repeats, and for some other notes. It is stored, so a change here needs a migration.
pub(crate) fn digest(text: &str) -> i64 {
    let mut hasher = Xxh3::new();
    for word in normalized_words(text) {
        hasher.update(word.as_bytes());
        hasher.update(b" ");
    }
    hasher.digest() as i64
}

/// Whether two texts differ only as two writings of one sentence do. `-d` is not `-D`, nor `git add .` `git add`.
pub(crate) fn is_repeat(a: &str, b: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = String> {
        let mut opens_sentence = true;
        let text = text.strip_suffix('!').unwrap_or(text);
        text.split(|c: char| c.is_whitespace() || "。，、！？；：".contains(c)).filter_map(move |word| {
            let ends_a_word = |bare: &&str| bare.ends_with(|c: char| c.is_alphanumeric() || "`\"')".contains(c));
            let bare = word.strip_suffix(['.', ',']).filter(ends_a_word).unwrap_or(word);
            let is_capitalised = bare.chars().all(char::is_alphabetic) && !bare.chars().skip(1).any(char::is_uppercase);
            let bare = if opens_sentence && is_capitalised { bare.to_lowercase() } else { bare.replace('’', "'") };
            opens_sentence = word.ends_with('.') || opens_sentence && word.is_empty();
            (!matches!(bare.as_str(), "" | "a" | "an" | "the")).then(|| bare.replace('`', ""))
        })
    }
    words(a).eq(words(b))
}

/// How a new note stands to an older one that it does not repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resemblance {
    /// Nearly the same words, but another number or the opposite claim.
    Conflict,
    Similar,
}

pub(crate) fn resemblance(a: &str, b: &str) -> Option<Resemblance> {
    let (a, b) = (Claim::of(a), Claim::of(b));
    let shared = a.terms.intersection(&b.terms).count();
    let is_near = shared > 0 && shared * 10 >= (a.terms.len() + b.terms.len() - shared) * 7;
    let disagree = a.negations != b.negations || a.numbers != b.numbers;
    is_near.then_some(if disagree { Resemblance::Conflict } else { Resemblance::Similar })
}

#[derive(Default)]
struct Claim {
    terms: FxHashSet<rutter_search::Term>,
    numbers: Vec<String>,
    negations: usize,
}

impl Claim {
    fn of(text: &str) -> Self {
        const NEGATIONS: &str = "no not never none nothing neither nor cannot without \
            nicht kein keine nie pas jamais nunca não non не нет";
        const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve twenty thirty \
            forty fifty sixty hundred thousand million once twice";
        let mut claim = Self::default();
        for word in normalized_words(text) {
            let is_in = |list: &str| list.split(' ').any(|listed| listed == word);
            if word.ends_with("n't") || is_in(NEGATIONS) {
                claim.negations += 1;
            } else if is_in(NUMBERS) {
                claim.numbers.push(word);
            } else {
                let is_figure = |c: char| c.is_numeric() || "一二两三四五六七八九十百千万".contains(c);
                let figures = word.split(|c| !is_figure(c) && c != '.' && c != '-');
                claim.numbers.extend(figures.filter(|figure| figure.contains(is_figure)).map(str::to_owned));
                claim.negations +=
                    ["不", "没", "未", "ない", "ません"].map(|not| word.matches(not).count()).iter().sum::<usize>();
                crate::recall::terms(&word.replace(is_figure, " "), |term| {
                    claim.terms.insert(term);
                });
            }
        }
        claim
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_counted_fairly_in_any_script() {
        for enough in [
            "The cache is flushed on every deploy because keys change",
            "每次部署都会清空缓存，因为键的格式会改变",
            "キーの形式が変わるため、デプロイのたびにキャッシュを消去します",
            "แคชจะถูกล้างทุกครั้งที่ติดตั้งระบบเพราะรูปแบบของคีย์เปลี่ยน",
        ] {
            assert!(admit(enough).is_ok(), "{enough}");
        }
        for short in ["The cache is flushed on every deploy - - - ok now", "清空缓存", "", "แคชจะถูกล้าง"]
        {
            assert!(matches!(admit(short), Err(Error::TooShort(_))), "{short}");
        }
    }

    #[test]
    fn a_repeat_may_differ_in_form_but_not_in_meaning() {
        let (a, b) = ("The pool size is `5`. Keep it.", "Pool  size is 5. keep it");
        assert!(is_repeat(a, b) && digest(a) == digest(b));
        for (a, b) in [
            ("x < 5", "x > 5"),
            ("is -5", "is 5"),
            ("use plan A", "use plan"),
            ("run git branch -d", "run git branch -D"),
            ("PATH is read", "path is read"),
            ("run git add . first", "run git add first"),
            ("call save! here", "call save here"),
            ("set `a` first", "set first"),
        ] {
            assert!(!is_repeat(a, b), "{a}");
        }
    }

    #[test]
    fn numbers_and_negations_make_conflicts() {
        let base = "The billing worker retries failed webhooks 3 times before paging the payments team";
        for (other, expected) in [
            (base.replace('3', "5"), Some(Resemblance::Conflict)),
            (base.replace('3', "four"), Some(Resemblance::Conflict)),
            (base.replace("retries", "doesn’t retry"), Some(Resemblance::Conflict)),
            (base.replace("payments", "platform"), Some(Resemblance::Similar)),
            ("The billing page lists 5 invoices, newest first".into(), None),
        ] {
            assert_eq!(resemblance(base, &other), expected, "{other}");
        }
        assert_eq!(
            resemblance("支付服务在失败之后会自动重试请求", "支付服务在失败之后不会自动重试请求"),
            Some(Resemblance::Conflict)
        );
    }
}
