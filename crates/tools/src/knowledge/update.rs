//! `knowledge_update`: record a decision, feedback, or calls that were observed.

use rutter_graph::View;
use rutter_knowledge::{Change, Id, Library, Node, Reach, Subject};
use rutter_locate::Symbol;
use rutter_repo::lock;
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Access, Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::traces::{self, Tally, Trace};
use super::{Knowledge, find_targets, ledger};
use crate::memory::code_in;

const MOST_CHOICES: usize = 6;

pub(crate) struct Update;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// What to do.
    action: Action,
    /// decision, revert: an id, or `ADR-007#Section` for one section; none makes a new record. feedback: a symbol, path or id.
    target: Option<String>,
    /// The decision as Markdown, with a title. Front matter may give status, impacts and supersedes.
    content: Option<String>,
    /// For feedback: what happened.
    event: Option<Event>,
    /// For feedback: replaces the size of the event's weight (1, 0.4, 0.6).
    weight: Option<f64>,
    /// For revert: the version to bring back. Default: the one before.
    #[schemars(range(min = 1))]
    version: Option<u32>,
    /// For traces: calls seen at run time.
    traces: Option<Vec<Trace>>,
    /// Show the diff or the new confidence, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Decision,
    Revert,
    Feedback,
    Traces,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Event {
    TestFail,
    TestPass,
    HumanFix,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    action: Action,
    dry_run: bool,
    /// What was acted on: an id, or a symbol with its place.
    target: String,
    /// The record's id.
    id: Option<String>,
    /// The record's version afterwards.
    version: Option<u32>,
    /// Empty if the record was that way already. Left out when a new record is only what was sent.
    diff: Option<String>,
    /// A revert went back to before the record was made.
    withdrawn: Option<bool>,
    /// The confidence before feedback.
    before: Option<f64>,
    after: Option<f64>,
    traces: Option<Tally>,
    /// What is wrong with the record now, such as a link to nothing.
    problems: Vec<String>,
}

impl Tool for Update {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "decision: record or change one; revert undoes. feedback: an event moves its target's rank. traces: add calls seen at run time.",
        ),
        effect: Effect::Writes,
        needs_index: true,
        commands: &[
            Command {
                name: "knowledge record",
                about: "Record a decision, or change one",
                positional: &["content"],
                preset: &[("action", "decision")],
            },
            Command {
                name: "knowledge revert",
                about: "Bring back an earlier version of a recorded decision",
                positional: &["target"],
                preset: &[("action", "revert")],
            },
            Command {
                name: "knowledge feedback",
                about: "Move the confidence in a function or document",
                positional: &["target"],
                preset: &[("action", "feedback")],
            },
        ],
        only_for: &[
            ("content", "decision"),
            ("event", "feedback"),
            ("weight", "feedback"),
            ("version", "revert"),
            ("traces", "traces"),
        ],
        ..Spec::new(
            Toolset::Knowledge,
            "knowledge_update",
            "Record a decision or feedback",
            "decision: record an architecture decision, or change one or a section of it. It joins the specs and \
             decisions on disk, and is linked to the code that it names in backticks. Every version is kept, and \
             revert brings one back. feedback: say that a test failed or passed, or a person made a fix, which moves \
             the confidence in a function or document and so its rank in searches. traces: record calls seen at run time, \
             which code_trace then follows.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        args.check()?;
        call.needs_no_source();
        if let Some(given) = &args.traces {
            let (tally, problems) = call.read(|view| traces::record(call, view, given, args.dry_run))?;
            return Ok(Output { traces: Some(tally), problems, ..Output::new(&args, "observed calls".into()) });
        }
        let ledger = ledger(call, if args.dry_run { Access::Read } else { Access::Write })?;
        // Nothing that reads the view may follow the write, since a damaged index makes this run again.
        let mut output = call.read(|view| {
            let knowledge = Knowledge::open(call, view)?;
            let library = knowledge.library(Reach::Governing);
            if args.action == Action::Feedback {
                let (subject, name) = rated(call, view, &library, args.target.as_deref().unwrap_or_default())?;
                let event = args
                    .event
                    .ok_or_else(|| Error::usage("feedback needs `event`: test_fail, test_pass or human_fix"))?;
                let (before, after) =
                    lock(&ledger).feedback(&code_in(call, view), &subject, event.into(), args.weight, args.dry_run)?;
                return Ok(Output { before: Some(before), after: Some(after), ..Output::new(&args, name) });
            }
            if !view.is_complete() {
                return Err(Error::failed(
                    "the index is unfinished, so the ids in use are not known. Try again shortly",
                ));
            }
            let change = match (args.record()?, &args.content) {
                (Some((id, _)), None) => lock(&ledger).revert(&library, &id, args.version, args.dry_run)?,
                (record, content) => {
                    let (id, section) = record.unzip();
                    let content = content.as_deref().unwrap_or_default();
                    lock(&ledger).record(&library, id.as_ref(), section.flatten(), content, args.dry_run)?
                }
            };
            Ok(Output::of_change(&args, change))
        })?;
        if let Some(id) = output.id.as_deref().and_then(Id::parse).filter(|_| !args.dry_run) {
            output.problems = problems(call, &id).unwrap_or_default();
        }
        Ok(output)
    }

    fn render(output: &Output, text: &mut Text) {
        let (lead, target) = (if output.dry_run { "Dry run: " } else { "" }, &output.target);
        match (output.before.zip(output.after), output.version.unwrap_or(0)) {
            _ if let Some(tally) = &output.traces => say!(text, "{lead}{target}: {tally}."),
            (Some((before, after)), _) => say!(text, "{lead}{target}: confidence {before} -> {after}"),
            (None, version) if output.diff.as_deref() == Some("") => {
                say!(text, "{target} is unchanged, at version {version}.")
            }
            (None, version) if output.withdrawn == Some(true) => {
                say!(text, "{lead}{target} is withdrawn, as version {version}.")
            }
            (None, version) => say!(text, "{lead}{target} is recorded, as version {version}."),
        }
        output.diff.iter().for_each(|diff| text.quote(diff));
        output.problems.iter().for_each(|problem| say!(text, "Problem: {problem}"));
    }
}

