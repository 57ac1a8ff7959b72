//! Renaming, moving and deleting code.
//!
//! Each works out a patch from the account of a symbol's uses, resolves the patched text, and refuses it unless every edge
//! leads where it did. Nothing is written here. This crate must know nothing of tools, notes or restore points.

mod context;
mod delete;
mod doubts;
mod imports;
mod languages;
mod moves;
mod patch;
mod rename;
mod verify;
mod words;

pub use context::Context;
pub use delete::delete;
pub use doubts::{Decisions, Place};
pub use moves::move_path;
pub use rename::rename;
use rutter_edit::Rewrite;
use rutter_graph::View;
use rutter_model::DefRef;

pub enum Outcome {
    /// Nothing may be changed until the caller has decided on each of these.
    InDoubt(Vec<Place>),
    Ready(Refactoring),
}

pub struct Refactoring {
    /// Each with the number of sites that change in it.
    pub files: Vec<(Rewrite, usize)>,
    /// The mentions that stay as they are, the likeliest first.
    pub left: Vec<Place>,
    /// The graph as it will be.
    pub after: View,
    /// The symbols and files in that whose tests should be run.
    pub changed: Vec<DefRef>,
}
