//! `review_end`: remove a review.

use rutter_workspace::text::{Text, say, shorten};
use rutter_workspace::{Access, Call, Command, Effect, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::status::Summary;
use super::with_ledger;

pub(crate) struct End;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// From review_start.
    review_id: String,
    /// Say what would happen and change nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    review_id: String,
    /// Whether this call removed it.
    ended: bool,
    dry_run: bool,
    /// How it stood. Absent if there was no such review.
    review: Option<Summary>,
}

impl Tool for End {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some("Remove a finished or abandoned review, with its findings."),
        effect: Effect::Destroys,
        idempotent: true,
        commands: &[Command { name: "review end", about: "End a review", positional: &["review_id"], preset: &[] }],
        ..Spec::new(
            Toolset::Review,
            "review_end",
            "End a review",
            "Remove a review that is finished or given up, with its findings.",
        )
    };

    fn run(call: &Call<'_>, Args { review_id, dry_run }: Args) -> Result<Output> {
        let review = with_ledger(call, Access::Read, |ledger, worktree| match ledger.get(worktree, &review_id) {
            Err(rutter_review::Error::NoReview(_)) => Ok(None),
            found => found.map(Some),
        })?;
        let ending = review.as_ref().filter(|_| !dry_run);
        if let Some(review) = ending {
            with_ledger(call, Access::Write, |ledger, _| ledger.end(review))?;
        }
        let review_id = shorten(&review_id, 60).into_owned();
        let (ended, review) = (ending.is_some(), review.map(|mut review| Summary::of(call, &mut review, false)));
        Ok(Output { review_id, ended, dry_run, review })
    }

    fn render(output: &Output, text: &mut Text) {
        match &output.review {
            Some(review) => say!(text, "{} {review}.", if output.dry_run { "Would end" } else { "Ended" }),
            None => say!(text, "No review {} is open in this worktree; nothing changed.", output.review_id),
        }
    }
}
