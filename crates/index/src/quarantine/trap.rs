//! While a thread parses, a signal handler knows which text it has, and notes that before the process dies.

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
    if let Some(previous) = PREVIOUS.get().zip(SIGNALS.iter().position(|&it| it == signal)).map(|(all, at)| &all[at]) {
        // SAFETY: it restores an action that the system gave.
        unsafe { libc::sigaction(signal, previous, std::ptr::null_mut()) };
    }
}
