//! What an editor must know of a text beside its facts: its comments, literals and lists, in any language.

use std::ops::Range;

use rutter_model::Span;

use crate::Language;
use crate::builder::Output;
use crate::tree::{Node, Tree};

/// Grammars name like things alike. Every line of a node with one of these in its kind is content.
const LITERALS: &[&str] = &["string", "heredoc", "nowdoc", "sigil", "charlist", "regex"];
/// Attributes that document the definition below them, as a comment does elsewhere.
const DOCUMENTATION: &[&str] = &["@doc ", "@spec ", "@typedoc "];

/// Each list is in the order of the text.
#[derive(Default)]
pub struct Layout {
    pub comments: Vec<Range<usize>>,
    /// Decorators, annotations and attributes.
    pub decorators: Vec<Range<usize>>,
    /// The outermost literals that run over several lines.
    literals: Vec<Range<usize>>,
    pub faults: usize,
}

/// A statement that declares several names with commas between, as `int a = 1, b = 2;` does.
pub struct Declarators {
    pub statement: Range<usize>,
    pub items: Vec<Range<usize>>,
    /// Which of them was asked for.
    pub own: usize,
}

impl Layout {
    pub fn of(language: &Language, text: &str) -> Self {
        with_syntax(language, text, Self::of_details, Self::read).unwrap_or_default()
    }

    fn of_details(Output { details, mut parts, .. }: Output, text: &str) -> Self {
        let details = details.unwrap_or_default();
        parts.decorators.sort_unstable();
        let long_strings = details.strings.into_iter().filter(|string| string.of(text).contains('\n'));
        Self {
            comments: details.comments.into_iter().map(Span::range).collect(),
            decorators: parts.decorators.into_iter().map(Span::range).collect(),
            literals: long_strings.map(Span::range).collect(),
            faults: details.faults.len(),
        }
    }

    fn read(tree: &Tree<'_>) -> Self {
        let comments = tree.comments.iter().map(|comment| trimmed(tree, comment.clone())).collect();
        let mut layout = Self { comments, faults: tree.faults.len(), ..Self::default() };
        for node in tree.root().descendants().filter(|node| node.is_named()) {
            let (text, bytes) = (node.text(), node.start() as usize..node.end() as usize);
            let is_one_of = |kinds: &[&str]| kinds.iter().any(|kind| node.kind().contains(kind));
            if is_one_of(LITERALS) && !is_one_of(&["concatenated"]) {
                if layout.literals.last().is_none_or(|outer| outer.end <= bytes.start) && text.contains('\n') {
                    // The body of a here-document may begin with its first line, and so after that line's break.
                    let is_body = node.kind().ends_with("_body") || node.is("heredoc_content");
                    layout.literals.push(bytes.start.saturating_sub(usize::from(is_body))..bytes.end);
                }
            } else if node.is("unary_operator") && DOCUMENTATION.iter().any(|start| text.starts_with(start)) {
                layout.comments.push(bytes);
            } else if is_one_of(&["decorator", "annotation", "attribute"])
                && ["@", "#[", "["].iter().any(|start| text.starts_with(start))
                && layout.decorators.last().is_none_or(|outer| outer.end <= bytes.start)
            {
                layout.decorators.push(bytes);
            }
        }
        layout.comments.sort_by_key(|comment| comment.start);
        layout
    }

    /// Whether indenting the line that starts here would change a string.
    pub fn is_in_literal(&self, line_start: usize) -> bool {
        let before = &self.literals[..self.literals.partition_point(|literal| literal.start < line_start)];
        before.last().is_some_and(|literal| line_start < literal.end)
    }

    /// The comment that holds this byte.
    pub fn comment_at(&self, offset: usize) -> Option<Range<usize>> {
        let before = &self.comments[..self.comments.partition_point(|comment| comment.start <= offset)];
        before.last().filter(|comment| offset < comment.end).cloned()
    }
}

impl Declarators {
    /// The list in which the definition at `bytes` declares `name`, if it stands in one.
    pub fn around(language: &Language, text: &str, bytes: Range<usize>, name: &str) -> Option<Self> {
        let among = |output: Output, _: &str| Self::among(output.parts.declarators, &bytes);
        with_syntax(language, text, among, |tree| Self::find(tree, bytes.clone(), name))?
    }

    fn among(statements: Vec<(Span, Vec<Span>)>, def: &Range<usize>) -> Option<Self> {
        statements.into_iter().find_map(|(statement, items)| {
            let items: Vec<Range<usize>> = items.into_iter().map(Span::range).collect();
            let is_own = |item: &Range<usize>| item == def;
            Some(Self { statement: statement.range(), own: items.iter().position(is_own)?, items })
        })
    }

    fn find(tree: &Tree<'_>, def: Range<usize>, name: &str) -> Option<Self> {
        let bytes = |node: Node<'_>| trimmed(tree, node.start()..node.end());
        let is_inside = |node: &Node<'_>| def.start <= node.start() as usize && node.end() as usize <= def.end;
        let is_listed = |node: &Node<'_>| {
            node.previous().is(",") || node.following().next().is_some_and(|next| next.previous().is(","))
        };
        let leaf = tree.root().descendants().filter(is_inside).find(|node| node.is_leaf() && node.text() == name)?;
        let item = std::iter::once(leaf).chain(leaf.ancestors()).take_while(is_inside).find(is_listed)?;
        let list = item.parent();
        // In brackets, an item is a whole definition, as a variant is, or a mere mention, as a parameter is.
        if list.kind().starts_with("argument")
            || list.tokens().any(|token| matches!(token.kind(), "{" | "(" | "[" | "<"))
        {
            return None;
        }
        let statement = match bytes(item) == def {
            true if list.parent().is("export_statement") => bytes(list.parent()),
            true => bytes(list),
            false => def,
        };
        let items: Vec<Node<'_>> = list.children().filter(is_listed).collect();
        let own = items.iter().position(|&other| other == item)?;
        Some(Self { statement, items: items.into_iter().map(bytes).collect(), own })
    }
}

/// Reads a text, or the code in it, from what its own parser's walk found, or else from its tree. A manifest has neither.
fn with_syntax<T>(
    language: &Language,
    text: &str,
    from_details: impl FnOnce(Output, &str) -> T,
    from_tree: impl FnOnce(&Tree<'_>) -> T,
) -> Option<T> {
    let code = language.code_within(text);
    let (language, text) = code.as_ref().map_or((language, text), |(host, code)| (*host, code.as_str()));
    match language.read_natively(text) {
        Some(output) => Some(from_details(output, text)),
        None => language.tree(text).map(|tree| from_tree(&tree)),
    }
}

/// Some grammars give a node the line break after it.
fn trimmed(tree: &Tree<'_>, bytes: Range<u32>) -> Range<usize> {
    bytes.start as usize..bytes.start as usize + tree.slice(bytes).trim_end().len()
}
