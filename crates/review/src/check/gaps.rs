//! Code that the grammar did not read. A call in it that a rule watches is cut out and read by itself.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use rutter_model::GapKind;
use rutter_syntax::Language;
use rutter_syntax::sketch::Sketch;

use super::code::Code;
use super::fragment;
use crate::finding::Hit;
use crate::{Rule, rules};

/// Each costs a few small parses.
const MOST_CUT_OUT: usize = 1000;
const LONGEST_CALL: usize = 4000;

/// Adds the hits in the gaps of `code`. Gives the place and the reason, if some new code is unread even so.
pub(super) fn search(
    language: &'static Language,
    code: &Code<'_>,
    earlier: &[&str],
    hits: &mut Vec<(&'static Rule, Hit)>,
) -> Option<(usize, String)> {
    let mut pieces = watched_calls(code).into_iter();
    for piece in pieces.by_ref().take(MOST_CUT_OUT) {
        let statement = format!("{};", &code.text[piece.clone()]);
        let (head, tail) = fragment::surroundings(language, &statement);
        let whole = [head, &statement, tail].concat();
        let Some(sketch) = Sketch::new(language, &whole) else { continue };
        for (rule, hit) in rules::run_tables(&Code::new(language.name, &sketch, &whole, &code.imports)) {
            let at = piece.start + hit.at.unwrap_or_default().saturating_sub(head.len()).min(piece.len());
            hits.push((rule, Hit { at: Some(at), end: Some(piece.end), fix: None, ..hit }));
        }
    }
    let unread = code.sketch.gaps().find_map(|(kind, bytes)| {
        let reason = match kind {
            GapKind::TooDeep => "its code is nested too deep to read",
            GapKind::Unparsed => "the parser gave up on it",
            _ => return None,
        };
        let is_old = code.text.get(bytes.clone()).is_some_and(|part| earlier.iter().any(|old| old.contains(part)));
        (!is_old).then_some((bytes.start, reason))
    });
    let left = pieces.next().map(|piece| (piece.start, "too much of it is beyond the grammar"));
    unread.or(left).map(|(at, reason)| (at, reason.to_owned()))
}

/// The calls in the gaps that end in a name which a rule has, and which the sketch lacks.
fn watched_calls(code: &Code<'_>) -> Vec<Range<usize>> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)[\w$]+(?:(?:\.|::|->|-)[\w$]+)*").expect("it is tested"));
    if code.sketch.gaps().next().is_none() {
        return Vec::new();
    }
    let mut watched = rules::watched(code.language);
    let aliases = code.imports.iter().filter(|import| watched.contains(&rules::last_word(&import.path)));
    watched.extend(aliases.filter_map(|import| Some(import.name.as_ref()?.to_ascii_lowercase())).collect::<Vec<_>>());
    let known: FxHashSet<usize> = code
        .actions
        .iter()
        .filter(|it| matches!(it.1, rutter_syntax::sketch::Shape::Call(_)))
        .map(|(term, _)| term.bytes().start)
        .collect();
    let mut calls = Vec::new();
    for (_, gap) in code.sketch.gaps() {
        for path in PATH.find_iter(code.text.get(gap.clone()).unwrap_or_default()) {
            let (start, end) = (gap.start + path.start(), gap.start + path.end());
            let name = path.as_str().rsplit(['.', ':', '>']).next().unwrap_or_default().to_ascii_lowercase();
            if watched.contains(&name) && !known.contains(&start) && !code.is_comment(start) && !code.is_string(start) {
                calls.extend(call_end(code, start, end).map(|end| start..end));
            }
        }
    }
    calls
}

/// Where the call of the name at `start..end` ends, if that is a call and no definition.
fn call_end(code: &Code<'_>, start: usize, end: usize) -> Option<usize> {
    let before =
        code.text[code.text.ceil_char_boundary(start.saturating_sub(200))..start].rsplit('\n').next()?.trim_end();
    let rest = &code.text[end..code.text.floor_char_boundary(end + LONGEST_CALL)];
    let last_word = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    let may_precede = ["", "return", "await", "yield", "new", "else", "then", "do", "in", "not", "and", "or", "if"];
    if !may_precede.contains(&last_word)
        || before.ends_with(['.', '"', '\''])
        || code.language == "c" && before.ends_with('*')
    {
        return None;
    }
    if !rest.starts_with('(') {
        let is_command = matches!(code.language, "bash" | "powershell" | "ruby") && rest.starts_with(' ');
        return is_command.then(|| end + rest.find('\n').unwrap_or(rest.len()));
    }
    let mut depth = 0;
    for (at, bracket) in rest.match_indices(['(', ')']) {
        depth += if bracket == "(" { 1 } else { -1 };
        if depth == 0 {
            let is_method = code.language == "javascript" && rest[at + 1..].trim_start().starts_with('{');
            return (!is_method).then_some(end + at + 1);
        }
    }
    Some(end + rest.len())
}
