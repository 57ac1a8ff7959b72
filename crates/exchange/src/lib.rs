//! What enters or leaves a project's index as a file: its edges, a compiler's SCIP index, a team's snapshot.
//!
//! These are commands and no tools, since the file may lie outside every root. This crate must know no tool.

mod export;
mod occurrences;
mod scip;
mod snapshot;

pub use export::{Export, export};
pub use occurrences::export_occurrences;
pub use scip::import_scip;
pub use snapshot::{export_snapshot, import_snapshot};
