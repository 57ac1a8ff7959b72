//! Editing JSON with its comments, order and layout kept.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};

use super::Edited;
use super::entry::{ADDRESS_KEYS, HAS_ADDRESS, Launch, NAME};
use super::hosts::Shape;

/// What editors accept in their settings, and no more: a file that its host cannot read is not ours to mend.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn launch(text: &str, shape: Shape) -> Option<Launch> {
    // The tree lives only as long as its root does.
    let root = parse(text).ok()?;
    let entry = root.object_value()?.object_value(shape.servers)?.object_value(NAME)?;
    Launch::of([words(&entry, "command"), words(&entry, "args")].concat())
}

pub(super) fn with_entry(text: &str, shape: Shape, launch: &Launch) -> Edited {
    edit(text, |top| {
        let entry = object(&object(top, shape.servers)?, NAME)?;
        if ADDRESS_KEYS.iter().any(|key| entry.get(key).is_some()) {
            return Err(HAS_ADDRESS.into());
        }
        if let Some(kind) = shape.kind {
            set_text(&entry, "type", kind);
        }
        if shape.one_list {
            set_list(&entry, "command", &[std::slice::from_ref(&launch.program), &launch.arguments].concat());
        } else {
            set_text(&entry, "command", &launch.program);
            set_list(&entry, "args", &launch.arguments);
        }
        if shape.lists_tools && entry.get("tools").is_none() {
            set_list(&entry, "tools", &["*".to_owned()]);
        }
        Ok(())
    })
}

pub(super) fn without_entry(text: &str, shape: Shape) -> Edited {
    reduce(text, |top| {
        if let Some(entry) = top.object_value(shape.servers).and_then(|servers| servers.get(NAME)) {
            entry.remove();
            remove_if_empty(top, shape.servers);
        }
    })
}

pub(super) fn edit(text: &str, change: impl FnOnce(&CstObject) -> Result<(), String>) -> Edited {
    let root = parse(if text.trim().is_empty() { "{}\n" } else { text })?;
    change(&root.object_value_or_create().ok_or("it is not a JSON object")?)?;
    Ok(root.to_string())
}

/// As [`edit`], for a change that only removes.
pub(super) fn reduce(text: &str, change: impl FnOnce(&CstObject)) -> Edited {
    let root = parse(text)?;
    root.object_value().inspect(|top| change(top));
    let reduced = root.to_string();
    Ok(if reduced != text && is_empty(&reduced) { "{}\n".into() } else { reduced })
}

fn parse(text: &str) -> Result<CstRootNode, String> {
    CstRootNode::parse(text, &SYNTAX).map_err(|error| format!("it is not valid JSON: {error}"))
}

/// The object under `key`, which is added if it is missing.
pub(super) fn object(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    // Hosts read the last of two, and the parser finds the first.
    if parent.properties().iter().filter(|it| it.decoded_name().as_deref() == Some(key)).count() > 1 {
        return Err(format!("it has `{key}` twice; merge the two"));
    }
    match value(parent, key) {
        Some(node) if node.as_object().is_none() && node.as_null_keyword().is_none() => {
            Err(format!("its `{key}` is not an object"))
        }
        _ => Ok(parent.object_value_or_set(key)),
    }
}

/// A comment inside counts as content.
pub(super) fn remove_if_empty(parent: &CstObject, key: &str) {
    if value(parent, key).is_some_and(|node| is_empty(&node.to_string())) {
        parent.get(key).into_iter().for_each(|property| property.remove());
    }
}

fn is_empty(json: &str) -> bool {
    matches!(json.split_whitespace().collect::<String>().as_str(), "{}" | "[]")
}

fn value(parent: &CstObject, key: &str) -> Option<CstNode> {
    parent.get(key)?.value()
}

/// The string under `key`, or the strings of the list there.
pub(super) fn words(parent: &CstObject, key: &str) -> Vec<String> {
    let nodes = parent.array_value(key).map_or_else(|| Vec::from_iter(value(parent, key)), |list| list.elements());
    nodes.iter().filter_map(|node| node.as_string_lit()?.decoded_value().ok()).collect()
}

pub(super) fn set_text(parent: &CstObject, key: &str, text: &str) {
    if words(parent, key) != [text] {
        set(parent, key, CstInputValue::String(text.into()));
    }
}

fn set_list(parent: &CstObject, key: &str, list: &[String]) {
    if parent.array_value(key).is_none() || words(parent, key) != list {
        set(parent, key, CstInputValue::Array(list.iter().cloned().map(CstInputValue::String).collect()));
    }
}

fn set(parent: &CstObject, key: &str, value: CstInputValue) {
    match parent.get(key) {
        Some(property) => property.set_value(value),
        None => _ = parent.append(key, value),
    }
}
