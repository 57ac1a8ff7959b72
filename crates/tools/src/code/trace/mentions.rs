//! The places where a symbol's name stands unexplained, as rows and as text.

use rutter_analysis::{Mention, MentionKind};
use rutter_graph::View;
use rutter_workspace::text::{Text, say};
use schemars::JsonSchema;
use serde::Serialize;

use super::rows::RowMaker;

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct MentionRow {
    file: String,
    line: u32,
    text: String,
    /// What it stands in, such as a string, a template, a setting or a comment.
    kind: &'static str,
    /// An index into `symbols`.
    pub(super) subject: usize,
    #[serde(skip)]
    heading: String,
}

impl MentionRow {
    pub(super) fn new(maker: &RowMaker<'_>, view: &View, &(subject, mention): &(usize, Mention)) -> Self {
        let heading = match mention.kind {
            MentionKind::Comment | MentionKind::Prose => "mentions in comments and docs",
            _ => "mentions",
        };
        Self {
            file: view.path(mention.file).into(),
            line: mention.line,
            text: maker.quote(mention.file, mention.line, mention.column).unwrap_or_default(),
            kind: mention.kind.as_str(),
            subject,
            heading: format!("{heading}{}", maker.of_subject(subject)),
        }
    }

    pub(super) fn render(text: &mut Text, row: &Self, previous: Option<&Self>) {
        let previous = previous.filter(|previous| previous.heading == row.heading);
        if previous.is_none() {
            say!(text, "# {}", row.heading);
        }
        if previous.is_none_or(|previous| previous.file != row.file) {
            say!(text, "{}", row.file);
        }
        say!(text, "{}\t{}", row.line, row.text);
    }
}

pub(super) fn render_all(text: &mut Text, rows: &[MentionRow]) {
    rows.iter().enumerate().for_each(|(index, row)| MentionRow::render(text, row, rows[..index].last()));
}
