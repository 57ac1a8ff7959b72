//! `rutter knowledge export`: recorded decisions as MADR files.

use std::fs;
use std::io::{Write, read_to_string};
use std::path::Path;

use rutter_knowledge::Reach;
use rutter_repo::Output;
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Call, Caller, Error, Result, Workspace};
use serde_json::json;

use super::{Citation, Knowledge};

/// Writes the first root's records into `folder`, and says which. A file that exists stays, unless `force` is set.
pub fn export_decisions(workspace: &Workspace, folder: &Path, force: bool, caller: &dyn Caller) -> Result<String> {
    let arguments = json!({"folder": folder.to_string_lossy(), "force": force});
    workspace.command("knowledge export", arguments, caller, |call| export(call, folder, force))
}

fn export(call: &Call<'_>, folder: &Path, force: bool) -> Result<String> {
    let files = call.read(|view| {
        let knowledge = Knowledge::open(call, view)?;
        knowledge.store_failure.clone().map_or(Ok(()), Err)?;
        let library = knowledge.library(Reach::Governing);
        // A record that a file has taken over is not in the library.
        let files = knowledge.records.iter().filter_map(|record| {
            let doc = library.record(&record.id)?;
            let status = Citation::of(&library, doc).state().unwrap_or_else(|| "accepted".into());
            Some((folder.join(record.file_name()), record.to_madr(&status)))
        });
        Ok(files.collect::<Vec<_>>())
    })?;

    let mut text = Text::within(usize::MAX);
    say!(text, "{} to export", counted(files.len(), "recorded decision"));
    for (path, content) in files {
        if !force && path.symlink_metadata().is_ok() {
            say!(text, "kept {}, which exists; --force replaces it", path.display());
            continue;
        }
        // Its name holds the decision's number and title, so a text of that name is an earlier export.
        let output =
            fs::create_dir_all(folder).and_then(|()| Output::at(&path, "text", |it| read_to_string(it).is_ok()));
        let written = output.and_then(|output| output.write(|file| file.write_all(content.as_bytes())));
        written.map_err(|error| Error::failed(format!("cannot write {}: {error}", path.display())))?;
        say!(text, "wrote {}", path.display());
    }
    Ok(text.finish())
}
