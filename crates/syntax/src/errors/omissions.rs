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
    "array",
    "array_creation_expression",
    "array_expression",
    "dictionary",
    "enum_variant_list",
    "field_declaration_list",
    "field_initializer_list",
    "formal_parameters",
    "list",
    "literal_value",
    "object",
    "parameters",
    "table_constructor",
];
const PYTHON_HEADS: &[&str] =
    &["async", "class", "def", "elif", "else", "except", "finally", "for", "if", "try", "while", "with"];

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
    let trials =
        ends.into_iter().flat_map(|end| marks(language.name, text, end).into_iter().map(move |mark| (end, mark)));
    let mut trials: Vec<_> = trials.collect();
    trials.extend(refusals(tree).filter_map(|fault| before_brace(language.name, text, fault)).map(|end| (end, ";")));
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
fn before_brace(language: &str, text: &str, fault: &Fault) -> Option<usize> {
    let (before, after) = text.split_at_checked(fault.span.start as usize)?;
    let statement =
        after.trim_start_matches(' ').starts_with('}').then(|| before.rsplit(['{', ';', '\n']).next())??;
    let is_sure = match language {
        "java" | "php" => true,
        // Their braces also hold lists of values.
        "c" | "cpp" | "csharp" => statement.trim_start().starts_with("return "),
        _ => false,
    };
    is_sure.then(|| before.trim_end().len())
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
fn marks(language: &str, text: &str, end: usize) -> Vec<&'static str> {
    let start = line_around(text, end).start;
    let line = &text[start..end];
    let is_item = text[..start].trim_end().ends_with([',', '(', '[', '{']) || line.trim().len() == 1;
    let first_word = line.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let closes_block = line.trim() == "}" && !matches!(language, "python" | "javascript" | "typescript" | "tsx");
    if line.is_empty() || closes_block || line.ends_with([';', ',', ':', '{', '(', '[', '\\']) {
        return Vec::new();
    }
    match language {
        "python" if PYTHON_HEADS.contains(&first_word) || line.trim_start().starts_with(") ->") => vec![":"],
        "java" | "csharp" | "rust" | "php" | "zig" if is_item => vec![";", ","],
        "java" | "csharp" | "rust" | "php" | "zig" => vec![";"],
        "python" | "javascript" | "typescript" | "tsx" | "go" | "lua" if is_item => vec![","],
        "c" | "cpp" if is_surely_statement(line, first_word, &text[end..]) => vec![";"],
        _ => Vec::new(),
    }
}

/// In C, a line that only invokes a macro, or that a macro follows, needs no `;`.
fn is_surely_statement(line: &str, first_word: &str, rest: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let next = rest.lines().skip(1).find(|line| !line.trim().is_empty()).unwrap_or_default();
    let is_plain = |word: &str| word.starts_with(char::is_lowercase);
    let after_word = &line.trim_start()[first_word.len()..];
    let is_method = [".", "->", "::"].iter().any(|mark| after_word.starts_with(mark));
    let is_call = indent(line) > 0 && is_plain(first_word) && is_method;
    let ends_in_macro =
        line.rsplit(' ').next().is_some_and(|last| last.starts_with(|c: char| c.is_uppercase() || c == '_'));
    (line.contains(" = ") || first_word == "return" || is_call)
        && (!ends_in_macro || first_word == "return" && next.trim_start().starts_with('}'))
        && indent(next) <= indent(line)
        && (next.is_empty() || next.trim_start().starts_with('}') || is_plain(next.trim_start()))
}
