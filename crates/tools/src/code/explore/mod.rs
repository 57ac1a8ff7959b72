//! `code_explore`: the source that names or a question point to, and how it connects.

mod compose;
mod context;
mod diagnosis;
mod excerpt;
mod library;
mod neighbours;
mod pointers;
mod routes;
mod section;

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use rutter_analysis::with_body;
use rutter_graph::View;
use rutter_locate::{PathFilter, Places, query};
use rutter_model::DefRef;
use rutter_search::{Question, Report, Scope, Selection, rank, subsystems};
use rutter_vectors::SemanticScores;
use rutter_workspace::text::{Text, say, so_far};
use rutter_workspace::{Call, Command, Error, Merge, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::compose::{Asked, compose};
use self::context::Context;
use self::diagnosis::Diagnosis;
use self::pointers::OtherMatch;
use self::section::Section;
use crate::knowledge::Weights;

const USUAL_MAX_FILES: usize = 10;
/// Far more than a long report with its log.
const MOST_REPORT_BYTES: usize = 400_000;

pub(crate) struct Explore;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Symbol names, `Owner.member`, files, ranges or a question, in any mix. Or a whole bug report or stack trace.
    query: String,
    /// Only in these folders, files or globs, and not in those after a `!`.
    path: Option<String>,
    /// The most files to answer from. Default 10.
    #[schemars(range(min = 1))]
    max_files: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    roots: Vec<String>,
    indexed_files: u64,
    indexed_symbols: u64,
    /// What the answer is about, the most important first.
    symbols: Vec<Symbol>,
    /// Best first, also those whose source is not shown.
    files: Vec<String>,
    notes: Vec<String>,
    /// For a broad question, the folders that it touches.
    subsystems: Vec<String>,
    #[serde(flatten)]
    diagnosis: Diagnosis,
    sections: Vec<Section>,
    #[serde(flatten)]
    context: Context,
    also_matching: Vec<OtherMatch>,
    #[serde(flatten)]
    installed: library::Named,
}

impl Merge for Output {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            roots: list, indexed_files: sum, indexed_symbols: sum, symbols: list, files: list, notes: sentences,
            subsystems: list, diagnosis: nested, sections: list, context: nested, also_matching: list, installed: nested,
        })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Symbol {
    name: String,
    qualified_name: String,
    kind: &'static str,
    file: String,
    start_line: u32,
    end_line: u32,
}

