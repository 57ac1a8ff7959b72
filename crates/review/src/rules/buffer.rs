//! Functions that write as much as they are given.

use std::sync::LazyLock;

use regex::Regex;

use super::Rule;
use crate::Severity;
use crate::check::expression::ExpressionKind;
use crate::check::sinks::Site;
use crate::finding::Violation;

pub(crate) static RULE: Rule = Rule::security(
    "unbounded-write",
    "Nothing limits what is written to the buffer",
    "Use a function that takes its size, such as snprintf or fgets.",
);

pub(crate) fn gets(site: &Site<'_>) -> Option<Violation> {
    (site.arguments.len() == 1).then(|| Violation::new(Severity::Critical).with_detail("gets cannot be used safely"))
}

pub(crate) fn copy(site: &Site<'_>) -> Option<Violation> {
    let &[_, source] = &site.arguments[..] else { return None };
    let (violation, function) = (source.input().violation(), site.code.function_text(source.bytes().start));
    if violation.severity.blocks() && function.contains(&format!("strlen({})", source.text())) {
        return Some(Violation::new(Severity::Medium).with_detail("the source is measured in this function"));
    }
    Some(violation)
}

/// A number takes a few bytes at most. A string takes any.
pub(crate) fn print(site: &Site<'_>) -> Option<Violation> {
    match site.arguments.get(1)?.kind() {
        ExpressionKind::String(format) if !format.replace("%%", "").contains("%s") => {
            Some(Violation::new(Severity::Low).with_detail("the format takes no string of any length"))
        }
        _ => Some(site.code.input(&site.arguments[1..]).violation()),
    }
}

pub(crate) fn scan(site: &Site<'_>) -> Option<Violation> {
    static UNBOUNDED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%l?[s\[]").expect("it is tested"));
    let ExpressionKind::String(format) = site.arguments.get(usize::from(site.name != "scanf"))?.kind() else {
        return None;
    };
    let is_unbounded = UNBOUNDED.is_match(&format.replace("%%", ""));
    is_unbounded.then(|| Violation::new(Severity::High).with_detail("the format gives no width"))
}
