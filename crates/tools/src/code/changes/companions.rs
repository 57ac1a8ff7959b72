//! Files that history says usually change with the changed ones.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use schemars::JsonSchema;
use serde::Serialize;

use super::Diff;
use crate::code::history::{FEWEST_TOGETHER, recent_commits};
use crate::frame::{Call, Result};

const MOST_SHOWN: usize = 5;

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
    let (mut alone, mut together) = (FxHashMap::<&str, usize>::default(), FxHashMap::<(&str, &str), usize>::default());
    for commit in commits.iter() {
        let (ours, others): (Vec<&str>, Vec<&str>) =
            commit.paths.iter().map(String::as_str).partition(|path| changed.contains(path));
        for path in ours {
            *alone.entry(path).or_default() += 1;
            others.iter().for_each(|&other| *together.entry((path, other)).or_default() += 1);
        }
    }
    let mut found: Vec<Companion> = together
        .into_iter()
        .filter(|&((with, file), together)| {
            together >= FEWEST_TOGETHER && 2 * together > alone[with] && view.file(file).is_some()
        })
        .map(|((with, file), together)| Companion {
            file: file.to_owned(),
            with: with.to_owned(),
            together,
            of: alone[with],
        })
        .collect();
    found.sort_by(|a, b| {
        (b.together * a.of).cmp(&(a.together * b.of)).then_with(|| (&a.file, &a.with).cmp(&(&b.file, &b.with)))
    });
    let mut seen = FxHashSet::default();
    found.retain(|companion| seen.insert(companion.file.clone()));
    found.truncate(MOST_SHOWN);
    Ok(found)
}
