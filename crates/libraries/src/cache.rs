//! The facts of libraries' files, kept among the user's caches in one file for each version of a package.
//!
//! An entry is found by the hash of its text. So a patched copy, or one that only claims a version, misleads no other project.

#![allow(clippy::disallowed_methods, reason = "these are Rutter's own files")]

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustc_hash::FxHashMap;
use rutter_model::{Facts, FactsBuf, LanguageId};
use rutter_repo::lock;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::Package;
use crate::memo::Memo;

/// A file that has grown past this is begun again.
const MOST_BYTES: usize = 128 << 20;

/// What another build of Rutter stored is removed once that has added nothing for so long.
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// Facts, aligned as they must be.
pub(crate) struct Stored(Box<[u32]>);

impl Stored {
    fn copy_of(bytes: &[u8]) -> Self {
        let mut words = vec![0; bytes.len().div_ceil(4)];
        words.as_mut_bytes()[..bytes.len()].copy_from_slice(bytes);
        Self(words.into())
    }

    pub(crate) fn get(&self) -> Facts<'_> {
        Facts::from_bytes(self.0.as_bytes()).expect("they have passed their checksum")
    }
}

/// What comes before the facts of each entry.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Head {
    text: u64,
    len: u64,
    checksum: u64,
}

/// It stores what is new when it is dropped.
#[derive(Default)]
pub(crate) struct Cache(Memo<(LanguageId, Package), Arc<Pack>>);

struct Pack {
    path: Option<PathBuf>,
    /// Up to the end of the last whole entry.
    bytes: Vec<u8>,
    entries: FxHashMap<u64, (Head, usize)>,
    added: Mutex<Vec<u8>>,
}

impl Cache {
    /// The facts of the text with this hash, which are parsed only if they are not stored.
    pub(crate) fn facts(
        &self,
        parser: u64,
        family: LanguageId,
        package: &Package,
        text: u64,
        parse: impl FnOnce() -> Option<FactsBuf>,
    ) -> Option<Stored> {
        let pack = self.0.get((family, package.clone()), || Pack::read(path_of(parser, family, package)).into());
        let stored = pack.entries.get(&text).map(|&(head, start)| (head, &pack.bytes[start..][..head.len as usize]));
        if let Some((_, bytes)) = stored.filter(|(head, bytes)| head.checksum == xxh3_64_with_seed(bytes, text)) {
            return Some(Stored::copy_of(bytes));
        }
        let facts = parse()?;
        let bytes = facts.as_bytes();
        let head = Head { text, len: bytes.len() as u64, checksum: xxh3_64_with_seed(bytes, text) };
        lock(&pack.added).extend([head.as_bytes(), bytes].concat());
        Some(Stored::copy_of(bytes))
    }
}

fn path_of(parser: u64, family: LanguageId, package: &Package) -> Option<PathBuf> {
    let name = format!("{} {package}", family.as_str());
    let plain = name.chars().take(80).map(|it| if it.is_ascii_alphanumeric() || it == '.' { it } else { '-' });
    let file = format!("{}-{:08x}", String::from_iter(plain), xxh3_64(name.as_bytes()) as u32);
    Some(rutter_repo::user_cache_dir()?.join("libraries").join(format!("{parser:016x}")).join(file))
}

impl Pack {
    fn read(path: Option<PathBuf>) -> Self {
        let stored = path.as_ref().and_then(|path| fs::read(path).ok());
        let mut bytes = stored.filter(|bytes| bytes.len() <= MOST_BYTES).unwrap_or_default();
        let (mut entries, mut end) = (FxHashMap::default(), 0);
        while let Ok((head, rest)) = Head::read_from_prefix(&bytes[end..])
            && (1..=rest.len() as u64).contains(&head.len)
        {
            entries.insert(head.text, (head, end + size_of::<Head>()));
            end += size_of::<Head>() + head.len as usize;
        }
        bytes.truncate(end);
        Self { path, bytes, entries, added: Mutex::default() }
    }

    /// Of two processes that add to one package at once, one's entries are lost, and are parsed again some day.
    fn save(&self) -> io::Result<()> {
        let added = lock(&self.added);
        let Some((path, folder)) =
            self.path.as_ref().filter(|_| !added.is_empty()).and_then(|it| Some((it, it.parent()?)))
        else {
            return Ok(());
        };
        if !folder.exists() {
            folder.parent().into_iter().for_each(remove_unused);
            fs::create_dir_all(folder)?;
        }
        let mut unfinished = tempfile::NamedTempFile::new_in(folder)?;
        unfinished.write_all(&self.bytes)?;
        unfinished.write_all(&added)?;
        unfinished.persist(path)?;
        Ok(())
    }
}

fn remove_unused(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Err(error) = self.0.values().iter().try_for_each(|pack| pack.save()) {
            log::debug!("the facts of libraries were not kept: {error}");
        }
    }
}
