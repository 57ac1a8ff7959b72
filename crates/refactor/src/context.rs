//! What a refactoring reads: one view, and each file's text once.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use rutter_analysis::{Account, Accounts, Mention, Occurrence, Reading, Readings, Unnamed};
use rutter_graph::{Site, View};
use rutter_model::{DefRef, FileId, Outcome};
use rutter_resolve::Project;
use rutter_workspace::{Call, Error};

use crate::doubts::Decisions;
use crate::languages::{self, Dialect};
use crate::words::{LineStarts, line_end};

pub struct Context<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) view: &'a View,
    /// The same, for a resolver.
    pub(crate) project: &'a dyn Project,
    pub(crate) accounts: &'a dyn Ask,
    pub(crate) readings: &'a Readings<'a>,
    pub(crate) decisions: &'a Decisions,
    /// The lines of specs and decisions that are bound to code by its name or path.
    pub(crate) bound: &'a [(DefRef, FileId, u32)],
    sources: RefCell<FxHashMap<FileId, Rc<Source>>>,
}

/// [`Accounts`] without its lifetime, which is invariant, and would tie each borrower of a context to the whole call.
pub(crate) trait Ask {
    fn with_occurrences(&self, symbol: DefRef) -> (Account, Vec<Occurrence>);
    fn occurrences(&self, symbol: DefRef) -> Vec<Occurrence>;
    fn mentions_of(&self, name: &str) -> Vec<Mention>;
    fn unnamed_among(&self, symbol: DefRef, counts: &dyn Fn(&Unnamed) -> bool) -> Option<Unnamed>;
}

impl Ask for Accounts<'_> {
    fn with_occurrences(&self, symbol: DefRef) -> (Account, Vec<Occurrence>) {
        self.with_occurrences(symbol)
    }

    fn occurrences(&self, symbol: DefRef) -> Vec<Occurrence> {
        self.occurrences(symbol)
    }

    fn mentions_of(&self, name: &str) -> Vec<Mention> {
        self.mentions_of(name)
    }

    fn unnamed_among(&self, symbol: DefRef, counts: &dyn Fn(&Unnamed) -> bool) -> Option<Unnamed> {
        self.unnamed_among(symbol, counts)
    }
}

pub(crate) struct Source {
    pub(crate) text: String,
    pub(crate) lines: LineStarts,
}

impl<'a> Context<'a> {
    pub fn new(
        call: &'a Call<'a>,
        (view, project): (&'a View, &'a dyn Project),
        (accounts, readings): (&'a Accounts<'_>, &'a Readings<'a>),
        decisions: &'a Decisions,
        bound: &'a [(DefRef, FileId, u32)],
    ) -> Self {
        Self { call, view, project, accounts, readings, decisions, bound, sources: RefCell::default() }
    }

    /// Empty for a file that is not text.
    pub(crate) fn source(&self, file: FileId) -> Rc<Source> {
        let read = || {
            let text = self.call.searched_text(self.view, file).unwrap_or_default();
            Rc::new(Source { lines: LineStarts::of(&text), text })
        };
        self.sources.borrow_mut().entry(file).or_insert_with(read).clone()
    }

    pub(crate) fn reading(&self, file: FileId) -> Option<Rc<Reading>> {
        self.readings.of(self.view, file)
    }

    pub(crate) fn dialect(&self, file: FileId) -> &'static Dialect {
        languages::of(self.view.facts(file))
    }

    /// Where a site spells its name, if it does.
    pub(crate) fn token(&self, site: Site) -> Option<Range<usize>> {
        let (source, reference) = (self.source(site.file), self.view.reference(site));
        let (name, at) = (self.name(site), source.lines.offset(reference.line, reference.column));
        // The column of a string may be that of its quote.
        let rest = source.text.get(at..).map(|_| &source.text[at..line_end(&source.text, at)])?;
        rest.find(name).filter(|&skipped| skipped <= 1).map(|skipped| at + skipped..at + skipped + name.len())
    }

    pub(crate) fn name(&self, site: Site) -> &'a str {
        self.view.facts(site.file).str(self.view.reference(site).name)
    }

    pub(crate) fn target(&self, site: Site) -> Option<DefRef> {
        if let Outcome::Resolved(target, _) = self.view.outcome(site) { Some(target) } else { None }
    }

    /// The references that a file's own text makes.
    pub(crate) fn sites(&self, file: FileId) -> impl Iterator<Item = Site> + use<'a> {
        let refs = self.view.facts(file).refs().iter().enumerate();
        let written = refs.filter(|(_, reference)| reference.framework.get().is_none() && !reference.is_implicit());
        written.map(move |(index, _)| Site { file, reference: rutter_model::RefId(index as u32) })
    }

    /// The one whose token starts at a line and a column.
    pub(crate) fn site_at(&self, file: FileId, line: u32, column: u32) -> Option<Site> {
        let references = self.view.facts(file).refs();
        let at = references.partition_point(|it| (it.line, it.column) < (line, column));
        let site = Site { file, reference: rutter_model::RefId(at as u32) };
        references.get(at).filter(|it| (it.line, it.column) == (line, column)).map(|_| site)
    }

    pub(crate) fn refuse(&self, file: FileId, line: u32, why: impl std::fmt::Display) -> Error {
        Error::failed(format!("{}:{line}: {why}", self.view.path(file)))
    }
}
