//! What makes a syntax error in Elixir certain.

use crate::errors::blocks::unpaired_word;
use crate::errors::{Operators, Signs};

pub(super) static SIGNS: Signs = Signs {
    unpaired_block: |tokens| Some(unpaired_word(tokens, (&["do", "fn"], "end"), |_| true)?.0),
    operators: Operators::Assignment,
    non_operands: &["end"],
    ..Signs::BRACKETS
};
