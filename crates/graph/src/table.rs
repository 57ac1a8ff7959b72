//! A map from a number to a run of rows, read in place.
//!
//! ```text
//! key count: u64 | sorted keys: [u64] | where each key's rows start, and the last end: [u32] | rows
//! ```

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use zerocopy::IntoBytes;

use crate::bytes::{Plain, Region};

/// Lays out pairs as a table. The rows of one key are sorted and distinct.
pub(crate) fn build<K: Ord + Copy + Into<u64>, V: Plain + Ord>(mut pairs: Vec<(K, V)>) -> Region {
    pairs.sort_unstable();
    pairs.dedup();
    let (mut keys, mut starts) = (Vec::<u64>::new(), vec![0u32]);
    for run in pairs.chunk_by(|a, b| a.0 == b.0) {
        starts.push(starts[keys.len()] + run.len() as u32);
        keys.push(run[0].0.into());
    }
    let mut rows: Vec<V> = pairs.into_iter().map(|(_, row)| row).collect();
    rows.shrink_to_fit();
    Region::copy_of(&[(keys.len() as u64).as_bytes(), keys.as_bytes(), starts.as_bytes(), rows.as_bytes()])
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a, V> {
    region: &'a Region,
    len: usize,
    row: PhantomData<V>,
}

impl<'a, V: Plain> Table<'a, V> {
    pub(crate) fn new(region: &'a Region) -> Self {
        Self { region, len: region.rows::<u64>(0, 0, 1)[0] as usize, row: PhantomData }
    }

    pub(crate) fn get(self, key: u64) -> &'a [V] {
        self.range(key..=key).next().map_or(&[], |(_, rows)| rows)
    }

    pub(crate) fn range(self, keys: RangeInclusive<u64>) -> impl Iterator<Item = (u64, &'a [V])> {
        let first = partition_point(self.len, |index| self.key(index) < *keys.start());
        let rest = (first..self.len).map(move |index| (index, self.key(index)));
        rest.take_while(move |(_, key)| key <= keys.end()).map(move |(index, key)| (key, self.rows(index)))
    }

    /// The number of rows of these keys, none of which is read.
    pub(crate) fn count(self, keys: RangeInclusive<u64>) -> usize {
        let start = |index| self.region.rows::<u32>(8 + 8 * self.len, index, 1)[0] as usize;
        let first = partition_point(self.len, |index| self.key(index) < *keys.start());
        start(partition_point(self.len, |index| self.key(index) <= *keys.end())) - start(first)
    }

    fn key(self, index: usize) -> u64 {
        self.region.rows(8, index, 1)[0]
    }

    fn rows(self, index: usize) -> &'a [V] {
        let starts = 8 + 8 * self.len;
        let bounds: &[u32] = self.region.rows(starts, index, 2);
        self.region.rows(starts + 4 * (self.len + 1), bounds[0] as usize, (bounds[1] - bounds[0]) as usize)
    }
}

/// A binary search by index. One over a slice would have every block of the slice checked first.
pub(crate) fn partition_point(len: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low.midpoint(high);
        if is_before(middle) { low = middle + 1 } else { high = middle }
    }
    low
}
