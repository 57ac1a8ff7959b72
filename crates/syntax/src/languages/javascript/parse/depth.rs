//! The stack that the parser may need, which recurses with no limit of its own.
//!
//! Only the parser knows which bytes are code, so every byte that could open a level counts, and none closes one.
//! That is far more than real code takes, but a page of stack costs nothing until it is used.

use crate::builder::MAX_DEPTH;

/// Each is about twice the largest that was measured for one level.
const STACK_PER_BRACKET: usize = 4096;
const STACK_PER_MARK: usize = 1024;
const STACK_PER_WORD: usize = 1024;

const LEAST_STACK: usize = 256 << 10;
const MOST_STACK: usize = 2047 << 20;

pub(super) struct Depth {
    stack: usize,
    /// Whether its brackets, with those in strings and comments, go deeper than is read.
    pub(super) may_be_excessive: bool,
}

impl Depth {
    pub(super) fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let (mut brackets, mut marks, mut words) = (0, 0, 0);
        let (mut open, mut angles, mut deepest) = (0_usize, 0_usize, 0);
        let mut before = b' ';
        // No branch depends on a byte, since none could be predicted.
        for &byte in bytes {
            let is_opener = usize::from((byte == b'(') | (byte == b'[') | (byte == b'{'));
            let is_closer = usize::from((byte == b')') | (byte == b']') | (byte == b'}'));
            brackets += is_opener + usize::from(byte == b'<');
            marks += usize::from(IS_OPERATOR[usize::from(byte)]);
            // A keyword before a bracket or a mark is within the allowance of that.
            words += usize::from(before.is_ascii_alphanumeric() & !byte.is_ascii_graphic());
            open = (open + is_opener).saturating_sub(is_closer);
            angles = (angles + usize::from(byte == b'<')).saturating_sub(usize::from(byte == b'>'));
            deepest = deepest.max(open).max(angles);
            before = byte;
        }
        let levels = [(brackets, STACK_PER_BRACKET), (marks, STACK_PER_MARK), (words, STACK_PER_WORD)];
        let stack =
            levels.iter().fold(LEAST_STACK, |sum, (count, each)| sum.saturating_add(count.saturating_mul(*each)));
        Self { stack, may_be_excessive: deepest > MAX_DEPTH }
    }

    /// None if that is more than a system can be asked for.
    pub(super) fn with_stack<T>(&self, parse: impl FnOnce() -> T) -> Option<T> {
        (self.stack <= MOST_STACK).then(|| stacker::maybe_grow(self.stack, self.stack, parse))
    }
}

/// The marks that may be followed by an operand which is parsed one level further down.
const IS_OPERATOR: [bool; 256] = {
    let (marks, mut table, mut at) = (b"!%&*+-./:=>?@^|~`", [false; 256], 0);
    while at < marks.len() {
        table[marks[at] as usize] = true;
        at += 1;
    }
    table
};
