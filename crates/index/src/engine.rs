//! The state of one project's index, and the choice of the least work that makes it current.

use std::sync::Arc;
use std::thread::JoinHandle;

use rutter_graph::{Damaged, Stage, View};
use rutter_repo::Root;

use crate::activity::{Activity, Phase};
use crate::build::{self, Build};
use crate::parse::{Cache, Parser};
use crate::scan::{Drift, Found, Scanner};
use crate::storage::{BuildLock, Loaded, Storage, Stored};
use crate::update::{self, Source};
use crate::watch::Watcher;
use crate::{Result, Validation, libraries, lock};

/// An overlay of more files than this is folded into a new snapshot.
pub(crate) const MAX_OVERLAY_FILES: usize = 256;

/// The overlay is held in memory, so a larger change is streamed into a new snapshot instead.
const MAX_OVERLAY_BYTES: u64 = 32 << 20;

pub(crate) struct Engine {
    root: Arc<Root>,
    parser: Arc<Parser>,
    scanner: Scanner,
    storage: Storage,
    activity: Arc<Activity>,
    /// Whether this process lives on between calls, and so can watch and can work in the background.
    is_server: bool,
    has_started: bool,
    /// The project as it is on disk.
    disk: Option<Loaded>,
    has_unsaved_edits: bool,
    buffers: Buffers,
    compaction: Option<JoinHandle<()>>,
}

/// Texts that stand in for files, in this process alone.
#[derive(Default)]
struct Buffers {
    /// Each with the hash of the file that it hides. A buffer is dropped when that file changes.
    sources: Vec<(Source, Option<u64>)>,
    /// The view with them, and the generation of the view that they were laid over.
    laid: Option<(View, u64)>,
}

fn hash_on_disk(view: &View, source: &Source) -> Option<u64> {
    view.file(source.0.as_str()).map(|file| view.info(file).hash)
}

impl Engine {
    pub(crate) fn new(
        root: Arc<Root>,
        parser: Arc<Parser>,
        scanner: Scanner,
        storage: Storage,
        activity: Arc<Activity>,
        is_server: bool,
    ) -> Self {
        let (disk, buffers, compaction) = Default::default();
        let (has_started, has_unsaved_edits) = (false, false);
        Self {
            root,
            parser,
            scanner,
            storage,
            activity,
            is_server,
            has_started,
            disk,
            has_unsaved_edits,
            buffers,
            compaction,
        }
    }

    /// The view, if it is certain to be current without any work.
    pub(crate) fn view_if_current(&mut self) -> Option<View> {
        let Loaded { view, mapped } = self.disk.as_ref()?;
        let is_sound = !view.is_damaged() && mapped.as_ref().is_none_or(|it| it.is_intact() && !it.has_news());
        if !is_sound || !self.scanner.is_quiet() || !libraries::outdated(view, &self.parser).is_empty() {
            return None;
        }
        match &self.buffers.laid {
            _ if self.buffers.sources.is_empty() => Some(view.clone()),
            Some((laid, over)) if *over == view.generation() => Some(laid.clone()),
            _ => None,
        }
    }

    pub(crate) fn refresh(&mut self) -> Result<View> {
        let mut attempt = || {
            let view = self.catch_up()?;
            self.lay_buffers_over(view)
        };
        // The second attempt finds the view marked as damaged, and builds another.
        Damaged::catch(&mut attempt).or_else(|Damaged| Damaged::catch(attempt))?
    }

    /// Redoes `stage` and those after it, with what the ones before it left.
    pub(crate) fn redo(&mut self, stage: Stage) -> Result<View> {
        self.start();
        let lock = self.storage.lock(&self.activity)?;
        // From the files as they are now, not from the blocks that passed their check earlier.
        let stored = self.storage.load(&self.activity).or_else(|| self.disk.take().filter(|it| it.mapped.is_none()));
        self.forget();
        let copied = match (&stored, stage) {
            (Some(stored), Stage::Tables | Stage::Overlay) => Damaged::catch(|| self.compact(&lock, &stored.view)).ok(),
            _ => None,
        };
        match copied {
            Some(result) => result?,
            None => self.build(&lock, &Cache::of(stored.filter(|_| stage > Stage::Facts).map(|it| it.view)))?,
        }
        drop(lock);
        self.refresh()
    }

    /// The edges are resolved afresh: only what depends on one file's text is taken from `exported`.
    pub(crate) fn import(&mut self, exported: View) -> Result<View> {
        self.start();
        let lock = self.storage.lock(&self.activity)?;
        self.forget();
        self.storage.mark_imported()?;
        self.build(&lock, &Cache::of(Some(exported)))?;
        drop(lock);
        self.refresh()
    }

