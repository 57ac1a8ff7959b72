//! Confidence in code and documents, moved by what happens to them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_memory::{Anchor, Code, Origin, Target};
use rutter_model::{DefId, DefRef};
use rutter_store::rusqlite::{self, Connection, params};

use super::{Error, Ledger, Result, now};
use crate::{Doc, Id, Library};

const STEP: f64 = 0.25;
const LOWEST: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    TestFail,
    TestPass,
    HumanFix,
}

/// What can be rated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A symbol or a file, Markdown with no id included. It is followed as a note's anchor is.
    Code(DefRef),
    Document(Id),
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rating {
    pub confidence: f64,
    events: u32,
    /// What its rows have in the column `subject`.
    key: i64,
}

/// The ratings of what one view still holds. Everything else has a confidence of 1.
#[derive(Debug, Default)]
pub struct Confidence(FxHashMap<Subject, Rating>);

impl Confidence {
    pub fn ratings(&self) -> impl Iterator<Item = (&Subject, &Rating)> {
        self.0.iter()
    }

    pub fn of(&self, subject: &Subject) -> f64 {
        self.0.get(subject).map_or(1.0, |rating| rating.confidence)
    }

    pub fn events(&self, subject: &Subject) -> u32 {
        self.0.get(subject).map_or(0, |rating| rating.events)
    }
}

impl Library<'_> {
    /// What feedback on a document is kept under.
    pub fn subject(&self, doc: Doc) -> Option<Subject> {
        let as_file = || Some(Subject::Code(DefRef { file: self.file(doc)?, def: DefId::NONE }));
        self[doc].id.clone().map(Subject::Document).or_else(as_file)
    }
}

impl Event {
    fn name_and_weight(self) -> (&'static str, f64) {
        match self {
            Self::TestFail => ("test_fail", -1.0),
            Self::TestPass => ("test_pass", 0.4),
            Self::HumanFix => ("human_fix", 0.6),
        }
    }
}

impl Ledger {
    pub fn confidence(&mut self, code: &Code<'_>) -> Result<Arc<Confidence>> {
        let stamp = self.stamp("knowledge_feedback", code.view().generation())?;
        if let Some((_, confidence)) = self.confidence.as_ref().filter(|(known, _)| *known == stamp) {
            return Ok(confidence.clone());
        }
        let rows = self.store.read(latest)?.unwrap_or_default();
        let confidence = if rows.is_empty() { Confidence::default() } else { locate(rows, code) };
        Ok(self.confidence.insert((stamp, Arc::new(confidence))).1.clone())
    }

    /// Moves a subject's confidence, and gives it before and after. `size` replaces that of the event's weight.
    pub fn feedback(
        &mut self,
        code: &Code<'_>,
        subject: &Subject,
        event: Event,
        size: Option<f64>,
        dry_run: bool,
    ) -> Result<(f64, f64)> {
        let (name, usual) = event.name_and_weight();
        let weight = size.map_or(usual, |size| size.copysign(usual));
        let moved = |before: f64| ((before + STEP * weight).clamp(LOWEST, 1.0) * 1e4).round() / 1e4;
        if dry_run {
            let before = self.confidence(code)?.of(subject);
            return Ok((before, moved(before)));
        }
        let (document, anchor) = match subject {
            Subject::Document(id) => (Some(id.to_string()), None),
            Subject::Code(symbol) => (None, serde_json::to_string(&code.bind(&Target::Code(*symbol))).ok()),
        };
        let Origin { project, worktree, commit, .. } = code.origin();
        self.store.write(|db| {
            // Read under the write lock, so that events from several processes add up.
            let known = locate(latest(db)?, code).0.remove(subject);
            let before = known.map_or(1.0, |rating| rating.confidence);
            let key = known.map(|rating| rating.key);
            db.execute(
                "INSERT INTO knowledge_feedback
                 SELECT NULL, coalesce(?, max(seq) + 1, 1), ?, ?, ?, ?, ?, ?, ?, ?, ? FROM knowledge_feedback",
                params![key, document, anchor, name, weight, moved(before), now(), project, worktree, commit],
            )?;
            Ok(Ok::<_, Error>((before, moved(before))))
        })?
    }
}

struct Row {
    document: Option<String>,
    anchor: Option<Anchor>,
    rating: Rating,
}

/// Each subject's last row, oldest first.
fn latest(db: &Connection) -> rusqlite::Result<Vec<Row>> {
    let mut select = db.prepare_cached(
        "SELECT document, anchor, project, worktree, confidence, events, last.subject
         FROM (SELECT subject, max(seq) AS seq, count(*) AS events FROM knowledge_feedback GROUP BY subject) AS last
         JOIN knowledge_feedback USING (seq) ORDER BY seq",
    )?;
    let rows = select.query_map([], |row| {
        let mut anchor = row.get::<_, Option<String>>(1)?.and_then(|json| serde_json::from_str::<Anchor>(&json).ok());
        if let Some(anchor) = &mut anchor {
            (anchor.origin.project, anchor.origin.worktree) = (row.get(2)?, row.get(3)?);
        }
        let rating = Rating { confidence: row.get(4)?, events: row.get(5)?, key: row.get(6)? };
        Ok(Row { document: row.get(0)?, anchor, rating })
    })?;
    rows.collect()
}

fn locate(rows: Vec<Row>, code: &Code<'_>) -> Confidence {
    let subject = |row: &Row| match (&row.document, row.anchor.as_ref().and_then(|anchor| code.locate(anchor).found)) {
        (Some(id), _) => Id::parse(id).map(Subject::Document),
        (None, Some(Target::Code(symbol))) => Some(Subject::Code(symbol)),
        _ => None,
    };
    Confidence(rows.iter().filter_map(|row| Some((subject(row)?, row.rating))).collect())
}
