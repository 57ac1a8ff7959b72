//! `review_chunk`: check one piece of code, and enter it with the caller's findings.

use rutter_repo::{Reason, RepoPath};
use rutter_review::{Patch, Reading, Remark, Review, Severity, StepStatus};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::row::{FindingRow, render_patch};
use super::status::Summary;
use super::{Verdict, broken_uses, subject, verdict, with_ledger};
use crate::code::changes::Diff;
use crate::frame::{Access, Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use crate::text::{Text, say, shorten};

const LARGEST_CODE: usize = 4 << 20;
const LONGEST_MESSAGE: usize = 4000;

pub(crate) struct Chunk;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// From review_start.
    review_id: String,
    /// Which step, from 1.
    #[schemars(range(min = 1))]
    step: u32,
    /// The file that the code is in, or is meant for.
    file: String,
    /// A function, a few statements or a whole file. Default: the file's own diff.
    code: Option<String>,
    /// The symbol to give context for. Default: each that the chunk defines.
    symbol: Option<String>,
    /// What you found.
    #[serde(default)]
    findings: Vec<Found>,
    /// Earlier findings that need no fix.
    #[serde(default)]
    dismiss: Vec<Dismissal>,
}

#[derive(Deserialize, JsonSchema)]
struct Found {
    /// critical and high block the step.
    severity: Severity,
    /// Such as correctness, security or performance.
    category: String,
    /// What is wrong.
    message: String,
    /// In `code`, or with no code in the file.
    #[schemars(range(min = 1))]
    line: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct Dismissal {
    /// Such as F2.
    id: String,
    /// It is recorded.
    reason: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    review_id: String,
    step: u32,
    /// On this chunk.
    verdict: Verdict,
    step_status: StepStatus,
    /// IN_PROGRESS or COMPLETED.
    review_status: &'static str,
    /// What was checked, where that is not what was asked for.
    note: Option<String>,
    findings: Vec<FindingRow>,
    patches: Vec<Patch>,
    /// The ids of earlier findings that this chunk covers and no longer has.
    cleared: Vec<String>,
    /// Blockers of the step in code that this chunk does not cover.
    earlier_blockers: Vec<FindingRow>,
    #[serde(flatten)]
    context: Context,
}

impl Tool for Chunk {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Review code, or with none the file's diff, for a step (from 1). Adds checks for syntax, injection, \
             secrets and broken callers to your findings. A critical or high one holds the step until fixed and \
             resent, or dismissed.",
        ),
        effect: Effect::Writes,
        commands: &[Command {
            name: "review chunk",
            about: "Check a file's diff or a piece of code for one step",
            positional: &["review_id", "step", "file"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Review,
            "review_chunk",
            "Review a chunk",
            "Send code, or just a file to review its diff, with your own findings. Adds checks for syntax, injection, \
             secrets, debug leftovers and broken callers, with patches, callers, notes and specs. A critical or high \
             finding holds the step until you send that code again, fixed, or dismiss it with a reason.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let review = with_ledger(call, Access::Read, |ledger, worktree| {
            ledger.get(worktree, &args.review_id).and_then(|review| review.check_step(args.step).map(|()| review))
        })?;
        let path = call.project().root().relative(args.file.trim())?;
        let diff = match call.project().root().git().map(|_| Diff::read(call, review.base.as_deref())) {
            // Code that is given can be judged without it.
            Some(Err(error)) if args.code.is_none() => return Err(error),
            diff => diff.and_then(Result::ok),
        };
        let (mut reading, note) = read(call, &review, &args, &path, diff.as_ref())?;
        let context = consult_graph(call, &args, &path, diff.as_ref(), &mut reading)?;
        for Found { severity, category, message, line } in args.findings {
            let (category, message) = (shorten(&category, 80).into(), shorten(&message, LONGEST_MESSAGE).into());
            reading.add(Remark { severity, category, message, line });
        }
        let (review, (own, cleared)) = with_ledger(call, Access::Write, |ledger, worktree| {
            ledger.update(worktree, &review.id, |review| {
                args.dismiss.iter().try_for_each(|it| review.dismiss(&it.id, &shorten(&it.reason, LONGEST_MESSAGE)))?;
                Ok(review.enter(args.step, &reading))
            })
        })?;
        let earlier =
            review.entries_of(args.step).filter(|it| it.blocks() && own.iter().all(|own| own.id() != it.id()));
        Ok(Output {
            step: args.step,
            verdict: verdict(!own.iter().any(|entry| entry.blocks())),
            step_status: review.status(args.step),
            review_status: Summary::of(&review).status,
            note,
            findings: FindingRow::all(&own),
            patches: reading.patches,
            cleared,
            earlier_blockers: FindingRow::all(earlier),
            context,
            review_id: review.id.clone(),
        })
    }

