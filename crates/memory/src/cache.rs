//! This process's copy of the notes, kept in step with both databases.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_store::Store;

use crate::recall::Lexicon;
use crate::sql::{notes, vectors};
use crate::{Note, Scope, Session};

/// A note's place in the cache, which it keeps.
pub(crate) type Doc = usize;

#[derive(Default)]
pub(crate) struct Cache {
    pub(crate) notes: Vec<Arc<Note>>,
    /// One for each note, once [`Cache::load_vectors`] has run.
    pub(crate) vectors: Vec<Option<Box<[f32]>>>,
    /// The servers that have private notes, less those known to be dead.
    pub(crate) holders: Vec<String>,
    /// Built on demand by [`Cache::index_words`].
    pub(crate) lexicon: Lexicon,
    by_database: [Loaded; 2],
    file_generations: [u64; 2],
}

#[derive(Default)]
struct Loaded {
    revision: i64,
    last_vector: i64,
    by_seq: FxHashMap<i64, Doc>,
    by_id: FxHashMap<String, Doc>,
}

impl Cache {
    /// Forgets everything if a database is no longer the file that it was read from.
    pub(crate) fn expect(&mut self, file_generations: [u64; 2]) {
        if file_generations != self.file_generations {
            *self = Self { file_generations, ..Self::default() };
        }
    }

    pub(crate) fn catch_up(&mut self, scope: Scope, store: &mut Store) -> Result<(), rutter_store::Error> {
        let seen = self.by_database[scope as usize].revision;
        let news = store.read(|db| {
            Ok((notes::revision(db)?, notes::holders(db)?, notes::select(db, scope, "revision > ?1", [seen])?))
        })?;
        let Some((revision, holders, changed)) = news else { return Ok(()) };
        self.by_database[scope as usize].revision = revision;
        if scope == Scope::Project {
            self.holders = holders;
        }
        changed.into_iter().for_each(|note| self.take_in(note));
        Ok(())
    }

    fn take_in(&mut self, note: Note) {
        let loaded = &mut self.by_database[note.scope as usize];
        let Some(&doc) = loaded.by_seq.get(&note.seq) else {
            loaded.by_seq.insert(note.seq, self.notes.len());
            loaded.by_id.insert(note.id.clone(), self.notes.len());
            self.notes.push(Arc::new(note));
            return;
        };
        let old = &self.notes[doc];
        if let Some(vector) = self.vectors.get_mut(doc).filter(|_| old.content != note.content) {
            *vector = None;
        }
        // Postings only grow. A note seldom changes its words, so starting again costs little.
        if (&old.content, &old.entities, &old.facts) != (&note.content, &note.entities, &note.facts) {
            self.lexicon = Lexicon::default();
        }
        self.notes[doc] = Arc::new(note);
    }

    pub(crate) fn index_words(&mut self) {
        self.lexicon.extend(&self.notes);
    }

    pub(crate) fn load_vectors(
        &mut self,
        scope: Scope,
        store: &mut Store,
        model: &str,
    ) -> Result<(), rutter_store::Error> {
        self.vectors.resize(self.notes.len(), None);
        let loaded = &mut self.by_database[scope as usize];
        for stored in store.read(|db| vectors::after(db, model, loaded.last_vector))?.unwrap_or_default() {
            // Its note arrived a moment ago. Both will be here next time.
            let Some(&doc) = loaded.by_seq.get(&stored.note) else { break };
            self.vectors[doc] = Some(stored.vector);
            loaded.last_vector = stored.id;
        }
        Ok(())
    }

    pub(crate) fn by_id(&self, id: &str) -> Option<Doc> {
        self.by_database.iter().find_map(|loaded| loaded.by_id.get(id).copied())
    }

    pub(crate) fn by_seq(&self, scope: Scope, seq: i64) -> Option<&Arc<Note>> {
        self.by_database[scope as usize].by_seq.get(&seq).map(|&doc| &self.notes[doc])
    }

    /// False only for the working memory of another session that is still running.
    pub(crate) fn is_visible(&self, note: &Note, session: &Session) -> bool {
        note.holder.as_ref().is_none_or(|holder| note.session == session.id() || !self.holders.contains(holder))
    }

    pub(crate) fn is_folded(&self, note: &Note) -> bool {
        note.folded_into.as_ref().and_then(|id| self.by_id(id)).is_some_and(|doc| self.notes[doc].is_live())
    }

    /// What a session may draw on.
    pub(crate) fn in_force<'a>(&'a self, session: &'a Session) -> impl Iterator<Item = &'a Arc<Note>> {
        self.notes.iter().filter(|note| note.is_in_force() && self.is_visible(note, session))
    }
}
