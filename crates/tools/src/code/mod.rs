//! The `code` toolset, and what its tools share.

mod path_filter;
mod symbol;
mod trace;

pub(crate) use path_filter::PathFilter;
pub(crate) use symbol::{Symbol, find_symbols};
pub(crate) use trace::Trace;
