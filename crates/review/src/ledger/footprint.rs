//! Knowing code again without keeping it. The hashes are stored, so they must not change.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64;

const KEYWORDS: &[&str] = &[
    "const", "let", "var", "val", "local", "def", "fn", "fun", "func", "function", "return", "if", "else", "for", "in",
    "end", "do", "new", "self", "this", "await", "async", "import", "from", "export", "public", "private", "static",
    "void", "int", "string", "String",
];
/// Enough to tell one piece of code from another. The least hashes are kept, which is a fair sample.
const MOST_WORDS: usize = 64;

/// What a piece of code is about, which a fix leaves much as it was.
#[derive(Clone, Debug, Default)]
pub(super) struct Footprint {
    /// The definitions that it is in, or holds.
    pub(super) symbols: Vec<String>,
    pub(super) words: BTreeSet<u32>,
}

impl Footprint {
    pub(super) fn new(symbols: Vec<String>, code: &str) -> Self {
        Self { symbols, words: words(code) }
    }

    /// Small enough to store.
    pub(super) fn sampled(&self) -> Self {
        Self { symbols: self.symbols.clone(), words: self.words.iter().copied().take(MOST_WORDS).collect() }
    }

    /// Whether this is a version of `earlier`: by its symbols where both have some, and otherwise by its words.
    pub(super) fn covers(&self, earlier: &Self) -> bool {
        if self.symbols.is_empty() || earlier.symbols.is_empty() {
            return 2 * earlier.words.intersection(&self.words).count() >= earlier.words.len();
        }
        earlier.symbols.iter().all(|name| self.symbols.iter().any(|own| is_same_symbol(own, name)))
    }
}

/// A lone method does not show its owner.
pub(super) fn is_same_symbol(a: &str, b: &str) -> bool {
    a.rsplit('.').zip(b.rsplit('.')).all(|(a, b)| a == b)
}

/// Other than keywords and what is called, since a fix mostly calls something else with the same values.
fn words(code: &str) -> BTreeSet<u32> {
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let pieces = code.split_inclusive(is_break).filter(|piece| !piece.ends_with(['(', '.', '!']));
    let words = pieces.map(|piece| piece.trim_end_matches(is_break));
    let telling = words.filter(|word| word.starts_with(|c: char| !c.is_numeric()) && !KEYWORDS.contains(word));
    telling.map(|word| xxh3_64(word.as_bytes()) as u32).collect()
}

/// A text, whatever its indentation and blank lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CodeHash {
    pub(super) lines: u32,
    pub(super) hash: i64,
}

impl CodeHash {
    pub(super) fn of(text: &str) -> Self {
        let lines: Vec<&str> = non_blank_lines(text).map(|(_, line)| line).collect();
        Self { lines: lines.len() as u32, hash: xxh3_64(lines.join("\n").as_bytes()) as i64 }
    }

    pub(super) fn is_in(self, text: &str) -> bool {
        self.lines_in(text).is_some()
    }

    /// The first lines of `text` that are this code.
    pub(super) fn lines_in(self, text: &str) -> Option<RangeInclusive<u32>> {
        let (mut joined, mut lines) = (String::new(), Vec::new());
        for (number, line) in non_blank_lines(text) {
            lines.push((number, joined.len(), joined.len() + line.len()));
            joined.extend([line, "\n"]);
        }
        let mut ends = lines.iter().zip(lines.iter().skip(self.lines.saturating_sub(1) as usize));
        let found = ends.find(|(first, last)| xxh3_64(&joined.as_bytes()[first.1..last.2]) as i64 == self.hash);
        found.map(|(first, last)| first.0..=last.0)
    }
}

fn non_blank_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
