//! Texts on which a grammar has crashed or hung a process, so that it does not do so at every start.
//!
//! Grammars are C: no panic handler sees them fail, and nothing can stop one that loops in its scanner. Either way the
//! text is noted, and the process ends. A process that is killed notes nothing, so no sound file is blamed.

#![allow(clippy::disallowed_methods, reason = "the list is one of Rutter's own files")]

#[cfg(test)]
mod tests;
#[cfg(unix)]
mod trap;
mod watchdog;

use std::path::{Path, PathBuf};

use self::watchdog::Watchdog;

const FILE: &str = "crashes";

pub(crate) struct Quarantine {
    /// Mixed into each entry, so that another build tries again and a list that came with a download counts for nothing.
    salt: u64,
    known: Vec<u64>,
    trap: Option<trap::Trap>,
    watchdog: Watchdog,
}

impl Quarantine {
    pub(crate) fn open(folder: Option<&Path>, salt: u64) -> Self {
        const MOST_BYTES: u64 = 1 << 16;
        let path = folder.map(|folder| folder.join(FILE));
        let is_list = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_BYTES);
        let bytes = path.as_ref().filter(is_list).and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        let known = bytes.as_chunks().0.iter().map(|&entry| u64::from_le_bytes(entry)).collect();
        Self { salt, known, trap: path.as_deref().and_then(trap::Trap::new), watchdog: Watchdog::new(path) }
    }

    /// Runs `parse` on the file at `path`, unless the text with this hash has ended a process before.
    pub(crate) fn attempt<T>(&self, path: &str, hash: u64, parse: impl FnOnce() -> T) -> Option<T> {
        let entry = hash ^ self.salt;
        if self.known.contains(&entry) {
            return None;
        }
        let _watched = self.watchdog.watch(path, entry);
        Some(match &self.trap {
            Some(trap) => trap.around(entry, parse),
            None => parse(),
        })
    }
}

#[cfg(not(unix))]
mod trap {
    /// Crashes are noted only where there are signals.
    pub(super) enum Trap {}

    impl Trap {
        pub(super) fn new(_list: &std::path::Path) -> Option<Self> {
            None
        }

        pub(super) fn around<T>(&self, _entry: u64, _work: impl FnOnce() -> T) -> T {
            match *self {}
        }
    }
}
