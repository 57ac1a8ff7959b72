//! Finds the files and symbols that a few words mean.
//!
//! This crate must not know embedding models, HTTP or parsers.

#[expect(dead_code, reason = "read by the ranking, which builds on the graph")]
mod lexical;
mod words;

pub use lexical::{FORMAT, file_terms, write_postings};
pub use words::{Term, for_each_term};
