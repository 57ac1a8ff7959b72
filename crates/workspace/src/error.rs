//! A failed call.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::text::visible;

const LONGEST_LINE: usize = 1200;
const LONGEST_MESSAGE: usize = 4000;

type Cause = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Its message names the cause and the next step. Any standard error converts to it with `?`, and is kept as it is until
/// a front end shows it.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Arc<dyn std::error::Error + Send + Sync>,
    /// What else the caller should know, a line each.
    notes: Vec<String>,
    is_absence: bool,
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
    /// `cause` is a message, or another crate's error.
    pub fn usage(cause: impl Into<Cause>) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    pub fn failed(cause: impl Into<Cause>) -> Self {
        Self::new(ErrorKind::Failed, cause)
    }

    /// What the call names is not in this root, and may be in another.
    pub fn absent(message: String) -> Self {
        Self { is_absence: true, ..Self::failed(message) }
    }

    pub(crate) fn is_absence(&self) -> bool {
        self.is_absence
    }

    pub(crate) fn unknown(message: String) -> Self {
        Self::new(ErrorKind::Unknown, message)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the call was cancelled")
    }

    fn new(kind: ErrorKind, cause: impl Into<Cause>) -> Self {
        Self { kind, cause: cause.into().into(), notes: Vec::new(), is_absence: false }
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub fn with_line(mut self, line: &str) -> Self {
        self.notes.push(line.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A message may quote names from the repository, or an argument of any length.
        let message = [&[self.cause.to_string()][..], &self.notes].concat().join("\n");
        let message = rutter_secrets::mask(&message);
        let lines: Vec<_> = message.lines().map(|line| without_middle(visible(line), LONGEST_LINE)).collect();
        f.write_str(&without_middle(lines.join("\n").into(), LONGEST_MESSAGE))
    }
}

/// The start names the cause, and the end the next step.
fn without_middle(text: Cow<'_, str>, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text;
    }
    let (start, end) = (text.floor_char_boundary(most / 4), text.ceil_char_boundary(text.len() - most / 4));
    format!("{}[… {} bytes …]{}", &text[..start], end - start, &text[end..]).into()
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        Self::failed(error)
    }
}

/// The candidate that `wrong` was most likely meant to be.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored = candidates.into_iter().map(|candidate| (strsim::jaro_winkler(&wrong, candidate), candidate));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
