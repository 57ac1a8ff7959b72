//! Code in outline, the same in every language: its calls, what it sets, and how their values are made.
//!
//! [`Facts`] say what names mean. A sketch keeps what they drop, such as literals and named arguments,
//! for checks that must tell `run("ls")` from `run("ls " + folder)`. Grammars name like things alike, so one
//! reader serves them all, by the kinds of their nodes.

mod calls;
mod imports;
mod strings;
mod values;

use std::ops::Range;

pub use imports::Import;
use rutter_model::{Facts, FactsBuf, GapKind};

use crate::Language;
use crate::tree::{Node, Tree};

pub struct Sketch<'t> {
    tree: Tree<'t>,
    facts: FactsBuf,
}

/// An expression or a statement.
#[derive(Clone, Copy)]
pub struct Term<'t>(Node<'t>);

pub enum Shape<'t> {
    /// A variable, constant, type or module, without a leading `$`.
    Name(&'t str),
    /// A string with nothing put into it, without its quotes and with its escapes as written.
    Text(&'t str),
    /// A number, a truth value, a symbol or null, as written.
    Literal(&'t str),
    Member(Term<'t>, &'t str),
    Call(Call<'t>),
    Set(Set<'t>),
    /// Interpolation or concatenation.
    Joined(Vec<Part<'t>>),
    /// A template, and the values for its placeholders.
    Formatted(Term<'t>, Vec<Part<'t>>),
    /// A list, tuple, map or record.
    List(Vec<Term<'t>>),
    /// One of these, by some condition.
    Either(Vec<Term<'t>>),
    Other,
}

pub enum Part<'t> {
    Text(&'t str),
    /// A variable that is named inside a string, where the grammar sees only text.
    Name(&'t str),
    Term(Term<'t>),
}

/// A call, a command, the making of an object, or a keyword that acts as one: `echo`, `debugger`, `` ` ``.
pub struct Call<'t> {
    pub receiver: Option<Term<'t>>,
    /// That of a macro ends in `!`.
    pub name: &'t str,
    pub arguments: Vec<Term<'t>>,
}

/// An assignment, a declaration with a value, a named argument, or an entry of a map.
pub struct Set<'t> {
    pub owner: Option<Term<'t>>,
    pub name: &'t str,
    pub value: Term<'t>,
    /// Whether it gives a variable its value, as opposed to a field, an argument or an entry.
    pub binds: bool,
}

impl<'t> Sketch<'t> {
    /// None for a language that has no walk of its own.
    pub fn new(language: &'t Language, text: &'t str) -> Option<Self> {
        Some(Self { tree: language.expanded_tree(text, text)?, facts: crate::extract(language, text) })
    }

    pub fn facts(&self) -> Facts<'_> {
        self.facts.facts()
    }

    /// Every [`Shape::Call`] and [`Shape::Set`], outer ones first.
    pub fn actions(&self) -> impl Iterator<Item = (Term<'_>, Shape<'_>)> {
        self.nodes().filter_map(|node| Some((Term(node), values::action(node)?)))
    }

    pub fn imports(&self) -> Vec<Import> {
        self.nodes().flat_map(imports::read).collect()
    }

    /// In order.
    pub fn comments(&self) -> impl Iterator<Item = Range<usize>> {
        self.tree.comments.iter().map(widen)
    }

    /// The string literals, with their quotes, in the order of their starts.
    pub fn strings(&self) -> impl Iterator<Item = Range<usize>> {
        self.nodes().filter(|&node| strings::is_string(node)).map(|node| Term(node).bytes())
    }

    /// The text that the grammar refused, or that was nested too deep or too slow to read. In order.
    pub fn gaps(&self) -> impl Iterator<Item = (GapKind, Range<usize>)> {
        self.tree.faults.iter().map(|fault| (fault.kind, fault.span.range()))
    }

    fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.root().descendants().filter(|node| node.is_named())
    }
}

impl<'t> Term<'t> {
    /// What it is, seen through parentheses, casts, `await` and the like.
    pub fn shape(self) -> Shape<'t> {
        values::shape(self.0)
    }

    pub fn text(self) -> &'t str {
        self.0.text()
    }

    pub fn bytes(self) -> Range<usize> {
        widen(&(self.0.start()..self.0.end()))
    }
}

fn widen(bytes: &Range<u32>) -> Range<usize> {
    bytes.start as usize..bytes.end as usize
}

/// The first of these fields that a node has.
fn any_field<'t>(node: Node<'t>, names: &[&str]) -> Node<'t> {
    names.iter().map(|name| node.field(name)).find(|child| child.exists()).unwrap_or(node.absent())
}
