//! The time limit and the cancellation of a call.
//!
//! One thread looks at every running call, and raises the [`Stop`] of each that must end. The call's views carry that
//! flag, so the work unwinds at its next read. Work that is stuck elsewhere, as on a lock or a socket, is given up on:
//! its caller gets the error without it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rutter_graph::Stop;
use rutter_repo::lock;

use crate::{Error, Result};

const TICK: Duration = Duration::from_millis(50);

/// How long past its limit a call gets to end by itself.
const GRACE: Duration = Duration::from_millis(400);

/// The side of a [`Caller`](super::Caller) that another thread can reach.
pub trait Waiter: Send + Sync {
    fn has_left(&self) -> bool {
        false
    }

    /// The call is over its time limit and has not ended: this is its answer. A call that writes has no such limit.
    fn give_up(&self, error: Error);
}

pub(crate) struct Watchdog {
    stop: Stop,
    limit: Option<Duration>,
    clock: Mutex<Clock>,
    waiter: Option<Arc<dyn Waiter>>,
    is_closed: Arc<AtomicBool>,
}

struct Clock {
    spent: Duration,
    /// None while the call waits for the index.
    running_since: Option<Instant>,
}

impl Clock {
    fn read(&self) -> Duration {
        self.spent + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Gives whether it ran before.
    fn run(&mut self, runs: bool) -> bool {
        let now = Self { spent: self.read(), running_since: runs.then(Instant::now) };
        std::mem::replace(self, now).running_since.is_some()
    }
}

/// Sets the clock going, or stops it, as it was before.
pub(crate) struct Counting<'a>(&'a Watchdog, bool);

impl Drop for Counting<'_> {
    fn drop(&mut self) {
        lock(&self.0.clock).run(self.1);
    }
}

static WATCHED: Mutex<Vec<Weak<Watchdog>>> = Mutex::new(Vec::new());

static WATCHER: LazyLock<Option<Thread>> = LazyLock::new(|| {
    let started = thread::Builder::new().name("limits".into()).spawn(check_calls);
    Some(started.inspect_err(|error| log::error!("calls cannot be stopped: {error}")).ok()?.thread().clone())
});

/// With no call running it sleeps with no timer.
fn check_calls() {
    loop {
        thread::sleep(TICK);
        let mut watched = lock(&WATCHED);
        watched.retain(|watch| watch.upgrade().is_some_and(|watch| watch.enforce()));
        if watched.is_empty() {
            drop(watched);
            thread::park();
        }
    }
}

impl Watchdog {
    pub(crate) fn start(
        limit: Option<Duration>,
        waiter: Option<Arc<dyn Waiter>>,
        is_closed: Arc<AtomicBool>,
    ) -> Arc<Self> {
        let clock = Mutex::new(Clock { spent: Duration::ZERO, running_since: Some(Instant::now()) });
        let watch = Arc::new(Self { stop: Stop::lowered(), limit, clock, waiter, is_closed });
        if let Some(watcher) = &*WATCHER {
            lock(&WATCHED).push(Arc::downgrade(&watch));
            watcher.unpark();
        }
        watch
    }

    pub(crate) fn stop(&self) -> Stop {
        self.stop.clone()
    }

    /// Until the result is dropped, time counts against the limit or does not.
    pub(crate) fn count_time(&self, counts: bool) -> Counting<'_> {
        Counting(self, lock(&self.clock).run(counts))
    }

    /// Why the call must end, if it must.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_closed.load(Ordering::Relaxed) || self.waiter.as_ref().is_some_and(|waiter| waiter.has_left()) {
            return Err(Error::cancelled());
        }
        self.check_time(Duration::ZERO)
    }

    fn check_time(&self, grace: Duration) -> Result<()> {
        match self.limit {
            Some(limit) if lock(&self.clock).read().saturating_sub(grace) > limit => Err(Error::failed(format!(
                "stopped at the time limit of {limit:?} a query (`limits.query_seconds`); narrow the question"
            ))),
            _ => Ok(()),
        }
    }

    /// False once there is nothing more to do for the call.
    fn enforce(&self) -> bool {
        self.stop.set(self.check().is_err());
        let Err(error) = self.check_time(GRACE) else { return true };
        self.waiter.iter().for_each(|waiter| waiter.give_up(error.clone()));
        false
    }
}

/// A view that some cache has kept must not stop a later call.
impl Drop for Watchdog {
    fn drop(&mut self) {
        self.stop.set(false);
    }
}
