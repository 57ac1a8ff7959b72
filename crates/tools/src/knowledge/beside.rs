//! Specs and decisions beside the code that another tool shows.

use std::fmt;

use rutter_graph::View;
use rutter_knowledge::{Doc, Kind, Library, Reach, Standing};
use rutter_model::DefRef;
use rutter_workspace::text::{Budget, Text, say};
use rutter_workspace::{Call, Merge, Parts, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

use super::Knowledge;

const MOST_SHOWN: usize = 8;
/// They take at most this part of the budget that they are given.
const SHARE: usize = 2;

/// A document, as answers name it.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Citation {
    /// In upper case. Only specs and decisions have one.
    pub(crate) id: Option<String>,
    /// A recorded decision has none.
    pub(crate) file: Option<String>,
    /// `spec`, `decision`, `hub` or `document`.
    pub(crate) kind: &'static str,
    pub(crate) title: String,
    /// As the document states it, unless another has superseded it.
    pub(crate) status: Option<String>,
    /// What is in force in its place.
    pub(crate) superseded_by: Vec<String>,
}

impl Citation {
    pub(crate) fn of(library: &Library<'_>, doc: Doc) -> Self {
        let document = &library[doc];
        let is_superseded = library.standing(doc) == Standing::Superseded;
        Self {
            id: document.id.as_ref().map(ToString::to_string),
            file: document.path.clone(),
            kind: document.kind.as_str(),
            title: document.title.clone(),
            status: if is_superseded { Some("superseded".into()) } else { document.status.clone() },
            superseded_by: library.successors(doc).into_iter().map(|doc| library[doc].name()).collect(),
        }
    }

    /// `superseded by ADR-002`, or the status.
    pub(crate) fn state(&self) -> Option<String> {
        let successors = (!self.superseded_by.is_empty()).then(|| self.superseded_by.join(" and "));
        successors.map(|ids| format!("superseded by {ids}")).or_else(|| self.status.clone())
    }
}

/// `ADR-002 "Use queues" (doc/adr/0002-use-queues.md)`. A title is the repository's text, so it is quoted.
impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.file.as_deref().unwrap_or("recorded");
        write!(f, "{} \"{}\" ({place})", self.id.as_deref().unwrap_or(self.kind), self.title)
    }
}

/// Flatten it into a result, and render it where it belongs.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InForce {
    /// The specs in force for the code in this answer.
    specs: Vec<Citation>,
    /// The decisions in force for that code and behind those specs.
    decisions: Vec<Citation>,
    #[serde(skip)]
    left_out: usize,
}

impl Merge for InForce {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { specs: list, decisions: list, left_out: text_only })
    }
}

impl InForce {
    /// Those that hold for `shown`, symbols or whole files. Their cost is taken from `budget`.
    pub(crate) fn find(call: &Call<'_>, view: &View, shown: &[DefRef], budget: &mut Budget) -> Self {
        let Some(knowledge) = Knowledge::if_on(call, view) else { return Self::default() };
        let library = knowledge.library(Reach::Governing);
        let docs = library.in_force(shown);
        let first = |count: usize| {
            let of_kind = |kind| {
                let docs = docs[..count].iter().filter(|&&doc| library[doc].kind == kind);
                docs.map(|&doc| Citation::of(&library, doc)).collect()
            };
            Self { specs: of_kind(Kind::Spec), decisions: of_kind(Kind::Decision), left_out: docs.len() - count }
        };
        let fits = |found: &Self| Budget::cost(|text| found.render(text)) <= budget.left() / SHARE;
        let found = (1..=docs.len().min(MOST_SHOWN)).rev().map(first).find(fits).unwrap_or_else(|| first(0));
        budget.spend(|text| found.render(text));
        found
    }

    pub(crate) fn render(&self, text: &mut Text) {
        self.specs.iter().for_each(|spec| say!(text, "Spec: {spec}"));
        self.decisions.iter().for_each(|decision| say!(text, "Decision in force: {decision}"));
        if self.left_out > 0 {
            say!(text, "[specs and decisions left out: {}; see knowledge_query, view=specs]", self.left_out);
        }
    }
}