    /// Mends what validation finds, and gives what it found.
    pub(crate) fn repair(&mut self) -> Result<Validation> {
        let found = self.storage.validate();
        match found.faults.iter().map(|fault| fault.stage).min() {
            // Sound facts are reused, so only the damaged files are parsed again.
            Some(stage) => self.redo(stage.max(Stage::Edges))?,
            None if !found.exists => self.redo(Stage::Edges)?,
            None => self.refresh()?,
        };
        Ok(found)
    }

    pub(crate) fn delete(&mut self) -> Result<Vec<Stored>> {
        let lock = self.storage.lock(&self.activity)?;
        self.forget();
        self.buffers = Buffers::default();
        Ok(self.storage.delete(&lock)?)
    }

    /// Replaces all buffers.
    pub(crate) fn set_buffers(&mut self, sources: Vec<Source>) -> Result<View> {
        self.buffers.sources.clear();
        let view = self.refresh()?;
        let hashes: Vec<_> = sources.iter().map(|source| hash_on_disk(&view, source)).collect();
        self.buffers = Buffers { sources: sources.into_iter().zip(hashes).collect(), laid: None };
        self.refresh()
    }

    /// Replaces the graph by an amended one with the same files, and stores it.
    pub(crate) fn amend<T>(&mut self, amend: impl FnOnce(&View) -> (View, T)) -> Result<T> {
        self.refresh()?;
        let (view, result) = amend(&self.catch_up()?);
        self.compact(&self.storage.lock(&self.activity)?, &view)?;
        Ok(result)
    }

    /// Drops what is held, so that the next refresh starts from the stored files.
    pub(crate) fn forget(&mut self) {
        (self.disk, self.has_unsaved_edits) = (None, false);
        self.scanner.distrust_all();
    }

    /// After work that stopped half way, the changes that it had taken on must be found again.
    pub(crate) fn distrust_all(&mut self) {
        self.scanner.distrust_all();
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.has_unsaved_edits
    }

    /// Stores the edits, so that the next process need not parse them. Losing them would cost only time.
    pub(crate) fn save(&mut self) {
        let is_needed = std::mem::take(&mut self.has_unsaved_edits);
        let Some(Loaded { view, mapped: Some(mapped) }) = self.disk.as_ref().filter(|_| is_needed) else { return };
        if mapped.is_published()
            && let Err(error) = self.storage.save_overlay(view)
        {
            log::warn!("the latest edits to the index were not saved: {error}");
        }
        // A snapshot that was deleted from under this process is put back, too.
        let is_due = view.overlay_len() > MAX_OVERLAY_FILES || self.storage.files().is_empty();
        let is_free = self.compaction.as_ref().is_none_or(JoinHandle::is_finished);
        if is_due && is_free && mapped.is_intact() && self.activity.check_open().is_ok() {
            self.compaction = compact_in_background(self.storage.clone(), view.clone());
        }
    }

    fn start(&mut self) {
        if !std::mem::replace(&mut self.has_started, true) && self.is_server {
            self.scanner.watch(Watcher::new(self.root.clone(), self.storage.folder().as_deref()));
        }
    }

    fn catch_up(&mut self) -> Result<View> {
        self.start();
        self.activity.begin(Phase::Scanning, 0);
        self.follow_storage();
        if !self.update_overlay(false)? {
            let lock = self.storage.lock(&self.activity)?;
            // The process that held the lock has probably done the work.
            let has_news = self.follow_storage();
            if !(has_news && self.update_overlay(true)?) {
                let previous = self.disk.take().map(|disk| disk.view);
                if previous.as_ref().is_some_and(View::is_damaged) {
                    self.activity.note_damage("snapshot: its content does not match its checksums".to_owned());
                }
                let previous = previous.or_else(|| self.storage.of_another_worktree(&self.root));
                self.build(&lock, &Cache::of(previous))?;
                // A build takes long enough for files to change under it.
                if self.is_server {
                    self.update_overlay(true)?;
                }
            }
        }
        Ok(self.disk.as_ref().expect("it was either updated or built").view.clone())
    }

