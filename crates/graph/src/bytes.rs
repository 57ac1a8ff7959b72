//! Stored bytes, checked against their checksums as they are first read.

use std::ops::Range;
use std::panic;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The unit of checking. It is what Linux maps in at one page fault.
pub(crate) const BLOCK: usize = 64 * 1024;

/// A read met stored bytes that are not the ones written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stored index is damaged")]
pub struct Damaged;

impl Damaged {
    /// Runs `read`, and stops it if it meets damage. Any other panic passes through.
    pub fn catch<T>(read: impl FnOnce() -> T) -> Result<T, Self> {
        crate::stop::catch::<Self, _>(read).ok_or(Self)
    }

    /// Unwinds without the panic hook, since this is no bug and nothing should be printed.
    #[cold]
    pub(crate) fn raise() -> ! {
        panic::resume_unwind(Box::new(Self))
    }
}

/// A row that is stored just as it lies in memory.
pub(crate) trait Plain: Copy + FromBytes + IntoBytes + Immutable + KnownLayout + 'static {}

impl<T: Copy + FromBytes + IntoBytes + Immutable + KnownLayout + 'static> Plain for T {}

pub(crate) fn rows<T: Plain>(bytes: &[u8]) -> &[T] {
    if bytes.is_empty() { &[] } else { <[T]>::ref_from_bytes(bytes).unwrap_or_else(|_| Damaged::raise()) }
}

pub(crate) fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_else(|_| Damaged::raise())
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Span {
    pub(crate) start: u64,
    pub(crate) len: u64,
}

impl Span {
    pub(crate) fn new(start: usize, len: usize) -> Self {
        Self { start: start as u64, len: len as u64 }
    }
}

/// Memory that is aligned to 8.
pub(crate) enum Memory {
    Mapped(Mmap),
    Owned(Box<[u64]>),
}

impl Memory {
    pub(crate) fn copy_of(pieces: &[&[u8]]) -> Self {
        let mut words = vec![0u64; pieces.iter().map(|piece| piece.len()).sum::<usize>().div_ceil(8)];
        let mut rest = words.as_mut_bytes();
        for piece in pieces {
            let (head, tail) = rest.split_at_mut(piece.len());
            head.copy_from_slice(piece);
            rest = tail;
        }
        Self::Owned(words.into())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned(words) => words.as_bytes(),
        }
    }
}

struct Backing {
    memory: Memory,
    /// The length of the part that checksums cover. They follow it.
    body_len: usize,
    /// One for each block. Empty for bytes that this process has just made.
    verified: Box<[AtomicBool]>,
    damaged: AtomicBool,
}

impl Backing {
    #[cold]
    fn verify(&self, block: usize) -> bool {
        let (body, sums) = self.memory.bytes().split_at(self.body_len);
        let bytes = &body[block * BLOCK..body.len().min((block + 1) * BLOCK)];
        // Left to a page fault, a block that is not cached brings many times its size of neighbours from the disk.
        #[cfg(unix)]
        if let Memory::Mapped(map) = &self.memory {
            let _ = map.advise_range(memmap2::Advice::WillNeed, block * BLOCK, bytes.len());
        }
        let sum = xxh3_64(bytes);
        let sound = sums.get(block * 8..block * 8 + 8) == Some(sum.as_bytes());
        if sound { &self.verified[block] } else { &self.damaged }.store(true, Ordering::Relaxed);
        sound
    }
}

/// Bytes of which only those that are read are checked, so that one lookup in a large table stays cheap.
#[derive(Clone, Copy)]
pub struct Section<'a>(Source<'a>);

