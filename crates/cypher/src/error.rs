//! Why a query has no answer, and where in it.

use std::fmt;

use crate::syntax::Offset;

/// How many characters of a long line are shown on each side of a fault.
const CONTEXT: usize = 60;

/// Its message names the cause, the place and the next step.
#[derive(Debug)]
pub struct Error(Box<Fault>);

#[derive(Debug)]
struct Fault {
    kind: ErrorKind,
    message: String,
    at: Option<Offset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The query is wrong, or asks for what is not supported.
    Invalid,
    /// It ran out of time or memory.
    Limit,
    Cancelled,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Fault { kind, message: message.into(), at: None }))
    }

    /// A fault whose place the caller knows.
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn at(at: Offset, message: impl Into<String>) -> Self {
        Self::invalid(message).or_at(at)
    }

    /// For a name that is none of those `known`.
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const ALIKE: f64 = 0.85;
        let name: String = name.chars().take(CONTEXT).collect();
        let known: Vec<&str> = known.into_iter().collect();
        let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        Self::invalid(match nearest {
            None => format!("unknown {what} `{name}`; none is defined here"),
            Some(nearest) if likeness(nearest) >= ALIKE => format!("unknown {what} `{name}`; nearest: {nearest}"),
            Some(_) => format!("unknown {what} `{name}`; use one of {}", known.join(", ")),
        })
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The innermost place stands. A limit belongs to the whole query, and has none.
    pub(crate) fn or_at(mut self, at: Offset) -> Self {
        if self.0.kind == ErrorKind::Invalid {
            self.0.at.get_or_insert(at);
        }
        self
    }

    /// Puts the line and column before the message, and the line with a mark under it.
    pub(crate) fn shown_in(mut self, query: &str) -> Self {
        let Some((before, after)) = self.0.at.take().and_then(|at| query.split_at_checked(at.0)) else { return self };
        let line = before.matches('\n').count() + 1;
        let before: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
        let lead = &before[before.len().saturating_sub(CONTEXT)..];
        let rest = after.lines().next().unwrap_or_default().chars().take(CONTEXT);
        let shown: String = lead.iter().copied().chain(rest).map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
        let (column, indent) = (before.len() + 1, " ".repeat(lead.len()));
        self.0.message = format!("line {line}, column {column}: {}\n  {shown}\n  {indent}^", self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
