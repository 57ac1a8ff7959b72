//! Entering a chunk in a review: which findings it meets again, and which it clears.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::CheckedChunk;
use super::footprint::{CodeHash, is_same_symbol};
use super::review::{Chunk, Entry, Review, State};
use crate::{BROKEN_CALLER, Severity, TO_CHECK};

impl Entry {
    /// The same for a finding that is met again.
    fn identity(&self) -> (Option<String>, String, String, Severity, Option<String>) {
        let message = (self.rule.is_none() || self.is_for_file()).then(|| self.message.clone());
        (self.rule.clone(), self.file.clone(), self.evidence.clone(), self.severity, message)
    }

    fn is_broken_use(&self) -> bool {
        self.rule.as_deref().is_some_and(|rule| [BROKEN_CALLER.id, TO_CHECK.id].contains(&rule))
    }

    /// Whether a rule found it in the file as a whole, or in what is staged.
    fn is_for_file(&self) -> bool {
        self.rule.is_some() && self.line.is_none() && !self.is_broken_use()
    }
}

impl Review {
    /// Enters a chunk, and gives its findings and the ids of the earlier ones that it clears.
    pub fn enter(&mut self, step: u32, reading: &CheckedChunk) -> (Vec<Entry>, Vec<String>) {
        let chunk = self.chunks.len() as u32 + 1;
        let file_hash = reading.on_disk.as_ref().map(|file| CodeHash::of(file.text()).hash);
        // Each earlier finding's place, and whether this chunk would have had it, were it still there.
        let mut earlier: FxHashMap<_, VecDeque<(usize, bool)>> = FxHashMap::default();
        for entry in self.entries_of(step) {
            let place = (entry.number as usize - 1, self.is_covered(entry, reading, file_hash));
            earlier.entry(entry.identity()).or_default().push_back(place);
        }

        let mut own = Vec::new();
        for entry in &reading.entries {
            // Met again, a finding keeps its id, and stays dismissed if it was.
            let is_again = |&(at, is_covered): &(usize, bool)| {
                let known = &self.entries[at];
                is_covered
                    || known.is_broken_use()
                    || known.is_for_file()
                    || reading.footprint.covers(&known.footprint)
                    || known.code.is_some() && known.code == entry.code
            };
            let again = earlier.get_mut(&entry.identity()).and_then(|alike| {
                let is_in_same_code =
                    |&(at, _): &(usize, bool)| self.entries[at].footprint.symbols == entry.footprint.symbols;
                let best = alike
                    .iter()
                    .position(|it| is_in_same_code(it) && is_again(it))
                    .or_else(|| alike.iter().position(is_again));
                alike.remove(best?)
            });
            let at = again.map_or(self.entries.len(), |(at, _)| at);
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
        let mut gone: Vec<usize> = earlier
            .into_values()
            .flatten()
            .filter(|&(at, is_covered)| is_covered && self.entries[at].is_open())
            .map(|(at, _)| at)
            .collect();
        gone.sort_unstable();
        for &at in &gone {
            (self.entries[at].state, self.entries[at].closed_at) = (State::Cleared, Some(self.updated_at));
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
        self.chunks[chunk as usize - 1].passed &= !self.has_standing_remark(step, reading);
        (own, gone.into_iter().map(|at| self.entries[at].id()).collect())
    }

    /// Whether the chunk is code on the disk that a blocker of the caller's own still holds.
    pub fn has_standing_remark(&self, step: u32, reading: &CheckedChunk) -> bool {
        let is_in_chunk = |entry: &Entry| {
            entry.file == reading.file
                && (reading.code.is_none() || reading.is_on_disk() && reading.footprint.covers(&entry.footprint))
        };
        self.entries_of(step).any(|entry| entry.rule.is_none() && entry.blocks() && is_in_chunk(entry))
    }

    fn is_covered(&self, entry: &Entry, reading: &CheckedChunk, file_hash: Option<i64>) -> bool {
        let chunk = self.chunk_of(entry);
        if entry.is_broken_use() {
            let is_mended =
                reading.broken.as_ref().is_some_and(|all| !all.contains(&(entry.file.clone(), entry.evidence.clone())));
            return is_mended && [&chunk.file, &entry.file].contains(&&reading.file);
        }
        if entry.file != reading.file {
            return false;
        }
        if entry.is_for_file() {
            return reading.code.is_none();
        }
        let is_edited = file_hash != chunk.file_hash;
        let stands = match &entry.rule {
            Some(rule) => is_still_in_file(rule, entry, reading),
            None => is_untouched(entry, chunk, reading, is_edited),
        };
        match (reading.code, chunk.code) {
            _ if stands => false,
            (Some(_), _) => reading.footprint.covers(&entry.footprint),
            (None, None) => true,
            (None, Some(_)) => {
                is_edited && (!reading.file_has(&entry.evidence) || reading.footprint.covers(&entry.footprint))
            }
        }
    }
}

/// Whether the file has a rule's finding where the chunk does not show it. Only a diff shows that an edited line is sound.
fn is_still_in_file(rule: &str, entry: &Entry, reading: &CheckedChunk) -> bool {
    reading.elsewhere.get(rule).into_iter().flatten().any(|(evidence, symbol)| {
        let symbols = symbol.as_ref().zip(entry.footprint.symbols.first());
        let is_same_code = symbols.is_some_and(|(a, b)| is_same_symbol(a, b));
        if *evidence == entry.evidence {
            is_same_code || symbols.is_none()
        } else {
            reading.code.is_some()
                && (is_same_code || symbol.is_none() && entry.footprint.symbols.is_empty() && entry.file_line.is_some())
        }
    })
}

/// Whether the code that the caller found fault with is as it was. No rule can judge it, so only an edit may clear it.
fn is_untouched(entry: &Entry, chunk: &Chunk, reading: &CheckedChunk, is_edited: bool) -> bool {
    let file = reading.on_disk.as_ref();
    let was_on_disk = || chunk.code.is_none_or(|code| file.is_some_and(|file| code.is_in(file.text())));
    let is_kept = |code: CodeHash| {
        file.into_iter().chain([&reading.chunk]).any(|text| match entry.footprint.symbols.is_empty() {
            true => code.is_in(text.text()),
            false => text.defines(code),
        })
    };
    !is_edited && was_on_disk() || chunk.code.is_some() && chunk.code == reading.code || entry.code.is_some_and(is_kept)
}
