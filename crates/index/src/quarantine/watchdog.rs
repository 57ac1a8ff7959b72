//! Notes a text whose parsing does not end, and then ends the process, which holds the lock that others wait for.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::lock;

/// Ticks are counted and the clock is not read, so that a process which was stopped or asleep blames no file.
const TICK: Duration = Duration::from_millis(if cfg!(test) { 50 } else { 1000 });

/// Well beyond the time after which a parser that is merely slow gives up by itself.
const MOST_TICKS: u32 = 60;

pub(super) struct Watchdog(Arc<Shared>);

struct Shared {
    list: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    attempts: Vec<Attempt>,
    /// The thread ends once nothing is being parsed, so that an idle server never wakes.
    has_thread: bool,
}

struct Attempt {
    thread: ThreadId,
    path: String,
    entry: u64,
    ticks: u32,
}

/// Ends this thread's attempt when dropped, by a panic too.
pub(super) struct Watched<'a>(&'a Shared);

impl Drop for Watched<'_> {
    fn drop(&mut self) {
        let this = thread::current().id();
        lock(&self.0.state).attempts.retain(|attempt| attempt.thread != this);
    }
}

impl Watchdog {
    pub(super) fn new(list: Option<PathBuf>) -> Self {
        Self(Arc::new(Shared { list, state: Mutex::default() }))
    }

    pub(super) fn watch(&self, path: &str, entry: u64) -> Watched<'_> {
        let attempt = Attempt { thread: thread::current().id(), path: path.into(), entry, ticks: 0 };
        let mut state = lock(&self.0.state);
        state.attempts.push(attempt);
        if !state.has_thread {
            let shared = self.0.clone();
            state.has_thread = thread::Builder::new().name("watchdog".into()).spawn(move || shared.patrol()).is_ok();
        }
        Watched(&self.0)
    }
}

impl Shared {
    fn patrol(&self) {
        let mut is_ending = false;
        loop {
            thread::sleep(TICK);
            // A tick late, so that the log has been written.
            if is_ending {
                std::process::exit(1);
            }
            let mut state = lock(&self.state);
            for attempt in &mut state.attempts {
                attempt.ticks += 1;
                is_ending |= attempt.ticks == MOST_TICKS && self.blame(attempt);
            }
            if state.attempts.is_empty() && !is_ending {
                state.has_thread = false;
                return;
            }
        }
    }

    /// False if the next process would only meet the same text.
    fn blame(&self, Attempt { path, entry, .. }: &Attempt) -> bool {
        let noted = self.note(*entry);
        match &noted {
            Ok(()) => {
                log::error!("parsing {path} does not end, so Rutter stops. Start it again, and it skips that file")
            }
            Err(error) => {
                log::error!("parsing {path} does not end, and that cannot be noted ({error}); add it to .rutterignore")
            }
        }
        noted.is_ok()
    }

    fn note(&self, entry: u64) -> io::Result<()> {
        let list = self.list.as_ref().ok_or_else(|| io::Error::other("the index has no folder"))?;
        File::options().create(true).append(true).open(list)?.write_all(&entry.to_le_bytes())
    }
}
