//! The changes of one refactoring, as replacements in the old texts.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rutter_edit::Rewrite;
use rutter_graph::View;
use rutter_model::FileId;
use rutter_repo::RepoPath;
use rutter_workspace::Result;

use crate::Context;

#[derive(Clone, Default)]
pub(crate) struct Patch {
    /// In the order of the text, and apart.
    pub(crate) splices: BTreeMap<FileId, Vec<Splice>>,
    /// The new path of each file that moves.
    pub(crate) moves: BTreeMap<FileId, String>,
    /// The path and the text of each file that it makes.
    pub(crate) created: Vec<(String, String)>,
}

#[derive(Clone)]
pub(crate) struct Splice {
    pub(crate) old: Range<usize>,
    pub(crate) new: String,
    /// The references in the old text must be in the new, and lead where they did.
    pub(crate) keeps_edges: bool,
}

impl Patch {
    pub(crate) fn respell(&mut self, file: FileId, old: Range<usize>, new: impl Into<String>) {
        self.add(file, Splice { old, new: new.into(), keeps_edges: true });
    }

    /// For text whose references go, or are meant to lead elsewhere.
    pub(crate) fn replace(&mut self, file: FileId, old: Range<usize>, new: impl Into<String>) {
        self.add(file, Splice { old, new: new.into(), keeps_edges: false });
    }

    pub(crate) fn insert(&mut self, file: FileId, at: usize, new: impl Into<String>) {
        self.replace(file, at..at, new);
    }

    /// Of two that overlap, the longer stands, or else the first.
    fn add(&mut self, file: FileId, splice: Splice) {
        let all = self.splices.entry(file).or_default();
        let first = all.partition_point(|it| it.old.end <= splice.old.start);
        let end = all.partition_point(|it| it.old.start < splice.old.end).max(first);
        let is_repeated = first.checked_sub(1).is_some_and(|it| all[it].old == splice.old && all[it].new == splice.new);
        if !is_repeated && all[first..end].iter().all(|it| it.old.len() < splice.old.len()) {
            all.splice(first..end, [splice]);
        }
    }

    pub(crate) fn touches(&self, file: FileId, span: &Range<usize>) -> bool {
        let all = self.splices.get(&file).map_or(&[][..], Vec::as_slice);
        all.get(all.partition_point(|it| it.old.end <= span.start)).is_some_and(|it| it.old.start < span.end)
    }

    pub(crate) fn path<'a>(&'a self, view: &'a View, file: FileId) -> &'a str {
        self.moves.get(&file).map_or_else(|| view.path(file), String::as_str)
    }

    /// Those that are edited or moved, in the order of their paths.
    pub(crate) fn files(&self, view: &View) -> Vec<FileId> {
        let mut files: Vec<FileId> = self.splices.keys().chain(self.moves.keys()).copied().collect();
        files.sort_by(|&a, &b| view.path_order(a, b));
        files.dedup();
        files
    }

    pub(crate) fn text(&self, cx: &Context<'_>, file: FileId) -> String {
        let (old, mut new, mut copied) = (&cx.source(file).text, String::new(), 0);
        for splice in self.splices.get(&file).into_iter().flatten() {
            new.extend([&old[copied..splice.old.start], &splice.new]);
            copied = splice.old.end;
        }
        new + &old[copied..]
    }

    /// The graph as it would be.
    pub(crate) fn resolved(&self, cx: &Context<'_>) -> Result<View> {
        let mut sources: Vec<(RepoPath, Option<Arc<str>>)> = Vec::new();
        for file in self.files(cx.view).into_iter().filter(|&file| cx.view.kind(file).has_facts()) {
            if self.moves.contains_key(&file) {
                sources.push((RepoPath::new(cx.view.path(file))?, None));
            }
            sources.push((RepoPath::new(self.path(cx.view, file))?, Some(self.text(cx, file).into())));
        }
        for (path, text) in &self.created {
            sources.push((RepoPath::new(path)?, Some(text.as_str().into())));
        }
        Ok(cx.call.project().index()?.with_sources(cx.view, &sources)?)
    }

    pub(crate) fn rewrites(&self, cx: &Context<'_>) -> Result<Vec<(Rewrite, usize)>> {
        let mut rewrites = Vec::new();
        for file in self.files(cx.view) {
            let sites = self.splices.get(&file).map_or(0, Vec::len);
            let texts = (sites > 0).then(|| (cx.source(file).text.clone(), self.text(cx, file)));
            let (from, to) = (RepoPath::new(cx.view.path(file))?, RepoPath::new(self.path(cx.view, file))?);
            rewrites.push((Rewrite { from: Some(from), to, texts }, sites));
        }
        for (path, text) in &self.created {
            let texts = Some((String::new(), text.clone()));
            rewrites.push((Rewrite { from: None, to: RepoPath::new(path)?, texts }, 0));
        }
        Ok(rewrites)
    }
}
