//! `session_start`: begin a session with a briefing.

use std::sync::Arc;

use rutter_memory::{Briefing, Memory, Note};
use rutter_repo::lock;
use rutter_workspace::text::{Budget, Text, counted, say};
use rutter_workspace::{Access, Call, Command, Effect, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::anchors::{locate_anchors, with_code};
use super::row::NoteRow;
use super::{Notebook, active_session, render_warnings};

// The tokens that each part of a briefing may take, and the bytes of one note in it.
const CORE_TOKENS: usize = 700;
const PREFERENCE_TOKENS: usize = 400;
const STALE_TOKENS: usize = 400;
const NOTE_BYTES: usize = 600;
const SUMMARY_BYTES: usize = 1500;
const STALE_BYTES: usize = 160;

pub(crate) struct Start;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// For agents that share one server: the session to end, in place of the server's own.
    session_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    session_id: String,
    previous_session_id: String,
    /// How many working notes of the previous session were opened to all.
    archived: usize,
    briefing: String,
    warnings: Vec<String>,
}

impl Tool for Start {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Call when you begin a task, or after compaction. Archives working memory and returns a briefing from \
             earlier sessions.",
        ),
        effect: Effect::Writes,
        commands: &[Command {
            name: "memory briefing",
            about: "Show what a new session is told",
            positional: &[],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Memory,
            "session_start",
            "Start a session",
            "Call when you begin a task, or after your context was compacted. Archives the working memory of the \
             active session and returns a short briefing: core notes, the user's preferences, the last summary, and \
             notes whose code has changed.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let mut notebook = Notebook::open_to_show(call, Access::Write, args.session_id.as_deref())?;
        let previous = notebook.session.clone();
        let mut archived = 0;
        for memory in call.databases::<Memory>() {
            archived += lock(&memory).archive(&previous)?;
        }
        notebook.session = previous.next();
        let briefing = brief(call, &mut notebook)?;
        let active = active_session(call);
        let mut active = lock(&active.0);
        if *active == previous {
            *active = notebook.session.clone();
        }
        Ok(Output {
            session_id: notebook.session.id().into(),
            previous_session_id: previous.id().into(),
            archived,
            briefing,
            warnings: notebook.warnings,
        })
    }

    fn render(output: &Output, text: &mut Text) {
        say!(text, "Session {}.", output.session_id);
        if output.archived > 0 {
            say!(text, "Archived {} of {}.", counted(output.archived, "working note"), output.previous_session_id);
        }
        render_warnings(text, &output.warnings);
        output.briefing.lines().for_each(|line| say!(text, "{line}"));
    }
}

fn brief(call: &Call<'_>, notebook: &mut Notebook) -> Result<String> {
    let Briefing { core, preferences, last_summary, recap, notes, .. } = notebook.with(Memory::briefing)?;
    let short = |note: &Arc<Note>| NoteRow::of(note).shortened(NOTE_BYTES);
    let mut text = Text::within(usize::MAX);
    section(&mut text, "Core", core.iter().map(short), CORE_TOKENS);
    section(&mut text, "Preferences", preferences.iter().map(short), PREFERENCE_TOKENS);
    let summary = last_summary.iter().map(|note| NoteRow::of(note).shortened(SUMMARY_BYTES));
    section(&mut text, "Last summary", summary, usize::MAX);
    if let Some((event, sentences)) = recap {
        say!(text, "From the last session ({}):", event.created_at.day());
        text.quote(&sentences);
    }
    section(&mut text, "Notes whose code has changed", stale_notes(call, notebook)?.into_iter(), STALE_TOKENS);
    crate::review::brief(call, &mut text);
    match notes {
        0 => say!(text, "There are no notes yet. Keep decisions and pitfalls with memory_store."),
        notes => say!(text, "{} in all; memory_retrieve searches them.", counted(notes, "note")),
    }
    Ok(text.finish())
}

fn stale_notes(call: &Call<'_>, notebook: &mut Notebook) -> Result<Vec<NoteRow>> {
    let anchored = notebook.with(Memory::anchored)?;
    if anchored.is_empty() {
        return Ok(Vec::new());
    }
    with_code(call, |code| {
        let mut stale = Vec::new();
        for (note, anchors) in anchored.iter().filter(|(note, _)| !note.deprecated && note.tier > 0) {
            call.check_cancelled()?;
            let mut anchors = locate_anchors(code, anchors);
            anchors.retain(|anchor| anchor.state.is_stale());
            if !anchors.is_empty() {
                let mut row = NoteRow::of(note).shortened(STALE_BYTES);
                row.anchors = anchors;
                stale.push(row);
            }
        }
        Ok(stale)
    })
}

/// The first notes that fit in `tokens`, and at least one.
fn section(text: &mut Text, title: &str, notes: impl ExactSizeIterator<Item = NoteRow>, tokens: usize) {
    let (total, mut budget) = (notes.len(), Budget::new(tokens));
    for (shown, note) in notes.enumerate() {
        if shown == 0 {
            say!(text, "{title}:");
        }
        if !budget.try_spend(|text| note.render(text)) && shown > 0 {
            return say!(text, "[and {} more]", total - shown);
        }
        note.render(text);
    }
}
