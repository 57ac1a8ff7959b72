//! A line that a change leaves wrong, or in doubt.

use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, FileId};

use crate::user_of;

/// What is proven to be sound is not flagged at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    /// Proven wrong.
    Broken,
    /// It depends on what changed, and cannot be judged.
    ToCheck,
}

/// A line of the view after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flagged {
    pub certainty: Certainty,
    pub file: FileId,
    pub line: u32,
    /// The definition that the line is in.
    pub within: DefRef,
    /// The symbol or file that it rests on.
    pub symbol: String,
    /// It reads as the end of "SYMBOL ...".
    pub reason: String,
    /// The index of the change that it follows from, if that is a symbol's.
    pub cause: Option<usize>,
    /// Only a name says that the line means the symbol.
    pub is_by_name: bool,
}

impl Flagged {
    pub fn at(view: &View, site: Site, certainty: Certainty, symbol: String, reason: String) -> Self {
        Self::within(user_of(view, site), view.reference(site).line, certainty, symbol, reason)
    }

    pub fn on_line(view: &View, file: FileId, line: u32, certainty: Certainty, symbol: String, reason: String) -> Self {
        let def = view.facts(file).def_at_line(line).unwrap_or(DefId::NONE);
        Self::within(DefRef { file, def }, line, certainty, symbol, reason)
    }

    pub(super) fn within(within: DefRef, line: u32, certainty: Certainty, symbol: String, reason: String) -> Self {
        Self { certainty, file: within.file, line, within, symbol, reason, cause: None, is_by_name: false }
    }
}
