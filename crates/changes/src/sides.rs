//! The graph before a change and after it.

use std::sync::Arc;

use rutter_analysis::FilePair;
use rutter_graph::View;
use rutter_repo::RepoPath;
use rutter_workspace::{Call, Result};

use crate::{ChangedFile, Compared, FileStatus};

/// A file, its old text and its new one.
type Rewritten = (RepoPath, Option<Arc<str>>, Option<Arc<str>>);

pub struct Sides {
    pub before: View,
    pub after: View,
    pairs: Vec<FilePair>,
}

impl Sides {
    /// `view` with each of `files` as it was, and as it is even if the index lacks it. Both hold the neighbouring roots.
    pub fn of<'a>(call: &Call<'_>, view: &View, files: impl Iterator<Item = &'a ChangedFile>) -> Result<Self> {
        let files = Vec::from_iter(files);
        let former = files.iter().map(|file| (file.old_path().as_str(), file.old.text().unwrap_or_default()));
        Self::within(call, &with_neighbours(call, view, former)?, files.into_iter())
    }

    /// The same with only the roots that `view` holds.
    pub fn within<'a>(call: &Call<'_>, view: &View, files: impl Iterator<Item = &'a ChangedFile>) -> Result<Self> {
        let files: Vec<_> = files.filter(|file| file.is_comparable() && why_skipped(view, file).is_none()).collect();
        let index = call.project().index()?;
        let lacking = files.iter().filter(|file| view.file(file.path.as_str()).is_none());
        let lacking: Vec<_> =
            lacking.filter_map(|file| Some((file.path.clone(), Some(file.new.shared()?.clone())))).collect();
        let after = if lacking.is_empty() { view.clone() } else { index.with_sources(view, &lacking)? };
        let mut sources = Vec::new();
        for file in &files {
            if file.status == FileStatus::Renamed {
                sources.push((file.path.clone(), None));
            }
            sources.push((file.old_path().clone(), file.old.shared().cloned()));
        }
        let before = index.with_sources(&after, &sources)?;
        let pair = |file: &&ChangedFile| FilePair {
            old: before.file(file.old_path().as_str()),
            new: after.file(file.path.as_str()),
        };
        Ok(Self { pairs: files.iter().map(pair).collect(), before, after })
    }

    /// `view` with each of these files at its old text, and at its new one. A file with no text is absent.
    pub fn of_texts(call: &Call<'_>, view: &View, files: &[Rewritten]) -> Result<Self> {
        let former = files.iter().map(|(path, old, _)| (path.as_str(), old.as_deref().unwrap_or_default()));
        let (index, view) = (call.project().index()?, &with_neighbours(call, view, former)?);
        let with = |side: fn(&Rewritten) -> &Option<Arc<str>>| {
            let sources: Vec<_> = files.iter().map(|file| (file.0.clone(), side(file).clone())).collect();
            index.with_sources(view, &sources)
        };
        let (before, after) = (with(|file| &file.1)?, with(|file| &file.2)?);
        let pair =
            |(path, ..): &Rewritten| FilePair { old: before.file(path.as_str()), new: after.file(path.as_str()) };
        Ok(Self { pairs: files.iter().map(pair).collect(), before, after })
    }

    pub fn compare(&self) -> Compared<'_> {
        Compared::new(&self.before, &self.after, &self.pairs)
    }
}

/// `former` has the path and the old text of each changed file.
fn with_neighbours<'a>(call: &Call<'_>, view: &View, former: impl Iterator<Item = (&'a str, &'a str)>) -> Result<View> {
    match Vec::from_iter(former) {
        former if former.is_empty() => Ok(view.clone()),
        former => rutter_roots::joined_for_change(call, view, rutter_roots::Reach::Neighbours, &former),
    }
}

/// Why the index lists a file and has not parsed it.
pub(crate) fn why_skipped<'v>(view: &'v View, file: &ChangedFile) -> Option<&'v str> {
    view.info(view.file(file.path.as_str())?).skip_reason()
}
