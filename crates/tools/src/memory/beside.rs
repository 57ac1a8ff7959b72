//! Notes beside the code that another tool shows.

use std::sync::Arc;

use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_memory::{Anchor, AnchoredNote, AnchoredNotes, Note, State, Target};
use rutter_model::DefRef;
use rutter_repo::lock;
use rutter_workspace::text::{Budget, Text, counted, say};
use rutter_workspace::{Access, Call, Merge, Parts, Result, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use super::anchors::restamp_old_anchors;
use super::{Notebook, active_session, code_in, one_line};

const MOST_SHOWN: usize = 6;
const NOTE_BYTES: usize = 280;
/// A note that answers the question is worth more than any source.
const ANSWER_BYTES: usize = 1200;
/// Notes take at most this part of the budget that they are given.
const SHARE: usize = 2;

/// Flatten it into a result, and render it where the notes belong.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NotesBeside {
    /// Stored notes on the code in this answer.
    memories: Vec<Beside>,
    memories_total: usize,
}

impl Merge for NotesBeside {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { memories: list, memories_total: sum })
    }
}

#[derive(Serialize, JsonSchema)]
struct Beside {
    id: String,
    /// The note, or its start.
    content: String,
    date: String,
    name: String,
    file: String,
    /// Whether the code has changed since the note was written.
    state: State,
    imported: bool,
}

impl NotesBeside {
    /// The notes bound to `shown`, symbols or whole files, in that order. Their cost is taken from `budget`.
    ///
    /// A database that cannot be read gives none, since the code tools work without it.
    pub(crate) fn find(call: &Call<'_>, view: &View, shown: &[DefRef], budget: &mut Budget) -> Self {
        Self::for_question(call, view, shown, None, budget)
    }

    /// As [`NotesBeside::find`], after the notes that answer `question` wherever they are bound.
    pub(crate) fn for_question(
        call: &Call<'_>,
        view: &View,
        shown: &[DefRef],
        question: Option<&str>,
        budget: &mut Budget,
    ) -> Self {
        let answers = question.map(|question| answering(call, view, question));
        let answers = answers.and_then(|found| found.inspect_err(|error| log::debug!("no note answers: {error}")).ok());
        let mut memories = answers.unwrap_or_default();
        let found = bound_to(call, view, shown).inspect_err(|error| log::debug!("no notes are shown: {error}"));
        let mut found = found.unwrap_or_default();
        found.retain(|found| memories.iter().all(|answer| answer.id != found.note.id));
        let memories_total = memories.len() + found.len();
        let rows = found.iter().take(MOST_SHOWN - memories.len());
        memories.extend(rows.map(|it| Beside::of(view, &it.note, Some(&it.target), it.state, NOTE_BYTES)));
        let mut notes = Self { memories, memories_total };
        while !notes.memories.is_empty() && Budget::cost(|text| notes.render(text)) > budget.left() / SHARE {
            notes.memories.pop();
        }
        budget.spend(|text| notes.render(text));
        notes
    }

    pub(crate) fn render(&self, text: &mut Text) {
        for Beside { id, content, date, name, state, imported, .. } in &self.memories {
            let imported = if *imported { ", imported" } else { "" };
            let state = if state.is_stale() { "; the code has changed since" } else { "" };
            let on = if name.is_empty() { "" } else { " on " };
            say!(text, "Note{on}{name} [{id}, {date}{imported}{state}]:");
            text.quote(content);
        }
        let left_out = self.memories_total - self.memories.len();
        if left_out > 0 {
            say!(text, "[{} on this code left out; see memory_retrieve]", counted(left_out, "note"));
        }
    }
}

fn bound_to(call: &Call<'_>, view: &View, shown: &[DefRef]) -> Result<Vec<AnchoredNote>> {
    if shown.is_empty() || !call.workspace().has_toolset(Toolset::Memory) {
        return Ok(Vec::new());
    }
    let anchored = call.database(Access::Read, AnchoredNotes::new)?;
    let session = lock(&active_session(call).0).clone();
    let code = code_in(call, view);
    restamp_old_anchors(call, &code);
    Ok(lock(&anchored).notes(&code, &session, shown)?)
}

fn answering(call: &Call<'_>, view: &View, question: &str) -> Result<Vec<Beside>> {
    if !call.workspace().has_toolset(Toolset::Memory) {
        return Ok(Vec::new());
    }
    let notes = Notebook::open(call, Access::Read, None)?.with(|memory, session| {
        let notes = memory.answering(session, question)?.into_iter();
        notes.map(|note| Ok((memory.anchors(&note)?, note))).collect::<rutter_memory::Result<Vec<_>>>()
    })?;
    let row = |(anchors, note): &(Vec<Anchor>, Arc<Note>)| {
        let code = code_in(call, view);
        let stale = anchors.iter().map(|anchor| code.locate(anchor).state).find(|state| state.is_stale());
        Beside::of(view, note, None, stale.unwrap_or(State::Current), ANSWER_BYTES)
    };
    Ok(notes.iter().map(row).collect())
}

impl Beside {
    fn of(view: &View, note: &Note, target: Option<&Target>, state: State, bytes: usize) -> Self {
        let (name, file) = match target {
            None => Default::default(),
            Some(Target::Code(symbol)) => {
                let Symbol { qualified_name, file, .. } = Symbol::of(view, *symbol);
                (qualified_name, file)
            }
            Some(Target::Folder(folder)) => (format!("{folder}/"), folder.to_string()),
        };
        let (id, content, date) = (note.id.clone(), one_line(&note.content, bytes), note.created_at.day());
        Self { id, content, date, name, file, state, imported: note.imported }
    }
}
