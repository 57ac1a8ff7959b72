//! Vectors by key, at one byte a dimension, and the records in which they are stored.
//!
//! Records stand alone, each with a checksum, so that a cache of them only ever grows at its end and a
//! damaged one costs only itself.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zerocopy::little_endian::{F32, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

const MARK: [u8; 4] = *b"\xffvec";

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Head {
    mark: [u8; 4],
    /// Of the rest of the record.
    checksum: U32,
    key: U64,
    scale: F32,
    dimensions: U32,
}

/// The bytes of a head that its checksum does not cover.
const UNCHECKED: usize = 8;

/// The vectors of one model.
pub struct Vectors {
    /// Goes into each checksum, so that records made for another model or folder do not pass.
    seed: u64,
    records: Vec<u8>,
    offsets: FxHashMap<u64, usize>,
    damaged_bytes: usize,
}

impl Vectors {
    pub fn new(seed: u64) -> Self {
        Self { seed, records: Vec::new(), offsets: FxHashMap::default(), damaged_bytes: 0 }
    }

    /// The record of a unit vector, for [`Vectors::absorb`].
    pub fn record(&self, key: u64, vector: &[f32]) -> Vec<u8> {
        let (values, scale) = quantise(vector);
        let head = Head {
            mark: MARK,
            checksum: U32::ZERO,
            key: key.into(),
            scale: scale.into(),
            dimensions: U32::new(values.len() as u32),
        };
        let mut record = [head.as_bytes(), values.as_bytes()].concat();
        let checksum = self.checksum(&record);
        record[MARK.len()..UNCHECKED].copy_from_slice(&checksum.to_le_bytes());
        record
    }

    /// Takes in the sound records among `bytes`. A later one replaces an earlier one with its key.
    pub fn absorb(&mut self, bytes: Vec<u8>) {
        let mut at = self.records.len();
        if at == 0 {
            self.records = bytes
        } else {
            self.records.extend(bytes)
        }
        while at < self.records.len() {
            match self.record_at(at).filter(|(head, record)| head.checksum == self.checksum(record)) {
                Some((head, record)) => {
                    let (key, len) = (head.key.get(), record.len());
                    self.offsets.insert(key, at);
                    at += len;
                }
                None => (at, self.damaged_bytes) = (at + 1, self.damaged_bytes + 1),
            }
        }
    }

    pub fn contains(&self, key: u64) -> bool {
        self.offsets.contains_key(&key)
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.offsets.keys().copied()
    }

    /// How many bytes belonged to no sound record.
    pub fn damaged_bytes(&self) -> usize {
        self.damaged_bytes
    }

    /// The records of `keys` alone, if that drops damage or most of what is stored.
    pub fn compacted(&self, keys: impl Iterator<Item = u64>) -> Option<Vec<u8>> {
        /// Below this, keeping the vectors of other branches is worth more than the space.
        const SMALL: usize = 8 << 20;
        let records: Vec<&[u8]> = keys.filter_map(|key| Some(self.record_at(*self.offsets.get(&key)?)?.1)).collect();
        let live: usize = records.iter().map(|record| record.len()).sum();
        (self.damaged_bytes > 0 || self.records.len() > SMALL.max(2 * live)).then(|| records.concat())
    }

    /// The number of dimensions of the vector with this key. None for an empty one, which marks a refused text.
    pub fn dimensions(&self, key: u64) -> Option<usize> {
        Some(self.record_at(*self.offsets.get(&key)?)?.0.dimensions.get() as usize).filter(|&count| count > 0)
    }

    pub(super) fn values(&self, key: u64) -> Option<impl ExactSizeIterator<Item = f32>> {
        let (head, record) = self.record_at(*self.offsets.get(&key)?)?;
        Some(record[size_of::<Head>()..].iter().map(|&value| f32::from(value as i8) * head.scale.get()))
    }

    /// A function from a key to the cosine of its vector with `question`.
    pub(super) fn probe(&self, question: &[f32]) -> Option<impl Fn(u64) -> Option<f32>> {
        let (wanted, scale) = quantise(question);
        let wanted: Vec<i16> = wanted.into_iter().map(i16::from).collect();
        (!wanted.is_empty()).then_some(move |key| {
            let (head, record) = self.record_at(*self.offsets.get(&key)?)?;
            let values = Some(&record[size_of::<Head>()..]).filter(|values| values.len() == wanted.len())?;
            let products = values.iter().zip(&wanted).map(|(&a, &b)| i32::from(a as i8) * i32::from(b));
            Some(products.fold(0, i32::wrapping_add) as f32 * scale * head.scale.get())
        })
    }

    fn record_at(&self, at: usize) -> Option<(&Head, &[u8])> {
        let (head, rest) = Head::ref_from_prefix(&self.records[at..]).ok().filter(|(head, _)| head.mark == MARK)?;
        let values = rest.get(..head.dimensions.get() as usize)?;
        Some((head, &self.records[at..at + size_of::<Head>() + values.len()]))
    }

    fn checksum(&self, record: &[u8]) -> u32 {
        xxh3_64_with_seed(&record[UNCHECKED..], self.seed) as u32
    }
}

/// Values from -127 to 127, and what one step is worth.
fn quantise(vector: &[f32]) -> (Vec<i8>, f32) {
    let step = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs())) / 127.0;
    (vector.iter().map(|value| (value / step).round() as i8).collect(), step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored() -> Vec<u8> {
        let writer = Vectors::new(7);
        [writer.record(1, &[0.6, 0.8]), writer.record(2, &[1.0, 0.0]), writer.record(3, &[0.0, -1.0])].concat()
    }

    fn read(seed: u64, bytes: Vec<u8>) -> Vectors {
        let mut vectors = Vectors::new(seed);
        vectors.absorb(bytes);
        vectors
    }

    #[test]
    fn cosines_survive_storage() {
        let vectors = read(7, stored());
        let cosine = vectors.probe(&[0.8, 0.6]).unwrap();
        for (key, expected) in [(1, 0.96), (2, 0.8), (3, -0.6)] {
            assert!((cosine(key).unwrap() - expected).abs() < 0.01, "key {key}");
        }
        assert_eq!(cosine(4), None);
        assert_eq!(vectors.probe(&[1.0, 0.0, 0.0]).unwrap()(1), None);
    }

    #[test]
    fn a_flipped_byte_costs_one_record() {
        for at in 0..stored().len() {
            let mut bytes = stored();
            bytes[at] ^= 0x10;
            let vectors = read(7, bytes);
            assert_eq!((1..=3).filter(|&key| vectors.contains(key)).count(), 2, "byte {at}");
            assert_eq!(read(7, vectors.compacted(1..=3).unwrap()).damaged_bytes(), 0);
        }
    }

    #[test]
    fn records_from_elsewhere_do_not_pass() {
        assert!(!read(8, stored()).contains(1));
    }
}
