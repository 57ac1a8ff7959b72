//! For a path: how it is indexed, or which rule leaves it out.

use rutter_graph::{FileKind, View};
use rutter_model::FileId;
use rutter_repo::{Reason, RepoPath};
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Call, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::blindspots::Blindspot;

const MOST_EXCLUSIONS: usize = 10;

#[derive(Serialize, JsonSchema)]
pub(super) struct Coverage {
    path: String,
    state: State,
    detail: String,
    /// For a folder: the first few things in it that a rule leaves out.
    excluded: Vec<String>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    /// Its symbols and references are in the graph.
    Indexed,
    /// As indexed, but for some lines or files.
    Partial,
    /// Only its words are indexed.
    Text,
    /// It could not be read.
    Skipped,
    /// A rule leaves it out.
    Excluded,
    Missing,
    /// The build has not come to it yet.
    Pending,
}

pub(super) fn of(call: &Call<'_>, paths: &[RepoPath]) -> Result<Vec<Coverage>> {
    call.read(|view| Ok(paths.iter().map(|path| explain(call, view, path)).collect()))
}

fn explain(call: &Call<'_>, view: &View, path: &RepoPath) -> Coverage {
    let mut excluded = Vec::new();
    let (state, detail) = if let Some(file) = view.file(path.as_str()) {
        of_file(call, view, file)
    } else if call.project().root().is_folder(path) {
        let skipped = call.project().walker().walk(path, &()).skipped;
        match skipped.iter().find(|skipped| skipped.path.holds(path.as_str())) {
            Some(whole) => (State::Excluded, format!("not indexed: {} is {}", whole.path, whole.reason)),
            None => {
                let by_rule = skipped.iter().filter(|skipped| skipped.reason != Reason::Metadata);
                excluded.extend(by_rule.take(MOST_EXCLUSIONS).map(|it| format!("{} is {}", it.path, it.reason)));
                of_folder(call, view, path)
            }
        }
    } else {
        match call.project().walker().check(path) {
            Ok(_) => (State::Pending, "not indexed yet; ask again shortly".into()),
            Err(skipped) if skipped.reason == Reason::Missing => (State::Missing, "no such file or folder".into()),
            Err(skipped) => (State::Excluded, format!("not indexed: {} is {}", skipped.path, skipped.reason)),
        }
    };
    Coverage { path: if path.is_root() { ".".into() } else { path.to_string() }, state, detail, excluded }
}

fn of_file(call: &Call<'_>, view: &View, file: FileId) -> (State, String) {
    let info = view.info(file);
    let source = || format!("{}, {}", info.label, counted(view.file_totals(file).symbols as usize, "symbol"));
    match (info.kind, Blindspot::of(call, view, file)) {
        (FileKind::Skipped, _) => (State::Skipped, format!("skipped: it is {}", info.label)),
        (FileKind::Text, _) => (State::Text, "indexed as text: it can be searched, and has no symbols".into()),
        (FileKind::Manifest, None) => (State::Indexed, format!("indexed as a document ({})", info.label)),
        (FileKind::Source | FileKind::Manifest, Some(spot)) => {
            (State::Partial, format!("indexed as {}; {}", source(), spot.describe()))
        }
        (FileKind::Source, None) => (State::Indexed, format!("indexed as {}", source())),
    }
}

fn of_folder(call: &Call<'_>, view: &View, folder: &RepoPath) -> (State, String) {
    let (mut sources, mut documents, mut skipped, mut blind) = (0, 0, 0, 0);
    for file in view.files_with_prefix(folder.as_str()).filter(|&file| folder.holds(view.path(file))) {
        blind += usize::from(Blindspot::of(call, view, file).is_some());
        match view.kind(file) {
            FileKind::Source => sources += 1,
            FileKind::Manifest | FileKind::Text => documents += 1,
            FileKind::Skipped => skipped += 1,
        }
    }
    let state = match (blind, sources, documents) {
        (1.., _, _) => State::Partial,
        (0, 1.., _) => State::Indexed,
        (0, 0, 1..) => State::Text,
        (0, 0, 0) => State::Excluded,
    };
    let counts = [(sources, "source file"), (documents, "document"), (skipped, "skipped file"), (blind, "blind spot")];
    (state, format!("a folder of {}", counts.map(|(count, noun)| counted(count, noun)).join(", ")))
}

impl Coverage {
    pub(super) fn render(&self, text: &mut Text) {
        say!(text, "{}: {}", self.path, self.detail);
        self.excluded.iter().for_each(|exclusion| say!(text, "  {exclusion}"));
    }
}
