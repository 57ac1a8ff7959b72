//! Code that the parser did not read. A call in it that a rule watches is cut out and read by itself.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use rutter_model::{BindingFlags, GapKind};

use super::code::Code;
use super::fragment;
use super::sinks::Sinks;
use crate::Rule;
use crate::finding::Violation;

/// Each costs a few small parses.
const MAX_CUT_OUT: usize = 1000;
const LONGEST_CALL: usize = 4000;

/// Adds the violations in the gaps of `code`. Gives the place and the reason, if some new code is unread even so.
pub(super) fn search(
    code: &Code<'_>,
    sinks: &Sinks,
    earlier: &[&str],
    violations: &mut Vec<(&'static Rule, Violation)>,
) -> Option<(usize, String)> {
    code.details.faults.first()?;
    let mut pieces = watched_calls(code, sinks).into_iter();
    for piece in pieces.by_ref().take(MAX_CUT_OUT) {
        let statement = format!("{};", &code.text[piece.clone()]);
        let (head, tail) = fragment::wrapper(code.language, &statement);
        let whole = [head, &statement, tail].concat();
        for (rule, violation) in Code::read(code.language, code.rules, &whole, Some(code.facts), |it| sinks.check(it)) {
            let at = piece.start + violation.at.unwrap_or_default().saturating_sub(head.len()).min(piece.len());
            violations.push((rule, Violation { at: Some(at), end: Some(piece.end), fix: None, ..violation }));
        }
    }
    let unread = code.details.faults.iter().find_map(|fault| {
        let part = fault.span.of(code.text);
        let reason = match fault.kind {
            GapKind::TooDeep => "its code is nested too deep to read",
            // A piece of one line, such as a template's tag, has been searched as any refusal has.
            GapKind::Unparsed if part.len() > LONGEST_CALL || part.trim_end().contains('\n') => {
                "the parser gave up on it"
            }
            _ => return None,
        };
        let is_old = earlier.iter().any(|old| old.contains(part));
        (!is_old).then_some((fault.span.start as usize, reason))
    });
    let left = pieces.next().map(|piece| (piece.start, "too much of it is beyond the grammar"));
    unread.or(left).map(|(at, reason)| (at, reason.to_owned()))
}

/// The calls in the gaps that end in a name which a sink has, and which the facts lack.
fn watched_calls(code: &Code<'_>, sinks: &Sinks) -> Vec<Range<usize>> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)[\w$]+(?:(?:\.|::|->|-)[\w$]+)*").expect("it is tested"));
    let imports = code.facts.bindings().iter().filter(|row| row.flags.contains(BindingFlags::ALIAS));
    let aliases = imports.filter(|row| code.paths(row.value).iter().any(|path| sinks.watches_call(path)));
    let aliases: FxHashSet<&str> = aliases.map(|row| code.facts.str(row.name)).collect();
    let known: FxHashSet<usize> = code.calls.values().map(|&id| code.details.ref_span(id).end as usize).collect();
    let mut calls = Vec::new();
    for gap in code.details.faults.iter().map(|fault| fault.span) {
        for path in PATH.find_iter(gap.of(code.text)) {
            let (start, end) = (gap.start as usize + path.start(), gap.start as usize + path.end());
            let name = path.as_str().rsplit(['.', ':', '>']).next().unwrap_or_default();
            let is_watched = sinks.watches_call(name) || aliases.contains(name);
            if is_watched && !known.contains(&end) && !code.is_comment(start) && !code.is_string(start) {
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
    if !may_precede.contains(&last_word) || before.ends_with(['.', '"', '\'']) {
        return None;
    }
    if !rest.starts_with('(') {
        let is_command = code.rules.has_commands && rest.starts_with(' ');
        return is_command.then(|| end + rest.find('\n').unwrap_or(rest.len()));
    }
    let mut depth = 0;
    let closing = rest.match_indices(['(', ')']).find(|&(_, bracket)| {
        depth += if bracket == "(" { 1 } else { -1 };
        depth == 0
    });
    let length = closing.map_or(rest.len(), |(at, _)| at + 1);
    (!(code.rules.is_definition)(before, rest[length..].trim_start())).then_some(end + length)
}
