//! `code_trace`: the graph around one symbol.
//!
//! `analysis` finds light [`Hit`]s; only those on the page become rows, in `rows`.

mod across;
mod history;
mod library;
mod mentions;
mod related;
mod remarks;
mod rows;
mod subjects;
mod to_run;
mod unparsed;

use rustc_hash::FxHashSet;
use rutter_analysis::trace::{Findings, Hit, Query, TraceView};
use rutter_analysis::{Accounts, Mention};
use rutter_graph::View;
use rutter_knowledge::Node;
use rutter_locate::{PathFilter, Symbol, find_symbols};
use rutter_model::DefRef;
use rutter_workspace::text::{Budget, Text, counted, say};
use rutter_workspace::{Call, Command, Error, Merge, Page, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::across::Across;
use self::history::Origin;
use self::mentions::MentionRow;
use self::related::DocumentLinks;
use self::remarks::Beside;
use self::rows::{Row, RowMaker};
use super::history::CommitRow;
use super::library::{Declared, instead_of};
use crate::knowledge::Knowledge;
use crate::memory::NotesBeside;

/// More namesakes than this are listed for the caller to choose from.
const MOST_ANSWERED_APART: usize = 4;
const POSSIBLE_PREVIEW: usize = 5;
/// One mention is shown for each so many tokens of the budget.
const TOKENS_PER_MENTION: usize = 150;
/// How many of the results, after the symbol itself, are shown with their notes.
const MOST_WITH_NOTES: usize = 20;

pub(crate) struct Trace;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// name, Owner.member, path#name, path:line, or a file. For history also path:A-B or a word.
    symbol: String,
    /// What to list.
    #[serde(default)]
    view: TraceView,
    /// For view=path: where the chain of calls ends.
    to: Option<String>,
    /// Hops to follow. Default 1; impact 3; hierarchy, path and tests any.
    #[schemars(range(min = 1))]
    depth: Option<u32>,
    /// Only results in these folders or globs, and not in those after a `!`.
    path: Option<String>,
    /// Most results.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// Also results in tests, which come last.
    #[serde(default = "yes")]
    include_tests: bool,
    /// List the possible (unproven) sites in place of the proven ones, and follow them.
    #[serde(default)]
    possible: bool,
    /// List all its mentions in strings, templates and other text instead.
    #[serde(default)]
    mentions: bool,
}

fn yes() -> bool {
    true
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    view: TraceView,
    /// What the argument names. Each row gives the index of the one that it is about.
    symbols: Vec<Subject>,
    /// Too many symbols have the name, so they are listed and none is traced.
    ambiguous: bool,
    results: Vec<Row>,
    possible: Vec<Row>,
    possible_total: usize,
    /// Lines where the name stands and no code explains it, the likeliest first. Sought for view=references, and
    /// where no use is proven.
    mentions: Vec<MentionRow>,
    mentions_total: usize,
    /// The declarations of those `symbols` that are a library's. For a package, of what the project uses of it.
    libraries: Vec<Declared>,
    /// For view=history, newest first.
    commits: Vec<CommitRow>,
    origin: Option<Origin>,
    /// For view=tests, on the first page: what runs them.
    commands: Vec<rutter_changes::CommandRow>,
    #[serde(skip)]
    test_lines: Vec<String>,
    #[serde(flatten)]
    page: Page,
    #[serde(flatten)]
    notes: NotesBeside,
    #[serde(skip)]
    paged: Paged,
}

/// The list that the page is of. Those after it show their first rows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Paged {
    #[default]
    Proven,
    Possible,
    Mentions,
    Libraries,
}

impl Merge for Output {
    fn merge(mut parts: Parts<'_, Self>) -> Self {
        let mut symbols_before = 0;
        for (root, output) in &mut parts {
            output.results.iter_mut().chain(&mut output.possible).for_each(|row| row.subject += symbols_before);
            output.mentions.iter_mut().for_each(|row| row.subject += symbols_before);
            output.origin.iter_mut().for_each(|origin| origin.root = Some(root.to_string()));
            symbols_before += output.symbols.len();
        }
        merge_fields!(parts, {
            commands: list, test_lines: text_only,
            view: shared, symbols: list, ambiguous: any, results: list, possible: list, possible_total: sum,
            commits: list, origin: first_present, page: nested, notes: nested, paged: text_only,
            mentions: list, mentions_total: sum, libraries: list,
        })
    }
}

#[derive(Serialize, JsonSchema)]
struct Subject {
    #[serde(flatten)]
    symbol: Symbol,
    /// The counts of what was found, and what they leave unsaid.
    summary: String,
}

