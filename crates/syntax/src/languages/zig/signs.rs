//! What makes a syntax error in Zig certain.

use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    strings_end_with_line: true,
    operators: Operators::All,
    omitted_marks: omissions::semicolon_or_comma,
    ..Signs::BRACKETS
};
