//! `code_changes`: what the work in progress touches and breaks.

mod across;
mod risk;
mod rows;
mod to_check;
mod to_run;

use rutter_changes::{CommandRow, Diff, NotChecked, Problem, Sides, TestRow, TestsToRun};
use rutter_graph::View;
use rutter_locate::PathFilter;
use rutter_model::{DefId, DefRef};
use rutter_repo::Span;
use rutter_workspace::text::{Text, counted, say, with_previous};
use rutter_workspace::{Call, Command, Merge, Page, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::risk::ChangedSymbol;
use self::rows::{Companion, EdgeRow, FileRow, HunkRow, Row};
use super::architecture::System;
use crate::knowledge::InForce;
use crate::memory::NotesBeside;

/// So many changed symbols come before the tests, and the others after them.
const FIRST_SYMBOLS: usize = 25;

pub(crate) struct Changes;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// A branch or commit: all since HEAD forked from it. Or `A..B`, or `HASH^!`. Default: uncommitted work.
    base: Option<String>,
    /// Only changes in these folders or globs. What they break is sought everywhere.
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
    Tests,
}

impl ChangesView {
    /// Whether it needs the graph on both sides.
    fn compares(self) -> bool {
        matches!(self, Self::Impact | Self::Graph | Self::Tests)
    }
}

/// `hunks` and `edges` hold one page. The other lists are whole, however much of them the text shows.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    view: ChangesView,
    /// The commit that the files are compared with, unless that differs between the roots.
    since: Option<String>,
    summary: String,
    files: Vec<FileRow>,
    /// The changed files whose symbols, or whose users, are not known.
    not_checked: Vec<NotChecked>,
    symbols: Vec<ChangedSymbol>,
    /// Lines that are proven wrong.
    broken: Vec<Problem>,
    /// Lines that depend on what changed, and cannot be judged.
    to_check: Vec<Problem>,
    /// The tests that could run what changed, the nearest first.
    tests: Vec<TestRow>,
    /// What runs them.
    commands: Vec<CommandRow>,
    /// The files among them whose runner is not known.
    without_command: Vec<String>,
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

impl Merge for Output {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            view: shared, since: shared, summary: summary, files: list, not_checked: list, symbols: list,
            broken: list, to_check: list, tests: list, commands: list, without_command: list, clients: list, companions: list, hunks: list, edges: list, notes: nested,
            in_force: nested, page: nested, shown: text_only,
        })
    }
}

impl Tool for Changes {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Call after editing, in place of git diff: changed symbols by risk, uses now broken or to check, tests to run. view=tests: only their commands.",
        ),
        budget: Some(2000),
        paged: true,
        lists: &["path"],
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
             by risk, uses that are now broken or to check, tests to run), status (files), hunks (the \
             diff), graph (symbols and edges added and removed), tests (only the commands that run them).",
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

