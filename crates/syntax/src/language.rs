//! What a language declares about itself.

use std::borrow::Cow;
use std::sync::OnceLock;

use rutter_model::{ExprId, Facts, FactsBuf};

use crate::builder::Builder;
use crate::tree::{Grammar, Node, Tree};

/// How much Rutter understands of a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Not source: settings that say how imports resolve.
    Manifest,
    /// Calls and imports, resolved by scope, module and declared type.
    Calls,
    /// Calls resolved through inferred types as well.
    Types,
}

impl Level {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Manifest => "manifest",
            Self::Calls => "calls",
            Self::Types => "types",
        }
    }
}

pub struct Language {
    pub name: &'static str,
    /// Each with its dot.
    pub extensions: &'static [&'static str],
    pub level: Level,
    /// Languages of one family share a prelude and call each other directly.
    pub(crate) family: &'static str,
    /// Whole file names; one `*` stands for any text.
    pub(crate) file_names: &'static [&'static str],
    /// Programs named on a `#!` line, without their version.
    pub(crate) interpreters: &'static [&'static str],
    /// Given a file's name and text, whether it is this language and not another with the same extension.
    pub(crate) recognises: Option<fn(&str, &str) -> bool>,
    /// Blanks out what the grammar cannot parse. It must keep every offset and line.
    pub(crate) mask: Option<fn(&str) -> Cow<'_, str>>,
    /// Given a first reading, text in which more of the file can be read, such as the items inside macros.
    /// It too must keep every offset and line.
    pub(crate) reveal: Option<Reveal>,
    /// Declarations of the standard types that carry a project's types through, in the language itself.
    pub(crate) prelude: &'static str,
    reader: Reader,
    prelude_facts: OnceLock<FactsBuf>,
}

/// Records what a node says, and returns its value if it is an expression.
pub(crate) type Visit = for<'t> fn(&mut Builder<'t>, Node<'t>) -> ExprId;

type Reveal = for<'t> fn(&'t Tree<'t>) -> Option<String>;

enum Reader {
    Syntax { load: fn() -> tree_sitter::Language, grammar: OnceLock<Grammar>, visit: Visit },
    Settings(fn(&str) -> Vec<(String, String)>),
}

impl Language {
    pub(crate) const fn new(name: &'static str, load: fn() -> tree_sitter::Language, visit: Visit) -> Self {
        Self::with_reader(name, Level::Calls, Reader::Syntax { load, grammar: OnceLock::new(), visit })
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
            extensions: &[],
            level,
            family: name,
            file_names: &[],
            interpreters: &[],
            recognises: None,
            mask: None,
            reveal: None,
            prelude: "",
            reader,
            prelude_facts: OnceLock::new(),
        }
    }

    pub(crate) fn has_file_name(&self, name: &str) -> bool {
        self.file_names.iter().any(|pattern| match pattern.split_once('*') {
            Some((head, tail)) => name.strip_prefix(head).is_some_and(|rest| rest.ends_with(tail)),
            None => name == *pattern,
        })
    }

    pub(crate) fn extract(&self, text: &str) -> FactsBuf {
        self.read(text).0
    }

    /// The facts of a text, and the tree that they were read from. A file of settings has none.
    pub(crate) fn read<'t>(&'t self, text: &'t str) -> (FactsBuf, Option<Tree<'t>>) {
        let (tables, tree) = match &self.reader {
            Reader::Syntax { load, grammar, visit } => {
                let masked = self.mask.map_or(Cow::Borrowed(text), |mask| mask(text));
                let grammar = grammar.get_or_init(|| Grammar::new(load()));
                let first = Tree::parse(grammar, text, &masked);
                let second =
                    self.reveal.and_then(|reveal| reveal(&first)).map(|more| Tree::parse(grammar, text, &more));
                let tree = second.filter(|second| second.faults.len() <= first.faults.len()).unwrap_or(first);
                // The walk recurses, but only as deep as the tree, which is cut off at a fixed depth.
                let stack = (tree.depth() + 16) * STACK_PER_LEVEL;
                (stacker::maybe_grow(stack, stack, || Builder::walk(&tree, self.name, *visit)), Some(tree))
            }
            Reader::Settings(read) => (crate::builder::settings(&read(text)), None),
        };
        (tables.finish(self.name, self.family), tree)
    }

    pub(crate) fn prelude_facts(&'static self) -> Option<Facts<'static>> {
        (!self.prelude.is_empty()).then(|| self.prelude_facts.get_or_init(|| self.extract(self.prelude)).facts())
    }
}

/// Generous even for a debug build, in which one level of syntax may take several large frames.
const STACK_PER_LEVEL: usize = 32 * 1024;

macro_rules! setters {
    ($($field:ident: $type:ty => $wrap:expr),* $(,)?) => {
        impl Language {$(
            pub(crate) const fn $field(mut self, $field: $type) -> Self {
                self.$field = $wrap;
                self
            }
        )*}
    };
}

setters! {
    extensions: &'static [&'static str] => extensions,
    level: Level => level,
    family: &'static str => family,
    file_names: &'static [&'static str] => file_names,
    interpreters: &'static [&'static str] => interpreters,
    prelude: &'static str => prelude,
    recognises: fn(&str, &str) -> bool => Some(recognises),
    mask: fn(&str) -> Cow<'_, str> => Some(mask),
    reveal: Reveal => Some(reveal),
}
