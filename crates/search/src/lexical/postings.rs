//! For each term, the files that have it.
//!
//! The section is a run of partitions, each with the terms that share their top byte, then a
//! [`FileRow`] for each file, then a [`Footer`]. A partition is its terms, the end of each one's rows, and the rows.

use std::io::{self, Write};

use rutter_graph::Section;
use rutter_model::FileId;
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::terms::{Entry, FileRow, FileUse, SymbolUse, Terms};
use super::varint;
use crate::Term;

const PARTITIONS: usize = 256;

/// How many are in memory while they are written. Each such group takes one visit to every file's terms.
const PARTITIONS_AT_ONCE: usize = 8;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Footer {
    partitions: [Partition; PARTITIONS],
    files: U32,
    total_length: U64,
    symbols: U64,
    total_symbol_length: U64,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Partition {
    start: U64,
    terms: U32,
}

/// One file's use of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Posting {
    pub(crate) file: FileId,
    pub(crate) used: FileUse,
    /// The strongest use in each field by any of the file's symbols.
    pub(crate) best: SymbolUse,
    /// How many of its symbols use the term.
    pub(crate) symbols: u32,
}

impl Posting {
    pub(crate) fn new(file: FileId, entry: Entry<'_>) -> Self {
        let (best, symbols) =
            entry.symbols().fold((SymbolUse::default(), 0), |(best, count), (_, used)| (best.max(used), count + 1));
        Self { file, used: entry.file, best, symbols }
    }

    fn write(&self, previous: FileId, out: &mut Vec<u8>) {
        varint::write(out, self.file.0 - previous.0);
        varint::write(out, self.used.pack() << 1 | u32::from(self.symbols > 0));
        if self.symbols > 0 {
            varint::write(out, self.symbols);
            out.push(self.best.pack());
        }
    }

    fn read(previous: FileId, bytes: &mut &[u8]) -> Option<Self> {
        let file = FileId(previous.0.checked_add(varint::read(bytes)?)?);
        let head = varint::read(bytes)?;
        let (symbols, best) = if head & 1 == 0 { (0, 0) } else { (varint::read(bytes)?, *bytes.split_off_first()?) };
        Some(Self { file, used: FileUse::unpack(head >> 1), best: SymbolUse::unpack(best), symbols })
    }
}

fn partition_of(term: Term) -> usize {
    (term.0 >> 24) as usize
}

/// Writes the postings of a project. `files[i]` is what [`file_terms`](crate::file_terms) gave for `FileId(i)`,
/// or empty for a file that is not to be found.
pub fn write_postings(files: &[&[u8]], out: &mut dyn Write) -> io::Result<()> {
    let files: Vec<Terms<'_>> = files.iter().map(|bytes| Terms::new(bytes)).collect();
    let mut cursors: Vec<_> = files.iter().map(|terms| terms.iter().peekable()).collect();
    let mut footer = Footer::new_zeroed();
    let mut gathered: [Vec<(Term, Posting)>; PARTITIONS_AT_ONCE] = Default::default();
    let (mut order, mut terms, mut ends, mut rows) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut written = 0;

    for (index, partition) in footer.partitions.iter_mut().enumerate() {
        if index.is_multiple_of(PARTITIONS_AT_ONCE) {
            let is_due =
                |&(term, _): &(Term, Entry<'_>)| (index..index + PARTITIONS_AT_ONCE).contains(&partition_of(term));
            for (file, cursor) in (0..).map(FileId).zip(&mut cursors) {
                while let Some((term, entry)) = cursor.next_if(is_due) {
                    gathered[partition_of(term) - index].push((term, Posting::new(file, entry)));
                }
            }
        }
        let postings = &mut gathered[index % PARTITIONS_AT_ONCE];
        order.extend((0..).zip(&*postings).map(|(place, (term, _))| u64::from(term.0) << 32 | place));
        order.sort_unstable();
        for of_term in order.chunk_by(|a, b| a >> 32 == b >> 32) {
            let mut previous = FileId(0);
            for posting in of_term.iter().map(|&key| &postings[key as u32 as usize].1) {
                posting.write(std::mem::replace(&mut previous, posting.file), &mut rows);
            }
            terms.push(U32::new((of_term[0] >> 32) as u32));
            ends.push(U32::new(rows.len() as u32));
        }
        *partition = Partition { start: U64::new(written), terms: U32::new(terms.len() as u32) };
        for part in [terms.as_bytes(), ends.as_bytes(), &rows] {
            out.write_all(part)?;
            written += part.len() as u64;
        }
        postings.clear();
        order.clear();
        terms.clear();
        ends.clear();
        rows.clear();
    }

    let file_rows: Vec<FileRow> = files.iter().map(|terms| terms.file).collect();
    footer.files = U32::new(files.len() as u32);
    for terms in &files {
        footer.total_length += u64::from(terms.file.length.get());
        footer.symbols += terms.symbols.len() as u64;
        footer.total_symbol_length += terms.total_symbol_length();
    }
    out.write_all(file_rows.as_bytes())?;
    out.write_all(footer.as_bytes())
}

/// What [`write_postings`] wrote, read in place. Damaged bytes read as fewer postings.
#[derive(Clone, Copy)]
pub(crate) struct Postings<'a> {
    section: Section<'a>,
    partitions: &'a [Partition],
    pub(crate) files: &'a [FileRow],
    pub(crate) total_length: u64,
    pub(crate) symbols: u64,
    pub(crate) total_symbol_length: u64,
}

