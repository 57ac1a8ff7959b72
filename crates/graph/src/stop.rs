//! Ending work that nobody waits for. Every read of a view looks at its [`Stop`], so no loop over one can forget to.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that any thread may raise. Clones share it, and the default one is never raised.
#[derive(Clone, Debug, Default)]
pub struct Stop(Option<Arc<AtomicBool>>);

impl Stop {
    pub fn lowered() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn set(&self, is_raised: bool) {
        self.0.iter().for_each(|flag| flag.store(is_raised, Ordering::Relaxed));
    }

    /// Unwinds to the nearest [`Stopped::catch`] if the flag is raised. Only a long loop that reads no view needs it.
    #[inline]
    pub fn check(&self) {
        if self.0.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Stopped::raise();
        }
    }
}

/// Work met a raised [`Stop`]. The view is as good as before, so whatever is kept of it must never be left half made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

impl Stopped {
    /// Any other panic passes through.
    pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        catch::<Self, _>(work).ok_or(Self)
    }

    #[cold]
    fn raise() -> ! {
        panic::resume_unwind(Box::new(Self))
    }
}

/// None if `work` unwinds with a `Signal`.
pub(crate) fn catch<Signal: 'static, T>(work: impl FnOnce() -> T) -> Option<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Signal>() => None,
        Err(payload) => panic::resume_unwind(payload),
    }
}