    fn render(output: &Output, text: &mut Text) {
        let (verdict, step, status) = (output.verdict.as_str(), output.step, output.step_status.as_str());
        say!(text, "{verdict}. Step {step} is {status}; the review is {}.", output.review_status);
        output.note.iter().for_each(|note| say!(text, "{note}"));
        FindingRow::render_all(&output.findings, text);
        output.patches.iter().for_each(|patch| render_patch(patch, text));
        if !output.cleared.is_empty() {
            say!(text, "Cleared: {}.", output.cleared.join(", "));
        }
        if !output.earlier_blockers.is_empty() {
            say!(text, "Still blocking, in code that this chunk does not cover:");
            FindingRow::render_all(&output.earlier_blockers, text);
        }
        output.context.render(text);
    }

    fn passed(output: &Output) -> bool {
        output.step_status == StepStatus::Validated
    }
}

/// Runs the rules, and says so if that was on more or less than the caller may think.
fn read(
    call: &Call<'_>,
    review: &Review,
    args: &Args,
    path: &RepoPath,
    diff: Option<&Diff>,
) -> Result<(Reading, Option<String>)> {
    let changed = diff.and_then(|diff| diff.files.iter().find(|file| file.path == *path));
    let on_disk = match call.project().walker().check(path) {
        Ok(_) => call.project().text(path),
        Err(skipped) => Err(skipped.reason),
    };
    let new = on_disk.as_deref().ok();
    let old = changed.map_or(new.filter(|_| diff.is_some()), |file| file.old.as_deref());
    let subject = subject(call, path.as_str(), new.or(args.code.as_deref()).unwrap_or_default());
    let mut note = (!subject.is_code()).then(|| {
        let syntax = if subject.is_only_parsed() && args.code.is_none() { "syntax errors, " } else { "" };
        format!(
            "The rules do not know the language of {path}, so only {syntax}secrets and conflict markers were sought."
        )
    });
    let reading = match (&args.code, changed, &on_disk) {
        (Some(code), ..) if code.trim().is_empty() || code.len() > LARGEST_CODE => {
            return Err(Error::usage("`code` is blank or above 4 MiB; leave it out to review the file's diff"));
        }
        (Some(code), ..) => {
            let reading = Reading::of_code(subject, code, old, new);
            let is_unsaved = new.is_some() && !reading.is_on_disk();
            note = note
                .or(is_unsaved
                    .then(|| format!("{path} does not hold this code, so what it would break was not checked.")));
            reading
        }
        (None, Some(file), _) if file.has_text() => {
            let hunks = file.hunks(0).into_iter();
            let lines: Vec<_> = hunks.map(|it| it.new_start..=it.new_start + it.new_lines.saturating_sub(1)).collect();
            Reading::of_diff(subject, old, new, &lines)
        }
        // It was added and then taken away again.
        (None, None, Err(Reason::Missing)) if review.has_read(args.step, path.as_str()) => {
            note = Some(format!("{path} is gone."));
            Reading::of_diff(subject, None, None, &[])
        }
        (None, _, Ok(text)) => {
            note = note.or(Some(format!("{path} has no diff, so all of it was checked.")));
            let all = 1..=text.lines().count() as u32;
            Reading::of_diff(subject, None, new, &[all])
        }
        (None, _, Err(reason)) => {
            return Err(Error::failed(format!(
                "{path} cannot be reviewed: it is {reason}. Check the path, or pass `code`"
            )));
        }
    };
    Ok((reading, note))
}

/// Adds the callers that are broken, and gives the context.
fn consult_graph(
    call: &Call<'_>,
    args: &Args,
    path: &RepoPath,
    diff: Option<&Diff>,
    reading: &mut Reading,
) -> Result<Context> {
    if call.project().index().is_err() {
        return Ok(Context::skipped("the index is off, so callers were not checked"));
    }
    let (context, broken) = call.read(|view| {
        if !view.is_complete() {
            return Err(Error::failed("the index is not finished, so there is no verdict yet; call again in a moment"));
        }
        let broken = diff.filter(|_| reading.is_on_disk()).map(|diff| broken_uses(call, view, diff)).transpose()?;
        Ok((Context::gather(call, view, path.as_str(), args.symbol.as_deref(), reading.symbols()), broken))
    })?;
    broken.into_iter().for_each(|broken| reading.add_broken(broken));
    Ok(context)
}
