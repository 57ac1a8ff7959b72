//! Finding documents by their words, with BM25.

use rustc_hash::FxHashMap;
use rutter_search::{Bm25, Question, Term, for_each_term, idf};

use crate::{Doc, Document, Id, Library};

/// How many times a word of the title or the path counts.
const TITLE_WEIGHT: u32 = 3;
/// For plain pages and what no longer holds, against the specs, decisions and hubs that do.
const LESSER: f32 = 0.7;
/// Under this share of the best score, a match is noise.
const FLOOR: f32 = 0.1;

#[derive(Debug, Default)]
pub(crate) struct Terms {
    counts: FxHashMap<Term, u32>,
    length: u32,
}

impl Terms {
    /// `heading` is what the text is called.
    pub(crate) fn of(heading: &str, text: &str) -> Self {
        let mut terms = Self::default();
        for (text, weight) in [(heading, TITLE_WEIGHT), (text, 1)] {
            for_each_term(text, |_, term| {
                *terms.counts.entry(term).or_default() += weight;
                terms.length += weight;
            });
        }
        terms
    }
}

impl Document {
    pub(crate) fn terms(&self) -> &Terms {
        let file = self.path.as_deref().map(crate::document::stem).unwrap_or_default();
        self.terms.get_or_init(|| Terms::of(&format!("{} {file}", self.title), &self.text))
    }
}

impl Library<'_> {
    /// The documents that match, best first, with their scores times `confidence`. An exact id or title leads.
    pub fn search(&self, query: &str, confidence: impl Fn(Doc) -> f32) -> Vec<Doc> {
        let texts: Vec<&Terms> = self.docs().map(|doc| self[doc].terms()).collect();
        let scores = self.bm25(&texts, query);
        let floor = scores.iter().copied().fold(0.0, f32::max) * FLOOR;
        let id = Id::parse(query);
        let is_exact =
            |doc: Doc| id.is_some() && self[doc].id == id || self[doc].title.eq_ignore_ascii_case(query.trim());
        let score = |doc: Doc| {
            let is_lesser = self[doc].kind == crate::Kind::Page || !self.is_live(doc);
            scores[doc.0] * confidence(doc) * if is_lesser { LESSER } else { 1.0 }
        };
        let found = self.docs().filter(|&doc| scores[doc.0] > floor || is_exact(doc));
        let mut found: Vec<_> = found.map(|doc| (is_exact(doc), score(doc), doc)).collect();
        found.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        found.into_iter().map(|(.., doc)| doc).collect()
    }

    /// The number of the line of prose in `doc` that has most of the query's words.
    pub fn best_line(&self, doc: Doc, query: &str) -> Option<u32> {
        let (document, wanted) = (&self[doc], Terms::of("", query));
        let start = document.sections.first()?.body.start;
        let first_line = document.text[..start].matches('\n').count() as u32 + 1;
        let shared = |line: &str| Terms::of("", line).counts.keys().filter(|it| wanted.counts.contains_key(it)).count();
        let lines = (first_line..).zip(document.text[start..].lines()).map(|(number, line)| (shared(line), number));
        let best = lines.filter(|&(shared, _)| shared > 0).max_by_key(|&(shared, it)| (shared, std::cmp::Reverse(it)));
        best.map(|(_, number)| number)
    }

    pub(crate) fn bm25(&self, texts: &[&Terms], query: &str) -> Vec<f32> {
        let mean_length = texts.iter().map(|text| text.length as f32).sum::<f32>() / texts.len().max(1) as f32;
        let mut scores = vec![0.0; texts.len()];
        for (term, weight) in Question::new(self.view, query).terms() {
            let matching = texts.iter().filter(|text| text.counts.contains_key(&term)).count() as f32;
            let weight = weight * idf(matching, texts.len() as f32);
            for (score, text) in scores.iter_mut().zip(texts) {
                if let Some(&count) = text.counts.get(&term) {
                    *score += weight * Bm25::USUAL.term_score(count as f32, text.length as f32 / mean_length);
                }
            }
        }
        scores
    }
}
