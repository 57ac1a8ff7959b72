//! Symbols that match a question vote for the code that they use.
//!
//! A test is often worded like the question when the source is not, and it calls that source.

use rutter_graph::{Site, View};
use rutter_model::{DefId, FileId, Outcome, RefId};

use super::Candidate;

const VOTERS: usize = 24;
const VOTE_SHARPNESS: f32 = 3.0;
const VOTE_DAMPING: f32 = 0.5;

/// `pool` must be in the order of its ids.
pub(super) fn cast(view: &View, pool: &mut [Candidate]) {
    let mut voters: Vec<(f32, FileId, DefId)> = Vec::new();
    for candidate in pool.iter() {
        let strong = (0..).map(DefId).zip(&candidate.symbols).filter(|&(_, &score)| score > 0.8 * candidate.best);
        voters.extend(strong.map(|(def, &score)| (score, candidate.file, def)));
    }
    voters.sort_by(|a, b| b.0.total_cmp(&a.0));
    let top = voters.first().map_or(0.0, |voter| voter.0);

    for &(score, file, def) in voters.iter().take(VOTERS) {
        let mut choices: Vec<(usize, f32)> = Vec::new();
        let facts = view.facts(file);
        let Some(voter) = facts.defs().get(def.index()) else { continue };
        let first = facts.refs().partition_point(|site| site.line < voter.start_line);
        let inside = facts.refs().slice(first..).iter().take_while(|site| site.line <= voter.end_line).count().min(200);
        for index in first..first + inside {
            let Outcome::Resolved(target, _) = view.outcome(Site { file, reference: RefId(index as u32) }) else {
                continue;
            };
            let Ok(choice) = pool.binary_search_by_key(&target.file, |candidate| candidate.file) else { continue };
            if target.file == file {
                continue;
            }
            // What everything uses, such as an assertion, says nothing about this question.
            let weight = (view.reference_count(target) as f32 + 2.0).powf(-VOTE_DAMPING);
            match choices.iter_mut().find(|(known, _)| *known == choice) {
                Some((_, known)) => *known = known.max(weight),
                None => choices.push((choice, weight)),
            }
        }
        for (choice, weight) in choices {
            pool[choice].votes += weight * (score / top).powf(VOTE_SHARPNESS);
        }
    }
}
