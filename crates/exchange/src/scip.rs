//! Importing a compiler's index.

use std::path::Path;

use rutter_index::ScipReport;
use rutter_workspace::text::counted;
use rutter_workspace::{Caller, Error, Result, Workspace};
use serde_json::json;

/// Lays a compiler's SCIP index over that of the first root, and says what came of it.
pub fn import_scip(workspace: &Workspace, file: &Path, caller: &dyn Caller) -> Result<String> {
    workspace.command("index", json!({"scip": file.to_string_lossy()}), caller, |call| {
        let index = call.project().index()?;
        let report = call.waiting(|wait| index.import_scip(file, wait))?;
        let passed_over = counted(report.files_passed_over, "file");
        if report.files == 0 {
            let (file, root) = (file.display(), call.project().name());
            let cause = format!("{file} describes {passed_over}, and each has changed since or is not indexed");
            return Err(Error::failed(format!("{cause} in {root}; run the indexer again there")));
        }
        Ok(summary(report, &passed_over))
    })
}

fn summary(ScipReport { files, confirmed, settled, corrected, left, .. }: ScipReport, passed_over: &str) -> String {
    let files = format!("{} used, {passed_over} passed over as changed or not indexed", counted(files, "file"));
    let references = format!("{confirmed} confirmed, {settled} settled, {corrected} corrected");
    let left = match left {
        0 => String::new(),
        _ => format!(", {left} left as they were, since nothing proves that the SCIP index is current for them"),
    };
    format!("SCIP: {files}; references: {references}{left}")
}
