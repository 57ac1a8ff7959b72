//! Each question is put to the disk once, whichever threads ask it.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use rutter_repo::lock;

pub(crate) struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `work` may ask for other keys, but must not come back to its own.
    pub(crate) fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let slot = lock(&self.0).entry(key).or_default().clone();
        slot.get_or_init(work).clone()
    }

    pub(crate) fn values(&self) -> Vec<V> {
        lock(&self.0).values().filter_map(|slot| slot.get().cloned()).collect()
    }
}
