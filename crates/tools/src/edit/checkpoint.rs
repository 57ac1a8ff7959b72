//! `checkpoint`: edit several files, all or none.

use rutter_edit::{Action, Edit, Kind, Rules};
use rutter_workspace::text::{Text, shorten};
use rutter_workspace::{Call, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Report;

const MOST_EDITS: usize = 1000;
const LONGEST_MESSAGE: usize = 500;

pub(crate) struct Checkpoint;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Each gives content alone, search and replace, symbol and content, or delete. Edits to one file apply in order.
    edits: Vec<EditArgs>,
    /// What the edits are for, as restore_points will show it.
    message: Option<String>,
    /// Apply them although a file would no longer parse.
    #[serde(default)]
    allow_syntax_errors: bool,
    /// Report the diff and what it would break, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
struct EditArgs {
    path: String,
    /// The whole file, which need not exist; with symbol, the whole new definition with its header and decorators.
    #[schemars(length(min = 0))]
    content: Option<String>,
    /// Text that is in the file exactly once.
    #[schemars(length(min = 0))]
    search: Option<String>,
    /// What takes its place.
    #[schemars(length(min = 0))]
    replace: Option<String>,
    /// A definition in the file: name, Owner.member or path:line.
    symbol: Option<String>,
    /// Remove the file.
    #[serde(default)]
    delete: bool,
    /// The file's SHA-256 when you read it, or its first 8 digits or more.
    expected_hash: Option<String>,
}

impl Tool for Checkpoint {
    type Args = Args;
    type Output = Report;

    const SPEC: Spec = Spec {
        effect: Effect::Destroys,
        ..Spec::new(
            Toolset::Edit,
            "checkpoint",
            "Edit files",
            "Edit several files, all or none, after saving a restore point. It keeps encodings and line ends, refuses \
             an edit that breaks a file's syntax, and returns the diff and the callers that it broke. restore undoes it.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Report> {
        if !(1..=MOST_EDITS).contains(&args.edits.len()) {
            return Err(Error::usage(format!("argument `edits` must have from 1 to {MOST_EDITS} edits")));
        }
        let edits = args.edits.into_iter().enumerate().map(|(index, edit)| edit.read(call, index));
        let edits = edits.collect::<Result<Vec<_>>>()?;
        let project = call.project();
        let language = |path: &str, text: &str| project.language(path, text);
        let rules = Rules { language: &language, allow_syntax_errors: args.allow_syntax_errors };
        let message = shorten(args.message.as_deref().unwrap_or_default().trim(), LONGEST_MESSAGE);
        super::apply(call, (Kind::Checkpoint, &message), args.dry_run, |_| {
            let planned = rutter_edit::plan(project.root(), &edits, &rules);
            planned.map_err(|error| Error::from(error).with_line("No file was changed."))
        })
    }

    fn render(output: &Report, text: &mut Text) {
        output.render(text);
    }
}

impl EditArgs {
    fn read(self, call: &Call<'_>, index: usize) -> Result<Edit> {
        // Hosts send "" for what is unset, so an empty text counts only where nothing else was meant.
        let is_unset = |text: &Option<String>| text.as_deref().is_none_or(str::is_empty);
        let (no_content, no_replace) = (is_unset(&self.content), is_unset(&self.replace));
        let action = match (self.search.filter(|text| !text.is_empty()), self.replace, self.symbol, self.content) {
            (None, _, None, _) if self.delete && no_content && no_replace => Some(Action::Delete),
            _ if self.delete => None,
            (Some(search), Some(replace), None, _) if no_content => Some(Action::Replace { search, replace }),
            (None, _, Some(name), Some(content)) if no_replace => Some(Action::Symbol { name, content }),
            (None, _, None, Some(content)) if no_replace => Some(Action::Write(content)),
            _ => None,
        };
        let forms = "`content` alone, `search` and `replace`, `symbol` and `content`, or `delete`";
        let action = action.ok_or_else(|| Error::usage(format!("argument `edits[{index}]` must give {forms}")))?;
        Ok(Edit { path: call.project().root().relative(&self.path)?, action, expected_hash: self.expected_hash })
    }
}
