//! Which bytes a new definition takes the place of.

use std::ops::Range;

use rutter_syntax::Declarators;

use super::Parsed;
use crate::lines::{indent_at, rest_of_line, start_of_line};

/// A comment with one of these speaks of the file, wherever it stands.
const OF_THE_FILE: &[&str] = &["#!", "coding:", "coding=", "Copyright", "SPDX-", "frozen_string_literal"];

/// Some grammars end a definition where the next begins, and so give it that one's comment.
pub(super) fn without_what_follows(file: &Parsed<'_>, whole: Range<usize>) -> Range<usize> {
    let Parsed { text, layout, .. } = file;
    let end_before = |offset: usize| text[..offset].trim_end().len().max(whole.start);
    let (mut end, mut reached) = (end_before(whole.end), end_before(whole.end));
    while let Some(comment) = layout.comment_at(reached.saturating_sub(1)).filter(|it| it.start > whole.start) {
        reached = end_before(comment.start);
        let is_others = match start_of_line(text, comment.start).trim() {
            "" => indent_at(text, comment.start).len() <= indent_at(text, whole.start).len(),
            _ => !text[whole.start..comment.start].contains('\n'),
        };
        end = if is_others { reached } else { end };
    }
    whole.start..end
}

/// `own`, and whatever beside it the new text says again: its comment, its line, or the rest up to `reach`.
pub(super) fn to_replace(file: &Parsed<'_>, own: Range<usize>, reach: usize, new: &Parsed<'_>) -> Range<usize> {
    let (text, content) = (file.text, new.text);
    let is_repeated = |part: &str, is_there: bool| is_there && part.contains(char::is_alphanumeric);
    let before = start_of_line(text, own.start).trim_start();
    let repeats_line = content.lines().any(|line| line.trim_start().starts_with(before.trim_end()));
    let start = if is_repeated(before, repeats_line) { own.start - before.len() } else { own.start };

    let after = rest_of_line(text, own.end).trim_end();
    let below = text[own.end..reach.max(own.end)].trim_end();
    let last_comment = new.layout.comment_at(content.len() - 1);
    let code = last_comment.as_ref().map_or(content, |comment| content[..comment.start].trim_end());
    let mut end = own.end;
    if let Some(part) = [below, after].into_iter().find(|part| is_repeated(part, content.ends_with(part.trim()))) {
        end += part.len();
    } else {
        end += usize::from([';', ','].into_iter().any(|mark| after.starts_with(mark) && code.ends_with(mark)));
        let rest = rest_of_line(text, end);
        let beside = file.layout.comment_at(end + rest.len() - rest.trim_start().len());
        // A remark on the last line of a body goes with that body.
        let is_in_body = indent_at(text, own.end).len() > indent_at(text, own.start).len();
        end = beside.filter(|_| last_comment.is_some() || is_in_body).map_or(end, |comment| comment.end);
    }
    comment_above(file, start, new)..end
}

/// Where the comment above `start` begins, if the new text brings one of the same style.
fn comment_above(file: &Parsed<'_>, mut start: usize, new: &Parsed<'_>) -> usize {
    let (mut styles, mut at) = (Vec::new(), 0);
    while let Some(comment) = new.layout.comment_at(at) {
        styles.push(style(&new.text[comment.clone()]));
        at = new.text.len() - new.text[comment.end..].trim_start().len();
    }
    loop {
        let Some(comment) = adjacent_comment(file, start) else { return start };
        let said = &file.text[comment.clone()];
        let is_superseded = styles.contains(&style(said)) && !OF_THE_FILE.iter().any(|word| said.contains(word));
        if !is_superseded && !new.text[..at].contains(said) {
            return start;
        }
        start = comment.start;
        // One block takes the place of one block.
        if said.starts_with("/*") {
            styles.retain(|&other| other != style(said));
        }
    }
}

