//! `knowledge_query`: specs, decisions and hubs, and the code that they are about.

mod decision;
mod hubs;
mod lists;
mod row;

use rutter_graph::View;
use rutter_knowledge::{Doc, Library, Node, Reach};
use rutter_workspace::text::{Budget, Text, say};
use rutter_workspace::{Call, Command, Error, Merge, Page, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::decision::{SectionRow, VersionRow};
use self::row::Row;
use super::{Knowledge, find_targets};

const MOST_PROBLEMS: usize = 4;

pub(crate) struct Query;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// What to ask.
    #[serde(default)]
    view: QueryView,
    /// search, hubs: words or a name. impact, implementers, decision: an id. specs: a symbol or file. Else a filter.
    target: Option<String>,
    /// For impact: how far to follow supersession. A direct link is one hop.
    #[serde(default = "default_hops")]
    #[schemars(range(min = 1))]
    max_hops: u32,
}

fn default_hops() -> u32 {
    3
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum QueryView {
    #[default]
    Search,
    Impact,
    Implementers,
    Specs,
    Decision,
    Hubs,
    Orphans,
    Drift,
    Confidence,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    view: QueryView,
    summary: String,
    /// What is wrong with the documents in this answer. view=drift lists all.
    problems: Vec<String>,
    results: Vec<Row>,
    /// For view=decision.
    sections: Vec<SectionRow>,
    /// For view=decision: a record's versions or a file's commits, newest first.
    history: Vec<VersionRow>,
    #[serde(flatten)]
    page: Page,
}

impl Merge for Output {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            view: shared, summary: summary, problems: sentences, results: list, sections: list, history: list,
            page: nested,
        })
    }
}

const fn command(name: &'static str, about: &'static str, preset: &'static [(&'static str, &'static str)]) -> Command {
    Command { name, about, positional: &["target"], preset }
}

impl Tool for Query {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some("Why code is as it is, from specs (SPEC-001), decisions (ADR-001) and feature hubs."),
        budget: Some(2000),
        paged: true,
        needs_index: true,
        commands: &[
            command("knowledge search", "Find documents, or list the specs and decisions", &[("view", "search")]),
            command("knowledge impact", "List the decisions behind a spec", &[("view", "impact")]),
            command("knowledge implementers", "List the code that implements a spec", &[("view", "implementers")]),
            command("knowledge specs", "List what governs a file or symbol", &[("view", "specs")]),
            command("knowledge decision", "Show a decision, with its history", &[("view", "decision")]),
            command("knowledge hubs", "List or rank the feature hubs, or show one", &[("view", "hubs")]),
            command("knowledge orphans", "List the source that no hub reaches", &[("view", "orphans")]),
            command("knowledge drift", "List where documents and code have come apart", &[("view", "drift")]),
            command("knowledge confidence", "List what feedback has rated", &[("view", "confidence")]),
        ],
        only_for: &[("max_hops", "impact")],
        ..Spec::new(
            Toolset::Knowledge,
            "knowledge_query",
            "Ask of specs and decisions",
            "Ask why code is as it is, and what it must do, from the project's Markdown: specs (SPEC-001), decisions \
             (ADR-001) and feature hubs. Views: search (by text; with no target, every spec and decision), impact (the \
             decisions behind a spec, and which is in force), implementers (a spec's code), specs (what governs a \
             symbol or file), decision (one document, or ID#Section, with its history), hubs (list, rank for a \
             question, or show one), orphans (source that no hub reaches), drift (where documents and code have come \
             apart), confidence (what feedback has rated).",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        call.needs_no_source();
        call.read(|view| {
            let knowledge = Knowledge::open(call, view)?;
            let is_about_ids = matches!(args.view, QueryView::Impact | QueryView::Implementers | QueryView::Specs);
            let library = knowledge.library(if is_about_ids { Reach::Governing } else { Reach::Everything });
            let lookup = Lookup { call, view, knowledge: &knowledge, library: &library, args: &args };
            match args.view {
                QueryView::Search => Ok(lookup.search()),
                QueryView::Impact => lookup.impact(),
                QueryView::Implementers => lookup.implementers(),
                QueryView::Specs => lookup.specs(),
                QueryView::Decision => lookup.decision(),
                QueryView::Hubs => Ok(lookup.hubs()),
                QueryView::Orphans => lookup.orphans(),
                QueryView::Drift => lookup.drift(),
                QueryView::Confidence => lookup.confidence(),
            }
        })
    }

    fn render(output: &Output, text: &mut Text) {
        say!(text, "{}", output.summary);
        output.problems.iter().for_each(|problem| say!(text, "Problem: {problem}"));
        output.results.iter().for_each(|row| row.render(text));
        output.history.iter().for_each(|version| version.render(text));
        output.sections.iter().for_each(|section| section.render(text));
        output.page.render(text);
    }
}

/// One question to one view. Each of the tool's views is a method.
struct Lookup<'a> {
    call: &'a Call<'a>,
    view: &'a View,
    knowledge: &'a Knowledge<'a>,
    library: &'a Library<'a>,
    args: &'a Args,
}

impl Lookup<'_> {
    fn target(&self) -> Option<&str> {
        self.args.target.as_deref().map(str::trim)
    }

    /// `wanted` says what the view takes, for the caller who gave nothing.
    fn targets(&self, wanted: &str) -> Result<Vec<Node>> {
        let target = self.target().ok_or_else(|| Error::usage(format!("this view needs `target`: {wanted}")))?;
        find_targets(self.call, self.view, self.library, target)
    }

    /// An answer with no results yet, which tells of the problems of `docs`.
    fn heading(&self, summary: String, docs: &[Doc]) -> Output {
        let problems = docs.iter().flat_map(|&doc| self.library.problems(doc).into_iter().map(move |it| (doc, it)));
        let problems = problems.map(|(doc, problem)| format!("{}: {}", self.library[doc].name(), problem.message));
        let failure =
            self.knowledge.store_failure.iter().map(|error| format!("records and feedback are left out: {error}"));
        Output {
            view: self.args.view,
            summary,
            problems: failure.chain(problems).take(MOST_PROBLEMS).collect(),
            ..Output::default()
        }
    }

    fn budget_after(&self, output: &Output) -> Budget {
        let mut budget = self.call.budget();
        budget.spend(|text| Query::render(output, text));
        budget
    }

    /// Adds the page of `items` that the cursor and the budget choose.
    fn list<T>(&self, heading: Output, items: &[T], row: impl Fn(&T) -> Row) -> Output {
        let mut budget = self.budget_after(&heading);
        let (results, page) = self.call.page(
            &mut budget,
            items.len(),
            usize::MAX,
            |index| row(&items[index]),
            |text, row, _| row.render(text),
        );
        Output { results, page, ..heading }
    }
}