impl Tool for Trace {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Use in place of grepping a name, and before changing or deleting code. Views: \
             references (every use), impact (what a change reaches), path (calls from symbol to `to`), deps (of a \
             file), history (its commits, and all that the first touched).",
        ),
        budget: Some(2000),
        paged: true,
        commands: &[
            Command { name: "trace", about: "Follow the graph around a symbol", positional: &["symbol"], preset: &[] },
            Command {
                name: "callers",
                about: "List what calls a symbol",
                positional: &["symbol"],
                preset: &[("view", "callers")],
            },
            Command {
                name: "history",
                about: "List the commits that changed a symbol, a range or a word",
                positional: &["symbol"],
                preset: &[("view", "history")],
            },
            Command {
                name: "callees",
                about: "List what a symbol calls",
                positional: &["symbol"],
                preset: &[("view", "callees")],
            },
        ],
        only_for: &[("to", "path")],
        lists: &["path"],
        ..Spec::new(
            Toolset::Code,
            "code_trace",
            "Trace a symbol",
            "Follow the resolved graph from a symbol or file. Use it in place of grepping a name, and before changing \
             or deleting code: it tells namesakes apart, follows aliases and overrides, and lists unproven sites apart \
             as possible. Views: callers, callees, both, references (every use and import), impact (what a change \
             reaches), hierarchy (supertypes, subtypes, overrides), path (calls from symbol to `to`), deps (a file's \
             dependencies both ways), related (also specs and decisions), tests (all that could run it), history (the \
             commits that changed it, and the places that the first one touched).",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        match (args.view, &args.to) {
            (TraceView::Path, None) => {
                Err(Error::usage("view=path needs `to`: the symbol where the chain of calls ends"))
            }
            (view, Some(_)) if view != TraceView::Path => {
                Err(Error::usage("`to` belongs to view=path; set that, or leave `to` out"))
            }
            (view, _) if args.mentions && (args.possible || !remarks::lists_users(view)) => {
                Err(Error::usage("mentions=true belongs to view=references or callers, without possible=true"))
            }
            (TraceView::History, _) => call.read(|view| history::trace(call, view, &args)),
            _ => call.read(|view| trace(call, view, &args)),
        }
    }

    fn render(output: &Output, text: &mut Text) {
        if output.ambiguous {
            render_ambiguity(text, output.page.total);
            output.symbols.iter().for_each(|subject| subject.render(text));
            return output.page.render(text);
        }
        render_subjects(output, text);
        if output.view == TraceView::Tests {
            output.test_lines.iter().for_each(|line| say!(text, "{line}"));
            return output.page.render(text);
        }
        output.notes.render(text);
        match output.paged {
            Paged::Proven => rows::render_all(text, &output.results),
            Paged::Possible => rows::render_all(text, &output.possible),
            Paged::Mentions => mentions::render_all(text, &output.mentions),
            Paged::Libraries => output.libraries.iter().for_each(|row| Declared::render_row(text, row, None)),
        }
        output.commits.iter().for_each(|commit| commit.render(text));
        output.page.render(text);
        output.origin.iter().for_each(|origin| origin.render(text, output.page.cursor.is_none()));
        if output.paged == Paged::Proven {
            render_preview(text, &output.possible, output.possible_total);
        }
        if output.paged != Paged::Mentions {
            render_mentions(text, &output.mentions, output.mentions_total);
        }
    }
}

