//! What recent commits say about files.

use std::sync::{Arc, Mutex};

use rutter_graph::View;
use rutter_model::FileId;
use rutter_repo::{Changeset, CoChange, Companion, lock};
use rutter_workspace::{Call, Result};

use crate::Diff;

const COMMITS_READ: usize = 500;

/// Two files that often change in one commit. The path of `a` comes first.
#[derive(Clone, Copy)]
pub struct Together {
    pub a: FileId,
    pub b: FileId,
    pub commits: u32,
}

/// The commits up to one tip.
#[derive(Default)]
struct Log(Mutex<(String, Arc<[Changeset]>)>);

/// The recent commits up to `tip`, read once for each tip.
fn recent_commits(call: &Call<'_>, tip: &str) -> Result<Arc<[Changeset]>> {
    let log = call.project().state().get::<Log>();
    let mut log = lock(&log.0);
    if log.0 != tip {
        let commits = call.project().root().changesets(tip, COMMITS_READ, &|| !call.is_cancelled());
        call.check_cancelled()?;
        *log = (tip.to_owned(), commits.into());
    }
    Ok(log.1.clone())
}

/// None without git, or before the first commit.
pub fn head(call: &Call<'_>) -> Option<String> {
    call.project().root().history().ok()?.head()
}

/// The recent commits up to the head. Empty without git.
pub fn latest_commits(call: &Call<'_>) -> Result<Arc<[Changeset]>> {
    head(call).map_or_else(|| Ok(Arc::default()), |head| recent_commits(call, &head))
}

/// The indexed files that often change in one commit, the closest pair first.
pub fn changed_together(call: &Call<'_>, view: &View) -> Result<Vec<Together>> {
    let commits = latest_commits(call)?;
    let indexed = |CoChange { a, b, commits }: CoChange<'_>| {
        Some(Together { a: view.file(a)?, b: view.file(b)?, commits: commits as u32 })
    };
    Ok(rutter_repo::cochanges(&commits).into_iter().filter_map(indexed).collect())
}

/// The indexed files that `diff` leaves alone, though they usually change with its own.
pub fn companions(call: &Call<'_>, view: &View, diff: &Diff) -> Result<Vec<Companion>> {
    let Some(tip) = diff.since.as_deref().filter(|_| !diff.files.is_empty()) else { return Ok(Vec::new()) };
    let changed = diff.files.iter().map(|file| file.old_path().as_str()).collect();
    let mut found = rutter_repo::companions(&recent_commits(call, tip)?, &changed);
    found.retain(|companion| view.file(&companion.file).is_some());
    Ok(found)
}
