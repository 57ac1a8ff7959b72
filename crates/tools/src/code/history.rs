//! What recent commits say about files.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::FileId;
use rutter_repo::Changeset;

use crate::frame::{Call, Result, lock};

const COMMITS_READ: usize = 500;
/// Fewer shared commits than this are chance.
const FEWEST_TOGETHER: usize = 3;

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
    let log = call.project().kept().get::<Log>();
    let mut log = lock(&log.0);
    if log.0 != tip {
        let commits = call.project().root().changesets(tip, COMMITS_READ, &|| !call.is_cancelled());
        call.check_cancelled()?;
        *log = (tip.to_owned(), commits.into());
    }
    Ok(log.1.clone())
}

/// None without git, or before the first commit.
pub(crate) fn head(call: &Call<'_>) -> Option<String> {
    call.project().root().git()?.history()?.head()
}

/// The recent commits up to the head. Empty without git.
pub(super) fn latest_commits(call: &Call<'_>) -> Result<Arc<[Changeset]>> {
    head(call).map_or_else(|| Ok(Arc::default()), |head| recent_commits(call, &head))
}

/// How many of `commits` each file that `is_asked` shares with each other one, where that is more than chance.
pub(super) fn shared_commits(commits: &[Changeset], is_asked: impl Fn(&str) -> bool) -> FxHashMap<(&str, &str), usize> {
    let mut counts = FxHashMap::default();
    for Changeset { paths } in commits {
        for path in paths.iter().filter(|path| is_asked(path)) {
            for other in paths.iter().filter(|&other| other != path) {
                *counts.entry((path.as_str(), other.as_str())).or_default() += 1;
            }
        }
    }
    counts.retain(|_, count| *count >= FEWEST_TOGETHER);
    counts
}

/// The pairs with most shared commits first.
pub(crate) fn changed_together(call: &Call<'_>, view: &View) -> Result<Vec<Together>> {
    let commits = latest_commits(call)?;
    let pairs = shared_commits(&commits, |_| true).into_iter().filter(|((a, b), _)| a < b);
    let mut pairs: Vec<Together> = pairs
        .filter_map(|((a, b), commits)| Some(Together { a: view.file(a)?, b: view.file(b)?, commits: commits as u32 }))
        .collect();
    pairs.sort_by_key(|pair| (std::cmp::Reverse(pair.commits), view.path(pair.a), view.path(pair.b)));
    Ok(pairs)
}
