//! The lines that a change breaks or leaves in doubt, as results give them.

use rustc_hash::FxHashSet;
use rutter_analysis::{Certainty, Comparison, EdgeChange, FilePair, Flagged, Reading, Readings, SymbolChange};
use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_model::FileId;
use rutter_workspace::Call;
use rutter_workspace::text::{Text, say, shorten};
use schemars::JsonSchema;
use serde::Serialize;

use crate::mistakes;

const LONGEST_LINE: usize = 160;

#[derive(Clone, Serialize, JsonSchema)]
pub struct Problem {
    /// Results tell it by the list that holds the row.
    #[serde(skip)]
    pub certainty: Certainty,
    pub file: String,
    pub line: u32,
    /// The function or type that the line is in.
    pub within: Option<String>,
    /// The changed symbol or file that it rests on.
    pub symbol: String,
    pub reason: String,
    /// The line itself.
    pub text: String,
    /// Where the line's code starts and ends, in UTF-16 units from 1.
    #[serde(skip)]
    pub columns: std::ops::Range<usize>,
    /// The index of the symbol's change.
    #[serde(skip)]
    pub cause: Option<usize>,
    /// Only a name says that the line means the symbol.
    #[serde(skip)]
    pub is_by_name: bool,
}

/// Two views, and what differs between them.
pub struct Compared<'a> {
    pub before: &'a View,
    pub after: &'a View,
    pub changes: Vec<SymbolChange>,
    comparison: Comparison<'a>,
    pairs: Vec<FilePair>,
}

impl<'a> Compared<'a> {
    pub fn new(before: &'a View, after: &'a View, pairs: &'a [FilePair]) -> Self {
        let comparison = Comparison::new(before, after, pairs);
        Self { before, after, changes: comparison.symbols(), comparison, pairs: pairs.to_vec() }
    }

    /// Keeps only what changed in the files whose old or new path passes.
    pub fn narrow(&mut self, passes: impl Fn(&str) -> bool) {
        let (before, after) = (self.before, self.after);
        let either = |old: Option<FileId>, new: Option<FileId>| {
            old.is_some_and(|file| passes(before.path(file))) || new.is_some_and(|file| passes(after.path(file)))
        };
        self.changes.retain(|change| either(change.old.map(|old| old.file), change.new.map(|new| new.file)));
        self.pairs.retain(|pair| either(pair.old, pair.new));
    }

    pub fn edges(&self) -> Vec<EdgeChange> {
        self.comparison.edges(&self.pairs)
    }

    /// The changed files.
    pub fn pairs(&self) -> &[FilePair] {
        &self.pairs
    }

    /// All that the change leaves wrong, and then all that it leaves in doubt. Each in the order of files and lines,
    /// but that what only a name ties to the change comes last.
    pub fn problems(&self, call: &Call<'_>) -> Vec<Problem> {
        let readings = readings(call);
        let mut flagged =
            self.comparison.flagged(&self.changes, &self.pairs, &readings, &|view, file| call.text(view, file));
        flagged.extend(self.stale_imports());
        let is_told = |it: &Flagged| (it.certainty == Certainty::Broken).then_some((it.file, it.line));
        let told: FxHashSet<_> = flagged.iter().filter_map(is_told).collect();
        let mistakes = mistakes::find(call, self.before, self.after, &self.pairs);
        flagged.extend(mistakes.into_iter().filter(|it| !told.contains(&(it.file, it.line))));
        let mut problems = self.quoted(call, without_repeats(self.after, flagged));
        problems.sort_by_key(|problem| (problem.certainty, problem.is_by_name));
        problems
    }

    fn stale_imports(&self) -> Vec<Flagged> {
        let mut all = Vec::new();
        for (old, new) in
            self.pairs.iter().filter(|pair| pair.old != pair.new).filter_map(|pair| Some((pair.old?, pair.new)))
        {
            let reason = new.map_or("is gone".to_owned(), |new| format!("has moved to {}", self.after.path(new)));
            let flag =
                |site| Flagged::at(self.after, site, Certainty::Broken, self.before.path(old).into(), reason.clone());
            all.extend(self.comparison.stale_imports(old).into_iter().map(flag));
        }
        all
    }

    fn quoted(&self, call: &Call<'_>, flagged: Vec<Flagged>) -> Vec<Problem> {
        let mut problems = Vec::new();
        for same_file in flagged.chunk_by(|a, b| a.file == b.file) {
            let source = call.source(self.after, same_file[0].file);
            for Flagged { certainty, line, within, symbol, reason, cause, is_by_name, .. } in same_file.iter().cloned()
            {
                let around = Symbol::of(self.after, within);
                let text = source.as_ref().map_or("", |source| source.line(line).trim_end());
                problems.push(Problem {
                    certainty,
                    within: (around.kind != Symbol::FILE).then_some(around.qualified_name),
                    file: around.file,
                    line,
                    symbol,
                    reason,
                    text: shorten(text.trim_start(), LONGEST_LINE).into(),
                    columns: text.len() - text.trim_start().len() + 1..text.encode_utf16().count() + 1,
                    cause,
                    is_by_name,
                });
            }
        }
        problems
    }
}

pub fn readings<'a>(call: &'a Call<'_>) -> Readings<'a> {
    Readings::new(|view, file| read_in_detail(call, view, file))
}

fn read_in_detail(call: &Call<'_>, view: &View, file: FileId) -> Option<Reading> {
    let language = rutter_syntax::language_named(view.info(file).language()?)?;
    let text = call.text(view, file)?;
    let detailed = rutter_syntax::extract_detailed(language, &text);
    Some(Reading::new(text, detailed))
}

/// In the order of files and lines. A line is broken once for each cause, and is in doubt only if it is not broken.
fn without_repeats(view: &View, mut all: Vec<Flagged>) -> Vec<Flagged> {
    let rank = |it: &Flagged| (it.line, it.certainty, it.is_by_name, it.cause.unwrap_or(usize::MAX));
    all.sort_by(|a, b| view.path_order(a.file, b.file).then(rank(a).cmp(&rank(b))));
    all.dedup_by(|later, kept| {
        let says_more = later.certainty == Certainty::Broken
            && match (kept.cause, later.cause) {
                (None, None) => later.symbol != kept.symbol,
                (first, second) => second.is_some() && first != second,
            };
        (later.file, later.line) == (kept.file, kept.line) && !says_more
    });
    all
}

impl Problem {
    pub fn is_broken(&self) -> bool {
        self.certainty == Certainty::Broken
    }

    /// For output that is no tool's answer: without the mark that ends another root's folder.
    pub fn plain_file(&self) -> String {
        self.file.trim_start_matches("./").replace("/./", "/")
    }

    pub fn render(&self, text: &mut Text) {
        let within = self.within.as_ref().map_or(String::new(), |name| format!(" in {name}"));
        say!(text, "{}:{}{within}: {} {}", self.file, self.line, self.symbol, self.reason);
        text.source(self.line, &self.text);
    }
}
