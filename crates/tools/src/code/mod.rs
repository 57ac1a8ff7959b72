//! The `code` toolset.

pub(crate) mod architecture;
mod changes;
mod cypher;
mod explore;
mod history;
mod library;
mod outline;
mod search;
mod status;
mod trace;
mod update;

pub(crate) use architecture::Architecture;
pub(crate) use changes::Changes;
pub(crate) use cypher::GraphQuery;
pub(crate) use explore::Explore;
pub(crate) use outline::Outline;
pub(crate) use search::SearchCode;
pub(crate) use status::Status;
pub(crate) use trace::Trace;
pub(crate) use update::Update;
