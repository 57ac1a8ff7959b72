//! `code_explore`: the source that names or a question point to, and how it connects.

mod context;
mod excerpt;
mod neighbours;
mod pointers;
mod routes;
mod section;

use rustc_hash::FxHashSet;
use rutter_analysis::with_body;
use rutter_graph::View;
use rutter_model::DefRef;
use rutter_search::{Focus, Pick, Question, Ranking, Scope, rank, subsystems};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::context::Context;
use self::pointers::Lead;
use self::section::{Drafts, Section};
use super::meaning::{self, Meaning};
use super::{PathFilter, query};
use crate::frame::{Call, Command, Error, Result, Spec, Tool, Toolset};
use crate::knowledge::Weights;
use crate::text::{Budget, Text, say, so_far};

/// The source of a question's matches stops here whatever the budget, since the next match is seldom the answer.
const MATCH_TOKENS: usize = 3000;
/// A function that only lies on a call path is shown if it costs no more.
const LINK_TOKENS: usize = 450;

pub(crate) struct Explore;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Symbol names, `Owner.member`, file names or a plain question, in any mix.
    query: String,
    /// Only in this folder, file or glob.
    path: Option<String>,
    /// The most files to answer from.
    #[serde(default = "default_max_files")]
    #[schemars(range(min = 1))]
    max_files: usize,
}

