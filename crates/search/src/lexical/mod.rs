//! The lexical index, in two layers.
//!
//! Each file has its own terms, with the symbols that use each one. The postings list, for each term,
//! only the files that have it. A search ranks files from the postings, then opens the terms of the
//! best few to rank their symbols. So symbols' rows are stored once, and an edit replaces one file's terms.

mod extract;
mod lexicon;
mod postings;
mod terms;
mod varint;

pub use extract::file_terms;
pub use lexicon::files_with_any;
pub(crate) use lexicon::{Lexicon, Sizes};
pub use postings::write_postings;
pub(crate) use terms::{FileUse, SymbolRow, SymbolUse, Terms};

/// Changes whenever the same input would give other bytes, so that stored ones are rebuilt.
pub const FORMAT: u32 = 5;
