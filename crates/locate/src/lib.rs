//! From what an argument names to the code: symbols, paths, lines, and the block around a line.
//!
//! Every tool reads such arguments here, so they all take the same forms and refuse in the same words. This crate must
//! know no tool, and ranks nothing.

mod block;
mod path_filter;
mod places;
pub mod query;
mod symbol;

pub use block::{LONGEST_BLOCK, MOST_COMMENT_LINES, block_around, comment_start, definition_around, with_comment};
pub use path_filter::PathFilter;
pub use places::{Place, Places};
pub use symbol::{Symbol, find_symbols};
