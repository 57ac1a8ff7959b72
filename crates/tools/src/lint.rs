//! `lint`: the project's own linters, with their findings in one form.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rutter_lint::{Request, Run, Status};
use rutter_workspace::text::{Text, counted, say, shorten};
use rutter_workspace::{Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const WORST_FILES: usize = 5;
const LONGEST_MESSAGE: usize = 400;
const LONGEST_DETAIL: usize = 1200;
/// Keeps a deadline within what a clock can hold.
const LONGEST_RUN: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct Lint;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Only this file, folder or glob.
    path: Option<String>,
    /// Most diagnostics to list, errors first.
    #[serde(default = "usual_limit")]
    #[schemars(range(min = 1))]
    limit: usize,
}

fn usual_limit() -> usize {
    100
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    /// True only if every linter that the files call for ran, and found nothing.
    clean: bool,
    errors: usize,
    warnings: usize,
    linters: Vec<LinterRow>,
    worst_files: Vec<FileRow>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, JsonSchema)]
struct LinterRow {
    name: &'static str,
    folder: String,
    /// ran, missing, failed or timed_out.
    status: &'static str,
    detail: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct FileRow {
    file: String,
    errors: usize,
    warnings: usize,
}

#[derive(Serialize, JsonSchema)]
struct Diagnostic {
    file: String,
    line: u32,
    column: u32,
    /// error or warning.
    severity: &'static str,
    code: Option<String>,
    message: String,
    linter: &'static str,
}

impl Tool for Lint {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        effect: Effect::Runs,
        commands: &[Command {
            name: "lint",
            about: "Run the project's own linters",
            positional: &["path"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Lint,
            "lint",
            "Run the linters",
            "Run the project's own tsc, ESLint, ruff (or Python's compiler), cargo clippy (or check) and go vet, and \
             return their diagnostics in one form, with the worst files. A linter that is missing is reported as missing.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let limit = call.project().settings().limits.lint_seconds.0.min(LONGEST_RUN);
        let (files, is_narrowed) = files(call, args.path.as_deref())?;
        let runs = rutter_lint::lint(&Request {
            root: call.project().root().path(),
            files: &files,
            is_narrowed,
            deadline: Instant::now() + limit,
            is_cancelled: &|| call.is_cancelled(),
        });
        call.check_cancelled()?;
        Ok(Output::of(&runs, limit, args.limit))
    }

    fn render(output: &Output, text: &mut Text) {
        let Output { errors, warnings, .. } = *output;
        let counts = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
        match output.linters.iter().filter(|linter| linter.status != "ran").count() {
            _ if output.linters.is_empty() => {
                say!(text, "Nothing was checked: no file here is for a linter that Rutter runs.")
            }
            _ if output.clean => say!(text, "Clean."),
            0 => say!(text, "{counts}."),
            idle => say!(text, "{counts}, but {} did not run, so there may be more.", counted(idle, "linter")),
        }
        for LinterRow { name, folder, status, detail } in &output.linters {
            say!(text, "{name}{}{folder}: {status}", if folder.is_empty() { "" } else { " in " });
            detail.iter().for_each(|detail| text.quote(detail));
        }
        if output.worst_files.len() > 1 {
            let files = output.worst_files.iter().map(|row| format!("{} ({})", row.file, row.errors + row.warnings));
            say!(text, "Worst: {}", files.collect::<Vec<_>>().join(", "));
        }
        for Diagnostic { file, line, column, severity, code, message, linter } in &output.diagnostics {
            say!(text, "{file}:{line}:{column} {severity} {}: {message}", code.as_deref().unwrap_or(linter));
        }
        if output.diagnostics.len() < errors + warnings {
            say!(text, "[{} of {}; narrow `path` or raise `limit`]", output.diagnostics.len(), errors + warnings);
        }
    }

    fn passed(output: &Output) -> bool {
        output.errors == 0 && output.linters.iter().all(|linter| linter.status == "ran")
    }
}

/// The files that `path` names, and whether they are fewer than all. It needs no index.
fn files(call: &Call<'_>, typed: Option<&str>) -> Result<(Vec<String>, bool)> {
    let path = call.project().root().relative(typed.unwrap_or_default())?;
    let glob = globset::Glob::new(path.as_str()).map(|glob| glob.compile_matcher());
    let is_named = |file: &String| path.holds(file) || glob.as_ref().is_ok_and(|glob| glob.is_match(file));
    let all = call.project().walker().walk(&Default::default(), &()).files;
    let files: Vec<String> = all.into_iter().map(|entry| entry.path.to_string()).filter(is_named).collect();
    if files.is_empty() && !path.is_root() {
        let unknown = || Error::failed(format!("no file matches {path}; code_outline shows the folders"));
        return Err(call.not_indexed(&path).unwrap_or_else(unknown));
    }
    Ok((files, !path.is_root()))
}

impl Output {
    fn of(runs: &[Run], time_limit: Duration, limit: usize) -> Self {
        let mut found: Vec<_> = runs.iter().flat_map(|run| run.diagnostics.iter().map(|it| (it, run.linter))).collect();
        found.sort_by_key(|&(it, _)| (it.is_warning, &it.file, it.line, it.column));
        // Nested projects may each check the same file.
        found.dedup();
        let mut by_file = BTreeMap::new();
        for (it, _) in &found {
            let row =
                by_file.entry(&it.file).or_insert_with(|| FileRow { file: it.file.clone(), errors: 0, warnings: 0 });
            *(if it.is_warning { &mut row.warnings } else { &mut row.errors }) += 1;
        }
        let mut worst_files: Vec<FileRow> = by_file.into_values().collect();
        worst_files.sort_by_key(|row| Reverse((row.errors, row.warnings)));
        worst_files.truncate(WORST_FILES);
        let warnings = found.iter().filter(|(it, _)| it.is_warning).count();
        let diagnostics = found.iter().take(limit).map(|&(it, linter)| Diagnostic {
            file: it.file.clone(),
            line: it.line,
            column: it.column,
            severity: if it.is_warning { "warning" } else { "error" },
            code: it.code.clone(),
            message: shorten(&it.message, LONGEST_MESSAGE).into(),
            linter,
        });
        Self {
            clean: found.is_empty() && !runs.is_empty() && runs.iter().all(|run| run.status == Status::Ran),
            errors: found.len() - warnings,
            warnings,
            linters: runs.iter().map(|run| LinterRow::of(run, time_limit)).collect(),
            worst_files,
            diagnostics: diagnostics.collect(),
        }
    }
}

impl LinterRow {
    fn of(run: &Run, time_limit: Duration) -> Self {
        let detail = run.detail.as_ref().map(|detail| shorten(detail, LONGEST_DETAIL).into());
        let (status, detail) = match run.status {
            Status::Ran => ("ran", detail),
            Status::Missing => ("missing", detail),
            Status::Failed => ("failed", detail),
            Status::TimedOut => {
                ("timed_out", Some(format!("stopped at the time limit of {time_limit:?} (`limits.lint_seconds`)")))
            }
        };
        Self { name: run.linter, folder: run.folder.clone(), status, detail }
    }
}
