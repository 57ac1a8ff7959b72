//! The indexed roots that a call can name.

use rutter_index::Index;
use rutter_repo::Root;
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Call, Project, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Counts, size};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Indexed {
    path: String,
    /// Whether this process has it open. Only then is it counted.
    open: bool,
    #[serde(flatten)]
    counts: Option<Counts>,
    stored_bytes: u64,
}

/// The call's root, the open roots inside it, and its worktrees that have an index.
pub(super) fn around(call: &Call<'_>) -> Result<Vec<Indexed>> {
    let (workspace, own) = (call.workspace(), call.project());
    let mut open = workspace.open_projects();
    open.retain(|other| own.root().admits(other.root()));
    open.sort_by_key(|other| (other.root().path() != own.root().path(), other.name()));
    let mut rows = open.iter().map(|project| indexed(call, project)).collect::<Result<Vec<_>>>()?;
    for path in own.root().worktrees() {
        let Ok(root) = Root::open(&path) else { continue };
        let stored = Index::stored_for(&root, own.settings().storage.data_dir.as_deref());
        if !stored.is_empty() && open.iter().all(|project| project.root().path() != path) {
            let stored_bytes = stored.iter().map(|file| file.bytes).sum();
            rows.push(Indexed { path: path.display().to_string(), open: false, counts: None, stored_bytes });
        }
    }
    Ok(rows)
}

fn indexed(call: &Call<'_>, project: &Project) -> Result<Indexed> {
    let index = project.index()?;
    let view = call.waiting(|wait| index.view(wait))?;
    let stored_bytes = index.stored_files().iter().map(|file| file.bytes).sum();
    Ok(Indexed {
        path: project.name(),
        open: true,
        counts: view.is_complete().then(|| Counts::of(&view)),
        stored_bytes,
    })
}

impl Indexed {
    pub(super) fn render(&self, text: &mut Text) {
        let uncounted = if self.open { "being built" } else { "a worktree, not open" };
        let contents = self.counts.as_ref().map_or(uncounted.into(), Counts::contents);
        say!(text, "{}: {contents}; {}", self.path, size(self.stored_bytes));
    }
}
