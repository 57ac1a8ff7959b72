//! Every tool, declared once: its arguments, handler, result and text. Front ends list them from a
//! [`Workspace`] and run them through [`Workspace::call`].
//!
//! This crate must know nothing of MCP, HTTP or async. To add a tool, implement `Tool` in a file of
//! its own and add a row to `registry.rs`.

mod code;
mod edit;
mod evaluate;
mod export;
mod frame;
mod guard;
mod instructions;
mod knowledge;
mod lint;
mod memory;
mod model;
mod prompts;
mod registry;
mod resources;
mod review;
mod scip;
mod settings;
mod snapshot;
mod text;

pub use evaluate::Evaluation;
pub use export::Export;
pub use frame::{
    Answer, Caller, Command, Declaration, Effect, Error, ErrorKind, Forms, Object, Options, Progress, Result, Spec,
    Toolset, Waiter, Workspace,
};
pub use guard::{allow, allowed, revoke};
pub use model::install_model;
pub use prompts::{Prompt, PromptArgument};
pub use registry::declarations;
pub use resources::Resource;
pub use review::{ReportFormat, Verdict};
pub use text::harmless;
