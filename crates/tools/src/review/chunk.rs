//! `review_chunk`: check one piece of code, and enter it with the caller's findings.

use rustc_hash::FxHashSet;
use rutter_changes::{
    ChangedFile, Diff, Examined, NotChecked, Verdict, broken_uses, examine, in_use, render_patch, require_complete,
    subject,
};
use rutter_repo::{Reason, RepoPath};
use rutter_review::{Checked, CheckedChunk, Patch, Review, ReviewerFinding, Severity, StepStatus};
use rutter_workspace::text::{Text, say, shorten};
use rutter_workspace::{Access, Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::progress::{self, Unread};
use super::row::FindingRow;
use super::with_ledger;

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
    #[serde(flatten)]
    unread: Unread,
    /// What was checked, where that is not what was asked for.
    note: Option<String>,
    findings: Vec<FindingRow>,
    patches: Vec<Patch>,
    /// The ids of earlier findings that this chunk covers and no longer has.
    cleared: Vec<String>,
    /// The step's earlier blockers that this chunk does not clear.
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
        let mut review = with_ledger(call, Access::Read, |ledger, worktree| {
            ledger.get(worktree, &args.review_id).and_then(|review| review.check_step(args.step).map(|()| review))
        })?;
        let change = progress::change(call, &review);
        let diff = match &change {
            // Code that is given can be judged without it.
            Err(error) if args.code.is_none() => return Err(error.clone()),
            change => change.as_ref().ok().and_then(Option::as_ref),
        };
        let path = call.project().root().relative(args.file.trim())?;
        let moved = diff.and_then(|diff| diff.files.iter().find(|file| file.renamed_from.as_ref() == Some(&path)));
        let path = moved.map_or(path, |file| file.path.clone());
        progress::follow_moves(call, &mut review, diff);
        let (mut reading, note) = read(call, &review, &args, &path, diff)?;
        let note = note.or(moved.map(|_| format!("The file is now {path}.")));
        let context = consult_graph(call, &args, &path, diff, &mut reading)?;
        for Found { severity, category, message, line } in args.findings {
            let (category, message) = (shorten(&category, 80).into(), shorten(&message, LONGEST_MESSAGE).into());
            reading.add(ReviewerFinding { severity, category, message, line });
        }
        let (mut review, (own, cleared)) = with_ledger(call, Access::Write, |ledger, worktree| {
            ledger.update(worktree, &review.id, |review| {
                args.dismiss.iter().try_for_each(|it| review.dismiss(&it.id, &shorten(&it.reason, LONGEST_MESSAGE)))?;
                progress::follow_moves(call, review, diff);
                Ok(review.enter(args.step, &reading))
            })
        })?;
        let unread = if review.is_validated() { Unread::of(call, &review, &change) } else { Unread::default() };
        let ids: FxHashSet<String> = own.iter().map(|entry| entry.id()).collect();
        progress::follow_lines(call, &mut review, |entry| entry.blocks() && !ids.contains(&entry.id()));
        let earlier = review.entries_of(args.step).filter(|it| it.blocks() && !ids.contains(&it.id()));
        Ok(Output {
            step: args.step,
            verdict: if review.has_standing_remark(args.step, &reading) {
                Verdict::NeedsWork
            } else {
                Verdict::on_entries(&own)
            },
            step_status: review.status(args.step),
            review_status: unread.status_of(&review),
            unread,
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
        output.unread.render(text);
        output.note.iter().for_each(|note| say!(text, "{note}"));
        FindingRow::render_all(&output.findings, text);
        output.patches.iter().for_each(|patch| render_patch(patch, text));
        if !output.cleared.is_empty() {
            say!(text, "Cleared: {}.", output.cleared.join(", "));
        }
        if !output.earlier_blockers.is_empty() {
            say!(text, "Still blocking, until the file is mended and sent again, or you dismiss it:");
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
) -> Result<(CheckedChunk, Option<String>)> {
    let is_in_use = !in_use(call, [path.as_str()])?.is_empty();
    let changed = diff.and_then(|diff| diff.files.iter().find(|file| file.path == *path));
    let unlisted = diff.and_then(|diff| diff.unlisted.iter().find(|it| it.path == path.as_str()));
    // A changed file has its text even where the index or a sparse checkout leaves it out.
    let on_disk = match changed.and_then(|file| file.new.text()) {
        Some(text) => Ok(text.to_owned()),
        None => call.project().walker().check(path).map_err(|it| it.reason).and_then(|_| call.text_on_disk(path)),
    };
    let new = on_disk.as_deref().ok();
    let subject =
        subject(call, path.as_str(), new.or(args.code.as_deref()).unwrap_or_default()).used_by_application(is_in_use);
    let no_text = || CheckedChunk::of_diff(path.as_str(), Checked::default(), None, &[]);
    Ok(match (&args.code, changed, &on_disk) {
        (Some(code), ..) if code.trim().is_empty() || code.len() > LARGEST_CODE => {
            return Err(Error::usage("`code` is blank or above 4 MiB; leave it out to review the file's diff"));
        }
        (Some(code), ..) => {
            let old = changed.map_or(new.filter(|_| diff.is_some()), |file| file.old.text());
            let reading = CheckedChunk::of_code(subject, code, old, new);
            let is_unsaved = new.is_some() && !reading.is_on_disk();
            let note = "does not hold this code, so it clears nothing that is still there, and what it would break was not checked.";
            (reading, is_unsaved.then(|| format!("{path} {note}")))
        }
        (None, Some(file), _) => read_diff(call, file, is_in_use),
        (None, None, _) if let Some(unlisted) = unlisted => {
            let mut reading = no_text();
            reading.add_for_file(NotChecked::unlisted(call, unlisted).why.as_finding());
            (reading, None)
        }
        // It was added and then taken away again.
        (None, None, Err(Reason::Missing)) if review.has_read(args.step, path.as_str()) => {
            (no_text(), Some(format!("{path} is gone.")))
        }
        (None, None, Ok(text)) => {
            let all = 1..=text.lines().count() as u32;
            let reading = CheckedChunk::of_diff(path.as_str(), subject.check(None, text), new, &[all]);
            (reading, Some(format!("{path} has no diff, so all of it was checked.")))
        }
        (None, None, Err(reason)) => {
            return Err(Error::failed(format!(
                "{path} cannot be reviewed: it is {reason}. Check the path, or pass `code`"
            )));
        }
    })
}

fn read_diff(call: &Call<'_>, file: &ChangedFile, is_in_use: bool) -> (CheckedChunk, Option<String>) {
    let Examined { checked, others, outcome } = examine(call, file, is_in_use);
    let mut reading = CheckedChunk::of_diff(file.path.as_str(), checked, file.new.text(), &file.changed_lines());
    if file.hidden.is_some() {
        reading = reading.unquoted();
    }
    let doubt = outcome.not_checked().filter(|it| it.why.is_source).map(|it| it.why.as_finding());
    let note = outcome.not_checked().filter(|_| doubt.is_none()).map(|it| format!("Not checked: {it}."));
    others.into_iter().chain(doubt).for_each(|finding| reading.add_for_file(finding));
    (reading, note)
}

/// Adds the callers that are broken, and gives the context.
fn consult_graph(
    call: &Call<'_>,
    args: &Args,
    path: &RepoPath,
    diff: Option<&Diff>,
    reading: &mut CheckedChunk,
) -> Result<Context> {
    if call.project().index().is_err() {
        return Ok(Context::skipped("the index is off, so callers were not checked"));
    }
    let (context, broken) = call.read(|view| {
        require_complete(view)?;
        let broken = diff.filter(|_| reading.is_on_disk()).map(|diff| broken_uses(call, view, diff)).transpose()?;
        Ok((Context::gather(call, view, path.as_str(), args.symbol.as_deref(), reading.symbols()), broken))
    })?;
    broken.into_iter().for_each(|broken| reading.add_broken(broken));
    Ok(context)
}
