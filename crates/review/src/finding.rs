//! What a check gives.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{NOT_CHECKED, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Low,
    Medium,
    High,
    Critical,
}

impl Severity {
    pub const ALL: [Self; 5] = [Self::Critical, Self::High, Self::Medium, Self::Low, Self::Info];

    pub fn blocks(self) -> bool {
        self >= Self::High
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub line: u32,
    /// Where it is in the line, in UTF-16 units from 1.
    pub columns: Range<usize>,
    pub message: String,
    /// The line, shortened and with any secret masked.
    pub evidence: String,
    pub patch: Option<Patch>,
}

/// Why a file, or some of it, was not read.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Unchecked {
    pub reason: String,
    /// Present if only the code there was not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Whether it may hold a program, so that the change cannot pass.
    pub is_source: bool,
}

impl Unchecked {
    /// For where only findings can be given.
    pub fn as_finding(&self) -> Finding {
        let message = NOT_CHECKED.message(&self.reason);
        let line = self.line.unwrap_or(1);
        Finding {
            rule: &NOT_CHECKED,
            severity: Severity::High,
            line,
            columns: 1..1,
            message,
            evidence: String::new(),
            patch: None,
        }
    }
}

/// A drop-in fix: on `line`, the first `search` becomes `replace`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Patch {
    pub line: u32,
    pub search: String,
    pub replace: String,
    pub reason: &'static str,
    /// Where `search` stands in the line, in UTF-16 units from 1.
    #[serde(skip)]
    pub columns: Range<usize>,
    /// Whether `search` is a secret, and so must stay out of logs.
    #[serde(skip)]
    pub is_secret: bool,
}

/// A finding as a rule gives it, by offsets.
pub(crate) struct Hit {
    pub(crate) severity: Severity,
    /// Where it is, if not at the call or setting that the rule matched.
    pub(crate) at: Option<usize>,
    /// Where it ends, if before the end of its line.
    pub(crate) end: Option<usize>,
    /// Said after the rule's summary.
    pub(crate) detail: String,
    pub(crate) fix: Option<Fix>,
    pub(crate) leniency: Leniency,
}

/// Where a hit does not block. Tests and examples feed made-up input to dangerous things on purpose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leniency {
    /// In tests, documentation, examples, and vendored or generated code.
    OutsideSource,
    InTests,
    Never,
}

/// The part that some code plays in its project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Application,
    Test,
    /// Documentation, examples, and vendored or generated code.
    Aside,
    /// A folder deep in the project is named as if it were aside, and may as well be named for what the application is about.
    MaybeAside,
}

pub(crate) struct Fix {
    pub(crate) bytes: Range<usize>,
    pub(crate) replace: String,
    pub(crate) reason: &'static str,
}

impl Hit {
    pub(crate) fn new(severity: Severity) -> Self {
        Self { severity, at: None, end: None, detail: String::new(), fix: None, leniency: Leniency::OutsideSource }
    }

    pub(crate) fn severity_in(&self, setting: Setting) -> Severity {
        let is_eased = match (self.leniency, setting) {
            (Leniency::OutsideSource, Setting::MaybeAside) => self.severity < Severity::Critical,
            (Leniency::OutsideSource, Setting::Aside | Setting::Test) | (Leniency::InTests, Setting::Test) => true,
            _ => false,
        };
        if is_eased { self.severity.min(Severity::Medium) } else { self.severity }
    }

    pub(crate) fn at(self, offset: usize) -> Self {
        Self { at: Some(offset), ..self }
    }

    pub(crate) fn lenient(self, leniency: Leniency) -> Self {
        Self { leniency, ..self }
    }

    pub(crate) fn saying(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub(crate) fn fixed(self, bytes: Range<usize>, replace: impl Into<String>, reason: &'static str) -> Self {
        Self { fix: Some(Fix { bytes, replace: replace.into(), reason }), ..self }
    }
}
