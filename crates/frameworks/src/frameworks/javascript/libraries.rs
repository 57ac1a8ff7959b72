//! Libraries whose values give only more of their own, but for the members that are listed.
//!
//! Their chains are the bulk of an application's calls, and would else be possible calls of any namesake in the project.
//! The resolver's `described.rs` says how these types are read.

use rutter_model::LanguageId;

use crate::framework::Framework;

pub(crate) static FRAMEWORK: Framework =
    Framework { stubs: include_str!("libraries.stub"), ..Framework::new("Libraries", LanguageId::JavaScript) };
