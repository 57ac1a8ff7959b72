//! What makes a syntax error in Kotlin certain.

use crate::errors::{Operators, Signs};

pub(super) static SIGNS: Signs = Signs {
    strings_end_with_line: true,
    operators: Operators::All,
    non_operands: &["*"],
    forbids_empty_items: true,
    declarers: &["val", "var"],
    ..Signs::BRACKETS
};
