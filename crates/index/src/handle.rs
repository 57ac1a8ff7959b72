//! What callers hold. All work runs on one thread, so that a caller can stop waiting for it.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use rutter_graph::{Damaged, SnapshotWriter, Stage, View};
use rutter_libraries::Libraries;
use rutter_model::FileId;
use rutter_repo::{Places, RepoPath, Root, Walker};

use crate::activity::Activity;
use crate::drafts::Drafts;
use crate::engine::Engine;
use crate::parse::Parser;
use crate::scan::Scanner;
use crate::scip::{ScipIndex, ScipReport};
use crate::storage::{self, Storage};
use crate::{IndexError, Options, Result, Status, Stored, Validation, Wait, build, libraries, lock, team, update};

/// How often a waiting caller reports progress and looks for cancellation.
const TICK: Duration = Duration::from_millis(100);

/// Edits are saved once there has been no work for this long.
const SAVE_AFTER: Duration = Duration::from_millis(500);

/// How long closing waits for the thread. Whatever it is doing can be abandoned without harm.
const CLOSE_WITHIN: Duration = Duration::from_secs(2);

type Job = Box<dyn FnOnce(&Mutex<Engine>) + Send>;

/// One project's index. It may be shared between threads.
pub struct Index {
    root: Arc<Root>,
    engine: Arc<Mutex<Engine>>,
    /// The thread starts with the first job.
    jobs: OnceLock<Sender<Job>>,
    activity: Arc<Activity>,
    parser: Arc<Parser>,
    /// Those of the roots that it has been joined with, which read their own libraries.
    neighbours: Mutex<FxHashMap<PathBuf, Arc<Parser>>>,
    storage: Storage,
}

impl Index {
    /// Reads and writes nothing until it is asked for something.
    pub fn new(root: Arc<Root>, options: Options) -> Self {
        let activity = Arc::<Activity>::default();
        let parser = Parser::new(root.clone(), &options, activity.clone());
        let mut patterns = options.patterns;
        let inner_data_dir = options.data_dir.as_ref().and_then(|folder| root.relative(folder.to_str()?).ok());
        patterns.ignore.extend(inner_data_dir.filter(|folder| !folder.is_root()).map(|folder| format!("/{folder}/")));
        let walker = Walker::new(root.clone(), patterns);
        let storage = Storage::new(&root, options.data_dir.as_deref(), parser.fingerprint());
        let parser = Arc::new(parser.noting_crashes_in(storage.clone()));
        let scanner =
            Scanner::new(root.clone(), walker, parser.attributes.clone(), options.most_files, activity.clone());
        let engine =
            Engine::new(root.clone(), parser.clone(), scanner, storage.clone(), activity.clone(), options.watch);
        Self {
            root,
            engine: Arc::new(engine.into()),
            jobs: OnceLock::new(),
            activity,
            parser,
            neighbours: Mutex::default(),
            storage,
        }
    }

    /// Starts loading or building in the background, ahead of the first call.
    pub fn warm(&self) {
        self.submit(Engine::refresh);
    }

    /// The project as it is now.
    pub fn view(&self, wait: &Wait<'_>) -> Result<View> {
        match self.engine.try_lock().ok().and_then(|mut engine| engine.view_if_current()) {
            Some(view) => Ok(view),
            None => self.run_for_view(wait, Engine::refresh),
        }
    }

    /// Runs `read` on the current view. If it meets damage, the index is rebuilt and it runs again.
    pub fn read<T>(&self, wait: &Wait<'_>, mut read: impl FnMut(&View) -> T) -> Result<T> {
        let view = self.view(wait)?;
        Damaged::catch(|| read(&view)).or_else(|Damaged| {
            let view = self.view(wait)?;
            Ok(Damaged::catch(|| read(&view))?)
        })
    }

    /// Compares every file's stamp with the index, whatever the watcher says.
    pub fn rescan(&self, wait: &Wait<'_>) -> Result<View> {
        self.run_for_view(wait, |engine| {
            engine.distrust_all();
            engine.refresh()
        })
    }

