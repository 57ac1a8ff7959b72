//! What makes a syntax error in Ruby certain.

use crate::errors::tokens::Tokens;
use crate::errors::{Operators, Signs, SyntaxError};

pub(super) static SIGNS: Signs = Signs {
    unpaired_block,
    quotes: "\"'",
    operators: Operators::Assignment,
    non_operands: &["end"],
    ..Signs::BRACKETS
};

/// Its words open a block in some places only, so the grammar is asked whether one `end` more or less would do.
fn unpaired_block(tokens: &Tokens<'_>) -> Option<SyntaxError> {
    let is_mended = |head: &str, tail: &str| tokens.language.accepts(&[head, tokens.text, tail].concat());
    let last = tokens.all.last()?.start;
    let missing = is_mended("", "\nend").then(|| SyntaxError::certain(last, "an `end` is missing"));
    missing.or_else(|| is_mended("begin\n", "").then(|| SyntaxError::certain(last, "an `end` closes nothing")))
}
