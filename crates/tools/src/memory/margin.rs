//! Notes beside the code that another tool shows.

use rutter_graph::View;
use rutter_memory::{Margin, MarginNote, State, Target};
use rutter_model::DefRef;
use schemars::JsonSchema;
use serde::Serialize;

use super::{active_session, code_in, gist};
use crate::code::Symbol;
use crate::frame::{Access, Call, Result, Toolset, lock};
use crate::text::{Budget, Text, counted, say};

const MOST_SHOWN: usize = 6;
const NOTE_BYTES: usize = 280;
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
        let found = bound_to(call, view, shown).inspect_err(|error| log::debug!("no notes are shown: {error}"));
        let found = found.unwrap_or_default();
        let rows = found.iter().take(MOST_SHOWN).map(|found| Beside::of(view, found));
        let mut notes = Self { memories: rows.collect(), memories_total: found.len() };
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
            say!(text, "Note on {name} [{id}, {date}{imported}{state}]:");
            text.quote(content);
        }
        let left_out = self.memories_total - self.memories.len();
        if left_out > 0 {
            say!(text, "[{} on this code left out; see memory_retrieve]", counted(left_out, "note"));
        }
    }
}

fn bound_to(call: &Call<'_>, view: &View, shown: &[DefRef]) -> Result<Vec<MarginNote>> {
    if shown.is_empty() || !call.workspace().has_toolset(Toolset::Memory) {
        return Ok(Vec::new());
    }
    let margin = call.database(Access::Read, Margin::new)?;
    let session = lock(&active_session(call).0).clone();
    Ok(lock(&margin).notes(&code_in(call, view), &session, shown)?)
}

impl Beside {
    fn of(view: &View, MarginNote { note, target, state, .. }: &MarginNote) -> Self {
        let (name, file) = match target {
            Target::Code(symbol) => {
                let Symbol { qualified_name, file, .. } = Symbol::of(view, *symbol);
                (qualified_name, file)
            }
            Target::Folder(folder) => (format!("{folder}/"), folder.to_string()),
        };
        let (id, content, date) = (note.id.clone(), gist(&note.content, NOTE_BYTES), note.created_at.day());
        Self { id, content, date, name, file, state: *state, imported: note.imported }
    }
}
