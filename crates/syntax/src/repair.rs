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
        let rewritten = self.rewrite(code, comments);
        let mut attempts = vec![rewritten.clone()];
        if self.has_conditions {
            attempts.extend([Arms::All, Arms::First].map(|arms| without_conditions(&rewritten, arms)));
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

    pub(crate) fn patterns(&self) -> &[Regex] {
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

#[derive(Clone, Copy, PartialEq)]
enum Arms {
    All,
    /// For arms that cannot stand together, such as two heads of one function.
    First,
}

/// Blanks each `#if`, `#else` and `#endif`, and the arms that are not to be read.
fn without_conditions(code: &[u8], arms: Arms) -> Vec<u8> {
    let mut kept = code.to_vec();
    // For each open `#if`, whether its first arm is over.
    let mut open: Vec<bool> = Vec::new();
    let (mut at, mut is_continued) = (0, false);
    for line in code.split_inclusive(|&byte| byte == b'\n') {
        let word = line.trim_ascii_start().strip_prefix(b"#").unwrap_or_default().trim_ascii_start();
        let is_directive = is_continued || [&b"if"[..], b"el", b"endif"].iter().any(|start| word.starts_with(start));
        match word {
            [b'i', b'f', ..] => open.push(false),
            [b'e', b'l', ..] => open.last_mut().into_iter().for_each(|is_over| *is_over = true),
            _ if word.starts_with(b"endif") => _ = open.pop(),
            _ => {}
        }
        if is_directive || arms == Arms::First && open.contains(&true) {
            blank(&mut kept, at..at + line.len());
        }
        is_continued = is_directive && line.trim_ascii_end().ends_with(b"\\");
        at += line.len();
    }
    kept
}
