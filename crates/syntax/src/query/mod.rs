//! Languages that are read by one tree-sitter query instead of a walk of their own.

mod marks;
mod references;
mod walk;

use std::sync::OnceLock;

use tree_sitter::{QueryCursor, StreamingIterator};

use self::marks::{Capture, Mark};
use crate::Language;
use crate::builder::{Input, Output, UNKNOWN};
use crate::tree::Grammar;

/// A grammar and its query, both loaded on first use. `docs/languages.md` lists the captures.
pub struct Query {
    pub source: &'static str,
    load: fn() -> tree_sitter::Language,
    ignores_case: bool,
    compiled: OnceLock<Compiled>,
}

struct Compiled {
    grammar: Grammar,
    query: Result<(tree_sitter::Query, Vec<Capture>), String>,
}

impl Query {
    pub const fn new(load: fn() -> tree_sitter::Language, source: &'static str) -> Self {
        Self { source, load, ignores_case: false, compiled: OnceLock::new() }
    }

    /// Names are recorded in lower case.
    pub const fn ignoring_case(mut self) -> Self {
        self.ignores_case = true;
        self
    }

    /// Loads the grammar and compiles the query, and says what is wrong with it.
    pub fn check(&self) -> Result<&tree_sitter::Language, &str> {
        let Compiled { grammar, query } = self.compiled();
        query.as_ref().map(|_| grammar.language()).map_err(String::as_str)
    }

    pub(crate) fn grammar(&self) -> &Grammar {
        &self.compiled().grammar
    }

    fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| {
            let grammar = Grammar::new((self.load)(), |_, _| UNKNOWN);
            let query = tree_sitter::Query::new(grammar.language(), self.source).map_err(|error| error.to_string());
            let query = query.and_then(|query| {
                let captures = query.capture_names().iter().copied().map(Capture::named).collect::<Result<_, _>>()?;
                Ok((query, captures))
            });
            Compiled { grammar, query }
        })
    }

    pub(crate) fn read(&self, language: &Language, input: Input<'_>, masked: &str) -> Output {
        let Compiled { grammar, query } = self.compiled();
        let (tree, parsed) = language.parse(grammar, input.text, masked, input.file);
        let mut marks = Vec::new();
        if let (Ok((query, captures)), Some(parsed)) = (query, &parsed) {
            let mut cursor = QueryCursor::new();
            // Both bound the work on text that is nested or repeated without end.
            cursor.set_match_limit(1024);
            cursor.set_max_start_depth(Some(500));
            let mut matches = cursor.matches(query, parsed.root_node(), masked.as_bytes());
            while let Some(found) = matches.next() {
                let rows =
                    found.captures().iter().filter_map(|it| Some((captures[it.index as usize], tree.row_of(it.node)?)));
                Mark::gather(found.pattern_index, rows, &mut marks);
            }
        }
        marks.sort_by_key(|mark| (mark.row, mark.pattern));
        tree.walk(input, |b, root| {
            walk::file(b, root, &marks, self.ignores_case);
            if language.is_sql {
                b.read_as_sql();
            }
        })
    }
}
