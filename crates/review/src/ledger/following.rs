//! A review against the files as they are now: where its code has gone, and what of a change it has read.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::footprint::{CodeHash, is_same_symbol};
use super::outline::Outline;
use super::review::{Entry, Review};
use crate::ReviewedFile;

/// A file that a change adds or moves.
pub struct AddedFile<'a> {
    pub path: &'a str,
    pub renamed_from: Option<&'a str>,
    pub text: &'a str,
}

impl Review {
    /// The files that were there when they were read.
    pub fn files(&self) -> BTreeSet<String> {
        let read = self.chunks.iter().filter(|chunk| chunk.file_hash.is_some()).map(|chunk| &chunk.file);
        read.chain(self.entries.iter().filter(|it| it.file_line.is_some()).map(|it| &it.file)).cloned().collect()
    }

    /// Carries all that is known of a file that is `gone` over to the one that it has become, if there is one.
    pub fn follow_move(&mut self, gone: &str, added: &[AddedFile<'_>]) {
        let is_same_text = |added_file: &&AddedFile<'_>| {
            let hash = Some(CodeHash::of(added_file.text).hash);
            self.chunks.iter().any(|chunk| chunk.file == gone && chunk.file_hash == hash)
        };
        let holds_findings = |added_file: &&AddedFile<'_>| {
            let open = self.entries.iter().filter(|it| it.is_open() && it.file == gone && !it.evidence.is_empty());
            let masked = rutter_secrets::mask_in(added_file.path, added_file.text);
            open.clone().next().is_some() && open.clone().all(|it| masked.contains(it.evidence.trim_end_matches('…')))
        };
        let renamed = added.iter().find(|added_file| added_file.renamed_from == Some(gone));
        let Some(now) =
            renamed.or_else(|| added.iter().find(is_same_text)).or_else(|| added.iter().find(holds_findings))
        else {
            return;
        };
        let files = self.chunks.iter_mut().map(|it| &mut it.file).chain(self.entries.iter_mut().map(|it| &mut it.file));
        files.filter(|file| *file == gone).for_each(|file| *file = now.path.to_owned());
    }

    /// Gives each finding that `is_shown` the line that its code is on now, or none if that was edited. Do not store the result.
    pub fn follow_lines(&mut self, is_shown: impl Fn(&Entry) -> bool, read: impl Fn(&str) -> Option<String>) {
        let mut by_file: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, entry) in self
            .entries
            .iter()
            .enumerate()
            .filter(|(_, it)| it.line.or(it.file_line).is_some() && !it.evidence.is_empty() && is_shown(it))
        {
            by_file.entry(entry.file.clone()).or_default().push(at);
        }
        for (file, entries) in by_file {
            let text = read(&file).unwrap_or_default();
            let masked = rutter_secrets::mask_in(&file, &text);
            let mut lines: FxHashMap<&str, Vec<u32>> = FxHashMap::default();
            (1..).zip(masked.lines()).for_each(|(number, line)| lines.entry(start_of(line)).or_default().push(number));
            let outline =
                std::cell::LazyCell::new(|| Outline::new(&text, ReviewedFile::new(&file, &text).definitions(&text)));
            for at in entries {
                let is_diff = self.chunk_of(&self.entries[at]).code.is_none();
                let entry = &mut self.entries[at];
                let alike = lines.get(start_of(&entry.evidence)).map_or(&[][..], Vec::as_slice);
                let is_in_symbol = |line: u32| {
                    let symbols = outline.code_at(line).zip(entry.footprint.symbols.first());
                    symbols.is_some_and(|(now, then)| is_same_symbol(&now.name, then))
                };
                let was = entry.file_line.unwrap_or_default();
                let near = alike.partition_point(|&line| line < was);
                let near = &alike[near.saturating_sub(MOST_ALIKE)..alike.len().min(near + MOST_ALIKE)];
                entry.file_line = near
                    .iter()
                    .copied()
                    .min_by_key(|&line| (near.len() > 1 && !is_in_symbol(line), line.abs_diff(was)));
                if is_diff && entry.line.is_some() {
                    entry.line = entry.file_line;
                }
            }
        }
    }

    /// Whether every one of the `changed` lines of a file was read as it is now. With no `text` or no lines, only its diff will do.
    pub fn has_read_change(
        &self,
        file: &str,
        text: Option<&str>,
        changed: impl Fn() -> Option<Vec<RangeInclusive<u32>>>,
    ) -> bool {
        let (hash, chunks) =
            (text.map(|text| CodeHash::of(text).hash), self.chunks.iter().filter(|it| it.file == file));
        if chunks.clone().any(|chunk| chunk.code.is_none() && chunk.file_hash == hash) {
            return true;
        }
        let Some(text) = text else { return false };
        let read: Vec<_> = chunks.filter_map(|chunk| chunk.code?.lines_in(text)).collect();
        let lines: Vec<&str> = text.lines().collect();
        let is_blank =
            |number: u32| lines.get((number as usize).wrapping_sub(1)).is_none_or(|line| line.trim().is_empty());
        let is_read = |line: u32| is_blank(line) || read.iter().any(|lines| lines.contains(&line));
        !read.is_empty() && changed().is_some_and(|changed| changed.into_iter().flatten().all(is_read))
    }

    /// The files of a step that no longer hold what was reviewed. `read` gives a file's text, if it has one.
    pub fn changed_files(&self, step: u32, read: impl Fn(&str) -> Option<String>) -> Vec<String> {
        let current = self.chunks.iter().filter(|chunk| chunk.step == step && !chunk.replaced);
        let changed = current.filter(|chunk| {
            let text = read(&chunk.file);
            let still_holds = chunk.code.zip(text.as_deref()).is_some_and(|(code, text)| code.is_in(text));
            !still_holds && text.map(|text| CodeHash::of(&text).hash) != chunk.file_hash
        });
        changed.map(|chunk| chunk.file.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Of the lines that read the same as a finding's, this many on each side are tried.
const MOST_ALIKE: usize = 100;

/// As much of a line as any evidence holds.
fn start_of(line: &str) -> &str {
    let line = line.trim();
    &line[..line.floor_char_boundary(100)]
}
