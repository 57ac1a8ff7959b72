//! Many hits in one line: translations, and those that a page has no room for.

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_search::{Translations, translations};
use rutter_workspace::Call;
use rutter_workspace::text::{counted, estimate, some};

use super::row::Hit;

/// The hits in translations of a file that has a hit too.
pub(super) struct Folded {
    /// Where they start in the list.
    pub(super) start: usize,
    sets: Vec<Translations>,
}

impl Folded {
    pub(super) fn move_to_end(view: &View, hits: &mut [Hit]) -> Self {
        let sets = translations(view, hits.iter().map(|hit| hit.symbol.file));
        let folded: FxHashSet<_> = sets.iter().flat_map(|set| &set.folded).collect();
        if !folded.is_empty() {
            hits.sort_by_key(|hit| folded.contains(&hit.symbol.file));
        }
        Self { start: hits.partition_point(|hit| !folded.contains(&hit.symbol.file)), sets }
    }

    pub(super) fn lines(&self, call: &Call<'_>) -> Vec<String> {
        const MOST_NAMED: usize = 3;
        let count = self.sets.iter().map(|set| set.folded.len()).sum();
        let (patterns, cursor) =
            (some(self.sets.iter().map(|set| &set.pattern), MOST_NAMED), call.cursor_at(self.start));
        let line = format!("[also in {}, {patterns}; for those, cursor=\"{cursor}\"]", counted(count, "translation"));
        if count == 0 { Vec::new() } else { vec![line] }
    }
}

/// The files of the hits that come after a page, so that the next call can ask for just those that matter.
pub(super) fn remainder(view: &View, hits: &[Hit], tokens: usize) -> Option<String> {
    const MOST_NAMED: usize = 12;
    let files = || {
        let runs = hits.chunk_by(|a, b| a.symbol.file == b.symbol.file);
        runs.map(|run| format!("{} ({})", view.path(run[0].symbol.file), run.iter().map(|hit| hit.count).sum::<u32>()))
    };
    let lines = (1..=MOST_NAMED).rev().map(|most| format!("Not shown: {}", some(files(), most)));
    lines.into_iter().find(|line| estimate(line) < tokens)
}