    /// Does `stage` of the build again, and those after it.
    pub fn rebuild(&self, stage: Stage, wait: &Wait<'_>) -> Result<View> {
        self.run_for_view(wait, move |engine| engine.redo(stage))
    }

    /// Checks the stored files, and changes nothing.
    pub fn validate(&self) -> Validation {
        self.storage.validate()
    }

    /// Redoes no more than the damage calls for, and gives the damage that it found.
    pub fn repair(&self, wait: &Wait<'_>) -> Result<Validation> {
        self.run(wait, Engine::repair)
    }

    /// Removes the stored files, and gives them. The next view is built from nothing.
    pub fn delete(&self, wait: &Wait<'_>) -> Result<Vec<Stored>> {
        self.run(wait, Engine::delete)
    }

    /// Has these texts, and no others, stand in for their files in this process. Each lasts until its file changes.
    pub fn set_buffers(&self, buffers: Vec<(RepoPath, Arc<str>)>, wait: &Wait<'_>) -> Result<View> {
        let sources = buffers.into_iter().map(|(path, text)| (path, Some(text))).collect();
        self.run_for_view(wait, |engine| engine.set_buffers(sources))
    }

    /// What `view` would be if these files held these texts or, given none, were absent: another revision, say.
    ///
    /// Each path may be given once. The index itself is not changed.
    pub fn with_sources(&self, view: &View, sources: &[(RepoPath, Option<Arc<str>>)]) -> Result<View> {
        update::lay_over(view, sources, &self.parsers(view.roots()), &Activity::default())
    }

    /// One view of `roots`, from a view of each. The first is this index's, which is not changed. The rest are among `others`.
    pub fn join(
        &self,
        roots: &rutter_model::roots::Roots,
        views: &[View],
        others: &[&Self],
        earlier: Option<&crate::Joined>,
    ) -> Result<crate::Joined> {
        lock(&self.neighbours).extend(others.iter().map(|index| (index.root.path().into(), index.parser.clone())));
        crate::join::join(roots, views, &self.parsers(roots), earlier, self.storage.identity)
    }

    /// Its own, and then that of each other root.
    fn parsers(&self, roots: &rutter_model::roots::Roots) -> Vec<Arc<Parser>> {
        let neighbours = lock(&self.neighbours);
        let others = roots.members.iter().skip(1).map_while(|root| neighbours.get(Path::new(&root.place)));
        [&self.parser].into_iter().chain(others).cloned().collect()
    }

    /// The libraries that are installed for `view`, for one piece of work. None if it has met no sign of any.
    pub fn libraries<'a>(&'a self, view: &'a View) -> Option<Libraries<'a>> {
        rutter_libraries::has_signs(view.consulted()).then(|| libraries::for_answers(view, &self.parser))
    }

    /// Lays a compiler's SCIP index over this one, for the files that have not changed since it was written.
    pub fn import_scip(&self, path: &Path, wait: &Wait<'_>) -> Result<ScipReport> {
        let (scip, root) = (ScipIndex::read(path)?, self.root.clone());
        self.run(wait, move |engine| engine.amend(|view| scip.lay_over(view, &root)))
    }

    /// Writes what `view` holds of these files to one compressed file, which another checkout can import.
    pub fn export(&self, view: &View, files: &[FileId], path: &Path) -> Result<()> {
        team::write(view, files, path, self.storage.identity)
    }

    /// Builds the index with the facts in an exported file, for each file whose text is the same here.
    pub fn import(&self, path: &Path, wait: &Wait<'_>) -> Result<View> {
        let exported = team::read(path, self.storage.identity)?;
        self.run_for_view(wait, |engine| engine.import(exported))
    }

    /// Whether some facts may come from [`Index::import`], and not from this machine's own reading.
    pub fn is_imported(&self) -> bool {
        self.storage.is_imported()
    }

    pub fn status(&self) -> Status {
        self.activity.status()
    }

    pub fn stored_files(&self) -> Vec<Stored> {
        self.storage.files()
    }

