use super::{Linter, Setup};
use crate::Diagnostic;
use crate::process::Output;

pub(super) static VET: Linter = Linter {
    name: "go vet",
    extensions: &["go"],
    setup: Setup::Nearest(&["go.mod"]),
    invocation: |job| job.start("go", &[], &["vet", "./..."]),
    read,
    says_it_is_missing: None,
    stops_at_errors: true,
    fallback: None,
};

/// `./a.go:7:2: message`, after `vet: ` if the package does not compile.
fn read(output: &Output) -> Option<Vec<Diagnostic>> {
    let diagnostic = |line: &str| {
        let (stem, rest) = line.trim_start_matches("vet: ").split_once(".go:")?;
        let (position, message) = rest.split_once(": ")?;
        let (line, column) = position.split_once(':').unwrap_or((position, "1"));
        let (line, column) = (line.parse().ok()?, column.parse().ok()?);
        Some(Diagnostic { file: format!("{stem}.go"), line, column, message: message.into(), ..Diagnostic::default() })
    };
    Some(output.stderr.lines().filter(|line| !line.starts_with('\t')).filter_map(diagnostic).collect())
}
