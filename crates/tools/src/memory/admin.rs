//! What a person may do to the notes and an agent may not: export, import, adopt and purge.

use rutter_memory::{Imported, Origin, Scope};
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Access, Call, Caller, Error, Progress, Result, Workspace};
use serde_json::json;

use super::Notebook;

/// The first root's notes, or the user's, as JSON lines.
pub fn export_notes(workspace: &Workspace, of_user: bool, caller: &dyn Caller) -> Result<String> {
    workspace.command("memory export", json!({"user": of_user}), caller, |call| {
        with_notebook(call, Access::Read, |notebook| notebook.with(|memory, _| memory.export(scope(of_user))))
    })
}

/// Takes in all of a file of JSON lines or none of it, waits for the notes' vectors, and says what changed.
pub fn import_notes(workspace: &Workspace, file: Vec<u8>, of_user: bool, caller: &dyn Caller) -> Result<String> {
    workspace.command("memory import", json!({"user": of_user, "bytes": file.len()}), caller, |call| {
        let lines = rutter_repo::decode(file).map_err(|reason| {
            Error::failed(format!("the file is {reason}; it must be text, with one JSON note a line"))
        })?;
        with_notebook(call, Access::Write, |notebook| {
            let origin = Origin::of(call.project().root());
            let Imported { added, updated, deleted, unchanged, rivals, .. } =
                notebook.with(|memory, _| memory.import(scope(of_user), &lines, &origin))?;
            let mut progress = |done: usize, total: usize| {
                call.progress(Progress { stage: "embedding", done: done as u64, total: total as u64 });
            };
            if let Err(error) = notebook.with(|memory, _| memory.fill_vectors(&mut progress)) {
                notebook.warnings.push(format!("the notes are stored, and their vectors will be made later: {error}"));
            }
            let mut text = Text::within(usize::MAX);
            say!(text, "{} added, {updated} updated, {deleted} deleted, {unchanged} unchanged", counted(added, "note"));
            for (id, rival) in rivals {
                say!(text, "{id} was corrected in two ways. The other text is now {rival}; forget the wrong one");
            }
            Ok(text.finish())
        })
    })
}

/// Gives the first root the data that another project left as `name` or, with none, lists what is left.
pub fn adopt_notes(workspace: &Workspace, name: Option<&str>, caller: &dyn Caller) -> Result<String> {
    workspace.command("memory adopt", json!({"name": name}), caller, |call| {
        let mut text = Text::within(usize::MAX);
        if let Some(name) = name {
            call.adopt_data(name)?;
            say!(text, "The notes of {name} are now those of {}.", call.project().name());
        } else {
            let orphans = call.orphaned_data()?;
            say!(text, "Notes of {} that moved or went", counted(orphans.len(), "project"));
            for (name, path) in orphans {
                say!(text, "{name}{}", path.map(|path| format!(", last at {path}")).unwrap_or_default());
            }
        }
        Ok(text.finish())
    })
}

/// Erases the named notes or, with none named, those in the bin, and says which.
pub fn purge_notes(workspace: &Workspace, ids: &[String], dry_run: bool, caller: &dyn Caller) -> Result<String> {
    let access = if dry_run { Access::Read } else { Access::Write };
    let erased = workspace.command("memory purge", json!({"ids": ids, "dry_run": dry_run}), caller, |call| {
        let erased = with_notebook(call, access, |notebook| notebook.with(|memory, _| memory.purge(ids, dry_run)))?;
        if !dry_run {
            call.scrub_copy()?;
        }
        Ok(erased)
    })?;
    let mut text = Text::within(usize::MAX);
    say!(text, "{} {}", if dry_run { "Would erase" } else { "Erased" }, counted(erased.len(), "note"));
    erased.iter().for_each(|id| say!(text, "{id}"));
    Ok(text.finish())
}

fn with_notebook<T>(call: &Call<'_>, access: Access, work: impl FnOnce(&mut Notebook) -> Result<T>) -> Result<T> {
    let mut notebook = Notebook::open(call, access, None)?;
    let result = work(&mut notebook);
    notebook.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    result
}

fn scope(of_user: bool) -> Scope {
    if of_user { Scope::User } else { Scope::Project }
}
