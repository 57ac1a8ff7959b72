//! Runs a project's own linters, and reads what they say into one form.
//!
//! This is the only crate that starts a process, and it must know nothing else of Rutter.
//! A linter is a file under `linters`.

#![allow(clippy::disallowed_methods, reason = "running the project's programs is this crate's job")]

mod linters;
mod process;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use linters::{Job, LINTERS, Linter, Setup};
use process::{Ended, Output};

/// The lines of a failed program's output that are passed on.
const MOST_COMPLAINT_LINES: usize = 8;

pub struct Request<'a> {
    /// Absolute, with no link in it.
    pub root: &'a Path,
    /// The files to check, from the root and with `/`.
    pub files: &'a [String],
    /// Whether these are only some of the project's. Then what is found in others is left out.
    pub is_narrowed: bool,
    /// For all linters together.
    pub deadline: Instant,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// From the root, unless it lies outside.
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub is_warning: bool,
    pub code: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ran,
    /// The program is not installed, or the project has no settings for it.
    Missing,
    Failed,
    TimedOut,
}

/// One linter in one folder.
#[derive(Debug)]
pub struct Run {
    pub linter: &'static str,
    /// From the root, and empty for the root itself.
    pub folder: String,
    pub status: Status,
    /// Why it did not run, in its own words where it gave any.
    pub detail: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Runs each linter that the files call for. Whatever could not be run is reported too.
pub fn lint(request: &Request<'_>) -> Vec<Run> {
    let mut runs = Vec::new();
    for linter in LINTERS {
        for (folder, files) in by_folder(linter, request) {
            let mut next = Some(*linter);
            while let Some(linter) = next {
                let run = match folder {
                    Some(folder) => run(linter, request, folder, &files),
                    None => unconfigured(linter, &files),
                };
                next = linter.fallback.filter(|_| run.status == Status::Missing);
                runs.push(run);
            }
        }
    }
    runs
}

/// The files that a linter reads, by the folder to run it in. None holds those that no settings cover.
fn by_folder<'a>(linter: &Linter, request: &Request<'a>) -> BTreeMap<Option<&'a str>, Vec<&'a str>> {
    let is_read =
        |file: &&String| file.rsplit_once('.').is_some_and(|(_, extension)| linter.extensions.contains(&extension));
    let (mut known, mut groups) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for file in request.files.iter().filter(is_read) {
        let has =
            |names: &[&str], folder: &str| names.iter().any(|name| request.root.join(folder).join(name).is_file());
        let mut inner_first = file.rmatch_indices('/').map(|(at, _)| &file[..at]).chain([""]);
        let folder = *known.entry(Path::new(file).parent()).or_insert_with(|| match linter.setup {
            Setup::None => Some(""),
            Setup::Nearest(names) => inner_first.find(|folder| has(names, folder)),
            Setup::Outermost(names) => inner_first.rfind(|folder| has(names, folder)),
        });
        groups.entry(folder).or_default().push(file.as_str());
    }
    groups
}

fn unconfigured(linter: &Linter, files: &[&str]) -> Run {
    let name = match linter.setup {
        Setup::Nearest(names) | Setup::Outermost(names) => names[0],
        Setup::None => "settings file",
    };
    let others = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
    let detail = Some(format!("no {name} in the root covers {}{others}", files[0]));
    Run { linter: linter.name, folder: String::new(), status: Status::Missing, detail, diagnostics: Vec::new() }
}

fn run(linter: &Linter, request: &Request<'_>, folder: &str, files: &[&str]) -> Run {
    let ended =
        |status, detail, diagnostics| Run { linter: linter.name, folder: folder.into(), status, detail, diagnostics };
    // The dot keeps a file's name from being read as a flag.
    let from_folder = |file: &&str| format!("./{}", file[folder.len()..].trim_start_matches('/'));
    let job = Job {
        root: request.root,
        folder: request.root.join(folder),
        files: files.iter().map(from_folder).collect(),
        is_narrowed: request.is_narrowed,
    };
    let Some(invocation) = (linter.invocation)(&job) else {
        return ended(Status::Missing, Some("it is not installed in the project or on the PATH".into()), Vec::new());
    };
    let output = match process::run(&invocation, &job.folder, request.deadline, request.is_cancelled) {
        Ok(Ended::Exited(output)) => output,
        Ok(Ended::Stopped) => return ended(Status::TimedOut, None, Vec::new()),
        Err(error) => return ended(Status::Failed, Some(error.to_string()), Vec::new()),
    };
    let found = (linter.read)(&output);
    // A failure that no diagnostic explains is the program's own.
    let Some(found) = found.filter(|found| output.succeeded || !found.is_empty()) else {
        let is_missing = linter.says_it_is_missing.is_some_and(|words| output.stderr.contains(words));
        return ended(if is_missing { Status::Missing } else { Status::Failed }, Some(complaint(&output)), Vec::new());
    };
    let found = found.into_iter().map(|it| Diagnostic { file: from_root(&job, &it.file), ..it });
    let (wanted, others): (BTreeSet<_>, BTreeSet<_>) =
        found.partition(|it| !request.is_narrowed || request.files.contains(&it.file));
    // A compiler that stops at an error elsewhere may never have reached these files.
    let blocker = others.iter().find(|it| (linter.stops_at)(it) && wanted.is_empty());
    match blocker {
        Some(Diagnostic { file, line, message, .. }) => {
            let detail = format!("an error elsewhere may have kept it from these files: {file}:{line}: {message}");
            ended(Status::Failed, Some(detail), Vec::new())
        }
        None => ended(Status::Ran, None, wanted.into_iter().collect()),
    }
}

fn complaint(output: &Output) -> String {
    let said = if output.stderr.trim().is_empty() { &output.stdout } else { &output.stderr };
    let lines: Vec<&str> = said.lines().filter(|line| !line.trim().is_empty()).collect();
    let first = lines.iter().position(|line| line.to_lowercase().contains("error")).unwrap_or(0);
    let lines: Vec<&str> = lines.into_iter().skip(first).take(MOST_COMPLAINT_LINES).collect();
    if lines.is_empty() { "it ended with no output that could be read".into() } else { lines.join("\n") }
}

/// Linters give paths that are absolute, or from their folder, or from a workspace above it.
fn from_root(job: &Job<'_>, file: &str) -> String {
    let found: Option<PathBuf> = job.folder.ancestors().find_map(|folder| dunce::canonicalize(folder.join(file)).ok());
    let path = found.unwrap_or_else(|| file.into());
    path.strip_prefix(job.root).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