impl<'a> Postings<'a> {
    pub(crate) fn new(section: Section<'a>) -> Self {
        let parse = || {
            let end = section.size().checked_sub(size_of::<Footer>())?;
            let footer = Footer::ref_from_bytes(section.get(end..section.size())?).ok()?;
            let start = end.checked_sub(size_of::<FileRow>().checked_mul(footer.files.get() as usize)?)?;
            Some(Self {
                section,
                partitions: &footer.partitions,
                files: <[FileRow]>::ref_from_bytes(section.get(start..end)?).ok()?,
                total_length: footer.total_length.get(),
                symbols: footer.symbols.get(),
                total_symbol_length: footer.total_symbol_length.get(),
            })
        };
        let empty = Self { section, partitions: &[], files: &[], total_length: 0, symbols: 0, total_symbol_length: 0 };
        parse().unwrap_or(empty)
    }

    /// In the order of the files.
    pub(crate) fn of(&self, term: Term) -> impl Iterator<Item = Posting> + use<'a> {
        let (mut rest, mut previous) = (self.rows(term).unwrap_or_default(), FileId(0));
        std::iter::from_fn(move || Posting::read(previous, &mut rest).inspect(|posting| previous = posting.file))
    }

    fn rows(&self, term: Term) -> Option<&'a [u8]> {
        let partition = self.partitions.get(partition_of(term))?;
        let (start, count) = (usize::try_from(partition.start.get()).ok()?, partition.terms.get() as usize);
        let rows = start.checked_add(count.checked_mul(2 * size_of::<U32>())?)?;
        let (terms, ends) = <[U32]>::ref_from_bytes(self.section.get(start..rows)?).ok()?.split_at(count);
        let index = terms.binary_search_by_key(&term.0, |stored| stored.get()).ok()?;
        let from = index.checked_sub(1).map_or(0, |before| ends[before].get());
        self.section.get(rows.checked_add(from as usize)?..rows.checked_add(ends[index].get() as usize)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file_terms;

    #[test]
    fn postings_agree_with_each_files_terms() {
        let text = |file: usize| (0..300).map(|word| format!("w{} ", word * file % 997)).collect::<String>();
        let mut files: Vec<Vec<u8>> =
            (0..200).map(|file| file_terms("notes.txt", crate::Area::Docs, &text(file), None)).collect();
        files[7].clear();
        let mut bytes = Vec::new();
        write_postings(&files.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut bytes).unwrap();

        let postings = Postings::new(bytes.as_slice().into());
        for term in (0..997).map(|word| Term::whole(&format!("w{word}"))) {
            let stored = (0..).map(FileId).zip(&files);
            let expected: Vec<_> =
                stored.filter_map(|(file, bytes)| Some(Posting::new(file, Terms::new(bytes).get(term)?))).collect();
            assert!(!expected.is_empty());
            assert_eq!(postings.of(term).collect::<Vec<_>>(), expected);
        }
        assert_eq!((postings.files.len(), postings.files[7].length.get()), (200, 0));
    }
}
