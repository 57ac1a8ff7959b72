//! Storing a note.

use std::sync::Arc;

use rutter_store::rusqlite::{self, Connection};

use crate::sql::{anchors, notes};
use crate::wording::{self, Resemblance};
use crate::{
    Anchor, Compression, Error, Fact, Memory, Note, NoteType, Origin, Result, Scope, Session, Time, graph, summary,
};

/// How many of the notes that share most words with a new one are read for a conflict.
const KIN_CANDIDATES: usize = 5;

#[derive(Clone, Debug)]
pub struct Draft {
    pub content: String,
    pub kind: NoteType,
    pub scope: Scope,
    pub confidence: f64,
    pub entities: Vec<String>,
    pub facts: Vec<Fact>,
    pub anchors: Vec<Anchor>,
    pub supersedes: Option<String>,
    pub origin: Origin,
}

impl Draft {
    /// A certain fact about the project.
    pub fn new(content: impl Into<String>) -> Self {
        Self {
            content: content.into(),
            kind: NoteType::default(),
            scope: Scope::default(),
            confidence: 1.0,
            entities: Vec::new(),
            facts: Vec::new(),
            anchors: Vec::new(),
            supersedes: None,
            origin: Origin::default(),
        }
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Remembered {
    pub note: Note,
    /// The note was there already. Its anchors are as they were: the caller confirms them.
    pub reinforced: bool,
    /// Notes in nearly the same words, with another number or the opposite claim.
    pub conflicts: Vec<Arc<Note>>,
    /// Other notes in nearly the same words.
    pub similar: Vec<Arc<Note>>,
    /// Set if this note took working memory past its limit.
    pub compression: Option<Compression>,
}

impl Memory {
    /// Stores a note, or reinforces the one that it repeats. It is on the disk when this returns.
    pub fn remember(&mut self, session: &Session, draft: Draft) -> Result<Remembered> {
        let mut note = Note::new(draft.scope, draft.kind, wording::admit(&draft.content)?, session.id());
        note.confidence = check_confidence(draft.confidence).map_err(Error::Invalid)?;
        (note.entities, note.facts) = graph::clean(&draft.entities, &draft.facts).map_err(Error::Invalid)?;
        if draft.scope == Scope::User && !draft.anchors.is_empty() {
            let advice = "a note with scope=user reaches every project, so it cannot have anchors. Use scope=project";
            return Err(Error::Invalid(advice.into()));
        }
        self.refresh()?;
        let retired = draft.supersedes.as_deref().map(|id| self.visible(session, id)).transpose()?;
        if let Some(retired) = retired.as_ref().filter(|retired| retired.scope != draft.scope) {
            return Err(Error::Invalid(format!("note {} has the other scope. Give this note the same", retired.id)));
        }
        if (draft.kind, draft.scope) == (NoteType::Event, Scope::Project) {
            note.holder = self.process_lock.holder_for(session)?;
        }

        let (note, reinforced) = self.write(draft.scope, |db| {
            let (mut note, reinforced) = match repeated(db, &note)? {
                Some(older) => (reinforce(older, note), true),
                None => (note, false),
            };
            if reinforced {
                notes::put(db, &mut note)?;
            } else {
                notes::add(db, &mut note, &draft.origin)?;
                anchors::replace(db, note.seq, &draft.anchors)?;
            }
            if let Some(retired) = retired.filter(|retired| retired.id != note.id) {
                supersede(db, &retired, &note)?;
            }
            Ok(Ok((note, reinforced)))
        })?;

        let mut outcome =
            Remembered { note, reinforced, conflicts: Vec::new(), similar: Vec::new(), compression: None };
        // The note is safe, so nothing after this may read as a failure to store it.
        if let Err(error) = self.follow_up(session, &draft.origin, &mut outcome) {
            self.warn(error);
        }
        Ok(outcome)
    }

    fn follow_up(&mut self, session: &Session, origin: &Origin, outcome: &mut Remembered) -> Result<()> {
        self.refresh()?;
        self.cache.index_words();
        let (cache, note) = (&self.cache, &outcome.note);
        let is_candidate =
            |other: &Note| other.id != note.id && other.is_in_force() && cache.is_visible(other, session);
        for doc in cache.lexicon.nearest(&note.content, KIN_CANDIDATES, |doc| is_candidate(&cache.notes[doc])) {
            let other = Arc::clone(&cache.notes[doc]);
            match wording::resemblance(&note.content, &other.content) {
                Some(Resemblance::Conflict) => outcome.conflicts.push(other),
                Some(Resemblance::Similar) => outcome.similar.push(other),
                None => {}
            }
        }
        if note.kind == NoteType::Event {
            outcome.compression = self.compress_if_full(session, origin)?;
        }
        self.top_up_vectors();
        Ok(())
    }

    /// A note by its id, whatever its state, unless it is private to another session.
    pub(crate) fn visible(&self, session: &Session, id: &str) -> Result<Arc<Note>> {
        let note = self.cache.by_id(id).or_else(|| self.cache.by_id(id.trim())).map(|doc| &self.cache.notes[doc]);
        note.filter(|note| self.cache.is_visible(note, session)).cloned().ok_or_else(|| Error::NoSuchNote(id.into()))
    }
}

pub(crate) fn check_confidence(confidence: f64) -> Result<f64, String> {
    let is_valid = (0.0..=1.0).contains(&confidence);
    is_valid.then_some(confidence).ok_or_else(|| format!("confidence must be from 0 to 1, not {confidence}"))
}

/// Asked under the write lock, so that two processes that store one note at once make one.
fn repeated(db: &Connection, new: &Note) -> rusqlite::Result<Option<Note>> {
    let same = notes::select(db, new.scope, "digest = ?1", [wording::digest(&new.content)])?;
    // What happens again in another session is another event.
    let is_same_occasion = |old: &Note| old.session == new.session || old.kind != NoteType::Event;
    let is_open = |old: &Note| !old.is_private() || old.session == new.session;
    Ok(same.into_iter().find(|old| {
        wording::is_repeat(&old.content, &new.content)
            && old.is_in_force()
            && !old.extracted
            && is_open(old)
            && (new.kind != NoteType::Event || is_same_occasion(old))
    }))
}

fn reinforce(mut note: Note, repeat: Note) -> Note {
    note.touch();
    note.repeats = note.repeats.saturating_add(1);
    // Two independent chances of being right.
    note.confidence = ((1.0 - (1.0 - note.confidence) * (1.0 - repeat.confidence)) * 1e4).round() / 1e4;
    note.deprecated = false;
    if repeat.tier > note.tier {
        (note.kind, note.tier, note.holder, note.folded_into) = (repeat.kind, repeat.tier, None, None);
    }
    for entity in repeat.entities {
        if !note.entities.iter().any(|known| graph::key(known) == graph::key(&entity)) {
            note.entities.push(entity);
        }
    }
    for fact in repeat.facts {
        let known = note.facts.iter().position(|known| graph::triple(known) == graph::triple(&fact));
        // A value that another had ended holds again from now.
        if known.is_none() || graph::is_single_valued(&fact) {
            known.map(|place| note.facts.remove(place));
            note.facts.push(Fact { since: Some(Time::now()), ..fact });
        }
    }
    note
}

fn supersede(db: &Connection, older: &Note, newer: &Note) -> rusqlite::Result<()> {
    let Some(mut older) = notes::get(db, older.scope, &older.id)? else { return Ok(()) };
    older.superseded_by = Some(newer.id.clone());
    older.touch();
    notes::put(db, &mut older)?;
    summary::withdraw(db, &older, &newer.content)
}
