//! What a handler is given.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rutter_graph::View;
use rutter_index::Wait;
use rutter_model::FileId;
use rutter_repo::{Reason, RepoPath};

use super::health::Envelope;
use super::page::Cursor;
use super::{Error, Project, Result, Workspace, lock};
use crate::guard::masking;
use crate::text::{Budget, Source, Text};

/// Whoever waits for a call. `()` never cancels and hears nothing.
pub trait Caller: Sync {
    /// Who it is, for the audit log.
    fn name(&self) -> String {
        "unknown".into()
    }

    fn is_cancelled(&self) -> bool {
        false
    }

    fn progress(&self, _progress: Progress<'_>) {}

    /// Which of a server's several clients this is. Each has a working memory of its own.
    fn client(&self) -> Option<&str> {
        None
    }
}

impl Caller for () {}

#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// What is being done, such as "parsing". The counts start again with each stage.
    pub stage: &'a str,
    pub done: u64,
    /// Zero while it is unknown.
    pub total: u64,
}

/// One call of one tool on one project.
pub(crate) struct Call<'a> {
    workspace: &'a Workspace,
    project: &'a Project,
    caller: &'a dyn Caller,
    token_budget: usize,
    pub(super) cursor: Cursor,
    envelope: Mutex<Envelope>,
    clock: Option<Clock>,
}

/// The time limit of a query. Waiting for the index or for vectors does not count.
struct Clock {
    limit: Duration,
    made: Instant,
    /// When the last wait ended, in microseconds since it was made.
    waited: AtomicU64,
}

impl<'a> Call<'a> {
    pub(crate) fn new(workspace: &'a Workspace, project: &'a Project, caller: &'a dyn Caller) -> Self {
        let envelope = Mutex::new(Envelope::new(project.name()));
        Self { workspace, project, caller, token_budget: usize::MAX, cursor: Cursor::default(), envelope, clock: None }
    }

    pub(super) fn with_limits(self, token_budget: usize, cursor: Cursor, time: Option<Duration>) -> Self {
        let clock = time.map(|limit| Clock { limit, made: Instant::now(), waited: AtomicU64::new(0) });
        Self { token_budget, cursor, clock, ..self }
    }

