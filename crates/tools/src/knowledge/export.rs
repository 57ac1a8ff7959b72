//! `rutter knowledge export`: recorded decisions as MADR files.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use rutter_knowledge::Reach;
use serde_json::json;

use super::{Citation, Knowledge};
use crate::frame::{Call, Caller, Error, Result, Workspace};
use crate::text::{Text, counted, say};

impl Workspace {
    /// Writes the first root's records into `folder`, and says which. A file that exists stays, unless `force` is set.
    pub fn export_decisions(&self, folder: &Path, force: bool, caller: &dyn Caller) -> Result<String> {
        let arguments = json!({"folder": folder.to_string_lossy(), "force": force});
        self.command("knowledge export", arguments, caller, |call| export(call, folder, force))
    }
}

fn export(call: &Call<'_>, folder: &Path, force: bool) -> Result<String> {
    let files = call.read(|view| {
        let knowledge = Knowledge::open(call, view)?;
        knowledge.store_failure.clone().map_or(Ok(()), Err)?;
        let library = knowledge.library(Reach::Governing);
        // A record that a file has taken over is not in the library.
        let files = knowledge.records.iter().filter_map(|record| {
            let &doc = library.with_id(&record.id).iter().find(|&&doc| library[doc].path.is_none())?;
            let status = Citation::of(&library, doc).state().unwrap_or_else(|| "accepted".into());
            Some((folder.join(record.file_name()), record.to_madr(&status)))
        });
        Ok(files.collect::<Vec<_>>())
    })?;

    let mut text = Text::within(usize::MAX);
    say!(text, "{} to export", counted(files.len(), "recorded decision"));
    for (path, content) in files {
        let mut options = fs::File::options();
        options.write(true).create(true).truncate(true).create_new(!force);
        match fs::create_dir_all(folder).and_then(|()| options.open(&path)?.write_all(content.as_bytes())) {
            Ok(()) => say!(text, "wrote {}", path.display()),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.exists() => {
                say!(text, "kept {}, which exists; --force replaces it", path.display());
            }
            Err(error) => return Err(Error::failed(format!("cannot write {}: {error}", path.display()))),
        }
    }
    Ok(text.finish())
}
