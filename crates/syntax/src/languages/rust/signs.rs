//! What makes a syntax error in Rust certain.

use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    is_macro: |tokens, name| name.text == "!" || tokens.text[..name.start].ends_with("macro_rules! "),
    operators: Operators::All,
    trailing_operators: &["+"],
    forbids_empty_items: true,
    declarers: &["let"],
    omitted_marks: omissions::semicolon_or_comma,
    ..Signs::BRACKETS
};
