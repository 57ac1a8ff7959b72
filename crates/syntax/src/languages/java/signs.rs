//! What makes a syntax error in Java certain.

use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    strings_end_with_line: true,
    operators: Operators::All,
    non_operands: &["*"],
    forbids_empty_items: true,
    declarers: &["int"],
    omitted_marks: omissions::semicolon_or_comma,
    needs_semicolon: |_| true,
    ..Signs::BRACKETS
};
