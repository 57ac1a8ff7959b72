//! What makes a syntax error in C# certain.

use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    strings_end_with_line: true,
    operators: Operators::All,
    declarers: &["int"],
    omitted_marks: omissions::semicolon_or_comma,
    needs_semicolon: omissions::is_return,
    ..Signs::BRACKETS
};
