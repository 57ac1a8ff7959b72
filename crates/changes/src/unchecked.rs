//! The changed files of which nothing, or not all, can be said.

use std::fmt;

use rutter_graph::View;
use rutter_repo::{Unlisted, UnlistedReason};
use rutter_review::Unchecked;
use rutter_syntax::Level;
use rutter_workspace::Call;
use schemars::JsonSchema;
use serde::Serialize;

use crate::sides::why_skipped;
use crate::{ChangedFile, Content, subject};

#[derive(Clone, Serialize, JsonSchema)]
pub struct NotChecked {
    pub file: String,
    #[serde(flatten)]
    pub why: Unchecked,
}

impl NotChecked {
    pub fn new(call: &Call<'_>, file: &ChangedFile, reason: String) -> Self {
        let (path, text) = (file.path.as_str(), file.new.text().or(file.old.text()).unwrap_or_default());
        Self {
            file: path.to_owned(),
            why: Unchecked { reason, line: None, is_source: subject(call, path, text).is_source() },
        }
    }

    pub fn unlisted(call: &Call<'_>, Unlisted { path, reason }: &Unlisted) -> Self {
        let is_source = !matches!(reason, UnlistedReason::BadName) || subject(call, path, "").is_source();
        Self { file: path.clone(), why: Unchecked { reason: format!("it is {reason}"), line: None, is_source } }
    }

    /// Present if what a change to `file` does to its symbols, or to their users, is not known.
    pub fn for_symbols(call: &Call<'_>, view: &View, file: &ChangedFile) -> Option<Self> {
        let path = file.path.as_str();
        let language = call.project().language(path, file.new.text().or(file.old.text()).unwrap_or_default());
        let reason = match (file.new.why_unread(), &file.hidden) {
            (Some(why), _) => format!("it is {why}"),
            (_, Some(why)) => format!("it is not indexed, being {why}"),
            _ if let Some(why) = file.old.why_unread() => old_version_is(why),
            _ if let Some(why) = why_skipped(view, file) => format!("it is {why}"),
            _ if file.staged.is_some() && file.new == file.old => {
                "its change is staged, and is no longer on the disk".to_owned()
            }
            _ if file.old != Content::Absent && language.is_none_or(|language| language.level < Level::Calls) => {
                return Some(Self::new(call, file, "uses in its language are not read".to_owned()))
                    .filter(|it| it.why.is_source);
            }
            _ => return None,
        };
        Some(Self::new(call, file, reason))
    }
}

pub(crate) fn old_version_is(why: &str) -> String {
    format!("its old version is {why}, so what the change breaks is not known")
}

impl fmt::Display for NotChecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.why.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.file, self.why.reason)
    }
}
