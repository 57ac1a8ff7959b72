//! Scoring notes against a question.
//!
//! Words and meaning are each measured in standard deviations and added, which keeps how far ahead a
//! match is; fusing ranks loses that. Relations, neighbours, dates and trust then adjust the sum.

use rustc_hash::FxHashSet;
use rutter_search::{Bm25, Term, for_each_prefix, idf};

use super::dates::Period;
use super::words::distinct_terms;
use crate::cache::{Cache, Doc};
use crate::graph::{self, Endings, Key};
use crate::{NoteType, Time};

/// Length counts for less than usual: a long note is seldom padded, it just says more.
const BM25: Bm25 = Bm25 { b: 0.4, ..Bm25::USUAL };
/// Below this cosine, being nearest means nothing.
const RELATED: f32 = 0.25;
/// What a note gets of the score of a relation that leads to it, and how many relations are followed.
const HOP: f32 = 0.5;
const HOPS: usize = 32;
/// What an event gets of the score of one that is one or two away, and of the question that it answers.
const NEIGHBOURS: [f32; 2] = [0.5, 0.35];
const ANSWER: f32 = 0.8;
/// The part of an event's score that depends on how well its whole session matches.
const SESSION_SHARE: f32 = 1.0 / 3.0;
/// Makes up for what neighbours add to an event.
const EVENT: f32 = 0.8;
/// What a word that only starts like one of the query's is worth, against that word.
const OTHER_FORM: f32 = 0.6;
const ENTITY_BOOST: f32 = 1.5;
/// Notes that score under this share of the best are noise.
const FLOOR: f32 = 0.15;

pub(super) struct Ranking<'a> {
    pub(super) cache: &'a Cache,
    /// For each note, whether the asker may draw on it. Others lend nothing to any score.
    pub(super) open: &'a [bool],
    pub(super) endings: &'a Endings,
}