impl Tool for Explore {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Start here, in place of grep and reading files. Gives source verbatim, numbered. A \
             question, a whole bug report or a stack trace gives the best matches; one name, its source and callers; two, how they connect. Read all you \
             need in one call: `a.go:10-40,90-99 b.json:5-9 Cart.add` (path:25 is the definition around that line, \
             path:-20 the end).",
        ),
        budget: Some(8000),
        always_load: true,
        commands: &[Command {
            name: "explore",
            about: "Show the code that names or a question point to",
            positional: &["query"],
            preset: &[],
        }],
        aliases: &[("paths", "path")],
        lists: &["path", "query"],
        paths_in_query: true,
        follows_links: true,
        ..Spec::new(
            Toolset::Code,
            "code_explore",
            "Explore code",
            "Start here, in place of grep and reading files. Give symbol names, Owner.member, file names, ranges \
             of any text file (path:10-40,90-99), lines (path:25, for the definition around it) or a plain question, in \
             any mix. One call returns the current source, verbatim and line-numbered, so there is no need to read it \
             again before editing. One name also gets its callers and callees, and two how they connect. A whole \
             bug report, stack trace or tool output gets the likeliest functions to fix.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let (query, cut) = within_limit(&args.query);
        let report = Report::parse(&query);
        if report.is_none() {
            query::check(&args.query)?;
        }
        let prose = report.as_ref().map(Report::prose);
        let query = query::with_relative_paths(call, prose.as_deref().unwrap_or(&query));
        let in_project = |view: &View, query: &str| {
            let filter = args.path.as_deref().map(|path| PathFilter::new(call, view, Some(path))).transpose()?;
            let scope = Scope {
                file: &|file| filter.as_ref().is_none_or(|filter| filter.matches(view.path(file))),
                kinds: &[],
                text: &|file| call.text(view, file),
            };
            let places = Places::in_query(call, view, query)?;
            let (mut question, mut notes) = match &report {
                Some(report) => (Question::of_report(view, report), Vec::from_iter(cut.clone())),
                None => read_question(call, view, query, &places, &scope)?,
            };
            let query = report.as_ref().map_or(Cow::Borrowed(query), |report| report.summary().into());
            let SemanticScores { similarity, note } = if question.is_names_only {
                SemanticScores::default()
            } else {
                rutter_vectors::score_query(call, view, &query, false)
            };
            let mut ranking = rank(view, &question, similarity.as_ref(), &scope);
            Weights::of(call, view).apply(&mut question, &mut ranking);
            // Each name that is asked for is answered, however many files that takes.
            let named = if question.is_names_only { question.mentions.len() } else { 0 };
            let selection =
                Selection::new(view, &question, &ranking, args.max_files.unwrap_or(named.max(USUAL_MAX_FILES)));
            notes.extend(note.into_iter().chain(pointers::namesakes(view, &selection.picks, &selection.namesakes)));
            if selection.files.is_empty() && places.found.is_empty() {
                let yet = so_far(view);
                notes.push(format!("Nothing matches{yet}. Try other words, or code_outline for an overview."));
            }
            let is_broad =
                report.is_none() && places.found.is_empty() && !selection.picks.iter().any(|pick| pick.is_named);
            let subsystems = if is_broad { subsystems(view, &ranking) } else { Vec::new() };
            let subsystems = subsystems.into_iter().map(Into::into).collect();
            let asked = Asked {
                places: &places.found,
                selection: &selection,
                question: (!question.is_names_only).then_some(&query),
                is_report: report.is_some(),
            };
            Ok(compose(call, view, &ranking, &asked, Output { notes, subsystems, ..Output::default() }))
        };
        call.read(|view| match report.is_none().then(|| library::in_query(call, view, &query)).flatten() {
            Some(sought) => with_libraries(call, sought, |rest| in_project(view, rest)),
            None => in_project(view, &query),
        })
    }

    fn render(output: &Output, text: &mut Text) {
        output.notes.iter().for_each(|note| say!(text, "{note}"));
        if !output.subsystems.is_empty() {
            say!(text, "Subsystems involved: {}", output.subsystems.join(", "));
        }
        output.diagnosis.render_before(text);
        output.context.render_before(text);
        output.sections.iter().for_each(|section| section.render(text));
        output.context.render_after(text);
        output.diagnosis.render_after(text);
        OtherMatch::render_all(text, &output.also_matching);
        output.installed.render(text);
    }
}

/// The answer to the rest of the query, and then what it names of the libraries.
fn with_libraries(
    call: &Call<'_>,
    sought: library::Sought,
    answer: impl FnOnce(&str) -> Result<Output>,
) -> Result<Output> {
    let library::Sought { mut named, rest, remarks } = sought;
    let mut output = match if rest.is_empty() { Ok(Output::default()) } else { answer(&rest) } {
        Ok(output) => output,
        Err(error) if named.is_empty() => return Err(remarks.iter().fold(error, |error, it| error.with_line(it))),
        Err(error) => Output { notes: vec![error.to_string()], ..Output::default() },
    };
    output.notes.extend(remarks);
    let mut budget = call.budget();
    budget.spend(|text| Explore::render(&output, text));
    named.fit(budget);
    Ok(Output { installed: named, ..output })
}

/// The start and the end of a text that is too long, since a log ends in its failure, and the note that says so.
fn within_limit(text: &str) -> (Cow<'_, str>, Option<String>) {
    if text.len() <= MOST_REPORT_BYTES {
        return (text.into(), None);
    }
    let half = MOST_REPORT_BYTES / 2;
    let (start, end) = (&text[..text.floor_char_boundary(half)], &text[text.ceil_char_boundary(text.len() - half)..]);
    let note = format!("Of the query's {} bytes, only the first and the last {half} were read.", text.len());
    (format!("{start}\n{end}").into(), Some(note))
}

