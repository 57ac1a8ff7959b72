//! Text that is not yet code.

use rutter_syntax::Language;
use rutter_syntax::errors::SyntaxError;

use super::Rule;
use crate::Severity;
use crate::check::code::Code;
use crate::finding::{Downgrade, Violation};

pub(crate) static SYNTAX_ERROR: Rule = Rule::correctness("syntax-error", "The code does not parse", "Mend its syntax.");
pub(crate) static CONFLICT_MARKER: Rule = Rule::correctness(
    "conflict-marker",
    "A merge conflict is not resolved",
    "Keep one version, and remove the markers.",
);

pub(super) fn find(path: &str, text: &str, code: Option<&Code<'_>>) -> Vec<(&'static Rule, Violation)> {
    let violation = |at| (&CONFLICT_MARKER, Violation::new(Severity::High).at(at).with_downgrade(Downgrade::Never));
    conflicts(path, text, code).into_iter().map(violation).collect()
}

/// Only a certain one blocks, since every grammar refuses some valid code.
pub(crate) fn syntax_error(language: Option<&Language>, error: SyntaxError) -> (&'static Rule, Violation) {
    let violation = match language.filter(|language| !error.is_certain && !language.has_exact_grammar) {
        Some(language) => Violation::new(Severity::Medium)
            .with_detail(format!("it is wrong, or beyond the grammar of {}", language.name)),
        None => {
            Violation::new(if error.is_certain { Severity::High } else { Severity::Medium }).with_detail(error.cause)
        }
    };
    // Tests keep data that is wrong on purpose.
    let is_data = language.is_none_or(|language| language.is_document);
    (
        &SYNTAX_ERROR,
        violation.at(error.offset).with_downgrade(if is_data { Downgrade::InTests } else { Downgrade::Never }),
    )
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
