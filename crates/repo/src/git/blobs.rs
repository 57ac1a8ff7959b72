//! A file's content as git stores it.

use std::io::Read;
use std::sync::{Arc, Mutex};

use gix::bstr::ByteSlice;
use gix::objs::tree::EntryKind;
use gix::{ObjectId, Repository};

use super::trees::Item;
use crate::root::read_unconfined;
use crate::{MAX_FILE_BYTES, lock};

/// A file as one commit, or the index, has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Version {
    Absent,
    Bytes(Vec<u8>),
    Unavailable(Unavailable),
}

/// It reads as the end of "it is ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    #[error("too large ({0} bytes; the limit is {MAX_FILE_BYTES})")]
    Oversized(u64),
    #[error("a symbolic link")]
    Link,
    #[error("not fetched into this partial clone")]
    NotFetched,
    #[error("stored in Git LFS, and not fetched")]
    Lfs,
}

/// A [`Version`] that is not read yet. Many who ask what changed need only the paths.
pub struct Stored {
    blobs: Blobs,
    item: Option<Item>,
}

/// A repository that outlives the listing of its changes.
#[derive(Clone)]
pub(super) struct Blobs(Arc<Mutex<Repository>>);

impl Blobs {
    pub(super) fn of(repository: &Repository) -> Self {
        Self(Arc::new(Mutex::new(repository.clone())))
    }

    pub(super) fn stored(&self, item: Option<Item>) -> Stored {
        Stored { blobs: self.clone(), item }
    }
}

impl Stored {
    pub fn read(&self) -> Version {
        Version::of(&lock(&self.blobs.0), self.item)
    }
}

impl Version {
    /// An LFS pointer stands for the file that it names.
    fn of(repository: &Repository, item: Option<Item>) -> Self {
        let read = match item {
            Some(Item { kind: EntryKind::Link, .. }) => Err(Unavailable::Link),
            Some(Item { kind: EntryKind::Blob, id }) => read_blob(repository, id),
            _ => return Self::Absent,
        };
        let resolve = |bytes: Vec<u8>| LfsPointer::parse(&bytes).map_or(Ok(bytes), |pointer| pointer.read(repository));
        read.and_then(resolve).map_or_else(Self::Unavailable, Self::Bytes)
    }
}

pub(super) fn read_blob(repository: &Repository, id: ObjectId) -> Result<Vec<u8>, Unavailable> {
    match repository.find_header(id).map_err(|_| Unavailable::NotFetched)?.size() {
        size if size > MAX_FILE_BYTES => Err(Unavailable::Oversized(size)),
        _ => Ok(repository.find_blob(id).map_err(|_| Unavailable::NotFetched)?.take_data()),
    }
}

pub(super) struct LfsPointer {
    digest: ObjectId,
    size: u64,
}

impl LfsPointer {
    /// By the LFS specification.
    const MOST_BYTES: u64 = 1024;

    pub(super) fn at(repository: &Repository, id: ObjectId) -> Option<Self> {
        repository.find_header(id).ok().filter(|header| header.size() < Self::MOST_BYTES)?;
        Self::parse(&repository.find_blob(id).ok()?.data)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let fields = bytes.strip_prefix(b"version https://git-lfs.github.com/spec/v1\n")?;
        let field = |key: &str| fields.lines().find_map(|line| line.strip_prefix(key.as_bytes()));
        let digest = ObjectId::from_hex(field("oid sha256:")?).ok()?;
        let size = field("size ")?.to_str().ok()?.parse().ok()?;
        ((bytes.len() as u64) < Self::MOST_BYTES).then_some(Self { digest, size })
    }

    fn read(&self, repository: &Repository) -> Result<Vec<u8>, Unavailable> {
        let name = self.digest.to_string();
        let path = repository.common_dir().join("lfs/objects").join(&name[..2]).join(&name[2..4]).join(&name);
        // The digest keeps a planted link from standing for a file outside the repository.
        let stored = read_unconfined(&path, MAX_FILE_BYTES).filter(|bytes| self.names(&bytes[..], bytes.len() as u64));
        stored.ok_or(Unavailable::Lfs)
    }

    pub(super) fn names(&self, mut content: impl Read, size: u64) -> bool {
        let (progress, interrupt) = (&mut gix::progress::Discard, &Default::default());
        size == self.size
            && gix::hash::bytes(&mut content, size, gix::hash::Kind::Sha256, progress, interrupt)
                .is_ok_and(|digest| digest == self.digest)
    }
}
