//! The `edit` toolset.

mod anchors;
mod checkpoint;
mod dependents;
mod points;
mod refactor;
mod report;
mod restore;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use points::RestorePoints;
pub(crate) use refactor::Refactor;
pub(crate) use restore::Restore;
use rutter_edit::{Change, Journal, Kind, Plan};
use rutter_repo::lock;
use rutter_workspace::{Access, Call, Error, Result};

use self::report::Report;

/// Undoes an edit that a killed process left half done. Every start does this, whatever its toolsets.
pub(crate) fn recover(call: &Call<'_>) -> Result<()> {
    let has_data =
        call.project().places().data_path().is_some() || call.project().settings().storage.sqlite_file.is_some();
    if has_data && Journal::may_be_unfinished(&call.database_path(Access::Read)?) {
        lock(&*call.database(Access::Read, Journal::new)?).lock(call.project().root())?;
    }
    Ok(())
}

/// Makes the changes that `plan` gives, with no other edit in between, and says what they did.
fn apply(
    call: &Call<'_>,
    (kind, message): (Kind, &str),
    dry_run: bool,
    plan: impl FnOnce(&mut Journal) -> Result<Plan>,
) -> Result<Report> {
    let (point, Plan { changes, dropped }) = write(call, (kind, message), dry_run, plan)?;
    Ok(Report::of(call, point, dry_run, &changes, dropped))
}

/// Gives the restore point, if anything was written.
fn write(
    call: &Call<'_>,
    (kind, message): (Kind, &str),
    dry_run: bool,
    plan: impl FnOnce(&mut Journal) -> Result<Plan>,
) -> Result<(Option<i64>, Plan)> {
    let root = call.project().root();
    let handle = call.database(if dry_run { Access::Read } else { Access::Write }, Journal::new)?;
    let mut journal = lock(&handle);
    let held = (!dry_run).then(|| journal.lock(root)).transpose()?;
    let plan = plan(&mut journal)?;
    refuse_own_files(call, &plan.changes)?;
    call.check_cancelled()?;
    let held = held.filter(|_| !plan.changes.is_empty());
    let point = held.map(|held| journal.apply(&held, root, kind, message, &plan.changes)).transpose()?;
    Ok((point, plan))
}

/// A root may hold Rutter's settings, grants or data, and no tool may change those.
fn refuse_own_files(call: &Call<'_>, changes: &[Change]) -> Result<()> {
    let (root, storage) = (call.project().root(), &call.project().settings().storage);
    let own = [rutter_repo::user_config_dir(), rutter_repo::user_data_dir(), storage.data_dir.clone()];
    let own =
        own.into_iter().chain([storage.sqlite_file.clone()]).flatten().chain(rutter_workspace::settings::user_files());
    let inside: Vec<_> =
        own.filter_map(|path| root.relative(path.to_str()?).ok()).filter(|path| !path.is_root()).collect();
    match changes.iter().find(|change| inside.iter().any(|own| own.holds(change.path.as_str()))) {
        Some(change) => {
            Err(Error::failed(format!("cannot change {}: it is Rutter's own settings or data", change.path)))
        }
        None => Ok(()),
    }
}
