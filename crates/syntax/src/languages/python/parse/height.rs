//! How high the tree of a text can be, which must be known before it is built.
//!
//! Ruff's parser sets no limit. It takes kilobytes of stack for each open bracket, and checks and drops its trees by recursion.

use ruff_python_ast::token::TokenKind as T;
use ruff_python_parser::Mode;

/// Python itself compiles nothing much higher.
pub(super) const MAX_HEIGHT: usize = 4000;

/// Python's own limit.
const MAX_BRACKETS: usize = 200;

/// None above the limits.
pub(super) fn height(code: &str) -> Option<usize> {
    let mut lexer = ruff_python_parser::lexer::lex(code, Mode::Module);
    height_of_tokens(std::iter::from_fn(|| Some(lexer.next_token()).filter(|kind| !kind.is_eof())))
}

/// The statement, or what stands in a pair of brackets.
#[derive(Default)]
struct Level {
    /// Of the items before the last comma.
    highest: usize,
    /// In the item after it. Each may add one to the height.
    operators: usize,
    /// The highest of the brackets in that item.
    inner: usize,
    /// A comma may stand within an item: `lambda a, b: lambda c, d: e`.
    has_open_end: bool,
}

impl Level {
    fn height(&self) -> usize {
        self.highest.max(self.operators + self.inner)
    }

    fn end_item(&mut self) {
        *self = Self { highest: self.height(), ..Self::default() };
    }

    /// Goes back to the level around this one.
    fn close(&mut self, outer: Self) {
        *self = Self { inner: outer.inner.max(self.height() + 1), ..outer };
    }
}

pub(super) fn height_of_tokens(tokens: impl Iterator<Item = T>) -> Option<usize> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut blocks, mut most_blocks) = (0usize, 0);
    for kind in tokens {
        match kind {
            T::Name | T::String | T::Int | T::Float | T::Comment | T::NonLogicalNewline | T::And | T::Or => {}
            T::FStringStart | T::FStringMiddle | T::FStringEnd => {}
            T::Comma if level.has_open_end => {}
            T::Comma | T::Semi | T::Newline => level.end_item(),
            T::Lpar | T::Lsqb | T::Lbrace if outer.len() == MAX_BRACKETS => return None,
            T::Lpar | T::Lsqb | T::Lbrace => {
                level.operators += usize::from(kind != T::Lbrace);
                outer.push(std::mem::take(&mut level));
            }
            T::Rpar | T::Rsqb | T::Rbrace => outer.pop().into_iter().for_each(|outer| level.close(outer)),
            T::Indent => {
                blocks += 1;
                most_blocks = most_blocks.max(blocks);
            }
            T::Dedent => blocks = blocks.saturating_sub(1),
            _ => {
                level.operators += 1;
                level.has_open_end |= matches!(kind, T::Lambda | T::Yield);
            }
        }
    }
    outer.into_iter().rev().for_each(|outer| level.close(outer));
    (level.height() <= MAX_HEIGHT).then_some(level.height() + most_blocks)
}
