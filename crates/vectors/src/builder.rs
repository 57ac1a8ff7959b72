//! Embeds the summaries that have no vector yet: behind a server at low priority, or at full speed for one who waits.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rutter_embed::Embedder;
use rutter_graph::{Bookmark, Since, Stop, View};
use rutter_repo::lock;
use rutter_search::{EmbeddingPlan, Summary};
use rutter_workspace::{Error, Result};
use thread_priority::ThreadPriority;

use crate::cache::{Cache, Writer};

/// How long a provider that has failed is left alone.
const REST: Duration = Duration::from_secs(30);

pub(crate) struct Builder {
    pub(crate) embedder: Arc<Embedder>,
    pub(crate) cache: Mutex<Cache>,
    plan: Mutex<Option<(Bookmark, Arc<EmbeddingPlan>)>>,
    background: Mutex<Background>,
    pub(crate) closed: AtomicBool,
}

#[derive(Default)]
struct Background {
    is_running: bool,
    /// What to take up next, in place of what is under way.
    next: Option<(View, Arc<EmbeddingPlan>)>,
    /// The plan that was asked for last.
    latest: Option<Arc<EmbeddingPlan>>,
    failure: Option<(Instant, Error)>,
}

impl Builder {
    pub(crate) fn new(embedder: Arc<Embedder>, cache: Cache) -> Self {
        Self {
            embedder,
            cache: cache.into(),
            plan: Mutex::default(),
            background: Mutex::default(),
            closed: false.into(),
        }
    }

    pub(crate) fn plan(&self, view: &View) -> Arc<EmbeddingPlan> {
        let mut last = lock(&self.plan);
        let (mut bookmark, known) = last.take().map_or_else(Default::default, |(at, plan)| (at, Some(plan)));
        let plan = match (bookmark.advance(view), known) {
            (Since::Nothing, Some(known)) => known,
            (Since::Edits(edited), Some(known)) => Arc::new(known.after(view, &edited)),
            _ => Arc::new(EmbeddingPlan::new(view)),
        };
        last.insert((bookmark, plan)).1.clone()
    }

    /// What has no vector, in the order of the plan.
    pub(crate) fn missing(&self, plan: &EmbeddingPlan) -> Result<Vec<Summary>> {
        let mut cache = lock(&self.cache);
        cache.catch_up().map_err(cannot_store)?;
        Ok(plan.summaries().iter().filter(|summary| !cache.vectors.contains(summary.key)).copied().collect())
    }

    /// Why the work in the background stopped short, if it did.
    pub(crate) fn failure(&self) -> Option<Error> {
        lock(&self.background).failure.as_ref().map(|(_, error)| error.clone())
    }

    /// Returns at once.
    pub(crate) fn start(self: &Arc<Self>, view: &View, plan: &Arc<EmbeddingPlan>) {
        let mut background = lock(&self.background);
        let is_under_way =
            background.is_running && background.latest.as_ref().is_some_and(|latest| Arc::ptr_eq(latest, plan));
        if is_under_way || background.failure.as_ref().is_some_and(|(when, _)| when.elapsed() < REST) {
            return;
        }
        // The work outlives the call that starts it.
        let view = view.until(Stop::default());
        (background.next, background.latest) = (Some((view, plan.clone())), Some(plan.clone()));
        if !background.is_running {
            let builder = self.clone();
            background.is_running =
                std::thread::Builder::new().name("embed".into()).spawn(move || builder.run_in_background()).is_ok();
        }
    }

    /// Makes the work in the background end after its current batch.
    pub(crate) fn stop(&self) {
        let mut background = lock(&self.background);
        (background.next, background.latest) = (None, None);
    }

    fn run_in_background(&self) {
        // At the usual priority it is still only one thread.
        let _ = thread_priority::set_current_thread_priority(ThreadPriority::Min);
        loop {
            let mut background = lock(&self.background);
            let Some((view, plan)) = background.next.take() else { return background.is_running = false };
            drop(background);
            let is_wanted =
                |_, _| lock(&self.background).latest.as_ref().is_some_and(|latest| Arc::ptr_eq(latest, &plan));
            let result = rutter_workspace::contain("embedding", || self.fill(&view, &plan, 1, &is_wanted));
            lock(&self.background).failure =
                result.err().inspect(|error| log::warn!("{error}")).map(|error| (Instant::now(), error));
        }
    }

    /// Embeds what is missing while `go_on`, told how many are done of how many, says so.
    ///
    /// False if it was stopped, or if another process is at it.
    pub(crate) fn fill(
        &self,
        view: &View,
        plan: &EmbeddingPlan,
        threads: usize,
        go_on: &(dyn Fn(usize, usize) -> bool + Sync),
    ) -> Result<bool> {
        let Some(writer) = lock(&self.cache).writer().map_err(cannot_store)? else { return Ok(false) };
        let missing = self.missing(plan)?;
        let compacted = lock(&self.cache).vectors.compacted(plan.summaries().iter().map(|summary| summary.key));
        compacted.map_or(Ok(()), |records| writer.replace(&records)).map_err(cannot_store)?;

        let total = plan.summaries().len();
        let (batches, done) =
            (Mutex::new(missing.chunks(self.embedder.batch_size().max(1))), AtomicUsize::new(total - missing.len()));
        let writer = Mutex::new(writer);
        let is_wanted = || !self.closed.load(Ordering::Relaxed) && go_on(done.load(Ordering::Relaxed), total);
        let work = || -> Result<()> {
            while is_wanted() {
                let Some(batch) = lock(&batches).next() else { break };
                if let Err(error) = self.embed(view, batch, &writer, &is_wanted) {
                    // One failure ends the other threads too.
                    lock(&batches).by_ref().for_each(drop);
                    return if is_wanted() { Err(error) } else { Ok(()) };
                }
                done.fetch_add(batch.len(), Ordering::Relaxed);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let own = work();
            helpers
                .into_iter()
                .map(|helper| helper.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload)))
                .fold(own, Result::and)
        })?;
        Ok(done.into_inner() == total)
    }

    fn embed(
        &self,
        view: &View,
        batch: &[Summary],
        writer: &Mutex<Writer>,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<()> {
        let texts: Vec<String> = batch.iter().map(|summary| summary.text(view)).collect();
        let vectors = self.embedder.embed_while(&texts.iter().map(String::as_str).collect::<Vec<_>>(), is_wanted)?;
        lock(writer).append(batch.iter().map(|summary| summary.key), &vectors).map_err(cannot_store)
    }
}

pub(crate) fn cannot_store(error: std::io::Error) -> Error {
    Error::failed(format!("the vector cache cannot be used: {error}"))
}
