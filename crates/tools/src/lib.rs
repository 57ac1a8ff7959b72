//! Every tool, declared once: its arguments, handler, result and text. A front end gives the [`registry`] to a
//! workspace, and runs the tools through that.
//!
//! This crate must know nothing of MCP, HTTP or async, and a handler only asks other crates and shapes what they say.
//! To add a tool, implement `Tool` in a file of its own and add a row to `registry.rs`.

mod code;
mod edit;
mod instructions;
mod knowledge;
mod lint;
mod memory;
mod prompts;
mod registry;
mod review;

pub use instructions::instructions;
pub use knowledge::export_decisions;
pub use memory::{adopt_notes, end_client_session, export_notes, import_notes, purge_notes};
pub use registry::registry;
pub use review::input_schema;
