//! The lexical index of one view: the snapshot's postings, with edited files in place of their stale rows.

use rutter_graph::View;
use rutter_model::FileId;

use super::postings::{Posting, Postings};
use super::terms::{FileRow, Terms};
use crate::Term;

pub(crate) struct Lexicon<'a> {
    view: &'a View,
    stored: Postings<'a>,
    /// In the order of their ids.
    edited: Vec<(FileId, Terms<'a>)>,
}

/// The sizes that BM25 measures against.
pub(crate) struct Sizes {
    pub(crate) files: f32,
    pub(crate) symbols: f32,
    pub(crate) mean_file_length: f32,
    pub(crate) mean_symbol_length: f32,
}

/// The files whose text or path may hold one of `words`, alone or as part of a name, in the order of their ids.
pub fn files_with_any(view: &View, words: &[&str]) -> Vec<FileId> {
    let lexicon = Lexicon::new(view);
    let postings = words.iter().flat_map(|word| lexicon.postings(Term::whole(word)));
    let mut files: Vec<FileId> = postings.map(|posting| posting.file).collect();
    files.sort_unstable();
    files.dedup();
    files
}

impl<'a> Lexicon<'a> {
    pub(crate) fn new(view: &'a View) -> Self {
        let stored = Postings::new(view.postings());
        // While the first index is being built there are no postings, and every file is read as if just edited.
        let mut files = if stored.files.is_empty() { view.files().collect() } else { view.edited_files() };
        files.sort_unstable();
        Self { view, stored, edited: files.into_iter().map(|file| (file, Terms::new(view.terms(file)))).collect() }
    }

    /// In no order.
    pub(crate) fn postings(&self, term: Term) -> Vec<Posting> {
        let files = self.stored.files.len().min(self.view.file_bound());
        let current =
            self.stored.of(term).filter(|posting| posting.file.index() < files && self.edited(posting.file).is_none());
        current
            .chain(self.edited.iter().filter_map(|(file, terms)| Some(Posting::new(*file, terms.get(term)?))))
            .collect()
    }

    pub(crate) fn terms(&self, file: FileId) -> Terms<'a> {
        // An imported snapshot may claim more symbols than its facts have.
        let defined = self.view.file_totals(file).symbols as usize;
        Terms::new(self.view.terms(file)).with_at_most(defined)
    }

    pub(crate) fn file(&self, file: FileId) -> FileRow {
        self.edited(file)
            .map(|terms| terms.file)
            .or_else(|| self.stored.files.get(file.index()).copied())
            .unwrap_or_default()
    }

    /// An edit hardly moves these, so only new files are added to the snapshot's.
    pub(crate) fn sizes(&self) -> Sizes {
        let Postings { mut total_length, mut symbols, mut total_symbol_length, .. } = self.stored;
        let mut files = self.stored.files.len();
        for (_, terms) in self.edited.iter().filter(|(file, _)| file.index() >= self.stored.files.len()) {
            files += 1;
            total_length += u64::from(terms.file.length.get());
            symbols += terms.symbols.len() as u64;
            total_symbol_length += terms.total_symbol_length();
        }
        let mean = |total: u64, count: u64| (total as f32 / count.max(1) as f32).max(1.0);
        Sizes {
            files: files as f32,
            symbols: symbols as f32,
            mean_file_length: mean(total_length, files as u64),
            mean_symbol_length: mean(total_symbol_length, symbols),
        }
    }

    fn edited(&self, file: FileId) -> Option<&Terms<'a>> {
        self.edited.binary_search_by_key(&file, |&(file, _)| file).ok().map(|index| &self.edited[index].1)
    }
}
