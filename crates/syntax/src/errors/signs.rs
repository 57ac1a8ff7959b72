//! What a language declares about the signs that make an error in it certain. With none, errors stay suspected.

use super::SyntaxError;
use super::blocks::{BRACKETS, Pair, is_uneven_outside_strings};
use super::omissions::Line;
use super::tokens::{Token, Tokens};

pub struct Signs {
    /// The brackets that come in pairs wherever they are not in a string or a comment.
    pub(crate) brackets: &'static [Pair],
    /// Where a grammar is lost it may take a string or a comment for code, so a count made without it must be uneven too.
    pub(crate) is_uneven: fn(&Tokens<'_>, Pair) -> bool,
    /// Finds a block of keywords that is not closed, or not opened.
    pub(crate) unpaired_block: fn(&Tokens<'_>) -> Option<SyntaxError>,
    /// What opens a string.
    pub(crate) quotes: &'static str,
    pub(crate) strings_end_with_line: bool,
    /// Whether the brackets after this token hold the arguments of a macro, which may be any tokens.
    pub(crate) is_macro: fn(&Tokens<'_>, &Token<'_>) -> bool,
    pub(crate) operators: Operators,
    /// Operators that may end a list, as `+` may end Rust's bounds.
    pub(crate) trailing_operators: &'static [&'static str],
    /// What no operand starts with, besides closing brackets and separators.
    pub(crate) non_operands: &'static [&'static str],
    /// Whether a `,` must follow an item.
    pub(crate) forbids_empty_items: bool,
    /// Words that start a declaration, and so cannot be followed by `=`.
    pub(crate) declarers: &'static [&'static str],
    /// The marks that a line may lack at its end.
    pub(crate) omitted_marks: fn(&Line<'_>) -> &'static [&'static str],
    /// Whether this statement, before the `}` of a block on one line, needs a `;`.
    pub(crate) needs_semicolon: fn(&str) -> bool,
}

/// Which operators must have an operand on each side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operators {
    Unknown,
    /// Only `=` between blanks, since any other may be a name or a value by itself.
    Assignment,
    /// Not `&&` and `||`, and macros may put two values side by side.
    Arithmetic,
    All,
}

impl Signs {
    pub(crate) const NONE: Self = Self {
        brackets: &[],
        is_uneven: is_uneven_outside_strings,
        unpaired_block: |_| None,
        quotes: "\"",
        strings_end_with_line: false,
        is_macro: |_, _| false,
        operators: Operators::Unknown,
        trailing_operators: &[],
        non_operands: &[],
        forbids_empty_items: false,
        declarers: &[],
        omitted_marks: |_| &[],
        needs_semicolon: |_| false,
    };

    /// Brackets of all three kinds come in pairs.
    pub const BRACKETS: Self = Self::paired(BRACKETS);

    pub const fn paired(brackets: &'static [Pair]) -> Self {
        Self { brackets, ..Self::NONE }
    }

    pub const fn with_single_quotes(self) -> Self {
        Self { quotes: "\"'", ..self }
    }
}
