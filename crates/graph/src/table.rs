//! Items sorted by a number, packed in pages and read in place.
//!
//! ```text
//! item count: u64 | each page's first key: [u64] | where each page starts, and the last ends: [u32] | pages
//! ```

use std::ops::RangeInclusive;

use rutter_model::packed::{SLACK, pack};
use rutter_model::{FileId, Rows};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::bytes::{Region, Span};

/// The rows of a page. Its keys lie close together, so they take few bits as distances from its first.
const PAGE: usize = 64;

/// A definition, reference or relation, by its place in its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct Item {
    pub(crate) file: FileId,
    pub(crate) index: u32,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Row {
    /// How far the upper half of its key lies above that of the page's first.
    high: u32,
    /// The same for the lower half if `high` is zero, and else the half itself.
    low: u32,
    item: Item,
}

impl Row {
    fn new(first: u64, key: u64, item: Item) -> Self {
        let high = (key >> 32) - (first >> 32);
        Self { high: high as u32, low: if high == 0 { key - first } else { key } as u32, item }
    }

    #[inline]
    fn key(self, first: u64) -> u64 {
        let base = if self.high == 0 { first } else { (first >> 32).wrapping_add(self.high.into()) << 32 };
        base.wrapping_add(self.low.into())
    }
}

/// Lays out pairs as a table. The items of one key are sorted and distinct.
pub(crate) fn build<K: Ord + Copy + Into<u64>>(mut pairs: Vec<(K, Item)>) -> Region {
    pairs.sort_unstable();
    pairs.dedup();
    let (mut keys, mut starts, mut pages, mut rows) = (Vec::new(), vec![0u32], Vec::new(), Vec::new());
    for page in pairs.chunks(PAGE) {
        let first: u64 = page[0].0.into();
        rows.clear();
        rows.extend(page.iter().map(|&(key, item)| Row::new(first, key.into(), item)));
        pack(&rows, &mut pages);
        keys.push(first);
        starts.push(pages.len() as u32);
    }
    let len = pairs.len() as u64;
    drop(pairs);
    Region::copy_of(&[len.as_bytes(), keys.as_bytes(), starts.as_bytes(), &pages, &[0; SLACK]])
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    region: &'a Region,
    len: usize,
}

impl<'a> Table<'a> {
    pub(crate) fn new(region: &'a Region) -> Self {
        Self { region, len: region.rows::<u64>(0, 0, 1)[0] as usize }
    }

    /// The items of these keys, each with its key.
    pub(crate) fn range(self, keys: RangeInclusive<u64>) -> impl Iterator<Item = (u64, Item)> + use<'a> {
        let start = self.seek(*keys.start());
        let rest = (start / PAGE..self.pages()).flat_map(move |page| {
            let (first, rows) = (self.first_key(page), self.page(page).slice(start.saturating_sub(page * PAGE)..));
            rows.iter().map(move |row| (row.key(first), row.item))
        });
        rest.take_while(move |(key, _)| key <= keys.end())
    }

    /// The number of items of these keys, without reading them.
    pub(crate) fn count(self, keys: RangeInclusive<u64>) -> usize {
        keys.end().checked_add(1).map_or(self.len, |next| self.seek(next)).saturating_sub(self.seek(*keys.start()))
    }

    /// The index of the first item whose key is not below `key`.
    fn seek(self, key: u64) -> usize {
        let Some(last) = self.pages().checked_sub(1) else { return 0 };
        // Hashes are spread evenly, so a few guesses by proportion land on the cache line that many halvings would.
        let density = self.pages() as f64 / (self.first_key(last) as f64 + 1.0);
        let mut near = 0;
        for _ in 0..3 {
            near = ((near as f64 + (key as f64 - self.first_key(near) as f64) * density) as usize).min(last);
        }
        let below = partition_point_near(near, self.pages(), |page| self.first_key(page) < key);
        let Some(page) = below.checked_sub(1) else { return 0 };
        let first = self.first_key(page);
        page * PAGE + self.page(page).partition_point(|row| row.key(first) < key)
    }

    fn pages(self) -> usize {
        self.len.div_ceil(PAGE)
    }

    fn first_key(self, page: usize) -> u64 {
        self.region.rows(8, page, 1)[0]
    }

    fn page(self, page: usize) -> Rows<'a, Row> {
        let starts = 8 + 8 * self.pages();
        let bounds: &[u32] = self.region.rows(starts, page, 2);
        let start = starts + 4 * (self.pages() + 1) + bounds[0] as usize;
        Rows::new(self.region.get(Span::new(start, bounds[1].saturating_sub(bounds[0]) as usize + SLACK))).slice(..PAGE)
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
            let items = |n: u64| (0..n as u32 % 150).map(move |index| Item { file: FileId(n as u32), index });
            let region = build((0..len).step_by(2).flat_map(|n| items(n).map(move |it| (spread(n), it))).collect());
            let table = Table::new(&region);
            for n in 0..1000 {
                let expected = Vec::from_iter(items(n).filter(|_| n < len && n % 2 == 0).map(|it| (spread(n), it)));
                assert_eq!(Vec::from_iter(table.range(spread(n)..=spread(n))), expected, "{n} of {len}");
                assert_eq!(table.count(spread(n)..=spread(n)), expected.len());
            }
        }
    }
}
