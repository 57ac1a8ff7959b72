//! view=clusters.

use std::collections::HashMap;

use rutter_architecture::{clusters, communities};
use rutter_embed::Chat;
use rutter_knowledge::{Suggestion, suggest_hubs};
use rutter_locate::Symbol;
use rutter_model::FileId;
use rutter_workspace::text::{counted, shorten, so_far, some, visible};
use rutter_workspace::{Error, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::modules::DependencyRow;
use super::{Output, Selection};

const TERMS_IN_A_LABEL: usize = 3;
const MOST_COMMUNITIES: usize = 8;
const MOST_NAMED_BY_CHAT: usize = 60;

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct ClusterRow {
    id: String,
    pub(super) parent: Option<String>,
    label: String,
    /// The words that set it apart from its siblings.
    pub(super) terms: Vec<String>,
    folders: Vec<String>,
    size: usize,
    /// The most central first.
    files: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct CommunityRow {
    /// The best connected first.
    symbols: Vec<Symbol>,
}

struct Tree {
    rows: Vec<ClusterRow>,
    /// How it was made, and what went wrong on the way.
    remarks: String,
}

impl ClusterRow {
    fn as_suggestion(&self) -> Suggestion {
        let files = self.files.iter().map(|path| visible(path).into()).collect();
        Suggestion { id: self.id.clone(), label: visible(&self.label).into(), files }
    }
}

impl Selection<'_> {
    pub(super) fn clusters(&self, opened: Option<&str>) -> Result<Output> {
        let graph = self.graph()?;
        let vectors = rutter_vectors::file_vectors(self.call, self.view, &graph.files);
        let tree = self.cached(&vectors.is_some().to_string(), || self.grow(vectors.as_deref()))?;
        let parts_of = |id: Option<&str>| Vec::from_iter(tree.rows.iter().filter(|row| row.parent.as_deref() == id));
        let lines = |row: &&ClusterRow, _: Option<&&ClusterRow>| row.lines(&parts_of(Some(&row.id)));
        let Some(id) = opened.map(str::trim) else {
            let top = parts_of(None);
            let (count, files) = (counted(top.len(), "cluster"), counted(graph.files.len(), "file"));
            let mut output = Output::with_summary(format!("{count} of {files}{}, {}", so_far(self.view), tree.remarks));
            output.show(self.call, top.len(), |at| top[at], lines);
            output.dependencies = self.between(top.iter().map(|row| row.group()))?;
            return Ok(Output { clusters: tree.rows.clone(), ..output });
        };
        let missing = || Error::failed(format!("no cluster {:?}; leave `cluster` out to list them", shorten(id, 40)));
        let cluster = tree.rows.iter().find(|row| row.id == id).ok_or_else(missing)?;
        let mut output = Output::with_summary(cluster.heading());
        let files: Vec<FileId> = cluster.files.iter().filter_map(|path| self.view.file(path)).collect();
        for community in communities(self.view, &files).into_iter().take(MOST_COMMUNITIES) {
            let symbols: Vec<Symbol> = community.symbols.iter().map(|&it| Symbol::of(self.view, it)).collect();
            let line = format!("Calls gather around {}", some(symbols.iter().map(|it| &it.qualified_name), 4));
            output.lines.extend(self.call.is_first_page().then_some(line));
            output.communities.push(CommunityRow { symbols });
        }
        let parts = parts_of(Some(id));
        if parts.is_empty() {
            output.show(self.call, cluster.files.len(), |at| &cluster.files[at], |path, _| vec![format!("  {path}")]);
            output.dependencies = self.between(cluster.files.iter().map(|path| (path, std::slice::from_ref(path))))?;
        } else {
            output.show(self.call, parts.len(), |at| parts[at], lines);
            output.dependencies = self.between(parts.iter().map(|row| row.group()))?;
        }
        let is_within =
            |row: &&ClusterRow| row.id.strip_prefix(id).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        Ok(Output { clusters: tree.rows.iter().filter(is_within).cloned().collect(), ..output })
    }

    /// Which of some groups, each a name and its paths, use which.
    fn between<'a>(&self, groups: impl Iterator<Item = (&'a String, &'a [String])>) -> Result<Vec<DependencyRow>> {
        let (graph, groups) = (self.graph()?, Vec::from_iter(groups));
        let members = groups.iter().zip(0..).flat_map(|((_, paths), at)| paths.iter().map(move |it| (it.as_str(), at)));
        let by_path: HashMap<&str, usize> = members.collect();
        let group_of = Vec::from_iter(graph.files.iter().map(|&file| by_path.get(self.view.path(file)).copied()));
        Ok(graph
            .edges_between(&group_of)
            .iter()
            .map(|edge| self.dependency(edge, &|at| groups[at].0.clone()))
            .collect())
    }

    fn grow(&self, vectors: Option<&[Vec<f32>]>) -> Result<Tree> {
        let rows = clusters(self.view, &*self.graph()?, vectors).into_iter().map(|cluster| ClusterRow {
            parent: cluster.id.rsplit_once('.').map(|(parent, _)| parent.to_owned()),
            label: match &cluster.terms[..cluster.terms.len().min(TERMS_IN_A_LABEL)] {
                [] => cluster.folders.join(", "),
                terms => terms.join(", "),
            },
            size: cluster.files.len(),
            files: cluster.files.iter().map(|&file| self.view.path(file).into()).collect(),
            id: cluster.id,
            terms: cluster.terms,
            folders: cluster.folders,
        });
        let mut rows: Vec<ClusterRow> = rows.collect();
        let basis = if vectors.is_some() { "meaning" } else { "words" };
        let mut remarks = format!("by {basis}, references and folders. `cluster` opens one.");
        self.call.check_cancelled()?;
        let chat = Chat::configured(rutter_workspace::settings::variable)
            .filter(|_| self.view.is_complete() && !rows.is_empty());
        if let Some(Err(error)) = chat.map(|chat| name_by_chat(&chat, &mut rows)) {
            remarks += &format!(" Labelled by terms, since {error}.");
        }
        if self.path.is_none() && self.view.is_complete() && !self.call.workspace().options().read_only {
            suggest_hubs(self.call.project().places(), rows.iter().map(ClusterRow::as_suggestion))
                .unwrap_or_else(|error| remarks += &format!(" No hubs were saved: {error}."));
        }
        Ok(Tree { rows, remarks })
    }
}

