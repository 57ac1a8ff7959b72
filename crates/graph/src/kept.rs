//! What queries work out from a file or a symbol, kept for the next ones while there is room.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use rutter_model::{DefRef, FileId};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::View;
use crate::file::Part;

/// Past this, all is dropped. One question about a common name on a large project needs about half.
const MOST_BYTES: usize = 64 << 20;

/// What an entry takes besides its value.
const ENTRY_BYTES: usize = 128;

/// A value that may be kept. Its type says what it is, so each type is made in one way only.
pub trait Keepable: Any + Send + Sync {
    /// Roughly how much memory it holds.
    fn bytes(&self) -> usize;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    /// With a digest of what an edit has made of it.
    File(FileId, Option<u64>),
    /// With the view's generation.
    Symbol(DefRef, u64),
}

#[derive(Default)]
pub(crate) struct Kept(Mutex<Values>);

#[derive(Default)]
struct Values {
    all: FxHashMap<(TypeId, Subject), Arc<dyn Any + Send + Sync>>,
    bytes: usize,
}

impl View {
    /// What `make` gives, now or earlier. It may read only this file's path, text and facts.
    pub fn kept_for_file<T: Keepable>(&self, file: FileId, make: impl FnOnce() -> T) -> Arc<T> {
        let digest = || {
            let parts = [Part::Path, Part::Label, Part::Facts].map(|part| self.part(file, part));
            parts.iter().fold(self.info(file).hash, |seed, part| xxh3_64_with_seed(part, seed))
        };
        self.base.kept.get(Subject::File(file, self.is_edited(file).then(digest)), make)
    }

    /// What `make` gives, now or earlier. It may read the whole view.
    pub fn kept_for_symbol<T: Keepable>(&self, symbol: DefRef, make: impl FnOnce() -> T) -> Arc<T> {
        self.base.kept.get(Subject::Symbol(symbol, self.generation), make)
    }
}

impl Kept {
    /// No lock is held while a value is made, since a read of the view may unwind. So two threads may make the same.
    fn get<T: Keepable>(&self, subject: Subject, make: impl FnOnce() -> T) -> Arc<T> {
        let key = (TypeId::of::<T>(), subject);
        let known = self.values().all.get(&key).cloned();
        if let Some(Ok(known)) = known.map(Arc::downcast) {
            return known;
        }
        let made = Arc::new(make());
        let mut values = self.values();
        if values.bytes > MOST_BYTES {
            *values = Values::default();
        }
        values.bytes += ENTRY_BYTES + made.bytes();
        values.all.insert(key, made.clone());
        made
    }

    fn values(&self) -> MutexGuard<'_, Values> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
