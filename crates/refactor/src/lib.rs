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
mod naming;
mod patch;
mod rename;
mod verify;
mod words;

pub use context::Context;
pub use delete::delete;
pub use doubts::{Decisions, Place};
pub use moves::move_path;
pub use naming::defined;
pub use rename::rename;
use rustc_hash::FxHashMap;
use rutter_edit::Rewrite;
use rutter_graph::View;
use rutter_model::{DefRef, FileId};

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
    /// The files that change and keep all their definitions, with their ids afterwards.
    kept: FxHashMap<FileId, FileId>,
}

impl Refactoring {
    /// What a symbol or a file that it changes becomes. None for one of any other file, or where definitions go.
    pub fn successor(&self, symbol: DefRef) -> Option<DefRef> {
        let file = *self.kept.get(&symbol.file)?;
        let is_written = symbol.def.get().is_none_or(|def| def.index() < self.after.parsed_facts(file).defs().len());
        is_written.then_some(DefRef { file, ..symbol })
    }
}