/// The model is sent paths and single words, and no source. A cluster that its reply leaves out keeps its label.
fn name_by_chat(chat: &Chat, rows: &mut [ClusterRow]) -> Result<()> {
    let mut asked: Vec<&mut ClusterRow> = rows.iter_mut().collect();
    asked.sort_by_key(|row| row.id.matches('.').count());
    asked.truncate(MOST_NAMED_BY_CHAT);
    let mut prompt = "Each line is a group of source files: its id, words and main files. Name the feature of each \
                      in two to four words. Reply with one line for each, as `id: name`, and nothing else.\n"
        .to_owned();
    asked.iter().for_each(|row| prompt += &format!("\n{}: {}; {}", row.id, row.terms.join(" "), some(&row.files, 4)));
    let reply = chat.ask(&prompt)?;
    let mut has_named = false;
    for (id, name) in reply.lines().filter_map(|line| line.split_once(':')) {
        let [id, name] = [id, name].map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
        if let Some(row) = asked.iter_mut().find(|row| row.id == id && !name.is_empty()) {
            (row.label, has_named) = (shorten(name, 60).into_owned(), true);
        }
    }
    if has_named { Ok(()) } else { Err(Error::failed("the chat model's reply named no cluster")) }
}

impl ClusterRow {
    fn group(&self) -> (&String, &[String]) {
        (&self.id, &self.files)
    }

    fn heading(&self) -> String {
        format!("{} {} ({} in {})", self.id, self.label, counted(self.size, "file"), self.folders.join(", "))
    }

    fn lines(&self, parts: &[&Self]) -> Vec<String> {
        let inside = if parts.is_empty() {
            let ending =
                |path: &str| path.rmatch_indices('/').nth(1).map_or(path, |(at, _)| &path[at + 1..]).to_owned();
            some(self.files.iter().map(|path| ending(path)), 4)
        } else {
            parts.iter().map(|part| format!("{} {}", part.id, part.label)).collect::<Vec<_>>().join("; ")
        };
        vec![format!("{}: {inside}", self.heading())]
    }
}
