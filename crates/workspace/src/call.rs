//! What a handler is given.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rutter_graph::{FileKind, Stopped, View};
use rutter_index::Wait;
use rutter_model::FileId;
use rutter_repo::{Decoded, Reason, RepoPath, lock};
use xxhash_rust::xxh3::xxh3_64;

use crate::encodings::Guesses;
use crate::guard::masking;
use crate::health::Envelope;
use crate::outdated::{self, MOST_ATTEMPTS, Outdated};
use crate::page::Cursor;
use crate::text::{Budget, Source, Text};
use crate::watchdog::{Waiter, Watchdog};
use crate::{Error, Project, Result, Workspace};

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
pub struct Call<'a> {
    workspace: &'a Workspace,
    project: &'a Project,
    caller: &'a dyn Caller,
    token_budget: usize,
    pub(crate) cursor: Cursor,
    pub(crate) is_one_of_several: bool,
    envelope: Mutex<Envelope>,
    guesses: Mutex<Guesses>,
    watch: Arc<Watchdog>,
    /// The files, of any root, that changed while the call read them.
    outdated: Arc<Mutex<Vec<Outdated>>>,
    /// Where it last found the project's database, since that takes a search for the repository.
    pub(crate) database_seen_at: Arc<Mutex<Option<PathBuf>>>,
}

impl<'a> Call<'a> {
    /// It has no time limit.
    pub fn new(workspace: &'a Workspace, project: &'a Project, caller: &'a dyn Caller) -> Self {
        Self::under(workspace.watch(caller, None), workspace, project, caller)
    }

    pub(crate) fn under(
        watch: Arc<Watchdog>,
        workspace: &'a Workspace,
        project: &'a Project,
        caller: &'a dyn Caller,
    ) -> Self {
        let envelope = Mutex::new(Envelope::new(project.name()));
        Self {
            workspace,
            project,
            caller,
            token_budget: usize::MAX,
            cursor: Cursor::default(),
            is_one_of_several: false,
            envelope,
            guesses: Mutex::default(),
            watch,
            outdated: Arc::default(),
            database_seen_at: Arc::default(),
        }
    }

    pub(crate) fn with_page(self, token_budget: usize, cursor: Cursor) -> Self {
        Self { token_budget, cursor, ..self }
    }

