//! A document's id and title, from wherever its team writes them.

use super::front_matter::FrontMatter;
use super::markdown::Body;
use super::{slug, stem};
use crate::Id;

const LONGEST_TITLE: usize = 160;

/// From the front matter, else the file's name, else the first heading, else a number in the file's name.
pub(super) fn id(path: Option<&str>, front: &FrontMatter, body: &Body) -> Option<Id> {
    let in_heading = || Some(Id::opening(body.title.as_deref()?.trim_start_matches('['))?.0);
    let in_name = || Some(Id::opening(stem(path?))?.0);
    front.get("id").and_then(Id::parse).or_else(in_name).or_else(in_heading).or_else(|| numbered(path?, body))
}

/// `adr/0007-title.md`, `specs/003-title.md`, `specs/003-title/spec.md`, or a numbered file laid out as a decision.
fn numbered(path: &str, body: &Body) -> Option<Id> {
    let mut folders: Vec<&str> = path.split('/').collect();
    let name = stem(folders.pop()?);
    let name = if name.eq_ignore_ascii_case("spec") { folders.pop()? } else { name };
    let (number, title) = leading_number(name)?;
    if matches!(slug(title).as_str(), "template" | "adr-template") {
        return None;
    }
    let is_in = |words: &[&str]| folders.iter().any(|folder| slug(folder).split('-').any(|it| words.contains(&it)));
    let has = |name: &str| body.sections.iter().any(|section| section.name.eq_ignore_ascii_case(name));
    if is_in(&["adr", "adrs", "decision", "decisions"]) || has("decision outcome") || has("status") && has("decision") {
        Some(Id::new("ADR", number))
    } else {
        folders.last().is_some_and(|it| matches!(slug(it).as_str(), "spec" | "specs")).then(|| Id::new("SPEC", number))
    }
}

/// The digits or the ISO date that open a name, and the rest.
fn leading_number(name: &str) -> Option<(&str, &str)> {
    let is_date = |start: &str| start.len() == 10 && start.parse::<jiff::civil::Date>().is_ok();
    let digits = name.bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = name.split_at(if name.get(..10).is_some_and(is_date) { 10 } else { digits });
    (digits > 0 && !rest.starts_with(char::is_alphanumeric)).then_some((number, rest))
}

pub(super) fn title(path: Option<&str>, id: Option<&Id>, front: &FrontMatter, body: &Body) -> String {
    let written = front.get("title").or(body.title.as_deref());
    let bare = written.map(|title| id.map_or(title, |id| without_id(title, id))).filter(|title| !title.is_empty());
    let from_name = || path.map(|path| id.map_or(stem(path), |id| without_id(stem(path), id)).replace(['-', '_'], " "));
    let title = bare.map(str::to_owned).or_else(from_name).unwrap_or_default();
    title[..title.floor_char_boundary(LONGEST_TITLE)].split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `ADR-007: Queues` and `7. Queues` are both `Queues`, but `3 replicas` in ADR-007 stays whole.
fn without_id<'a>(title: &'a str, id: &Id) -> &'a str {
    let after_id = Id::opening(title.trim_start_matches('[')).filter(|(found, _)| found == id).map(|(_, rest)| rest);
    let after_number = || leading_number(title).filter(|(number, _)| Id::new(id.prefix(), number) == *id);
    let rest = after_id.or_else(|| after_number().map(|(_, rest)| rest));
    rest.map_or(title, |rest| rest.trim_start_matches([']', '.', ':', '-', '_', '–', '—', ' ']))
}
