//! The `code` toolset, and what its tools share.

mod describe;
mod explore;
pub(crate) mod meaning;
mod outline;
mod path_filter;
mod query;
mod search;
mod symbol;
mod trace;

pub(crate) use explore::Explore;
pub(crate) use outline::Outline;
pub(crate) use path_filter::PathFilter;
pub(crate) use search::SearchCode;
pub(crate) use symbol::{Symbol, find_symbols};
pub(crate) use trace::Trace;
