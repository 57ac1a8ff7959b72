//! Tables whose columns take only as many bits as their largest value needs, read in place by index.
//!
//! ```text
//! rows: u32 | bits in a row: u16 | bits in each column: [u8] | the rows, bit after bit
//! ```

use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use zerocopy::{FromBytes, Immutable, IntoBytes};

/// A struct of `u32`s, at most [`MOST_COLUMNS`] of them.
pub trait Row: Copy + FromBytes + IntoBytes + Immutable {}

impl<T: Copy + FromBytes + IntoBytes + Immutable> Row for T {}

const MOST_COLUMNS: usize = 15;
const WIDTHS_AT: usize = 6;

/// A row is read through a window of this many bytes, so as many must follow a table. They may be anything.
pub const SLACK: usize = 72;

/// Added to each word, so that the two largest, which stand for "none" and "the end", take the fewest bits.
const BIAS: u32 = 2;

/// Appends `rows` to `out` as a table.
pub fn pack<T: Row>(rows: &[T], out: &mut Vec<u8>) {
    const { assert!(size_of::<T>().is_multiple_of(4) && size_of::<T>() <= 4 * MOST_COLUMNS) };
    pack_words(rows.as_bytes().as_chunks().0, size_of::<T>() / 4, out);
}

/// The loops are unrolled for the widths of the tables that have most rows.
fn pack_words(words: &[[u8; 4]], columns: usize, out: &mut Vec<u8>) {
    match columns {
        1 => pack_columns(words, 1, out),
        2 => pack_columns(words, 2, out),
        4 => pack_columns(words, 4, out),
        7 => pack_columns(words, 7, out),
        _ => pack_columns(words, columns, out),
    }
}

#[inline(always)]
fn pack_columns(words: &[[u8; 4]], columns: usize, out: &mut Vec<u8>) {
    let biased = |word: &[u8; 4]| u32::from_ne_bytes(*word).wrapping_add(BIAS);
    let mut used = [1; MOST_COLUMNS];
    for row in words.chunks_exact(columns) {
        used.iter_mut().zip(row).for_each(|(bits, word)| *bits |= biased(word));
    }
    let widths = used.map(|bits| (u32::BITS - bits.leading_zeros()) as u8);
    let (rows, stride) = (words.len() / columns, widths[..columns].iter().map(|&width| u16::from(width)).sum::<u16>());
    out.extend((rows as u32).to_le_bytes());
    if rows == 0 {
        return;
    }
    out.extend(stride.to_le_bytes());
    out.extend(&widths[..columns]);
    let (start, len) = (out.len(), (rows * usize::from(stride)).div_ceil(8));
    // A whole word is written each time, so that no branch depends on the widths.
    out.resize(start + len + size_of::<u64>(), 0);
    let mut rest = &mut out[start..];
    let (mut pending, mut filled) = (0u64, 0);
    for row in words.chunks_exact(columns) {
        for (word, &width) in row.iter().zip(&widths) {
            pending |= u64::from(biased(word)) << filled;
            filled += usize::from(width);
            rest[..size_of::<u64>()].copy_from_slice(&pending.to_le_bytes());
            rest = &mut rest[filled / 8..];
            (pending, filled) = (pending >> (filled / 8 * 8), filled % 8);
        }
    }
    out.truncate(start + len);
}

/// Any bytes read as some row. Inlined, it reads only the columns that its caller uses; a debug build keeps it in this
/// crate, which is optimised.
#[cfg_attr(not(debug_assertions), inline(always))]
fn unpack(table: &[u8], index: u32, row: &mut [u8]) {
    let row = row.as_chunks_mut::<4>().0;
    let Some(header) = table.first_chunk::<{ WIDTHS_AT + MOST_COLUMNS }>() else { return };
    let first = index as usize * usize::from(u16::from_le_bytes([header[4], header[5]]));
    let rest = table.get(WIDTHS_AT + row.len() + first / 8..).unwrap_or_default();
    let window: &[u8; SLACK] = rest.first_chunk().unwrap_or(&[0; SLACK]);
    let mut bit = first % 8;
    for (word, &width) in row.iter_mut().zip(&header[WIDTHS_AT..]) {
        let bytes = window[bit / 8 % 64..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
        let value = (bytes >> (bit % 8)) & !u64::MAX.wrapping_shl(width.into());
        *word = (value as u32).wrapping_sub(BIAS).to_ne_bytes();
        bit += usize::from(width);
    }
}

/// A run of a table's rows. It is used as a slice is, but gives rows by value.
pub struct Rows<'a, T> {
    table: &'a [u8],
    start: u32,
    end: u32,
    row: PhantomData<T>,
}

impl<T> Clone for Rows<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Rows<'_, T> {}

impl<T> Default for Rows<'_, T> {
    fn default() -> Self {
        Self { table: &[], start: 0, end: 0, row: PhantomData }
    }
}

