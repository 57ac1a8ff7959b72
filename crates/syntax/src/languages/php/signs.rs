//! What makes a syntax error in PHP certain.

use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    quotes: "\"'",
    operators: Operators::All,
    omitted_marks: omissions::semicolon_or_comma,
    needs_semicolon: |_| true,
    ..Signs::BRACKETS
};
