//! What stops a query: time, memory and cancellation.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind, Result};

/// How many small steps pass between two looks at the clock.
const STEPS_BETWEEN_CHECKS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub time: Duration,
    /// Bytes of rows, groups, lists and strings held at one time.
    pub memory: usize,
    pub cancelled: &'a dyn Fn() -> bool,
}

impl Limits<'_> {
    /// The next step for a query that has met one.
    pub const ADVICE: &'static str = "Start from a name or a file, join the patterns by a shared variable, bound each \
                                      `*` as in `*1..3` or return its DISTINCT ends, or add LIMIT";
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), memory: 256 << 20, cancelled: &|| false }
    }
}

/// What one run has used of its [`Limits`].
pub(crate) struct Meter<'a> {
    limits: Limits<'a>,
    started: Instant,
    steps: Cell<usize>,
    memory: Rc<Memory>,
}

struct Memory {
    used: Cell<usize>,
    cap: usize,
}

/// Bytes that count against the limit until this is dropped.
pub(crate) struct Reservation {
    memory: Rc<Memory>,
    bytes: usize,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(limits: Limits<'a>) -> Self {
        let memory = Rc::new(Memory { used: Cell::new(0), cap: limits.memory });
        Self { limits, started: Instant::now(), steps: Cell::new(0), memory }
    }

    /// Every loop calls this, with roughly how many values it has handled since it last did.
    #[inline]
    pub(crate) fn work(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() < STEPS_BETWEEN_CHECKS { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&self) -> Result<()> {
        self.steps.set(0);
        if (self.limits.cancelled)() {
            return Err(Error::new(ErrorKind::Cancelled, "the query was cancelled"));
        }
        if self.started.elapsed() > self.limits.time {
            let seconds = self.limits.time.as_secs_f64();
            return Err(Error::new(
                ErrorKind::Limit,
                format!("the query was stopped at its time limit of {seconds} s. {}", Limits::ADVICE),
            ));
        }
        Ok(())
    }

    pub(crate) fn hold(&self) -> Reservation {
        Reservation { memory: Rc::clone(&self.memory), bytes: 0 }
    }
}

impl Reservation {
    pub(crate) fn grow(&mut self, bytes: usize) -> Result<()> {
        let used = self.memory.used.get().saturating_add(bytes);
        if used > self.memory.cap {
            let cap = self.memory.cap >> 20;
            let message = format!("the query was stopped at its memory limit of {cap} MiB. {}", Limits::ADVICE);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.memory.used.set(used);
        self.bytes += bytes;
        Ok(())
    }

    pub(crate) fn shrink(&mut self, bytes: usize) {
        self.memory.used.set(self.memory.used.get() - bytes);
        self.bytes -= bytes;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}
