//! The stored form of one file's terms.

use rutter_model::{Def, DefFlags, DefId, Kind};
use zerocopy::little_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::varint;
use crate::{Area, Term};

/// Entries vary in length, so the offset of every so many is stored.
const STRIDE: usize = 16;

/// A symbol's use of a term is stored only where it differs from that of the symbol before. This, once in the body, comes first.
const USUAL_USE: u8 = 1;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Header {
    terms: U32,
    symbols: U32,
    file: FileRow,
}

/// What ranking needs of a file whatever the term.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct FileRow {
    /// The number of terms in the text, repeats included.
    pub(crate) length: U32,
    area: u8,
}

impl FileRow {
    pub(super) fn new(length: u32, area: Area) -> Self {
        Self { length: length.into(), area: area as u8 }
    }

    pub(crate) fn area(self) -> Area {
        Area::ALL.get(usize::from(self.area)).copied().unwrap_or_default()
    }
}

/// What ranking needs of a symbol, kept here so that it need not open the facts of every candidate.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct SymbolRow {
    /// The number of terms in its own text, which leaves out that of its members.
    pub(crate) length: U16,
    pub(crate) name_parts: u8,
    kind_and_test: u8,
}

impl SymbolRow {
    pub(super) fn new(def: Def, name_parts: usize) -> Self {
        let kind_and_test = (def.kind() as u8) << 1 | u8::from(def.flags.contains(DefFlags::TEST));
        Self { length: U16::ZERO, name_parts: name_parts.min(255) as u8, kind_and_test }
    }

    pub(crate) fn kind(self) -> Kind {
        Kind::from_byte(self.kind_and_test >> 1)
    }

    pub(crate) fn is_test(self) -> bool {
        self.kind_and_test & 1 != 0
    }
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
    pub(crate) file: FileRow,
    pub(crate) symbols: &'a [SymbolRow],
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
            let (symbols, rest) = <[SymbolRow]>::ref_from_prefix_with_elems(rest, symbols).ok()?;
            let (sorted, rest) = <[U32]>::ref_from_prefix_with_elems(rest, terms).ok()?;
            let (offsets, entries) = <[U32]>::ref_from_prefix_with_elems(rest, terms.div_ceil(STRIDE)).ok()?;
            Some(Self { file: header.file, symbols, sorted, offsets, entries })
        };
        parse().unwrap_or_default()
    }

    pub(super) fn with_at_most(self, symbols: usize) -> Self {
        Self { symbols: self.symbols.get(..symbols).unwrap_or(self.symbols), ..self }
    }

    pub(crate) fn get(&self, term: Term) -> Option<Entry<'a>> {
        let index = self.sorted.binary_search_by_key(&term.0, |stored| stored.get()).ok()?;
        let mut rest = self.entries.get(self.offsets[index / STRIDE].get() as usize..)?;
        std::iter::from_fn(|| Entry::read(&mut rest)).nth(index % STRIDE)
    }

    pub(super) fn total_symbol_length(&self) -> u64 {
        self.symbols.iter().map(|row| u64::from(row.length.get())).sum()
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
        let (mut rest, mut def, mut used) = (self.symbols, 0u32, USUAL_USE);
        std::iter::from_fn(move || {
            let head = varint::read(&mut rest)?;
            def = def.checked_add(head >> 1)?;
            used = if head & 1 == 0 { used } else { *rest.split_off_first()? };
            Some((DefId(def), SymbolUse::unpack(used)))
        })
    }
}

/// Lays out what [`Terms`] reads.
pub(super) struct TermsWriter {
    sorted: Vec<U32>,
    offsets: Vec<U32>,
    entries: Vec<u8>,
    scratch: Vec<u8>,
}

impl TermsWriter {
    /// With room for what so many usually give.
    pub(super) fn for_occurrences(count: usize) -> Self {
        let (sorted, offsets) = (Vec::with_capacity(count / 2), Vec::with_capacity(count / STRIDE));
        Self { sorted, offsets, entries: Vec::with_capacity(count * 2), scratch: Vec::with_capacity(256) }
    }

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
        let (mut previous, mut previous_use) = (0, USUAL_USE);
        for &(def, used) in symbols {
            let differs = std::mem::replace(&mut previous_use, used.pack()) != used.pack();
            varint::write(
                &mut self.scratch,
                (def.0 - std::mem::replace(&mut previous, def.0)) << 1 | u32::from(differs),
            );
            self.scratch.extend(differs.then(|| used.pack()));
        }
        varint::write(&mut self.entries, self.scratch.len() as u32);
        self.entries.append(&mut self.scratch);
    }

    pub(super) fn finish(self, file: FileRow, symbols: &[SymbolRow]) -> Vec<u8> {
        let header =
            Header { terms: U32::new(self.sorted.len() as u32), symbols: U32::new(symbols.len() as u32), file };
        [header.as_bytes(), symbols.as_bytes(), self.sorted.as_bytes(), self.offsets.as_bytes(), &self.entries].concat()
    }
}
