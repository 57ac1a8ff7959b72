//! What Rutter knows of each linter: which files it reads, how it is started, and how it reports.

mod go;
mod javascript;
mod python;
mod rust;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Diagnostic;
use crate::process::{Invocation, Output, search_path};

pub(crate) const LINTERS: &[&Linter] = &[&javascript::TSC, &javascript::ESLINT, &python::RUFF, &rust::CLIPPY, &go::VET];

/// Command lines have a limit of their own, which is 8 KB for a script on Windows.
const LONGEST_FILE_LIST: usize = 6000;

pub(crate) struct Linter {
    pub(crate) name: &'static str,
    pub(crate) extensions: &'static [&'static str],
    pub(crate) setup: Setup,
    /// None if the program is not installed.
    pub(crate) invocation: fn(&Job<'_>) -> Option<Invocation>,
    /// None if the output is not a report.
    pub(crate) read: fn(&Output) -> Option<Vec<Diagnostic>>,
    /// What a launcher that is installed says when the linter itself is not.
    pub(crate) says_it_is_missing: Option<&'static str>,
    /// Whether, having found this, it may leave other files unchecked.
    pub(crate) stops_at: fn(&Diagnostic) -> bool,
    /// What checks less, and is run if this one is missing.
    pub(crate) fallback: Option<&'static Linter>,
}

/// The folder that a file is checked from, by the names of the files that it must have.
#[derive(Clone, Copy)]
pub(crate) enum Setup {
    /// The root.
    None,
    Nearest(&'static [&'static str]),
    Outermost(&'static [&'static str]),
}

pub(crate) struct Job<'a> {
    pub(crate) root: &'a Path,
    pub(crate) folder: PathBuf,
    /// From the folder, each after `./`.
    pub(crate) files: Vec<String>,
    pub(crate) is_narrowed: bool,
}

impl Job<'_> {
    /// Starts the project's own copy of a program, from one of the folders `own` here or above, else the PATH's.
    fn start(&self, name: &str, own: &[&str], arguments: &[&str]) -> Option<Invocation> {
        let inside = self.folder.ancestors().take_while(|folder| folder.starts_with(self.root));
        let folders = inside.flat_map(|folder| own.iter().map(|own| folder.join(own))).chain(search_path());
        let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        let mut candidates =
            folders.flat_map(|folder| suffixes.iter().map(move |it| folder.join(format!("{name}{it}"))));
        let program = candidates.find(|path| path.is_file())?;
        Some(Invocation {
            program,
            arguments: arguments.iter().map(|&word| word.into()).collect(),
            input: String::new(),
        })
    }

    /// The files if they are few, else the whole folder.
    fn targets(&self) -> Vec<&str> {
        let are_few = self.is_narrowed && self.files.iter().map(String::len).sum::<usize>() < LONGEST_FILE_LIST;
        if are_few { self.files.iter().map(String::as_str).collect() } else { vec!["."] }
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(Into::into)
}

/// A line or column, which is 1 where a linter gives none.
fn number(value: &Value) -> u32 {
    value.as_u64().map_or(1, |number| number.max(1) as u32)
}
