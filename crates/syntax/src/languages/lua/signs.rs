//! What makes a syntax error in Lua certain.

use crate::errors::blocks::unpaired_word;
use crate::errors::{Operators, Signs, omissions};

pub(super) static SIGNS: Signs = Signs {
    unpaired_block: |tokens| Some(unpaired_word(tokens, (&["function", "if", "do"], "end"), |_| true)?.0),
    quotes: "\"'",
    strings_end_with_line: true,
    operators: Operators::All,
    non_operands: &["*", "end"],
    forbids_empty_items: true,
    declarers: &["local"],
    omitted_marks: omissions::comma,
    ..Signs::BRACKETS
};
