//! What the actions of Go's templates name: other templates, functions, and the fields and methods of their data.

use std::sync::LazyLock;

use regex::Regex;
use rutter_model::Role;

use crate::embedded::Use;

/// The words that steer a template, and its built-in functions.
const KEYWORDS: &str = "if else end range with break continue define template block nil true false and or not call html index \
                        slice js len print printf println urlquery eq ne lt le gt ge";

static SIGN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\{\{-?\s*(?:(?:[a-z]+ )?\$?\.[A-Za-z]|(?:define|template) "|end\s*-?\}\})"#).unwrap()
});
static ACTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{(?:-?\s*/\*(?s:.*?)(?:\*/|\z)|([^{}]*)\}\})").unwrap());
/// A string, or a word with the sign before it.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""((?:[^"\\\n]|\\.)*)"|`[^`]*`|([.$])?([A-Za-z_][A-Za-z0-9_]*)"#).unwrap());

pub(super) fn is_template(text: &str) -> bool {
    text.contains("{{") && !text.contains("{%") && SIGN.is_match(text)
}

pub(super) fn uses(text: &str) -> Vec<Use> {
    let mut uses = Vec::new();
    for code in ACTION.captures_iter(text).filter_map(|action| action.get(1)) {
        let mut previous = "";
        for token in TOKEN.captures_iter(code.as_str()) {
            let Some(found) = token.get(1).or(token.get(3)).filter(|found| !found.is_empty()) else { continue };
            let (name, is_string) = (found.as_str(), token.get(1).is_some());
            let meaning = match (std::mem::replace(&mut previous, name), token.get(2).map(|sign| sign.as_str())) {
                ("define" | "block", _) if is_string => Some((Role::Type, "Go template definition:")),
                ("template", _) if is_string => Some((Role::Call, "Go template:")),
                _ if is_string => None,
                // One in lower case is a key of a map.
                (_, Some(".")) => name.starts_with(char::is_uppercase).then_some((Role::Value, "template member:")),
                (_, Some(_)) => None,
                _ => KEYWORDS.split(' ').all(|it| it != name).then_some((Role::Call, "Go template function:")),
            };
            let at = (code.start() + found.start()) as u32..(code.start() + found.end()) as u32;
            uses.extend(meaning.map(|(role, kind)| Use::Global {
                role,
                name: name.into(),
                global: format!("{kind}{name}"),
                at,
            }));
        }
    }
    uses
}
