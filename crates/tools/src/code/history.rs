//! What recent commits say about files.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::FileId;
use rutter_repo::Changeset;

use crate::frame::{Call, Result, lock};

const COMMITS_READ: usize = 500;
/// Fewer shared commits than this are chance.
pub(super) const FEWEST_TOGETHER: usize = 3;

/// Two files that often change in one commit. The path of `a` comes first.
#[derive(Clone, Copy)]
pub(crate) struct Together {
    pub(crate) a: FileId,
    pub(crate) b: FileId,
    pub(crate) commits: u32,
}

/// The commits up to one tip.
#[derive(Default)]
struct Log(Mutex<(String, Arc<[Changeset]>)>);

/// The recent commits up to `tip`, read once for each tip.
pub(super) fn recent_commits(call: &Call<'_>, tip: &str) -> Result<Arc<[Changeset]>> {
    let log = call.project().kept().get_or_make(|| Ok(Log::default()))?;
    let mut log = lock(&log.0);
    if log.0 != tip {
        let commits = call.project().root().changesets(tip, COMMITS_READ, &|| !call.is_cancelled());
        call.check_cancelled()?;
        *log = (tip.to_owned(), commits.into());
    }
    Ok(log.1.clone())
}

/// The recent commits up to the head. Empty without git.
pub(super) fn latest_commits(call: &Call<'_>) -> Result<Arc<[Changeset]>> {
    let head = call.project().root().git().and_then(|git| git.history()?.head());
    head.map_or_else(|| Ok(Arc::default()), |head| recent_commits(call, &head))
}

/// The pairs with most shared commits first.
pub(crate) fn changed_together(call: &Call<'_>, view: &View) -> Result<Vec<Together>> {
    let mut counts: FxHashMap<(FileId, FileId), u32> = FxHashMap::default();
    for commit in latest_commits(call)?.iter() {
        let mut files: Vec<FileId> = commit.paths.iter().filter_map(|path| view.file(path)).collect();
        files.sort_by(|&a, &b| view.path_order(a, b));
        for (at, &a) in files.iter().enumerate() {
            files[at + 1..].iter().for_each(|&b| *counts.entry((a, b)).or_default() += 1);
        }
    }
    let often = counts.into_iter().filter(|&(_, commits)| commits as usize >= FEWEST_TOGETHER);
    let mut pairs: Vec<Together> = often.map(|((a, b), commits)| Together { a, b, commits }).collect();
    pairs.sort_by_key(|pair| (std::cmp::Reverse(pair.commits), view.path(pair.a), view.path(pair.b)));
    Ok(pairs)
}
