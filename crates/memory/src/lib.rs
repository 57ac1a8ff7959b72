//! Notes that outlive a context window, and know when the code under them has changed.
//!
//! [`Memory`] keeps, ranks and forgets notes, and needs no index. [`Code`] binds [`Anchor`]s to a view
//! of a project and finds them again. Only notes, anchors and vectors are stored: the word index and the
//! knowledge graph are derived in each process, so that they can improve without a migration.
//!
//! This crate must not know any transport.

mod anchor;
mod cache;
mod compress;
mod error;
mod exchange;
mod forget;
mod graph;
mod merge;
mod note;
mod overview;
mod recall;
mod remember;
mod session;
mod sql;
mod summary;
mod time;
mod transfer;
mod vectors;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

pub use anchor::{
    Anchor, AnchoredNote, AnchoredNotes, CarriedNotes, Carrier, Code, Location, Lookalikes, Origin, State, Target,
    mentions,
};
pub use compress::{Compression, Span, WORKING_TOKEN_LIMIT};
pub use error::{Error, Result};
pub use exchange::Imported;
pub use forget::{BIN_DAYS, Forget, Forgotten};
pub use graph::{GraphSchema, Predicate};
pub use note::{Fact, Note, NoteType, Scope, Version};
pub use overview::{Briefing, Statistics};
pub use recall::{Filters, Hit};
pub use remember::{Draft, Remembered};
use rutter_embed::Embedder;
use rutter_store::Store;
use rutter_store::rusqlite::{self, Connection};
pub use session::Session;
pub use time::Time;
pub use transfer::{TRANSFER, relocate_origins};
pub use wording::check_wording;

use crate::cache::Cache;
use crate::session::ProcessLock;
use crate::sql::{SCHEMA, anchors, notes};

/// The notes of one project together with those of its user. Making one touches no file.
pub struct Memory {
    project: Store,
    user: Option<Store>,
    embedder: Option<Arc<Embedder>>,
    process_lock: ProcessLock,
    cache: Cache,
    warnings: Vec<String>,
    may_tidy: bool,
}

impl Memory {
    /// `project` and `user` are the paths of the two databases.
    pub fn new(project: PathBuf, user: Option<PathBuf>, embedder: Option<Arc<Embedder>>) -> Self {
        Self {
            process_lock: ProcessLock::beside(&project),
            project: Store::new(project, &SCHEMA),
            user: user.map(|path| Store::new(path, &SCHEMA)),
            embedder,
            cache: Cache::default(),
            warnings: Vec::new(),
            may_tidy: true,
        }
    }

    /// Stops reads from writing: from archiving what killed servers left, which they still see, and making vectors.
    pub fn keep_unchanged(&mut self) {
        self.may_tidy = false;
    }

    /// What went wrong since the last call without stopping it, such as a provider's outage.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The code that a note is bound to.
    pub fn anchors(&mut self, note: &Note) -> Result<Vec<Anchor>> {
        Ok(self.store(note.scope)?.read(|db| anchors::of(db, note.seq))?.unwrap_or_default())
    }

    /// Binds a note to code as it is now: see [`Code::confirm`].
    pub fn set_anchors(&mut self, note: &Note, bound: &[Anchor]) -> Result<()> {
        self.write(note.scope, |db| {
            let Some(mut note) = notes::get(db, note.scope, &note.id)?.filter(Note::is_live) else {
                return Ok(Err(Error::Deleted(note.id.clone())));
            };
            note.touch();
            notes::put(db, &mut note)?;
            anchors::replace(db, note.seq, bound).map(Ok)
        })
    }

    fn store(&mut self, scope: Scope) -> Result<&mut Store> {
        match scope {
            Scope::Project => Ok(&mut self.project),
            Scope::User => self.user.as_mut().ok_or(Error::NoUserFolder),
        }
    }

    /// One durable transaction. Each also takes out what has been in the bin too long.
    fn write<T>(&mut self, scope: Scope, change: impl FnOnce(&Connection) -> rusqlite::Result<Result<T>>) -> Result<T> {
        self.store(scope)?.write(|db| {
            forget::expire(db, scope)?;
            change(db)
        })?
    }

    /// Catches up with what any process has written.
    fn refresh(&mut self) -> Result<()> {
        let file_generations = [self.project.file_generation(), self.user.as_mut().map_or(0, Store::file_generation)];
        self.cache.expect(file_generations);
        self.cache.catch_up(Scope::Project, &mut self.project)?;
        // The project's notes stay in reach whatever is wrong with the user's.
        if let Some(Err(error)) = self.user.as_mut().map(|user| self.cache.catch_up(Scope::User, user)) {
            self.warn(error);
        }
        self.adopt_orphans();
        Ok(())
    }

    fn warn(&mut self, warning: impl ToString) {
        let warning = warning.to_string();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