fn trace(call: &Call<'_>, own: &View, args: &Args) -> Result<Output> {
    let knowledge = (args.view == TraceView::Related).then(|| Knowledge::if_on(call, own)).flatten();
    let links = knowledge.as_ref().map(|knowledge| DocumentLinks::new(call, own, knowledge));
    let document = links.as_ref().and_then(|links| links.document(&args.symbol));
    let found = match args.view {
        TraceView::Related if document.is_some() => Ok((own.clone(), Vec::new())),
        TraceView::Related => find_symbols(call, own, &args.symbol).map(|symbols| (own.clone(), symbols)),
        _ => subjects::find(call, own, &args.symbol),
    };
    let (view, mut symbols) = match found {
        Ok(found) => found,
        Err(error) => {
            return instead_of(error, call, own, &args.symbol, |it, found| library::trace(call, own, args, it, found));
        }
    };
    let view = &view;
    let filter = PathFilter::new(call, view, args.path.as_deref())?;
    drop_translations(view, &mut symbols);
    if args.view == TraceView::Deps {
        symbols.iter_mut().for_each(|symbol| symbol.def = rutter_model::DefId::NONE);
        symbols.dedup();
    }
    if symbols.len() > MOST_ANSWERED_APART {
        return Ok(list_namesakes(call, view, args, &symbols));
    }
    if args.view == TraceView::Tests {
        return Ok(to_run::trace(call, view, args, &symbols, &filter));
    }
    let across = Across::open(call, own, args.to.as_deref())?;
    let to = args.to.as_deref().map(|to| find_symbols(call, view, to)).transpose();
    let to = to.or_else(|error| if across.has_goal() { Ok(None) } else { Err(error) })?.unwrap_or_default();
    let query = Query {
        view,
        kind: args.view,
        depth: args.depth,
        to: &to,
        follows_possible: args.possible,
        goes_on: &|| !call.is_cancelled(),
    };
    let is_wanted = |hit: &Hit| (args.include_tests || !hit.is_test) && filter.matches(view.path(hit.symbol.file));

    let is_shown = |it: &Mention| (args.include_tests || !view.is_test(it.file)) && filter.matches(view.path(it.file));
    let read = |file| call.searched_text(view, file);
    let accounts = Accounts::new(view, &read);

    let (mut subjects, mut proven, mut possible, mut mentioned) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut documents, mut bridged) = (Vec::<Row>::new(), Vec::<Row>::new());
    if let Some((links, doc)) = links.as_ref().zip(document) {
        let mut found = Findings::default();
        documents = links.cross(0, Node::Document(doc), &mut found);
        found.retain(is_wanted);
        let of_code = counted(found.proven.len(), "related symbol");
        let summary = related::summary(of_code, !found.proven.is_empty(), documents.len());
        subjects.push(Subject { symbol: links.as_symbol(doc), summary });
        proven.extend(found.proven.into_iter().map(|hit| (0, hit)));
    }
    for (index, &symbol) in symbols.iter().enumerate() {
        let mut found: Findings = query.run(symbol);
        let crossed = links.as_ref().map(|it| it.cross(index, Node::Code(symbol), &mut found)).unwrap_or_default();
        call.check_cancelled()?;
        if args.view != TraceView::Callees {
            call.check_health(view, unparsed::mentions(call, view, view.name(symbol)));
        }
        let mut beyond = across.rows(&query, index, symbol, &mut found);
        let is_reached = !beyond.is_empty();
        beyond.retain(|row| args.view == TraceView::Path || filter.matches(row.file()));
        // A path with a step left out would be no path.
        let mut left_out = if args.view == TraceView::Path { 0 } else { found.retain(is_wanted) };
        let is_asked = args.view == TraceView::References || args.mentions;
        let is_due = is_asked || remarks::lists_users(args.view) && !remarks::has_users(&found.proven);
        let account = is_due.then(|| accounts.of(symbol));
        let (mut lines, first) = (FxHashSet::default(), mentioned.len());
        for mention in account.iter().flat_map(|it| &it.mentions).filter(|it| lines.insert((it.file, it.line))) {
            if is_shown(mention) { mentioned.push((index, *mention)) } else { left_out += 1 }
        }
        let beside = Beside { account: account.as_ref(), mentions: mentioned.len() - first, left_out, is_reached };
        let summary = remarks::summary(&query, symbol, &found, &beside);
        let summary = related::summary(summary, !found.proven.is_empty(), crossed.len());
        let summary = across::summary(summary, args.view, beyond.len());
        let summary = summary + &library::inheritance(call, view, args.view, symbol).unwrap_or_default();
        subjects.push(Subject { symbol: Symbol::of(view, symbol), summary });
        documents.extend(crossed);
        bridged.extend(beyond);
        proven.extend(found.proven.into_iter().map(|hit| (index, hit)));
        possible.extend(found.possible.into_iter().map(|hit| (index, hit)));
    }
    call.check_health(view, proven.iter().map(|(_, hit)| hit.symbol.file));

    let maker = RowMaker::new(call, view, args.view, &subjects);
    let mut budget = call.budget();
    budget.spend(|text| subjects.iter().for_each(|subject| subject.render(text)));
    let nearest = proven.iter().take(MOST_WITH_NOTES).map(|(_, hit)| hit.symbol);
    let noted = symbols.iter().copied().chain(nearest).filter(|_| call.is_first_page());
    let noted: Vec<DefRef> = noted.filter_map(|symbol| view.counterpart(symbol, own)).collect();
    let notes = NotesBeside::find(call, own, &noted, &mut budget);
    documents.retain(|row| call.is_first_page() && budget.try_spend(|text| rows::render(text, row, None)));
    let paged = match (args.mentions, args.possible) {
        (true, _) => Paged::Mentions,
        // A proven path leaves no possible one to list.
        (_, true) if args.view != TraceView::Path || !possible.is_empty() => Paged::Possible,
        _ => Paged::Proven,
    };
    let mention = |it: &(usize, Mention)| MentionRow::new(&maker, view, it);
    let (mut output, limit) = (Output::default(), args.limit.unwrap_or(usize::MAX));
    // The list that is paged has first claim on the budget.
    let has_page = !if paged == Paged::Proven { &proven } else { &possible }.is_empty();
    let whole = budget.left();
    if paged == Paged::Proven && call.is_first_page() {
        let share = whole / if has_page { 3 } else { 1 + usize::from(!mentioned.is_empty()) };
        let most = if args.view == TraceView::Path { possible.len() } else { POSSIBLE_PREVIEW };
        let rows = possible.iter().take(most).map(|hit| maker.row(hit, true)).collect();
        output.possible = first_rows(&mut budget, share, rows, |text, rows| render_preview(text, rows, possible.len()));
    }
    if paged != Paged::Mentions && call.is_first_page() {
        let (share, most) =
            (budget.left() / if has_page { 3 } else { 1 }, (whole / TOKENS_PER_MENTION).max(POSSIBLE_PREVIEW));
        let rows = mentioned.iter().take(most.min(limit.max(POSSIBLE_PREVIEW))).map(mention).collect();
        output.mentions =
            first_rows(&mut budget, share, rows, |text, rows| render_mentions(text, rows, mentioned.len()));
    }
    match paged {
        Paged::Proven => {
            let row = |index: usize| match proven.get(index) {
                Some(hit) => maker.row(hit, false),
                None => bridged[index - proven.len()].clone(),
            };
            let (rows, page) = call.page(&mut budget, proven.len() + bridged.len(), limit, row, rows::render);
            (output.results, output.page) = (documents.into_iter().chain(rows).collect(), page);
        }
        Paged::Possible => {
            let row = |index: usize| maker.row(&possible[index], true);
            (output.possible, output.page) = call.page(&mut budget, possible.len(), limit, row, rows::render);
        }
        Paged::Libraries => {}
        Paged::Mentions => {
            let row = |index: usize| mention(&mentioned[index]);
            (output.mentions, output.page) = call.page(&mut budget, mentioned.len(), limit, row, MentionRow::render);
        }
    }
    let (possible_total, mentions_total) = (possible.len(), mentioned.len());
    Ok(Output { view: args.view, symbols: subjects, possible_total, mentions_total, notes, paged, ..output })
}