/// The comment that has its lines to itself, right above `start`.
fn adjacent_comment(file: &Parsed<'_>, start: usize) -> Option<Range<usize>> {
    let end = file.text[..start].trim_end().len();
    let comment = file.layout.comment_at(end.saturating_sub(1)).filter(|comment| comment.start < start)?;
    let is_adjacent = file.text[end..start].matches('\n').count() <= 1;
    (is_adjacent && start_of_line(file.text, comment.start).trim().is_empty()).then_some(comment)
}

/// Where the comments begin that speak of the definition at `start`.
pub(super) fn own_comment(file: &Parsed<'_>, start: usize) -> usize {
    let is_own = |comment: &Range<usize>| {
        let said = &file.text[comment.clone()];
        !said.starts_with("//!") && !OF_THE_FILE.iter().any(|word| said.contains(word))
    };
    let above = |&start: &usize| adjacent_comment(file, start).filter(is_own).map(|comment| comment.start);
    std::iter::successors(Some(start), above).last().unwrap_or(start)
}

/// How a comment opens: `///`, `/**`, `#` or `@doc`.
fn style(comment: &str) -> &str {
    let is_word = comment.starts_with('@');
    let ends = |c: char| c.is_whitespace() || !is_word && c.is_alphanumeric();
    comment.split(ends).next().unwrap_or(comment)
}

/// `own` with its separator and, if it has them to itself, its lines.
pub(super) fn to_remove(text: &str, own: Range<usize>) -> Range<usize> {
    let end = own.end + usize::from(text[own.end..].starts_with([',', ';']));
    let (before, after) = (start_of_line(text, own.start), rest_of_line(text, end));
    match (before.trim(), after.trim_start()) {
        ("", "") => own.start - before.len()..text.len().min(end + after.len() + 1),
        (_, rest) => own.start..end + after.len() - rest.len(),
    }
}

/// The old bytes and their new text, for one of several that a statement declares. The error is what would be lost.
pub(super) fn in_list<'t, 'c>(
    text: &'t str,
    Declarators { statement, items, own }: &Declarators,
    content: &'c str,
) -> Result<(Range<usize>, &'c str), &'t str> {
    let name_of = |item: &Range<usize>| text[item.clone()].split(|c| !is_word(c)).find(|word| !word.is_empty());
    let mut others = items.iter().filter(|item| **item != items[*own]).filter_map(name_of);
    // A name in a value, as in `a = b + 1`, declares nothing.
    let declares = |name: &&str| {
        let mut parts = content.split(',').filter_map(|part| part.split('=').next());
        parts.any(|part| has_word(part, name))
    };
    let Some(missing) = others.find(|name| !declares(name)) else { return Ok((statement.clone(), content)) };
    let (first, item, last) = (&items[0], items[*own].clone(), &items[items.len() - 1]);
    // In `a, b = 1, 2` a name is not beside its value.
    if !matches!(text.get(last.end..statement.end).map(str::trim), Some("" | ";")) {
        return Err(missing);
    } else if content.is_empty() {
        return Ok((
            items.get(own + 1).map_or_else(|| items[own - 1].end..item.end, |next| item.start..next.start),
            "",
        ));
    }
    let head = text[statement.start..first.start].trim_end();
    let without_head = (0..head.len()).filter(|&at| at == 0 || head.as_bytes()[at - 1] == b' ').find_map(|at| {
        content.strip_prefix(&head[at..]).filter(|rest| !rest.starts_with(is_word)).map(str::trim_start)
    });
    let new = without_head.unwrap_or(content).trim_end_matches([';', ',']);
    // With another type before it, it is a statement of its own.
    let declared = new.split(['=', ':', '[', '(']).next().unwrap_or(new);
    if declared.split(|c| !is_word(c)).filter(|word| !word.is_empty()).count() > 1 {
        Err(missing)
    } else {
        Ok((item, new))
    }
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    let is_joined = |before: &str| word.starts_with(is_word) && before.ends_with(is_word);
    text.match_indices(word).any(|(at, _)| !is_joined(&text[..at]) && !text[at + word.len()..].starts_with(is_word))
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
