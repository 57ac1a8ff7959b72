//! The uses that a refactoring would leave behind in other roots, which it does not change.

use rutter_changes::{Problem, problems_elsewhere};
use rutter_edit::Rewrite;
use rutter_graph::View;
use rutter_refactor::{Outcome, Place};
use rutter_workspace::{Call, Result};

pub(super) const ELSEWHERE: &str = "in another root";

/// `outcome`, in doubt until the caller has agreed to `leave` each of them.
pub(super) fn checked(call: &Call<'_>, view: &View, outcome: Outcome, leave: &[String]) -> Result<Outcome> {
    let Outcome::Ready(mut refactoring) = outcome else { return Ok(outcome) };
    let files = refactoring
        .files
        .iter()
        .map(|(Rewrite { from, to, texts }, _)| (from.as_ref(), to, texts.as_ref().map(|(_, new)| new.as_str())));
    let problems = problems_elsewhere(call, view, &Vec::from_iter(files))?;
    let is_left = |place: &Place| leave.iter().any(|entry| place.is_named_by(entry));
    let (left, open): (Vec<_>, Vec<_>) = problems.into_iter().map(place).partition(is_left);
    refactoring.left.splice(..0, left);
    Ok(if open.is_empty() { Outcome::Ready(refactoring) } else { Outcome::InDoubt(open) })
}

fn place(problem: Problem) -> Place {
    let reason = format!("{} {ELSEWHERE}", if problem.is_broken() { "breaks" } else { "may break" });
    // As the answer will show it, which is how the caller names it.
    let (file, Problem { line, columns, text, .. }) = (problem.plain_file(), problem);
    Place { file, line, column: columns.start as u32, reason, text }
}
