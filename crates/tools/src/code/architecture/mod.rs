//! `code_architecture`: the project as a whole.
//!
//! Nothing here is in the index. Each view is worked out on first use, and kept until the code changes.

mod clusters;
mod modules;
mod overview;
mod quality;
mod routes;
mod selection;
mod system;

use rutter_locate::Symbol;
use rutter_workspace::text::{Text, say, with_previous};
use rutter_workspace::{Call, Command, Error, Merge, Page, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::selection::Selection;

pub(crate) use self::system::{System, in_root, infrastructure, observed, services};

pub(crate) struct Architecture;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// What to show.
    #[serde(default)]
    view: ArchitectureView,
    /// Only this folder or glob.
    path: Option<String>,
    /// For view=clusters: the id of one to open.
    cluster: Option<String>,
    /// For view=modules: draw the graph as Mermaid.
    #[serde(default)]
    mermaid: bool,
    /// For view=dead_code: also exported symbols, which other projects may use.
    #[serde(default)]
    include_exported: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ArchitectureView {
    #[default]
    Overview,
    Modules,
    Clusters,
    Routes,
    Hotspots,
    Cycles,
    DeadCode,
    Duplicates,
    Infrastructure,
}

/// `modules`, `dependencies` and `clusters` are whole, however much of them the text shows. Other lists hold one page.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    view: ArchitectureView,
    summary: String,
    languages: Vec<overview::LanguageRow>,
    packages: Vec<overview::PackageRow>,
    entry_points: Vec<Symbol>,
    decisions: Vec<crate::knowledge::Citation>,
    modules: Vec<modules::ModuleRow>,
    dependencies: Vec<modules::DependencyRow>,
    mermaid: Option<modules::Mermaid>,
    cycles: Vec<modules::CycleRow>,
    clusters: Vec<clusters::ClusterRow>,
    /// Of the cluster that was opened: symbols that call each other.
    communities: Vec<clusters::CommunityRow>,
    routes: Vec<routes::RouteRow>,
    requests: Vec<routes::RequestRow>,
    resources: Vec<routes::ResourceRow>,
    hotspots: Vec<quality::HotspotRow>,
    dead_code: Vec<quality::UnusedRow>,
    duplicates: Vec<quality::ClonesRow>,
    #[serde(flatten)]
    page: Page,
    /// What the text shows under the summary.
    #[serde(skip)]
    lines: Vec<String>,
}

impl Merge for Output {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            view: shared, summary: summary, languages: list, packages: list, entry_points: list, decisions: list,
            modules: list, dependencies: list, mermaid: optional, cycles: list, clusters: list, communities: list,
            routes: list, requests: list, resources: list, hotspots: list, dead_code: list, duplicates: list,
            page: nested, lines: text_only,
        })
    }
}

impl Tool for Architecture {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "How the project is put together; call it first in unfamiliar code. routes also \
             links clients to handlers.",
        ),
        budget: Some(2000),
        paged: true,
        commands: &[Command {
            name: "architecture",
            about: "Show how the project is put together",
            positional: &["view"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Code,
            "code_architecture",
            "See the whole system",
            "How the project is put together. Call it first in unfamiliar code, in place of listing folders. Views: \
             overview, modules (dependencies and layers), clusters (features), hotspots (central, complex, often \
             changed), routes (HTTP, gRPC and topics, with handlers and clients), infrastructure (Docker, Kubernetes), \
             cycles, dead_code, duplicates.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        args.check()?;
        if args.view == ArchitectureView::Infrastructure {
            call.needs_no_source();
        }
        call.read(|view| {
            let selection = Selection::new(call, view, args.path.as_deref())?;
            let output = match args.view {
                ArchitectureView::Overview => selection.overview()?,
                ArchitectureView::Modules => selection.module_graph(args.mermaid)?,
                ArchitectureView::Cycles => selection.cycles()?,
                ArchitectureView::Clusters => selection.clusters(args.cluster.as_deref())?,
                ArchitectureView::Routes => selection.routes()?,
                ArchitectureView::Infrastructure => selection.resources()?,
                ArchitectureView::Hotspots => selection.hotspots()?,
                ArchitectureView::DeadCode => selection.dead_code(args.include_exported)?,
                ArchitectureView::Duplicates => selection.duplicates()?,
            };
            Ok(Output { view: args.view, ..output })
        })
    }

    fn render(output: &Output, text: &mut Text) {
        say!(text, "{}", output.summary);
        render_lines(text, &output.lines);
        output.page.render(text);
    }
}

impl Args {
    fn check(&self) -> Result<()> {
        let owners = [
            ("cluster", self.cluster.is_some(), ArchitectureView::Clusters, "clusters"),
            ("mermaid", self.mermaid, ArchitectureView::Modules, "modules"),
            ("include_exported", self.include_exported, ArchitectureView::DeadCode, "dead_code"),
        ];
        match owners.iter().find(|(_, is_given, owner, _)| *is_given && *owner != self.view) {
            Some((name, .., view)) => {
                Err(Error::usage(format!("`{name}` belongs to view={view}; set that, or leave it out")))
            }
            None => Ok(()),
        }
    }
}

impl Output {
    fn with_summary(summary: String) -> Self {
        Self { summary, ..Self::default() }
    }

    /// Puts one page of a list into the text, and returns its rows. `lines` is given a row and the one before it.
    fn show<R>(
        &mut self,
        call: &Call<'_>,
        total: usize,
        row: impl FnMut(usize) -> R,
        lines: impl Fn(&R, Option<&R>) -> Vec<String>,
    ) -> Vec<R> {
        let mut budget = call.budget();
        budget.spend(|text| Architecture::render(self, text));
        let render = |text: &mut Text, row: &R, previous: Option<&R>| render_lines(text, &lines(row, previous));
        let (rows, page) = call.page(&mut budget, total, usize::MAX, row, render);
        self.lines.extend(with_previous(&rows).flat_map(|(row, previous)| lines(row, previous)));
        self.page = page;
        rows
    }
}

fn render_lines(text: &mut Text, lines: &[String]) {
    lines.iter().for_each(|line| say!(text, "{line}"));
}
