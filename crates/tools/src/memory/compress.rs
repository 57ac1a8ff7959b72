//! `memory_compress`: fold notes into a summary.

use rutter_memory::{Origin, Span};
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Access, Call, Command, Effect, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Notebook, render_warnings};

pub(crate) struct Compress;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// working: this session's events, privately. session: the same, for later sessions. epoch: the session summaries.
    #[serde(default)]
    scope: Span,
    /// Your own summary. Without one, the most informative sentences are picked.
    summary: Option<String>,
    /// Show the summary and change nothing.
    #[serde(default)]
    dry_run: bool,
    /// For agents that share one server.
    session_id: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    scope: Span,
    dry_run: bool,
    /// The summary's id. Deleting that note undoes the compression.
    memory_id: Option<String>,
    /// Absent if there was nothing to compress.
    summary: Option<String>,
    /// How many notes the summary stands for.
    compressed: usize,
    tokens_before: usize,
    tokens_after: usize,
    warnings: Vec<String>,
}

impl Tool for Compress {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Fold notes into one summary. On finishing a task, give scope=session and your own summary, which opens \
             the next briefing.",
        ),
        effect: Effect::Destroys,
        commands: &[Command {
            name: "memory compress",
            about: "Fold notes into a summary",
            positional: &["scope"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Memory,
            "memory_compress",
            "Compress notes",
            "Fold notes into one summary. When you finish a task, call it with scope=session and your own summary, \
             which opens the next briefing. The originals stay findable, and deleting the summary undoes it.",
        )
    };

    fn run(call: &Call<'_>, Args { scope, summary, dry_run, session_id }: Args) -> Result<Output> {
        let access = if dry_run { Access::Read } else { Access::Write };
        let mut notebook = Notebook::open(call, access, session_id.as_deref())?;
        let origin = Origin::of(call.project().root());
        let done =
            notebook.with(|memory, session| memory.compress(session, &origin, scope, summary.as_deref(), dry_run))?;
        let output = Output { scope, dry_run, warnings: notebook.warnings, ..Output::default() };
        let Some(done) = done else { return Ok(output) };
        Ok(Output {
            memory_id: (!dry_run).then_some(done.summary.id),
            summary: Some(done.summary.content),
            compressed: done.folded,
            tokens_before: done.tokens_before,
            tokens_after: done.tokens_after,
            ..output
        })
    }

    fn render(output: &Output, text: &mut Text) {
        render_warnings(text, &output.warnings);
        let Some(summary) = &output.summary else {
            let wanted = if output.scope == Span::Epoch { "session summaries" } else { "events" };
            return say!(text, "Nothing to compress: there are no {wanted} that a summary does not cover.");
        };
        let folded = format!("{} of {} tokens", counted(output.compressed, "note"), output.tokens_before);
        match &output.memory_id {
            Some(id) => say!(text, "Folded {folded} into {id}, of {}. To undo it, delete that.", output.tokens_after),
            None => say!(text, "Dry run: would fold {folded} into this summary, of {}.", output.tokens_after),
        }
        text.quote(summary);
    }
}
