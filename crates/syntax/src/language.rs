//! What a language declares about itself.

use std::borrow::Cow;
use std::sync::OnceLock;

use rutter_model::{Details, Facts, FactsBuf};

use crate::Lexicon;
use crate::builder::{Input, Output};
use crate::conventions::Conventions;
use crate::embedded::Embedded;
use crate::errors::Signs;
use crate::query::Query;
use crate::repair::{Repairs, Rule};
use crate::tree::{Grammar, Squeeze, Tree, Visit};

/// How much Rutter understands of a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Not source: settings that say how imports resolve.
    Manifest,
    /// Syntax errors are found, and the text can be searched.
    Syntax,
    /// Definitions, but not their uses.
    Outline,
    /// Calls and imports, resolved by scope, module and declared type.
    Calls,
    /// Calls resolved through inferred types as well.
    Types,
}

impl Level {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Manifest => "manifest",
            Self::Syntax => "syntax",
            Self::Outline => "outline",
            Self::Calls => "calls",
            Self::Types => "types",
        }
    }
}

pub struct Language {
    pub name: &'static str,
    /// Its other names, such as Linguist's, in lower case and without blanks or dashes.
    pub aliases: &'static [&'static str],
    /// Each with its dot.
    pub extensions: &'static [&'static str],
    pub level: Level,
    /// Prose, settings or data rather than code.
    pub is_document: bool,
    /// Schemas and build files, which describe a program and are none themselves.
    pub is_declarative: bool,
    /// Whatever its grammar refuses is wrong. Most grammars lack some of their language.
    pub has_exact_grammar: bool,
    /// The first release's notes hold a hash of its definitions without their annotations, modifiers, types and `;`.
    pub had_bare_definitions: bool,
    pub lexicon: Lexicon,
    pub(crate) error_signs: &'static Signs,
    /// One language of a family declares them.
    pub(crate) conventions: Option<&'static Conventions>,
    /// Languages of one family share a prelude and call each other directly.
    pub family: &'static str,
    /// Whole file names; one `*` stands for any text.
    pub file_names: &'static [&'static str],
    /// Programs named on a `#!` line, without their version.
    pub(crate) interpreters: &'static [&'static str],
    /// Given a file's name and text, whether it is this language and not another with the same extension.
    pub(crate) recognises: Option<fn(&str, &str) -> bool>,
    /// The same, where the others are not languages of ours, so that a file which fails it is plain text.
    pub(crate) only_if: Option<fn(&str, &str) -> bool>,
    /// Given a file's whole path and its text, whether it is this language whatever its extension says.
    pub(crate) claims: Option<fn(&str, &str) -> bool>,
    /// Its statements read, write and alter tables.
    pub(crate) is_sql: bool,
    /// Blanks out what the grammar cannot parse. It must keep every offset.
    pub(crate) mask: Option<fn(&str) -> Cow<'_, str>>,
    /// Rewrites the masked text for the parser: to be shorter, or as the code that a template stands for.
    pub(crate) squeeze: Option<Squeeze>,
    /// What is tried on a file that still fails to parse.
    pub(crate) repairs: Repairs,
    /// Given a reading and the code that was read, text in which more of the file can be read, such as the items inside macros.
    /// It too must keep every offset and line.
    pub(crate) expand: Option<Expand>,
    /// Declarations of the standard types that carry a project's types through, in the language itself.
    pub(crate) prelude: &'static str,
    /// Given if every function starts with it, has its body in braces, and declares what it returns.
    pub function_keyword: Option<&'static str>,
    reader: Reader,
    prelude_facts: OnceLock<FactsBuf>,
}