fn report(call: &Call<'_>, view: &View, args: &Args) -> Result<Output> {
    let root = call.project().root();
    let span = args.base.as_deref().map(|base| root.span(base.trim())).transpose()?.flatten();
    let mut diff = match span {
        Some(span) => Diff::of(call, root.changes_in(span)?)?,
        None => Diff::read(call, args.base.as_deref())?,
    };
    let at_end = span.map(|span| view_at_end(call, view, span, &diff, args.view)).transpose()?;
    let view = at_end.as_ref().unwrap_or(view);
    // The whole change is compared, so that a move out of `path` is no removal.
    let compare = || Sides::of(call, view, diff.files.iter().filter(|file| file.has_text()));
    let sides = args.view.compares().then(compare).transpose()?;
    let after = sides.as_ref().map_or(view, |sides| &sides.after);
    // Notes, history and requests are kept root by root.
    let own = if after.roots().are_several() { view } else { after };
    let filter = PathFilter::new(call, after, args.path.as_deref())
        .or_else(|_| PathFilter::new(call, &compare()?.before, args.path.as_deref()))?;
    let mut compared = sides.as_ref().map(Sides::compare);
    let companions =
        if args.view == ChangesView::Impact { rutter_changes::companions(call, own, &diff)? } else { Vec::new() };
    diff.files.retain(|file| filter.matches(file.path.as_str()) || filter.matches(file.old_path().as_str()));
    compared.iter_mut().for_each(|compared| compared.narrow(|path| filter.matches(path)));
    call.check_health(after, diff.files.iter().filter_map(|file| after.file(file.path.as_str())));

    let files = diff.files.iter().map(FileRow::of).collect();
    let unlisted = diff.unlisted.iter().filter(|it| filter.matches(&it.path)).map(|it| NotChecked::unlisted(call, it));
    let uncompared =
        diff.files.iter().filter(|_| sides.is_some()).filter_map(|file| NotChecked::for_symbols(call, view, file));
    let not_checked = uncompared.chain(unlisted).collect();
    let mut output = Output { view: args.view, since: diff.since.clone(), files, not_checked, ..Output::default() };
    let doubts: Vec<Row> = output.doubts().cloned().map(Row::NotChecked).collect();
    let has_tests = matches!(args.view, ChangesView::Impact | ChangesView::Tests);
    let to_run = compared.as_ref().filter(|_| has_tests).map(|it| TestsToRun::of_change(call, it)).unwrap_or_default();
    let rows = match (args.view, &compared) {
        (ChangesView::Tests, _) => to_run::commands(&to_run),
        (ChangesView::Hunks, _) => {
            let hunks = diff.files.iter().flat_map(|file| HunkRow::all(call, file)).map(Row::Hunk);
            let unshown = diff.files.iter().filter(|file| !file.has_text()).map(FileRow::of).map(Row::File);
            hunks.chain(unshown).collect()
        }
        (ChangesView::Status, _) | (_, None) => output.files.iter().cloned().map(Row::File).collect(),
        (ChangesView::Graph, Some(compared)) => {
            output.symbols = compared.changes.iter().filter_map(|change| ChangedSymbol::of(compared, change)).collect();
            let edges = compared.edges().into_iter().map(|edge| Row::Edge(EdgeRow::of(compared, &edge)));
            output.symbols.iter().cloned().map(Row::Symbol).chain(edges).collect()
        }
        (ChangesView::Impact, Some(compared)) => {
            let problems = compared.problems(call);
            output.symbols = risk::assess(compared, &problems, &to_run, args.depth);
            (output.broken, output.to_check) = problems.into_iter().partition(Problem::is_broken);
            let system = System::for_crossing(call, own)?;
            output.broken.extend(across::unserved_requests(call, &system, compared, &filter));
            output.clients = across::clients(call, &system, compared, args.depth);
            output.companions = companions
                .into_iter()
                .filter(|companion| filter.matches(&companion.with))
                .map(Companion::from)
                .collect();
            output.impact_rows(&to_run)
        }
    };
    let rows = [doubts, rows].concat();
    output.summary = output.summarise(args.base.as_deref(), span, after.is_complete(), diff.is_sparse, &to_run);
    (output.tests, output.commands, output.without_command) = (to_run.tests, to_run.commands, to_run.without_command);

    let mut budget = call.budget();
    budget.spend(|text| say!(text, "{}", output.summary));
    if let Some(compared) = compared.filter(|_| args.view == ChangesView::Impact && call.is_first_page()) {
        let files = diff
            .files
            .iter()
            .filter_map(|file| after.file(file.path.as_str()))
            .map(|file| DefRef { file, def: DefId::NONE });
        let touched = compared.changes.iter().filter_map(|change| change.new).chain(files);
        let touched: Vec<DefRef> = touched.filter_map(|symbol| after.counterpart(symbol, own)).collect();
        output.notes = NotesBeside::find(call, own, &touched, &mut budget);
        output.in_force = InForce::find(call, own, &touched, &mut budget);
    }
    let render = |text: &mut Text, row: &Row, previous: Option<&Row>| row.render(text, previous);
    (output.shown, output.page) = call.page(&mut budget, rows.len(), usize::MAX, |at| rows[at].located(after), render);
    for row in &output.shown {
        match row {
            Row::Hunk(hunk) => output.hunks.push(hunk.clone()),
            Row::Edge(edge) => output.edges.push(edge.clone()),
            _ => {}
        }
    }
    Ok(output)
}

