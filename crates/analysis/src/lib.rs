//! What follows from the graph's edges: who uses a symbol, what a change reaches, how two symbols connect.
//!
//! This crate must know nothing of transport or the file system, and of a language only what that declares and
//! what `languages` holds. A [`DefRef`](rutter_model::DefRef) whose `def` is `NONE` stands for a whole file, or for the
//! code at its top level.

mod access;
mod account;
mod candidates;
mod change;
mod dependencies;
mod family;
mod impact;
mod imports;
mod indirect;
mod languages;
mod likelihood;
mod path;
mod reading;
mod related;
mod set_up;
mod shadows;
mod stored;
pub mod trace;
mod unlisted;
mod uses;

pub use access::denied;
pub use account::{
    Account, Accounts, Meaning, Mention, MentionKind, Occurrence, Reader, Unnamed, Verdict, is_implicit,
};
pub use candidates::{can_mean, candidates};
pub use change::{
    Arguments, Assessor, Certainty, ChangeKind, Comparison, Count, EdgeChange, Evidence, FilePair, Flagged, Mismatch,
    Risk, SymbolChange,
};
pub use dependencies::{Dependency, dependencies, dependents};
pub use family::{Members, Relative, ancestors, descendants, has_ancestors, is_test, members, owners, with_body};
pub use impact::{Impact, Impacts, Link, Reached, impact, is_test_entry};
pub use imports::{exports, imports};
pub use likelihood::Likelihood;
pub use path::{PossiblePath, paths, possible_path};
pub use reading::{Reading, Readings};
pub use related::related;
pub use set_up::is_set_up;
pub use stored::is_named_by_strings;
pub use unlisted::{Unlisted, unlisted};
pub use uses::{Callees, Use, Wanted, callees, is_likely, possible_users, possible_users_by_name, user_of, users};
