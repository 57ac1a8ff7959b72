//! What an answer names without showing: other files, namesakes, subsystems, and names that do not exist.

use rutter_graph::View;
use rutter_locate::{Place, Symbol};
use rutter_model::{DefId, DefRef, FileId};
use rutter_search::{Mention, Pick, Ranking, nearest_names, translations};
use rutter_workspace::text::{Lines, Text, counted, say, shorten, so_far};
use schemars::JsonSchema;
use serde::Serialize;

const MOST_NAMESAKES: usize = 6;

/// A file that matches and whose source is not shown.
#[derive(Serialize, JsonSchema)]
pub(super) struct OtherMatch {
    file: String,
    /// Its best symbol, with its range.
    symbols: Vec<String>,
}

impl OtherMatch {
    pub(super) fn new(view: &View, ranking: &Ranking, file: FileId) -> Self {
        let mut best = ranking
            .files
            .iter()
            .find(|ranked| ranked.file == file)
            .map(|ranked| ranked.symbols.clone())
            .unwrap_or_default();
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        let facts = view.facts(file);
        let symbols = best.iter().take(1).map(|&(id, _)| {
            format!("{} {}", facts.qualified_name(id), Lines(facts.def(id).start_line, facts.def(id).end_line))
        });
        Self { file: view.path(file).into(), symbols: symbols.collect() }
    }

    pub(super) fn render_all(text: &mut Text, other_matches: &[Self]) {
        if !other_matches.is_empty() {
            text.blank();
            say!(text, "Also matching:");
        }
        for other in other_matches {
            say!(
                text,
                " {}{}{}",
                other.file,
                if other.symbols.is_empty() { "" } else { ": " },
                other.symbols.join(", ")
            );
        }
    }
}

/// As a query would name it.
pub(super) fn place(view: &View, Place { file, lines, .. }: Place) -> String {
    format!("{}:{}", view.path(file), Lines(lines.0, lines.1.min(view.info(file).lines.max(lines.0))))
}

/// One line for the other translations of a key that is `shown`, and one for what else has its name.
pub(super) fn namesakes(view: &View, shown: &[Pick], others: &[DefRef]) -> Vec<String> {
    let sets = translations(view, shown.iter().map(|pick| pick.symbol.file).chain(others.iter().map(|it| it.file)));
    let is_unfolded = |symbol: &DefRef| sets.iter().all(|set| !set.folded.contains(&symbol.file));
    let others: Vec<DefRef> = others.iter().copied().filter(is_unfolded).collect();
    let folded =
        sets.iter().map(|set| format!("Also in {}, {}", counted(set.folded.len(), "translation"), set.pattern));
    folded.take(MOST_NAMESAKES).chain(list_namesakes(view, &others)).collect()
}

fn list_namesakes(view: &View, others: &[DefRef]) -> Option<String> {
    let listed = others.iter().take(MOST_NAMESAKES).map(|&symbol| Symbol::of(view, symbol).to_string());
    let is_file = others.first()?.def == DefId::NONE;
    let more = (others.len() > MOST_NAMESAKES).then(|| {
        format!("and {} more (code_search{})", others.len() - MOST_NAMESAKES, if is_file { " target=file" } else { "" })
    });
    Some(format!("Same name, not shown: {}", listed.chain(more).collect::<Vec<_>>().join(", ")))
}

/// What to say of a mention that names nothing and occurs nowhere.
pub(super) fn unknown(view: &View, mention: &Mention) -> String {
    let nearest: Vec<String> =
        nearest_names(view, &mention.text, 4).into_iter().map(|symbol| Symbol::of(view, symbol).to_string()).collect();
    let next = if nearest.is_empty() { String::new() } else { format!("; nearest: {}", nearest.join(", ")) };
    format!("no symbol or file {:?}{}{next}", shorten(&mention.text, 80), so_far(view))
}
