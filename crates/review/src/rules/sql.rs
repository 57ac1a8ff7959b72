//! Statements that are put together from values.

use std::sync::LazyLock;

use regex::Regex;

use super::Rule;
use crate::Severity;
use crate::check::expression::ExpressionKind;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::check::taint::{Input, Taint};
use crate::finding::Violation;

pub(crate) static RULE: Rule = Rule::security(
    "sql-injection",
    "SQL is built from values",
    "Pass the values as parameters, and quote or list the identifiers.",
);

/// Only text that reads as SQL is reported, so these may be as common as they are.
pub(super) static SINKS: &[Sink] = &[
    call(&RULE, &["*.execute", "*.exec", "*.query", "*.prepare", "*.raw"], statement),
    call(&RULE, &["*.Execute", "*.Exec", "*.Query", "*.Prepare", "*.Raw"], statement),
    call(&RULE, &["*.executeQuery", "*.executeUpdate", "*.createQuery", "*.rawQuery"], statement),
    call(&RULE, &[".update", ".run", ".all", ".get", ".fetch", ".select"], statement),
    call(&RULE, &["*.sqlite3_exec", "*.sqlite3_prepare_v2", "mysql_query", "PQexec"], statement),
    setting(&RULE, &[], stored_statement),
];

pub(crate) fn statement(site: &Site<'_>) -> Option<Violation> {
    site.arguments.iter().map(|argument| argument.input()).find(is_built_sql).map(|input| violation(&input))
}

/// What follows `WHERE`, and so starts with no verb.
pub(crate) fn condition(site: &Site<'_>) -> Option<Violation> {
    let first = site.arguments.first().filter(|first| matches!(first.kind(), ExpressionKind::Joined(_)))?;
    Some(first.input()).filter(takes_a_value).map(|input| violation(&input))
}

/// Where a statement is only put aside, a variable in the place of a value is still plain to see.
fn stored_statement(site: &Site<'_>) -> Option<Violation> {
    let value = Some(site.expression).filter(|value| may_hold_sql(value.text()))?;
    let is_built =
        matches!(value.kind(), ExpressionKind::Joined(_) | ExpressionKind::Formatted(..) | ExpressionKind::Call(_));
    is_built.then(|| value.input()).filter(is_built_sql).filter(takes_a_value).map(|input| violation(&input))
}

/// It stands where the text is built, since that is what must change.
fn violation(input: &Input) -> Violation {
    let violation = Violation { at: input.joined_at, ..input.violation() };
    // An identifier cannot be a parameter, so code that manages tables, or quotes some names, has no other way.
    let is_for_identifiers =
        input.taint == Taint::Variable && !takes_a_value(input) && (input.has_sanitized || !DATA.is_match(&input.text));
    if is_for_identifiers {
        Violation { severity: Severity::Medium, ..violation }.with_detail("a name in it is variable")
    } else {
        violation
    }
}

const READS_OR_WRITES: &str =
    r"select\s.*\sfrom\s|(?:insert|replace)\s+(?:or\s+\w+\s+)?into\s|update\s+\S+\s+set\s|delete\s+from\s";

fn starting_with(verbs: &str) -> Regex {
    Regex::new(&format!(r"(?is)^(?:[\s(]|\\n)*(?:with\s.*)?(?:{verbs})")).expect("it is tested")
}

static DATA: LazyLock<Regex> = LazyLock::new(|| starting_with(READS_OR_WRITES));
static SCHEMA: LazyLock<Regex> =
    LazyLock::new(|| starting_with(r"(?:create|drop|alter|truncate)\s+(?:table|database|schema|index|view|user)\s"));

fn may_hold_sql(written: &str) -> bool {
    let start = &written.as_bytes()[..written.len().min(60)];
    start
        .windows(6)
        .any(|word| [b"select", b"insert", b"update", b"delete"].iter().any(|verb| word.eq_ignore_ascii_case(*verb)))
}

fn is_built_sql(input: &Input) -> bool {
    input.joined_at.is_some() && (DATA.is_match(&input.text) || SCHEMA.is_match(&input.text))
}

fn takes_a_value(input: &Input) -> bool {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)(?:[=<>]|\slike|\sin\s*\(|\svalues\s*\([^)]*)\s*\\?['"]?%?\x00|'%?\x00"#)
            .expect("it is tested")
    });
    input.joined_at.is_some() && VALUE.is_match(&input.text)
}
