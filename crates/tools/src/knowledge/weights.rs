//! Feedback as it bears on the order of the code tools' results.

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_knowledge::{Reach, Subject};
use rutter_model::{DefId, DefRef};
use rutter_search::{Question, Ranking};
use rutter_workspace::Call;

use super::Knowledge;

/// The confidences under 1, by symbol or file.
#[derive(Default)]
pub(crate) struct Weights(FxHashMap<DefRef, f32>);

impl Weights {
    pub(crate) fn of(call: &Call<'_>, view: &View) -> Self {
        let Some(knowledge) = Knowledge::if_on(call, view) else { return Self::default() };
        let library = std::cell::LazyCell::new(|| knowledge.library(Reach::Governing));
        let mut weights = FxHashMap::default();
        for (subject, rating) in knowledge.confidence.ratings().filter(|(_, rating)| rating.confidence < 1.0) {
            let symbols = match subject {
                Subject::Code(symbol) => vec![*symbol],
                Subject::Document(id) => {
                    let files = library.with_id(id).iter().filter_map(|&doc| library.file(doc));
                    files.map(|file| DefRef { file, def: DefId::NONE }).collect()
                }
            };
            weights.extend(symbols.into_iter().map(|symbol| (symbol, rating.confidence as f32)));
        }
        Self(weights)
    }

    /// A symbol's own confidence, or its file's if that is lower.
    pub(crate) fn get(&self, symbol: DefRef) -> f32 {
        let own = |symbol| self.0.get(&symbol).copied().unwrap_or(1.0);
        own(symbol).min(own(DefRef { def: DefId::NONE, ..symbol }))
    }

    /// Puts the doubted last among equals.
    pub(crate) fn sort<T>(&self, equals: &mut [T], symbol: impl Fn(&T) -> DefRef) {
        if !self.0.is_empty() {
            equals.sort_by(|a, b| self.get(symbol(b)).total_cmp(&self.get(symbol(a))));
        }
    }

    /// What the question names exactly is only weighed against its namesakes.
    pub(crate) fn apply(&self, question: &mut Question, ranking: &mut Ranking) {
        if self.0.is_empty() {
            return;
        }
        question.mentions.iter_mut().for_each(|mention| self.sort(&mut mention.targets, |&symbol| symbol));
        ranking.weigh(&|symbol| {
            let namesakes = question.mentions.iter().map(|mention| &mention.targets).find(|it| it.contains(&symbol));
            self.get(symbol) / namesakes.map_or(1.0, |namesakes| self.get(namesakes[0]))
        });
    }
}
