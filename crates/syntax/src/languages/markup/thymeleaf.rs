//! What Thymeleaf's attributes name: other templates, and the members of what a controller hands over.

use std::sync::LazyLock;

use regex::Regex;
use rutter_model::Role;

use crate::embedded::Use;

/// An attribute with its value, or an expression that is inlined in text.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)\s(?:th:|data-th-|layout:)([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')|\[[\[(]([$*]\{[^\n]*?)[\])]\]"#)
        .unwrap()
});

/// A string, a brace, or a word with the sign before it and the parenthesis after it.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'[^']*'|([$*#@~]?\{|\})|([.#@])?\b([A-Za-z_][A-Za-z0-9_]*)(\()?").unwrap());

/// The name of a template, before its selector.
static FRAGMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(?:~\{\s*)?/?([\w./-]+)\s*(?:::|\}|\(|$)").unwrap());

pub(super) fn is_template(text: &str) -> bool {
    text.contains(" th:") || text.contains("xmlns:th=") || text.contains(" data-th-")
}

pub(super) fn uses(text: &str) -> Vec<Use> {
    let mut uses = Vec::new();
    for markup in MARKUP.captures_iter(text) {
        let Some(code) = markup.get(2).or(markup.get(3)).or(markup.get(4)) else { continue };
        let mut add = |role, kind: &str, found: regex::Match<'_>| {
            let (name, at) =
                (found.as_str(), (code.start() + found.start()) as u32..(code.start() + found.end()) as u32);
            uses.push(Use::Global { role, name: name.into(), global: format!("{kind}{name}"), at });
        };
        if matches!(markup.get(1).map(|it| it.as_str()), Some("replace" | "insert" | "include" | "decorate"))
            && let Some(name) =
                FRAGMENT.captures(code.as_str()).and_then(|it| it.get(1)).filter(|it| it.as_str() != "this")
        {
            add(Role::Call, "Thymeleaf template:", name);
        }
        // `*{name}` is a member of the object that a tag around it has selected. `#dates` and the like are Thymeleaf's own.
        let (mut open, mut is_utility) = (Vec::new(), false);
        for token in TOKEN.captures_iter(code.as_str()) {
            match token.get(1).map(|brace| brace.as_str()) {
                Some("}") => _ = open.pop(),
                Some(brace) => open.push(brace),
                None => {}
            }
            let (Some(word), sign) = (token.get(3), token.get(2).map(|sign| sign.as_str())) else { continue };
            let is_member = match (open.last(), sign) {
                (Some(&"${" | &"*{"), Some(".")) => !is_utility,
                (Some(&"*{"), None) => !matches!(word.as_str(), "and" | "or" | "not" | "null" | "true" | "false"),
                _ => false,
            };
            is_utility = sign == Some("#");
            if is_member {
                add(if token.get(4).is_some() { Role::Call } else { Role::Value }, "template member:", word);
            }
        }
    }
    uses
}
