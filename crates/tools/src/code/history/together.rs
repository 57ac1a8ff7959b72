//! What recent commits say about files.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::FileId;
use rutter_repo::Changeset;

use crate::frame::{Call, Result, lock};

const COMMITS_READ: usize = 500;
/// Fewer shared commits than this are chance.
pub(in crate::code) const FEWEST_TOGETHER: usize = 3;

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
pub(in crate::code) fn recent_commits(call: &Call<'_>, tip: &str) -> Result<Arc<[Changeset]>> {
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
pub(in crate::code) fn latest_commits(call: &Call<'_>) -> Result<Arc<[Changeset]>> {
    head(call).map_or_else(|| Ok(Arc::default()), |head| recent_commits(call, &head))
}

/// The pairs with most shared commits first, where a recent one counts for more.
pub(crate) fn changed_together(call: &Call<'_>, view: &View) -> Result<Vec<Together>> {
    /// A commit this many before the head counts half.
    const HALF_LIFE: f32 = 100.0;
    let commits = latest_commits(call)?;
    let mut shared: FxHashMap<(&str, &str), (usize, f32)> = FxHashMap::default();
    for (age, Changeset { paths }) in commits.iter().enumerate() {
        for pair in paths.iter().flat_map(|a| paths.iter().map(move |b| (&**a, &**b))).filter(|(a, b)| a < b) {
            let (count, weight) = shared.entry(pair).or_default();
            (*count, *weight) = (*count + 1, *weight + (-(age as f32) / HALF_LIFE).exp2());
        }
    }
    let mut pairs: Vec<_> = shared.into_iter().filter(|(_, (count, _))| *count >= FEWEST_TOGETHER).collect();
    pairs.sort_by(|a, b| b.1.1.total_cmp(&a.1.1).then(a.0.cmp(&b.0)));
    let together = |((a, b), (count, _)): ((&str, &str), (usize, f32))| {
        Some(Together { a: view.file(a)?, b: view.file(b)?, commits: count as u32 })
    };
    Ok(pairs.into_iter().filter_map(together).collect())
}
