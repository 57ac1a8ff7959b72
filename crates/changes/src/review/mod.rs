//! Review's checks on a change, and the verdict that follows from them.

mod examine;
mod report;
mod sarif;
mod usage;

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_review::{BrokenUse, Entry, NOT_CHECKED, ReviewedFile, TO_CHECK};
use rutter_syntax::Level;
use rutter_workspace::{Call, Error, Result};

pub use self::examine::{Examined, Outcome, examine};
pub use self::report::{ReportFormat, render_patch, review_diff};
pub use self::usage::in_use;
use crate::{Content, Diff, Problem, Sides};

/// A file to check, in the language that the index reads it as.
pub fn subject<'a>(call: &Call<'_>, path: &'a str, text: &str) -> ReviewedFile<'a> {
    let subject = ReviewedFile::new(path, text);
    // A manifest is known by its name alone, as the subject has found it.
    match call.project().language(path, text).filter(|language| language.level != Level::Manifest) {
        Some(language) => subject.read_as(language.name),
        None => subject,
    }
}

pub fn require_complete(view: &View) -> Result<()> {
    let unfinished = || Error::failed("the index is not finished, so there is no verdict yet; call again in a moment");
    view.is_complete().then_some(()).ok_or_else(unfinished)
}

/// All that a diff breaks, or leaves to check.
pub fn broken_uses(call: &Call<'_>, view: &View, diff: &Diff) -> Result<Vec<BrokenUse>> {
    require_complete(view)?;
    let sides =
        Sides::of(call, view, diff.files.iter().filter(|file| file.hidden.is_none() || file.old != Content::Absent))?;
    require_complete(&sides.after)?;
    let compared = sides.compare();
    let by_path: FxHashMap<&str, _> =
        diff.files.iter().flat_map(|file| [(file.old_path().as_str(), file), (file.path.as_str(), file)]).collect();
    let describe = |site: Problem| {
        let change = site.cause.map(|cause| compared.changes[cause]);
        let old = change.and_then(|change| change.old).map(|old| sides.before.path(old.file));
        let new = change.and_then(|change| change.new).map(|new| sides.after.path(new.file));
        let file = new.or(old).unwrap_or(&site.symbol);
        let is_hidden = by_path.get(site.file.as_str()).is_some_and(|changed| changed.hidden.is_some());
        BrokenUse {
            is_certain: site.is_broken(),
            cause: (by_path.get(file).map_or(file, |changed| changed.path.as_str()).to_owned(), site.symbol.clone()),
            message: format!("{} {}{}", site.symbol, site.reason, if site.reason.ends_with('?') { "" } else { "." }),
            evidence: if is_hidden { String::new() } else { rutter_secrets::mask(&site.text).into_owned() },
            file: site.plain_file(),
            line: site.line,
            columns: site.columns,
        }
    };
    Ok(compared.problems(call).into_iter().map(describe).collect())
}

/// In the order of gravity, so that the verdict on several things is the greatest of theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Verdict {
    #[default]
    Pass,
    /// Nothing that was read blocks, but some source was not read, or a use is left to check.
    Incomplete,
    NeedsWork,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Incomplete => "INCOMPLETE",
            Self::NeedsWork => "NEEDS_WORK",
        }
    }

    pub fn on_entries<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let on = |entry: &Entry| match entry.rule.as_deref() {
            Some(rule) if rule == TO_CHECK.id && entry.is_open() => Self::Incomplete,
            _ if !entry.blocks() => Self::Pass,
            Some(rule) if rule == NOT_CHECKED.id => Self::Incomplete,
            _ => Self::NeedsWork,
        };
        entries.into_iter().map(on).max().unwrap_or_default()
    }
}
