//! What every answer says of its root and of the index behind it.

use std::sync::Arc;

use rutter_graph::View;
use rutter_model::FileId;
use rutter_model::roots::JoinedRoot;
use rutter_repo::RepoPath;
use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{Text, say};
use crate::{Merge, Parts, Project, merge_fields};

const MOST_NAMED: usize = 3;

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Envelope {
    root: String,
    /// False while the index is unfinished, when the answer claims no absence.
    complete: bool,
    index_health: Health,
    pub(crate) notices: Vec<String>,
    /// How many of the notices hold whatever the view.
    #[serde(skip)]
    lasting: usize,
    #[serde(skip)]
    pub(crate) documents_suffice: bool,
    /// The other roots whose files the answer may name.
    #[serde(skip)]
    pub(crate) joined: Vec<JoinedRoot>,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Health {
    /// A file near the answer did not parse cleanly, so something may be missing from it.
    possibly_incomplete: bool,
    /// The first few such files.
    files: Vec<Unparsed>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Unparsed {
    file: String,
    line: u32,
    problem: &'static str,
    /// Present if several roots answer.
    root: Option<String>,
}

impl Envelope {
    pub(crate) fn new(root: String) -> Self {
        let (index_health, notices, joined) = Default::default();
        Self { root, complete: true, index_health, notices, lasting: 0, documents_suffice: false, joined }
    }

    pub(crate) fn note_other_roots(&mut self, others: &[Arc<Project>]) {
        self.notices.extend(other_roots(others));
        self.lasting = self.notices.len();
    }

    pub(crate) fn note(&mut self, notice: String) {
        if !self.notices.contains(&notice) {
            self.notices.insert(self.lasting, notice);
            self.lasting += 1;
        }
    }

    pub(crate) fn note_view(&mut self, project: &Project, view: &View) {
        self.joined.extend(view.roots().members.iter().skip(1).cloned());
        self.complete = view.is_complete();
        self.notices.truncate(self.lasting);
        if self.complete && view.totals().source_files == 0 {
            self.notices.extend(why_no_source(project, view, self.documents_suffice));
        }
    }

    pub(crate) fn note_gaps(&mut self, view: &View, files: impl IntoIterator<Item = FileId>) {
        let Health { possibly_incomplete, files: named } = &mut self.index_health;
        for file in files.into_iter().filter(|&file| view.file_totals(file).files_with_gaps > 0) {
            *possibly_incomplete = true;
            let path = view.path(file);
            if named.len() < MOST_NAMED
                && named.iter().all(|known| known.file != path)
                && let Some(gap) = view.facts(file).gaps().first()
            {
                named.push(Unparsed {
                    file: path.into(),
                    line: gap.start_line,
                    problem: gap.kind().as_str(),
                    root: None,
                });
            }
            if named.len() == MOST_NAMED {
                break;
            }
        }
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let unfinished = "The index is still being built (complete: false), so more may exist. Ask again shortly.";
        let gaps = self.index_health.files.iter().map(|gap| format!("{}:{} ({})", gap.file, gap.line, gap.problem));
        let gaps = gaps.collect::<Vec<_>>().join(", ");
        let gaps = (!gaps.is_empty()).then(|| format!("Possibly incomplete; parsed only in part: {gaps}"));
        (!self.complete).then(|| unfinished.to_owned()).into_iter().chain(self.notices.clone()).chain(gaps)
    }

    pub(crate) fn render(&self, text: &mut Text) {
        say!(text, "root: {}", self.root);
        self.warnings().for_each(|warning| say!(text, "{warning}"));
    }
}

impl Merge for Envelope {
    fn merge(mut parts: Parts<'_, Self>) -> Self {
        // The result bears the first root's name, and each row its own.
        let first = parts[0].0;
        parts.iter_mut().for_each(|(_, envelope)| envelope.root = first.into());
        merge_fields!(parts, {
            root: shared, complete: all, index_health: nested, notices: sentences, lasting: text_only,
            documents_suffice: text_only, joined: text_only,
        })
    }
}

impl Merge for Health {
    fn merge(mut parts: Parts<'_, Self>) -> Self {
        for (root, health) in &mut parts {
            health.files.iter_mut().for_each(|file| file.root = Some(root.to_string()));
        }
        merge_fields!(parts, { possibly_incomplete: any, files: list })
    }
}

/// What to say of the roots that a call leaves out.
pub(crate) fn other_roots(others: &[Arc<Project>]) -> Option<String> {
    let names = Vec::from_iter(others.iter().map(|project| project.name())).join(", ");
    (!others.is_empty()).then(|| format!("The first root only. For {names}, name it as `root`."))
}

/// Walks again, which is cheap where next to nothing counts.
fn why_no_source(project: &Project, view: &View, documents_suffice: bool) -> Option<String> {
    const MOST_CAUSES: usize = 5;
    let is_code = |path: &str| project.language(path, "").is_some_and(|language| !language.is_document);
    let walk = project.walker().walk(&RepoPath::root(), &());
    let by_rule = walk.skipped.iter().filter(|skipped| skipped.is_folder || is_code(skipped.path.as_str()));
    let by_rule = by_rule.map(|skipped| format!("{} is {}", skipped.path, skipped.reason));
    let unread = view.files().map(|file| view.info(file)).filter(|info| is_code(info.path));
    let unread = unread.filter_map(|info| Some(format!("{} is {}", info.path, info.skip_reason()?)));
    let mut causes: Vec<String> = Vec::new();
    for cause in by_rule.chain(unread) {
        if causes.len() < MOST_CAUSES && !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    if causes.is_empty() {
        let notice = "No source files: nothing here is in a language that Rutter reads. Is this the right root?";
        (!documents_suffice || view.totals().documents == 0).then(|| notice.into())
    } else {
        let causes = causes.join("; ");
        Some(format!("No source files: {causes}. `index.include` in rutter.toml brings ignored paths back."))
    }
}
