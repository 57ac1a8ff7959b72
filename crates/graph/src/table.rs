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

    /// The index of the first key that is not below `key`.
    fn seek(self, key: u64) -> usize {
        let Some(last) = self.len.checked_sub(1) else { return 0 };
        // Hashes are spread evenly, so a few guesses by proportion land on the cache line that twenty halvings would.
        let density = self.len as f64 / (self.key(last) as f64 + 1.0);
        let mut near = 0;
        for _ in 0..3 {
            near = ((near as f64 + (key as f64 - self.key(near) as f64) * density) as usize).min(last);
        }
        partition_point_near(near, self.len, |index| self.key(index) < key)
    }

    pub(crate) fn range(self, keys: RangeInclusive<u64>) -> impl Iterator<Item = (u64, &'a [V])> {
        let rest = (self.seek(*keys.start())..self.len).map(move |index| (index, self.key(index)));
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

/// As [`partition_point`], in steps that double outwards from a guess.
fn partition_point_near(guess: usize, len: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high, mut step) = (guess, guess, 1);
    while low > 0 && !is_before(low - 1) {
        (high, low, step) = (low - 1, low.saturating_sub(step), step * 2);
    }
    while high < len && is_before(high) {
        (low, high, step) = (high + 1, len.min(high + step), step * 2);
    }
    low + partition_point(high.saturating_sub(low), |index| is_before(low + index))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_found_however_they_are_spread() {
        let spreads: [fn(u64) -> u64; 4] =
            [|n| n, |n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15), |n| n.pow(6), |n| if n == 0 { 0 } else { u64::MAX - n }];
        for (spread, len) in spreads.into_iter().flat_map(|spread| [0, 1, 2, 1000].map(|len| (spread, len))) {
            let region = build((0..len).step_by(2).map(|n| (spread(n), n as u32)).collect());
            for n in 0..1000 {
                let expected = Vec::from_iter((n < len && n % 2 == 0).then_some(n as u32));
                assert_eq!(Table::<u32>::new(&region).get(spread(n)), expected, "{n} of {len}");
            }
        }
    }
}
