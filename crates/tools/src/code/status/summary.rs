//! The counts of an index, and how it is kept current.

use std::time::Duration;

use rutter_graph::{FileKind, View};
use rutter_index::Freshness;
use rutter_vectors::Coverage;
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Call, Merge, Parts, Result, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use super::libraries::Libraries;
use super::{size, tally};

/// Whoever asks how a build is going does not want to wait for its end.
const INDEX_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Counts {
    /// Source files.
    files: u64,
    symbols: u64,
    /// Manifests and other text.
    documents: u64,
    skipped_files: u64,
    partly_parsed_files: u64,
    resolved_calls: u64,
    possible_calls: u64,
    external_calls: u64,
}

impl Merge for Counts {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            files: sum, symbols: sum, documents: sum, skipped_files: sum, partly_parsed_files: sum,
            resolved_calls: sum, possible_calls: sum, external_calls: sum,
        })
    }
}

impl Counts {
    pub(crate) fn of(view: &View) -> Self {
        let totals = view.totals();
        Self {
            files: totals.source_files,
            symbols: totals.symbols,
            documents: totals.documents,
            skipped_files: totals.skipped_files,
            partly_parsed_files: totals.files_with_gaps,
            resolved_calls: totals.resolved_calls,
            possible_calls: totals.possible_calls,
            external_calls: totals.external_calls,
        }
    }

    /// "3 source files, 12 symbols, 1 document".
    pub(super) fn contents(&self) -> String {
        let parts = [(self.files, "source file"), (self.symbols, "symbol"), (self.documents, "document")];
        parts.map(|(count, noun)| counted(count as usize, noun)).join(", ")
    }

    pub(crate) fn render(&self, text: &mut Text) {
        let Self { resolved_calls, possible_calls, external_calls, skipped_files, partly_parsed_files, .. } = *self;
        say!(text, "{}", self.contents());
        say!(text, "calls: {resolved_calls} resolved, {possible_calls} possible, {external_calls} external");
        if skipped_files + partly_parsed_files > 0 {
            let skipped = counted(skipped_files as usize, "file");
            say!(text, "{skipped} skipped, {partly_parsed_files} parsed in part (the blindspots view says why)");
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    #[serde(flatten)]
    counts: Counts,
    languages: Vec<LanguageCount>,
    /// Whether a watcher reports changes. Without one, each call compares every file's stamp.
    watching: bool,
    freshness: String,
    /// Present while a build is under way.
    progress: Option<Building>,
    /// Files for which `index_update` gave a text.
    overlaid_files: Vec<String>,
    libraries: Option<Libraries>,
    vectors: Option<Coverage>,
    /// Why there are no vectors.
    vectors_off: Option<String>,
    stored_bytes: u64,
    /// Whether its facts came from `rutter snapshot import`, with no rebuild since.
    imported: bool,
}

impl Merge for Summary {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            counts: nested, languages: list, watching: all, freshness: remark, progress: optional,
            overlaid_files: list, libraries: optional, vectors: optional, vectors_off: optional_remark, stored_bytes: sum, imported: any,
        })
    }
}

#[derive(Serialize, JsonSchema)]
struct LanguageCount {
    name: String,
    files: usize,
}

#[derive(Serialize, JsonSchema)]
struct Building {
    phase: String,
    done: u64,
    total: u64,
}

impl Merge for Building {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { phase: remark, done: sum, total: sum })
    }
}

pub(super) fn of(call: &Call<'_>) -> Result<Summary> {
    let index = call.project().index()?;
    call.read_within(INDEX_TIMEOUT, |view| {
        let status = index.status();
        let source = view.files().filter(|&file| view.kind(file) == FileKind::Source);
        let languages = tally(source.map(|file| view.info(file).label));
        let overlaid = view.edited_files().into_iter().filter(|&file| view.buffer(file).is_some());
        let progress = status.progress.filter(|_| !view.is_complete());
        let vectors = rutter_vectors::coverage(call, view);
        Ok(Summary {
            counts: Counts::of(view),
            languages: languages.into_iter().map(|(name, files)| LanguageCount { name: name.into(), files }).collect(),
            watching: status.freshness == Freshness::Watching,
            freshness: freshness(&status.freshness),
            progress: progress.map(|at| Building { phase: at.phase.as_str().into(), done: at.done, total: at.total }),
            overlaid_files: overlaid.map(|file| view.path(file).into()).collect(),
            libraries: view.is_complete().then(|| Libraries::of(call, view)).flatten(),
            vectors_off: vectors.as_ref().err().map(ToString::to_string),
            vectors: vectors.ok(),
            imported: index.is_imported(),
            stored_bytes: index.stored_files().iter().chain(&rutter_vectors::stored(call)).map(|file| file.bytes).sum(),
        })
    })
}

pub(super) fn freshness(freshness: &Freshness) -> String {
    match freshness {
        Freshness::Watching => "a watcher reports each change".into(),
        Freshness::Stamps => "each call compares the files' stamps".into(),
        Freshness::Unwatchable(reason) => format!("each call compares the files' stamps, since {reason}"),
    }
}

impl Summary {
    pub(super) fn render(&self, text: &mut Text) {
        self.counts.render(text);
        if !self.languages.is_empty() {
            let languages = self.languages.iter().map(|language| format!("{} {}", language.name, language.files));
            say!(text, "languages: {}", languages.collect::<Vec<_>>().join(", "));
        }
        match &self.progress {
            Some(Building { phase, total: 0, .. }) => say!(text, "building: {phase}"),
            Some(Building { phase, done, total }) => say!(text, "building: {phase} {done}/{total}"),
            None => say!(text, "current: {}", self.freshness),
        }
        if !self.overlaid_files.is_empty() {
            say!(text, "overlaid, in the place of the disk's text: {}", self.overlaid_files.join(", "));
        }
        self.libraries.iter().for_each(|libraries| libraries.render(text));
        self.vectors.iter().for_each(|vectors| say!(text, "vectors: {vectors}"));
        self.vectors_off.iter().for_each(|why| say!(text, "no vectors: {why}"));
        if self.imported {
            say!(text, "imported from a snapshot, and as trustworthy as its maker; a rebuild parses every file here");
        }
        say!(text, "stored: {}", size(self.stored_bytes));
    }
}
