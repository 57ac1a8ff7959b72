//! Finds the files and symbols that a name, a pattern or a few words mean.
//!
//! This crate must not know embedding models, HTTP or parsers.

mod area;
mod bm25;
mod commits;
mod dense;
mod lexical;
mod lines;
mod names;
mod question;
mod rank;
mod report;
mod selection;
mod translations;
mod words;

pub use area::{Area, is_generated};
pub use bm25::{Bm25, idf};
pub use commits::CommitIndex;
pub use dense::{EmbeddingPlan, Similarities, Summary, Vectors, split_identifiers};
pub use lexical::{FORMAT, file_terms, files_with_any, write_postings};
pub use lines::{Pattern, Syntax, files_with_word};
pub use names::{NameMatch, named, nearest_names, search_names, search_paths};
pub use question::{Mention, Question};
pub use rank::{Clue, Passage, RankedFile, Ranking, Reason, Scope, rank, rank_semantic};
pub use report::{ProjectFrame, Report, Step, Trace};
pub use selection::{LONGEST_WHOLE, Pick, Selection, subsystems};
pub use translations::{Translations, translations};
pub use words::{Term, for_each_prefix, for_each_term};
