//! The changed files with both their texts, and the graph as it was before them.

use std::collections::HashSet;
use std::sync::Arc;

use rutter_analysis::FilePair;
use rutter_graph::View;
use rutter_repo::{Hunk, Reason, RepoPath, Touched, Version};
use schemars::JsonSchema;
use serde::Serialize;

use crate::frame::{Call, Error, Result};

/// Past this many pairs of a deleted and an added file, only equal texts are taken for renames.
const MOST_RENAME_TRIALS: usize = 10_000;

pub(crate) struct Diff {
    /// The commit that is compared with. None before the first.
    pub(crate) since: Option<String>,
    pub(crate) files: Vec<ChangedFile>,
}

pub(crate) struct ChangedFile {
    pub(crate) path: RepoPath,
    pub(crate) status: FileStatus,
    pub(crate) renamed_from: Option<RepoPath>,
    /// Where the change is held: committed, staged, unstaged, untracked or conflicted.
    pub(crate) states: Vec<&'static str>,
    /// None if the file is absent, or is not text that may be shown.
    pub(crate) old: Option<Arc<str>>,
    pub(crate) new: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
}

impl Diff {
    pub(crate) fn read(call: &Call<'_>, base: Option<&str>) -> Result<Self> {
        let changes =
            call.project().root().changes(base.map(str::trim)).map_err(|error| Error::failed(error.to_string()))?;
        let mut files = Vec::new();
        for touched in changes.files {
            call.check_cancelled()?;
            files.extend(ChangedFile::read(call, touched));
        }
        pair_renames(&mut files);
        Ok(Self { since: changes.since, files })
    }

    /// `after` with each changed file as it was.
    pub(crate) fn view_before(&self, call: &Call<'_>, after: &View) -> Result<View> {
        let mut sources = Vec::new();
        for file in self.files.iter().filter(|file| file.has_text()) {
            if file.status == FileStatus::Renamed {
                sources.push((file.path.clone(), None));
            }
            sources.push((file.old_path().clone(), file.old.clone()));
        }
        Ok(call.project().index()?.with_sources(after, &sources)?)
    }

    pub(crate) fn pairs(&self, before: &View, after: &View) -> Vec<FilePair> {
        let pair = |file: &ChangedFile| FilePair {
            old: before.file(file.old_path().as_str()),
            new: after.file(file.path.as_str()),
        };
        self.files.iter().filter(|file| file.has_text()).map(pair).collect()
    }
}

impl ChangedFile {
    /// None if the file turns out to be as it was, or is untracked and kept out of the index.
    fn read(call: &Call<'_>, touched: Touched) -> Option<Self> {
        let (path, root) = (touched.path, call.project().root());
        let excluded = call.project().walker().check(&path).err().map(|skipped| skipped.reason);
        let is_excluded = path.holds_credentials() || excluded.is_some_and(|reason| reason != Reason::Missing);
        if touched.untracked && is_excluded {
            return None;
        }
        let new = root.read_bytes(&path).map(|(bytes, _)| bytes);
        let status = match (&touched.old, &new) {
            (Version::Absent, Err(Reason::Missing)) => return None,
            (Version::Bytes(old), Ok(new)) if old == new && !touched.conflicted => return None,
            (Version::Absent, _) => FileStatus::Added,
            (_, Err(Reason::Missing)) => FileStatus::Deleted,
            _ => FileStatus::Modified,
        };
        let text = |bytes: Option<Vec<u8>>| Some(Arc::from(rutter_repo::decode(bytes.filter(|_| !is_excluded)?).ok()?));
        let mut old = text(if let Version::Bytes(bytes) = touched.old { Some(bytes) } else { None });
        let mut new = text(new.ok());
        if status == FileStatus::Modified && (old.is_none() || new.is_none()) {
            (old, new) = (None, None);
        }
        let states = [
            (touched.committed, "committed"),
            (touched.staged && !touched.conflicted, "staged"),
            (touched.unstaged, "unstaged"),
            (touched.untracked, "untracked"),
            (touched.conflicted, "conflicted"),
        ];
        let states = states.into_iter().filter_map(|(holds, name)| holds.then_some(name)).collect();
        Some(Self { path, status, renamed_from: None, states, old, new })
    }

    pub(crate) fn has_text(&self) -> bool {
        self.old.is_some() || self.new.is_some()
    }

    pub(crate) fn old_path(&self) -> &RepoPath {
        self.renamed_from.as_ref().unwrap_or(&self.path)
    }

    pub(crate) fn hunks(&self, context: u32) -> Vec<Hunk> {
        crate::text::hunks(self.old.as_deref().unwrap_or_default(), self.new.as_deref().unwrap_or_default(), context)
    }
}

/// Joins each deleted file with the added one that has most of its lines, if that is at least half.
fn pair_renames(files: &mut Vec<ChangedFile>) {
    let with = |status| -> Vec<(usize, HashSet<&str>)> {
        let texts = files.iter().enumerate().filter(|(_, file)| file.status == status);
        let texts = texts.filter_map(|(at, file)| Some((at, file.old.as_deref().or(file.new.as_deref())?)));
        texts.map(|(at, text)| (at, text.lines().map(str::trim).filter(|line| !line.is_empty()).collect())).collect()
    };
    let (deleted, added) = (with(FileStatus::Deleted), with(FileStatus::Added));
    let compares_lines = deleted.len() * added.len() <= MOST_RENAME_TRIALS;
    let mut likely = Vec::new();
    for (from, old) in deleted.iter().filter(|(_, lines)| !lines.is_empty()) {
        for (to, new) in &added {
            let percent = match files[*from].old == files[*to].new {
                true => 101,
                false if compares_lines => 100 * old.intersection(new).count() / old.len().max(new.len()),
                false => 0,
            };
            if percent >= 50 {
                likely.push((
                    std::cmp::Reverse((percent, files[*from].path.name() == files[*to].path.name())),
                    *from,
                    *to,
                ));
            }
        }
    }
    likely.sort_unstable();
    for (_, from, to) in likely {
        if files[from].status == FileStatus::Deleted && files[to].status == FileStatus::Added {
            files[from].status = FileStatus::Renamed;
            files[to].status = FileStatus::Renamed;
            (files[to].renamed_from, files[to].old) = (Some(files[from].path.clone()), files[from].old.take());
        }
    }
    files.retain(|file| file.status != FileStatus::Renamed || file.renamed_from.is_some());
}
