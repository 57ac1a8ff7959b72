//! A note as answers show it.

use rutter_memory::{Hit, Note, NoteType, Scope, Time};
use rutter_workspace::text::{Text, say};
use schemars::JsonSchema;
use serde::Serialize;

use super::anchors::AnchorRow;
use super::one_line;

const EXCERPT_BYTES: usize = 160;

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct NoteRow {
    pub(super) id: String,
    content: String,
    memory_type: NoteType,
    tier: u8,
    scope: Scope,
    confidence: f64,
    created_at: String,
    session_id: String,
    /// `active`, `deprecated`, `superseded` or `deleted`.
    state: &'static str,
    superseded_by: Option<String>,
    /// It came from a file, so someone else may have written it.
    imported: bool,
    entities: Vec<String>,
    facts: Vec<FactRow>,
    pub(super) anchors: Vec<AnchorRow>,
    /// Earlier wordings, when the note is asked for by its id.
    history: Vec<VersionRow>,
    /// Present if `content` is only the start of the note: the `token_budget` that would hold it all.
    needs_budget: Option<usize>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FactRow {
    subject: String,
    predicate: String,
    object: String,
    valid_from: String,
    /// When a later value ended it.
    valid_until: Option<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct VersionRow {
    content: String,
    until: String,
}

impl NoteRow {
    pub(super) fn of(note: &Note) -> Self {
        Self {
            id: note.id.clone(),
            content: note.content.clone(),
            memory_type: note.kind,
            tier: note.tier,
            scope: note.scope,
            confidence: note.confidence,
            created_at: note.created_at.to_string(),
            session_id: note.session.clone(),
            state: state(note),
            superseded_by: note.superseded_by.clone(),
            imported: note.imported,
            entities: note.entities.clone(),
            facts: Vec::new(),
            anchors: Vec::new(),
            history: Vec::new(),
            needs_budget: None,
        }
    }

    /// With the note's relations.
    pub(super) fn found(hit: &Hit) -> Self {
        let facts = hit.note.facts.iter().zip(&hit.valid_until).map(|(fact, until)| FactRow {
            subject: fact.subject.clone(),
            predicate: fact.predicate.clone(),
            object: fact.object.clone(),
            valid_from: fact.since.unwrap_or(hit.note.created_at).to_string(),
            valid_until: until.as_ref().map(Time::to_string),
        });
        Self { facts: facts.collect(), ..Self::of(&hit.note) }
    }

    pub(super) fn with_history(self, note: &Note) -> Self {
        let versions = note.history.iter().rev().filter(|old| !old.content.is_empty());
        let history = versions.map(|old| VersionRow { content: old.content.clone(), until: old.until.to_string() });
        Self { history: history.collect(), ..self }
    }

    pub(super) fn shortened(self, most_bytes: usize) -> Self {
        Self { content: one_line(&self.content, most_bytes), ..self }
    }

    /// For a note that no page of this budget could hold.
    pub(super) fn excerpt(self, needs_budget: usize) -> Self {
        let (facts, history, anchors) = Default::default();
        Self { needs_budget: Some(needs_budget), facts, history, anchors, ..self.shortened(EXCERPT_BYTES) }
    }

    pub(super) fn render(&self, text: &mut Text) {
        let remarks = [
            (self.scope == Scope::User).then(|| "user".to_owned()),
            (self.confidence < 1.0).then(|| format!("confidence {}", self.confidence)),
            self.imported.then(|| "imported".to_owned()),
            (self.state != "active").then(|| self.state.to_owned()),
        ];
        let remarks: String = remarks.into_iter().flatten().map(|remark| format!(", {remark}")).collect();
        let successor = self.superseded_by.as_ref().filter(|_| self.state == "superseded");
        let successor = successor.map(|id| format!(" by {id}")).unwrap_or_default();
        say!(text, "[{}] {} {}{remarks}{successor}", self.id, day(&self.created_at), self.memory_type.as_str());
        text.quote(&self.content);
        if let Some(tokens) = self.needs_budget {
            say!(text, "  [only its start; for all, memory_id with token_budget={tokens}]");
        }
        for FactRow { subject, predicate, object, valid_until, .. } in &self.facts {
            let end = valid_until.as_ref().map(|until| format!(" (no longer, since {})", day(until)));
            say!(text, "> {subject} -{predicate}-> {object}{}", end.unwrap_or_default());
        }
        self.anchors.iter().for_each(|anchor| anchor.render(text));
        for version in &self.history {
            say!(text, "  until {} it said:", day(&version.until));
            text.quote(&version.content);
        }
    }
}

pub(super) fn state(note: &Note) -> &'static str {
    if !note.is_live() {
        "deleted"
    } else if !note.is_in_force() {
        "superseded"
    } else if note.deprecated {
        "deprecated"
    } else {
        "active"
    }
}

fn day(time: &str) -> String {
    time.parse().map(Time::day).unwrap_or_default()
}
