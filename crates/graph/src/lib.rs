//! A project's graph as readers see it: one immutable [`View`], made of a mapped snapshot and the
//! edits laid over it.
//!
//! This crate must know nothing of parsing, resolving or ranking. It stores what it is given.
//!
//! Stored bytes are checked block by block, when first read. No reader returns an error for that:
//! a bad block unwinds to the nearest [`Damaged::catch`], whose caller rebuilds and asks again.
//! In the same way a read of a view whose [`Stop`] is raised unwinds to [`Stopped::catch`].

mod bookmark;
mod bytes;
mod container;
mod edit;
mod file;
mod inverse;
mod kept;
mod links;
mod names;
mod overlay;
mod queries;
mod roots;
mod snapshot;
mod stop;
mod table;
#[cfg(test)]
mod tests;
mod validate;
mod view;
mod writer;

pub use bookmark::{Bookmark, PerFile, Since};
pub use bytes::{Damaged, Section};
pub use container::{Identity, OpenError};
pub use edit::Edit;
pub use file::{Content, Derived, FileInfo, FileKind, Totals};
pub use kept::Keepable;
pub use queries::Site;
pub use stop::{Stop, Stopped};
pub use validate::{Fault, Stage};
pub use view::View;
pub use writer::SnapshotWriter;
