//! What makes a syntax error in Go certain.

use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    quotes: "\"`",
    strings_end_with_line: true,
    operators: Operators::All,
    forbids_empty_items: true,
    declarers: &["var", "const"],
    omitted_marks: omissions::comma,
    ..Signs::BRACKETS
};
