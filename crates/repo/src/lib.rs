//! A project's files: which folder may be a [`Root`], which files in it count ([`Walker`]), and their text.
//!
//! This crate must know no language. It starts no process, and reads no file outside a root but git's own settings.

#![allow(clippy::disallowed_methods, reason = "this crate is the one that confines file access")]

mod attributes;
mod browse;
mod credentials;
mod encode;
mod git;
mod in_use;
mod links;
mod output;
mod path;
mod permissions;
mod places;
mod policy;
mod reason;
mod root;
mod spelling;
mod stamp;
mod text;
mod uri;
mod user_dirs;
mod walk;
mod write;

pub use attributes::{Attributes, Linguist};
pub use encode::{EncodeError, encode_like};
pub use git::{
    Changes, Changeset, CoChange, Commit, Companion, Edit, FileRegion, Git, GitError, History, Hunk, Lineage,
    Provenance, Span, Sparse, Stored, Touched, TouchedPlace, Tracked, Unavailable, Unlisted, UnlistedReason, Version,
    cochanges, companions, hunks, pair_renames,
};
pub use in_use::{remove_in_use, replace_in_use};
pub use output::Output;
pub use path::{PathError, RepoPath};
pub use permissions::Permissions;
pub use places::{FolderIdentity, Places, make_private};
pub use policy::RootError;
pub use reason::{Reason, Rule};
pub use root::{MAX_FILE_BYTES, Root, Source};
pub use spelling::Speller;
pub use stamp::Stamp;
pub use text::{Decoded, decode};
pub use uri::path_of_uri;
pub use user_dirs::{user_cache_dir, user_config_dir, user_data_dir};
pub use walk::{Entry, Input, Patterns, Skipped, Visitor, Walk, Walker, affects_rules};
pub use write::Contents;

/// Locks through a poisoning. A panic fails its own call only, so what a lock guards must stay sound without it.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
