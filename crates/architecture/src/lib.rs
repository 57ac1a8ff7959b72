//! A project seen whole: its modules, features and weak spots, and how its services reach each other.
//!
//! This crate must know nothing of transport, git or the file system, and of a language only what that declares.
//! The index stores nothing for it: what facts lack, such as the string in a route, is read through a [`Reader`].

mod bridges;
mod clusters;
mod cycles;
mod dead;
mod duplicates;
mod files;
mod hotspots;
mod infrastructure;
mod modules;
mod order;
mod outline;
mod reader;
mod services;
mod tokens;

pub use bridges::{Bridge, Direction, Node, Step, walk, way_to};
pub use clusters::{Cluster, Community, clusters, communities};
pub use cycles::{Cycle, file_cycles, module_cycles};
pub use dead::{DeadCode, Unused, dead_code};
pub use duplicates::{Clones, duplicates};
pub use files::{Edge, FileGraph};
pub use hotspots::{Hotspot, hotspots};
pub use infrastructure::{Infrastructure, Inventory, Reference, Resource, Target};
pub use modules::{Module, Modules};
pub use outline::{Package, entry_points, packages};
pub use reader::Reader;
pub use services::{Matcher, Protocol, Request, Route, Services, best_routes};

/// A path's folder, which is empty at the root, and its file name.
fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// One slash between parts, one in front and none behind.
fn join_paths(prefix: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in prefix.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

fn stem(path: &str) -> &str {
    split_path(path).1.split('.').next().unwrap_or_default()
}
