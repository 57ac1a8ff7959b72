//! How an answer's budget is spent.

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_locate::{Place, definition_around};
use rutter_model::{DefId, DefRef, FileId};
use rutter_search::{Pick, Ranking, Selection};
use rutter_workspace::text::{Budget, say, some};
use rutter_workspace::{Call, Tool};

use super::context::Context;
use super::diagnosis::Diagnosis;
use super::pointers::{self, OtherMatch};
use super::section::Drafts;
use super::{Explore, Output, Symbol};

/// A function that only lies on a call path is shown if it costs no more.
const LINK_TOKENS: usize = 450;
/// Kept back to say what did not fit.
const UNSHOWN_TOKENS: usize = 60;
/// A report gets this much, or a fifth of a larger budget. More of its lesser matches would seldom hold the fault.
const REPORT_TOKENS: usize = 1950;
const MOST_OTHER_MATCHES: usize = 4;
/// A file that fits less than this share as well as the best is not worth pointing to.
const OTHER_MATCH_FLOOR: f32 = 0.55;

/// What an answer must show.
pub(super) struct Asked<'a> {
    pub(super) places: &'a [Place],
    pub(super) selection: &'a Selection,
    /// The query or a report's summary, unless it only names things.
    pub(super) question: Option<&'a str>,
    pub(super) is_report: bool,
}

/// Spends the budget in order of worth: what was asked for, the best match, context, pointers, then other matches.
pub(super) fn compose(
    call: &Call<'_>,
    view: &View,
    ranking: &Ranking,
    asked: &Asked<'_>,
    mut output: Output,
) -> Output {
    let Asked { places, selection, question, is_report } = *asked;
    // Source is quoted as it is, so only a list of definitions or of callers can lack what did not parse.
    call.check_health(view, selection.picks.iter().filter(|pick| pick.is_named).map(|pick| pick.symbol.file));
    let mut budget = call.budget();
    if is_report {
        budget = Budget::new(budget.left().min(REPORT_TOKENS.max(budget.left() / 5)));
    }
    budget.spend(|text| Explore::render(&output, text));
    if is_report {
        output.diagnosis = Diagnosis::of(call, view, ranking, selection, &mut budget);
    }
    let mut drafts = Drafts::new(call, view, ranking, question.is_some());
    let (first, others): (Vec<Pick>, Vec<Pick>) =
        selection.picks.iter().partition(|pick| pick.is_named || pick.is_best);

    let mut left = budget.left();
    let mut by_length = places.to_vec();
    by_length.sort_by_key(|place| place.lines.len());
    let mut unshown = Vec::new();
    // The shortest first, so that each leaves the longer ones what it does not need of its share.
    for (index, &place) in by_length.iter().enumerate() {
        let to_come = places.len() - index + first.len();
        let spare = left.saturating_sub(UNSHOWN_TOKENS * usize::from(to_come > 1));
        match drafts.add_place(place, spare / to_come).or_else(|| drafts.add_place(place, spare.min(LINK_TOKENS))) {
            Some(used) => left -= used,
            None => unshown.push(pointers::place(view, place)),
        }
    }
    // With several, context is not what was asked for.
    let reserved = if places.is_empty() && first.len() <= 2 && !is_report { left / 4 } else { 0 };
    left -= reserved;
    for (index, &pick) in first.iter().enumerate() {
        let to_come = (first.len() - index - 1).min(3);
        let kept_back = if pick.is_named && places.len() + first.len() > 2 { UNSHOWN_TOKENS } else { 0 };
        match drafts.add(pick, left.saturating_sub(kept_back) * 2 / (2 + to_come)) {
            Some(used) => left -= used,
            None => unshown.extend(pick.is_named.then(|| view.name(pick.symbol).into())),
        }
    }
    // What the others left of their shares goes to the ranges that were cut.
    for &place in by_length.iter().filter(|place| !place.is_point && places.len() + first.len() > 1) {
        if drafts.shows(place.file) {
            left -= drafts.add_place(place, left.saturating_sub(UNSHOWN_TOKENS)).unwrap_or(0);
        }
    }
    let mut extras = Budget::new(left + reserved);
    if !unshown.is_empty() {
        output.notes.push(format!("Not shown, for lack of text or of token_budget: {}", some(unshown, 3)));
        extras.spend(|text| say!(text, "{}", output.notes[output.notes.len() - 1]));
    }

    let around = |place: &Place| {
        let def = definition_around(view.facts(place.file), place.lines.0).filter(|_| place.is_point)?;
        Some(DefRef { file: place.file, def })
    };
    let mut shown: Vec<DefRef> =
        places.iter().filter_map(around).chain(selection.picks.iter().map(|it| it.symbol)).collect();
    output.context = Context::gather(call, view, asked, &shown, &mut extras);

    let other_matches = |files: &mut dyn Iterator<Item = FileId>| {
        let score = |file| ranking.score(DefRef { file, def: DefId::NONE });
        let floor = ranking.files.first().map_or(0.0, |best| best.score * OTHER_MATCH_FLOOR);
        files
            .filter(|&file| question.is_none() || score(file) >= floor)
            .filter(|&file| !is_report || selection.picks.iter().all(|pick| pick.symbol.file != file))
            .take(MOST_OTHER_MATCHES)
            .map(|file| OtherMatch::new(view, ranking, file))
            .collect::<Vec<_>>()
    };
    let is_picked = |file| selection.picks.iter().any(|pick| pick.symbol.file == file);
    let unpicked = other_matches(&mut selection.files.iter().copied().filter(|&file| !is_picked(file)));
    let for_other_matches = Budget::cost(|text| OtherMatch::render_all(text, &unpicked)).min(extras.left() / 3);
    left = extras.left() - for_other_matches;
    // Where nothing stands out, more source would only be more guesses.
    for &pick in others.iter().take(if output.diagnosis.little_evidence { 1 } else { usize::MAX }) {
        left -= drafts.add(pick, left).unwrap_or(0);
    }
    for symbol in output.context.links().filter(|_| question.is_none()) {
        if !shown.contains(&symbol) {
            left -= drafts.add(Pick { symbol, is_named: false, is_best: false }, left.min(LINK_TOKENS)).unwrap_or(0);
            shown.push(symbol);
        }
    }
    output.also_matching = other_matches(&mut selection.files.iter().copied().filter(|&file| !drafts.shows(file)));
    while Budget::cost(|text| OtherMatch::render_all(text, &output.also_matching)) > left + for_other_matches {
        output.also_matching.pop();
    }

    let mut seen = FxHashSet::default();
    let ranked = selection.files.iter().copied();
    let files = ranked.clone().filter(|_| is_report).chain(places.iter().map(|place| place.file)).chain(ranked);
    let files: Vec<FileId> = files.filter(|&file| seen.insert(file)).collect();
    let totals = view.totals();
    Output {
        roots: vec![call.project().name()],
        indexed_files: totals.source_files,
        indexed_symbols: totals.symbols,
        symbols: shown.into_iter().filter_map(|symbol| Symbol::new(view, symbol)).collect(),
        files: files.iter().map(|&file| view.path(file).into()).collect(),
        sections: drafts.finish(&files),
        ..output
    }
}
