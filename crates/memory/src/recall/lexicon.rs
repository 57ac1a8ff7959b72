//! The notes by word, entity and session. It covers the first notes of the cache, and grows with it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_search::Term;

use super::words::{distinct_terms, prefixes_if_foreign, terms};
use crate::cache::Doc;
use crate::graph::{self, Key};
use crate::{Note, NoteType};

#[derive(Default)]
pub(crate) struct Lexicon {
    /// Each list is in the order of its notes.
    postings: FxHashMap<Term, Vec<Posting>>,
    /// How many terms each note has.
    pub(super) lengths: Vec<u32>,
    pub(super) entities: FxHashMap<Key, Vec<u32>>,
    pub(crate) relations: Vec<Relation>,
    /// The events of each session, oldest first.
    pub(super) threads: Vec<Vec<Doc>>,
    thread_names: FxHashMap<String, usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub(super) doc: u32,
    pub(super) count: u32,
}

/// One of a note's facts.
pub(crate) struct Relation {
    pub(crate) doc: Doc,
    pub(crate) place: usize,
    pub(crate) triple: [Key; 3],
    pub(crate) is_single_valued: bool,
}

impl Lexicon {
    pub(crate) fn extend(&mut self, notes: &[Arc<Note>]) {
        for (doc, note) in notes.iter().enumerate().skip(self.lengths.len()) {
            self.add_words(doc as u32, note);
            for name in graph::names(note) {
                self.entities.entry(graph::key(name)).or_default().push(doc as u32);
            }
            self.relations.extend(note.facts.iter().enumerate().map(|(place, fact)| Relation {
                doc,
                place,
                triple: graph::triple(fact),
                is_single_valued: graph::is_single_valued(fact),
            }));
            if note.kind == NoteType::Event && !note.session.is_empty() {
                let next = self.threads.len();
                let thread = *self.thread_names.entry(note.session.clone()).or_insert(next);
                self.threads.resize_with(self.thread_names.len(), Vec::new);
                let thread = &mut self.threads[thread];
                thread.insert(thread.partition_point(|&other| notes[other].age_key() < note.age_key()), doc);
            }
        }
    }

    fn add_words(&mut self, doc: u32, note: &Note) {
        let mut length = 0;
        let mut add = |term, may_repeat: bool| {
            let postings: &mut Vec<Posting> = self.postings.entry(term).or_default();
            match postings.last_mut().filter(|last| last.doc == doc) {
                Some(_) if !may_repeat => return,
                Some(last) => last.count += 1,
                None => postings.push(Posting { doc, count: 1 }),
            }
            length += 1;
        };
        terms(&note.content, |term| add(term, true));
        // Entities and facts mostly restate the text, which should not count twice.
        for name in graph::names(note).chain(note.facts.iter().map(|fact| &fact.predicate)) {
            terms(name, |term| add(term, false));
        }
        self.lengths.push(length);
        prefixes_if_foreign(&note.content, |term| {
            let postings = self.postings.entry(term).or_default();
            if postings.last().is_none_or(|last| last.doc != doc) {
                postings.push(Posting { doc, count: 1 });
            }
        });
    }

    pub(super) fn postings(&self, term: Term) -> &[Posting] {
        self.postings.get(&term).map_or(&[], Vec::as_slice)
    }

    /// The notes that have every term of `name`.
    pub(super) fn mentioning(&self, name: &str) -> Vec<Doc> {
        let mut lists: Vec<_> = distinct_terms(name).into_iter().map(|term| self.postings(term)).collect();
        lists.sort_by_key(|list| list.len());
        let Some((shortest, others)) = lists.split_first() else { return Vec::new() };
        let is_in_all =
            |doc: &u32| others.iter().all(|list| list.binary_search_by_key(doc, |posting| posting.doc).is_ok());
        shortest.iter().map(|posting| posting.doc).filter(is_in_all).map(|doc| doc as Doc).collect()
    }

    /// The few notes that share most terms with `text`, and at least half of its own.
    pub(crate) fn nearest(&self, text: &str, limit: usize, wanted: impl Fn(Doc) -> bool) -> Vec<Doc> {
        let own = distinct_terms(text);
        self.sharing(&own, own.len().div_ceil(2).max(1), limit, wanted)
    }

    /// As [`Lexicon::nearest`], with two thirds of its terms, since nobody asked for notes.
    pub(super) fn covering(&self, question: &str, limit: usize, wanted: impl Fn(Doc) -> bool) -> Vec<Doc> {
        let own = distinct_terms(question);
        self.sharing(&own, (2 * own.len()).div_ceil(3).max(2), limit, wanted)
    }

    fn sharing(&self, terms: &[Term], fewest: usize, limit: usize, wanted: impl Fn(Doc) -> bool) -> Vec<Doc> {
        let mut shared = vec![0; self.lengths.len()];
        terms.iter().flat_map(|&term| self.postings(term)).for_each(|posting| shared[posting.doc as Doc] += 1);
        let mut near: Vec<Doc> = (0..shared.len()).rev().filter(|&doc| shared[doc] >= fewest && wanted(doc)).collect();
        near.sort_by_key(|&doc| (std::cmp::Reverse(shared[doc]), self.lengths[doc]));
        near.truncate(limit);
        near
    }
}
