//! Specs, decisions and feature hubs, linked to each other and to code.
//!
//! The index does no work for them. A [`Library`] finds the files that matter through a view's word
//! postings and reads them through a [`Cache`] by content hash, so it is as current as the view.
//! A [`Ledger`] keeps what no file says: recorded decisions and feedback.
//!
//! This crate must not know any transport.

mod binding;
mod cache;
mod changed;
mod document;
mod drift;
mod govern;
mod history;
mod hubs;
mod id;
mod ledger;
mod library;
mod madr;
mod problems;
mod related;
mod search;
mod status;
mod suggested;
mod tags;

pub use binding::{Binding, BindingKind};
pub use cache::Cache;
pub use changed::Uncompared;
pub use document::{Document, Kind, Relation, Section};
pub use drift::Drift;
pub use govern::Reached;
pub use hubs::{BrokenLink, Hub, HubContents};
pub use id::Id;
pub use ledger::{
    CarriedEnds, Change, Confidence, Error, Event, Ledger, OBSERVED_TRANSFER, Observations, Observed, Rating, Record,
    Subject, TRANSFER, Version,
};
pub use library::{Doc, Library, Link, Reach, Standing};
pub use problems::{Problem, ProblemKind};
pub use related::Node;
pub use suggested::{Suggestion, suggest_hubs, suggested_hubs};
