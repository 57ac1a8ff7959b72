//! Nested ranges of a text, found by an offset.

use std::cmp::Reverse;
use std::ops::Range;

/// In the order of their starts, each with the place of the one around it.
pub(super) struct Spans<T>(Vec<(Range<usize>, T, Option<usize>)>);

impl<T: Copy> Spans<T> {
    pub(super) fn new(spans: impl Iterator<Item = (Range<usize>, T)>) -> Self {
        let mut all: Vec<_> = spans.map(|(bytes, value)| (bytes, value, None)).collect();
        all.sort_by_key(|(bytes, ..)| (bytes.start, Reverse(bytes.end)));
        for at in 1..all.len() {
            let start = all[at].0.start;
            all[at].2 =
                std::iter::successors(Some(at - 1), |&outer| all[outer].2).find(|&outer| start < all[outer].0.end);
        }
        Self(all)
    }

    /// Innermost first.
    pub(super) fn around(&self, offset: usize) -> impl Iterator<Item = T> {
        let last = self.0.partition_point(|(bytes, ..)| bytes.start <= offset).checked_sub(1);
        let outwards = std::iter::successors(last, |&at| self.0[at].2).map(|at| &self.0[at]);
        outwards.filter(move |(bytes, ..)| offset < bytes.end).map(|&(_, value, _)| value)
    }
}
