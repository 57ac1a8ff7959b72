use serde_json::Value;

use super::{Job, Linter, Setup, number, text};
use crate::Diagnostic;
use crate::process::{Invocation, Output};

const OWN: &[&str] = &[".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"];

/// Compiles each file without running it or writing anything, and reports as ruff does.
const COMPILE: &str = r#"
import json, sys
found = []
for path in json.load(sys.stdin.buffer):
    try:
        with open(path, "rb") as file:
            compile(file.read(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        place = {"row": getattr(error, "lineno", 1), "column": getattr(error, "offset", 1)}
        message = getattr(error, "msg", str(error))
        found.append({"filename": path, "location": place, "code": type(error).__name__, "message": message})
json.dump(found, sys.stdout)
"#;

/// A project's settings can ask for fixes, which would change its files.
const CHECK: &[&str] =
    &["check", "--no-fix", "--no-fix-only", "--no-cache", "--force-exclude", "--output-format", "json"];

pub(super) static RUFF: Linter = Linter {
    name: "ruff",
    extensions: &["py", "pyi"],
    setup: Setup::None,
    invocation: |job| job.start("ruff", OWN, &[CHECK, &job.targets()].concat()),
    read,
    says_it_is_missing: Some("ruff: command not found"),
    stops_at: |_| false,
    fallback: Some(&COMPILER),
};

static COMPILER: Linter = Linter {
    name: "python",
    extensions: &["py", "pyi"],
    setup: Setup::None,
    invocation: start_compiler,
    read,
    says_it_is_missing: None,
    stops_at: |_| false,
    fallback: None,
};

fn start_compiler(job: &Job<'_>) -> Option<Invocation> {
    // Isolated, so that a project's own json.py is not imported.
    let python = ["python3", "python"].iter().find_map(|name| job.start(name, OWN, &["-I", "-S", "-c", COMPILE]))?;
    Some(Invocation { input: Value::from(job.files.clone()).to_string(), ..python })
}

fn read(output: &Output) -> Option<Vec<Diagnostic>> {
    let diagnostic = |found: &Value| {
        Some(Diagnostic {
            file: text(&found["filename"])?,
            line: number(&found["location"]["row"]),
            column: number(&found["location"]["column"]),
            is_warning: found["severity"].as_str().is_some_and(|severity| severity != "error"),
            code: text(&found["code"]),
            message: text(&found["message"])?,
        })
    };
    serde_json::from_str::<Vec<Value>>(&output.stdout).ok()?.iter().map(diagnostic).collect()
}
