//! view=related across specs and decisions, in the order that feedback gives.

use rutter_analysis::trace::{Findings, Hit, Relation};
use rutter_graph::View;
use rutter_knowledge::{Doc, Id, Library, Node, Reach};
use rutter_locate::Symbol;
use rutter_model::DefRef;
use rutter_workspace::Call;
use rutter_workspace::text::counted;

use super::rows::Row;
use crate::knowledge::{Citation, Knowledge, Weights};

/// What each place down the list costs, so that a confidence of 0.75 moves a symbol about three.
const NEXT_PLACE: f32 = 0.9;
const MOST_DOCUMENTS: usize = 10;
const MOST_CROSSED: usize = 20;

pub(super) struct DocumentLinks<'a> {
    view: &'a View,
    knowledge: &'a Knowledge<'a>,
    library: Library<'a>,
    weights: Weights,
}

/// Adds the count of documents to what is said `of_code`, which gives way if it is only that there is none.
pub(super) fn summary(of_code: String, has_code: bool, documents: usize) -> String {
    match documents {
        0 => of_code,
        _ if has_code => format!("{}; {of_code}", counted(documents, "document")),
        _ => counted(documents, "document"),
    }
}

impl<'a> DocumentLinks<'a> {
    pub(super) fn new(call: &Call<'_>, view: &'a View, knowledge: &'a Knowledge<'a>) -> Self {
        Self { view, knowledge, library: knowledge.library(Reach::Governing), weights: Weights::of(call, view) }
    }

    /// The spec or decision that a symbol argument names by its id or path.
    pub(super) fn document(&self, typed: &str) -> Option<Doc> {
        let by_id = Id::parse(typed).and_then(|id| self.library.with_id(&id).first().copied());
        by_id.or_else(|| self.library.at_path(typed.trim()))
    }

    /// Adds the code that shares a document with `start`, weighs all of it, and gives the documents.
    pub(super) fn cross(&self, subject: usize, start: Node, found: &mut Findings) -> Vec<Row> {
        let (mut documents, mut code) = (Vec::new(), Vec::new());
        for (node, hops) in self.library.related(start) {
            match node {
                Node::Document(doc) => documents.push((doc, hops)),
                Node::Code(symbol) => code.push((symbol, hops)),
            }
        }
        let place = |hit: (usize, &Hit)| (NEXT_PLACE.powi(hit.0 as i32), *hit.1);
        let mut scored: Vec<(f32, Hit)> = found.proven.iter().enumerate().map(place).collect();
        for (symbol, hops) in code.into_iter().take(MOST_CROSSED) {
            let score = NEXT_PLACE.powi(hops as i32);
            match scored.iter_mut().find(|(_, hit)| hit.symbol == symbol) {
                Some((known, _)) => *known = known.max(score),
                None => scored.push((score, self.hit(start, symbol, hops))),
            }
        }
        let weighed = |(score, hit): &(f32, Hit)| score * self.weights.get(hit.symbol);
        scored.sort_by(|a, b| a.1.is_test.cmp(&b.1.is_test).then(weighed(b).total_cmp(&weighed(a))));
        found.proven = scored.into_iter().map(|(_, hit)| hit).collect();

        let score = |&(doc, hops): &(Doc, u32)| self.knowledge.confidence_in(&self.library, doc) / f64::from(hops);
        documents.sort_by(|a, b| score(b).total_cmp(&score(a)));
        documents
            .into_iter()
            .take(MOST_DOCUMENTS)
            .map(|(doc, hops)| Row::of_document(self.as_symbol(doc), subject, hops))
            .collect()
    }

    fn hit(&self, start: Node, symbol: DefRef, depth: u32) -> Hit {
        let from = if let Node::Code(from) = start { from } else { symbol };
        Hit::new(self.view, Relation::Related, symbol, depth, from)
    }

    /// Its name is its id. A recorded decision has an empty file.
    pub(super) fn as_symbol(&self, doc: Doc) -> Symbol {
        let citation = Citation::of(&self.library, doc);
        let (name, state) = (self.library[doc].name(), citation.state().map(|state| format!(" [{state}]")));
        let qualified_name = format!("{name} \"{}\"{}", citation.title, state.unwrap_or_default());
        Symbol { name, qualified_name, kind: citation.kind, file: citation.file.unwrap_or_default(), line: 1 }
    }
}
