//! `code_changes`: what the work in progress touches and breaks.

mod across;
mod breakage;
mod companions;
mod diff;
mod risk;
mod rows;

use rutter_graph::View;
use rutter_model::{DefId, DefRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::breakage::{BrokenSite, Compared};
use self::companions::Companion;
pub(crate) use self::diff::{ChangedFile, Diff, FileStatus};
use self::risk::ChangedSymbol;
use self::rows::{EdgeRow, FileRow, HunkRow, Row};
use super::architecture::System;
use super::{PathFilter, Symbol};
use crate::frame::{Call, Command, Page, Result, Spec, Tool, Toolset};
use crate::knowledge::InForce;
use crate::memory::NotesBeside;
use crate::text::{Text, counted, say, with_previous};

pub(crate) struct Changes;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// A branch, tag or commit: covers everything since HEAD forked from it. Default: uncommitted work.
    base: Option<String>,
    /// Only changes in this folder or glob. What they break is sought everywhere.
    path: Option<String>,
    /// What to show.
    #[serde(default)]
    view: ChangesView,
    /// Hops within which dependents are counted.
    #[serde(default = "two")]
    #[schemars(range(min = 1))]
    depth: u32,
}

fn two() -> u32 {
    2
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ChangesView {
    #[default]
    Impact,
    Status,
    Hunks,
    Graph,
}

/// `hunks` and `edges` hold one page. The other lists are whole, however much of them the text shows.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    view: ChangesView,
    /// The commit that the files are compared with.
    since: Option<String>,
    summary: String,
    files: Vec<FileRow>,
    symbols: Vec<ChangedSymbol>,
    broken: Vec<BrokenSite>,
    tests: Vec<Symbol>,
    /// Those who reach a changed symbol by a request, or were observed to call it.
    clients: Vec<across::Client>,
    /// Unchanged files that usually change with these.
    companions: Vec<Companion>,
    hunks: Vec<HunkRow>,
    edges: Vec<EdgeRow>,
    #[serde(flatten)]
    notes: NotesBeside,
    #[serde(flatten)]
    in_force: InForce,
    #[serde(flatten)]
    page: Page,
    #[serde(skip)]
    shown: Vec<Row>,
}

impl Tool for Changes {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Call after editing, in place of git diff: changed symbols by risk, callers now broken, tests to run. \
             base: a branch or commit; default, uncommitted work.",
        ),
        budget: Some(2000),
        paged: true,
        every_root: true,
        commands: &[Command {
            name: "changes",
            about: "Show what a change touches and breaks",
            positional: &[],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Code,
            "code_changes",
            "Check a change",
            "Call it after editing and before tests or a commit, in place of git diff. Views: impact (changed symbols \
             by risk, callers and implementations that are now broken, tests to run), status (files), hunks (the \
             diff), graph (symbols and edges added and removed).",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        call.read(|view| report(call, view, &args))
    }

    fn render(output: &Output, text: &mut Text) {
        say!(text, "{}", output.summary);
        with_previous(&output.shown).for_each(|(row, previous)| row.render(text, previous));
        output.page.render(text);
        output.in_force.render(text);
        output.notes.render(text);
    }
}

