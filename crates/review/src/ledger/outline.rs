//! A text, with the definition that each of its lines is in.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::footprint::CodeHash;
use crate::Definition;

pub(super) struct Outline {
    text: String,
    /// Of each line, and of the end.
    starts: Vec<usize>,
    pub(super) definitions: Vec<Definition>,
    /// For each line, its innermost definition. Data comes last, since it may lie in a function.
    innermost: Vec<Option<usize>>,
    hashes: OnceCell<FxHashSet<CodeHash>>,
}

impl Outline {
    pub(super) fn new(text: &str, definitions: Vec<Definition>) -> Self {
        let starts: Vec<usize> =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).chain([text.len()]).collect();
        let mut order: Vec<usize> = (0..definitions.len()).rev().collect();
        order.sort_by_key(|&at| {
            Reverse((definitions[at].is_data, definitions[at].lines.end() - definitions[at].lines.start()))
        });
        let mut innermost = vec![None; starts.len()];
        for at in order {
            let (first, last) = (*definitions[at].lines.start() as usize, *definitions[at].lines.end() as usize);
            innermost.iter_mut().take(last + 1).skip(first).for_each(|slot| *slot = Some(at));
        }
        Self { text: text.to_owned(), starts, definitions, innermost, hashes: OnceCell::new() }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn at(&self, line: u32) -> Option<&Definition> {
        self.innermost.get(line as usize)?.map(|at| &self.definitions[at])
    }

    /// As [`Outline::at`], but no variable: a fix may well rename the one that a statement sets.
    pub(super) fn code_at(&self, line: u32) -> Option<&Definition> {
        self.at(line).filter(|definition| !definition.is_data)
    }

    pub(super) fn hash_of(&self, lines: RangeInclusive<u32>) -> CodeHash {
        let start = |line: u32| self.starts[(line.max(1) as usize - 1).min(self.starts.len() - 1)];
        CodeHash::of(&self.text[start(*lines.start())..start(lines.end() + 1)])
    }

    /// Whether one of its definitions is just this code.
    pub(super) fn defines(&self, code: CodeHash) -> bool {
        let hash_all = || self.definitions.iter().map(|definition| self.hash_of(definition.lines.clone())).collect();
        self.hashes.get_or_init(hash_all).contains(&code)
    }
}
