//! Editing Codex's TOML with its comments, order and layout kept.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::Edited;
use super::entry::{ADDRESS_KEYS, HAS_ADDRESS, Launch, NAME};

const SERVERS: &str = "mcp_servers";

pub(super) fn launch(text: &str) -> Option<Launch> {
    let document = parse(text).ok()?;
    let entry = document.get(SERVERS)?.get(NAME)?.as_table_like()?;
    Launch::of([words(entry, "command"), words(entry, "args")].concat())
}

pub(super) fn with_entry(text: &str, launch: &Launch) -> Edited {
    let mut document = parse(text)?;
    let is_inline = document.get(SERVERS).is_some_and(Item::is_inline_table);
    let servers = table(document.as_table_mut(), SERVERS, false)?;
    let entry = table(servers, NAME, is_inline)?;
    if ADDRESS_KEYS.iter().any(|key| entry.contains_key(key)) {
        return Err(HAS_ADDRESS.into());
    }
    let (program, arguments) = (words(entry, "command"), words(entry, "args"));
    if program == [launch.program.as_str()] && arguments == launch.arguments {
        return Ok(text.into());
    }
    set(entry, "command", launch.program.as_str().into());
    if arguments != launch.arguments {
        set(entry, "args", Array::from_iter(&launch.arguments).into());
    }
    Ok(document.to_string())
}

pub(super) fn without_entry(text: &str) -> Edited {
    let mut document = parse(text)?;
    let servers = document.as_table_mut().get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let Some(entry) = servers.and_then(|servers| servers.remove(NAME)) else { return Ok(text.into()) };
    // The parser gives the comments above a table to it, though they may speak of what comes before.
    let above = entry.as_table().and_then(|table| table.decor().prefix()?.as_str()).unwrap_or_default();
    Ok(match above.trim_end() {
        "" => document.to_string(),
        comments => format!("{document}{comments}\n"),
    })
}

fn parse(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        // The error's own text quotes the line, which may hold a key.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("it is not valid TOML: {} on line {}", error.message().trim(), before.matches('\n').count() + 1)
    })
}

/// The table under `key`, which is added if it is missing.
fn table<'a>(parent: &'a mut dyn TableLike, key: &str, inline: bool) -> Result<&'a mut dyn TableLike, String> {
    let mut new = Table::new();
    new.set_implicit(true);
    let new = if inline { Item::Value(new.into_inline_table().into()) } else { Item::Table(new) };
    parent.entry(key).or_insert(new).as_table_like_mut().ok_or_else(|| format!("its `{key}` is not a table"))
}

/// The string under `key`, or the strings of the list there.
fn words(entry: &dyn TableLike, key: &str) -> Vec<String> {
    let values: Vec<&Value> = match entry.get(key).and_then(Item::as_value) {
        Some(Value::Array(list)) => list.iter().collect(),
        other => other.into_iter().collect(),
    };
    values.into_iter().filter_map(Value::as_str).map(Into::into).collect()
}

fn set(entry: &mut dyn TableLike, key: &str, mut value: Value) {
    match entry.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = entry.insert(key, Item::Value(value)),
    }
}
