//! One review: its steps, the chunks that were read for them, and what became of each finding.

use schemars::JsonSchema;
use serde::Serialize;

use super::Error;
use super::footprint::{CodeHash, Footprint};
use crate::Severity;

#[derive(Debug)]
pub struct Review {
    pub id: String,
    pub profile: String,
    pub base: Option<String>,
    pub(super) updated_at: i64,
    pub steps: Vec<String>,
    /// Each is numbered by its place, from 1, and none is ever removed.
    pub(super) chunks: Vec<Chunk>,
    pub(super) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(super) struct Chunk {
    pub(super) step: u32,
    pub(super) file: String,
    pub(super) passed: bool,
    pub(super) replaced: bool,
    pub(super) footprint: Footprint,
    /// None for a diff.
    pub(super) code: Option<CodeHash>,
    pub(super) file_hash: Option<i64>,
    pub(super) created_at: i64,
}

/// A finding, ours or the caller's.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) number: u32,
    pub(super) chunk: u32,
    pub rule: Option<String>,
    pub severity: Severity,
    pub category: String,
    pub message: String,
    pub file: String,
    /// In the chunk.
    pub line: Option<u32>,
    pub file_line: Option<u32>,
    pub evidence: String,
    pub(super) footprint: Footprint,
    /// What a finding of the caller's is about: the definition that its line is in, or else the lines around it.
    pub(super) code: Option<CodeHash>,
    pub(super) state: State,
    /// Why it was dismissed, if it was.
    pub reason: Option<String>,
    pub(super) closed_at: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Open,
    Cleared,
    Dismissed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum StepStatus {
    Pending,
    InProgress,
    Validated,
}

impl StepStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "PENDING",
            Self::InProgress => "IN_PROGRESS",
            Self::Validated => "VALIDATED",
        }
    }
}

impl Entry {
    pub fn id(&self) -> String {
        format!("F{}", self.number)
    }

    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    pub fn blocks(&self) -> bool {
        self.is_open() && self.severity.blocks()
    }
}

impl Review {
    pub fn check_step(&self, step: u32) -> Result<(), Error> {
        let count = self.steps.len();
        match (1..=count).contains(&(step as usize)) {
            true => Ok(()),
            false => Err(Error::Invalid(format!("{} has no step {step}; its steps are 1 to {count}", self.id))),
        }
    }

    pub fn status(&self, step: u32) -> StepStatus {
        match self.last_passed(step) {
            None => StepStatus::Pending,
            Some(_) if self.entries_of(step).any(Entry::blocks) => StepStatus::InProgress,
            Some(_) => StepStatus::Validated,
        }
    }

    pub fn validated(&self) -> usize {
        (1..=self.steps.len() as u32).filter(|&step| self.status(step) == StepStatus::Validated).count()
    }

    pub fn is_validated(&self) -> bool {
        self.validated() == self.steps.len()
    }

    pub fn blockers(&self) -> usize {
        self.entries.iter().filter(|entry| entry.blocks()).count()
    }

    /// The verdict on a step's last chunk.
    pub fn last_passed(&self, step: u32) -> Option<bool> {
        self.chunks.iter().rfind(|chunk| chunk.step == step).map(|chunk| chunk.passed)
    }

    pub fn has_read(&self, step: u32, file: &str) -> bool {
        self.chunks.iter().any(|chunk| chunk.step == step && chunk.file == file)
    }

    /// The findings of a step that are open or were dismissed.
    pub fn entries_of(&self, step: u32) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.state != State::Cleared && self.chunk_of(entry).step == step)
    }

    pub fn dismiss(&mut self, id: &str, reason: &str) -> Result<(), Error> {
        let number = id.trim().trim_start_matches(['F', 'f']).parse::<u32>().ok();
        let Some(entry) = self.entries.iter_mut().find(|entry| Some(entry.number) == number) else {
            return Err(Error::Invalid(format!("{} has no finding {id:?}; review_status lists them", self.id)));
        };
        if reason.trim().is_empty() {
            return Err(Error::Invalid(format!("to dismiss {}, give the reason why it need not be fixed", entry.id())));
        }
        entry.reason = Some(rutter_secrets::mask(reason.trim()).into_owned());
        (entry.state, entry.closed_at) = (State::Dismissed, Some(self.updated_at));
        Ok(())
    }

    pub(super) fn chunk_of(&self, entry: &Entry) -> &Chunk {
        &self.chunks[entry.chunk as usize - 1]
    }
}
