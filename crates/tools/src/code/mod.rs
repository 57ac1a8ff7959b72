//! The `code` toolset, and what its tools share.

pub(crate) mod architecture;
mod block;
pub(crate) mod changes;
mod cypher;
pub(crate) mod describe;
mod explore;
pub(crate) mod history;
pub(crate) mod meaning;
mod outline;
mod path_filter;
mod places;
mod query;
mod search;
mod status;
mod symbol;
mod trace;
mod update;

pub(crate) use architecture::Architecture;
pub(crate) use changes::Changes;
pub(crate) use cypher::GraphQuery;
pub(crate) use explore::Explore;
pub(crate) use outline::Outline;
pub(crate) use path_filter::PathFilter;
pub(crate) use search::SearchCode;
pub(crate) use status::Status;
pub(crate) use symbol::{Symbol, find_symbols};
pub(crate) use trace::Trace;
pub(crate) use update::Update;
