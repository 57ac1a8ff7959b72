//! What makes a syntax error in C or C++ certain.

use crate::errors::tokens::Class;
use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    strings_end_with_line: true,
    is_macro: |_, name| name.class == Class::Word && !name.text.contains(char::is_lowercase),
    operators: Operators::Arithmetic,
    declarers: &["int"],
    omitted_marks: |line| if is_surely_statement(line.text, line.after) { &[";"] } else { &[] },
    needs_semicolon: omissions::is_return,
    ..Signs::BRACKETS
};

/// A line that only invokes a macro, or that a macro follows, needs no `;`.
fn is_surely_statement(line: &str, rest: &str) -> bool {
    let first_word = line.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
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
