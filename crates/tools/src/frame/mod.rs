//! What every tool stands in: its declaration, the dispatcher, and the context of a call.

mod arguments;
mod call;
mod database;
mod dispatch;
mod embedder;
mod error;
mod health;
mod merge;
mod page;
mod project;
mod roots;
mod schema;
mod shell;
mod tool;
mod watch;
mod workspace;

pub(crate) use call::Call;
pub use call::{Caller, Progress};
pub(crate) use database::Access;
pub(crate) use dispatch::contain;
pub use dispatch::{Answer, Forms};
pub(crate) use error::nearest;
pub use error::{Error, ErrorKind, Result};
pub(crate) use page::Page;
pub(crate) use project::Project;
pub(crate) use rutter_repo::lock;
pub(crate) use tool::Tool;
pub use tool::{Command, Declaration, Effect, Spec, Toolset};
pub use watch::Waiter;
pub use workspace::{Options, Workspace};

/// A JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;
