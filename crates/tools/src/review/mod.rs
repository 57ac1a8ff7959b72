//! The review toolset: a ledger of steps and findings, and the checks that need no judgement.

mod chunk;
mod context;
mod end;
mod lenses;
mod progress;
mod row;
mod start;
mod status;

pub(crate) use chunk::Chunk;
pub(crate) use end::End;
pub use lenses::input_schema;
use rutter_repo::lock;
use rutter_review::Ledger;
use rutter_workspace::{Access, Call, Error, Result};
pub(crate) use start::Start;
pub(crate) use status::{Status, brief};

/// Gives `work` the ledger, and the name of this worktree in it.
fn with_ledger<T>(
    call: &Call<'_>,
    access: Access,
    work: impl FnOnce(&mut Ledger, &str) -> Result<T, rutter_review::Error>,
) -> Result<T> {
    let ledger = call.database(access, Ledger::new)?;
    work(&mut lock(&ledger), &call.project().name()).map_err(|error| match error {
        rutter_review::Error::Invalid(problem) => Error::usage(problem),
        error => error.into(),
    })
}
