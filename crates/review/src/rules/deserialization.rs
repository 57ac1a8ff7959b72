//! Formats whose readers make any object that the data names.

use super::Rule;
use super::judges::first_argument;
use crate::check::expression::Expression;
use crate::check::sinks::Site;
use crate::finding::Violation;

pub(crate) static RULE: Rule = Rule::security(
    "unsafe-deserialization",
    "This reader can run code that the data names",
    "Use a format for plain data, such as JSON, unless only you can write the data.",
);

/// `loads(dumps(x))` reads only what it has just written.
pub(crate) fn unless_round_trip(site: &Site<'_>) -> Option<Violation> {
    let is_round_trip = site.arguments.first()?.call().is_some_and(|call| matches!(call.name, "dump" | "dumps"));
    if is_round_trip { None } else { first_argument(site) }
}

pub(crate) fn yaml(site: &Site<'_>) -> Option<Violation> {
    let is_safe = |loader: Expression<'_>| {
        let mut names = site.code.paths(loader.id).into_iter().chain([loader.text().to_owned()]);
        names.any(|name| name.contains("SafeLoader") || name.contains("BaseLoader"))
    };
    if site.option("Loader").or(site.positional().get(1).copied()).is_some_and(is_safe) {
        return None;
    }
    let violation = first_argument(site)?;
    let Some(module) = site.receiver.filter(|_| site.arguments.len() == 1) else { return Some(violation) };
    let callee = format!("{}.{}(", module.text(), site.name);
    if !site.expression.text().starts_with(&callee) {
        return Some(violation);
    }
    let start = site.expression.bytes().start;
    let safe = format!("{}.safe_{}(", module.text(), site.name.trim_start_matches("unsafe_"));
    Some(violation.with_fix(start..start + callee.len(), safe, "The safe loader makes only plain data."))
}
