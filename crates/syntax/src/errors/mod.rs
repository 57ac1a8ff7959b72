//! Syntax errors, told apart from what a grammar lacks.
//!
//! Every grammar refuses some valid code, so its refusal alone makes an error only suspected. An error is *certain* when
//! there is a second sign, which no valid program has: a bracket that is never closed, an operator with no operand.

pub(crate) mod blocks;
mod neighbours;
pub(crate) mod omissions;
mod signs;
pub(crate) mod tokens;

use rustc_hash::FxHashMap;
use rutter_model::{Details, Fault, GapKind, Span};

pub(crate) use self::signs::Operators;
pub use self::signs::Signs;
use self::tokens::Tokens;
use crate::Language;
use crate::languages::data;
use crate::tree::Tree;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: usize,
    /// The same for like errors. That of a certain one is fit to show.
    pub cause: String,
    pub is_certain: bool,
}

impl SyntaxError {
    pub(crate) fn certain(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into(), is_certain: true }
    }
}

/// The errors of `text` that none of its `earlier` versions had, in order.
pub fn new_errors(path: &str, language: Option<&Language>, earlier: &[&str], text: &str) -> Vec<SyntaxError> {
    let mut errors = errors(path, language, earlier, text);
    for old in earlier {
        if !errors.is_empty() {
            excuse(&mut errors, text, &self::errors(path, language, earlier, old), old);
        }
    }
    // Settings are often templates, so a document is only suspected of what an edit did to it.
    let is_held_to_grammar = !earlier.is_empty() || language.is_some_and(|language| !language.is_document);
    errors.retain(|error| error.is_certain || is_held_to_grammar || data::is_data(path));
    errors
}

/// Whether a text stands in for a file that Git LFS keeps elsewhere.
pub fn is_lfs_pointer(text: &str) -> bool {
    let is_field = |line: &str| {
        let is_plain = |value: &str| value.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-".contains(c));
        line.split_once(' ').is_some_and(|(key, value)| {
            (["version", "oid", "size"].contains(&key) || key.starts_with("ext-")) && is_plain(value)
        })
    };
    text.starts_with("version https://git-lfs.") && text.trim_end().lines().all(is_field)
}

fn errors(path: &str, language: Option<&Language>, earlier: &[&str], text: &str) -> Vec<SyntaxError> {
    // Where the grammar can tell, a tag in a string or a comment does not count.
    let knows_its_tags = !data::is_data(path)
        && language.is_some_and(|it| it.is_native() || it.query().is_none() && it.grammar().is_some());
    if is_lfs_pointer(text) || !knows_its_tags && template_tags(text).next().is_some() {
        return Vec::new();
    }
    if data::is_data(path) {
        return Vec::from_iter(data::error(path, earlier, text));
    }
    let Some(language) = language.filter(|language| language.parses(text)) else {
        return Vec::new();
    };
    match language.code_within(text) {
        // A page's scripts are often templates.
        Some(_) if language.is_document => Vec::new(),
        Some((host, code)) => in_code(host, &code),
        None => in_code(language, text),
    }
}

/// Where the lines start that are a tag of a template, which becomes code only once it is rendered.
fn template_tags(text: &str) -> impl Iterator<Item = usize> {
    let is_tag =
        |line: &str| [("{%", "%}"), ("<%", "%>")].iter().any(|it| line.starts_with(it.0) && line.ends_with(it.1));
    let lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.trim_start().len(), line.trim()))
    });
    lines.filter(move |(_, line)| is_tag(line)).map(|(start, _)| start)
}

