//! A text that the parser reads in place of another, with the way back.

use std::ops::Range;

pub(crate) type Squeeze = fn(&str) -> Squeezed;

pub(crate) struct Squeezed {
    bytes: Vec<u8>,
    /// For each byte, where the stretch that it stands for starts.
    origins: Vec<u32>,
    whole_len: usize,
}

impl Squeezed {
    pub(crate) fn for_text(text: &[u8]) -> Self {
        let expected = text.len() / 2;
        Self { bytes: Vec::with_capacity(expected), origins: Vec::with_capacity(expected), whole_len: text.len() }
    }

    pub(crate) fn keep(&mut self, text: &[u8], kept: Range<usize>) {
        kept.for_each(|at| self.stand_in(text[at], at));
    }

    /// Has `byte` stand for all from `start` up to whatever is added next.
    pub(crate) fn stand_in(&mut self, byte: u8, start: usize) {
        self.bytes.push(byte);
        self.origins.push(start as u32);
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn origin(&self, offset: usize) -> usize {
        self.origins.get(offset).map_or(self.whole_len, |&origin| origin as usize)
    }
}
