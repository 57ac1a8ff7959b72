//! What a check gives.

use std::ops::Range;

use rutter_search::Area;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Rule;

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
    pub message: String,
    /// The line, shortened and with any secret masked.
    pub evidence: String,
    pub patch: Option<Patch>,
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

pub(crate) struct Fix {
    pub(crate) bytes: Range<usize>,
    pub(crate) replace: String,
    pub(crate) reason: &'static str,
}

impl Hit {
    pub(crate) fn new(severity: Severity) -> Self {
        Self { severity, at: None, detail: String::new(), fix: None, leniency: Leniency::OutsideSource }
    }

    pub(crate) fn severity_in(&self, area: Area, is_in_test: bool) -> Severity {
        let is_test = is_in_test || area == Area::Test;
        let is_aside = matches!(area, Area::Docs | Area::Translation | Area::Peripheral);
        let is_eased = match self.leniency {
            Leniency::OutsideSource => is_test || is_aside,
            Leniency::InTests => is_test,
            Leniency::Never => false,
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
