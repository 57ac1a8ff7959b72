//! A cheap way to learn that an answer may now be another.

use std::hash::BuildHasher;
use std::time::Duration;

use crate::{Access, Call, Result, Workspace, contain};

/// An unfinished index is not waited for.
const INDEX_TIMEOUT: Duration = Duration::from_millis(200);

impl Workspace {
    /// It changes with the code, the checked-out commit and the stored data of any root. It tells nothing of them, and so
    /// is not logged.
    pub fn revision(&self) -> Result<u64> {
        let of_project = |call: Call<'_>| {
            let graph = call.read_within(INDEX_TIMEOUT, |view| Ok(view.generation())).ok();
            let commit = call.project().root().history().ok().and_then(|history| history.head());
            let database = call.database_path(Access::Read).ok();
            let files = database.into_iter().flat_map(|path| [format!("{}-wal", path.display()).into(), path]);
            let written = files.filter_map(|path| path.metadata().ok()).filter(|it| it.len() > 0);
            (graph, commit, written.map(|it| (it.len(), it.modified().ok())).collect::<Vec<_>>())
        };
        contain("revision", || {
            let all: Vec<_> =
                self.projects(None)?.iter().map(|project| of_project(Call::new(self, project, &()))).collect();
            Ok(rustc_hash::FxBuildHasher.hash_one(all))
        })
    }
}
