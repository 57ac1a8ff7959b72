//! `review_start`: register the steps, and hand out the lens.

use rutter_workspace::text::{Text, counted, say, shorten};
use rutter_workspace::{Access, Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lenses::lenses;
use super::with_ledger;

const MOST_STEPS: usize = 100;
const LONGEST_STEP: usize = 2000;

pub(crate) struct Start;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// What to review, one part of the work a step: 1 to 100.
    steps: Vec<String>,
    /// The lens to review by.
    profile: Option<String>,
    /// A branch, tag or commit that diffs are taken from. Default: the commit that is HEAD now.
    base: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    review_id: String,
    profile: String,
    title: String,
    /// How to review, in Markdown.
    lens: String,
    total_steps: usize,
}

impl Tool for Start {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Begin a review of work in several steps. Returns its id and what to look for. Then send each step to \
             review_chunk.",
        ),
        effect: Effect::Writes,
        commands: &[Command { name: "review start", about: "Start a review", positional: &["steps"], preset: &[] }],
        ..Spec::new(
            Toolset::Review,
            "review_start",
            "Start a review",
            "Begin a review of work that has several parts. Returns its id and a lens: what to look for. Then send \
             each step's code to review_chunk. The review survives restarts.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        if !(1..=MOST_STEPS).contains(&args.steps.len()) {
            return Err(Error::usage(format!("`steps` has {}; give 1 to {MOST_STEPS}", args.steps.len())));
        }
        if let Some(at) = args.steps.iter().position(|step| step.trim().is_empty() || step.len() > LONGEST_STEP) {
            return Err(Error::usage(format!("step {} must say what to review, in 1 to {LONGEST_STEP} bytes", at + 1)));
        }
        let lenses = lenses(call.project().settings())?;
        let wanted = args.profile.as_deref().map_or(lenses[0].id.as_str(), str::trim);
        let exact = lenses.iter().find(|lens| lens.id == wanted);
        let Some(lens) = exact.or(lenses.iter().find(|lens| lens.id.eq_ignore_ascii_case(wanted))).cloned() else {
            let known: Vec<&str> = lenses.iter().map(|lens| lens.id.as_str()).collect();
            return Err(Error::usage(format!(
                "no profile {:?}; choose from {}",
                shorten(wanted, 80),
                known.join(", ")
            )));
        };
        let root = call.project().root();
        let base = match args.base.as_deref().map(str::trim) {
            Some(base) => root.changes(Some(base)).map(|_| Some(base.to_owned()))?,
            // So that a commit during the review hides nothing from it.
            None => rutter_changes::head(call),
        };
        let review = with_ledger(call, Access::Write, |ledger, worktree| {
            ledger.start(worktree, &lens.id, base.as_deref(), &args.steps)
        })?;
        let total_steps = review.steps.len();
        Ok(Output { review_id: review.id, profile: lens.id, title: lens.title, lens: lens.text, total_steps })
    }

    fn render(output: &Output, text: &mut Text) {
        let Output { review_id, profile, .. } = output;
        say!(text, "Review {review_id}: {}. Review each by {profile}:", counted(output.total_steps, "step"));
        text.blank();
        output.lens.lines().for_each(|line| say!(text, "{line}"));
    }
}
