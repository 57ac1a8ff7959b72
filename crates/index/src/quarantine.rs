//! Texts on which a grammar has crashed the process, so that it does not do so at every start.
//!
//! Grammars are C, and no panic handler sees them fail. While a thread parses, a signal handler knows which text it
//! has, and notes that before the process dies. A process that is killed notes nothing, so no sound file is blamed.

#![allow(clippy::disallowed_methods, reason = "the list is one of Rutter's own files")]

use std::path::{Path, PathBuf};

const FILE: &str = "crashes";

pub(crate) struct Quarantine {
    /// Mixed into each entry, so that another build tries again and a list that came with a download counts for nothing.
    salt: u64,
    known: Vec<u64>,
    trap: Option<trap::Trap>,
}

impl Quarantine {
    pub(crate) fn open(folder: Option<&Path>, salt: u64) -> Self {
        const MOST_BYTES: u64 = 1 << 16;
        let path = folder.map(|folder| folder.join(FILE));
        let is_list = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_BYTES);
        let bytes = path.as_ref().filter(is_list).and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        let known = bytes.as_chunks().0.iter().map(|&entry| u64::from_le_bytes(entry)).collect();
        Self { salt, known, trap: path.and_then(|path| trap::Trap::new(&path)) }
    }

    /// Runs `parse`, unless the text with this hash has crashed a process before.
    pub(crate) fn attempt<T>(&self, hash: u64, parse: impl FnOnce() -> T) -> Option<T> {
        let entry = hash ^ self.salt;
        (!self.known.contains(&entry)).then(|| match &self.trap {
            Some(trap) => trap.around(entry, parse),
            None => parse(),
        })
    }
}

#[cfg(unix)]
mod trap {
    use std::cell::Cell;
    use std::ffi::{CString, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;
    use std::sync::OnceLock;

    const SIGNALS: [c_int; 3] = [libc::SIGSEGV, libc::SIGABRT, libc::SIGILL];

    /// What handled each signal before.
    static PREVIOUS: OnceLock<[libc::sigaction; 3]> = OnceLock::new();

    thread_local! {
        /// The list's path, and the entry for the text that this thread is parsing.
        static PARSING: Cell<Option<(*const c_char, u64)>> = const { Cell::new(None) };
    }

    pub(super) struct Trap(CString);

    /// Clears [`PARSING`] when dropped, by a panic too.
    struct Armed;

    impl Drop for Armed {
        fn drop(&mut self) {
            PARSING.set(None);
        }
    }

    impl Trap {
        pub(super) fn new(list: &Path) -> Option<Self> {
            PREVIOUS.get_or_init(|| SIGNALS.map(install));
            CString::new(list.as_os_str().as_bytes()).ok().map(Self)
        }

        pub(super) fn around<T>(&self, entry: u64, work: impl FnOnce() -> T) -> T {
            PARSING.set(Some((self.0.as_ptr(), entry)));
            let _armed = Armed;
            work()
        }
    }

    fn install(signal: c_int) -> libc::sigaction {
        // SAFETY: all zeros is a valid `sigaction`, and the handler calls only async-signal-safe functions.
        unsafe {
            let (mut action, mut previous): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
            action.sa_sigaction = note_crash as extern "C" fn(c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
            libc::sigaction(signal, &action, &mut previous);
            previous
        }
    }

    /// On its return the fault happens again, and meets the handler that was there before.
    extern "C" fn note_crash(signal: c_int) {
        if let Some((path, entry)) = PARSING.take() {
            let flags = libc::O_WRONLY | libc::O_APPEND | libc::O_CREAT | libc::O_NOFOLLOW | libc::O_NONBLOCK;
            // SAFETY: `PARSING` is set only while the `Trap` that owns `path` is borrowed. A failed `open` fails the `write`.
            unsafe { libc::write(libc::open(path, flags, 0o644), entry.to_le_bytes().as_ptr().cast(), 8) };
        }
        if let Some(previous) =
            PREVIOUS.get().zip(SIGNALS.iter().position(|&it| it == signal)).map(|(all, at)| &all[at])
        {
            // SAFETY: it restores an action that the system gave.
            unsafe { libc::sigaction(signal, previous, std::ptr::null_mut()) };
        }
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// The test starts itself again with this set, to have a process that can crash.
    const FOLDER: &str = "RUTTER_TEST_CRASH_IN";

    #[test]
    fn a_text_that_crashed_a_process_is_not_tried_by_the_next() {
        if let Some(folder) = std::env::var_os(FOLDER) {
            let quarantine = Quarantine::open(Some(Path::new(&folder)), 7);
            quarantine.attempt(1, || ());
            quarantine.attempt(2, || std::process::abort());
        }
        let folder = tempfile::tempdir().unwrap();
        let mut crasher = std::process::Command::new(std::env::current_exe().unwrap());
        let ended =
            crasher.arg("a_text_that_crashed").env(FOLDER, folder.path()).current_dir(folder.path()).output().unwrap();
        assert_eq!(ended.status.code(), None);
        let tried =
            |salt| [1, 2].map(|hash| Quarantine::open(Some(folder.path()), salt).attempt(hash, || ()).is_some());
        assert_eq!((tried(7), tried(64)), ([true, false], [true, true]));
    }
}
