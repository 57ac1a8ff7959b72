//! A failed call.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Its message names the cause and the next step. Any standard error converts to it with `?`.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No tool, prompt or resource has that name.
    Unknown,
    /// The arguments are wrong, whatever the project holds.
    Usage,
    Failed,
    Cancelled,
}

impl Error {
    pub fn usage(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, message: message.into() }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into() }
    }

    pub(crate) fn unknown(message: String) -> Self {
        Self { kind: ErrorKind::Unknown, message }
    }

    pub(crate) fn cancelled() -> Self {
        Self { kind: ErrorKind::Cancelled, message: "the call was cancelled".into() }
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn with_line(self, line: &str) -> Self {
        Self { message: format!("{}\n{line}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A message may quote names from the repository.
        let lines: Vec<_> = self.message.lines().map(crate::text::harmless).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::failed(error.to_string())
    }
}

/// The candidate that `wrong` was most likely meant to be.
pub(crate) fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(&wrong, candidate), candidate));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
