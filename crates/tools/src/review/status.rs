//! `review_status`: the open reviews, or the steps of one.

use std::fmt;

use rutter_changes::Verdict;
use rutter_review::{Review, StepStatus};
use rutter_workspace::text::{Text, counted, say, shorten};
use rutter_workspace::{Access, Call, Command, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::progress::{self, Unread};
use super::row::FindingRow;
use super::with_ledger;

const MOST_BRIEFED: usize = 5;

pub(crate) struct Status;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Shows this review's steps and findings. Default: lists the reviews.
    review_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Output {
    reviews: Vec<ReviewRow>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    review_id: String,
    /// IN_PROGRESS, or COMPLETED once every step is validated and every changed file has been read.
    status: &'static str,
    profile: String,
    total_steps: usize,
    validated_steps: usize,
    blockers: usize,
    expires_in_days: u32,
    #[serde(flatten)]
    unread: Unread,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ReviewRow {
    #[serde(flatten)]
    summary: Summary,
    /// The validated steps whose code has changed since.
    stale_steps: Vec<u32>,
    steps: Option<Vec<StepRow>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct StepRow {
    step: u32,
    title: String,
    status: StepStatus,
    last_verdict: Option<Verdict>,
    /// Whether it is validated, and its code has changed since.
    stale: bool,
    changed_files: Vec<String>,
    /// Those that are open.
    findings: Vec<FindingRow>,
    dismissed: Vec<FindingRow>,
}

impl Tool for Status {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some("List the reviews, or show one's steps and open findings."),
        commands: &[Command {
            name: "review status",
            about: "List the reviews, or show one",
            positional: &["review_id"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Review,
            "review_status",
            "Show reviews",
            "List this worktree's reviews, or show one's steps, last verdicts and open findings, and the validated \
             steps whose code has changed since. Use it to take a review up again.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let reviews = with_ledger(call, Access::Read, |ledger, worktree| match &args.review_id {
            Some(id) => ledger.get(worktree, id).map(|review| vec![review]),
            None => ledger.list(worktree),
        })?;
        Ok(Output {
            reviews: reviews.into_iter().map(|mut it| ReviewRow::of(call, &mut it, args.review_id.is_some())).collect(),
        })
    }

    fn render(output: &Output, text: &mut Text) {
        if output.reviews.is_empty() {
            say!(text, "No review is open in this worktree; review_start begins one.");
        }
        for review in &output.reviews {
            say!(text, "{review}.");
            review.summary.unread.render(text);
            review.steps.iter().flatten().for_each(|step| step.render(text));
        }
    }
}

/// Adds the reviews that still want work to a session's briefing, which does not depend on them.
pub(crate) fn brief(call: &Call<'_>, text: &mut Text) {
    if !call.workspace().has_toolset(Toolset::Review) {
        return;
    }
    let reviews = with_ledger(call, Access::Read, |ledger, worktree| ledger.list(worktree));
    let reviews = reviews.inspect_err(|error| log::debug!("no reviews are shown: {error}")).unwrap_or_default();
    let open = reviews.into_iter().filter_map(|mut review| {
        let row = ReviewRow::of(call, &mut review, false);
        let wants_work = |&step: &u32| review.status(step) != StepStatus::Validated || row.stale_steps.contains(&step);
        let next = (1..=review.steps.len() as u32).find(wants_work);
        let next =
            next.map(|next| format!("Next is step {next}, {:?}.", shorten(&review.steps[next as usize - 1], 80)));
        Some(format!("Open review {row}. {}", next.or(row.summary.unread.describe())?))
    });
    open.take(MOST_BRIEFED).for_each(|line| say!(text, "{line}"));
}

impl Summary {
    /// Brings `review` up to date with the files that have moved. What is unread is sought if that decides its
    /// status, or `is_detailed`.
    pub(super) fn of(call: &Call<'_>, review: &mut Review, is_detailed: bool) -> Self {
        let seeks_unread = is_detailed || review.is_validated();
        let change = if seeks_unread || !progress::gone(call, review).is_empty() {
            progress::change(call, review)
        } else {
            Ok(None)
        };
        progress::follow_moves(call, review, change.as_ref().ok().and_then(Option::as_ref));
        let unread = if seeks_unread { Unread::of(call, review, &change) } else { Unread::default() };
        let (total_steps, validated_steps) = (review.steps.len(), review.validated());
        Self {
            review_id: review.id.clone(),
            status: unread.status_of(review),
            unread,
            profile: review.profile.clone(),
            total_steps,
            validated_steps,
            blockers: review.blockers(),
            expires_in_days: review.days_left(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { review_id, status, validated_steps, .. } = self;
        let (steps, blockers) = (counted(self.total_steps, "step"), counted(self.blockers, "blocker"));
        write!(f, "{review_id} ({status}): {validated_steps} of {steps} validated, {blockers}")
    }
}

impl ReviewRow {
    fn of(call: &Call<'_>, review: &mut Review, with_steps: bool) -> Self {
        let summary = Summary::of(call, review, with_steps);
        progress::follow_lines(call, review, |entry| with_steps && (entry.is_open() || entry.reason.is_some()));
        let steps: Vec<_> =
            (1..).zip(&review.steps).map(|(step, title)| StepRow::of(call, review, step, title)).collect();
        let stale_steps = steps.iter().filter(|step| step.stale).map(|step| step.step).collect();
        Self { summary, stale_steps, steps: with_steps.then_some(steps) }
    }
}

impl fmt::Display for ReviewRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.summary)?;
        match self.stale_steps.len() {
            0 => Ok(()),
            stale => write!(f, "; the code of {} has changed since", counted(stale, "validated step")),
        }
    }
}

impl StepRow {
    fn of(call: &Call<'_>, review: &Review, step: u32, title: &str) -> Self {
        let read = |file: &str| progress::text(call, file);
        let status = review.status(step);
        let changed_files = if status == StepStatus::Validated { review.changed_files(step, read) } else { Vec::new() };
        let (open, dismissed): (Vec<_>, Vec<_>) = review.entries_of(step).partition(|entry| entry.is_open());
        Self {
            step,
            title: title.to_owned(),
            status,
            last_verdict: review.last_passed(step).map(|passed| match Verdict::on_entries(open.iter().copied()) {
                _ if passed => Verdict::Pass,
                Verdict::Incomplete => Verdict::Incomplete,
                Verdict::Pass | Verdict::NeedsWork => Verdict::NeedsWork,
            }),
            stale: !changed_files.is_empty(),
            changed_files,
            findings: FindingRow::all(open),
            dismissed: FindingRow::all(dismissed),
        }
    }

    fn render(&self, text: &mut Text) {
        let last = self.last_verdict.map_or(String::new(), |last| format!(", last {}", last.as_str()));
        say!(text, "Step {} ({}{last}): {}", self.step, self.status.as_str(), self.title);
        if self.stale {
            say!(text, "Changed since, so review again: {}", self.changed_files.join(", "));
        }
        FindingRow::render_all(&self.findings, text);
        FindingRow::render_all(&self.dismissed, text);
    }
}