    /// Takes up the stored snapshot if there is none in hand, or if another has been published. True if it did.
    fn follow_storage(&mut self) -> bool {
        match self.disk.as_mut().map(|disk| &mut disk.mapped) {
            Some(Some(mapped)) if !mapped.is_intact() => self.forget(),
            Some(Some(mapped)) if mapped.has_news() => mapped.note_published(),
            Some(_) => return false,
            None => {}
        }
        let Some(loaded) = self.storage.load(&self.activity) else { return false };
        let compared = self
            .disk
            .as_ref()
            .and_then(|old| Damaged::catch(|| self.scanner.distrust_differences(&old.view, &loaded.view)).ok());
        if compared.is_none() {
            self.scanner.distrust_all();
        }
        (self.disk, self.has_unsaved_edits) = (Some(loaded), false);
        true
    }

    /// Lays the changes on disk over the view. False if it takes a build instead.
    fn update_overlay(&mut self, holds_lock: bool) -> Result<bool> {
        let Some(disk) = self.disk.as_mut().filter(|disk| !disk.view.is_damaged()) else { return Ok(false) };
        *lock(&self.activity.latest) = Some(disk.view.clone());
        let drift = self.scanner.drift(&disk.view);
        if is_too_large(&drift, &disk.view) {
            self.scanner.distrust_all();
            return Ok(false);
        }
        let edited = update::catch_up(&disk.view, &drift, &self.parser, &self.activity)?;
        let reinstalled =
            update::follow_libraries(edited.as_ref().unwrap_or(&disk.view), &self.parser, &self.activity)?;
        let Some(view) = reinstalled.or(edited) else { return Ok(true) };
        (disk.view, self.has_unsaved_edits) = (view.clone(), true);
        let has_background = self.is_server && disk.mapped.is_some();
        // Here the caller waits for it, and the larger the project, the longer: so it must be rarer.
        if view.overlay_len() > MAX_OVERLAY_FILES.max(view.file_bound() / 32)
            && !has_background
            && !holds_lock
            && let Some(lock) = self.storage.try_lock()
        {
            self.compact(&lock, &view)?;
        }
        Ok(true)
    }

    fn build(&mut self, lock: &BuildLock, cache: &Cache) -> Result<()> {
        self.activity.begin(Phase::Scanning, 0);
        let files = self.scanner.everything()?;
        let build = Build { parser: &self.parser, files: &files, cache, activity: &self.activity };
        let built = self.storage.keep(lock, |file| build.write(file, self.storage.identity))?;
        (self.disk, self.has_unsaved_edits) = (Some(built), false);
        if cache.is_empty() {
            self.storage.clear_imported();
        }
        Ok(())
    }

    fn compact(&mut self, lock: &BuildLock, view: &View) -> Result<()> {
        self.activity.begin(Phase::Writing, 0);
        let compacted = self.storage.keep(lock, |file| build::compact(view, file, self.storage.identity))?;
        (self.disk, self.has_unsaved_edits) = (Some(compacted), false);
        Ok(())
    }

    fn lay_buffers_over(&mut self, view: View) -> Result<View> {
        let Buffers { sources, laid } = &mut self.buffers;
        sources.retain(|(source, hidden)| hash_on_disk(&view, source) == *hidden);
        if sources.is_empty() {
            *laid = None;
            return Ok(view);
        }
        if let Some((laid, _)) = laid.as_ref().filter(|(_, over)| *over == view.generation()) {
            return Ok(laid.clone());
        }
        let sources: Vec<Source> = sources.iter().map(|(source, _)| source.clone()).collect();
        let buffered = update::lay_over(&view, &sources, std::slice::from_ref(&self.parser), &self.activity)?;
        Ok(laid.insert((buffered, view.generation())).0.clone())
    }
}

fn is_too_large(drift: &Drift, view: &View) -> bool {
    let files = drift.suspects.len() + drift.gone.len();
    let is_read = |size: &u64| *size <= rutter_repo::MAX_FILE_BYTES;
    files > MAX_OVERLAY_FILES.max(view.file_bound() / 3)
        || drift.suspects.iter().map(Found::size).filter(is_read).sum::<u64>() > MAX_OVERLAY_BYTES
}

/// The engine takes the result up as it would another process's, so calls need not wait for it.
fn compact_in_background(storage: Storage, view: View) -> Option<JoinHandle<()>> {
    let work = move || {
        let Some(lock) = storage.try_lock() else { return };
        let published = Damaged::catch(|| storage.publish(&lock, |file| build::compact(&view, file, storage.identity)));
        if let Ok(Err(error)) = published {
            log::warn!("the index was not compacted: {error}");
        }
    };
    std::thread::Builder::new().name("compaction".into()).spawn(work).ok()
}
