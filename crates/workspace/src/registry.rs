//! What a workspace serves.

use rutter_store::Transfer;

use crate::{Call, Declaration, Prompt, Resource, Result};

/// The tools, and all else that a workspace must be told of the features behind them.
pub struct Registry {
    /// In the order in which hosts list them.
    pub tools: Vec<Declaration>,
    pub prompts: &'static [&'static [Prompt]],
    pub resources: &'static [&'static [Resource]],
    /// Every feature that keeps rows in a project's database, so that they follow the project.
    pub transfers: &'static [&'static Transfer],
    /// Undoes what a killed process left half done. It runs as a project is opened, unless the workspace only reads.
    pub recover: fn(&Call<'_>) -> Result<()>,
    /// Starts work in the background for a server's project, once its index is under way.
    pub warm_up: fn(&Call<'_>),
}
