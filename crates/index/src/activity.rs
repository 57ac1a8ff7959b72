//! What the indexing thread is doing, as seen by the callers that wait for it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rutter_graph::View;

use crate::drafts::Drafts;
use crate::{IndexError, Result, lock};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Scanning,
    /// Another process is building this index.
    Waiting,
    Parsing,
    Resolving,
    Writing,
}

impl Phase {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Scanning => "scanning",
            Self::Waiting => "waiting for another process",
            Self::Parsing => "parsing",
            Self::Resolving => "resolving",
            Self::Writing => "writing",
        }
    }
}

/// `done` and `total` count files within the phase, and are zero in a phase that has no steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub phase: Phase,
    pub done: u64,
    pub total: u64,
}

/// How changes are noticed. Either way, each call sees all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Freshness {
    /// Stamps are compared at each call, as was asked.
    #[default]
    Stamps,
    /// Stamps are compared at each call, since there can be no watcher for this reason.
    Unwatchable(String),
    Watching,
}

/// This process's account of its own work.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Present while work is under way.
    pub progress: Option<Progress>,
    pub freshness: Freshness,
    pub files_parsed: u64,
    pub files_resolved: u64,
    /// Damage that was found, and mended by building again.
    pub recovered: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Activity {
    pub(crate) status: Mutex<Status>,
    /// Those of the snapshot being written, for a caller that cannot wait.
    pub(crate) drafts: Mutex<Option<Arc<Drafts>>>,
    /// The view that is being brought up to date, for that same caller when there is no such snapshot.
    pub(crate) latest: Mutex<Option<View>>,
    pub(crate) closing: AtomicBool,
    pub(crate) files_parsed: AtomicU64,
    pub(crate) files_resolved: AtomicU64,
    done: AtomicU64,
}

impl Activity {
    pub(crate) fn begin(&self, phase: Phase, total: usize) {
        let mut status = lock(&self.status);
        self.done.store(0, Ordering::Relaxed);
        status.progress = Some(Progress { phase, done: 0, total: total as u64 });
    }

    /// Counts one file and gives the count so far, unless the work is no longer wanted.
    pub(crate) fn step(&self) -> Result<u64> {
        self.check_open()?;
        Ok(self.done.fetch_add(1, Ordering::Relaxed) + 1)
    }

    pub(crate) fn check_open(&self) -> Result<()> {
        if self.closing.load(Ordering::Relaxed) { Err(IndexError::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn end(&self) {
        lock(&self.status).progress = None;
        *lock(&self.drafts) = None;
        *lock(&self.latest) = None;
    }

    pub(crate) fn note_damage(&self, damage: String) {
        log::warn!("{damage}; indexing again");
        let recovered = &mut lock(&self.status).recovered;
        if !recovered.contains(&damage) {
            recovered.push(damage);
        }
    }

    pub(crate) fn status(&self) -> Status {
        let status = lock(&self.status);
        let count = |counter: &AtomicU64| counter.load(Ordering::Relaxed);
        Status {
            progress: status
                .progress
                .map(|progress| Progress { done: count(&self.done).min(progress.total), ..progress }),
            files_parsed: count(&self.files_parsed),
            files_resolved: count(&self.files_resolved),
            ..status.clone()
        }
    }
}