impl Args {
    fn check(&self) -> Result<()> {
        let owners = [
            ("content", self.content.is_some(), Action::Decision, "decision"),
            ("version", self.version.is_some(), Action::Revert, "revert"),
            ("event", self.event.is_some(), Action::Feedback, "feedback"),
            ("traces", self.traces.is_some(), Action::Traces, "traces"),
            ("weight", self.weight.is_some(), Action::Feedback, "feedback"),
        ];
        if let Some((name, .., action)) =
            owners.iter().find(|(_, is_given, owner, _)| *is_given && *owner != self.action)
        {
            return Err(Error::usage(format!("`{name}` belongs to action={action}; set that, or leave it out")));
        }
        match self.action {
            Action::Decision if self.content.is_none() => {
                Err(Error::usage("action=decision needs `content`: its text, as Markdown"))
            }
            Action::Revert if self.target.is_none() => {
                Err(Error::usage("action=revert needs `target`: the record's id"))
            }
            Action::Feedback if self.target.is_none() => {
                Err(Error::usage("action=feedback needs `target`: a symbol, path or id"))
            }
            Action::Traces if self.traces.as_ref().is_none_or(Vec::is_empty) => {
                Err(Error::usage("action=traces needs `traces`: a list of {caller, callee, count}"))
            }
            _ => Ok(()),
        }
    }

    /// The id and the section that `target` names.
    fn record(&self) -> Result<Option<(Id, Option<&str>)>> {
        let Some(target) = &self.target else { return Ok(None) };
        let (id, section) = target.split_once('#').map_or((&**target, None), |(id, section)| (id, Some(section)));
        let not_an_id = || Error::usage("`target` must be an id such as ADR-007. Leave it out to make a new record");
        Ok(Some((Id::parse(id).ok_or_else(not_an_id)?, section.filter(|section| !section.trim().is_empty()))))
    }
}

impl Output {
    fn new(args: &Args, target: String) -> Self {
        let (id, version, diff, withdrawn, before, after, problems) = Default::default();
        Self {
            action: args.action,
            dry_run: args.dry_run,
            target,
            id,
            version,
            diff,
            withdrawn,
            traces: None,
            before,
            after,
            problems,
        }
    }

    fn of_change(args: &Args, Change { id, version, diff, is_withdrawn, .. }: Change) -> Self {
        Self {
            id: Some(id.to_string()),
            version: Some(version),
            diff: Some(diff).filter(|diff| args.dry_run || version > 1 || diff.is_empty()),
            withdrawn: Some(is_withdrawn),
            ..Self::new(args, id.to_string())
        }
    }
}

/// The one thing that `typed` names, and what to call it.
fn rated(call: &Call<'_>, view: &View, library: &Library<'_>, typed: &str) -> Result<(Subject, String)> {
    let subject = |node| match node {
        Node::Code(symbol) => Some((Subject::Code(symbol), Symbol::of(view, symbol).to_string())),
        Node::Document(doc) => Some((library.subject(doc)?, library[doc].name())),
    };
    let mut found: Vec<_> = find_targets(call, view, library, typed)?.into_iter().filter_map(subject).collect();
    found.dedup();
    if let [only] = &found[..] {
        return Ok(only.clone());
    }
    let choices: Vec<&str> = found.iter().take(MOST_CHOICES).map(|(_, name)| name.as_str()).collect();
    let (count, choices) = (found.len(), choices.join(", "));
    Err(Error::failed(format!(
        "{count} symbols are named {typed:?}, such as {choices}. Give one as path#name or path:line"
    )))
}

fn problems(call: &Call<'_>, id: &Id) -> Result<Vec<String>> {
    call.read(|view| {
        let knowledge = Knowledge::open(call, view)?;
        let library = knowledge.library(Reach::Governing);
        Ok(library.with_id(id).iter().flat_map(|&doc| library.problems(doc)).map(|problem| problem.message).collect())
    })
}

impl From<Event> for rutter_knowledge::Event {
    fn from(event: Event) -> Self {
        match event {
            Event::TestFail => Self::TestFail,
            Event::TestPass => Self::TestPass,
            Event::HumanFix => Self::HumanFix,
        }
    }
}
