//! Text that reaches a page as markup.

use super::Rule;
use crate::Severity;
use crate::check::expression::ExpressionKind;
use crate::check::sinks::Site;
use crate::check::taint::{HOLE, Taint};
use crate::finding::Violation;

pub(crate) static RULE: Rule =
    Rule::security("raw-html", "Text goes into a page as HTML", "Set it as text, or escape it first.");

/// Marking as safe is also how code that makes HTML properly ends, often after more steps than are followed here.
///
/// `checks` says whether the body of a function, by the language's own means, makes sure of the value that is written so.
pub(crate) fn marked_safe(site: &Site<'_>, checks: fn(body: &str, value: &str) -> bool) -> Option<Violation> {
    let value = site.arguments.first().copied().or(site.receiver)?;
    let input = value.input();
    // The name of the function itself shows nothing.
    let body = site.code.function_text(value.bytes().start).split_once('(').map_or("", |(_, body)| body);
    let escapes =
        || ["escape", "sanitiz", "render"].iter().any(|word| body.contains(word)) || checks(body, value.text());
    let may_be_safe = || match value.kind() {
        ExpressionKind::Joined(_) | ExpressionKind::Formatted(..) => {
            input.text.chars().all(|c| c == HOLE || c == '_') && escapes()
        }
        ExpressionKind::Call(_) | ExpressionKind::Other if input.joined_at.is_none() => true,
        _ => escapes(),
    };
    if input.taint == Taint::Variable && may_be_safe() {
        return Some(
            Violation::new(Severity::Medium).with_detail("check that what makes this value escapes all of it"),
        );
    }
    Some(input.violation())
}

/// `element.innerHTML = ""` only clears it.
pub(crate) fn unless_empty(site: &Site<'_>) -> Option<Violation> {
    let input = site.code.input(&site.arguments);
    (!input.text.is_empty()).then(|| input.violation())
}

/// For what writes all of a page, only what plainly comes from the request is reported.
pub(crate) fn from_request(site: &Site<'_>) -> Option<Violation> {
    let input = site.code.input(&site.arguments);
    (input.taint == Taint::Request).then(|| input.violation())
}
