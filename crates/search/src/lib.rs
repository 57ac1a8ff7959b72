//! Finds the files and symbols that a name, a pattern or a few words mean.
//!
//! This crate must not know embedding models, HTTP or parsers.

mod area;
mod dense;
mod focus;
mod lexical;
mod lines;
mod names;
mod question;
mod rank;
mod translations;
mod words;

pub use area::{Area, is_generated};
pub use dense::{Nearness, Plan, Summary, Vectors, spell_out};
pub use focus::{Focus, LONGEST_WHOLE, Pick, subsystems};
pub use lexical::{FORMAT, file_terms, files_with_any, write_postings};
pub use lines::{Pattern, Syntax, files_with_word};
pub use names::{NameMatch, named, nearest_names, search_names, search_paths};
pub use question::{Mention, Question};
pub use rank::{Passage, RankedFile, Ranking, Scope, idf, rank, rank_by_meaning};
pub use translations::{Translations, translations};
pub use words::{Term, for_each_prefix, for_each_term};
