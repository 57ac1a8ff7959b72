//! Finds matching lines as ripgrep does, with its libraries.

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, sinks};

use rutter_graph::{FileKind, View};
use rutter_model::FileId;

use crate::Term;
use crate::lexical::Lexicon;
use crate::words::{sole_term, words};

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
    /// Terms that every file with a match has.
    required: Vec<Term>,
}

impl Pattern {
    /// Fails with the parser's explanation.
    pub fn new(text: &str, syntax: Syntax, ignore_case: bool) -> Result<Self, String> {
        if syntax == Syntax::Regex {
            // The builder would quote the pattern inside a group of its own.
            regex_syntax::ast::parse::Parser::new().parse(text).map_err(|error| error.to_string())?;
        }
        let matcher = RegexMatcherBuilder::new()
            .fixed_strings(syntax != Syntax::Regex)
            .word(syntax == Syntax::Word)
            .case_insensitive(ignore_case)
            .multi_line(true)
            .line_terminator(Some(b'\n'))
            .build(text)
            .map_err(|error| error.to_string())?;
        let searcher = SearcherBuilder::new().bom_sniffing(false).build();
        let required = if ignore_case { Vec::new() } else { whole_words(text, syntax) };
        Ok(Self { matcher, searcher, required })
    }

    /// The files that may have a match, in the order of their paths.
    pub fn candidates(&self, view: &View) -> Vec<FileId> {
        files_with_all(view, &self.required)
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

/// The files that may hold `word` with no word character on either side, in the order of their paths.
pub fn files_with_word(view: &View, word: &str) -> Vec<FileId> {
    files_with_all(view, &whole_words(word, Syntax::Word))
}

fn files_with_all(view: &View, terms: &[Term]) -> Vec<FileId> {
    let Some((&first, others)) = terms.split_first().filter(|_| !view.is_outdated()) else {
        return view.files().filter(|&file| view.kind(file) != FileKind::Skipped).collect();
    };
    let lexicon = Lexicon::new(view);
    let mut files: Vec<FileId> = lexicon.postings(first).iter().map(|posting| posting.file).collect();
    files.retain(|&file| others.iter().all(|&term| lexicon.terms(file).get(term).is_some()));
    files.sort_by(|&a, &b| view.path_order(a, b));
    files
}

/// The terms of the words that a match holds from their start to their end, the longest first.
fn whole_words(text: &str, syntax: Syntax) -> Vec<Term> {
    const MOST: usize = 4;
    let is_whole = |&(at, word): &(usize, &str)| match syntax {
        Syntax::Word => true,
        Syntax::Text => at > 0 && at + word.len() < text.len(),
        Syntax::Regex => false,
    };
    let mut whole: Vec<&str> = words(text).filter(is_whole).map(|(_, word)| word).collect();
    whole.sort_by_key(|word| std::cmp::Reverse(word.len()));
    whole.into_iter().filter_map(sole_term).take(MOST).collect()
}
