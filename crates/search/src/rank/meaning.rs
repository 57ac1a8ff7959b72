//! Ranking by vectors, alone or added to the ranking by words.

use std::collections::BTreeMap;

use rutter_graph::View;
use rutter_model::{DefId, FileId};

use super::{Priors, RankedFile, Ranking, Scope};
use crate::lexical::Lexicon;
use crate::{Nearness, Question};

/// What a standard deviation of nearness is worth, against one of the score by words.
const MEANING: f32 = 1.0;
/// In standard deviations. Below it a symbol is no nearer than many, and is not a match.
const NEAR: f32 = 1.0;

/// Ranks by vectors alone.
pub fn rank_by_meaning(view: &View, question: &Question, nearness: &Nearness, scope: &Scope<'_>) -> Ranking {
    let (lexicon, priors) = (Lexicon::new(view), Priors::new(question));
    let ranked = nearest_files(&lexicon, nearness, &priors, scope, usize::MAX).into_iter().map(|file| {
        let area = lexicon.file(file).area();
        let weight = priors.of(area);
        let symbols =
            near_symbols(&lexicon, nearness, &priors, scope, file).map(|(def, near)| (def, weight * near)).collect();
        RankedFile { file, area, score: weight * nearness.of_file(file).unwrap_or(0.0), symbols }
    });
    let files: Vec<_> = ranked.filter(|file| scope.kinds.is_empty() || !file.symbols.is_empty()).collect();
    Ranking { matching_files: files.len(), files, weights: question.terms.clone() }
}

/// The nearest first.
pub(super) fn nearest_files(
    lexicon: &Lexicon<'_>,
    nearness: &Nearness,
    priors: &Priors,
    scope: &Scope<'_>,
    limit: usize,
) -> Vec<FileId> {
    let near = nearness.files().filter(|&(file, near)| near >= NEAR && (scope.file)(file));
    let mut files: Vec<_> = near.map(|(file, near)| (near * priors.of(lexicon.file(file).area()), file)).collect();
    files.sort_by(|a, b| b.0.total_cmp(&a.0));
    files.into_iter().take(limit).map(|(_, file)| file).collect()
}

/// Adds standardised scores: those by words are brought to a deviation of 1, as nearness already is.
pub(super) fn fuse(
    lexicon: &Lexicon<'_>,
    nearness: &Nearness,
    priors: &Priors,
    scope: &Scope<'_>,
    files: &mut [RankedFile],
) {
    let mean = |values: &mut dyn Iterator<Item = f32>| {
        let (sum, count) = values.fold((0.0, 0.0f32), |(sum, count), value| (sum + value, count + 1.0));
        sum / count.max(1.0)
    };
    let centre = mean(&mut files.iter().map(|file| file.score));
    let deviation = mean(&mut files.iter().map(|file| (file.score - centre).powi(2))).sqrt();
    // A pool of a few files may have no spread at all.
    let unit = deviation.max(centre / 4.0).max(f32::MIN_POSITIVE);
    // A file that is not embedded yet must not lose by it, nor gain.
    let usual = mean(&mut files.iter().filter_map(|file| nearness.of_file(file.file)));

    for ranked in files {
        let weight = MEANING * priors.of(ranked.area);
        let near = nearness.of_file(ranked.file);
        ranked.score = ranked.score / unit + weight * near.unwrap_or(usual).max(0.0);
        let unembedded = weight * if near.is_some() { NEAR } else { usual.max(0.0) };
        let mut symbols: BTreeMap<DefId, f32> =
            ranked.symbols.iter().map(|&(def, score)| (def, score / unit + unembedded)).collect();
        for (def, near) in near_symbols(lexicon, nearness, priors, scope, ranked.file) {
            *symbols.entry(def).or_insert(unembedded) += weight * near - unembedded;
        }
        ranked.symbols = symbols.into_iter().collect();
    }
}

fn near_symbols(
    lexicon: &Lexicon<'_>,
    nearness: &Nearness,
    priors: &Priors,
    scope: &Scope<'_>,
    file: FileId,
) -> impl Iterator<Item = (DefId, f32)> {
    let terms = lexicon.terms(file);
    nearness.of_symbols(file).filter(|&(_, near)| near >= NEAR).filter_map(move |(def, near)| {
        let row = *terms.symbols.get(def.index())?;
        scope.admits(row.kind()).then(|| (def, near * priors.of_symbol(row, terms.file.area())))
    })
}