    /// The files of a project that this process has not opened. Nothing is made or changed.
    pub fn stored_for(root: &Root, data_dir: Option<&Path>) -> Vec<Stored> {
        storage::files_in(Places::new(root, data_dir).cache_path().as_deref())
    }

    /// Saves the latest edits, and abandons a build. Dropping does the same.
    pub fn close(&self) {
        if !self.activity.closing.swap(true, Ordering::Relaxed) && self.jobs.get().is_some() {
            let saved = self.submit(|engine| {
                engine.save();
                Ok(())
            });
            let _ = saved.recv_timeout(CLOSE_WITHIN);
        }
    }

    fn run_for_view(
        &self,
        wait: &Wait<'_>,
        job: impl FnOnce(&mut Engine) -> Result<View> + Send + 'static,
    ) -> Result<View> {
        match self.run(wait, job) {
            Err(IndexError::Busy) => self.what_is_ready(),
            answer => answer,
        }
    }

    fn what_is_ready(&self) -> Result<View> {
        let (drafts, latest) = (self.drafts(), lock(&self.activity.latest).clone());
        match (drafts, latest) {
            (Some(drafts), _) => drafts.best(),
            (None, Some(latest)) => Ok(latest.outdated()),
            (None, None) => Ok(SnapshotWriter::new(None, build::postings).draft()?),
        }
    }

    fn drafts(&self) -> Option<Arc<Drafts>> {
        lock(&self.activity.drafts).clone()
    }

    fn run<T: Send + 'static>(
        &self,
        wait: &Wait<'_>,
        job: impl FnOnce(&mut Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let deadline = wait.timeout.map(|timeout| Instant::now() + timeout);
        let answer = self.submit(job);
        loop {
            let left = deadline.map_or(TICK, |deadline| deadline.saturating_duration_since(Instant::now()));
            match answer.recv_timeout(left.min(TICK)) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => return Err(IndexError::Panicked),
                Err(RecvTimeoutError::Timeout) if (wait.cancelled)() => return Err(IndexError::Cancelled),
                Err(RecvTimeoutError::Timeout) if left < TICK => return Err(IndexError::Busy),
                Err(RecvTimeoutError::Timeout) => self.status().progress.into_iter().for_each(wait.progress),
            }
            if let Some(Err(error)) = deadline.and_then(|_| self.drafts()).map(|drafts| drafts.renew()) {
                log::warn!("no draft of the index was made: {error}");
            }
        }
    }

    fn submit<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Engine) -> Result<T> + Send + 'static,
    ) -> Receiver<Result<T>> {
        let (reply, answer) = mpsc::channel();
        let activity = self.activity.clone();
        let job: Job = Box::new(move |engine| {
            let mut engine = lock(engine);
            let result = panic::catch_unwind(AssertUnwindSafe(|| job(&mut engine))).unwrap_or_else(|payload| {
                Err(if payload.is::<Damaged>() { Damaged.into() } else { IndexError::Panicked })
            });
            if result.is_err() {
                engine.distrust_all();
            }
            activity.end();
            drop(engine);
            // The caller may have stopped waiting.
            let _ = reply.send(result);
        });
        // If there is no thread, the job is dropped, and the caller hears of it through `answer`.
        let _ = self.jobs.get_or_init(|| spawn_worker(self.engine.clone())).send(job);
        answer
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        self.close();
    }
}

fn spawn_worker(engine: Arc<Mutex<Engine>>) -> Sender<Job> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let work = move || {
        loop {
            // With nothing to save, it sleeps with no timer at all.
            let has_unsaved_edits = lock(&engine).has_unsaved_edits();
            match if has_unsaved_edits { jobs.recv_timeout(SAVE_AFTER) } else { jobs.recv().map_err(Into::into) } {
                Ok(job) => job(&engine),
                Err(RecvTimeoutError::Timeout) => lock(&engine).save(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    };
    if let Err(error) = std::thread::Builder::new().name("index".into()).stack_size(build::STACK_SIZE).spawn(work) {
        log::error!("the indexing thread cannot start: {error}");
    }
    sender
}
