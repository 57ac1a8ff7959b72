//! The templates of `format!` and its kin, which may capture variables.

use rutter_model::ExprId;

use crate::builder::Builder;
use crate::tree::Node;

/// How many arguments at least precede the template of a macro that formats as `format!` does.
pub(super) fn position(name: &str) -> Option<usize> {
    match name.trim_start_matches("debug_") {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" => Some(0),
        "panic" | "todo" | "unimplemented" | "unreachable" | "anyhow" | "bail" | "eyre" => Some(0),
        "log" | "trace" | "debug" | "info" | "warn" | "error" => Some(0),
        "write" | "writeln" | "assert" | "ensure" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}

/// A template, whose `{name}` means a variable unless another argument in `group` has that name.
pub(super) fn read<'t>(b: &mut Builder<'t>, string: Node<'t>, group: Node<'t>) -> ExprId {
    let (content, like) = (string.between_quotes(), b.literal("str"));
    let text = b.source(content);
    let given: Vec<_> = group.all("=").map(|equals| equals.previous().text()).collect();
    let name_in = |hole: &'t str| hole[1..].split([':', '}']).next().unwrap_or_default();
    let (mut holes, mut at) = (Vec::new(), 0);
    while let Some(open) = text[at..].find('{').map(|open| at + open) {
        if text[open + 1..].starts_with('{') {
            at = open + 2;
            continue;
        }
        let Some(length) = text[open..].find('}') else { break };
        at = open + length + 1;
        let name = name_in(&text[open..at]);
        let is_name =
            name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_name && !text[..open].ends_with("\\u") && !given.contains(&name) {
            holes.push(content.start + open as u32..content.start + at as u32);
        }
    }
    b.interpolated(content, holes, like, |b, hole| match name_in(b.source(hole.clone())) {
        "self" => b.this(),
        name => b.name(hole.start + 1..hole.start + 1 + name.len() as u32),
    })
}
