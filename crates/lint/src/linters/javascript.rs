use serde_json::Value;

use super::{Job, Linter, Setup, number, text};
use crate::Diagnostic;
use crate::process::{Invocation, Output};

const OWN: &[&str] = &["node_modules/.bin"];

#[rustfmt::skip]
const ESLINT_SETTINGS: &[&str] = &[
    "eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "eslint.config.mts",
    ".eslintrc", ".eslintrc.js", ".eslintrc.cjs", ".eslintrc.json", ".eslintrc.yml", ".eslintrc.yaml",
];

pub(super) static TSC: Linter = Linter {
    name: "tsc",
    extensions: &["ts", "tsx", "mts", "cts"],
    setup: Setup::Nearest(&["tsconfig.json"]),
    invocation: start_tsc,
    read: read_tsc,
    says_it_is_missing: None,
    stops_at: is_fault_of_syntax_or_settings,
    fallback: None,
};

pub(super) static ESLINT: Linter = Linter {
    name: "eslint",
    extensions: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"],
    setup: Setup::Nearest(ESLINT_SETTINGS),
    invocation: |job| job.start("eslint", OWN, &[vec!["--format", "json"], job.targets()].concat()),
    read: read_eslint,
    says_it_is_missing: None,
    stops_at: |_| false,
    fallback: None,
};

fn start_tsc(job: &Job<'_>) -> Option<Invocation> {
    // Settings that only refer to others have no files of their own, and would pass with nothing checked.
    let settings = std::fs::read(job.folder.join("tsconfig.json")).unwrap_or_default();
    let mode = if String::from_utf8_lossy(&settings).contains("\"references\"") { "--build" } else { "--project" };
    job.start("tsc", OWN, &[mode, ".", "--noEmit", "--pretty", "false"])
}

/// One of these keeps tsc from checking any types.
fn is_fault_of_syntax_or_settings(found: &Diagnostic) -> bool {
    let number = found.code.as_ref().and_then(|code| code.strip_prefix("TS")?.parse().ok());
    matches!(number, Some(1000..2000 | 17000..18000)) || found.file.ends_with(".json")
}

/// `src/a.ts(3,7): error TS2322: Type ...`, with more of the message on indented lines.
fn read_tsc(output: &Output) -> Option<Vec<Diagnostic>> {
    let first_line = |line: &str| {
        let (place, rest) = line.split_once("): ")?;
        let (file, position) = place.rsplit_once('(')?;
        let (line, column) = position.split_once(',')?;
        let (label, message) = rest.split_once(": ")?;
        let (severity, code) = label.split_once(' ')?;
        Some(Diagnostic {
            file: file.into(),
            line: line.parse().ok()?,
            column: column.parse().ok()?,
            is_warning: severity != "error",
            code: Some(code.into()),
            message: message.into(),
        })
    };
    let mut found: Vec<Diagnostic> = Vec::new();
    for line in output.stdout.lines() {
        match found.last_mut() {
            Some(last) if line.starts_with(' ') => last.message += &format!(" {}", line.trim()),
            _ => found.extend(first_line(line)),
        }
    }
    Some(found)
}

fn read_eslint(output: &Output) -> Option<Vec<Diagnostic>> {
    let files: Vec<Value> = serde_json::from_str(&output.stdout).ok()?;
    let mut found = Vec::new();
    for file in &files {
        for message in file["messages"].as_array()? {
            found.push(Diagnostic {
                file: text(&file["filePath"])?,
                line: number(&message["line"]),
                column: number(&message["column"]),
                is_warning: message["severity"] != 2,
                code: text(&message["ruleId"]),
                message: text(&message["message"])?,
            });
        }
    }
    Some(found)
}
