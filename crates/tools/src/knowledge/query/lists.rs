//! The views that list documents, code or problems.

use rutter_knowledge::{Binding, BindingKind, Doc, Drift, Id, Kind, Node, Reached, Relation, Subject};
use rutter_locate::{PathFilter, Symbol};
use rutter_memory::Target;
use rutter_model::DefRef;
use rutter_workspace::text::{counted, shorten, so_far};
use rutter_workspace::{Error, Result};

use super::row::Row;
use super::{Lookup, Output};
use crate::knowledge::Citation;

const EXCERPT_BYTES: usize = 200;
const MOST_UNCHECKED: usize = 5;

impl Lookup<'_> {
    pub(super) fn search(&self) -> Output {
        let library = self.library;
        let Some(query) = self.target() else {
            let mut docs: Vec<Doc> = library.docs().filter(|&doc| library[doc].id.is_some()).collect();
            docs.sort_by_key(|&doc| library[doc].kind);
            let specs = docs.iter().filter(|&&doc| library[doc].kind == Kind::Spec).count();
            let summary = format!(
                "{} and {}{}",
                counted(specs, "spec"),
                counted(docs.len() - specs, "decision"),
                so_far(self.view)
            );
            return self.list(self.heading(summary, &docs), &docs, |&doc| self.document(doc));
        };
        let docs = library.search(query, |doc| self.knowledge.confidence_in(library, doc) as f32);
        let summary = match docs.len() {
            0 => {
                format!("No document matches{}. With no target, the specs and decisions are listed.", so_far(self.view))
            }
            count => format!("{}, best first", counted(count, "document")),
        };
        self.list(self.heading(summary, &[]), &docs, |&doc| {
            let mut row = self.document(doc);
            row.line = library.best_line(doc, query);
            let line = row.line.and_then(|line| library[doc].text.lines().nth(line as usize - 1));
            row.excerpt = line.map(|line| shorten(line.trim(), EXCERPT_BYTES).into_owned());
            row
        })
    }

    /// The documents among the targets, and those that govern the code among them.
    fn documents(&self, targets: &[Node]) -> Vec<Doc> {
        let governing = self.library.governing(&code_in(targets)).into_iter().map(|binding| binding.doc);
        documents_in(targets).into_iter().chain(governing).collect()
    }

    fn names(&self, targets: &[Node]) -> String {
        const MOST_NAMED: usize = 4;
        let name = |node: &Node| match *node {
            Node::Code(symbol) => Symbol::of(self.view, symbol).to_string(),
            Node::Document(doc) => Citation::of(self.library, doc).to_string(),
        };
        let more = targets.len().checked_sub(MOST_NAMED + 1).map(|more| format!("{} more", more + 1));
        targets.iter().take(MOST_NAMED).map(name).chain(more).collect::<Vec<_>>().join(" and ")
    }

    pub(super) fn impact(&self) -> Result<Output> {
        let (library, targets) = (self.library, self.targets("the id of a spec or decision")?);
        let starts = self.documents(&targets);
        let mut found: Vec<(Doc, Option<Reached>)> = Vec::new();
        // For code, the documents that govern it are part of the answer.
        found.extend(starts.iter().filter(|&&doc| !targets.contains(&Node::Document(doc))).map(|&doc| (doc, None)));
        for reached in starts.iter().flat_map(|&start| library.impact(start, self.args.max_hops)) {
            if found.iter().all(|&(known, _)| known != reached.doc) {
                found.push((reached.doc, Some(reached)));
            }
        }
        let docs: Vec<Doc> = found.iter().map(|&(doc, _)| doc).collect();
        let mut beyond = starts.iter().flat_map(|&start| library.impact(start, u32::MAX)).map(|reached| reached.doc);
        let cut = if beyond.any(|doc| !docs.contains(&doc)) { "; more lie beyond max_hops" } else { "" };
        let summary = match docs.len() {
            0 => format!("{}: no spec or decision is linked to it{}", self.names(&targets), so_far(self.view)),
            count => format!("{}: {}{cut}", self.names(&targets), counted(count, "linked document")),
        };
        let others = docs.iter().copied().filter(|doc| !starts.contains(doc));
        let heading = self.heading(summary, &starts.iter().copied().chain(others).collect::<Vec<_>>());
        Ok(self.list(heading, &found, |&(doc, reached)| {
            let mut row = self.document(doc);
            row.hops = Some(reached.map_or(0, |reached| reached.hops));
            row.detail =
                reached.map(|Reached { link, .. }| format!("{} {}", link.phrase(doc), library[link.other(doc)].name()));
            row
        }))
    }

    pub(super) fn implementers(&self) -> Result<Output> {
        enum Implementer {
            Code(Binding),
            Document(Doc),
        }
        let (library, targets) = (self.library, self.targets("the id of a spec or decision")?);
        let docs = documents_in(&targets);
        if docs.is_empty() {
            return Err(Error::failed("`target` is no spec or decision. For what governs code, use view=specs"));
        }
        let links = docs.iter().flat_map(|&doc| library.links(doc).iter().filter(move |link| link.to == doc));
        let by_link =
            links.filter(|link| link.relation == Relation::Implements).map(|link| Implementer::Document(link.from));
        let bindings = library.bindings(|doc| docs.contains(&doc));
        let found: Vec<_> = bindings.into_iter().map(Implementer::Code).chain(by_link).collect();
        let summary = match found.len() {
            0 => format!(
                "{}: no implementer{}. A comment `implements {}` over a symbol binds it",
                self.names(&targets),
                so_far(self.view),
                library[docs[0]].name()
            ),
            count => format!("{}: {}", self.names(&targets), counted(count, "implementer")),
        };
        Ok(self.list(self.heading(summary, &docs), &found, |implementer| match implementer {
            Implementer::Code(binding) => {
                let of = if docs.len() > 1 {
                    format!(", for {}", Citation::of(library, binding.doc))
                } else {
                    String::new()
                };
                self.code(&binding.target).with_detail(format!("{}{of}", how_bound(binding)))
            }
            Implementer::Document(doc) => self.document(*doc).with_detail("says that it implements it".into()),
        }))
    }

    pub(super) fn specs(&self) -> Result<Output> {
        let (library, targets) = (self.library, self.targets("a symbol or a file")?);
        let symbols = code_in(&targets);
        if symbols.is_empty() {
            return Err(Error::failed(
                "`target` is a document, not code. For its links, use view=impact or implementers",
            ));
        }
        // Namesakes are answered apart, so one spec may come for each.
        let found: Vec<Binding> = symbols.iter().flat_map(|&symbol| library.governing(&[symbol])).collect();
        let summary = match found.len() {
            0 => format!("{}: no spec or decision is bound to it{}", self.names(&targets), so_far(self.view)),
            count => format!("{}: {}", self.names(&targets), counted(count, "governing document")),
        };
        let docs: Vec<Doc> = found.iter().map(|binding| binding.doc).collect();
        Ok(self.list(self.heading(summary, &docs), &found, |binding| {
            let bound = match &binding.target {
                Target::Code(symbol) => Symbol::of(self.view, *symbol).to_string(),
                Target::Folder(folder) => format!("{folder}/"),
            };
            let mut row = self.document(binding.doc).with_detail(format!("{bound} is {}", how_bound(binding)));
            if library[binding.doc].kind == Kind::Spec {
                row.decisions =
                    library.decisions_behind(binding.doc).into_iter().map(|it| Citation::of(library, it)).collect();
            }
            row
        }))
    }

    pub(super) fn drift(&self) -> Result<Output> {
        let Drift { mut problems, mut unchecked, is_sparse, .. } = self.library.drift();
        match self.target().filter(|&target| self.view.file(target).is_none()).and_then(Id::parse) {
            Some(id) => {
                problems.retain(|problem| problem.id.as_deref().and_then(Id::parse).is_some_and(|own| own == id));
                unchecked.retain(|&(_, doc)| self.library[doc].id.as_ref() == Some(&id));
            }
            None => {
                let filter = PathFilter::new(self.call, self.view, self.target())?;
                problems.retain(|problem| filter.matches(problem.file.as_deref().unwrap_or_default()));
            }
        }
        let checked = self.library.docs().filter(|&doc| self.library[doc].kind != Kind::Page).count();
        let mut gaps = String::new();
        for same in unchecked.chunk_by(|a, b| a.0 == b.0) {
            let names: Vec<String> =
                same.iter().take(MOST_UNCHECKED).map(|&(_, doc)| self.library[doc].name()).collect();
            let more = same.len().checked_sub(MOST_UNCHECKED + 1).map(|more| format!(" and {} more", more + 1));
            let (names, more, why) = (names.join(", "), more.unwrap_or_default(), same[0].0);
            gaps += &format!("Not checked for changed code: {names}{more}, since {why}. ");
        }
        if is_sparse {
            gaps += "Not checked for missing code or documents, since this checkout is sparse. ";
        }
        let found = match problems.len() {
            0 if !gaps.is_empty() => "The other checks find nothing".into(),
            count => counted(count, "problem"),
        };
        let no_git = if self.call.project().root().git().is_none() {
            "; with no git history, changed code is not looked for"
        } else {
            ""
        };
        let (so_far, checked) = (so_far(self.view), counted(checked, "document"));
        let summary = format!("{gaps}{found}{so_far} in {checked} (specs, decisions and hubs) and their code{no_git}");
        Ok(self.list(self.heading(summary, &[]), &problems, Row::of_problem))
    }

    pub(super) fn confidence(&self) -> Result<Output> {
        let (library, confidence) = (self.library, &self.knowledge.confidence);
        let nodes_of = |subject: &Subject| match subject {
            Subject::Code(symbol) => vec![Node::Code(*symbol)],
            Subject::Document(id) => library.with_id(id).iter().copied().map(Node::Document).collect(),
        };
        let nodes = match self.target() {
            Some(_) => self.targets("")?,
            None => confidence.ratings().flat_map(|(subject, _)| nodes_of(subject)).collect(),
        };
        let rated = |node: Node| {
            let (mut row, subject) = match node {
                Node::Code(symbol) => (self.symbol(symbol), Some(Subject::Code(symbol))),
                Node::Document(doc) => (self.document(doc), library.subject(doc)),
            };
            let events = subject.map_or(0, |subject| confidence.events(&subject));
            // Only a doubt is shown otherwise.
            row.label += if row.confidence == Some(1.0) { ", confidence 1" } else { "" };
            row.with_detail(counted(events as usize, "event"))
        };
        let mut rows: Vec<Row> = nodes.into_iter().map(rated).collect();
        rows.sort_by(|a, b| {
            a.confidence.partial_cmp(&b.confidence).unwrap_or(std::cmp::Ordering::Equal).then(a.label.cmp(&b.label))
        });
        let summary = match (&rows[..], self.target()) {
            ([], _) => "Nothing has had feedback, so everything has a confidence of 1.".to_owned(),
            ([_, .., highest], None) => format!(
                "{} rated, lowest first. The highest is {}. All else has a confidence of 1",
                rows.len(),
                highest.label.trim_end_matches(", confidence 1")
            ),
            _ => "Confidence runs from 0.1 to 1".to_owned(),
        };
        Ok(self.list(self.heading(summary, &[]), &rows, Row::clone))
    }
}

fn how_bound(binding: &Binding) -> String {
    match binding.kind {
        BindingKind::Comment => format!("bound by the comment on line {}", binding.line),
        BindingKind::Named => format!("named on line {} of the document", binding.line),
    }
}

fn documents_in(nodes: &[Node]) -> Vec<Doc> {
    nodes.iter().filter_map(|node| if let Node::Document(doc) = node { Some(*doc) } else { None }).collect()
}

fn code_in(nodes: &[Node]) -> Vec<DefRef> {
    nodes.iter().filter_map(|node| if let Node::Code(symbol) = node { Some(*symbol) } else { None }).collect()
}
