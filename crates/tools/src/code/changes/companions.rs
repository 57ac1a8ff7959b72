//! Files that history says usually change with the changed ones.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use schemars::JsonSchema;
use serde::Serialize;

use super::Diff;
use crate::code::history::{recent_commits, shared_commits};
use crate::frame::{Call, Result};

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Companion {
    pub(super) file: String,
    /// The changed file that it goes with.
    pub(super) with: String,
    /// In how many of that file's `of` recent commits.
    pub(super) together: usize,
    pub(super) of: usize,
}

/// The unchanged files that were in more than half of the recent commits of a changed one.
pub(super) fn find(call: &Call<'_>, view: &View, diff: &Diff) -> Result<Vec<Companion>> {
    let Some(tip) = diff.since.as_deref().filter(|_| !diff.files.is_empty()) else { return Ok(Vec::new()) };
    let commits = recent_commits(call, tip)?;
    let changed: FxHashSet<&str> = diff.files.iter().map(|file| file.old_path().as_str()).collect();
    let mut commits_of: FxHashMap<&str, usize> = FxHashMap::default();
    commits.iter().flat_map(|commit| &commit.paths).for_each(|path| *commits_of.entry(path).or_default() += 1);
    let mut found = Vec::new();
    for ((with, file), together) in shared_commits(&commits, |path| changed.contains(path)) {
        let of = commits_of[with];
        if 2 * together > of && !changed.contains(file) && view.file(file).is_some() {
            found.push(Companion { file: file.to_owned(), with: with.to_owned(), together, of });
        }
    }
    found.sort_by(|a, b| {
        (b.together * a.of).cmp(&(a.together * b.of)).then_with(|| (&a.file, &a.with).cmp(&(&b.file, &b.with)))
    });
    let mut seen = FxHashSet::default();
    found.retain(|companion| seen.insert(companion.file.clone()));
    Ok(found)
}
