//! The memory as a whole: what a new session should know, and how much there is.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::sql::anchors;
use crate::{Anchor, Memory, Note, NoteType, Result, Scope, Session, compress, summary};

const RECAP_TOKENS: usize = 150;

/// Each list has the most important first.
#[derive(Debug)]
#[non_exhaustive]
pub struct Briefing {
    pub core: Vec<Arc<Note>>,
    pub preferences: Vec<Arc<Note>>,
    pub last_summary: Option<Arc<Note>>,
    /// The newest event that no summary covers, with the main sentences of its session.
    pub recap: Option<(Arc<Note>, String)>,
    /// How many notes are in force.
    pub notes: usize,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// The notes in force that the session can see, by tier.
    pub tiers: [usize; 4],
    pub user_notes: usize,
    pub working_notes: usize,
    pub working_tokens: usize,
    pub compressed: usize,
    pub deprecated: usize,
    pub superseded: usize,
    pub in_bin: usize,
    /// How many of the notes in force have a vector of the present model.
    pub vectors: usize,
}

impl Memory {
    pub fn briefing(&mut self, session: &Session) -> Result<Briefing> {
        self.refresh()?;
        let of_kind = |kind| {
            let notes = self.cache.in_force(session).filter(|note| note.kind == kind && !note.deprecated);
            let mut notes: Vec<_> = notes.cloned().collect();
            notes.sort_by_key(|note| Reverse((!note.imported, note.repeats, note.age_key())));
            notes
        };
        let last_summary = self.unfolded(session, |note| note.kind == NoteType::Summary && !note.deprecated).pop();
        let is_news = |note: &Note| last_summary.as_ref().is_none_or(|summary| summary.age_key() < note.age_key());
        let last_event = self.unfolded(session, |note| note.kind == NoteType::Event && is_news(note)).pop();
        let recap = last_event.map(|event| {
            let events = self.working(session, &event.session);
            let texts = events.iter().filter(|note| !note.deprecated).map(|note| &*note.content);
            (event, summary::extract(texts, RECAP_TOKENS))
        });
        let notes = self.cache.in_force(session).count();
        Ok(Briefing {
            notes,
            core: of_kind(NoteType::Core),
            preferences: of_kind(NoteType::Preference),
            last_summary,
            recap,
        })
    }

    /// The session's events and working summaries that no summary stands for, oldest first.
    pub fn working_memory(&mut self, session: &Session) -> Result<Vec<Arc<Note>>> {
        self.refresh()?;
        Ok(self.working(session, session.id()))
    }

    /// The notes in force that are bound to code, newest first.
    pub fn anchored(&mut self, session: &Session) -> Result<Vec<(Arc<Note>, Vec<Anchor>)>> {
        self.refresh()?;
        let all = self.project.read(|db| anchors::select(db, "true", []))?.unwrap_or_default();
        let by_note = all.chunk_by(|a, b| a.0 == b.0).rev().filter_map(|bound| {
            let note = self.cache.by_seq(Scope::Project, bound[0].0)?;
            let anchors = bound.iter().map(|(_, anchor)| anchor.clone()).collect();
            (note.is_in_force() && self.cache.is_visible(note, session)).then(|| (Arc::clone(note), anchors))
        });
        Ok(by_note.collect())
    }

    /// Also reads every page of the project's database, and fails if one is damaged.
    pub fn statistics(&mut self, session: &Session) -> Result<Statistics> {
        self.project.check()?;
        self.refresh()?;
        self.load_vectors();
        let working = self.working(session, session.id());
        let mut statistics = Statistics {
            working_notes: working.len(),
            working_tokens: compress::tokens(&working),
            ..Statistics::default()
        };
        for (doc, note) in self.cache.notes.iter().enumerate() {
            if note.is_erased() || !self.cache.is_visible(note, session) {
                continue;
            } else if !note.is_live() {
                statistics.in_bin += 1;
            } else if !note.is_in_force() {
                statistics.superseded += 1;
            } else {
                statistics.tiers[usize::from(note.tier)] += 1;
                statistics.user_notes += usize::from(note.scope == Scope::User);
                statistics.compressed += usize::from(self.cache.is_folded(note));
                statistics.deprecated += usize::from(note.deprecated);
                statistics.vectors += usize::from(matches!(self.cache.vectors.get(doc), Some(Some(_))));
            }
        }
        Ok(statistics)
    }
}
