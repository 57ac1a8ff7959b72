//! Indenting a new definition as the old one was. The lines of a string stay as they are given.

use std::ops::Range;

use rutter_syntax::Layout;

use super::Parsed;
use crate::lines::{indent_at, indent_of, start_of_line};

/// `content` for the place of `old`, from its first word on.
///
/// It may come at the old definition's depth, at the margin, or with only its first line at the margin.
pub(super) fn fitted(file: &Parsed<'_>, old: Range<usize>, content: &str) -> String {
    let content = content.trim_end();
    let first_word = content.len() - content.trim_start().len();
    let (given, content) = (indent_at(content, first_word), &content[first_word..]);
    if !content.contains('\n') {
        return content.to_owned();
    }
    let indent = indent_at(file.text, old.start);
    let is_code = code_lines(file, &old, content);
    let code = || content.split('\n').zip(&is_code).skip(1).filter(|(_, is_code)| **is_code).map(|(line, _)| line);

    let old_lines = file.text[old.start - start_of_line(file.text, old.start).len()..old.end].lines();
    let steps = step(old_lines).zip(step(code().chain([given]))).filter(|_| !file.language.is_document);
    let restyled = |margin: &str| match steps {
        Some((ours, theirs)) if ours.starts_with('\t') != theirs.starts_with('\t') => margin.replace(theirs, ours),
        _ => margin.to_owned(),
    };
    let given = restyled(given);
    let margins: Vec<String> = code().map(|line| restyled(indent_of(line))).collect();
    // At the same depth as the first line stand only what follows a decorator or comment, and what closes a block.
    let has_peer = content.starts_with(['@', '#', '/', '[', '-'])
        || code().last().is_some_and(|line| line.trim().starts_with(['}', ')', ']']) || line.trim() == "end");
    let is_in_place = given.is_empty()
        && margins.iter().all(|margin| margin.starts_with(indent) && (has_peer || margin.len() > indent.len()));

    let mut margins = margins.iter();
    let lines = content.split('\n').zip(&is_code).enumerate().map(|(number, (line, &is_code))| {
        let Some(margin) = (number > 0 && is_code).then(|| margins.next()).flatten() else { return line.to_owned() };
        let words = &line[indent_of(line).len()..];
        match margin.strip_prefix(&given) {
            Some(inner) if !is_in_place => format!("{indent}{inner}{words}"),
            _ => format!("{margin}{words}"),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// For each line of `content`, whether it is neither blank nor inside a literal.
fn code_lines(file: &Parsed<'_>, old: &Range<usize>, content: &str) -> Vec<bool> {
    // A method may parse only in its class, and a block that is not yet indented only alone.
    let in_place = Layout::of(file.language, &[&file.text[..old.start], content, &file.text[old.end..]].concat());
    let alone = (in_place.faults > file.layout.faults).then(|| Layout::of(file.language, &format!("{content}\n")));
    let (layout, mut at) = alone.filter(|alone| alone.faults == 0).map_or((in_place, old.start), |alone| (alone, 0));
    let is_code = |line: &str| {
        let start = at;
        at += line.len() + 1;
        !line.trim().is_empty() && !layout.is_in_literal(start)
    };
    content.split('\n').map(is_code).collect()
}

/// One level of indentation in these lines: a tab if any has one, or else the fewest spaces.
fn step<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // The stars of a block comment are aligned, not indented.
    let margins = lines.filter(|line| !line.trim_start().starts_with('*')).map(indent_of).filter(|it| !it.is_empty());
    margins.map(|margin| if margin.starts_with('\t') { "\t" } else { margin }).min_by_key(|margin| margin.len())
}
