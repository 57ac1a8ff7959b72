//! A mark that is left off the end of a line. It is put in, and the grammar is asked again.

use rutter_model::Fault;

use super::{SyntaxError, line_around, place, refusals};
use crate::Language;
use crate::tree::{Node, Tree};

/// Each costs a parse of the whole text.
const MOST_TRIALS: usize = 8;
const MOST_LINES: usize = 2000;

/// Lists whose items only a comma separates.
const LISTS: &[&str] = &[
    "argument_list",
    "arguments",
    "array_creation_expression",
    "array_expression",
    "enum_variant_list",
    "field_declaration_list",
    "field_initializer_list",
    "formal_parameters",
    "literal_value",
    "parameters",
    "table_constructor",
];

/// A line that the grammar refused, up to where its code ends.
pub(crate) struct Line<'t> {
    pub(crate) text: &'t str,
    /// The rest of the file.
    pub(crate) after: &'t str,
    /// Whether it may be an item of a list.
    is_item: bool,
}

/// For a language whose statements end with `;`.
pub(crate) fn semicolon_or_comma(line: &Line<'_>) -> &'static [&'static str] {
    if line.is_item { &[";", ","] } else { &[";"] }
}

/// For a language whose statements need no mark.
pub(crate) fn comma(line: &Line<'_>) -> &'static [&'static str] {
    if line.is_item { &[","] } else { &[] }
}

/// For a language whose braces also hold lists of values.
pub(crate) fn is_return(statement: &str) -> bool {
    statement.trim_start().starts_with("return ")
}

pub(super) fn find(language: &Language, tree: &Tree<'_>) -> Option<SyntaxError> {
    let text = tree.text;
    let line_ends = refusals(tree).flat_map(|fault| {
        let start = line_around(text, place(fault, text)).start.saturating_sub(1);
        let newlines = text[start..].match_indices('\n').map(move |(at, _)| start + at).chain([text.len()]);
        let last = line_around(text, fault.span.end as usize).end;
        newlines.take_while(move |&at| at <= last)
    });
    let mut ends: Vec<usize> = line_ends.take(MOST_LINES).map(|at| code_end(tree, at)).collect();
    ends.dedup();
    let trials = ends.into_iter().flat_map(|end| marks(language, text, end).iter().map(move |&mark| (end, mark)));
    let mut trials: Vec<_> = trials.collect();
    trials.extend(refusals(tree).filter_map(|fault| before_brace(language, text, fault)).map(|end| (end, ";")));
    // Many a sound line is an item with no comma.
    trials.sort_by_key(|&(_, mark)| mark == ",");
    let is_mended = |&(end, mark): &(usize, &str)| {
        let mended = [&text[..end], mark, &text[end..]].concat();
        language.tree(&mended).is_some_and(|next| {
            let put_in = next.root().descendants().find(|node| node.start() as usize == end && node.is(mark));
            // A comma may set a lost grammar on its way again, so it must leave nothing to refuse.
            let is_better = |put_in: Node<'_>| match mark {
                "," => next.faults.is_empty() && LISTS.contains(&put_in.parent().kind()),
                _ => refusals(&next).count() < refusals(tree).count() && next.damage() < tree.damage(),
            };
            put_in.is_some_and(is_better)
        })
    };
    let (end, mark) = trials.into_iter().take(MOST_TRIALS).find(is_mended)?;
    Some(SyntaxError::certain(text.floor_char_boundary(end.saturating_sub(1)), format!("`{mark}` is missing")))
}

/// Where a statement ends that the grammar refused just before the `}` of a block on one line.
fn before_brace(language: &Language, text: &str, fault: &Fault) -> Option<usize> {
    let (before, after) = text.split_at_checked(fault.span.start as usize)?;
    let statement =
        after.trim_start_matches(' ').starts_with('}').then(|| before.rsplit(['{', ';', '\n']).next())??;
    (language.error_signs.needs_semicolon)(statement).then(|| before.trim_end().len())
}

/// Where the code ends on the line of `offset`, or on the last one before it that has any.
fn code_end(tree: &Tree<'_>, offset: usize) -> usize {
    let mut end = line_around(tree.text, offset).end;
    loop {
        end = tree.text[..end].trim_end().len();
        let last = tree.comments[..tree.comments.partition_point(|comment| (comment.start as usize) < end)].last();
        match last.filter(|comment| comment.end as usize >= end) {
            Some(comment) => end = tree.text.floor_char_boundary(comment.start as usize),
            None => return end,
        }
    }
}

/// The marks that the line which ends at `end` may lack.
fn marks(language: &Language, text: &str, end: usize) -> &'static [&'static str] {
    let start = line_around(text, end).start;
    let line = &text[start..end];
    if line.is_empty() || line.trim() == "}" || line.ends_with([';', ',', ':', '{', '(', '[', '\\']) {
        return &[];
    }
    let is_item = text[..start].trim_end().ends_with([',', '(', '[', '{']) || line.trim().len() == 1;
    (language.error_signs.omitted_marks)(&Line { text: line, after: &text[end..], is_item })
}
