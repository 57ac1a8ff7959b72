//! Finding one's way about a [`Tree`].

use super::grammar::KindInfo;
use super::{ABSENT, Row, Tree};

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) id: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'t> Node<'t> {
    fn row(self) -> &'t Row {
        &self.tree.rows[self.id as usize]
    }

    /// The node in another row of its tree.
    pub(crate) fn at(self, id: u32) -> Self {
        Self { id, ..self }
    }

    pub(crate) fn id(self) -> u32 {
        self.id
    }

    pub(crate) fn exists(self) -> bool {
        self.id != ABSENT
    }

    pub(crate) fn absent(self) -> Self {
        self.at(ABSENT)
    }

    /// This node if it exists, else `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub(super) fn info(self) -> &'t KindInfo {
        &self.tree.grammar.kinds[usize::from(self.row().kind)]
    }

    pub(crate) fn kind(self) -> &'t str {
        &self.info().name
    }

    pub(crate) fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub(crate) fn is_named(self) -> bool {
        self.info().named
    }

    /// The field of its parent that it fills, if any.
    pub(crate) fn role(self) -> &'t str {
        &self.tree.grammar.fields[usize::from(self.row().field)]
    }

    pub(crate) fn start(self) -> u32 {
        self.row().start
    }

    pub(crate) fn end(self) -> u32 {
        self.row().end
    }

    pub(crate) fn text(self) -> &'t str {
        self.tree.slice(self.start()..self.end())
    }

    /// All of the file that precedes it.
    pub(crate) fn text_before(self) -> &'t str {
        self.tree.slice(0..self.start())
    }

    pub(crate) fn parent(self) -> Self {
        self.at(self.row().parent)
    }

    /// The nodes around it, innermost first.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> + use<'t> {
        std::iter::successors(Some(self.parent()), |node| Some(node.parent())).take_while(|node| node.exists())
    }

    /// Every child, punctuation and keywords included.
    pub(crate) fn tokens(self) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.run(self.id + 1, self.row().next)
    }

    fn run(self, first: u32, end: u32) -> impl Iterator<Item = Self> + Clone + use<'t> {
        let within = move |id: u32| (id < end).then(|| self.at(id));
        std::iter::successors(within(first), move |node| within(node.row().next))
    }

    /// The named children.
    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.tokens().filter(|child| child.is_named())
    }

    /// The named siblings after it.
    pub(crate) fn following(self) -> impl Iterator<Item = Self> + use<'t> {
        self.run(self.row().next, self.parent().row().next).filter(|sibling| sibling.is_named())
    }

    /// The sibling before it, named or not.
    pub(crate) fn previous(self) -> Self {
        let mut node = self.at(self.id.saturating_sub(1));
        while node.exists() && node.row().parent != self.row().parent {
            node = if node == self.parent() { self.absent() } else { node.parent() };
        }
        node
    }

    /// Itself and everything below it, in source order.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> + use<'t> {
        (self.id..self.row().next).map(move |id| self.at(id))
    }

    /// Every node that starts after its own start, in source order.
    pub(crate) fn later(self) -> impl Iterator<Item = Self> + use<'t> {
        (self.id + 1..self.tree.rows.len() as u32).map(move |id| self.at(id))
    }

    pub(crate) fn is_leaf(self) -> bool {
        self.row().next == self.id + 1
    }

    pub(crate) fn first(self) -> Self {
        self.nth(0)
    }

    pub(crate) fn nth(self, index: usize) -> Self {
        self.children().nth(index).unwrap_or(self.absent())
    }

    pub(crate) fn last(self) -> Self {
        self.children().last().unwrap_or(self.absent())
    }

    pub(crate) fn field(self, name: &str) -> Self {
        self.tokens().find(|child| child.role() == name).unwrap_or(self.absent())
    }

    pub(crate) fn fields(self, name: &'static str) -> impl Iterator<Item = Self> + use<'t> {
        self.children().filter(move |child| child.role() == name)
    }

    /// The first child of a kind, named or not.
    pub(crate) fn child(self, kind: &str) -> Self {
        self.tokens().find(|child| child.is(kind)).unwrap_or(self.absent())
    }

    pub(crate) fn all(self, kind: &'static str) -> impl Iterator<Item = Self> + Clone + use<'t> {
        self.tokens().filter(move |child| child.is(kind))
    }

    pub(crate) fn has(self, kind: &str) -> bool {
        self.child(kind).exists()
    }
}
