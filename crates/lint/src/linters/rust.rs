use serde_json::Value;

use super::{Job, Linter, Setup, number, text};
use crate::Diagnostic;
use crate::process::{Invocation, Output};

pub(super) static CLIPPY: Linter = Linter {
    name: "cargo clippy",
    invocation: |job| start(job, "clippy").filter(|_| job.start("cargo-clippy", &[], &[]).is_some()),
    says_it_is_missing: Some("'cargo-clippy' is not installed"),
    fallback: Some(&CHECK),
    ..CHECK
};

const CHECK: Linter = Linter {
    name: "cargo check",
    extensions: &["rs"],
    setup: Setup::Outermost(&["Cargo.toml"]),
    invocation: |job| start(job, "check"),
    read,
    says_it_is_missing: None,
    stops_at: |found| !found.is_warning,
    fallback: None,
};

fn start(job: &Job<'_>, command: &str) -> Option<Invocation> {
    job.start(
        "cargo",
        &[],
        &[command, "--workspace", "--all-targets", "--keep-going", "--quiet", "--message-format", "json"],
    )
}

fn read(output: &Output) -> Option<Vec<Diagnostic>> {
    let diagnostic = |line: &str| {
        let record: Value = serde_json::from_str(line).ok()?;
        let message = &record["message"];
        let primary = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
        // In a macro's expansion, the place to mend is where it is used.
        let span = std::iter::successors(Some(primary), |span| span["expansion"].get("span")).last()?;
        let label = primary["label"].as_str().map(|label| format!(": {label}")).unwrap_or_default();
        Some(Diagnostic {
            file: text(&span["file_name"])?,
            line: number(&span["line_start"]),
            column: number(&span["column_start"]),
            is_warning: message["level"] != "error",
            code: text(&message["code"]["code"]),
            message: text(&message["message"])? + &label,
        })
    };
    let found: Vec<Diagnostic> = output.stdout.lines().filter_map(diagnostic).collect();
    // Warnings do not explain a failure, such as a build script's.
    (output.succeeded || found.iter().any(|it| !it.is_warning)).then_some(found)
}
