//! `memory_forget`: take a note back, or bring it back.

use rutter_memory::BIN_DAYS;
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Access, Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::anchors::{self, AnchorRow};
use super::{Notebook, one_line, render_warnings, row};

const SHOWN_BYTES: usize = 160;

pub(crate) struct Forget;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    memory_id: String,
    action: Action,
    /// For action=correct: the whole new text.
    correction: Option<String>,
    /// Say what would happen and change nothing.
    #[serde(default)]
    dry_run: bool,
    /// For agents that share one server.
    session_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Deprecate,
    Correct,
    Delete,
    Restore,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    memory_id: String,
    action: Action,
    dry_run: bool,
    /// False if the note was that way already.
    changed: bool,
    /// Afterwards: `active`, `deprecated`, `superseded` or `deleted`.
    state: &'static str,
    /// The start of the note.
    content: String,
    /// After a correction, what the note is bound to.
    anchors: Vec<AnchorRow>,
    warnings: Vec<String>,
}

impl Tool for Forget {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "For a wrong note: deprecate lowers its rank, correct replaces its text, delete bins it for 30 days, \
             restore undoes.",
        ),
        effect: Effect::Destroys,
        idempotent: true,
        commands: &[Command {
            name: "memory forget",
            about: "Deprecate, correct, delete or restore a note",
            positional: &["memory_id"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Memory,
            "memory_forget",
            "Forget or correct a note",
            "For a note that is wrong or outdated. deprecate lowers its rank; correct replaces its text and keeps the \
             history; delete moves it, with its relations, to a 30-day bin; restore undoes a deletion, a deprecation \
             or being superseded.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let action = match (args.action, args.correction.as_deref()) {
            (Action::Correct, Some(text)) => rutter_memory::Forget::Correct(text),
            (Action::Correct, None) => {
                return Err(Error::usage("action=correct needs `correction`: the whole new text"));
            }
            (_, Some(_)) => {
                return Err(Error::usage("`correction` belongs to action=correct; set that, or leave it out"));
            }
            (Action::Deprecate, None) => rutter_memory::Forget::Deprecate,
            (Action::Delete, None) => rutter_memory::Forget::Delete,
            (Action::Restore, None) => rutter_memory::Forget::Restore,
        };
        let access = if args.dry_run { Access::Read } else { Access::Write };
        let mut notebook = Notebook::open(call, access, args.session_id.as_deref())?;
        let done = notebook.with(|memory, session| memory.forget(session, &args.memory_id, action, args.dry_run))?;
        let is_vouched_for = args.action == Action::Correct && !args.dry_run;
        let anchors = if is_vouched_for { anchors::confirm(call, &mut notebook, &done.note, &[]) } else { Vec::new() };
        Ok(Output {
            action: args.action,
            dry_run: args.dry_run,
            changed: done.changed,
            state: row::state(&done.note),
            content: one_line(&done.note.content, SHOWN_BYTES),
            memory_id: done.note.id,
            anchors,
            warnings: notebook.warnings,
        })
    }

    fn render(output: &Output, text: &mut Text) {
        let outcome = match output.action {
            Action::Deprecate => "deprecated: it ranks low, and is left out of briefings".to_owned(),
            Action::Correct => "corrected; its history keeps the old text".to_owned(),
            Action::Delete => format!("deleted; action=restore brings it back within {BIN_DAYS} days"),
            Action::Restore => "restored".to_owned(),
        };
        match (output.changed, output.dry_run) {
            (false, _) => say!(text, "Nothing to change: {} is {} as it is.", output.memory_id, output.state),
            (true, true) => say!(text, "Dry run: {} would be {outcome}.", output.memory_id),
            (true, false) => say!(text, "{} is {outcome}.", output.memory_id),
        }
        text.quote(&output.content);
        output.anchors.iter().for_each(|anchor| anchor.render(text));
        render_warnings(text, &output.warnings);
    }
}
