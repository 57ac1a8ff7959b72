//! The lines that a change breaks, as results give them.

use rutter_analysis::{Comparison, EdgeChange, FilePair, SymbolChange, user_of};
use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_model::{DefRef, FileId};
use rutter_workspace::Call;
use rutter_workspace::text::{Source, Text, say, shorten};
use schemars::JsonSchema;
use serde::Serialize;

const LONGEST_LINE: usize = 160;

#[derive(Clone, Serialize, JsonSchema)]
pub struct BrokenSite {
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

    /// What the changes break, and the imports of files that have left. In the order of files and lines.
    pub fn broken(&self, call: &Call<'_>) -> Vec<BrokenSite> {
        let mut sites = Vec::new();
        for broken in self.comparison.broken(&self.changes) {
            let change = self.changes[broken.cause];
            let symbol = change
                .old
                .map(|old| Symbol::of(self.before, old))
                .or(change.new.map(|new| Symbol::of(self.after, new)));
            let symbol = symbol.map(|symbol| symbol.qualified_name).unwrap_or_default();
            sites.push(BrokenSite {
                cause: Some(broken.cause),
                ..self.site(broken.within, broken.line, symbol, broken.reason)
            });
        }
        for (old, new) in
            self.pairs.iter().filter(|pair| pair.old != pair.new).filter_map(|pair| Some((pair.old?, pair.new)))
        {
            let reason = new.map_or("is gone".to_owned(), |new| format!("has moved to {}", self.after.path(new)));
            for site in self.comparison.stale_imports(old) {
                let (within, line) = (user_of(self.after, site), self.after.reference(site).line);
                sites.push(self.site(within, line, self.before.path(old).to_owned(), reason.clone()));
            }
        }
        sites.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        sites.dedup_by(|later, first| later.cause.is_none() && (&later.file, later.line) == (&first.file, first.line));
        for same_file in sites.chunk_by_mut(|a, b| a.file == b.file) {
            let source: Option<Source> =
                self.after.file(&same_file[0].file).and_then(|file: FileId| call.source(self.after, file));
            for site in same_file {
                let line = source.as_ref().map_or("", |source| source.line(site.line).trim_end());
                site.columns = line.len() - line.trim_start().len() + 1..line.encode_utf16().count() + 1;
                site.text = shorten(line.trim_start(), LONGEST_LINE).into();
            }
        }
        sites
    }

    fn site(&self, within: DefRef, line: u32, symbol: String, reason: String) -> BrokenSite {
        let around = Symbol::of(self.after, within);
        let within = (around.kind != Symbol::FILE).then_some(around.qualified_name);
        BrokenSite { file: around.file, line, within, symbol, reason, text: String::new(), columns: 1..1, cause: None }
    }
}

impl BrokenSite {
    pub fn render(&self, text: &mut Text) {
        let within = self.within.as_ref().map_or(String::new(), |name| format!(" in {name}"));
        say!(text, "{}:{}{within}: {} {}", self.file, self.line, self.symbol, self.reason);
        text.source(self.line, &self.text);
    }
}
