//! The paths in git's index.
//!
//! Read here because only the names are needed, and libgit2 refuses split and sparse indexes.

use std::fmt::Write;
use std::path::Path;

use crate::root::read_unconfined;

const MAX_INDEX_BYTES: u64 = 1 << 30;

type Paths = Vec<Box<[u8]>>;

/// Sorted paths, relative to the top of the worktree.
#[derive(Default)]
pub(crate) struct Tracked(Paths);

impl Tracked {
    /// A missing or damaged index tracks nothing.
    pub(crate) fn read(git_dir: &Path, hash_len: usize) -> Self {
        Self::try_read(git_dir, hash_len).unwrap_or_default()
    }

    fn try_read(git_dir: &Path, hash_len: usize) -> Option<Self> {
        let bytes = read_unconfined(&git_dir.join("index"), MAX_INDEX_BYTES)?;
        let (mut paths, extensions) = entries(&bytes, hash_len)?;
        if let Some(mut link) = extension(extensions, b"link").map(Reader) {
            let name = link.take(hash_len)?.iter().fold("sharedindex.".to_owned(), |mut name, byte| {
                let _ = write!(name, "{byte:02x}");
                name
            });
            if let Some(shared) = read_unconfined(&git_dir.join(name), MAX_INDEX_BYTES) {
                let (mut shared, _) = entries(&shared, hash_len)?;
                clear_deleted(link, &mut shared);
                paths.extend(shared);
                paths.retain(|path| !path.is_empty());
                paths.sort_unstable();
            }
        }
        Some(Self(paths))
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.0.binary_search_by(|tracked| (**tracked).cmp(path.as_bytes())).is_ok()
    }

    pub(crate) fn has_any_under(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/").into_bytes();
        self.0.get(self.0.partition_point(|tracked| **tracked < *prefix)).is_some_and(|next| next.starts_with(&prefix))
    }
}

/// The path of each entry, and the bytes after the last.
fn entries(bytes: &[u8], hash_len: usize) -> Option<(Paths, &[u8])> {
    const STAT_LEN: usize = 40;
    const HAS_MORE_FLAGS: u8 = 0x40;
    let mut reader = Reader(bytes.strip_prefix(b"DIRC")?);
    let (version, count) = (reader.number(4)?, reader.number(4)?);
    let mut paths: Paths = Vec::new();
    for _ in 0..count {
        let before = reader.0.len();
        if reader.take(STAT_LEN + hash_len + 2)?[STAT_LEN + hash_len] & HAS_MORE_FLAGS != 0 {
            reader.take(2)?;
        }
        let path = if version == 4 {
            // Each path drops some bytes from the end of the one before, and adds its own.
            let previous = paths.last().map_or(&[][..], |path| path);
            let kept = previous.len().saturating_sub(reader.varint()?);
            [&previous[..kept], reader.until_nul()?].concat().into()
        } else {
            let path = reader.until_nul()?.into();
            let len = before - reader.0.len();
            reader.take(len.next_multiple_of(8) - len)?;
            path
        };
        paths.push(path);
    }
    Some((paths, reader.0))
}

fn extension<'a>(extensions: &'a [u8], wanted: &[u8]) -> Option<&'a [u8]> {
    let mut reader = Reader(extensions);
    loop {
        let (name, len) = (reader.take(4)?, reader.number(4)?);
        let body = reader.take(len as usize)?;
        if name == wanted {
            return Some(body);
        }
    }
}

/// Empties the paths that a split index marks as deleted, in a run-length (EWAH) bitmap.
fn clear_deleted(mut bitmap: Reader<'_>, paths: &mut [Box<[u8]>]) -> Option<()> {
    bitmap.take(4)?;
    let word_count = bitmap.number(4)? as usize;
    let mut words = Reader(bitmap.take(word_count.checked_mul(8)?)?);
    let mut paths = paths.iter_mut();
    let mut apply = |word: u64| {
        (0..64).try_for_each(|bit| {
            paths.next().map(|path| (word >> bit & 1 == 1).then(|| *path = Box::default())).map(drop)
        })
    };
    loop {
        let marker = words.number(8)?;
        let (run, literals) = (marker >> 1 & 0xffff_ffff, marker >> 33);
        (0..run).try_for_each(|_| apply(if marker & 1 == 1 { u64::MAX } else { 0 }))?;
        (0..literals).try_for_each(|_| apply(words.number(8)?))?;
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn number(&mut self, len: usize) -> Option<u64> {
        Some(self.take(len)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn until_nul(&mut self) -> Option<&'a [u8]> {
        let len = memchr::memchr(0, self.0)?;
        Some(&self.take(len + 1)?[..len])
    }

    fn varint(&mut self) -> Option<usize> {
        let mut value = 0usize;
        loop {
            let byte = self.take(1)?[0];
            value |= usize::from(byte & 0x7f);
            if byte < 0x80 {
                return Some(value);
            }
            value = value.checked_add(1)?.checked_mul(0x80)?;
        }
    }
}
