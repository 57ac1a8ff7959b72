//! What a handler is given.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rutter_graph::{FileKind, Stopped, View};
use rutter_index::Wait;
use rutter_model::FileId;
use rutter_repo::{Reason, RepoPath};

use super::health::Envelope;
use super::page::Cursor;
use super::watch::{Waiter, Watch};
use super::{Error, Project, Result, Workspace, lock};
use crate::guard::masking;
use crate::text::{Budget, Source, Text};

/// Whoever waits for a call. `()` never cancels and hears nothing.
pub trait Caller: Sync {
    /// Who it is, for the audit log.
    fn name(&self) -> String {
        "unknown".into()
    }

    fn waiter(&self) -> Option<Arc<dyn Waiter>> {
        None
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
    watch: Arc<Watch>,
}

impl<'a> Call<'a> {
    /// It has no time limit.
    pub(crate) fn new(workspace: &'a Workspace, project: &'a Project, caller: &'a dyn Caller) -> Self {
        Self::under(workspace.watch(caller, None), workspace, project, caller)
    }

    pub(super) fn under(
        watch: Arc<Watch>,
        workspace: &'a Workspace,
        project: &'a Project,
        caller: &'a dyn Caller,
    ) -> Self {
        let envelope = Mutex::new(Envelope::new(project.name()));
        Self { workspace, project, caller, token_budget: usize::MAX, cursor: Cursor::default(), envelope, watch }
    }

    pub(super) fn with_page(self, token_budget: usize, cursor: Cursor) -> Self {
        Self { token_budget, cursor, ..self }
    }

    /// The same caller's question to another root.
    pub(crate) fn on<'b>(&self, project: &'b Project) -> Call<'b>
    where
        'a: 'b,
    {
        Call::under(self.watch.clone(), self.workspace, project, self.caller)
    }

    pub(crate) fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    pub(crate) fn project(&self) -> &'a Project {
        self.project
    }

    /// Whether nobody waits for the work any more, or its time is up.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.watch.check().is_err()
    }

    pub(crate) fn client(&self) -> Option<&'a str> {
        self.caller.client()
    }

    /// For the moment before a write, and for a long loop that reads no view. One that does is stopped by the view.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        self.watch.check()
    }

    /// For a call that waits for work in the background.
    pub(crate) fn progress(&self, progress: Progress<'_>) {
        self.caller.progress(progress);
    }

    /// Gives `reader` a view that holds every write made before this call.
    ///
    /// If the stored index proves damaged, it is rebuilt and `reader` runs again. Once the call is cancelled or its
    /// time is up, the next read of the view ends `reader`, on whichever thread: a transaction is rolled back then.
    pub(crate) fn read<T>(&self, reader: impl FnMut(&View) -> Result<T>) -> Result<T> {
        self.read_within(Duration::MAX, reader)
    }

    /// As [`Call::read`], but a server waits no longer than `patience` for an unfinished index.
    pub(crate) fn read_within<T>(&self, patience: Duration, mut reader: impl FnMut(&View) -> Result<T>) -> Result<T> {
        let index = self.project.index()?;
        let result = self.waiting(|wait| {
            index.read(&Wait { timeout: wait.timeout.map(|usual| usual.min(patience)), ..*wait }, |view| {
                let (view, _working) = (view.until(self.watch.stop()), self.watch.count_time(true));
                Stopped::catch(|| {
                    self.rests_on(&view);
                    reader(&view)
                })
            })
        });
        self.check_cancelled()?;
        result?.map_err(|Stopped| Error::cancelled())?
    }

    /// For an answer that is drawn from documents, so that a root with no code is no cause for doubt. Call it first.
    pub(crate) fn needs_no_source(&self) {
        lock(&self.envelope).documents_suffice = true;
    }

    /// Makes the answer say that it is not about these.
    pub(super) fn note_other_roots(&self, others: &[Arc<Project>]) {
        lock(&self.envelope).note_other_roots(others);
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
        let (cancelled, _waiting) = (|| self.is_cancelled(), self.watch.count_time(false));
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
        let path = RepoPath::new(view.path(file)).ok()?;
        // The index lists a link without reading it, and it may lead to a file that is hidden.
        let is_readable = view.kind(file) != FileKind::Skipped || self.project.walker().check(&path).is_ok();
        is_readable.then(|| self.project.text(&path).ok())?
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
