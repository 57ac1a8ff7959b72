//! `memory_retrieve`: find notes.

use rustc_hash::FxHashMap;
use rutter_memory::{Anchor, Filters, Hit, NoteType, State, Time};
use rutter_workspace::text::{Budget, Text, say};
use rutter_workspace::{Access, Call, Command, Error, Page, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::anchors::{locate_anchors, with_code};
use super::row::NoteRow;
use super::{Notebook, render_warnings};

/// More than an answer takes around its notes.
const FRAME_TOKENS: usize = 200;
/// What the last line of a page takes.
const FOOTER_TOKENS: usize = 30;
const STALE_ADVICE: &str = "Code under a note has changed. If the note still holds, store it again; else correct it.";

pub(crate) struct Retrieve;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// A question, names or paths. Without one, the newest notes.
    query: Option<String>,
    /// One note with its history, even a superseded or deleted one.
    memory_id: Option<String>,
    filters: Option<FilterArgs>,
    /// Most notes.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// For agents that share one server.
    session_id: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
struct FilterArgs {
    #[serde(default)]
    memory_types: Vec<NoteType>,
    /// Made on or after this ISO date or time.
    after: Option<String>,
    /// Made before this ISO date or time.
    before: Option<String>,
    #[schemars(range(min = 0, max = 1))]
    min_confidence: Option<f64>,
    #[serde(default)]
    scope: Reach,
    /// Only notes with code in this state.
    code: Option<CodeState>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum CodeState {
    Changed,
    Gone,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Reach {
    #[default]
    All,
    Session,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Output {
    /// Best first.
    memories: Vec<NoteRow>,
    #[serde(flatten)]
    page: Page,
    warnings: Vec<String>,
}

impl Tool for Retrieve {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Find notes from any session before you re-investigate or ask the user again. Each says if its code has \
             changed.",
        ),
        budget: Some(8000),
        paged: true,
        commands: &[Command {
            name: "memory retrieve",
            about: "Find notes, or list the newest",
            positional: &["query"],
            preset: &[],
        }],
        paths_in_query: true,
        ..Spec::new(
            Toolset::Memory,
            "memory_retrieve",
            "Find notes",
            "Find notes from this and earlier sessions, best first. Ask before you re-investigate something, or ask \
             the user what they may have said before. Each note has its id and date, and says whether the code that \
             it is about is current, changed or gone.",
        )
    };

    fn run(call: &Call<'_>, mut args: Args) -> Result<Output> {
        let filters = args.filters.take().unwrap_or_default();
        let (state, filters) = (filters.code, filters.parse()?);
        let mut notebook = Notebook::open_to_show(call, Access::Read, args.session_id.as_deref())?;
        let mut hits = notebook.with(|memory, session| match &args.memory_id {
            Some(id) => Ok(vec![memory.get(session, id)?]),
            None => memory.recall(session, args.query.as_deref(), &filters),
        })?;
        if let Some(state) = state {
            let wanted = if matches!(state, CodeState::Gone) { State::Gone } else { State::Changed };
            let anchors: Vec<Vec<Anchor>> =
                notebook.with(|memory, _| hits.iter().map(|hit| memory.anchors(&hit.note)).collect())?;
            let is_kept: Vec<bool> = with_code(call, |code| {
                Ok(anchors.iter().map(|own| locate_anchors(code, own).iter().any(|it| it.state == wanted)).collect())
            })?;
            hits = hits.into_iter().zip(is_kept).filter_map(|(hit, is_kept)| is_kept.then_some(hit)).collect();
        }

        // Anchors only take room, so a page without them holds every note that could need the index.
        let mut candidates = Vec::new();
        let plain = pack(call, &args, &hits, &notebook.warnings, |index, _| candidates.push(index));
        let mut bound: FxHashMap<usize, Vec<Anchor>> = notebook.with(|memory, _| {
            candidates.iter().map(|&index| Ok((index, memory.anchors(&hits[index].note)?))).collect()
        })?;
        bound.retain(|_, anchors| !anchors.is_empty());
        if bound.is_empty() {
            return Ok(plain);
        }
        with_code(call, |code| {
            Ok(pack(call, &args, &hits, &notebook.warnings, |index, row| {
                row.anchors = bound.get(&index).map(|anchors| locate_anchors(code, anchors)).unwrap_or_default();
            }))
        })
    }

    fn render(output: &Output, text: &mut Text) {
        render_warnings(text, &output.warnings);
        if output.page.total == 0 {
            say!(text, "No note matches. With no query or filters, the newest are listed.");
        }
        output.memories.iter().for_each(|note| note.render(text));
        if output.memories.iter().flat_map(|note| &note.anchors).any(|anchor| anchor.state.is_stale()) {
            say!(text, "{STALE_ADVICE}");
        }
        output.page.render(text);
    }
}

/// As many whole notes as fit. `complete` may add to each row before it is measured.
fn pack(
    call: &Call<'_>,
    args: &Args,
    hits: &[Hit],
    warnings: &[String],
    mut complete: impl FnMut(usize, &mut NoteRow),
) -> Output {
    let mut budget = call.budget();
    budget.spend(|text| render_warnings(text, warnings));
    budget.spend(|text| say!(text, "{STALE_ADVICE}"));
    let room = budget.left().saturating_sub(FOOTER_TOKENS);
    let row = |index: usize| {
        let mut row = NoteRow::found(&hits[index]);
        if args.memory_id.is_some() {
            row = row.with_history(&hits[index].note);
        }
        complete(index, &mut row);
        let cost = Budget::cost(|text| row.render(text));
        if cost > room { row.excerpt(cost + FRAME_TOKENS) } else { row }
    };
    let limit = args.limit.unwrap_or(usize::MAX);
    let (memories, page) = call.page(&mut budget, hits.len(), limit, row, |text, row, _| row.render(text));
    Output { memories, page, warnings: warnings.to_vec() }
}

impl FilterArgs {
    fn parse(self) -> Result<Filters> {
        let time = |name: &str, text: Option<String>| {
            let parsed = text.map(|text| text.parse::<Time>()).transpose();
            parsed.map_err(|problem| Error::usage(format!("argument `filters.{name}`: {problem}")))
        };
        Ok(Filters {
            kinds: self.memory_types,
            after: time("after", self.after)?,
            before: time("before", self.before)?,
            min_confidence: self.min_confidence.unwrap_or(0.0),
            this_session: self.scope == Reach::Session,
        })
    }
}
