//! What commits say about code.

use std::fmt;

use rutter_repo::Commit;
use rutter_workspace::text::{Text, say, shorten};
use schemars::JsonSchema;
use serde::Serialize;

/// Enough to name one commit among a million.
const HASH_DIGITS: usize = 10;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct CommitRow {
    id: String,
    date: String,
    author: String,
    subject: String,
    /// What it did to the lines or files that were asked about.
    effect: String,
}

impl CommitRow {
    pub(super) fn new(commit: &Commit, effect: String) -> Self {
        let Commit { id, date, author, summary, .. } = commit.clone();
        Self { id, date, author, subject: shorten(&summary, 160).into(), effect }
    }

    pub(super) fn render(&self, text: &mut Text) {
        say!(text, "{self}{}", if self.effect.is_empty() { String::new() } else { format!(" ({})", self.effect) });
    }

    pub(super) fn id(&self) -> &str {
        &self.id
    }
}

impl fmt::Display for CommitRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", short_hash(&self.id), self.date, self.subject)
    }
}

pub(super) fn short_hash(id: &str) -> &str {
    id.get(..HASH_DIGITS).unwrap_or(id)
}
