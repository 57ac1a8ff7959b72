//! C functions that write as much as they are given.

use std::sync::LazyLock;

use regex::Regex;
use rutter_syntax::sketch::Shape;

use super::{Rule, Site, calls, high, last};
use crate::Severity;
use crate::finding::Hit;

pub(super) static RULE: Rule = Rule::security(
    "unbounded-write",
    "Nothing limits what is written to the buffer",
    "Use a function that takes its size, such as snprintf or fgets.",
    &[
        calls("c", "gets std.gets", gets),
        calls("c", "strcpy strcat stpcpy wcscpy wcscat std.strcpy std.strcat", copy),
        calls("c", "sprintf std.sprintf", print),
        calls("c", "vsprintf std.vsprintf", high),
        calls("c", "scanf fscanf sscanf std.scanf std.fscanf std.sscanf", scan),
    ],
);

fn gets(site: &Site<'_, '_>) -> Option<Hit> {
    (site.arguments.len() == 1).then(|| Hit::new(Severity::Critical).saying("gets cannot be used safely"))
}

fn copy(site: &Site<'_, '_>) -> Option<Hit> {
    let &[_, source] = site.arguments else { return None };
    let in_function = site.code.function_text(site.term.bytes().start);
    let hit = last(site)?;
    if hit.severity.blocks() && in_function.contains(&format!("strlen({})", source.text())) {
        return Some(Hit::new(Severity::Medium).saying("the source is measured in this function"));
    }
    Some(hit)
}

/// A number takes a few bytes at most. A string takes any.
fn print(site: &Site<'_, '_>) -> Option<Hit> {
    match site.arguments.get(1)?.shape() {
        Shape::Text(format) if !format.replace("%%", "").contains("%s") => {
            Some(Hit::new(Severity::Low).saying("the format takes no string of any length"))
        }
        _ => Some(site.code.input(&site.arguments[1..]).hit()),
    }
}

fn scan(site: &Site<'_, '_>) -> Option<Hit> {
    static UNBOUNDED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%l?[s\[]").expect("it is tested"));
    let Shape::Text(format) = site.arguments.get(usize::from(site.name != "scanf"))?.shape() else { return None };
    UNBOUNDED.is_match(&format.replace("%%", "")).then(|| Hit::new(Severity::High).saying("the format gives no width"))
}
