//! Syntax that a grammar does not know, rewritten in place as syntax that it does.
//!
//! Only a file that fails to parse is repaired, and only the parser sees the result: names, lines and signatures still come
//! from the file. A rule must match nothing but valid code, or it would hide a real error.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::embedded::blank;

/// A pattern, and what to write over each of its groups. The last character repeats to fill the group, so `" "` blanks it
/// and `"_"` makes it one name. Comments count as blanks, and `^` and `$` match at every line.
pub type Rule = (&'static str, &'static [&'static str]);

/// A rule is applied until it changes nothing, which reaches what is nested or listed, but no more often than this.
const MAX_PASSES: usize = 8;

/// Arms that cannot stand together, such as two heads of one function, have few lines. A longer one holds definitions.
const SHORT_ARM: usize = 5;

pub(crate) struct Repairs {
    pub(crate) rules: &'static [Rule],
    /// The language has `#if`, which a grammar reads only in some places.
    pub(crate) has_conditions: bool,
    patterns: OnceLock<Vec<Regex>>,
}

impl Repairs {
    pub(crate) const fn none() -> Self {
        Self { rules: &[], has_conditions: false, patterns: OnceLock::new() }
    }

    /// Texts to read in place of `code`, those that leave out least first.
    pub(crate) fn attempts(&self, code: &str, comments: &[Range<u32>]) -> Vec<String> {
        if self.rules.is_empty() && !self.has_conditions {
            return Vec::new();
        }
        let rewritten = self.rewrite(code, comments);
        let mut attempts = vec![rewritten.clone()];
        if self.has_conditions {
            attempts.extend([0, SHORT_ARM].map(|lines| without_conditions(&rewritten, lines)));
        }
        attempts.dedup();
        attempts.into_iter().filter_map(|bytes| String::from_utf8(bytes).ok()).filter(|text| text != code).collect()
    }

    fn rewrite(&self, code: &str, comments: &[Range<u32>]) -> Vec<u8> {
        let (mut written, mut searched) = (code.as_bytes().to_vec(), code.as_bytes().to_vec());
        comments.iter().for_each(|comment| blank(&mut searched, comment.start as usize..comment.end as usize));
        for (pattern, (_, fills)) in self.patterns().iter().zip(self.rules) {
            for _ in 0..MAX_PASSES {
                let mut edits = edits(pattern, fills, &searched);
                edits.retain(|&(at, byte)| searched[at] != byte);
                if edits.is_empty() {
                    break;
                }
                edits.into_iter().for_each(|(at, byte)| (written[at], searched[at]) = (byte, byte));
            }
        }
        written
    }

    fn patterns(&self) -> &[Regex] {
        let compile = |(pattern, _): &Rule| {
            let regex = RegexBuilder::new(pattern).multi_line(true).crlf(true).unicode(false).build();
            regex.expect("a test compiles every rule")
        };
        self.patterns.get_or_init(|| self.rules.iter().map(compile).collect())
    }
}

/// Each offset that a rule writes to, and the byte.
fn edits(pattern: &Regex, fills: &[&str], code: &[u8]) -> Vec<(usize, u8)> {
    let mut edits = Vec::new();
    for found in pattern.captures_iter(code) {
        for (group, fill) in found.iter().skip(1).zip(fills) {
            let bytes = fill.bytes().chain(fill.bytes().last().into_iter().cycle());
            edits.extend(group.into_iter().flat_map(|group| group.range()).zip(bytes));
        }
    }
    edits
}

/// Blanks each `#if`, `#else` and `#endif`, and each arm after the first that has at most `short` lines.
fn without_conditions(code: &[u8], short: usize) -> Vec<u8> {
    let mut kept = code.to_vec();
    // For each open `#if` whose first arm is over, the line and the offset of its latest directive.
    let mut open: Vec<Option<(usize, usize)>> = Vec::new();
    let (mut at, mut is_continued) = (0, false);
    for (number, line) in code.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let word = line.trim_ascii_start().strip_prefix(b"#").unwrap_or_default().trim_ascii_start();
        let [opens, divides, closes] = [&b"if"[..], b"el", b"endif"].map(|start| word.starts_with(start));
        if (divides || closes)
            && let Some(Some((first, start))) = open.pop()
            && number - first - 1 <= short
        {
            blank(&mut kept, start..at);
        }
        if opens || divides {
            open.push(divides.then_some((number, at)));
        }
        let is_directive = opens || divides || closes || is_continued;
        if is_directive {
            blank(&mut kept, at..at + line.len());
        }
        is_continued = is_directive && line.trim_ascii_end().ends_with(b"\\");
        at += line.len();
    }
    kept
}