/// Parses a text with a parser that is the language's own, and walks it. Each fault that it reports is a certain error.
pub(crate) type Native = fn(Input<'_>) -> Output;

type Expand = for<'t> fn(&'t Tree<'t>, &str) -> Option<String>;

enum Reader {
    Syntax { load: fn() -> tree_sitter::Language, grammar: OnceLock<Grammar>, visit: Visit },
    Native(Native),
    Query(Query),
    Embedded(fn(&str) -> Embedded),
    Settings(fn(&str) -> Vec<(String, String)>),
}

impl Language {
    pub(crate) const fn new(name: &'static str, load: fn() -> tree_sitter::Language, visit: Visit) -> Self {
        Self::with_reader(name, Level::Calls, Reader::Syntax { load, grammar: OnceLock::new(), visit })
    }

    /// A language that is read by a parser of its own.
    pub(crate) const fn native(name: &'static str, read: Native) -> Self {
        Self::with_reader(name, Level::Calls, Reader::Native(read))
    }

    /// A language that is read by a query, for [`register`](crate::register). Nothing is loaded until a file needs it.
    pub const fn queried(name: &'static str, level: Level, query: Query) -> Self {
        Self::with_reader(name, level, Reader::Query(query))
    }

    /// A kind of file that holds code in another language.
    pub(crate) const fn embedding(name: &'static str, read: fn(&str) -> Embedded) -> Self {
        Self::with_reader(name, Level::Types, Reader::Embedded(read))
    }

    /// A file of settings. `read` gives the keys and values that resolution needs; a key may repeat.
    pub(crate) const fn manifest(
        name: &'static str,
        file_names: &'static [&'static str],
        read: fn(&str) -> Vec<(String, String)>,
    ) -> Self {
        Self::with_reader(name, Level::Manifest, Reader::Settings(read)).file_names(file_names)
    }

    const fn with_reader(name: &'static str, level: Level, reader: Reader) -> Self {
        Self {
            name,
            aliases: &[],
            extensions: &[],
            level,
            is_document: matches!(level, Level::Manifest),
            is_declarative: false,
            has_exact_grammar: false,
            had_bare_definitions: false,
            lexicon: Lexicon::SLASH_COMMENTS,
            error_signs: &Signs::NONE,
            conventions: None,
            family: name,
            file_names: &[],
            interpreters: &[],
            recognises: None,
            only_if: None,
            claims: None,
            is_sql: false,
            mask: None,
            squeeze: None,
            repairs: Repairs::none(),
            expand: None,
            prelude: "",
            function_keyword: None,
            reader,
            prelude_facts: OnceLock::new(),
        }
    }

    /// Rules for the syntax that its grammar does not know.
    pub const fn repairs(mut self, rules: &'static [Rule]) -> Self {
        self.repairs.rules = rules;
        self
    }

    /// It has `#if` lines, which are taken out of a file that fails to parse.
    pub const fn has_conditions(mut self) -> Self {
        self.repairs.has_conditions = true;
        self
    }

    /// Whether its walk's grammar reads `text` without a fault.
    pub(crate) fn accepts(&self, text: &str) -> bool {
        self.loaded_grammar().is_some_and(|grammar| grammar.accepts(text.as_bytes()))
    }

    /// False for a long document, which is a dump or a lock file: its keys are of no use as symbols.
    pub fn parses(&self, text: &str) -> bool {
        const MAX_DOCUMENT_BYTES: usize = 128 << 10;
        !self.is_document || self.query().is_none() || text.len() <= MAX_DOCUMENT_BYTES
    }

    /// For a file that holds code of another language: that language, and the file with all else blank.
    pub fn code_within(&self, text: &str) -> Option<(&'static Self, String)> {
        let Reader::Embedded(read) = &self.reader else { return None };
        let Embedded { host, code, .. } = read(text);
        Some((host, code))
    }

    /// The grammar that the linker gave it, if it has one of its own.
    pub fn grammar(&self) -> Option<tree_sitter::Language> {
        match &self.reader {
            Reader::Syntax { load, .. } => Some(load()),
            Reader::Query(query) => query.check().ok().cloned(),
            Reader::Native(_) | Reader::Embedded(_) | Reader::Settings(_) => None,
        }
    }

    /// The query of a language that is read by one.
    pub fn query(&self) -> Option<&Query> {
        if let Reader::Query(query) = &self.reader { Some(query) } else { None }
    }

    pub(crate) fn extract(&self, text: &str, is_detailed: bool) -> (FactsBuf, Option<Details>) {
        let input = Input { language: self.name, text, file: text, embedded: None, is_detailed };
        let Reader::Embedded(read) = &self.reader else {
            let Output { tables, details, .. } = self.read(input);
            return (tables.finish(self.name, self.family), details);
        };
        let embedded = read(text);
        let input = Input { language: embedded.host.name, text: &embedded.code, embedded: Some(&embedded), ..input };
        let Output { mut tables, details, .. } = embedded.host.read(input);
        crate::embedded::align(&mut tables, text);
        (tables.finish(self.name, embedded.host.family), details)
    }

    /// Whether it is read by a parser of its own, which refuses only what the language does.
    pub(crate) fn is_native(&self) -> bool {
        matches!(self.reader, Reader::Native(_))
    }

    /// What the detailed mode finds in a text, if the language has a parser of its own.
    pub(crate) fn read_natively(&self, text: &str) -> Option<Output> {
        let input = Input { language: self.name, text, file: text, embedded: None, is_detailed: true };
        self.is_native().then(|| self.read(input))
    }

    /// The syntax of a text, if the language has a grammar of its own.
    pub(crate) fn tree<'t>(&'t self, text: &'t str) -> Option<Tree<'t>> {
        Some(self.parse(self.loaded_grammar()?, text, &self.masked(text), text).0)
    }

    fn loaded_grammar(&self) -> Option<&Grammar> {
        match &self.reader {
            Reader::Syntax { load, grammar, visit } => Some(grammar.get_or_init(|| Grammar::new(load(), *visit))),
            Reader::Query(query) => Some(query.grammar()),
            Reader::Native(_) | Reader::Embedded(_) | Reader::Settings(_) => None,
        }
    }

    fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.mask.map_or(Cow::Borrowed(text), |mask| mask(text))
    }

    fn read(&self, input: Input<'_>) -> Output {
        match &self.reader {
            Reader::Syntax { .. } => {
                let tree =
                    self.loaded_grammar().map(|it| self.expanded(it, input.text, self.masked(input.text), input.file));
                tree.map(|tree| tree.walk(input, |b, root| _ = b.visit(root))).unwrap_or_default()
            }
            Reader::Native(read) => read(input),
            Reader::Query(query) => query.read(self, input, &self.masked(input.text)),
            Reader::Settings(read) => {
                Output { tables: crate::builder::settings(&read(input.text)), ..Output::default() }
            }
            Reader::Embedded(_) => Output::default(),
        }
    }

    /// Reads `code`, and then whatever more each reading lays open.
    fn expanded<'t>(&self, grammar: &'t Grammar, text: &'t str, mut code: Cow<'_, str>, file: &str) -> Tree<'t> {
        const MAX_NESTING: usize = 3;
        let mut tree = self.parse(grammar, text, &code, file).0;
        for _ in 0..MAX_NESTING {
            let Some(more) = self.expand.and_then(|expand| expand(&tree, &code)) else { break };
            let next = self.parse(grammar, text, &more, file).0;
            if next.faults.len() > tree.faults.len() {
                break;
            }
            (tree, code) = (next, more.into());
        }
        tree
    }

    /// As [`Tree::parse`], but a reading with faults gives way to that of a repair which has less damage.
    pub(crate) fn parse<'t>(
        &self,
        grammar: &'t Grammar,
        text: &'t str,
        masked: &str,
        file: &str,
    ) -> (Tree<'t>, Option<tree_sitter::Tree>) {
        let mut best = Tree::parse(grammar, text, masked, file, self.squeeze);
        // What ran out of time would do so again.
        if best.0.faults.is_empty() || best.1.is_none() {
            return best;
        }
        for repaired in self.repairs.attempts(masked, &best.0.comments) {
            let next = Tree::parse(grammar, text, &repaired, file, self.squeeze);
            if next.0.damage() < best.0.damage() {
                best = next;
            }
            if best.0.faults.is_empty() {
                break;
            }
        }
        best
    }

    pub(crate) fn prelude_facts(&'static self) -> Option<Facts<'static>> {
        (!self.prelude.is_empty())
            .then(|| self.prelude_facts.get_or_init(|| self.extract(self.prelude, false).0).facts())
    }
}

