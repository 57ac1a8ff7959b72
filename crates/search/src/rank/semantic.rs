//! Ranking by vectors, alone or added to the ranking by words.

use std::collections::BTreeMap;

use rutter_graph::View;
use rutter_model::{DefId, FileId};

use super::{Priors, RankedFile, Ranking, Scope};
use crate::lexical::Lexicon;
use crate::{Question, Similarities};

/// What a standard deviation of similarity is worth, against one of the score by words.
const SEMANTIC: f32 = 0.3;
/// In standard deviations. Below it a symbol is no nearer than many, and is not a match.
const NEAR: f32 = 1.0;

/// Ranks by vectors alone.
pub fn rank_semantic(view: &View, question: &Question, similarity: &Similarities, scope: &Scope<'_>) -> Ranking {
    let (lexicon, priors) = (Lexicon::new(view), Priors::new(question));
    let ranked = nearest_files(&lexicon, similarity, &priors, scope, usize::MAX).into_iter().map(|file| {
        let area = lexicon.file(file).area();
        let weight = priors.of(area);
        let symbols =
            near_symbols(&lexicon, similarity, &priors, scope, file).map(|(def, near)| (def, weight * near)).collect();
        RankedFile { file, area, score: weight * similarity.of_file(file).unwrap_or(0.0), symbols }
    });
    let files: Vec<_> = ranked.filter(|file| scope.kinds.is_empty() || !file.symbols.is_empty()).collect();
    Ranking { matching_files: files.len(), files, weights: question.terms(), ..Ranking::default() }
}

/// The nearest first.
pub(super) fn nearest_files(
    lexicon: &Lexicon<'_>,
    similarity: &Similarities,
    priors: &Priors,
    scope: &Scope<'_>,
    limit: usize,
) -> Vec<FileId> {
    let near = similarity.files().filter(|&(file, near)| near >= NEAR && (scope.file)(file));
    let mut files: Vec<_> = near.map(|(file, near)| (near * priors.of(lexicon.file(file).area()), file)).collect();
    files.sort_by(|a, b| b.0.total_cmp(&a.0));
    files.into_iter().take(limit).map(|(_, file)| file).collect()
}

/// Adds standardised scores: those by words are brought to a deviation of 1, as similarity already is.
pub(super) fn fuse(
    lexicon: &Lexicon<'_>,
    similarity: &Similarities,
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
    let judged = |file: &RankedFile| similarity.of_symbols(file.file).next().and(similarity.of_file(file.file));
    let peers: Vec<(f32, f32)> = files.iter().filter_map(|file| Some((file.score, judged(file)?))).collect();

    for ranked in files {
        let weight = SEMANTIC * priors.of(ranked.area);
        // Vectors know nothing of what is not embedded yet, and only the path of a file with no symbols.
        // If its words match, it must neither lose nor gain by that.
        let guess = || if ranked.score > 0.0 { usual_similarity(&peers, ranked.score) } else { None };
        let near = judged(ranked).or_else(guess).or(similarity.of_file(ranked.file)).unwrap_or(0.0).max(0.0);
        ranked.score = ranked.score / unit + weight * near;
        let unembedded = weight * if judged(ranked).is_some() { NEAR } else { near };
        let mut symbols: BTreeMap<DefId, f32> =
            ranked.symbols.iter().map(|&(def, score)| (def, score / unit + unembedded)).collect();
        for (def, near) in near_symbols(lexicon, similarity, priors, scope, ranked.file) {
            *symbols.entry(def).or_insert(unembedded) += weight * near - unembedded;
        }
        ranked.symbols = symbols.into_iter().collect();
    }
}

/// The mean similarity of the few `peers`, each a score by words and a similarity, whose score is closest to `score`.
fn usual_similarity(peers: &[(f32, f32)], score: f32) -> Option<f32> {
    const FEW: usize = 5;
    let mut peers = peers.to_vec();
    peers.sort_unstable_by(|a, b| (a.0 - score).abs().total_cmp(&(b.0 - score).abs()));
    peers.truncate(FEW);
    (!peers.is_empty()).then(|| peers.iter().map(|&(_, near)| near).sum::<f32>() / peers.len() as f32)
}

fn near_symbols(
    lexicon: &Lexicon<'_>,
    similarity: &Similarities,
    priors: &Priors,
    scope: &Scope<'_>,
    file: FileId,
) -> impl Iterator<Item = (DefId, f32)> {
    let terms = lexicon.terms(file);
    similarity.of_symbols(file).filter(|&(_, near)| near >= NEAR).filter_map(move |(def, near)| {
        let row = *terms.symbols.get(def.index())?;
        scope.admits(row.kind()).then(|| (def, near * priors.of_symbol(row, terms.file.area())))
    })
}