    /// The same caller's question to another root.
    pub fn on<'b>(&self, project: &'b Project) -> Call<'b>
    where
        'a: 'b,
    {
        Call {
            outdated: self.outdated.clone(),
            database_seen_at: if std::ptr::eq(project, self.project) {
                self.database_seen_at.clone()
            } else {
                Arc::default()
            },
            ..Call::under(self.watch.clone(), self.workspace, project, self.caller)
        }
    }

    pub fn workspace(&self) -> &'a Workspace {
        self.workspace
    }

    pub fn project(&self) -> &'a Project {
        self.project
    }

    /// Whether the other roots are asked the same, and so answer for themselves.
    pub fn is_one_of_several(&self) -> bool {
        self.is_one_of_several
    }

    /// Whether nobody waits for the work any more, or its time is up.
    pub fn is_cancelled(&self) -> bool {
        self.watch.check().is_err()
    }

    pub fn client(&self) -> Option<&'a str> {
        self.caller.client()
    }

    /// For the moment before a write, and for a long loop that reads no view. One that does is stopped by the view.
    pub fn check_cancelled(&self) -> Result<()> {
        self.watch.check()
    }

    /// For a call that waits for work in the background.
    pub fn progress(&self, progress: Progress<'_>) {
        self.caller.progress(progress);
    }

    /// Gives `reader` a view that holds every write made before this call.
    ///
    /// `reader` runs again if the stored index proves damaged, or if a file changes before its text is read. Once
    /// the call is cancelled or its time is up, the next read of the view ends `reader`, on whichever thread: a
    /// transaction is rolled back then.
    pub fn read<T>(&self, reader: impl FnMut(&View) -> Result<T>) -> Result<T> {
        self.read_within(Duration::MAX, reader)
    }

    /// As [`Call::read`], but a server waits no longer than `timeout` for an unfinished index.
    pub fn read_within<T>(&self, timeout: Duration, mut reader: impl FnMut(&View) -> Result<T>) -> Result<T> {
        let envelope = self.envelope();
        loop {
            let outdated = match Outdated::catch(|| self.read_once(timeout, &mut reader)) {
                Ok(result) => return result,
                Err(outdated) => outdated,
            };
            *lock(&self.envelope) = envelope.clone();
            let mut known = lock(&self.outdated);
            if known.len() + 1 >= MOST_ATTEMPTS {
                return Err(outdated.error());
            }
            known.push(outdated);
        }
    }

    fn read_once<T>(&self, timeout: Duration, reader: &mut impl FnMut(&View) -> Result<T>) -> Result<T> {
        let (index, outdated) = (self.project.index()?, lock(&self.outdated).clone());
        let result = self.waiting(|wait| {
            let wait = Wait { timeout: wait.timeout.map(|usual| usual.min(timeout)), ..*wait };
            index.read(&wait, |view| {
                let view = outdated::pin(self.project, view, &outdated, &wait)?;
                let (view, _working) = (view.until(self.watch.stop()), self.watch.count_time(true));
                let read = Stopped::catch(|| {
                    self.rests_on(&view);
                    reader(&view)
                });
                read.unwrap_or_else(|Stopped| Err(Error::cancelled()))
            })
        });
        self.check_cancelled()?;
        result?
    }

    /// For an answer that is drawn from documents, so that a root with no code is no cause for doubt. Call it first.
    pub fn needs_no_source(&self) {
        lock(&self.envelope).documents_suffice = true;
    }

    /// Makes the answer say that it is not about these.
    pub(crate) fn note_other_roots(&self, others: &[Arc<Project>]) {
        lock(&self.envelope).note_other_roots(others);
    }

    /// Makes the answer start with this.
    pub fn note(&self, notice: String) {
        lock(&self.envelope).note(notice);
    }

    /// Makes the answer say whether `view` is complete, and why it has no source if it has none.
    pub fn rests_on(&self, view: &View) {
        lock(&self.envelope).note_view(self.project, view);
    }

    /// Gives `work` the terms on which this call waits for the index.
    pub fn waiting<T>(&self, work: impl FnOnce(&Wait<'_>) -> T) -> T {
        let progress = |at: rutter_index::Progress| {
            self.progress(Progress { stage: at.phase.as_str(), done: at.done, total: at.total });
        };
        let (cancelled, _waiting) = (|| self.is_cancelled(), self.watch.count_time(false));
        work(&Wait { timeout: self.workspace.options().index_timeout, cancelled: &cancelled, progress: &progress })
    }

    /// The text that `view` knows a file by, if it has any. All source that an answer quotes comes from here.
    pub fn source(&self, view: &View, file: FileId) -> Option<Source> {
        self.text(view, file).map(|text| Source::new(masking::quotable(self, view.path(file), text)))
    }

    /// The same text without its table of lines, to search and not to quote.
    pub fn text(&self, view: &View, file: FileId) -> Option<String> {
        if let Some(buffer) = view.buffer(file) {
            return Some(buffer.to_string());
        }
        self.in_root_of(view, file, |call, path| call.text_at(view, file, path))
    }

    fn text_at(&self, view: &View, file: FileId, path: RepoPath) -> Option<String> {
        if view.kind(file) == FileKind::Skipped {
            // It has no facts to fit. The index lists a link without reading it, and that may lead to a hidden file.
            return self.project.walker().check(&path).ok().and_then(|_| self.text_on_disk(&path).ok());
        }
        let hash = view.info(file).hash;
        let text = self.text_on_disk(&path).ok().filter(|text| xxh3_64(text.as_bytes()) == hash);
        // An unfinished index may be far behind the disk, and its answers say that they lack things.
        if text.is_none() && view.is_complete() {
            Outdated::raise(self.project, path, hash);
        }
        text
    }

    /// As [`Call::text`], and also that of a file in a known language which is too large for the index.
    pub fn searched_text(&self, view: &View, file: FileId) -> Option<String> {
        const MOST_BYTES: u64 = 64 << 20;
        let too_large = |call: &Call<'_>, path: RepoPath| {
            call.project.language(path.as_str(), "")?;
            call.project.walker().check(&path).ok()?;
            call.decode(&path, call.project.root().read_up_to(&path, MOST_BYTES).ok()?.0).ok()
        };
        let is_skipped = view.kind(file) == FileKind::Skipped;
        self.text(view, file).or_else(|| is_skipped.then(|| self.in_root_of(view, file, too_large))?)
    }

    /// A file's text as it is now, whatever the index has.
    pub fn text_on_disk(&self, path: &RepoPath) -> Result<String, Reason> {
        self.decode(path, self.project.root().read_bytes(path)?.0)
    }

    /// The text of some version of a file. If the answer names the file, it also names an encoding that was guessed.
    pub fn decode(&self, path: &RepoPath, bytes: Vec<u8>) -> Result<String, Reason> {
        let decoded = Decoded::new(bytes)?;
        if let Some(encoding) = decoded.guessed_encoding() {
            lock(&self.guesses).note(path.as_str(), encoding);
        }
        Ok(decoded.text)
    }

    /// What a finished `answer` must add about the encodings of its files.
    pub fn encoding_notice(&self, answer: &str) -> Option<String> {
        lock(&self.guesses).notice(self.project.root(), answer)
    }

    /// Makes the answer say so if one of these files, on which it rests, failed to parse.
    pub fn check_health(&self, view: &View, files: impl IntoIterator<Item = FileId>) {
        let mut files = Vec::from_iter(files);
        files.dedup();
        for &file in &files {
            let path = view.path(file);
            lock(&self.guesses).note_unread(path);
        }
        lock(&self.envelope).note_gaps(view, files);
    }

    /// The error for a path that exists but that a rule keeps out of the index.
    pub fn not_indexed(&self, path: &RepoPath) -> Option<Error> {
        let skipped = self.project.walker().check(path).err()?;
        let next = match skipped.reason {
            Reason::Missing | Reason::Special => return None,
            Reason::Ignored(_) | Reason::Cache(_) => "; to index it, add it to `index.include` in rutter.toml",
            _ => "",
        };
        Some(Error::failed(format!("{path} is not indexed: {} is {}{next}", skipped.path, skipped.reason)))
    }

    pub(crate) fn token_budget(&self) -> usize {
        self.token_budget
    }

    /// The tokens left for the tool's own text. Take it after [`Call::check_health`].
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::new(self.token_budget);
        budget.spend(|text| self.render_envelope(text));
        budget
    }

    fn render_envelope(&self, text: &mut Text) {
        lock(&self.envelope).render(text);
    }

    pub(crate) fn envelope(&self) -> Envelope {
        lock(&self.envelope).clone()
    }

    /// A failure may be due to the state of the index, and then must say so.
    pub(crate) fn explain(&self, error: Error) -> Error {
        self.envelope().warnings().fold(error, |error, warning| error.with_line(&warning))
    }
}
