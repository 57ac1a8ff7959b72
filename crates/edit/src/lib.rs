//! Edits to several files, applied all or none, each after a restore point has been saved.
//!
//! This crate must know nothing of the index or of transport. [`plan`] works out new bytes and changes
//! nothing; a [`Journal`] applies them, and undoes what a killed process left half done.

mod journal;
pub mod lines;
mod plan;
mod points;
mod rewrite;
mod symbol;
mod syntax;
mod transfer;

pub use journal::{Journal, Lock};
pub use plan::{Action, Edit, Plan, Rules, plan};
pub use points::{KEPT_POINTS, Kind, Point};
pub use rewrite::{Rewrite, plan_rewrites};
use rutter_repo::{Contents, Reason, RepoPath};
pub use symbol::removal;
pub use transfer::TRANSFER;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error("cannot change {path}: {}", explain(.reason))]
    File { path: RepoPath, reason: Reason },
    #[error(transparent)]
    Store(#[from] rutter_store::Error),
    #[error("cannot keep the lock beside the restore points: {0}")]
    Lock(#[from] std::io::Error),
}

fn explain(reason: &Reason) -> String {
    match reason {
        Reason::Unreadable(cause) => cause.to_string(),
        Reason::Symlink => "it or a folder above it is a symbolic link; name the real file".into(),
        _ => format!("it is {reason}"),
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;

fn at(path: &RepoPath) -> impl FnOnce(Reason) -> Error {
    move |reason| Error::File { path: path.clone(), reason }
}

/// One file before and after. None stands for a file that is absent.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: RepoPath,
    pub before: Option<Contents>,
    pub after: Option<Contents>,
    /// The outermost folder that exists only for this file, and goes with it.
    own_folder: Option<RepoPath>,
}

/// The SHA-256 of a file's bytes, as `sha256sum` prints it.
pub fn hash(bytes: &[u8]) -> String {
    ring::digest::digest(&ring::digest::SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A file's permissions are kept, but are no part of what an edit changes.
fn bytes(contents: &Option<Contents>) -> Option<&[u8]> {
    contents.as_ref().map(|contents| &contents.bytes[..])
}