impl<'a, T: Row> Rows<'a, T> {
    /// The table that `bytes` start with.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        let end = bytes.first_chunk().map_or(0, |&len| u32::from_le_bytes(len));
        Self { table: bytes, start: 0, end, row: PhantomData }
    }

    /// Whether the bytes hold as many rows as they claim to.
    pub fn is_whole(self) -> bool {
        let stride = self.table.get(4..WIDTHS_AT).map_or(0, |bits| u16::from_le_bytes([bits[0], bits[1]]));
        self.is_empty() || stride > 0 && u64::from(self.end) * u64::from(stride) / 8 <= self.table.len() as u64
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline(always)]
    fn read(self, index: u32) -> T {
        let mut row = T::new_zeroed();
        unpack(self.table, index, row.as_mut_bytes());
        row
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<T> {
        if index < self.len() { Some(self.read(self.start + index as u32)) } else { None }
    }

    /// Panics past the end, as indexing a slice does.
    #[inline(always)]
    #[track_caller]
    pub fn at(self, index: usize) -> T {
        assert!(index < self.len(), "no such row");
        self.read(self.start + index as u32)
    }

    #[inline]
    pub fn first(self) -> Option<T> {
        self.get(0)
    }

    #[inline]
    pub fn last(self) -> Option<T> {
        self.get(self.len().wrapping_sub(1))
    }

    /// The row, if there is exactly one.
    #[inline]
    pub fn only(self) -> Option<T> {
        self.first().filter(|_| self.len() == 1)
    }

    #[inline]
    pub fn iter(self) -> Iter<'a, T> {
        Iter(self)
    }

    /// As much of `range` as there is.
    #[inline]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let place = |bound: Bound<&usize>, is_end: bool| match bound {
            Bound::Included(&at) => at.saturating_add(is_end.into()),
            Bound::Excluded(&at) => at.saturating_add((!is_end).into()),
            Bound::Unbounded => usize::from(is_end) * usize::MAX,
        };
        let end = place(range.end_bound(), true).min(self.len());
        let start = place(range.start_bound(), false).min(end);
        Self { start: self.start + start as u32, end: self.start + end as u32, ..self }
    }

    /// The indexes of these rows in their table.
    pub fn indexes(self) -> Range<u32> {
        self.start..self.end
    }

    /// The number of leading rows for which `is_before` holds, found by bisection.
    #[inline]
    pub fn partition_point(self, mut is_before: impl FnMut(T) -> bool) -> usize {
        let (mut low, mut high) = (self.start, self.end);
        while low < high {
            let middle = low.midpoint(high);
            if is_before(self.read(middle)) { low = middle + 1 } else { high = middle }
        }
        (low - self.start) as usize
    }

    /// Each run of neighbours that have the same key.
    pub fn runs<K: PartialEq>(mut self, key: impl Fn(T) -> K) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let first = key(self.first()?);
            let len = 1 + self.slice(1..).iter().take_while(|&row| key(row) == first).count();
            let run = self.slice(..len);
            self = self.slice(len..);
            Some(run)
        })
    }
}

impl<'a, T: Row> IntoIterator for Rows<'a, T> {
    type Item = T;
    type IntoIter = Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T> {
        Iter(self)
    }
}

#[derive(Clone)]
pub struct Iter<'a, T>(Rows<'a, T>);

impl<T: Row> Iterator for Iter<'_, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let row = self.0.get(0)?;
        self.0.start += 1;
        Some(row)
    }

    #[inline]
    fn nth(&mut self, count: usize) -> Option<T> {
        self.0 = self.0.slice(count..);
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<T: Row> DoubleEndedIterator for Iter<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        let row = self.0.last()?;
        self.0.end -= 1;
        Some(row)
    }
}

impl<T: Row> ExactSizeIterator for Iter<'_, T> {}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed<T: Row>(rows: &[T]) -> Vec<u8> {
        let mut bytes = Vec::new();
        pack(rows, &mut bytes);
        bytes.extend([0xff; SLACK]);
        bytes
    }

    #[test]
    fn rows_of_any_widths_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..200 {
            let shifts: [u32; MOST_COLUMNS] = std::array::from_fn(|_| random.u32(0..32) * random.u32(0..2));
            let mut word = |shift: u32| if random.u8(..) < 20 { u32::MAX } else { random.u32(..) >> shift };
            let rows: Vec<[u32; MOST_COLUMNS]> = (0..len).map(|_| shifts.map(&mut word)).collect();
            let bytes = packed(&rows);
            let read = Rows::<[u32; MOST_COLUMNS]>::new(&bytes);
            assert!(read.is_whole());
            assert!(read.iter().eq(rows.iter().copied()));
            assert!(read.slice(len / 3..).iter().rev().eq(rows[len / 3..].iter().rev().copied()));
        }
    }

    #[test]
    fn a_column_of_nothing_takes_one_bit() {
        assert_eq!(packed(&[u32::MAX; 800]).len() - SLACK, WIDTHS_AT + 1 + 100);
    }

    #[test]
    fn sorted_rows_are_searched_and_grouped() {
        let bytes = packed(&[1u32, 1, 4, 7, 7, 7]);
        let rows = Rows::<u32>::new(&bytes);
        assert_eq!(rows.slice(1..).partition_point(|row| row < 7), 2);
        assert_eq!(Vec::from_iter(rows.runs(|row| row).map(Rows::len)), [2, 1, 3]);
        assert_eq!((rows.slice(2..=2).only(), rows.slice(9..).first()), (Some(4), None));
    }

    #[test]
    fn a_table_that_claims_too_many_rows_is_not_whole() {
        let mut bytes = packed(&[5u32]);
        bytes[2] = 1;
        assert!(!Rows::<u32>::new(&bytes).is_whole());
    }
}
