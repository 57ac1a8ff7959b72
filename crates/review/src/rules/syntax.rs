//! Text that is not yet code.

use std::sync::LazyLock;

use regex::Regex;
use rutter_model::GapKind;
use rutter_syntax::Language;
use rutter_syntax::sketch::{Fault, Shape, Term};

use super::Rule;
use crate::Severity;
use crate::check::code::Code;
use crate::finding::{Hit, Leniency};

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
        return conflicts.into_iter().map(|at| (&CONFLICT_MARKER, blocker(at))).collect();
    }
    let hit = |fault: Fault<'_>| {
        let hit = blocker(place_of(&fault, text));
        let missing = fault.missing.map(|token| format!("`{token}` is missing"));
        (&SYNTAX_ERROR, hit.saying(missing.unwrap_or_default()))
    };
    let Some(code) = code.filter(|_| !is_template(text)) else { return Vec::new() };
    code.sketch.faults().filter(|fault| !is_beyond_grammar(code, fault)).map(hit).collect()
}

/// The lines that a language's grammar cannot read, each with its cause, for a language that has no sketch.
///
/// These grammars lack more of what is valid than the others do, so none of this blocks.
pub(crate) fn gaps(language: &Language, path: &str, text: &str) -> Vec<(u32, String, Hit)> {
    if is_template(text) || !conflicts(path, text, None).is_empty() {
        return Vec::new();
    }
    let read = rutter_syntax::extract(language, text);
    let faults = read.facts().gaps.iter().filter(|gap| matches!(gap.kind(), GapKind::Missing | GapKind::Unexpected));
    let hit = || Hit::new(Severity::Medium).saying(format!("it is wrong, or beyond the grammar of {}", language.name));
    faults.map(|gap| (gap.start_line, read.facts().str(gap.cause).to_owned(), hit())).collect()
}

fn blocker(offset: usize) -> Hit {
    Hit::new(Severity::High).at(offset).lenient(Leniency::Never)
}

/// It becomes code only once it is rendered.
fn is_template(text: &str) -> bool {
    text.lines()
        .map(str::trim)
        .any(|line| line.starts_with("{%") && line.ends_with("%}") || line.starts_with("<%") && line.ends_with("%>"))
}

/// Valid code that a language's grammar cannot read.
const KNOWN_GAPS: &[(&str, &str)] = &[
    // `new T*[n]` and `a ? (b = c, d) : e`.
    ("c", r"\bnew [\w:<>, ]+\*+ ?\[|[?:] \(\w+ = [^;]*, "),
    ("bash", r"\bfor \w+ do\b|= ~ "),
    ("rust", r"\bsafe (?:fn|static) "),
];

fn is_beyond_grammar(code: &Code<'_>, fault: &Fault<'_>) -> bool {
    static COMPILED: LazyLock<Vec<Regex>> =
        LazyLock::new(|| KNOWN_GAPS.iter().map(|(_, gap)| Regex::new(gap).expect("it is tested")).collect());
    let at = code.text.floor_char_boundary(place_of(fault, code.text));
    let start = code.text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let end = code.text.ceil_char_boundary(fault.bytes.end.max(at));
    let lines = &code.text[start..code.text[end..].find('\n').map_or(code.text.len(), |length| end + length)];
    let mut gaps = KNOWN_GAPS.iter().zip(COMPILED.iter());
    // A macro takes any tokens as its arguments.
    let is_in_macro = |(term, action): &(Term<'_>, Shape<'_>)| {
        let is_macro =
            matches!(action, Shape::Call(call) if call.name.contains('_') && !call.name.contains(char::is_lowercase));
        is_macro && term.bytes().contains(&at) && term.text().matches('(').count() == term.text().matches(')').count()
    };
    gaps.any(|((language, _), gap)| *language == code.language && gap.is_match(lines))
        || (code.language == "c" && code.actions.iter().any(is_in_macro))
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
