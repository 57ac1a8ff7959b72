//! Finds commits by the words of their messages.

use rustc_hash::FxHashMap;

use crate::{Question, Term, for_each_term, idf};

/// A body may hold a whole log or a list of other commits.
const BODY_BYTES: usize = 2000;
const BODY_WEIGHT: f32 = 0.4;
/// A commit that fits less than this share as well as the best is noise.
const FLOOR: f32 = 0.6;

#[derive(Default)]
pub struct CommitIndex {
    /// Each hash, with the number of terms in its subject.
    commits: Vec<(Box<str>, u16)>,
    /// The commits that have a term, each with whether its subject does.
    postings: FxHashMap<Term, Vec<(u32, bool)>>,
}

impl CommitIndex {
    /// The newest must come first.
    pub fn add(&mut self, id: &str, subject: &str, body: &str) {
        let (index, mut length) = (self.commits.len() as u32, 0u16);
        for (text, is_subject) in [(subject, true), (&body[..body.floor_char_boundary(BODY_BYTES)], false)] {
            for_each_term(text, |_, term| {
                let postings = self.postings.entry(term).or_default();
                if postings.last().is_none_or(|last| last.0 != index) {
                    postings.push((index, is_subject));
                    length = length.saturating_add(is_subject.into());
                }
            });
        }
        self.commits.push((id.into(), length));
    }

    pub fn count(&self) -> usize {
        self.commits.len()
    }

    /// The hashes, best first. Of those that fit alike, the newer is the better guide to today's code.
    pub fn search(&self, question: &Question) -> Vec<&str> {
        let (count, mut scores) = (self.commits.len() as f32, FxHashMap::<u32, f32>::default());
        for (term, weight) in question.terms() {
            let postings = self.postings.get(&term).map_or(&[][..], Vec::as_slice);
            let weight = weight * idf(postings.len() as f32, count);
            for &(index, in_subject) in postings {
                *scores.entry(index).or_default() += weight * if in_subject { 1.0 } else { BODY_WEIGHT };
            }
        }
        let floor = scores.values().copied().fold(0.0, f32::max) * FLOOR;
        let standing = |(index, score): (u32, f32)| {
            let (length, age) = (f32::from(self.commits[index as usize].1), index as f32 / count);
            (score * (1.0 - 0.2 * age) / (1.0 + 0.005 * length), index)
        };
        let mut found: Vec<_> = scores.into_iter().filter(|&(_, score)| score >= floor).map(standing).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, index)| &*self.commits[index as usize].0).collect()
    }
}
