//! A project seen whole: its modules, features and weak spots, and how its services reach each other.
//!
//! This crate must know nothing of transport, parsers, git or the file system. The index stores nothing for it:
//! what facts lack, such as the string in a route, is read on demand through a [`Reader`].

mod clusters;
mod cycles;
mod dead;
mod duplicates;
mod files;
mod hotspots;
mod modules;
mod order;
mod outline;
mod tokens;

pub use clusters::{Cluster, Community, clusters, communities};
pub use cycles::{Cycle, file_cycles, module_cycles};
pub use dead::{Unused, unused};
pub use duplicates::{Clones, duplicates};
pub use files::{Edge, FileGraph};
pub use hotspots::{Hotspot, hotspots};
pub use modules::{Module, Modules};
pub use outline::{Package, entry_points, packages};

/// Gives a file's text, if it can still be read.
pub type Reader<'a> = &'a (dyn Fn(rutter_model::FileId) -> Option<String> + Sync);

/// A path's folder, which is empty at the root, and its file name.
fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn stem(path: &str) -> &str {
    split_path(path).1.split('.').next().unwrap_or_default()
}
