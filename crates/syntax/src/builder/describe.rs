//! What is kept of a definition's text: its signature and its documentation.

use std::borrow::Cow;
use std::ops::Range;

use rutter_model::{Kind, Span};

use super::{Source, Tokens};
use crate::text;

/// What is left of a definition's header without the annotations that lead it.
pub(super) fn header(source: &Source<'_>, tokens: &Tokens, mut header: Span) -> Span {
    let first = source.annotations.partition_point(|annotation| annotation.start < header.start);
    for annotation in source.annotations[first..].iter().take_while(|annotation| annotation.start < header.end) {
        if tokens.next_start(header.start).is_some_and(|start| start < annotation.start) {
            break;
        }
        header.start = header.start.max(annotation.end).min(header.end);
    }
    header
}

/// A header on one line, without comments. It `is_whole` if the definition has no body after it.
pub(super) fn signature(source: &Source<'_>, header: Span, kind: Kind, is_whole: bool) -> String {
    let (mut at, mut line) = (header.start, String::new());
    let first = source.comments.partition_point(|comment| comment.start < at);
    for comment in source.comments[first..].iter().take_while(|comment| comment.end <= header.end) {
        line.push_str(source.slice(at..comment.start));
        at = comment.end;
    }
    let rest = source.slice(at..header.end.max(at));
    let rest = &rest[..rest.floor_char_boundary(2048)];
    let line = if line.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned(line + rest) };
    match line.trim().split_once('\n') {
        // A variable's value can be a whole table.
        Some((first, _)) if kind.is_data() && is_whole => text::signature(&format!("{first} …")),
        _ => text::signature(&line),
    }
}

/// The run of comments that ends on the line above the offset `start`.
pub(super) fn comment_above<'t>(source: &Source<'t>, start: u32) -> &'t str {
    let before = &source.comments[..source.comments.partition_point(|comment| comment.end <= start)];
    let mut run = start..start;
    for comment in before.iter().rev() {
        let (line, column) = source.position(comment.start);
        let adjacent = source.last_line(comment.clone()) + 1 >= source.position(run.start).0;
        // Keywords such as `export const` may stand between, but nothing that ends or opens a statement.
        let separated = || source.slice(comment.end..run.start).contains(['{', '}', '(', ';', ',', ':']);
        let trails_code = || !source.slice(comment.start - column..comment.start).trim().is_empty();
        if !adjacent || separated() || trails_code() || (line == 1 && source.text.starts_with("#!")) {
            break;
        }
        run = comment.start..if run.is_empty() { comment.end } else { run.end };
    }
    source.slice(run)
}

/// The first run of comments at the top of a file that says more than who owns it and how it is encoded.
pub(super) fn opening_comment<'t>(source: &Source<'t>, tokens: &Tokens) -> &'t str {
    let is_code = |&start: &u32| !["#!", "<?"].iter().any(|mark| source.slice(start..start + 2) == *mark);
    let mut starts = std::iter::successors(tokens.next_start(0), |start| tokens.next_start(start + 1));
    let code = starts.find(is_code).unwrap_or(u32::MAX);
    let mut runs: Vec<Range<u32>> = Vec::new();
    for comment in source.comments.iter().take_while(|comment| comment.end <= code) {
        match runs.last_mut() {
            _ if source.slice(comment.clone()).starts_with("#!") => {}
            Some(run) if source.position(comment.start).0 <= source.last_line(run.clone()) + 1 => run.end = comment.end,
            _ => runs.push(comment.clone()),
        }
    }
    let is_boilerplate = |comment: &str| {
        let comment = comment.to_ascii_lowercase();
        ["copyright", "license", "coding:", "frozen_string_literal", "eslint"].iter().any(|word| comment.contains(word))
    };
    runs.into_iter().map(|run| source.slice(run)).find(|comment| !is_boilerplate(comment)).unwrap_or_default()
}