/// The question, and what is not as it supposes.
fn read_question(
    call: &Call<'_>,
    view: &View,
    query: &str,
    places: &Places,
    scope: &Scope<'_>,
) -> Result<(Question, Vec<String>)> {
    if places.are_all() && places.found.is_empty() {
        return Err(Error::failed(places.problems.join("\n")));
    }
    let mut question = question_beside(view, query, places);
    let mut notes = places.problems.clone();
    notes.extend(check_names(call, view, &mut question, scope, !places.found.is_empty())?);
    if question.is_names_only {
        routes::prefer_connected(view, &mut question.mentions);
    }
    Ok((question, notes))
}

/// What the query asks besides its `places`. In prose their paths still count as words.
fn question_beside(view: &View, query: &str, places: &Places) -> Question {
    let mut question = Question::new(view, if places.are_all() { "" } else { &places.rest });
    if places.are_all() {
        question.is_names_only = true;
    } else if !question.is_names_only && !places.found.is_empty() {
        let mentions = std::mem::take(&mut question.mentions);
        question = Question::new(view, query);
        (question.mentions, question.is_names_only) = (mentions, false);
    }
    question
}

/// Says what is not as the question supposes. It fails rather than answer a misspelt name with another symbol.
fn check_names(
    call: &Call<'_>,
    view: &View,
    question: &mut Question,
    scope: &Scope<'_>,
    has_places: bool,
) -> Result<Vec<String>> {
    const MOST_CHECKED: usize = 4;
    let (mut notes, mut only_in_text) = (Vec::new(), false);
    let has_source = has_places || question.mentions.iter().flat_map(|it| &it.targets).any(|it| (scope.file)(it.file));
    for mention in &mut question.mentions {
        let was_found = !mention.targets.is_empty();
        mention.targets.retain(|target| (scope.file)(target.file));
        // A prototype or an overload's signature is no other symbol than its definition.
        let all: FxHashSet<DefRef> = mention.targets.iter().copied().collect();
        mention.targets.retain(|&target| with_body(view, target) == target || !all.contains(&with_body(view, target)));
        if !mention.targets.is_empty() || notes.len() >= MOST_CHECKED {
            continue;
        }
        let path = call.project().root().relative(&mention.text).ok().filter(|_| !was_found && !mention.is_plain);
        if let Some(why) = path.and_then(|path| call.not_indexed(&path)) {
            notes.push(why.to_string());
        } else if !was_found && !mention.is_known_word(view) {
            notes.push(pointers::unknown(view, mention));
        } else if question.is_names_only {
            only_in_text |= !has_source || mention.is_plain;
            let place = if was_found { "under that path" } else { "in the project" };
            let next = if only_in_text { "this is where it occurs" } else { "code_search finds where it occurs" };
            notes.extend((!mention.is_plain).then(|| format!("{} is not defined {place}; {next}.", mention.text)));
        }
    }
    let names_nothing = question.mentions.iter().all(|mention| mention.targets.is_empty());
    if question.is_names_only && names_nothing && !only_in_text && !has_places && view.is_complete() {
        return Err(Error::failed(notes.join("\n")));
    }
    question.is_names_only &= !only_in_text;
    Ok(notes)
}

impl Symbol {
    fn new(view: &View, symbol: DefRef) -> Option<Self> {
        let (facts, id) = (view.facts(symbol.file), symbol.def.get()?);
        let def = facts.def(id);
        Some(Self {
            name: facts.str(def.name).into(),
            qualified_name: facts.qualified_name(id),
            kind: def.kind().as_str(),
            file: view.path(symbol.file).into(),
            start_line: def.start_line,
            end_line: def.end_line,
        })
    }
}
