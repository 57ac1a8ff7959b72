//! The file of one model's vectors, which any number of processes read and one at a time adds to.
//!
//! It is a tag and then records. The tag changes when the file is replaced, so a reader knows whether
//! it may go on from where it stopped.

#![allow(clippy::disallowed_methods, reason = "these are Rutter's own files")]

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rutter_index::Stored;
use rutter_repo::Places;
use rutter_search::Vectors;
use xxhash_rust::xxh3::xxh3_64;

const PREFIX: &str = "vectors-";
/// While this file exists the project goes without vectors.
const CORE: &str = "core";

type Tag = [u8; 16];

pub(crate) struct Cache {
    places: Places,
    model: u64,
    pub(crate) vectors: Vectors,
    tag: Tag,
    /// How much of the file `vectors` holds.
    read: u64,
}

impl Cache {
    pub(crate) fn new(places: Places, model: &str) -> Self {
        Self::of(places, xxh3_64(model.as_bytes()))
    }

    /// Those that have a file, each still unread.
    pub(crate) fn of_every_model(places: &Places) -> Vec<Self> {
        let entries = places.cache_dir().and_then(fs::read_dir).into_iter().flatten().flatten();
        let model = |name: &str| u64::from_str_radix(name.strip_prefix(PREFIX)?, 16).ok();
        entries.filter_map(|entry| Some(Self::of(places.clone(), model(entry.file_name().to_str()?)?))).collect()
    }

    fn of(places: Places, model: u64) -> Self {
        Self { places, model, vectors: Vectors::new(model), tag: Tag::default(), read: 0 }
    }

    /// Reads what has been added since the last time. It never waits for a writer.
    pub(crate) fn catch_up(&mut self) -> io::Result<()> {
        let mut file = match File::open(self.path()?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.start_over(Tag::default());
                return Ok(());
            }
            opened => opened?,
        };
        if matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)) {
            return Ok(());
        }
        let mut tag = Tag::default();
        if file.read_exact(&mut tag).is_err() || tag != self.tag || file.metadata()?.len() < self.read {
            self.start_over(tag);
        }
        let mut added = Vec::new();
        file.seek(SeekFrom::Start(self.read))?;
        self.read += file.read_to_end(&mut added)? as u64;
        self.vectors.absorb(added);
        Ok(())
    }

    fn start_over(&mut self, tag: Tag) {
        (self.vectors, self.tag, self.read) = (Vectors::new(self.model), tag, size_of::<Tag>() as u64);
    }

    /// The right to add vectors, unless another process or thread has it.
    pub(crate) fn writer(&self) -> io::Result<Option<Writer>> {
        let path = self.path()?;
        // Windows locks no file that is open only for appending.
        let lock = File::options().create(true).read(true).append(true).open(path.with_extension("lock"))?;
        let is_taken = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        Ok((!is_taken).then_some(Writer { path, model: self.model, _lock: lock }))
    }

    pub(crate) fn stored(&self) -> Option<Stored> {
        let path = self.path().ok()?;
        Some(Stored { bytes: path.metadata().ok()?.len(), path })
    }

    fn path(&self) -> io::Result<PathBuf> {
        Ok(self.places.cache_dir()?.join(format!("{PREFIX}{:016x}", self.model)))
    }
}

pub(crate) struct Writer {
    path: PathBuf,
    model: u64,
    _lock: File,
}

impl Writer {
    pub(crate) fn append(&self, keys: impl Iterator<Item = u64>, vectors: &[Vec<f32>]) -> io::Result<()> {
        let format = Vectors::new(self.model);
        let records: Vec<u8> = keys.zip(vectors).flat_map(|(key, vector)| format.record(key, vector)).collect();
        if self.path.metadata().map_or(0, |metadata| metadata.len()) < size_of::<Tag>() as u64 {
            return self.replace(&records);
        }
        let mut file = File::options().read(true).append(true).open(&self.path)?;
        // Where files cannot be locked, a reader that meets half a record only has it embedded again.
        let _ = file.lock();
        file.write_all(&records)
    }

    pub(crate) fn replace(&self, records: &[u8]) -> io::Result<()> {
        let tag: Tag = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_le_bytes();
        let unfinished = self.path.with_extension("new");
        let mut file = File::create(&unfinished)?;
        file.write_all(&tag)?;
        file.write_all(records)?;
        drop(file);
        fs::rename(unfinished, &self.path)
    }
}

pub(crate) fn is_core(places: &Places) -> bool {
    places.cache_dir().is_ok_and(|folder| folder.join(CORE).exists())
}

pub(crate) fn set_core(places: &Places, is_core: bool) -> io::Result<()> {
    let marker = places.cache_dir().map(|folder| folder.join(CORE));
    if is_core { fs::write(marker?, "") } else { marker.map_or(Ok(()), |marker| remove(&marker)) }
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
