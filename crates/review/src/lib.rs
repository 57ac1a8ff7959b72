//! The checks that need no judgement, and the ledger in which reviews are kept.
//!
//! This crate must not know tree-sitter, git or the index. It is given texts, and reads them as
//! [`rutter_syntax::sketch`]es. A rule is a table in a file under `rules`.

mod check;
mod finding;
mod ledger;
mod lens;
mod rules;

pub use check::{Checked, Definition, Subject};
pub use finding::{Finding, Patch, Severity, Unchecked};
pub use ledger::transfer::TRANSFER;
pub use ledger::{Arrival, BrokenUse, Entry, Error, Ledger, Reading, Remark, Review, StepStatus};
pub use lens::Lens;
pub use rules::{BROKEN_CALLER, NOT_CHECKED, RULES, Rule};
