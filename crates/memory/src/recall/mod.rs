//! Finding the notes that a question calls for.

mod dates;
mod lexicon;
mod rank;
mod words;

use std::cmp::Reverse;
use std::sync::Arc;

pub(crate) use lexicon::{Lexicon, Relation};
pub(crate) use words::{distinct_terms, terms};

use self::rank::Ranking;
use crate::cache::Doc;
use crate::graph::{self, Endings};
use crate::{Error, Memory, Note, NoteType, Result, Session, Time};

#[derive(Clone, Debug, Default)]
pub struct Filters {
    /// Empty for every type.
    pub kinds: Vec<NoteType>,
    /// Made at this moment or later.
    pub after: Option<Time>,
    /// Made before this moment.
    pub before: Option<Time>,
    pub min_confidence: f64,
    pub this_session: bool,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Hit {
    pub note: Arc<Note>,
    /// For each of the note's facts, when a later value ended it.
    pub valid_until: Vec<Option<Time>>,
}

impl Memory {
    /// The notes in force that bear on `query`, best first. With no query, all of them, newest first.
    pub fn recall(&mut self, session: &Session, query: Option<&str>, filters: &Filters) -> Result<Vec<Hit>> {
        self.refresh()?;
        self.cache.index_words();
        let query = query.map(str::trim).filter(|query| !query.is_empty());
        let vector = query.and_then(|query| self.query_vector(query));

        let cache = &self.cache;
        let endings = graph::endings(cache, session);
        let open: Vec<bool> =
            cache.notes.iter().map(|note| note.is_in_force() && cache.is_visible(note, session)).collect();
        let mut docs: Vec<Doc> =
            (0..open.len()).filter(|&doc| open[doc] && filters.admit(&cache.notes[doc], session)).collect();
        match query {
            Some(query) => Ranking { cache, open: &open, endings: &endings }.order(&mut docs, query, vector.as_deref()),
            None => docs.sort_by_cached_key(|&doc| Reverse(cache.notes[doc].age_key())),
        }
        Ok(docs.into_iter().map(|doc| self.hit(doc, &endings)).collect())
    }

    /// The few notes in force that have most of the words of `question`, and so may well answer it. No model is asked.
    pub fn answering(&mut self, session: &Session, question: &str) -> Result<Vec<Arc<Note>>> {
        const MOST: usize = 2;
        self.refresh()?;
        self.cache.index_words();
        let cache = &self.cache;
        let is_open = |doc: Doc| {
            let note = &cache.notes[doc];
            note.is_in_force() && !note.deprecated && !note.extracted && cache.is_visible(note, session)
        };
        Ok(cache
            .lexicon
            .covering(question, MOST, is_open)
            .into_iter()
            .map(|doc| Arc::clone(&cache.notes[doc]))
            .collect())
    }

    /// One note, even a superseded or binned one.
    pub fn get(&mut self, session: &Session, id: &str) -> Result<Hit> {
        self.refresh()?;
        let note = self.visible(session, id)?;
        if note.is_erased() {
            return Err(Error::Erased(note.id.clone()));
        }
        let Some(doc) = self.cache.by_id(&note.id).filter(|_| !note.facts.is_empty()) else {
            return Ok(Hit { note, valid_until: Vec::new() });
        };
        self.cache.index_words();
        Ok(self.hit(doc, &graph::endings(&self.cache, session)))
    }

    fn hit(&self, doc: Doc, endings: &Endings) -> Hit {
        let note = Arc::clone(&self.cache.notes[doc]);
        let retired = (!note.is_in_force()).then_some(note.updated_at);
        Hit {
            valid_until: (0..note.facts.len()).map(|place| endings.get(&(doc, place)).copied().or(retired)).collect(),
            note,
        }
    }

    fn query_vector(&mut self, query: &str) -> Option<Vec<f32>> {
        let embedder = self.embedder().filter(|_| !self.cache.notes.is_empty())?;
        match embedder.embed_query(query) {
            Ok(vector) => {
                self.top_up_vectors();
                Some(vector)
            }
            Err(error) => {
                self.warn(format!("searched by words alone: {error}"));
                None
            }
        }
    }
}

impl Filters {
    fn admit(&self, note: &Note, session: &Session) -> bool {
        (self.kinds.is_empty() || self.kinds.contains(&note.kind))
            && self.after.is_none_or(|after| note.created_at >= after)
            && self.before.is_none_or(|before| note.created_at < before)
            && note.confidence >= self.min_confidence
            && (!self.this_session || note.session == session.id())
    }
}
