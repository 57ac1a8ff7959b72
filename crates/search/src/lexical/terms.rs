//! The stored form of one file's terms.

use rutter_model::DefId;
use zerocopy::little_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::varint;
use crate::Term;

/// Entries vary in length, so the offset of every so many is stored.
const STRIDE: usize = 16;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Header {
    terms: U32,
    symbols: U32,
    /// The number of terms in the text, repeats included.
    length: U32,
}

/// How a file uses a term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FileUse {
    pub(crate) count: u32,
    pub(crate) in_name: bool,
    pub(crate) in_folder: bool,
}

impl FileUse {
    pub(super) fn pack(self) -> u32 {
        self.count.min(1 << 20) << 2 | u32::from(self.in_name) << 1 | u32::from(self.in_folder)
    }

    pub(super) fn unpack(bits: u32) -> Self {
        Self { count: bits >> 2, in_name: bits & 2 != 0, in_folder: bits & 1 != 0 }
    }
}

/// How a symbol uses a term. The counts saturate early, as their weight does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SymbolUse {
    pub(crate) in_name: bool,
    pub(crate) in_owner: bool,
    pub(crate) doc: u8,
    pub(crate) body: u8,
}

impl SymbolUse {
    pub(super) fn pack(self) -> u8 {
        u8::from(self.in_name) << 7 | u8::from(self.in_owner) << 6 | self.doc.min(3) << 4 | self.body.min(15)
    }

    pub(super) fn unpack(bits: u8) -> Self {
        Self { in_name: bits & 0x80 != 0, in_owner: bits & 0x40 != 0, doc: bits >> 4 & 3, body: bits & 15 }
    }

    /// The stronger of each field.
    pub(super) fn max(self, other: Self) -> Self {
        Self {
            in_name: self.in_name | other.in_name,
            in_owner: self.in_owner | other.in_owner,
            doc: self.doc.max(other.doc),
            body: self.body.max(other.body),
        }
    }
}

/// One file's terms, read in place. Damaged bytes read as fewer terms.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms<'a> {
    pub(crate) length: u32,
    /// The length of each symbol's own text, in terms.
    pub(super) symbol_lengths: &'a [U16],
    sorted: &'a [U32],
    offsets: &'a [U32],
    entries: &'a [u8],
}

/// What a file says about one term.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) file: FileUse,
    symbols: &'a [u8],
}

impl<'a> Terms<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let parse = || {
            let (header, rest) = Header::ref_from_prefix(bytes).ok()?;
            let (terms, symbols) = (header.terms.get() as usize, header.symbols.get() as usize);
            let (symbol_lengths, rest) = <[U16]>::ref_from_prefix_with_elems(rest, symbols).ok()?;
            let (sorted, rest) = <[U32]>::ref_from_prefix_with_elems(rest, terms).ok()?;
            let (offsets, entries) = <[U32]>::ref_from_prefix_with_elems(rest, terms.div_ceil(STRIDE)).ok()?;
            Some(Self { length: header.length.get(), symbol_lengths, sorted, offsets, entries })
        };
        parse().unwrap_or_default()
    }

    pub(crate) fn get(&self, term: Term) -> Option<Entry<'a>> {
        let index = self.sorted.binary_search_by_key(&term.0, |stored| stored.get()).ok()?;
        let mut rest = self.entries.get(self.offsets[index / STRIDE].get() as usize..)?;
        std::iter::from_fn(|| Entry::read(&mut rest)).nth(index % STRIDE)
    }

    /// In the order of the terms.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Term, Entry<'a>)> + use<'a> {
        let mut rest = self.entries;
        self.sorted.iter().map_while(move |term| Some((Term(term.get()), Entry::read(&mut rest)?)))
    }
}

impl<'a> Entry<'a> {
    fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        let head = varint::read(bytes)?;
        let len = if head & 1 == 0 { 0 } else { varint::read(bytes)? };
        Some(Self { file: FileUse::unpack(head >> 1), symbols: bytes.split_off(..len as usize)? })
    }

    pub(crate) fn symbols(&self) -> impl Iterator<Item = (DefId, SymbolUse)> + use<'a> {
        let (mut rest, mut def) = (self.symbols, 0u32);
        std::iter::from_fn(move || {
            def = def.checked_add(varint::read(&mut rest)?)?;
            Some((DefId(def), SymbolUse::unpack(*rest.split_off_first()?)))
        })
    }
}

/// Lays out what [`Terms`] reads.
#[derive(Default)]
pub(super) struct TermsWriter {
    sorted: Vec<U32>,
    offsets: Vec<U32>,
    entries: Vec<u8>,
    scratch: Vec<u8>,
}

impl TermsWriter {
    /// Terms must come in order, and so must the symbols of each.
    pub(super) fn push(&mut self, term: Term, file: FileUse, symbols: &[(DefId, SymbolUse)]) {
        if self.sorted.len().is_multiple_of(STRIDE) {
            self.offsets.push(U32::new(self.entries.len() as u32));
        }
        self.sorted.push(U32::new(term.0));
        varint::write(&mut self.entries, file.pack() << 1 | u32::from(!symbols.is_empty()));
        if symbols.is_empty() {
            return;
        }
        let mut previous = 0;
        for &(def, used) in symbols {
            varint::write(&mut self.scratch, def.0 - std::mem::replace(&mut previous, def.0));
            self.scratch.push(used.pack());
        }
        varint::write(&mut self.entries, self.scratch.len() as u32);
        self.entries.append(&mut self.scratch);
    }

    pub(super) fn finish(self, length: u32, symbol_lengths: &[u16]) -> Vec<u8> {
        let count = |len: usize| U32::new(len as u32);
        let header =
            Header { terms: count(self.sorted.len()), symbols: count(symbol_lengths.len()), length: length.into() };
        let lengths: Vec<U16> = symbol_lengths.iter().map(|&length| length.into()).collect();
        [header.as_bytes(), lengths.as_bytes(), self.sorted.as_bytes(), self.offsets.as_bytes(), &self.entries].concat()
    }
}
