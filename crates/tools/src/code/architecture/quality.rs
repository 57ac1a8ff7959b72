//! view=hotspots, view=dead_code and view=duplicates.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_architecture::{Hotspot, dead_code, duplicates, hotspots};
use rutter_changes::{Together, changed_together, head, latest_commits};
use rutter_locate::Symbol;
use rutter_model::DefRef;
use rutter_workspace::Result;
use rutter_workspace::text::{counted, so_far, some};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Output, Selection, observed, services};

const MOST_COMPANIONS: usize = 2;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct HotspotRow {
    pub(super) file: String,
    /// From 0 to 1.
    score: f64,
    /// PageRank, where the mean file has 1.
    centrality: f64,
    pub(super) dependents: usize,
    /// The branches in its functions.
    pub(super) complexity: usize,
    /// Recent commits.
    pub(super) commits: usize,
    /// The function with most branches.
    worst: Option<Symbol>,
    worst_complexity: Option<usize>,
    /// The first few of `changesWithTotal`.
    changes_with: Vec<String>,
    changes_with_total: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct UnusedRow {
    #[serde(flatten)]
    symbol: Symbol,
    end_line: u32,
    exported: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ClonesRow {
    similarity: f64,
    repeated_lines: u32,
    members: Vec<Symbol>,
}

impl Selection<'_> {
    pub(super) fn ranked_hotspots(&self) -> Result<Arc<Vec<Hotspot>>> {
        self.cached(&head(self.call).unwrap_or_default(), || {
            let commits = latest_commits(self.call)?;
            let mut churn: FxHashMap<&str, usize> = FxHashMap::default();
            commits.iter().flat_map(|commit| &commit.paths).for_each(|path| *churn.entry(path).or_default() += 1);
            Ok(hotspots(self.view, &*self.graph()?, &self.reader(), &|path| churn.get(path).copied().unwrap_or(0)))
        })
    }

    pub(super) fn hotspot(&self, spot: &Hotspot, pairs: &[Together]) -> HotspotRow {
        let own = pairs.iter().filter(|pair| pair.a == spot.file || pair.b == spot.file);
        let others = own.map(|pair| if pair.a == spot.file { pair.b } else { pair.a });
        HotspotRow {
            file: self.view.path(spot.file).into(),
            score: rounded(spot.score),
            centrality: rounded(spot.centrality),
            dependents: spot.dependents,
            complexity: spot.complexity,
            commits: spot.commits,
            worst: spot.worst.map(|(symbol, _)| Symbol::of(self.view, symbol)),
            worst_complexity: spot.worst.map(|(_, branches)| branches),
            changes_with_total: others.clone().count(),
            changes_with: others.take(MOST_COMPANIONS).map(|file| self.view.path(file).into()).collect(),
        }
    }

    pub(super) fn hotspots(&self) -> Result<Output> {
        let (spots, pairs) = (self.ranked_hotspots()?, changed_together(self.call, self.view)?);
        let mut output = Output::with_summary(match latest_commits(self.call)?.len() {
            0 => "Files by centrality and complexity. There is no git history to tell churn.".into(),
            commits => format!("Files by centrality, complexity, and churn in {}.", counted(commits, "recent commit")),
        });
        let row = |at: usize| self.hotspot(&spots[at], &pairs);
        output.hotspots = output.show(self.call, spots.len(), row, |row, _| vec![row.line()]);
        Ok(output)
    }

    pub(super) fn dead_code(&self, include_exported: bool) -> Result<Output> {
        let view = &rutter_roots::joined(self.call, self.view, rutter_roots::Reach::Users)?;
        if !view.is_complete() {
            return Ok(Output::with_summary("Dead code is not known until the index is finished.".into()));
        }
        let seen = observed(self.call, self.view).into_iter().map(|call| call.callee);
        let routes = &services(self.call, self.view)?.routes;
        let reached = seen.chain(routes.iter().filter_map(|route| route.handler));
        let reached: BTreeSet<DefRef> = reached.filter_map(|symbol| self.view.counterpart(symbol, view)).collect();
        let read = |file| self.call.searched_text(view, file);
        let find = || {
            let files = Vec::from_iter(self.graph()?.files.iter().filter_map(|&file| view.file(self.view.path(file))));
            Ok(dead_code(view, &files, &read, &|symbol| reached.contains(&symbol)))
        };
        let found = self.cached(&format!("{} {reached:?}", view.generation()), find)?;
        let listed: Vec<_> = found.unused.iter().filter(|it| include_exported || !it.is_exported).collect();
        let mut summary = format!(
            "{} with no proven or possible use, nor any mention outside comments and docs.",
            counted(listed.len(), "symbol")
        );
        if let more @ 1.. = found.unused.len() - listed.len() {
            summary += &format!(" {more} more are exported; for them, include_exported=true.");
        }
        if !found.unread.is_empty() {
            let paths = Vec::from_iter(found.unread.iter().map(|&file| view.path(file)));
            summary += &format!(
                " None is listed in the language of {}, which cannot be read (see index_status).",
                some(&paths, 3)
            );
        }
        let mut output = Output::with_summary(summary);
        let row = |at: usize| UnusedRow {
            symbol: Symbol::of(view, listed[at].symbol),
            end_line: view.def(listed[at].symbol).end_line,
            exported: listed[at].is_exported,
        };
        output.dead_code = output.show(self.call, listed.len(), row, UnusedRow::lines);
        Ok(output)
    }

    pub(super) fn duplicates(&self) -> Result<Output> {
        let groups = self.cached("", || Ok(duplicates(self.view, &*self.graph()?, &self.reader())))?;
        let lines: u32 = groups.iter().map(|group| group.repeated_lines).sum();
        let count = counted(groups.len(), "group");
        let mut output =
            Output::with_summary(format!("{count} of near copies{}, repeating {lines} lines.", so_far(self.view)));
        let row = |at: usize| ClonesRow {
            similarity: rounded(groups[at].similarity),
            repeated_lines: groups[at].repeated_lines,
            members: groups[at].members.iter().map(|&member| Symbol::of(self.view, member)).collect(),
        };
        output.duplicates = output.show(self.call, groups.len(), row, |row, _| {
            vec![format!(
                "{} lines, {:.0}% alike: {}",
                row.repeated_lines,
                100.0 * row.similarity,
                some(&row.members, 5)
            )]
        });
        Ok(output)
    }
}

fn rounded(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}

impl HotspotRow {
    pub(super) fn measures(&self) -> String {
        let churn = if self.commits > 0 { format!(", {}", counted(self.commits, "commit")) } else { String::new() };
        format!("{}, complexity {}{churn}", counted(self.dependents, "dependent"), self.complexity)
    }

    fn line(&self) -> String {
        let mut line = format!("{:.2} {}: {}", self.score, self.file, self.measures());
        if let Some((worst, branches)) = self.worst.as_ref().zip(self.worst_complexity) {
            line += &format!("; most in {} ({branches}, line {})", worst.qualified_name, worst.line);
        }
        if !self.changes_with.is_empty() {
            line += &format!("; changes with {}", self.changes_with.join(", "));
        }
        if let more @ 1.. = self.changes_with_total - self.changes_with.len() {
            line += &format!(" and {more} more");
        }
        line
    }
}

impl UnusedRow {
    fn lines(&self, previous: Option<&Self>) -> Vec<String> {
        let Symbol { qualified_name, kind, file, line, .. } = &self.symbol;
        let heading = previous.is_none_or(|previous| previous.symbol.file != *file).then(|| file.clone());
        let remark = if self.exported { ", exported" } else { "" };
        let lines = rutter_workspace::text::Lines(*line, self.end_line);
        heading.into_iter().chain([format!("  {lines} {kind} {qualified_name}{remark}")]).collect()
    }
}
