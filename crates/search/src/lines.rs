//! Finds matching lines as ripgrep does, with its libraries.

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, sinks};

use rutter_graph::{FileKind, View};
use rutter_model::FileId;

use crate::Term;
use crate::lexical::Lexicon;
use crate::words::sole_term;

/// How the text of a [`Pattern`] is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Literal text with no word character on either side: `rg -wF`.
    Word,
    /// Literal text: `rg -F`.
    Text,
    Regex,
}

/// A compiled pattern, which matches within one line and in linear time.
#[derive(Clone)]
pub struct Pattern {
    matcher: RegexMatcher,
    searcher: Searcher,
    /// A term that every file with a match has.
    required: Option<Term>,
}

impl Pattern {
    /// Fails with the parser's explanation.
    pub fn new(text: &str, syntax: Syntax, ignore_case: bool) -> Result<Self, String> {
        let matcher = RegexMatcherBuilder::new()
            .fixed_strings(syntax != Syntax::Regex)
            .word(syntax == Syntax::Word)
            .case_insensitive(ignore_case)
            .multi_line(true)
            .line_terminator(Some(b'\n'))
            .build(text)
            .map_err(|error| error.to_string())?;
        let searcher = SearcherBuilder::new().bom_sniffing(false).build();
        Ok(Self { matcher, searcher, required: sole_term(text).filter(|_| syntax == Syntax::Word && !ignore_case) })
    }

    /// The files that may have a match, in the order of their paths.
    pub fn candidates(&self, view: &View) -> Vec<FileId> {
        let Some(term) = self.required.filter(|_| view.is_complete()) else {
            return view.files().filter(|&file| view.kind(file) != FileKind::Skipped).collect();
        };
        let mut files: Vec<FileId> = Lexicon::new(view).postings(term).iter().map(|posting| posting.file).collect();
        files.sort_by(|&a, &b| view.path_order(a, b));
        files
    }

    /// The numbers of the lines that match.
    pub fn matching_lines(&mut self, text: &str) -> Vec<u32> {
        let mut lines = Vec::new();
        let sink = sinks::Bytes(|number, _| {
            lines.push(number as u32);
            Ok(true)
        });
        // Nothing here can fail: the text is in memory.
        let _ = self.searcher.search_slice(&self.matcher, text.as_bytes(), sink);
        lines
    }

    /// The byte offset of the first match in a line.
    pub fn offset_in(&self, line: &str) -> usize {
        self.matcher.find(line.as_bytes()).ok().flatten().map_or(0, |found| found.start())
    }
}
