//! The checks that need no judgement, and the ledger in which reviews are kept.
//!
//! This crate must not know tree-sitter, git or the index. It is given texts, reads them as detailed facts,
//! and asks the resolver what each callee is. A rule is its words and its judges, in a file under `rules`. What it
//! watches in a language is in that language's file under `languages`.

mod check;
mod finding;
mod languages;
mod ledger;
mod lens;
mod rules;

pub use check::{Checked, Definition, ReviewedFile};
pub use finding::{Finding, Patch, Severity, Unchecked};
pub use ledger::transfer::TRANSFER;
pub use ledger::{AddedFile, BrokenUse, CheckedChunk, Entry, Error, Ledger, Review, ReviewerFinding, StepStatus};
pub use lens::Lens;
pub use rules::{BROKEN_CALLER, NOT_CHECKED, RULES, Rule, TO_CHECK};
