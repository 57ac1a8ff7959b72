//! A text by its lines: where a violation is, what may be quoted of it, and whether a comment waives it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::code::Code;
use crate::finding::{Fix, Violation};
use crate::{Finding, Patch, Rule};

const LONGEST_EVIDENCE: usize = 160;

/// A line as evidence.
pub(crate) fn quote(line: &str) -> String {
    let text = line.trim();
    let cut = text.floor_char_boundary(LONGEST_EVIDENCE);
    format!("{}{}", &text[..cut], if cut < text.len() { "…" } else { "" })
}

/// In UTF-16 units from 1.
fn column(line: &str, offset: usize) -> usize {
    line[..line.floor_char_boundary(offset)].encode_utf16().count() + 1
}

pub(super) struct Document {
    /// The text, with what was put around it to make it parse.
    pub(super) whole: String,
    own: Range<usize>,
    /// The offset in `whole` of each of the text's own lines.
    starts: Vec<usize>,
    masked: OnceCell<Vec<String>>,
}

impl Document {
    pub(super) fn new(text: &str, head: &str, tail: &str) -> Self {
        let after_newlines = text.trim_end().match_indices('\n').map(|(at, _)| at + 1);
        let starts = [0].into_iter().chain(after_newlines).map(|at| at + head.len()).collect();
        let own = head.len()..head.len() + text.len();
        Self { whole: [head, text, tail].concat(), own, starts, masked: OnceCell::new() }
    }

    /// What lies outside the text is on its first or last line.
    pub(super) fn line(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    fn line_at(&self, line: u32) -> (usize, &str) {
        let start = self.starts[line as usize - 1];
        (start, self.whole[start..self.own.end].lines().next().unwrap_or_default())
    }

    /// The text is masked as a whole, since a key may run over many lines.
    pub(super) fn evidence(&self, path: &str, line: u32) -> String {
        let mask = || rutter_secrets::mask_in(path, &self.whole[self.own.clone()]).lines().map(str::to_owned).collect();
        quote(self.masked.get_or_init(mask).get(line as usize - 1).map_or("", String::as_str))
    }

    pub(super) fn finding(&self, path: &str, rule: &'static Rule, violation: Violation) -> Finding {
        let at = violation.at.unwrap_or_default();
        let line = self.line(at);
        let (start, text) = self.line_at(line);
        let (text, at) = (text.trim_end(), at.saturating_sub(start));
        let end = violation.end.map(|end| end.saturating_sub(start)).filter(|&end| end > at).unwrap_or(text.len());
        let (columns, message) = (column(text, at)..column(text, end), rule.message(&violation.detail));
        let patch = violation.fix.and_then(|fix| self.patch(rule, fix));
        Finding {
            rule,
            severity: violation.severity,
            line,
            columns,
            message,
            evidence: self.evidence(path, line),
            patch,
        }
    }

    /// None if a search of its line would not find just what the fix means.
    fn patch(&self, rule: &Rule, Fix { bytes, replace, reason }: Fix) -> Option<Patch> {
        let line = self.line(bytes.start);
        let ((start, text), search) = (self.line_at(line), self.whole.get(bytes.clone())?);
        let at = text.find(search).filter(|&at| start + at == bytes.start)?;
        let columns = column(text, at)..column(text, at + search.len());
        Some(Patch { line, search: search.to_owned(), replace, reason, columns, is_secret: rule.is_secret() })
    }

    /// Whether `rutter: allow RULE` is in a comment on the line, or in one that has the line above to itself.
    pub(super) fn waives(&self, rule: &Rule, offset: usize, code: Option<&Code<'_>>) -> bool {
        static WAIVER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i-u)rutter:[ \t]*allow[ \t]+([a-z-]+(?:[ \t]*,[ \t]*[a-z-]+)*)").expect("it is tested")
        });
        let line = self.line(offset);
        let waives_on = |number: u32| {
            let (start, text) = self.line_at(number);
            WAIVER.captures_iter(text).any(|waiver| {
                let at = waiver.get_match().start();
                let applies = number == line || !text[..at].contains(char::is_alphanumeric);
                let names_it = waiver[1].split(',').any(|id| id.trim().eq_ignore_ascii_case(rule.id));
                applies && names_it && code.is_none_or(|code| code.is_comment(start + at))
            })
        };
        (line.saturating_sub(1).max(1)..=line).any(waives_on)
    }
}
