//! One result: a document, some code, or a problem.

use rutter_knowledge::{Doc, Problem, ProblemKind, Standing, Subject};
use rutter_locate::Symbol;
use rutter_memory::Target;
use rutter_model::DefRef;
use rutter_workspace::text::{Text, say};
use schemars::JsonSchema;
use serde::Serialize;

use super::Lookup;
use crate::knowledge::Citation;

#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    /// Of a spec or decision, in upper case.
    id: Option<String>,
    pub(super) file: Option<String>,
    pub(super) line: Option<u32>,
    /// Of a symbol or a hub.
    pub(super) name: Option<String>,
    qualified_name: Option<String>,
    /// The kind of document, symbol or problem.
    pub(super) kind: &'static str,
    title: Option<String>,
    status: Option<String>,
    date: Option<String>,
    in_force: Option<bool>,
    superseded_by: Vec<String>,
    pub(super) confidence: Option<f64>,
    /// For impact: the length of the way to it.
    pub(super) hops: Option<u32>,
    /// Why it is a result.
    pub(super) detail: Option<String>,
    /// For a spec, the decisions in force behind it.
    pub(super) decisions: Vec<Citation>,
    /// The line that matched, or a hub's note.
    pub(super) excerpt: Option<String>,
    /// For a hub's code, its definitions.
    pub(super) skeleton: Vec<String>,
    /// How the text names it.
    #[serde(skip)]
    pub(super) label: String,
}

impl Lookup<'_> {
    pub(super) fn document(&self, doc: Doc) -> Row {
        let (citation, document) = (Citation::of(self.library, doc), &self.library[doc]);
        let in_force = citation.id.is_some().then(|| self.library.standing(doc) == Standing::InForce);
        let remarks = [citation.state(), in_force.filter(|&is| is).map(|_| "in force".into()), document.date.clone()];
        let remarks: String = remarks.into_iter().flatten().map(|remark| format!(", {remark}")).collect();
        let label = format!("{citation}{remarks}");
        let Citation { id, file, kind, title, status, superseded_by } = citation;
        let (title, date) = (Some(title), document.date.clone());
        let confidence = Some(self.knowledge.confidence_in(self.library, doc));
        Row { id, file, kind, title, status, superseded_by, date, in_force, confidence, label, ..Row::default() }
    }

    pub(super) fn symbol(&self, symbol: DefRef) -> Row {
        let found = Symbol::of(self.view, symbol);
        let is_symbol = found.kind != Symbol::FILE;
        Row {
            label: format!("{} {found}", found.kind),
            kind: found.kind,
            line: is_symbol.then_some(found.line),
            name: is_symbol.then_some(found.name),
            qualified_name: is_symbol.then_some(found.qualified_name),
            file: Some(found.file),
            confidence: Some(self.knowledge.confidence.of(&Subject::Code(symbol))),
            ..Row::default()
        }
    }

    pub(super) fn code(&self, target: &Target) -> Row {
        match target {
            Target::Code(symbol) => self.symbol(*symbol),
            Target::Folder(path) => Row { file: Some(path.to_string()), ..Row::plain("folder", &format!("{path}/")) },
        }
    }
}

impl Row {
    pub(super) fn plain(kind: &'static str, name: &str) -> Self {
        Self { kind, label: format!("{kind} {name}"), ..Self::default() }
    }

    pub(super) fn of_problem(problem: &Problem) -> Self {
        let Problem { kind, id, file, line, name, message, .. } = problem.clone();
        let place = file.as_ref().map_or_else(|| "recorded".into(), |file| format!("{file}:{line}"));
        // A name that is gone is in the message already.
        let subject = name.as_ref().filter(|_| kind != ProblemKind::GoneCode).or(id.as_ref());
        let subject = subject.map(|subject| format!("{subject} ")).unwrap_or_default();
        let label = format!("{}: {subject}({place})", kind.as_str());
        Self { kind: kind.as_str(), id, file, line: Some(line), name, detail: Some(message), label, ..Self::default() }
    }

    pub(super) fn with_detail(self, detail: String) -> Self {
        Self { detail: Some(detail), ..self }
    }

    pub(super) fn render(&self, text: &mut Text) {
        let confidence = self.confidence.filter(|&confidence| confidence < 1.0).map(|it| format!(", confidence {it}"));
        let detail = self.detail.as_ref().map(|detail| format!(": {detail}"));
        say!(text, "{}{}{}", self.label, confidence.unwrap_or_default(), detail.unwrap_or_default());
        match (&self.excerpt, self.line) {
            (Some(excerpt), Some(line)) if self.title.is_some() => text.source(line, excerpt),
            (Some(note), _) => text.quote(note),
            (None, _) => {}
        }
        self.decisions.iter().for_each(|decision| say!(text, "  decision in force: {decision}"));
        self.skeleton.iter().for_each(|signature| say!(text, "{signature}"));
    }
}
