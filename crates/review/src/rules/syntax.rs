//! Text that is not yet code.

use rutter_syntax::sketch::Fault;

use super::Rule;
use crate::Severity;
use crate::check::code::Code;
use crate::finding::Hit;

pub(crate) static SYNTAX_ERROR: Rule = Rule::correctness("syntax-error", "The code does not parse", "Mend its syntax.");
pub(super) static CONFLICT_MARKER: Rule = Rule::correctness(
    "conflict-marker",
    "A merge conflict is not resolved",
    "Keep one version, and remove the markers.",
);

pub(super) fn find(path: &str, text: &str, code: Option<&Code<'_>>) -> Vec<(&'static Rule, Hit)> {
    let conflicts = conflicts(path, text, code);
    if !conflicts.is_empty() {
        // They are the cause of any syntax error.
        return conflicts.into_iter().map(|at| (&CONFLICT_MARKER, Hit::new(Severity::High).at(at))).collect();
    }
    let hit = |fault: Fault<'_>| {
        let hit = Hit::new(Severity::High).at(place_of(&fault, text));
        let missing = fault.missing.map(|token| format!("`{token}` is missing"));
        (&SYNTAX_ERROR, hit.saying(missing.unwrap_or_default()))
    };
    code.into_iter().flat_map(|code| code.sketch.faults()).map(hit).collect()
}

/// A missing token belongs to the line before the blanks that precede it.
pub(crate) fn place_of(fault: &Fault<'_>, text: &str) -> usize {
    let before = text.get(..fault.bytes.start).unwrap_or(text);
    if fault.missing.is_some() { before.trim_end().len().saturating_sub(1) } else { fault.bytes.start }
}

/// The first marker of each conflict, unless it is only shown in a string, a comment or a fenced block.
fn conflicts(path: &str, text: &str, code: Option<&Code<'_>>) -> Vec<usize> {
    let has_fences = path.ends_with(".md") || path.ends_with(".mdx");
    let (mut found, mut offset, mut is_fenced, mut is_open) = (Vec::new(), 0, false, false);
    for line in text.split_inclusive('\n') {
        is_fenced ^= has_fences && line.trim_start().starts_with("```");
        let is_marker = |marker| line.strip_prefix(marker).is_some_and(|rest: &str| rest.starts_with(' '));
        let (opens, closes) = (is_marker("<<<<<<<"), is_marker(">>>>>>>"));
        let is_shown = || is_fenced || code.is_some_and(|code| code.is_string(offset) || code.is_comment(offset));
        if (opens || closes && !is_open) && !is_shown() {
            found.push(offset);
        }
        is_open = opens || is_open && !closes;
        offset += line.len();
    }
    found
}
