//! The part of a text that a question is about, for text that has no symbols or is too long to show.

use crate::{Term, for_each_term};

/// Lines count from 1, within the text that was searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The first and last lines that have any of the words.
    pub first: u32,
    pub last: u32,
    /// The line between them that has the most.
    pub peak: u32,
}

pub(super) fn best(weights: &[(Term, f32)], text: &str, height: u32) -> Option<Passage> {
    // Each hit is a line and an index into `weights`.
    let mut hits: Vec<(u32, usize)> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for_each_term(text, |at, term| {
        if let Some(index) = weights.iter().position(|&(wanted, _)| wanted == term) {
            line += text[counted..at].bytes().filter(|&byte| byte == b'\n').count() as u32;
            counted = at;
            hits.push((line, index));
        }
    });
    let window = densest(weights, &hits, height)?;
    Some(Passage { first: window[0].0, last: window[window.len() - 1].0, peak: densest(weights, window, 1)?[0].0 })
}

/// The hits within `height` lines that are worth most. A word's repeats add little, so that variety wins.
fn densest<'a>(weights: &[(Term, f32)], hits: &'a [(u32, usize)], height: u32) -> Option<&'a [(u32, usize)]> {
    let mut counts = vec![0u32; weights.len()];
    let (mut best, mut start) = (None, 0);
    for (end, &(line, index)) in hits.iter().enumerate() {
        counts[index] += 1;
        while hits[start].0 + height.max(1) <= line {
            counts[hits[start].1] -= 1;
            start += 1;
        }
        let worth: f32 =
            counts.iter().zip(weights).map(|(&count, (_, weight))| weight * count as f32 / (count as f32 + 0.3)).sum();
        if best.is_none_or(|(most, _)| worth > most) {
            best = Some((worth, &hits[start..=end]));
        }
    }
    best.map(|(_, window)| window)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_words_together_beat_one_word_repeated() {
        let weights = [(Term::whole("link"), 1.0), (Term::whole("hover"), 1.0)];
        let text = "link link link\nlink\n\n\n\n\na.link {}\na.link:hover {}\n";
        assert_eq!(best(&weights, text, 3), Some(Passage { first: 7, last: 8, peak: 8 }));
        assert_eq!(best(&weights, "nothing here", 3), None);
    }
}
