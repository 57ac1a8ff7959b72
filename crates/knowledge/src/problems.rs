//! What is wrong with the documents themselves. None of it keeps them out of the graph.

use crate::document::{LinkTarget, is_markdown};
use crate::{Doc, Kind, Library, Relation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ProblemKind {
    /// Code names a document that does not exist.
    MissingDocument,
    /// Code names a document that no longer holds.
    SupersededDocument,
    /// Code has changed since its document's last commit.
    ChangedCode,
    /// A document names code that is gone.
    GoneCode,
    Unimplemented,
    DanglingLink,
    DuplicateId,
    Cycle,
    Unreadable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    pub kind: ProblemKind,
    /// The id of the document that it concerns.
    pub id: Option<String>,
    /// Where to mend it: in the code or in the document. A record has no file.
    pub file: Option<String>,
    pub line: u32,
    /// The symbol that it concerns.
    pub name: Option<String>,
    pub message: String,
}

impl ProblemKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::MissingDocument => "missing_document",
            Self::SupersededDocument => "superseded_document",
            Self::ChangedCode => "changed_code",
            Self::GoneCode => "gone_code",
            Self::Unimplemented => "unimplemented",
            Self::DanglingLink => "dangling_link",
            Self::DuplicateId => "duplicate_id",
            Self::Cycle => "cycle",
            Self::Unreadable => "unreadable",
        }
    }
}

impl Library<'_> {
    /// Bad front matter, a duplicate id, dangling links and cycles. A plain page has none.
    pub fn problems(&self, doc: Doc) -> Vec<Problem> {
        let document = &self[doc];
        if document.kind == Kind::Page {
            return Vec::new();
        }
        let flaws =
            document.flaws.iter().map(|(line, flaw)| self.problem(ProblemKind::Unreadable, doc, *line, flaw.clone()));
        let mut problems: Vec<Problem> = flaws.collect();
        if let Some(&twin) = document.id.iter().flat_map(|id| self.with_id(id)).find(|&&twin| twin != doc) {
            let message = match (&self[twin].path, &document.path) {
                (Some(path), Some(_)) => format!("{path} has the same id"),
                (Some(path), None) => {
                    format!("{path} has the same id. Record this one anew with no target, and withdraw it with revert")
                }
                (None, _) => format!("the recorded decision \"{}\" has the same id", self[twin].title),
            };
            problems.push(self.problem(ProblemKind::DuplicateId, doc, 1, message));
        }
        for written_link in
            document.written_links.iter().filter(|it| self.view.is_complete() && self.follow(doc, it).is_none())
        {
            let target = match &written_link.to {
                LinkTarget::Id(id) => id.to_string(),
                LinkTarget::Path(path) if written_link.relation != Relation::Mentions && is_markdown(path) => {
                    path.clone()
                }
                _ => continue,
            };
            let message = format!("links to {target}, which does not exist");
            if problems.iter().all(|known| known.message != message) {
                problems.push(self.problem(ProblemKind::DanglingLink, doc, written_link.line, message));
            }
        }
        for relation in [Relation::Supersedes, Relation::DependsOn] {
            if let Some(last) = self.cycle_through(doc, relation) {
                let message = format!("{} itself, by way of {}", relation.phrases().0, self[last].name());
                problems.push(self.problem(ProblemKind::Cycle, doc, 1, message));
            }
        }
        problems
    }

    pub(crate) fn problem(&self, kind: ProblemKind, doc: Doc, line: u32, message: String) -> Problem {
        let id = self[doc].id.as_ref().map(ToString::to_string);
        Problem { kind, id, file: self[doc].path.clone(), line, name: None, message }
    }

    /// The last document of a chain of `relation` that leads from `start` back to it.
    fn cycle_through(&self, start: Doc, relation: Relation) -> Option<Doc> {
        let (mut seen, mut ahead) = (rustc_hash::FxHashSet::default(), vec![start]);
        while let Some(doc) = ahead.pop() {
            for link in self.links(doc).iter().filter(|link| link.from == doc && link.relation == relation) {
                if link.to == start {
                    return Some(doc);
                }
                ahead.extend(seen.insert(link.to).then_some(link.to));
            }
        }
        None
    }
}
