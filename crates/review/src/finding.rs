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
pub(crate) struct Violation {
    pub(crate) severity: Severity,
    /// Where it is, if not at the call or setting that the rule matched.
    pub(crate) at: Option<usize>,
    /// Where it ends, if before the end of its line.
    pub(crate) end: Option<usize>,
    /// Said after the rule's summary.
    pub(crate) detail: String,
    pub(crate) fix: Option<Fix>,
    pub(crate) downgrade: Downgrade,
}

/// Where a violation does not block. Tests and examples feed made-up input to dangerous things on purpose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Downgrade {
    /// In tests, documentation, examples, and vendored or generated code.
    OutsideSource,
    InTests,
    Never,
}

/// The part that some code plays in its project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CodeRole {
    Application,
    Test,
    /// Documentation, examples, and vendored or generated code.
    Auxiliary,
    /// A folder deep in the project is named as if it were auxiliary, and may as well be named for what the application is about.
    MaybeAuxiliary,
}

pub(crate) struct Fix {
    pub(crate) bytes: Range<usize>,
    pub(crate) replace: String,
    pub(crate) reason: &'static str,
}

impl Violation {
    pub(crate) fn new(severity: Severity) -> Self {
        Self { severity, at: None, end: None, detail: String::new(), fix: None, downgrade: Downgrade::OutsideSource }
    }

    pub(crate) fn severity_in(&self, role: CodeRole) -> Severity {
        let is_downgraded = match (self.downgrade, role) {
            (Downgrade::OutsideSource, CodeRole::MaybeAuxiliary) => self.severity < Severity::Critical,
            (Downgrade::OutsideSource, CodeRole::Auxiliary | CodeRole::Test) | (Downgrade::InTests, CodeRole::Test) => {
                true
            }
            _ => false,
        };
        if is_downgraded { self.severity.min(Severity::Medium) } else { self.severity }
    }

    pub(crate) fn at(self, offset: usize) -> Self {
        Self { at: Some(offset), ..self }
    }

    pub(crate) fn with_downgrade(self, downgrade: Downgrade) -> Self {
        Self { downgrade, ..self }
    }

    pub(crate) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub(crate) fn with_fix(self, bytes: Range<usize>, replace: impl Into<String>, reason: &'static str) -> Self {
        Self { fix: Some(Fix { bytes, replace: replace.into(), reason }), ..self }
    }
}
