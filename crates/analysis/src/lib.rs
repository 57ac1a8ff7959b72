//! What follows from the graph's edges: who uses a symbol, what a change reaches, how two symbols connect.
//!
//! This crate must know nothing of transport, text or languages. A [`DefRef`](rutter_model::DefRef) whose
//! `def` is `NONE` stands for a whole file, or for the code at its top level.

mod change;
mod dependencies;
mod family;
mod impact;
mod imports;
mod path;
mod related;
mod set_up;
pub mod trace;
mod usage;
mod uses;

pub use change::{Assessor, Broken, ChangeKind, Comparison, Count, EdgeChange, Evidence, FilePair, Risk, SymbolChange};
pub use dependencies::{Dependency, dependencies, dependents};
pub use family::{Members, Relative, ancestors, descendants, has_ancestors, is_test, members, with_body};
pub use impact::{Impact, Impacts, Link, Reached, impact, is_test_entry};
pub use imports::{exports, imports};
pub use path::{paths, possible_path};
pub use related::related;
pub use usage::Usage;
pub use uses::{Callees, Use, Wanted, callees, is_likely, possible_users, user_of, users};
