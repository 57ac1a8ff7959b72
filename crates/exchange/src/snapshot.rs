//! Handing an index to a team.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use rutter_graph::{FileKind, View};
use rutter_model::FileId;
use rutter_workspace::text::counted;
use rutter_workspace::{Call, Caller, Result, Workspace};
use serde_json::json;

/// Writes the first root's index to `file`, without what is this checkout's own.
pub fn export_snapshot(workspace: &Workspace, file: &Path, caller: &dyn Caller) -> Result<String> {
    workspace.command("snapshot export", json!({"file": file.to_string_lossy()}), caller, |call| {
        let index = call.project().index()?;
        let (sources, left_out) = call.read(|view| {
            let files = shareable(call, view)?;
            index.export(view, &files, file)?;
            let sources = files.iter().filter(|&&file| view.kind(file) == FileKind::Source).count();
            Ok((sources, view.totals().source_files as usize - sources))
        })?;
        let left_out = match left_out {
            0 => String::new(),
            count => format!(" Left out, as not committed or for a secret in it: {}.", counted(count, "source file")),
        };
        Ok(format!(
            "Wrote {}: {}, {} KiB.{left_out} It holds the project's names and words, so share it as you would the source.",
            file.display(),
            counted(sources, "source file"),
            file.metadata()?.len().div_ceil(1024)
        ))
    })
}

/// Builds the first root's index with what `file` knows of its files.
pub fn import_snapshot(workspace: &Workspace, file: &Path, caller: &dyn Caller) -> Result<String> {
    workspace.command("snapshot import", json!({"file": file.to_string_lossy()}), caller, |call| {
        let index = call.project().index()?;
        let parsed_before = index.status().files_parsed;
        let view = call.waiting(|wait| index.import(file, wait))?;
        Ok(format!(
            "Indexed {}; {} had to be parsed here. The index is marked as imported until `rutter index --rebuild`.",
            counted(view.totals().source_files as usize, "source file"),
            counted((index.status().files_parsed - parsed_before) as usize, "file"),
        ))
    })
}

/// The files that a teammate has too, and in which no secret is found. With no repository, only the latter is known.
fn shareable(call: &Call<'_>, view: &View) -> Result<Vec<FileId>> {
    let root = call.project().root();
    let mut files: Vec<FileId> = view.files().filter(|&file| view.kind(file) != FileKind::Skipped).collect();
    if let Some(git) = root.git() {
        let (tracked, changes) = (git.tracked(), root.changes(None)?);
        let changed: FxHashSet<&str> = changes.files.iter().map(|file| file.path.as_str()).collect();
        let folders = root.path().strip_prefix(git.work_dir())?.iter();
        let prefix: String = folders.map(|folder| format!("{}/", folder.to_string_lossy())).collect();
        files
            .retain(|&file| !changed.contains(view.path(file)) && tracked.has(&format!("{prefix}{}", view.path(file))));
    }
    let has_none = |file: FileId, text: String| rutter_secrets::find_in(view.path(file), &text).is_empty();
    Ok(files
        .into_par_iter()
        .panic_fuse()
        .filter(|&file| call.text(view, file).is_some_and(|text| has_none(file, text)))
        .collect())
}