macro_rules! setters {
    ($($visibility:vis $field:ident: $type:ty => $wrap:expr),* $(,)?) => {
        impl Language {$(
            $visibility const fn $field(mut self, $field: $type) -> Self {
                self.$field = $wrap;
                self
            }
        )*}
    };
}

setters! {
    pub is_document: bool => is_document,
    pub is_declarative: bool => is_declarative,
    pub has_exact_grammar: bool => has_exact_grammar,
    pub(crate) had_bare_definitions: bool => had_bare_definitions,
    pub aliases: &'static [&'static str] => aliases,
    pub lexicon: Lexicon => lexicon,
    pub error_signs: &'static Signs => error_signs,
    pub(crate) conventions: &'static Conventions => Some(conventions),
    pub extensions: &'static [&'static str] => extensions,
    pub(crate) level: Level => level,
    pub family: &'static str => family,
    pub file_names: &'static [&'static str] => file_names,
    pub interpreters: &'static [&'static str] => interpreters,
    pub(crate) prelude: &'static str => prelude,
    pub(crate) function_keyword: &'static str => Some(function_keyword),
    pub recognises: fn(&str, &str) -> bool => Some(recognises),
    pub only_if: fn(&str, &str) -> bool => Some(only_if),
    pub(crate) claims: fn(&str, &str) -> bool => Some(claims),
    pub is_sql: bool => is_sql,
    pub mask: fn(&str) -> Cow<'_, str> => Some(mask),
    pub(crate) squeeze: Squeeze => Some(squeeze),
    pub(crate) expand: Expand => Some(expand),
}
