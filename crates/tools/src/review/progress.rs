//! A review against the files as they are now: where its findings have gone, and what it has yet to read.

use rutter_changes::{ChangedFile, Diff, FileStatus, NotChecked, subject};
use rutter_repo::RepoPath;
use rutter_review::{AddedFile, Entry, Review};
use rutter_workspace::text::{Text, say, some};
use rutter_workspace::{Call, Result};
use schemars::JsonSchema;
use serde::Serialize;

/// The JSON has them all.
const MOST_NAMED: usize = 20;
/// A package manager writes these, and nobody reads them.
const LOCK_FILES: &[&str] = &[".lock", ".lockfile", "-lock.json", ".lock.json", "-lock.yaml", "go.sum"];

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Unread {
    /// The changed files that no chunk has read as they are now.
    unread_files: Vec<String>,
    /// Why it is not known which files have changed.
    diff_error: Option<String>,
}

impl Unread {
    pub(super) fn of(call: &Call<'_>, review: &Review, change: &Result<Option<Diff>>) -> Self {
        let diff = match change {
            Ok(Some(diff)) => diff,
            Ok(None) => return Self::default(),
            Err(error) => return Self { diff_error: Some(error.to_string()), ..Self::default() },
        };
        let is_read = |file: &ChangedFile| {
            // Only its diff reads what is staged.
            let lines = || file.staged.is_none().then(|| file.changed_lines());
            review.has_read_change(file.path.as_str(), file.new.text(), lines)
        };
        let files = diff.files.iter().filter(|file| wants_reading(call, file) && !is_read(file));
        let unlisted = diff.unlisted.iter().map(|it| NotChecked::unlisted(call, it));
        let unlisted = unlisted.filter(|it| it.why.is_source && !review.has_read_change(&it.file, None, || None));
        Self {
            unread_files: files.map(|file| file.path.to_string()).chain(unlisted.map(|it| it.file)).collect(),
            diff_error: None,
        }
    }

    pub(super) fn status_of(&self, review: &Review) -> &'static str {
        if review.is_validated() && self.describe().is_none() { "COMPLETED" } else { "IN_PROGRESS" }
    }

    pub(super) fn describe(&self) -> Option<String> {
        let files = || {
            format!("Changed and not read yet, so send each to review_chunk: {}", some(&self.unread_files, MOST_NAMED))
        };
        let error = self.diff_error.as_ref().map(|error| format!("What has changed is not known: {error}"));
        error.or((!self.unread_files.is_empty()).then(files))
    }

    pub(super) fn render(&self, text: &mut Text) {
        self.describe().iter().for_each(|line| say!(text, "{line}"));
    }
}

fn wants_reading(call: &Call<'_>, file: &ChangedFile) -> bool {
    let path = file.path.as_str();
    let has_new_text =
        file.new.text().is_some() && file.new != file.old || file.staged.as_ref().is_some_and(|it| it.text().is_some());
    !file.is_from_merge()
        && (subject(call, path, file.new.text().or(file.old.text()).unwrap_or_default()).is_source()
            || file.path.holds_credentials() && file.status != FileStatus::Deleted
            || has_new_text && !LOCK_FILES.iter().any(|ending| path.ends_with(ending)))
}

/// All that a review is of. None without git.
pub(super) fn change(call: &Call<'_>, review: &Review) -> Result<Option<Diff>> {
    call.project().root().git().map(|_| Diff::read(call, review.base.as_deref())).transpose()
}

pub(super) fn text(call: &Call<'_>, file: &str) -> Option<String> {
    call.project().text(&RepoPath::new(file).ok()?).ok()
}

/// The files that it has read and that are no longer there.
pub(super) fn gone(call: &Call<'_>, review: &Review) -> Vec<String> {
    let is_gone = |file: &String| RepoPath::new(file).is_ok_and(|path| call.project().root().stamp(&path).is_none());
    review.files().into_iter().filter(is_gone).collect()
}

pub(super) fn follow_moves(call: &Call<'_>, review: &mut Review, diff: Option<&Diff>) {
    let arrived = diff
        .into_iter()
        .flat_map(|diff| &diff.files)
        .filter(|it| matches!(it.status, FileStatus::Added | FileStatus::Renamed));
    let added: Vec<_> = arrived
        .filter_map(|file| {
            let renamed_from = file.renamed_from.as_ref().map(RepoPath::as_str);
            Some(AddedFile { path: file.path.as_str(), renamed_from, text: file.new.text()? })
        })
        .collect();
    gone(call, review).iter().for_each(|file| review.follow_move(file, &added));
}

pub(super) fn follow_lines(call: &Call<'_>, review: &mut Review, is_shown: impl Fn(&Entry) -> bool) {
    review.follow_lines(is_shown, |file| text(call, file));
}
