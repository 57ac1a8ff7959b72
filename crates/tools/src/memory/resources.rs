//! The memory as resources.

use std::sync::Arc;

use rutter_memory::{Memory, Note};
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Access, Call, Resource, Result, Tool, Toolset};
use serde_json::json;

use super::row::NoteRow;
use super::{Notebook, Status};

pub(crate) const RESOURCES: &[Resource] = &[
    Resource {
        uri: "memory://core",
        name: "Core memory",
        description: "The notes of tier 3, which every session should know.",
        mime_type: "text/plain",
        toolset: Toolset::Memory,
        read: |call| Ok(list(&notebook(call)?.with(Memory::briefing)?.core, "There are no core notes.")),
    },
    Resource {
        uri: "memory://session/current",
        name: "Working memory",
        description: "The events of the active session, oldest first.",
        mime_type: "text/plain",
        toolset: Toolset::Memory,
        read: |call| Ok(list(&notebook(call)?.with(Memory::working_memory)?, "Working memory is empty.")),
    },
    Resource {
        uri: "memory://graph/schema",
        name: "Knowledge graph schema",
        description: "The entity types and predicates of the notes' knowledge graph, with counts.",
        mime_type: "application/json",
        toolset: Toolset::Memory,
        read: graph_schema,
    },
    Resource {
        uri: "memory://stats",
        name: "Memory statistics",
        description: "The counts that memory_status gives.",
        mime_type: "application/json",
        toolset: Toolset::Memory,
        read: |call| Ok(serde_json::to_string(&Status::run(call, Default::default())?)?),
    },
];

fn notebook(call: &Call<'_>) -> Result<Notebook> {
    Notebook::open(call, Access::Read, None)
}

fn list(notes: &[Arc<Note>], if_none: &str) -> String {
    let mut text = Text::within(usize::MAX);
    notes.iter().for_each(|note| NoteRow::of(note).render(&mut text));
    if notes.is_empty() {
        say!(text, "{if_none}");
    }
    text.finish()
}

fn graph_schema(call: &Call<'_>) -> Result<String> {
    let schema = notebook(call)?.with(Memory::graph_schema)?;
    let types: Vec<_> =
        schema.entity_types.iter().map(|(name, count)| json!({"name": name, "entities": count})).collect();
    let predicates = schema.predicates.iter().map(|(name, used)| {
        json!({"name": name, "singleValued": used.single_valued, "holding": used.holding, "ended": used.ended})
    });
    Ok(json!({"entityTypes": types, "predicates": predicates.collect::<Vec<_>>()}).to_string())
}
