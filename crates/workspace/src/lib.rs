//! What every tool stands in: the roots and settings of a process, the dispatcher with its guards, the context of a
//! [`Call`], and the [`text`] of an answer.
//!
//! This crate must know no tool and no feature: a [`Registry`] brings them. Nor may it know MCP, HTTP or async.

mod answer;
mod arguments;
mod call;
mod database;
mod dispatch;
mod elsewhere;
mod encodings;
mod error;
pub mod guard;
mod health;
mod linked;
pub mod merge;
mod outdated;
mod page;
mod project;
mod prompts;
mod registry;
mod resources;
mod revision;
mod roots;
mod schema;
pub mod settings;
mod shell;
pub mod text;
mod tool;
mod type_map;
mod watchdog;
mod workspace;

pub use answer::{Answer, Forms};
pub use call::{Call, Caller, Progress};
pub use database::Access;
pub use dispatch::contain;
pub use error::{Error, ErrorKind, Result, nearest};
pub use merge::{Merge, Parts};
pub use page::Page;
pub use project::Project;
pub use prompts::{Prompt, PromptArgument};
pub use registry::Registry;
pub use resources::Resource;
pub use tool::{Command, Declaration, Effect, Spec, Tool, Toolset};
pub use type_map::TypeMap;
pub use watchdog::Waiter;
pub use workspace::{Options, Workspace};

/// A JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;
