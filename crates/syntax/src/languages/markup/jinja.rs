//! What the tags of Django's and Jinja's templates name: other templates, routes, tags, filters, functions and members.

use std::sync::LazyLock;

use regex::Regex;
use rutter_model::Role;

use crate::embedded::Use;

/// The tags that steer a template, and that no project defines.
const KEYWORDS: &str =
    "if elif else for empty with block load set macro call autoescape extends include import from url";

/// A comment, a tag, or a value to print. Django lets none of them span lines, but Jinja does.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let unread = ["comment", "verbatim", "raw"].map(|tag| format!(r"\{{%-?\s*{tag}\b.*?(?:\{{%-?\s*end{tag}\b|\z)"));
    Regex::new(&format!(r"(?s)\{{#[^\n]*?(?:#\}}|\n|\z)|{}|\{{%([^{{]*?)%\}}|\{{\{{([^{{}}]*)\}}\}}", unread.join("|")))
        .unwrap()
});

/// A string, or a word with the sign before it and the parenthesis after it.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""([^"\n]*)"|'([^'\n]*)'|(\|\s*|\.)?\b([A-Za-z_][A-Za-z0-9_]*)(\()?"#).unwrap());

pub(super) fn uses(text: &str) -> Vec<Use> {
    let mut uses = Vec::new();
    for markup in MARKUP.captures_iter(text) {
        let Some(code) = markup.get(1).or(markup.get(2)) else { continue };
        let mut previous = "";
        for (index, token) in TOKEN.captures_iter(code.as_str()).enumerate() {
            let Some(found) = token.get(1).or(token.get(2)).or(token.get(4)) else { continue };
            let (name, is_string, is_call) = (found.as_str(), token.get(4).is_none(), token.get(5).is_some());
            let is_in_tag = |at: usize| markup.get(1).is_some() && index == at;
            let meaning = match (std::mem::replace(&mut previous, name), token.get(3).map(|sign| sign.as_str())) {
                ("extends" | "include" | "import" | "from", _) if is_string && is_in_tag(1) => {
                    Some((Role::Call, "template:"))
                }
                // A router of REST framework adds `api-root` itself.
                ("url", _) if is_string && is_in_tag(1) && !name.ends_with("api-root") => {
                    Some((Role::Value, "Django route:"))
                }
                // Which blueprint a leading dot means is only known at run time, and Flask serves `static` itself.
                ("url_for", _) if is_string && !name.starts_with('.') && !name.ends_with("static") => {
                    Some((Role::Value, "Flask route:"))
                }
                _ if is_string || name == "url_for" => None,
                (_, Some(".")) => Some((if is_call { Role::Call } else { Role::Value }, "template member:")),
                (_, Some(_)) => Some((Role::Call, "template filter:")),
                _ if is_in_tag(0) && (name.starts_with("end") || KEYWORDS.split(' ').any(|it| it == name)) => None,
                _ if is_in_tag(0) => Some((Role::Call, "template tag:")),
                _ => is_call.then_some((Role::Call, "template function:")),
            };
            let at = (code.start() + found.start()) as u32..(code.start() + found.end()) as u32;
            let named = meaning.filter(|_| !name.is_empty());
            uses.extend(named.map(|(role, kind)| Use::Global {
                role,
                name: name.into(),
                global: format!("{kind}{name}"),
                at,
            }));
        }
    }
    uses
}
