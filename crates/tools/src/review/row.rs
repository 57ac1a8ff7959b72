//! A finding, as results give it.

use rutter_review::{Entry, Severity};
use rutter_workspace::text::{Text, say};
use schemars::JsonSchema;
use serde::Serialize;

/// The JSON has them all.
const MOST_SHOWN: usize = 50;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct FindingRow {
    /// For `dismiss`.
    id: String,
    severity: Severity,
    category: String,
    /// Absent from the caller's own findings.
    rule: Option<String>,
    message: String,
    file: String,
    /// Counted from the start of the chunk. For a file's diff, that is the start of the file.
    line: Option<u32>,
    /// Present if the code is in the file.
    file_line: Option<u32>,
    /// The line, with any secret masked.
    evidence: String,
    /// The reason, if it was dismissed.
    dismissed: Option<String>,
}

impl FindingRow {
    /// The gravest first.
    pub(super) fn all<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Self> {
        let row = |entry: &Entry| {
            let Entry { severity, category, rule, message, file, line, file_line, evidence, reason, .. } =
                entry.clone();
            Self {
                id: entry.id(),
                severity,
                category,
                rule,
                message,
                file,
                line,
                file_line,
                evidence,
                dismissed: reason,
            }
        };
        let mut rows: Vec<Self> = entries.into_iter().map(row).collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.severity));
        rows
    }

    pub(super) fn render_all(rows: &[Self], text: &mut Text) {
        rows.iter().take(MOST_SHOWN).for_each(|row| row.render(text));
        if rows.len() > MOST_SHOWN {
            say!(text, "[and {} more]", rows.len() - MOST_SHOWN);
        }
    }

    fn render(&self, text: &mut Text) {
        let Self { id, file, message, .. } = self;
        let place = match (self.line, self.file_line) {
            (Some(line), Some(in_file)) if line != in_file => format!("{file}:{in_file} (line {line} of the chunk)"),
            (_, Some(in_file)) => format!("{file}:{in_file}"),
            (Some(line), None) => format!("{file} (line {line} of the chunk)"),
            (None, None) => file.clone(),
        };
        say!(
            text,
            "{id} {} {} in {place}: {message}",
            self.severity.as_str(),
            self.rule.as_ref().unwrap_or(&self.category)
        );
        text.quote(&self.evidence);
        self.dismissed.iter().for_each(|reason| say!(text, "Dismissed: {reason}"));
    }
}
