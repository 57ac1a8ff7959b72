//! Files that history says usually change with the changed ones.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_repo::Changeset;
use schemars::JsonSchema;
use serde::Serialize;

use super::Diff;
use crate::code::history::{FEWEST_TOGETHER, recent_commits};
use crate::frame::{Call, Result};

const COMMITS_WEIGHED: usize = 12;
/// Of one file's commits, each counts half as much as the one this many after it.
const HALF_LIFE: f32 = 4.0;

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Companion {
    pub(super) file: String,
    /// The changed file that it goes with.
    pub(super) with: String,
    /// In how many of that file's `of` recent commits.
    pub(super) together: usize,
    pub(super) of: usize,
}

/// The unchanged files that were in more than half of the recent commits of a changed one, the newest counting most.
pub(super) fn find(call: &Call<'_>, view: &View, diff: &Diff) -> Result<Vec<Companion>> {
    let Some(tip) = diff.since.as_deref().filter(|_| !diff.files.is_empty()) else { return Ok(Vec::new()) };
    let commits = recent_commits(call, tip)?;
    let changed: FxHashSet<&str> = diff.files.iter().map(|file| file.old_path().as_str()).collect();
    let mut commits_of: FxHashMap<&str, Vec<&Changeset>> = FxHashMap::default();
    for commit in commits.iter() {
        let own = commit.paths.iter().filter(|path| changed.contains(path.as_str()));
        own.for_each(|path| commits_of.entry(path).or_default().push(commit));
    }
    let mut found = Vec::new();
    for (with, own) in commits_of {
        let (own, mut all) = (&own[..own.len().min(COMMITS_WEIGHED)], 0.0);
        let mut shared: FxHashMap<&str, (usize, f32)> = FxHashMap::default();
        for (age, commit) in own.iter().enumerate() {
            let weight = (-(age as f32) / HALF_LIFE).exp2();
            all += weight;
            for path in commit.paths.iter().filter(|path| !changed.contains(path.as_str())) {
                let (count, sum) = shared.entry(path).or_default();
                (*count, *sum) = (*count + 1, *sum + weight);
            }
        }
        for (file, (together, sum)) in shared {
            if together >= FEWEST_TOGETHER && 2.0 * sum > all && view.file(file).is_some() {
                found.push((sum / all, Companion { file: file.into(), with: with.into(), together, of: own.len() }));
            }
        }
    }
    found.sort_by(|(x, a), (y, b)| y.total_cmp(x).then_with(|| (&a.file, &a.with).cmp(&(&b.file, &b.with))));
    let mut found: Vec<Companion> = found.into_iter().map(|(_, companion)| companion).collect();
    let mut seen = FxHashSet::default();
    found.retain(|companion| seen.insert(companion.file.clone()));
    Ok(found)
}
