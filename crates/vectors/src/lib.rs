//! The vectors of a project's code. They are optional, and no answer waits for them to be made.
//!
//! `embed` makes a vector, and `search` says what to embed and ranks by it. This crate chooses the embedder, and
//! builds and stores the vectors. It must know no tool.

mod builder;
mod cache;
mod embedder;
mod maintenance;
mod model;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rutter_graph::View;
use rutter_index::Wait;
use rutter_model::FileId;
use rutter_repo::lock;
use rutter_search::{Similarities, split_identifiers};
use rutter_workspace::{Call, Error, Merge, Parts, Progress, Result, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use crate::builder::Builder;
use crate::cache::Cache;

pub use crate::embedder::embedder;
pub use crate::maintenance::{delete, faults, repair, set_core, stored};
pub use crate::model::{install_model, lacks_model};

/// How often one who waits looks at the work of another process.
const POLL: Duration = Duration::from_millis(200);

/// What vectors add to one question.
#[derive(Default)]
pub struct SemanticScores {
    pub similarity: Option<Similarities>,
    /// Why there is none, or not all.
    pub note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// `provider:model`
    provider: String,
    /// How many summaries of symbols and files have a vector.
    embedded: usize,
    total: usize,
    /// How many the provider refuses, which are found by their words alone.
    refused: Option<usize>,
}

impl Merge for Coverage {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { provider: remark, embedded: sum, total: sum, refused: optional_sum })
    }
}

/// Stops the work in the background when its project closes.
struct Owner(Arc<Builder>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.closed.store(true, Ordering::Relaxed);
    }
}

/// Fails with the reason why this project has no vectors.
fn builder(call: &Call<'_>) -> Result<Arc<Builder>> {
    let project = call.project();
    let embedder = embedder(call).ok_or_else(|| Error::failed("embeddings are off (`embedding.provider`)"))?;
    if !embedder.is_available() {
        return Err(Error::failed("no embedding model is installed; run `rutter model install`"));
    }
    if cache::is_core(project.places()) {
        return Err(Error::failed("the index is in core mode; run `rutter index --mode full`"));
    }
    let make = || Owner(Arc::new(Builder::new(embedder.clone(), Cache::new(project.places().clone(), embedder.id()))));
    Ok(project.state().get_or_make(make).0.clone())
}

/// How near the code is to `query`, as far as it is embedded. A server goes on to embed the rest.
///
/// A failure is always noted; that vectors are off or unfinished, only if they were `asked_for`.
pub fn score_query(call: &Call<'_>, view: &View, query: &str, asked_for: bool) -> SemanticScores {
    let without = |error: Error| Some(format!("Ranked by words alone: {error}"));
    match builder(call) {
        Ok(builder) => compare(call, &builder, view, query, asked_for)
            .unwrap_or_else(|error| SemanticScores { similarity: None, note: without(error) }),
        Err(off) => SemanticScores { similarity: None, note: without(off).filter(|_| asked_for) },
    }
}

fn compare(
    call: &Call<'_>,
    builder: &Arc<Builder>,
    view: &View,
    query: &str,
    asked_for: bool,
) -> Result<SemanticScores> {
    let plan = builder.plan(view);
    let (missing, total) = (builder.missing(&plan)?.len(), plan.summaries().len());
    let is_server = call.workspace().options().watch;
    if missing > 0 && is_server && view.is_complete() {
        builder.start(view, &plan);
    }
    let mut similarity = None;
    if missing < total {
        let question = builder.embedder.embed_query(&split_identifiers(query))?;
        let vectors = &lock(&builder.cache).vectors;
        if plan.summaries().iter().find_map(|summary| vectors.dimensions(summary.key)) != Some(question.len()) {
            let next = "to start over, use index_update with action=delete";
            return Err(Error::failed(format!("the model's vectors have changed in length; {next}")));
        }
        similarity = Similarities::new(&plan, vectors, &question);
    }
    let how = if similarity.is_some() { "Ranked in part by words" } else { "Ranked by words alone" };
    let next = if is_server { "the rest is under way" } else { "run `rutter index` for the rest" };
    let note = match builder.failure().filter(|_| missing > 0) {
        Some(failure) => Some(format!("{how}: {failure}")),
        None => (asked_for && missing > 0)
            .then(|| format!("Only {} of {total} summaries are embedded; {next}.", total - missing)),
    };
    Ok(SemanticScores { similarity, note })
}

/// For each of `files`, the mean of its vectors. None unless vectors are on and nearly every file has some.
pub fn file_vectors(call: &Call<'_>, view: &View, files: &[FileId]) -> Option<Vec<Vec<f32>>> {
    let builder = builder(call).ok()?;
    let plan = builder.plan(view);
    builder.missing(&plan).ok()?;
    plan.means(&lock(&builder.cache).vectors, files)
}

/// Starts embedding in the background as soon as there is an index, ahead of any question, unless the settings say `lazy`.
pub fn warm_up(call: &Call<'_>) {
    if !call.project().settings().embedding.lazy
        && let (Ok(builder), Ok(index)) = (builder(call), call.project().index())
    {
        let begin = |view: &View| builder.start(view, &builder.plan(view));
        // If the index fails, the first call says why.
        let _ = call.waiting(|wait| index.read(&Wait { timeout: None, ..*wait }, begin));
    }
}

/// Embeds whatever is missing, with progress. Does nothing where vectors are off.
///
/// A server waits only as long as it does for the index, and then goes on in the background.
pub fn complete(call: &Call<'_>, view: &View) -> Result<Option<Coverage>> {
    let Ok(builder) = builder(call) else { return Ok(None) };
    let plan = builder.plan(view);
    let deadline = call.workspace().options().index_timeout.map(|timeout| Instant::now() + timeout);
    let go_on = |done: usize, total: usize| {
        call.progress(Progress { stage: "embedding", done: done as u64, total: total as u64 });
        !call.is_cancelled() && deadline.is_none_or(|deadline| Instant::now() < deadline)
    };
    let is_local = builder.embedder.address().is_none();
    let threads = if is_local { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    builder.stop();
    let explain = |error| Error::failed(format!("the index is up to date, but its vectors are not: {error}"));
    while !builder.fill(view, &plan, threads, &go_on).map_err(explain)? {
        let (missing, total) = (builder.missing(&plan)?.len(), plan.summaries().len());
        if missing == 0 || !go_on(total - missing, total) {
            break;
        }
        std::thread::sleep(POLL);
    }
    call.check_cancelled()?;
    let coverage = coverage(call, view)?;
    if coverage.embedded + coverage.refused.unwrap_or(0) < coverage.total && deadline.is_some() {
        builder.start(view, &plan);
    }
    Ok(Some(coverage))
}

/// Fails with the reason why this project has no vectors.
pub fn coverage(call: &Call<'_>, view: &View) -> Result<Coverage> {
    let builder = builder(call)?;
    let plan = builder.plan(view);
    let (missing, total) = (builder.missing(&plan)?.len(), plan.summaries().len());
    let vectors = &lock(&builder.cache).vectors;
    let embedded = plan.summaries().iter().filter(|summary| vectors.dimensions(summary.key).is_some()).count();
    let refused = Some((total - missing).saturating_sub(embedded)).filter(|&count| count > 0);
    Ok(Coverage { provider: builder.embedder.id().into(), embedded, total, refused })
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} summaries embedded by {}", self.embedded, self.total, self.provider)?;
        self.refused.map_or(Ok(()), |count| write!(f, ", which refuses {count}"))
    }
}
