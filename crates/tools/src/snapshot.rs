//! Handing an index to a team. These are no tools, since the file may lie outside every root.

use std::path::Path;

use serde_json::json;

use crate::frame::{Caller, Result, Workspace};
use crate::text::counted;

impl Workspace {
    /// Writes the first root's index to `file`.
    pub fn export_snapshot(&self, file: &Path, caller: &dyn Caller) -> Result<String> {
        self.command("snapshot export", json!({"file": file.to_string_lossy()}), caller, |call| {
            let index = call.project().index()?;
            let view = call.waiting(|wait| index.export(file, wait))?;
            Ok(format!(
                "Wrote {}: {}, {} KiB. It holds the project's names and words, so share it as you would the source.",
                file.display(),
                counted(view.totals().source_files as usize, "source file"),
                file.metadata()?.len().div_ceil(1024)
            ))
        })
    }

    /// Builds the first root's index with what `file` knows of its files.
    pub fn import_snapshot(&self, file: &Path, caller: &dyn Caller) -> Result<String> {
        self.command("snapshot import", json!({"file": file.to_string_lossy()}), caller, |call| {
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
}