fn in_code(language: &Language, text: &str) -> Vec<SyntaxError> {
    if language.is_native() {
        return refused_by_parser(language, text);
    }
    let Some(tree) = language.tree(text).filter(|tree| refusals(tree).next().is_some()) else { return Vec::new() };
    let tokens = Tokens::of(language, &tree);
    if template_tags(text).any(|tag| tokens.all.binary_search_by_key(&tag, |token| token.start).is_ok()) {
        return Vec::new();
    }
    // Each of these would confuse the tests after it.
    let first = conflict_marker(&tokens).or_else(|| tokens.open_string()).or_else(|| blocks::unbalanced(&tokens));
    let mut certain = first.map_or_else(|| neighbours::impossible(&tokens), |error| vec![error]);
    if certain.is_empty() {
        certain.extend(omissions::find(language, &tree));
    }
    let suspected =
        |fault: &Fault| SyntaxError { offset: place(fault, text), cause: fault.cause.clone(), is_certain: false };
    // The grammar's other refusals may well follow from a certain error.
    if certain.is_empty() { refusals(&tree).map(suspected).collect() } else { certain }
}

/// What a language's own parser refuses is certainly wrong. What it only left unread may be of another dialect.
fn refused_by_parser(language: &Language, text: &str) -> Vec<SyntaxError> {
    let Details { faults, strings, comments, .. } = crate::extract_detailed(language, text).details;
    let is_in = |spans: &[Span], at: u32| {
        spans[..spans.partition_point(|span| span.start <= at)].last().is_some_and(|span| span.contains(at))
    };
    if template_tags(text).any(|tag| !is_in(&strings, tag as u32) && !is_in(&comments, tag as u32)) {
        return Vec::new();
    }
    let error = |fault: &Fault| SyntaxError {
        offset: place(fault, text),
        cause: fault.cause.clone(),
        is_certain: is_refusal(&fault),
    };
    faults.iter().filter(|fault| fault.kind != GapKind::TooDeep).map(error).collect()
}

fn refusals<'t>(tree: &'t Tree<'_>) -> impl Iterator<Item = &'t Fault> {
    tree.faults.iter().filter(is_refusal)
}

/// Whether the text itself is wrong, and not nested too deep or too slow to parse.
fn is_refusal(fault: &&Fault) -> bool {
    matches!(fault.kind, GapKind::Missing | GapKind::Unexpected)
}

/// A missing token belongs to the line before the blanks that precede it.
fn place(fault: &Fault, text: &str) -> usize {
    let start = text.floor_char_boundary(fault.span.start as usize);
    match fault.kind {
        GapKind::Missing => text.floor_char_boundary(text[..start].trim_end().len().saturating_sub(1)),
        _ => start,
    }
}

fn conflict_marker(tokens: &Tokens<'_>) -> Option<SyntaxError> {
    let is_marker =
        |at: usize| tokens.text[at..].starts_with("<<<<<<< ") && (at == 0 || tokens.text[..at].ends_with('\n'));
    let marker = tokens.all.iter().find(|token| token.is_near_fault && is_marker(token.start))?;
    Some(SyntaxError::certain(marker.start, "a merge conflict is not resolved"))
}

/// Where the line that holds `offset` starts and ends.
pub(crate) fn line_around(text: &str, offset: usize) -> std::ops::Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)
        ..before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len())
}

/// Drops each error that `old` had: on the same line of code, or else of the same cause.
fn excuse(errors: &mut Vec<SyntaxError>, text: &str, known: &[SyntaxError], old: &str) {
    let line = |text: &'_ str, error: &SyntaxError| text[line_around(text, error.offset)].trim().to_owned();
    let mut known: Vec<&SyntaxError> = known.iter().collect();
    for by_line in [true, false] {
        let key = |text, error: &SyntaxError| {
            (error.is_certain, if by_line { line(text, error) } else { error.cause.clone() })
        };
        let mut unused: FxHashMap<_, Vec<&SyntaxError>> = FxHashMap::default();
        known.drain(..).for_each(|error| unused.entry(key(old, error)).or_default().push(error));
        errors.retain(|error| unused.get_mut(&key(text, error)).and_then(Vec::pop).is_none());
        known.extend(unused.into_values().flatten());
    }
}