/// As many of `rows` as fit in a `share` of the budget, which pays for them.
fn first_rows<R>(budget: &mut Budget, share: usize, mut rows: Vec<R>, render: impl Fn(&mut Text, &[R])) -> Vec<R> {
    let counts = Vec::from_iter(1..=rows.len());
    rows.truncate(counts.partition_point(|&count| Budget::cost(|text| render(text, &rows[..count])) <= share));
    budget.spend(|text| render(text, &rows));
    rows
}

/// A key is the one in its source language.
fn drop_translations(view: &View, symbols: &mut Vec<DefRef>) {
    for set in rutter_search::translations(view, symbols.iter().map(|symbol| symbol.file)) {
        symbols.retain(|symbol| !set.folded.contains(&symbol.file));
    }
}

fn list_namesakes(call: &Call<'_>, view: &View, args: &Args, symbols: &[DefRef]) -> Output {
    const MOST_LISTED: usize = 25;
    let mut budget = call.budget();
    budget.spend(|text| render_ambiguity(text, symbols.len()));
    let subject = |index: usize| Subject {
        symbol: Symbol::of(view, symbols[index]),
        summary: counted(view.reference_count(symbols[index]), "proven reference"),
    };
    let limit = args.limit.unwrap_or(MOST_LISTED);
    let (symbols, page) =
        call.page(&mut budget, symbols.len(), limit, subject, |text, subject, _| subject.render(text));
    Output { view: args.view, symbols, ambiguous: true, page, ..Output::default() }
}

fn render_subjects(output: &Output, text: &mut Text) {
    for subject in &output.symbols {
        subject.render(text);
        output.libraries.iter().filter(|it| it.symbol == subject.symbol).for_each(|it| it.render_header(text));
    }
}

fn render_ambiguity(text: &mut Text, count: usize) {
    say!(text, "{count} symbols have that name, so none was traced. Ask again with Owner.member or path:line.");
}

fn render_preview(text: &mut Text, preview: &[Row], total: usize) {
    rows::render_all(text, preview);
    if !preview.is_empty() && preview.len() < total {
        say!(text, "[{} of {total} possible; for all, possible=true]", preview.len());
    }
}

fn render_mentions(text: &mut Text, preview: &[MentionRow], total: usize) {
    mentions::render_all(text, preview);
    if !preview.is_empty() && preview.len() < total {
        say!(text, "[{} of {total} mentions; for all, mentions=true]", preview.len());
    }
}

impl Subject {
    fn render(&self, text: &mut Text) {
        say!(text, "{} {}: {}", self.symbol.kind, self.symbol, self.summary);
    }
}
