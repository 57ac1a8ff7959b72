//! Importing a compiler's index.

use std::path::Path;

use serde_json::json;

use crate::frame::{Caller, Error, Result, Workspace};
use crate::text::counted;

impl Workspace {
    /// Lays a compiler's SCIP index over that of the first root, and says what came of it.
    ///
    /// It is no tool, since the file may lie outside every root.
    pub fn import_scip(&self, file: &Path, caller: &dyn Caller) -> Result<String> {
        self.command("index", json!({"scip": file.to_string_lossy()}), caller, |call| {
        let index = call.project().index()?;
        let report = call.waiting(|wait| index.import_scip(file, wait))?;
        let passed_over = counted(report.files_passed_over, "file");
        if report.files == 0 {
            return Err(Error::failed(format!(
                "{} describes {passed_over}, and each has changed since or is not indexed in {}; run the indexer again there",
                file.display(),
                call.project().name()
            )));
        }
        Ok(format!(
            "SCIP: {} used, {passed_over} passed over as changed or not indexed; references: {} confirmed, {} settled, {} corrected",
            counted(report.files, "file"),
            report.confirmed,
            report.settled,
            report.corrected
        ))})
    }
}
