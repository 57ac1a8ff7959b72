//! One review: its steps, the chunks that were read for them, and what became of each finding.

use schemars::JsonSchema;
use serde::Serialize;

use super::footprint::{Footprint, Print};
use super::{Error, Reading};
use crate::{BROKEN_CALLER, Severity};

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
    pub(super) code: Option<Print>,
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

    fn is_like(&self, other: &Self) -> bool {
        let says_the_same = self.rule.is_some() || self.message == other.message;
        (&self.rule, &self.file, &self.evidence, self.severity)
            == (&other.rule, &other.file, &other.evidence, other.severity)
            && says_the_same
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

    /// The files of a step that no longer hold what was reviewed. `read` gives a file's text, if it has one.
    pub fn changed_files(&self, step: u32, read: impl Fn(&str) -> Option<String>) -> Vec<String> {
        let has_changed = |chunk: &&Chunk| {
            let text = read(&chunk.file);
            let still_holds = chunk.code.zip(text.as_deref()).is_some_and(|(code, text)| code.is_in(text));
            !still_holds && text.map(|text| Print::of(&text).hash) != chunk.file_hash
        };
        let current = self.chunks.iter().filter(|chunk| chunk.step == step && !chunk.replaced);
        let mut files: Vec<String> = current.filter(has_changed).map(|chunk| chunk.file.clone()).collect();
        files.sort();
        files.dedup();
        files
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

    /// Enters a chunk, and gives its findings and the ids of the earlier ones that it clears.
    pub fn enter(&mut self, step: u32, reading: &Reading) -> (Vec<Entry>, Vec<String>) {
        let chunk = self.chunks.len() as u32 + 1;
        let file_hash = reading.on_disk.as_deref().map(|text| Print::of(text).hash);
        let of_step = |at: &usize| self.chunk_of(&self.entries[*at]).step == step;
        let mut earlier: Vec<usize> = (0..self.entries.len()).filter(of_step).collect();
        earlier.retain(|&at| self.entries[at].state != State::Cleared);
        let covered: Vec<usize> =
            earlier.iter().copied().filter(|&at| self.is_covered(&self.entries[at], reading, file_hash)).collect();

        let mut own = Vec::new();
        for entry in &reading.entries {
            // Met again, a finding keeps its id, and stays dismissed if it was.
            let is_again = |&at: &usize| {
                let known = &self.entries[at];
                let is_same_code = covered.contains(&at) || known.rule.as_deref() == Some(BROKEN_CALLER.id);
                known.is_like(entry) && (is_same_code || reading.footprint.covers(&known.footprint))
            };
            let at = earlier.iter().position(is_again).map_or(self.entries.len(), |found| earlier.remove(found));
            let entry = Entry { number: at as u32 + 1, chunk, ..entry.clone() };
            match self.entries.get_mut(at) {
                Some(known) => {
                    *known =
                        Entry { state: known.state, reason: known.reason.take(), closed_at: known.closed_at, ..entry }
                }
                None => self.entries.push(entry),
            }
            own.push(self.entries[at].clone());
        }
        let mut cleared = Vec::new();
        for at in earlier.into_iter().filter(|at| covered.contains(at)) {
            let entry = &mut self.entries[at];
            if entry.is_open() {
                (entry.state, entry.closed_at) = (State::Cleared, Some(self.updated_at));
                cleared.push(entry.id());
            }
        }
        for known in self.chunks.iter_mut().filter(|known| known.step == step && known.file == reading.file) {
            known.replaced |= reading.code.is_none() || reading.footprint.covers(&known.footprint);
        }
        self.chunks.push(Chunk {
            step,
            file: reading.file.clone(),
            passed: !own.iter().any(Entry::blocks),
            replaced: false,
            footprint: reading.footprint.sampled(),
            code: reading.code,
            file_hash,
            created_at: self.updated_at,
        });
        (own, cleared)
    }

    fn chunk_of(&self, entry: &Entry) -> &Chunk {
        &self.chunks[entry.chunk as usize - 1]
    }

    /// Whether `reading` would have had this finding, were it still there.
    fn is_covered(&self, entry: &Entry, reading: &Reading, file_hash: Option<i64>) -> bool {
        let chunk = self.chunk_of(entry);
        if entry.rule.as_deref() == Some(BROKEN_CALLER.id) {
            let is_mended = reading.broken.as_ref().is_some_and(|all| {
                !all.iter().any(|broken| broken.file == entry.file && broken.evidence == entry.evidence)
            });
            return is_mended && [&chunk.file, &entry.file].contains(&&reading.file);
        }
        if entry.file != reading.file {
            return false;
        }
        let line = entry.evidence.trim_end_matches('…');
        let is_gone = !rutter_secrets::mask(reading.on_disk.as_deref().unwrap_or_default()).contains(line);
        if reading.code.is_some() {
            let is_left_out = reading.is_on_disk() && !is_gone && !reading.text.contains(line);
            return !is_left_out && reading.footprint.covers(&entry.footprint);
        }
        let is_it =
            |found: &crate::Finding| entry.rule.as_deref() == Some(found.rule.id) && found.evidence == entry.evidence;
        let was_edited = file_hash != chunk.file_hash && (is_gone || reading.footprint.covers(&entry.footprint));
        !reading.standing.iter().any(is_it) && (chunk.code.is_none() || was_edited)
    }
}
