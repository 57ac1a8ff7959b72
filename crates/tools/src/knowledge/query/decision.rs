//! view=decision: one document, with its links, history and sections.

use rutter_knowledge::{Doc, Node, Section};
use rutter_repo::lock;
use rutter_workspace::text::{Text, counted, say, shorten};
use rutter_workspace::{Access, Error, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Lookup, Output};
use crate::knowledge::{Citation, find_targets, ledger};

const MOST_VERSIONS: usize = 5;
const MOST_LINKS: usize = 12;
/// A longer section comes in parts, so that a page can end between them.
const PART_BYTES: usize = 1200;

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct SectionRow {
    /// Empty for the text under the title.
    name: String,
    content: String,
    /// It goes on from the row before.
    continued: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct VersionRow {
    /// Of a record.
    version: Option<u32>,
    /// Of a file.
    commit: Option<String>,
    date: String,
    summary: String,
}

impl Lookup<'_> {
    pub(super) fn decision(&self) -> Result<Output> {
        let library = self.library;
        let target =
            self.target().ok_or_else(|| Error::usage("this view needs `target`: an id such as ADR-007, or a path"))?;
        let (name, section) = target.split_once('#').map_or((target, None), |(name, section)| (name, Some(section)));
        let doc = match find_targets(self.call, self.view, library, name)?[..] {
            [Node::Document(doc)] => doc,
            ref all @ [Node::Document(_), ..] => {
                let docs =
                    || all.iter().filter_map(|node| if let Node::Document(doc) = node { Some(*doc) } else { None });
                // A file can be asked for by its path, and a record only by its id.
                docs().find(|&doc| library[doc].path.is_none()).ok_or_else(|| {
                    let paths: Vec<_> = docs().filter_map(|doc| library[doc].path.as_deref()).collect();
                    Error::failed(format!("{name} is each of {}. Give one's path", paths.join(", ")))
                })?
            }
            _ => return Err(Error::failed("`target` is no document. For what governs code, use view=specs")),
        };
        let document = &library[doc];
        let sections =
            section.map_or(Some(&document.sections[..]), |name| document.section(name)).ok_or_else(|| {
                let names: Vec<&str> = document.sections.iter().skip(1).map(|section| section.name.as_str()).collect();
                Error::failed(format!("{} has no such section; it has: {}", document.name(), names.join(", ")))
            })?;

        let links =
            library.links(doc).iter().map(|link| format!("{} {}", link.phrase(doc), library[link.other(doc)].name()));
        let more = library.links(doc).len().checked_sub(MOST_LINKS + 1).map(|more| format!("and {} more", more + 1));
        let mut row = self.document(doc);
        row.detail =
            Some(links.take(MOST_LINKS).chain(more).collect::<Vec<_>>().join(", ")).filter(|links| !links.is_empty());
        let mut history = self.history(doc)?;
        let twins = document.id.iter().flat_map(|id| library.with_id(id)).filter(|&&twin| twin != doc);
        let twins: String = twins.map(|&twin| format!("; its id is also {}", Citation::of(library, twin))).collect();
        let (section_count, version_count) =
            (counted(document.sections.len() - 1, "section"), counted(history.len(), "version"));
        let summary = format!("{section_count}, {version_count}{twins}");
        history.truncate(if self.call.is_first_page() { MOST_VERSIONS } else { 0 });

        let heading = Output { results: vec![row], history, ..self.heading(summary, &[doc]) };
        let parts: Vec<SectionRow> = sections.iter().flat_map(|section| parts(section, &document.text)).collect();
        let (mut budget, part) = (self.budget_after(&heading), |index: usize| parts[index].clone());
        let (sections, page) =
            self.call.page(&mut budget, parts.len(), usize::MAX, part, |text, part, _| part.render(text));
        Ok(Output { sections, page, ..heading })
    }

    fn history(&self, doc: Doc) -> Result<Vec<VersionRow>> {
        let commits = self.library.commits(doc).into_iter().map(|commit| VersionRow {
            version: None,
            commit: Some(commit.id),
            date: commit.date,
            summary: shorten(&commit.summary, 100).into_owned(),
        });
        // A file that an export made began as a record.
        let versions = match self.library[doc].id.as_ref().filter(|_| self.knowledge.store_failure.is_none()) {
            Some(id) if self.library.record(id).is_none_or(|record| record == doc) => {
                lock(&*ledger(self.call, Access::Read)?).versions(id)?
            }
            _ => Vec::new(),
        };
        let versions = versions.into_iter().rev().map(|version| VersionRow {
            summary: match (version.restores, version.number) {
                (Some(0), _) => "withdrawn".into(),
                (Some(older), _) => format!("reverted to version {older}"),
                (None, 1) => "recorded".into(),
                (None, _) => "changed".into(),
            },
            version: Some(version.number),
            commit: None,
            date: version.date,
        });
        Ok(commits.chain(versions).collect())
    }
}

fn parts(section: &Section, text: &str) -> Vec<SectionRow> {
    let mut parts = vec![String::new()];
    for line in text[section.body.clone()].trim().split_inclusive('\n') {
        match parts.last_mut().filter(|part| part.is_empty() || part.len() + line.len() <= PART_BYTES) {
            Some(part) => part.push_str(line),
            None => parts.push(line.into()),
        }
    }
    parts.retain(|part| !part.is_empty() || !section.name.is_empty());
    let row = |(index, part): (usize, String)| SectionRow {
        name: section.name.clone(),
        content: part.trim_end().into(),
        continued: index > 0,
    };
    parts.into_iter().enumerate().map(row).collect()
}

impl SectionRow {
    pub(super) fn render(&self, text: &mut Text) {
        if !self.name.is_empty() && !self.continued {
            text.quote(&format!("## {}", self.name));
        }
        text.quote(&self.content);
    }
}

impl VersionRow {
    pub(super) fn render(&self, text: &mut Text) {
        match (&self.commit, self.version) {
            (Some(commit), _) => say!(text, "commit {commit:.10}, {}: \"{}\"", self.date, self.summary),
            (None, version) => say!(text, "version {}, {}: {}", version.unwrap_or(0), self.date, self.summary),
        }
    }
}