impl Ranking<'_> {
    /// Keeps those of `docs` that match, best first.
    pub(super) fn order(&self, docs: &mut Vec<Doc>, query: &str, vector: Option<&[f32]>) {
        let (terms, named) = (distinct_terms(query), graph::keys_in(query));
        let tagged: FxHashSet<u32> =
            named.iter().filter_map(|key| self.cache.lexicon.entities.get(key)).flatten().copied().collect();
        let mut scores = self.by_words(&terms);
        self.add_other_forms(query, &mut scores);
        if terms.is_empty() {
            self.by_substring(query, &mut scores);
        }
        // A name such as `C#` has no term.
        tagged.iter().filter(|&&doc| self.open[doc as Doc]).for_each(|&doc| scores[doc as Doc] += 0.01);
        self.standardise(&mut scores);
        if let Some(vector) = vector {
            self.add_vector_scores(vector, &mut scores);
        }
        self.follow_relations(&named, &mut scores);
        self.add_context(&terms, !crate::mentions(query).is_empty(), &mut scores);

        let period = Period::in_query(query, Time::now().date());
        for &doc in docs.iter() {
            let fit = period.as_ref().map_or(0.0, |period| period.fit(self.cache.notes[doc].created_at.date()));
            // Added as well, so that "what happened yesterday" finds notes that share no word with it.
            scores[doc] = (scores[doc] + fit / 2.0) * (1.0 + fit);
            scores[doc] *= if tagged.contains(&(doc as u32)) { ENTITY_BOOST } else { 1.0 };
        }
        let floor = docs.iter().map(|&doc| scores[doc]).fold(0.0, f32::max) * FLOOR;
        docs.retain(|&doc| scores[doc] > floor);
        docs.iter().for_each(|&doc| scores[doc] *= self.trust(doc));
        let age = |doc: Doc| self.cache.notes[doc].age_key();
        docs.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]).then_with(|| age(b).cmp(&age(a))));
    }

    fn open_docs(&self) -> impl Iterator<Item = Doc> {
        (0..self.open.len()).filter(|&doc| self.open[doc])
    }

    /// BM25.
    fn by_words(&self, terms: &[Term]) -> Vec<f32> {
        let lexicon = &self.cache.lexicon;
        let count = self.open_docs().count();
        let mean_length =
            self.open_docs().map(|doc| u64::from(lexicon.lengths[doc])).sum::<u64>() as f32 / count as f32;
        let mut scores = vec![0.0; self.open.len()];
        for &term in terms {
            let postings = || lexicon.postings(term).iter().filter(|posting| self.open[posting.doc as Doc]);
            let weight = idf(postings().count() as f32, count as f32) * (BM25.k1 + 1.0);
            for posting in postings() {
                let (doc, count) = (posting.doc as Doc, posting.count as f32);
                scores[doc] += weight * BM25.term_score(count, lexicon.lengths[doc] as f32 / mean_length);
            }
        }
        scores
    }

    /// Credits the notes that lack a word of the query, and have one that starts like it.
    fn add_other_forms(&self, query: &str, scores: &mut [f32]) {
        let (lexicon, count, mut seen) = (&self.cache.lexicon, self.open_docs().count(), FxHashSet::default());
        for_each_prefix(query, |word, prefix| {
            if lexicon.postings(prefix).is_empty() || !seen.insert(prefix) {
                return;
            }
            let exact = lexicon.mentioning(word);
            let docs = lexicon.postings(prefix).iter().map(|posting| posting.doc as Doc);
            let others: Vec<Doc> = docs.filter(|doc| self.open[*doc] && exact.binary_search(doc).is_err()).collect();
            let weight = OTHER_FORM * idf((exact.len() + others.len()) as f32, count as f32);
            others.into_iter().for_each(|doc| scores[doc] += weight);
        });
    }

    /// For a query with no term in it, such as `?.` or `to be`.
    fn by_substring(&self, query: &str, scores: &mut [f32]) {
        let query = query.to_lowercase();
        self.open_docs()
            .filter(|&doc| self.cache.notes[doc].content.to_lowercase().contains(&query))
            .for_each(|doc| scores[doc] = 1.0);
    }

    /// Leaves 0 for "no match". One more note that does not match gives a lone note a spread.
    fn standardise(&self, scores: &mut [f32]) {
        let (_, deviation) = mean_and_deviation(self.open_docs().map(|doc| scores[doc]).chain([0.0]));
        scores.iter_mut().for_each(|score| *score /= deviation);
    }

    fn add_vector_scores(&self, vector: &[f32], scores: &mut [f32]) {
        let cosine = |doc: Doc| Some((doc, rutter_embed::similarity(self.cache.vectors.get(doc)?.as_ref()?, vector)));
        let cosines: Vec<_> = self.open_docs().filter_map(cosine).collect();
        // What unrelated texts score, for a memory too small to show it.
        let (mean, deviation) = mean_and_deviation(cosines.iter().map(|&(_, cosine)| cosine).chain([0.0, 0.1, 0.2]));
        for (doc, cosine) in
            cosines.into_iter().filter(|&(doc, cosine)| cosine >= RELATED || scores[doc] > 0.0).collect::<Vec<_>>()
        {
            scores[doc] += ((cosine - mean) / deviation).max(0.0);
        }
    }

    /// From an entity that the question names, to the notes that mention the other end of its relations.
    fn follow_relations(&self, named: &FxHashSet<Key>, scores: &mut [f32]) {
        let (lexicon, mut leads) = (&self.cache.lexicon, Vec::new());
        for relation in lexicon.relations.iter().filter(|relation| self.open[relation.doc]) {
            let [subject, _, object] = relation.triple.map(|key| named.contains(&key));
            if subject != object && !self.endings.contains_key(&(relation.doc, relation.place)) {
                let fact = &self.cache.notes[relation.doc].facts[relation.place];
                let strength = scores[relation.doc] * self.trust(relation.doc).min(1.0) * HOP;
                leads.push((strength, if subject { &fact.object } else { &fact.subject }));
            }
        }
        leads.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (strength, name) in leads.into_iter().take(HOPS) {
            let docs = lexicon.mentioning(name);
            // A name that is in half of the notes leads nowhere.
            let focus = (idf(docs.len() as f32, (self.open.len() + 20) as f32) / 2.0).min(1.0);
            docs.into_iter()
                .filter(|&doc| self.open[doc])
                .for_each(|doc| scores[doc] = scores[doc].max(strength * focus));
        }
    }

    /// An event is often understood only with those around it. Other notes stand alone, and are left so.
    ///
    /// A question that `names_code` has said which notes it means, so their neighbours only follow them.
    fn add_context(&self, terms: &[Term], names_code: bool, scores: &mut [f32]) {
        let own = scores.to_vec();
        let sessions = self.by_session(terms);
        let best = sessions.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (thread, session) in self.cache.lexicon.threads.iter().zip(sessions) {
            let factor = EVENT * (1.0 - SESSION_SHARE + SESSION_SHARE * session / best);
            for (at, &doc) in thread.iter().enumerate() {
                let lent = |offset: isize| {
                    let other = *thread.get(at.checked_add_signed(offset)?).filter(|&&other| own[other] > 0.0)?;
                    let is_asked = offset == -1 && self.cache.notes[other].content.contains(['?', '？']);
                    Some(own[other] * if is_asked { ANSWER } else { NEIGHBOURS[offset.unsigned_abs() - 1] })
                };
                let context = [-2, -1, 1, 2].into_iter().filter_map(lent).fold(0.0, f32::max);
                if self.cache.notes[doc].kind == NoteType::Event {
                    scores[doc] = if names_code { own[doc].max(context) } else { (own[doc] + context) * factor };
                }
            }
        }
    }

    /// BM25 again, with the events of each session as one text.
    fn by_session(&self, terms: &[Term]) -> Vec<f32> {
        let lexicon = &self.cache.lexicon;
        let mut thread_of = vec![None; self.open.len()];
        for (thread, docs) in lexicon.threads.iter().enumerate() {
            docs.iter().filter(|&&doc| self.open[doc]).for_each(|&doc| thread_of[doc] = Some(thread as u32));
        }
        let mut scores = vec![0.0; lexicon.threads.len()];
        for &term in terms {
            let mut counts = vec![0.0; scores.len()];
            for posting in lexicon.postings(term) {
                if let Some(thread) = thread_of[posting.doc as Doc] {
                    counts[thread as usize] += posting.count as f32;
                }
            }
            let weight = idf(counts.iter().filter(|&&count| count > 0.0).count() as f32, counts.len() as f32);
            scores.iter_mut().zip(counts).for_each(|(score, count)| *score += weight * BM25.term_score(count, 1.0));
        }
        scores
    }

    /// What a note's standing makes of its score.
    fn trust(&self, doc: Doc) -> f32 {
        let note = &self.cache.notes[doc];
        let is_outdated = (0..note.facts.len()).any(|place| self.endings.contains_key(&(doc, place)));
        let discounts = [
            (note.deprecated, 0.3),
            (is_outdated, 0.6),
            // It matches many questions by quoting many notes, which say it better.
            (note.extracted, 0.6),
        ];
        let discount: f32 = discounts.into_iter().filter_map(|(applies, factor)| applies.then_some(factor)).product();
        discount * (0.5 + note.confidence as f32 / 2.0) * (1.0 + 0.03 * note.repeats.min(5) as f32)
    }
}

/// The mean, and the standard deviation, which is never 0.
fn mean_and_deviation(values: impl Iterator<Item = f32>) -> (f32, f32) {
    let (count, sum, squares) =
        values.map(f64::from).fold((0.0, 0.0, 0.0), |(count, sum, squares), x| (count + 1.0, sum + x, squares + x * x));
    let mean = sum / count;
    (mean as f32, (squares / count - mean * mean).max(1e-12).sqrt() as f32)
}