/// `view` as it was at the end of `span`: all of it where users are sought, and else the files of `diff`.
fn view_at_end(call: &Call<'_>, view: &View, span: Span, diff: &Diff, wanted: ChangesView) -> Result<View> {
    if wanted.compares() {
        let since = Diff::of(call, call.project().root().changes_after(span)?)?;
        return Ok(Sides::within(call, view, since.files.iter().filter(|file| file.has_text()))?.before);
    }
    let files = diff.files.iter().filter(|file| file.has_text());
    let sources: Vec<_> = files.map(|file| (file.path.clone(), file.new.shared().cloned())).collect();
    Ok(call.project().index()?.with_sources(view, &sources)?)
}

impl Output {
    /// An image or the like, of which nothing is known either, breaks nothing.
    fn doubts(&self) -> impl Iterator<Item = &NotChecked> {
        self.not_checked.iter().filter(|it| it.why.is_source)
    }

    fn impact_rows(&self, to_run: &TestsToRun) -> Vec<Row> {
        let (first_tests, more_tests) = to_run::rows(to_run);
        let mut rows: Vec<Row> = self.broken.iter().cloned().map(Row::Broken).collect();
        let (first_to_check, more_to_check) = to_check::rows(&self.to_check);
        rows.extend(first_to_check);
        let mut symbols = self.symbols.iter().cloned().map(Row::Symbol);
        rows.extend(symbols.by_ref().take(FIRST_SYMBOLS));
        rows.extend(self.clients.iter().cloned().map(Row::Client));
        rows.extend(self.companions.iter().cloned().map(Row::Companion));
        rows.extend(first_tests);
        rows.extend(symbols);
        rows.extend(self.files.iter().cloned().map(Row::File));
        rows.extend(more_to_check);
        rows.extend(more_tests);
        rows
    }

    fn summarise(
        &self,
        base: Option<&str>,
        span: Option<Span>,
        is_complete: bool,
        is_sparse: bool,
        to_run: &TestsToRun,
    ) -> String {
        let since = match (base, &self.since) {
            (_, since) if let Some(span) = span => {
                format!("from {:.8} to {:.8}", since.as_deref().unwrap_or("nothing"), span.to())
            }
            (_, None) => "with no commit yet".to_owned(),
            (None, _) => "since HEAD".to_owned(),
            (Some(base), Some(commit)) => format!("since {base} (forked at {commit:.8})"),
        };
        let doubts = self.doubts().count();
        if self.files.is_empty() && doubts == 0 {
            return format!("No changes {since}.");
        }
        let doubt = if doubts == 0 { String::new() } else { format!(" {} not checked.", counted(doubts, "file")) };
        let total = |count: fn(&FileRow) -> Option<usize>| self.files.iter().filter_map(count).sum::<usize>();
        let (added, removed) = (total(|file| file.added), total(|file| file.removed));
        let files = format!("{} changed {since} (+{added} -{removed})", counted(self.files.len(), "file"));
        let symbols = counted(self.symbols.len(), "symbol");
        let to_check = self.to_check.len();
        let broken = match self.broken.len() {
            0 if to_check > 0 => format!("{} to check", counted(to_check, "use")),
            count if to_check > 0 => format!("{} broken, {to_check} to check", counted(count, "use")),
            0 if is_complete && doubts == 0 && is_sparse => {
                "no proven use within the sparse checkout is broken".to_owned()
            }
            0 if is_complete && doubts == 0 => "no proven use is broken".to_owned(),
            0 if is_complete => "what is broken is not wholly known".to_owned(),
            0 => "what is broken is not known yet".to_owned(),
            count => format!("{} broken", counted(count, "use")),
        };
        match self.view {
            ChangesView::Status | ChangesView::Hunks => format!("{files}.{doubt}"),
            ChangesView::Graph => format!("{files}: {symbols}.{doubt}"),
            ChangesView::Impact => {
                format!("{files}: {symbols}, {broken}, {}.{doubt}", to_run::count(to_run))
            }
            ChangesView::Tests => format!("{files}: {}.{doubt}", to_run::count(to_run)),
        }
    }
}