#[derive(Clone, Copy)]
enum Source<'a> {
    Stored(&'a Region),
    Plain(&'a [u8]),
}

impl<'a> Section<'a> {
    pub(crate) fn of(region: &'a Region) -> Self {
        Self(Source::Stored(region))
    }

    pub fn size(self) -> usize {
        match self.0 {
            Source::Stored(region) => region.len,
            Source::Plain(bytes) => bytes.len(),
        }
    }

    /// None for a range that does not lie within it.
    pub fn get(self, range: Range<usize>) -> Option<&'a [u8]> {
        match self.0 {
            Source::Stored(region) => (range.start <= range.end && range.end <= region.len)
                .then(|| region.get(Span::new(range.start, range.len()))),
            Source::Plain(bytes) => bytes.get(range),
        }
    }
}

impl<'a> From<&'a [u8]> for Section<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self(Source::Plain(bytes))
    }
}

/// A shared run of bytes that starts at a multiple of 8.
#[derive(Clone)]
pub(crate) struct Region {
    backing: Arc<Backing>,
    start: usize,
    len: usize,
}

impl Region {
    pub(crate) fn copy_of(pieces: &[&[u8]]) -> Self {
        Self::trusted(Memory::copy_of(pieces), pieces.iter().map(|piece| piece.len()).sum())
    }

    pub(crate) fn trusted(memory: Memory, len: usize) -> Self {
        Self::new(memory, len, 0)
    }

    /// The first `len` bytes of `memory`, which a checksum for each block follows.
    pub(crate) fn checked(memory: Memory, len: usize) -> Self {
        Self::new(memory, len, len.div_ceil(BLOCK))
    }

    fn new(memory: Memory, len: usize, blocks: usize) -> Self {
        let verified = (0..blocks).map(|_| AtomicBool::new(false)).collect();
        let backing = Backing { memory, body_len: len, verified, damaged: AtomicBool::new(false) };
        Self { backing: Arc::new(backing), start: 0, len }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// A part of this region, which is not read yet.
    pub(crate) fn narrow(&self, span: Span) -> Self {
        Self { backing: self.backing.clone(), start: self.start_of(span), len: span.len as usize }
    }

    pub(crate) fn all(&self) -> &[u8] {
        self.get(Span::new(0, self.len))
    }

    #[inline]
    pub(crate) fn get(&self, span: Span) -> &[u8] {
        let backing = &*self.backing;
        let start = self.start_of(span);
        let end = start + span.len as usize;
        if !backing.verified.is_empty() && start < end {
            for block in start / BLOCK..end.div_ceil(BLOCK) {
                if !backing.verified[block].load(Ordering::Relaxed) && !backing.verify(block) {
                    Damaged::raise();
                }
            }
        }
        &backing.memory.bytes()[start..end]
    }

    /// `count` rows from the one at `index`, of an array that starts at byte `offset`.
    #[inline]
    pub(crate) fn rows<T: Plain>(&self, offset: usize, index: usize, count: usize) -> &[T] {
        rows(self.get(Span::new(offset + index * size_of::<T>(), count * size_of::<T>())))
    }

    #[inline]
    fn start_of(&self, span: Span) -> usize {
        if span.start.saturating_add(span.len) > self.len as u64 {
            self.backing.damaged.store(true, Ordering::Relaxed);
            Damaged::raise();
        }
        self.start + span.start as usize
    }

    pub(crate) fn is_damaged(&self) -> bool {
        self.backing.damaged.load(Ordering::Relaxed)
    }

    /// Checks every block afresh, and gives the offsets of the bad ones.
    pub(crate) fn bad_blocks(&self) -> Vec<usize> {
        let backing = &*self.backing;
        let bad = (0..backing.verified.len()).filter(|&block| !backing.verify(block));
        bad.inspect(|&block| backing.verified[block].store(false, Ordering::Relaxed)).map(|n| n * BLOCK).collect()
    }

    pub(crate) fn release_pages(&self) {
        #[cfg(unix)]
        if let Memory::Mapped(map) = &self.backing.memory {
            // SAFETY: the mapping is a read-only one of a file, so a dropped page reads back the same.
            // It is only advice, and a refusal does no harm.
            let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
    }
}