fn default_max_files() -> usize {
    10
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
    sections: Vec<Section>,
    #[serde(flatten)]
    context: Context,
    also_matching: Vec<Lead>,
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
            "Start here, in place of grep and reading files. Returns the current source, verbatim with line numbers \
             (no need to read it again), the call paths between the matches, and their callers and callees. Name two \
             symbols to see how they connect.",
        ),
        budget: Some(8000),
        every_root: true,
        always_load: true,
        commands: &[Command {
            name: "explore",
            about: "Show the code that names or a question point to",
            positional: &["query"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Code,
            "code_explore",
            "Explore code",
            "Start here, in place of grep and reading files. Give symbol names, Owner.member, file names or a plain \
             question, in any mix. One call returns the current source, verbatim and line-numbered (no need to read it \
             again before editing), the call paths between the matches, their callers and callees, and what a change \
             would reach. One exact name gets a small answer; name two symbols to see how they connect.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        query::check(&args.query)?;
        let query = query::with_relative_paths(call, &args.query);
        call.read(|view| {
            let filter = args.path.as_deref().map(|path| PathFilter::new(call, view, Some(path))).transpose()?;
            let scope = Scope {
                file: &|file| filter.as_ref().is_none_or(|filter| filter.matches(view.path(file))),
                kinds: &[],
            };
            let mut question = Question::new(view, &query);
            let mut notes = check_names(view, &mut question, &scope)?;
            if question.is_names_only {
                routes::prefer_connected(view, &mut question.mentions);
            }
            let Meaning { nearness, note } =
                if question.is_names_only { Meaning::default() } else { meaning::of(call, view, &query, false) };
            let mut ranking = rank(view, &question, nearness.as_ref(), &scope);
            Weights::of(call, view).apply(&mut question, &mut ranking);
            let focus = Focus::new(view, &question, &ranking, args.max_files);
            notes.extend(note.into_iter().chain(pointers::namesakes(view, &focus.namesakes)));
            if focus.files.is_empty() {
                let yet = so_far(view);
                notes.push(format!("Nothing matches{yet}. Try other words, or code_outline for an overview."));
            }
            let is_broad = !focus.picks.iter().any(|pick| pick.is_named);
            let subsystems = if is_broad { subsystems(view, &ranking) } else { Vec::new() };
            let subsystems = subsystems.into_iter().map(Into::into).collect();
            Ok(compose(call, view, &ranking, &focus, Output { notes, subsystems, ..Output::default() }))
        })
    }

    fn render(output: &Output, text: &mut Text) {
        output.notes.iter().for_each(|note| say!(text, "{note}"));
        if !output.subsystems.is_empty() {
            say!(text, "Subsystems involved: {}", output.subsystems.join(", "));
        }
        output.context.render_before(text);
        output.sections.iter().for_each(|section| section.render(text));
        output.context.render_after(text);
        Lead::render_all(text, &output.also_matching);
    }
}

/// Says what is not as the question supposes. It fails rather than answer a misspelt name with another symbol.
fn check_names(view: &View, question: &mut Question, scope: &Scope<'_>) -> Result<Vec<String>> {
    const MOST_CHECKED: usize = 4;
    let (mut notes, mut only_in_text) = (Vec::new(), false);
    for mention in &mut question.mentions {
        let was_found = !mention.targets.is_empty();
        mention.targets.retain(|target| (scope.file)(target.file));
        // A prototype or an overload's signature is no other symbol than its definition.
        let all: FxHashSet<DefRef> = mention.targets.iter().copied().collect();
        mention.targets.retain(|&target| with_body(view, target) == target || !all.contains(&with_body(view, target)));
        if !mention.targets.is_empty() || notes.len() >= MOST_CHECKED {
            continue;
        }
        if !was_found && !mention.is_known_word(view) {
            notes.push(pointers::unknown(view, mention));
        } else if question.is_names_only {
            only_in_text = true;
            let place = if was_found { "under that path" } else { "in the project" };
            notes.extend(
                (!mention.is_plain)
                    .then(|| format!("{} is not defined {place}; this is where it occurs.", mention.text)),
            );
        }
    }
    let names_nothing = question.mentions.iter().all(|mention| mention.targets.is_empty());
    if question.is_names_only && names_nothing && !only_in_text && view.is_complete() {
        return Err(Error::failed(notes.join("\n")));
    }
    question.is_names_only &= !only_in_text;
    Ok(notes)
}

/// Spends the budget in order of worth: pointers, context, named source, then the rest of the source.
fn compose(call: &Call<'_>, view: &View, ranking: &Ranking, focus: &Focus, mut output: Output) -> Output {
    call.check_health(view, focus.picks.iter().map(|pick| pick.symbol.file));
    let mut budget = call.budget();
    budget.spend(|text| Explore::render(&output, text));

    let is_picked = |file| focus.picks.iter().any(|pick| pick.symbol.file == file);
    let leads =
        |files: &mut dyn Iterator<Item = _>| files.map(|file| Lead::new(view, ranking, file)).collect::<Vec<_>>();
    let reserve = Budget::cost(|text| {
        Lead::render_all(text, &leads(&mut focus.files.iter().copied().filter(|&file| !is_picked(file))))
    });
    let reserve = reserve.min(budget.left() / 5);
    let mut left = budget.left() - reserve;

    let mut extras = Budget::new(left / 3);
    output.context = Context::gather(call, view, focus, &mut extras);
    left -= left / 3 - extras.left();

    let mut drafts = Drafts::new(call, view, ranking);
    let (named, matched): (Vec<Pick>, Vec<Pick>) = focus.picks.iter().partition(|pick| pick.is_named);
    for (index, &pick) in named.iter().enumerate() {
        // Those still to come keep a share.
        let others = (named.len() - index - 1).min(3) + usize::from(!matched.is_empty());
        left -= drafts.add(pick, left * 2 / (2 + others));
    }
    let mut for_matches = left.min(MATCH_TOKENS.max(budget.left() * 3 / 8));
    for &pick in &matched {
        let used = drafts.add(pick, for_matches);
        (left, for_matches) = (left - used, for_matches - used);
    }
    let mut shown: Vec<DefRef> = focus.picks.iter().map(|pick| pick.symbol).collect();
    for symbol in output.context.links() {
        if !shown.contains(&symbol) {
            left -= drafts.add(Pick { symbol, is_named: false }, left.min(LINK_TOKENS));
            shown.push(symbol);
        }
    }

    output.also_matching = leads(&mut focus.files.iter().copied().filter(|&file| !drafts.shows(file)));
    while Budget::cost(|text| Lead::render_all(text, &output.also_matching)) > left + reserve {
        output.also_matching.pop();
    }
    let totals = view.totals();
    Output {
        roots: vec![call.project().name()],
        indexed_files: totals.source_files,
        indexed_symbols: totals.symbols,
        symbols: shown.into_iter().filter_map(|symbol| Symbol::new(view, symbol)).collect(),
        files: focus.files.iter().map(|&file| view.path(file).into()).collect(),
        sections: drafts.finish(&focus.files),
        ..output
    }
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
