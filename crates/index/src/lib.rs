//! Builds a project's graph and keeps it current: every [`Index::view`] reflects each write that finished before it.
//!
//! This crate must know nothing of tools or of the database. Any number of processes may index one
//! project, and any of them may be killed at any moment: files are only ever replaced by renaming,
//! and whatever is loaded is compared with the disk before it is used.

mod activity;
mod build;
mod derive;
mod drafts;
mod engine;
mod handle;
mod join;
mod libraries;
mod links;
mod parse;
mod quarantine;
mod resolve;
mod scan;
mod scip;
mod storage;
mod team;
mod update;
mod watch;

use std::path::PathBuf;
use std::time::Duration;

pub use activity::{Freshness, Phase, Progress, Status};
pub use handle::Index;
pub use join::Joined;
pub use links::Links;
pub use resolve::as_project;
use rutter_graph::{Damaged, Stopped};
use rutter_repo::Patterns;
use rutter_repo::lock;
pub use scip::ScipReport;
pub use storage::{Stored, Validation};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where to keep the index, in place of `.rutter` in the root.
    pub data_dir: Option<PathBuf>,
    pub patterns: Patterns,
    /// Pairs of an extension and the name of the language to read it as.
    pub extensions: Vec<(String, String)>,
    /// Whether to watch for changes, which pays in a process that answers more than one call.
    pub watch: bool,
    /// Whether libraries outside the root may be read.
    pub reads_package_caches: bool,
    /// A project with more files than this is refused before any is read.
    pub most_files: Option<usize>,
}

/// How a caller waits for work that takes a while.
#[derive(Clone, Copy)]
pub struct Wait<'a> {
    /// After this long, the caller gets what is ready, as a view that is not complete.
    pub timeout: Option<Duration>,
    /// Polled while waiting. The work itself goes on, for the next caller.
    pub cancelled: &'a dyn Fn() -> bool,
    pub progress: &'a dyn Fn(Progress),
}

impl Wait<'_> {
    pub const FOREVER: Wait<'static> = Wait { timeout: None, cancelled: &|| false, progress: &|_| {} };
}

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error("the call was cancelled")]
    Cancelled,
    #[error("the index is still being built; try again when it is done")]
    Busy,
    #[error(
        "the project has {found} files, over the file count limit of {most}; \
         name a smaller root, leave folders out with `index.ignore`, or raise `limits.files`"
    )]
    TooManyFiles { found: usize, most: usize },
    #[error("the index cannot be written: {0}")]
    Io(#[from] std::io::Error),
    #[error("the stored index was damaged again right after it was rebuilt; check the disk")]
    Damaged(#[from] Damaged),
    #[error("cannot use {} as a SCIP index: {cause}", path.display())]
    Scip { path: PathBuf, cause: String },
    #[error("cannot {verb} {}: {cause}", path.display())]
    Exchange { verb: &'static str, path: PathBuf, cause: String },
    #[error("indexing failed on a bug in Rutter; see server.log")]
    Panicked,
}

type Result<T, E = IndexError> = std::result::Result<T, E>;

/// Runs the work on one file so that a bug costs that file alone. Damage and a stop still unwind.
fn contain<T>(path: &str, work: impl FnOnce() -> T) -> Option<T> {
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Damaged>() || payload.is::<Stopped>() => std::panic::resume_unwind(payload),
        Err(_) => {
            log::error!("indexing {path} met a bug in Rutter");
            None
        }
    }
}
