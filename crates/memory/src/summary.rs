//! Summaries made of the most informative sentences of other notes, one a line.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_search::Term;
use rutter_store::rusqlite::{self, Connection};

use crate::sql::notes;
use crate::{Note, recall, wording};

const MAX_SENTENCE_BYTES: usize = 400;
/// Words of sentences that say what was concluded, which is what a later reader needs.
const CUES: &str = "because decided chose cause fixed must instead never todo remaining next blocked";

struct Sentence<'a> {
    text: &'a str,
    terms: Vec<Term>,
}

/// About a quarter of `texts`, within `most_tokens`, in their order.
pub(crate) fn extract<'a>(texts: impl Iterator<Item = &'a str>, most_tokens: usize) -> String {
    let sentences: Vec<_> =
        texts.flat_map(sentences).map(|text| Sentence { text, terms: recall::distinct_terms(text) }).collect();
    let total: usize = sentences.iter().map(|sentence| wording::tokens(sentence.text)).sum();
    let mut room = (total / 4).max(60).min(most_tokens);

    // A term counts if it recurs, which makes it a theme, but not if it is in every sentence.
    let mut counts = FxHashMap::<Term, f32>::default();
    sentences.iter().flat_map(|sentence| &sentence.terms).for_each(|&term| *counts.entry(term).or_default() += 1.0);
    let weigh = |count: f32| (1.0 + count.ln()) * (1.0 + sentences.len() as f32 / count).ln();
    let mut weights: FxHashMap<_, _> = counts.into_iter().map(|(term, count)| (term, weigh(count))).collect();
    let cues: FxHashSet<_> = recall::distinct_terms(CUES).into_iter().collect();

    let mut chosen = Vec::new();
    loop {
        let gain = |sentence: &Sentence| {
            let news: f32 = sentence.terms.iter().map(|term| weights[term]).sum();
            let bonus = if sentence.terms.iter().any(|term| cues.contains(term)) { 1.5 } else { 1.0 };
            news * bonus / (wording::tokens(sentence.text) as f32).sqrt()
        };
        let fits = |sentence: &Sentence| chosen.is_empty() || wording::tokens(sentence.text) <= room;
        let gains =
            sentences.iter().enumerate().filter(|(_, sentence)| fits(sentence)).map(|(at, each)| (at, gain(each)));
        let best = gains.filter(|&(_, gain)| gain > 0.0 || chosen.is_empty()).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((best, _)) = best else { break };
        chosen.push(best);
        room = room.saturating_sub(wording::tokens(sentences[best].text));
        // What has been said once is not news.
        weights.extend(sentences[best].terms.iter().map(|&term| (term, 0.0)));
    }
    chosen.sort_unstable();
    chosen.iter().map(|&at| sentences[at].text).collect::<Vec<_>>().join("\n")
}

/// Slices of `text`. A full stop inside a name or number ends none, and a very long one is cut.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let pieces = text.split_inclusive(move |c: char| {
        let before = std::mem::replace(&mut previous, c);
        matches!(c, '\n' | '。' | '！' | '？') || (c == ' ' && matches!(before, '.' | '!' | '?'))
    });
    pieces.map(|piece| piece[..piece.floor_char_boundary(MAX_SENTENCE_BYTES)].trim()).filter(|piece| !piece.is_empty())
}

/// Takes a note's sentences out of the summaries that quote it, but for those that `retained_share` still says.
pub(crate) fn withdraw(db: &Connection, note: &Note, kept: &str) -> rusqlite::Result<()> {
    let withdrawn: FxHashSet<_> = sentences(&note.content).filter(|sentence| !kept.contains(sentence)).collect();
    // A summary's own sentences belong to the notes that it was made from.
    if note.extracted || withdrawn.is_empty() {
        return Ok(());
    }
    for mut summary in notes::select(db, note.scope, "extracted", [])? {
        let rest = summary.content.lines().filter(|line| !withdrawn.contains(line)).collect::<Vec<_>>().join("\n");
        if rest != summary.content {
            summary.content = rest;
            summary.touch();
            if summary.is_erased() {
                summary.deleted_at = Some(summary.updated_at);
            }
            notes::put(db, &mut summary)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conclusions_are_kept_and_repetition_is_not() {
        let mut texts = vec!["Ran the tests again. Still red."; 30];
        texts.insert(9, "OK. The cause is that pool.py v1.2 closes sockets before the retry reads them.");
        let summary = extract(texts.into_iter(), 30);
        assert!(summary.contains("The cause is that pool.py v1.2 closes sockets before the retry reads them."));
        assert!(summary.matches("Ran the tests").count() <= 1 && wording::tokens(&summary) <= 32, "{summary}");
    }
}
