//! The file format that snapshots and saved overlays share.
//!
//! ```text
//! byte strings, each at a multiple of 8 | a checksum for each block of those | trailer
//! ```
//!
//! The trailer comes last so that a writer only ever appends.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use memmap2::Mmap;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::bytes::{BLOCK, Damaged, Memory, Region, Span};

/// Read in the machine's own byte order, so that a file from another kind of machine is refused too.
const MAGIC: u64 = u64::from_le_bytes(*b"rutter\0\x01");

/// What a stored file must have been made by, and for, to be of use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Identity {
    /// A digest of the code and the settings that decide what is stored.
    pub build: u64,
    /// A digest of the folder that was indexed.
    pub folder: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("it was written by another version of Rutter, or with other settings")]
    Outdated,
    #[error("it was built for another folder")]
    Foreign,
    #[error("it belongs to an earlier snapshot")]
    Superseded,
    #[error("it is cut short, or its last bytes are overwritten")]
    Truncated,
    #[error("its content does not match its checksums")]
    Damaged(#[from] Damaged),
    #[error("it cannot be read: {0}")]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Trailer {
    checksum: u64,
    magic: u64,
    identity: Identity,
    digest: u64,
    body_len: u64,
    directory: Span,
}

impl Trailer {
    fn expected_checksum(&self) -> u64 {
        xxh3_64(&self.as_bytes()[size_of::<u64>()..])
    }
}

pub(crate) struct Container {
    pub(crate) body: Region,
    /// The byte string that says where the others are.
    pub(crate) directory: Region,
    /// Stands for the whole content.
    pub(crate) digest: u64,
}

impl Container {
    pub(crate) fn read(memory: Memory, identity: Identity) -> Result<Self, OpenError> {
        let (before, trailer) = Trailer::read_from_suffix(memory.bytes()).map_err(|_| OpenError::Truncated)?;
        let sums_len = trailer.body_len.div_ceil(BLOCK as u64) * 8;
        if trailer.checksum != trailer.expected_checksum()
            || trailer.body_len.checked_add(sums_len) != Some(before.len() as u64)
        {
            return Err(OpenError::Truncated);
        }
        if trailer.magic != MAGIC || trailer.identity.build != identity.build {
            return Err(OpenError::Outdated);
        }
        if trailer.identity.folder != identity.folder {
            return Err(OpenError::Foreign);
        }
        let body = Region::checked(memory, trailer.body_len as usize);
        let directory = Damaged::catch(|| body.narrow(trailer.directory))?;
        Ok(Self { body, directory, digest: trailer.digest })
    }
}

pub(crate) fn map(file: &File) -> io::Result<Memory> {
    // SAFETY: Rutter only appends to these files and replaces them by renaming, so mapped bytes do not change.
    // Another program could write to one; the index looks at the file's stamp before each use of the map.
    unsafe { Mmap::map(file) }.map(Memory::Mapped)
}

enum Target {
    File(BufWriter<File>),
    Memory(Vec<u8>),
}

/// A container that is being written.
pub(crate) struct Sink {
    target: Target,
    len: usize,
    block: Xxh3Default,
    sums: Vec<u64>,
}

impl Sink {
    /// Writes to an empty file that is open for reading too, or else to memory.
    pub(crate) fn new(file: Option<File>) -> Self {
        let target = match file {
            Some(file) => Target::File(BufWriter::with_capacity(4 * BLOCK, file)),
            None => Target::Memory(Vec::new()),
        };
        Self { target, len: 0, block: Xxh3Default::new(), sums: Vec::new() }
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> io::Result<Span> {
        let span = Span::new(self.len, bytes.len());
        self.write_checked(bytes)?;
        self.write_checked(&[0; 8][..self.len.next_multiple_of(8) - self.len])?;
        Ok(span)
    }

    /// What has been appended so far.
    pub(crate) fn written(&mut self) -> io::Result<Region> {
        if self.len == 0 {
            return Ok(Region::copy_of(&[]));
        }
        Ok(Region::trusted(self.memory()?, self.len))
    }

    pub(crate) fn finish(&mut self, directory: &[u8], identity: Identity) -> io::Result<Memory> {
        let directory = self.append(directory)?;
        let mut sums = std::mem::take(&mut self.sums);
        if !self.len.is_multiple_of(BLOCK) {
            sums.push(self.block.digest());
        }
        let digest = xxh3_64(sums.as_bytes());
        let mut trailer = Trailer { checksum: 0, magic: MAGIC, identity, digest, body_len: self.len as u64, directory };
        trailer.checksum = trailer.expected_checksum();
        self.write(sums.as_bytes())?;
        self.write(trailer.as_bytes())?;
        self.memory()
    }

    fn write_checked(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.write(bytes)?;
        while !bytes.is_empty() {
            let (head, tail) = bytes.split_at(bytes.len().min(BLOCK - self.len % BLOCK));
            self.block.update(head);
            self.len += head.len();
            if self.len.is_multiple_of(BLOCK) {
                self.sums.push(self.block.digest());
                self.block.reset();
            }
            bytes = tail;
        }
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.target {
            Target::File(file) => file.write_all(bytes),
            Target::Memory(buffer) => buffer.write_all(bytes),
        }
    }

    fn memory(&mut self) -> io::Result<Memory> {
        match &mut self.target {
            Target::File(file) => file.flush().and_then(|()| map(file.get_ref())),
            Target::Memory(buffer) => Ok(Memory::copy_of(&[buffer])),
        }
    }
}