fn report(call: &Call<'_>, after: &View, args: &Args) -> Result<Output> {
    let mut diff = Diff::read(call, args.base.as_deref())?;
    let filter = PathFilter::new(call, after, args.path.as_deref())
        .or_else(|_| PathFilter::new(call, &diff.view_before(call, after)?, args.path.as_deref()))?;
    // The whole change is compared, so that a move out of `path` is no removal.
    let compares = matches!(args.view, ChangesView::Impact | ChangesView::Graph);
    let before = compares.then(|| diff.view_before(call, after)).transpose()?;
    let pairs = before.as_ref().map(|before| diff.pairs(before, after)).unwrap_or_default();
    let mut compared = before.as_ref().map(|before| Compared::new(before, after, &pairs));
    let companions = if args.view == ChangesView::Impact { companions::find(call, after, &diff)? } else { Vec::new() };
    diff.files.retain(|file| filter.matches(file.path.as_str()) || filter.matches(file.old_path().as_str()));
    compared.iter_mut().for_each(|compared| compared.narrow(|path| filter.matches(path)));
    call.check_health(after, diff.files.iter().filter_map(|file| after.file(file.path.as_str())));

    let files = diff.files.iter().map(FileRow::of).collect();
    let mut output = Output { view: args.view, since: diff.since.clone(), files, ..Output::default() };
    let rows = match (args.view, &compared) {
        (ChangesView::Hunks, _) => hunk_rows(after, &diff),
        (ChangesView::Status, _) | (_, None) => output.files.iter().cloned().map(Row::File).collect(),
        (ChangesView::Graph, Some(compared)) => {
            output.symbols = compared.changes.iter().filter_map(|change| ChangedSymbol::of(compared, change)).collect();
            let edges = compared.edges().into_iter().map(|edge| Row::Edge(EdgeRow::of(compared, &edge)));
            output.symbols.iter().cloned().map(Row::Symbol).chain(edges).collect()
        }
        (ChangesView::Impact, Some(compared)) => {
            output.broken = compared.broken(call);
            (output.symbols, output.tests) = risk::assess(call, compared, &output.broken, args.depth)?;
            let system = System::for_crossing(call, after)?;
            output.broken.extend(across::stranded(call, &system, compared, &filter));
            output.clients = across::clients(call, &system, compared, args.depth);
            output.companions = companions.into_iter().filter(|companion| filter.matches(&companion.with)).collect();
            output.impact_rows()
        }
    };
    output.summary = output.summarise(args.base.as_deref(), after.is_complete());

    let mut budget = call.budget();
    budget.spend(|text| say!(text, "{}", output.summary));
    if let Some(compared) = compared.filter(|_| args.view == ChangesView::Impact && call.is_first_page()) {
        let files = diff
            .files
            .iter()
            .filter_map(|file| after.file(file.path.as_str()))
            .map(|file| DefRef { file, def: DefId::NONE });
        let touched: Vec<DefRef> = compared.changes.iter().filter_map(|change| change.new).chain(files).collect();
        output.notes = NotesBeside::find(call, after, &touched, &mut budget);
        output.in_force = InForce::find(call, after, &touched, &mut budget);
    }
    let render = |text: &mut Text, row: &Row, previous: Option<&Row>| row.render(text, previous);
    (output.shown, output.page) = call.page(&mut budget, rows.len(), usize::MAX, |at| rows[at].clone(), render);
    for row in &output.shown {
        match row {
            Row::Hunk(hunk) => output.hunks.push(hunk.clone()),
            Row::Edge(edge) => output.edges.push(edge.clone()),
            _ => {}
        }
    }
    Ok(output)
}

fn hunk_rows(view: &View, diff: &Diff) -> Vec<Row> {
    let rows = diff.files.iter().flat_map(|file| {
        let facts = view.file(file.path.as_str()).map(|file| view.facts(file));
        HunkRow::all(file, move |line| Some(facts?.qualified_name(facts?.def_at_line(line)?)))
    });
    rows.map(Row::Hunk).collect()
}

impl Output {
    fn impact_rows(&self) -> Vec<Row> {
        let mut tests: Vec<Vec<Symbol>> = Vec::new();
        for test in &self.tests {
            match tests.iter_mut().find(|group| group[0].file == test.file) {
                Some(group) => group.push(test.clone()),
                None => tests.push(vec![test.clone()]),
            }
        }
        let mut rows: Vec<Row> = self.broken.iter().cloned().map(Row::Broken).collect();
        rows.extend(self.symbols.iter().cloned().map(Row::Symbol));
        rows.extend(self.clients.iter().cloned().map(Row::Client));
        rows.extend(self.companions.iter().cloned().map(Row::Companion));
        rows.extend(tests.into_iter().map(Row::Tests));
        rows.extend(self.files.iter().cloned().map(Row::File));
        rows
    }

    fn summarise(&self, base: Option<&str>, is_complete: bool) -> String {
        let since = match (base, &self.since) {
            (_, None) => "with no commit yet".to_owned(),
            (None, _) => "since HEAD".to_owned(),
            (Some(base), Some(commit)) => format!("since {base} (forked at {commit:.8})"),
        };
        if self.files.is_empty() {
            return format!("No changes {since}.");
        }
        let total = |count: fn(&FileRow) -> Option<usize>| self.files.iter().filter_map(count).sum::<usize>();
        let (added, removed) = (total(|file| file.added), total(|file| file.removed));
        let files = format!("{} changed {since} (+{added} -{removed})", counted(self.files.len(), "file"));
        let symbols = counted(self.symbols.len(), "symbol");
        let broken = match self.broken.len() {
            0 if is_complete => "no proven use is broken".to_owned(),
            0 => "what is broken is not known yet".to_owned(),
            count => format!("{} broken", counted(count, "use")),
        };
        match self.view {
            ChangesView::Status | ChangesView::Hunks => format!("{files}."),
            ChangesView::Graph => format!("{files}: {symbols}."),
            ChangesView::Impact => {
                format!("{files}: {symbols}, {broken}, {} to run.", counted(self.tests.len(), "test"))
            }
        }
    }
}
