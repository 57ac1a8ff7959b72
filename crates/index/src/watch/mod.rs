//! Hearing of changes from the operating system.
//!
//! A watcher is a barrier: once `drain` returns, every write that finished before it has been reported.
//! Nothing runs between calls. A watcher that cannot keep its promise fails, with the reason, and is dropped.

// This crate's own tests run the other systems' watcher on Linux too. The integration tests run inotify.
#[cfg(all(target_os = "linux", not(test)))]
mod inotify;
#[cfg(any(test, not(target_os = "linux")))]
mod marker;
#[cfg(test)]
mod tests;

#[cfg(all(target_os = "linux", not(test)))]
pub(crate) use inotify::Watcher;
#[cfg(any(test, not(target_os = "linux")))]
pub(crate) use marker::Watcher;
use rutter_repo::RepoPath;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// Something happened to this file, or to this folder and so perhaps to all that it holds.
    Changed(RepoPath),
    /// Events were dropped, and anything may have changed.
    Lost,
}