    /// The same caller's question to another root.
    pub(crate) fn on<'b>(&self, project: &'b Project) -> Call<'b>
    where
        'a: 'b,
    {
        Call::new(self.workspace, project, self.caller)
    }

    pub(crate) fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    pub(crate) fn project(&self) -> &'a Project {
        self.project
    }

    /// Whether the work should stop: nobody waits for it any more, or its time is up.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.is_abandoned() || self.exceeded_limit().is_some()
    }

    fn is_abandoned(&self) -> bool {
        self.caller.is_cancelled() || self.workspace.is_closed()
    }

    pub(crate) fn client(&self) -> Option<&'a str> {
        self.caller.client()
    }

    fn exceeded_limit(&self) -> Option<Duration> {
        let Clock { limit, made, waited } = self.clock.as_ref()?;
        let worked = made.elapsed().saturating_sub(Duration::from_micros(waited.load(Ordering::Relaxed)));
        (worked > *limit).then_some(*limit)
    }

    fn restart_clock(&self) {
        if let Some(clock) = &self.clock {
            clock.waited.store(clock.made.elapsed().as_micros() as u64, Ordering::Relaxed);
        }
    }

    /// For long loops.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        match self.exceeded_limit() {
            _ if self.is_abandoned() => Err(Error::cancelled()),
            Some(limit) => Err(Error::failed(format!(
                "stopped at the time limit of {limit:?} a query (`limits.query_seconds`); narrow the question"
            ))),
            None => Ok(()),
        }
    }

    /// For a call that waits for work in the background.
    pub(crate) fn progress(&self, progress: Progress<'_>) {
        self.restart_clock();
        self.caller.progress(progress);
    }

    /// Gives `reader` a view that holds every write made before this call.
    ///
    /// If the stored index proves damaged, it is rebuilt and `reader` runs again.
    pub(crate) fn read<T>(&self, reader: impl FnMut(&View) -> Result<T>) -> Result<T> {
        self.read_within(Duration::MAX, reader)
    }

    /// As [`Call::read`], but a server waits no longer than `patience` for an unfinished index.
    pub(crate) fn read_within<T>(&self, patience: Duration, mut reader: impl FnMut(&View) -> Result<T>) -> Result<T> {
        let index = self.project.index()?;
        let result = self.waiting(|wait| {
            index.read(&Wait { timeout: wait.timeout.map(|usual| usual.min(patience)), ..*wait }, |view| {
                self.restart_clock();
                self.rests_on(view);
                reader(view)
            })
        });
        self.check_cancelled()?;
        result?
    }

    /// For an answer that is drawn from documents, so that a root with no code is no cause for doubt. Call it first.
    pub(crate) fn needs_no_source(&self) {
        lock(&self.envelope).documents_suffice = true;
    }

    /// Makes the answer say whether `view` is complete, and why it has no source if it has none.
    pub(crate) fn rests_on(&self, view: &View) {
        lock(&self.envelope).note_view(self.project, view);
    }

    /// Gives `work` the terms on which this call waits for the index.
    pub(crate) fn waiting<T>(&self, work: impl FnOnce(&Wait<'_>) -> T) -> T {
        let progress = |at: rutter_index::Progress| {
            self.progress(Progress { stage: at.phase.as_str(), done: at.done, total: at.total });
        };
        let cancelled = || self.is_abandoned();
        work(&Wait { timeout: self.workspace.options().patience, cancelled: &cancelled, progress: &progress })
    }

    /// A file's text, if it can still be read. All source that an answer quotes comes from here.
    pub(crate) fn source(&self, view: &View, file: FileId) -> Option<Source> {
        self.text(view, file).map(|text| Source::new(masking::quotable(self, view.path(file), text)))
    }

    /// The same text without its table of lines, to search and not to quote.
    pub(crate) fn text(&self, view: &View, file: FileId) -> Option<String> {
        if let Some(buffer) = view.buffer(file) {
            return Some(buffer.to_string());
        }
        self.project.text(&RepoPath::new(view.path(file)).ok()?).ok()
    }

    /// Makes the answer say so if one of these files, on which it rests, failed to parse.
    pub(crate) fn check_health(&self, view: &View, files: impl IntoIterator<Item = FileId>) {
        lock(&self.envelope).note_gaps(view, files);
    }

    /// The error for a path that exists but that a rule keeps out of the index.
    pub(crate) fn not_indexed(&self, path: &RepoPath) -> Option<Error> {
        let skipped = self.project.walker().check(path).err()?;
        let next = match skipped.reason {
            Reason::Missing | Reason::Special => return None,
            Reason::Ignored(_) | Reason::Cache(_) => "; to index it, add it to `index.include` in rutter.toml",
            _ => "",
        };
        Some(Error::failed(format!("{path} is not indexed: {} is {}{next}", skipped.path, skipped.reason)))
    }

    pub(super) fn token_budget(&self) -> usize {
        self.token_budget
    }

    /// The tokens left for the tool's own text. Take it after [`Call::check_health`].
    pub(crate) fn budget(&self) -> Budget {
        let mut budget = Budget::new(self.token_budget);
        budget.spend(|text| self.render_envelope(text));
        budget
    }

    fn render_envelope(&self, text: &mut Text) {
        lock(&self.envelope).render(text);
    }

    pub(super) fn envelope(&self) -> Envelope {
        lock(&self.envelope).clone()
    }

    /// A failure may be due to the state of the index, and then must say so.
    pub(super) fn explain(&self, error: Error) -> Error {
        self.envelope().warnings().fold(error, |error, warning| error.with_line(&warning))
    }
}
