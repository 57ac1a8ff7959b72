//! Keeping a vector for each note. They only sharpen a search, so no call fails for want of them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rutter_embed::Embedder;

use crate::sql::vectors;
use crate::{Memory, Note, Result, Scope};

/// How long one call spends on a backlog, such as the one after installing the model.
const TOP_UP: Duration = Duration::from_millis(250);

type Embedded = Result<Vec<Vec<f32>>, rutter_embed::Error>;

impl Memory {
    /// The provider, if there is one and its model is installed.
    pub(crate) fn embedder(&self) -> Option<Arc<Embedder>> {
        self.embedder.clone().filter(|embedder| embedder.is_available())
    }

    /// Makes every missing vector, and counts them. `progress` hears how many are done, and of how many.
    pub fn fill_vectors(&mut self, progress: &mut dyn FnMut(usize, usize)) -> Result<usize> {
        let Some(embedder) = self.embedder() else { return Ok(0) };
        self.refresh()?;
        let missing = self.without_vectors();
        let is_local = embedder.address().is_none();
        let threads = if is_local { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        let share = embedder.batch_size().max(32);
        let mut done = 0;
        for round in missing.chunks(share * threads) {
            progress(done, missing.len());
            let made: Vec<Embedded> = std::thread::scope(|scope| {
                let embedder = &*embedder;
                let start = |notes| scope.spawn(move || embedder.embed(&texts(notes)));
                let workers: Vec<_> = round.chunks(share).map(start).collect();
                workers.into_iter().map(|worker| worker.join().expect("embedding does not panic")).collect()
            });
            self.save_vectors(&embedder, round, &made.into_iter().collect::<Result<Vec<_>, _>>()?.concat())?;
            done += round.len();
        }
        Ok(done)
    }

    /// Makes missing vectors for a moment, newest first, and loads all that there are.
    pub(crate) fn top_up_vectors(&mut self) {
        let Some(embedder) = self.embedder() else { return };
        let started = Instant::now();
        let missing = if self.may_tidy { self.without_vectors() } else { Vec::new() };
        for notes in missing.chunks(embedder.batch_size()) {
            let made = embedder.embed_promptly(&texts(notes)).map_err(Into::into);
            if let Err(error) = made.and_then(|made| self.save_vectors(&embedder, notes, &made)) {
                self.warn(error);
                break;
            }
            if started.elapsed() > TOP_UP {
                break;
            }
        }
        self.load_vectors();
    }

    pub(crate) fn load_vectors(&mut self) {
        let Some(embedder) = self.embedder() else { return };
        for (scope, store) in [(Scope::Project, Some(&mut self.project)), (Scope::User, self.user.as_mut())] {
            // `refresh` has just reported whatever keeps a database from being read.
            let _ = store.map(|store| self.cache.load_vectors(scope, store, embedder.id()));
        }
    }

    fn without_vectors(&mut self) -> Vec<Arc<Note>> {
        self.load_vectors();
        let all = self.cache.notes.iter().zip(&self.cache.vectors).rev();
        all.filter(|(note, vector)| vector.is_none() && note.is_in_force()).map(|(note, _)| Arc::clone(note)).collect()
    }

    fn save_vectors(&mut self, embedder: &Embedder, notes: &[Arc<Note>], made: &[Vec<f32>]) -> Result<()> {
        for scope in [Scope::Project, Scope::User] {
            let mut own = notes.iter().zip(made).filter(|(note, _)| note.scope == scope).peekable();
            if own.peek().is_some() {
                self.write(scope, |db| {
                    own.try_for_each(|(note, vector)| vectors::put(db, note, embedder.id(), vector)).map(Ok)
                })?;
            }
        }
        Ok(())
    }
}

fn texts(notes: &[Arc<Note>]) -> Vec<&str> {
    notes.iter().map(|note| &*note.content).collect()
}
