//! A syntax tree copied into one flat array, without its comments.
//!
//! One cursor pass pays for itself: tree-sitter's own node API finds parents, fields and kind names
//! by searching. A child that is not there is an *absent* node with no kind, text or children, so
//! that a walk over half-written code needs no special cases.

mod grammar;
mod node;
mod squeezed;
mod values;
mod walk;

use std::ops::{Deref, Range};

pub(crate) use grammar::Grammar;
pub(crate) use node::Node;
use rutter_model::GapKind;
pub(crate) use squeezed::{Squeeze, Squeezed};
pub(crate) use values::Hole;
pub(crate) use walk::Visit;

use crate::builder::{MAX_DEPTH, Source};

const ABSENT: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Row {
    kind: u16,
    field: u16,
    parent: u32,
    /// The row after its last descendant.
    next: u32,
    start: u32,
    end: u32,
}

pub(crate) struct Tree<'t> {
    grammar: &'t Grammar,
    source: Source<'t>,
    /// In preorder, after the absent node.
    rows: Vec<Row>,
    depth: usize,
}

impl<'t> Tree<'t> {
    /// Parses `masked`, which is `text` with what the grammar cannot read replaced in place.
    /// Lines are counted in `file`, which has the same offsets. Tree-sitter's own tree comes too,
    /// whose offsets are those of the squeezed text if there is a `squeeze`.
    pub(crate) fn parse(
        grammar: &'t Grammar,
        text: &'t str,
        masked: &str,
        file: &str,
        squeeze: Option<Squeeze>,
    ) -> (Self, Option<tree_sitter::Tree>) {
        let mut tree = Self {
            grammar,
            source: Source::new(text, file),
            rows: vec![Row { kind: grammar.error_kind() + 1, next: 1, ..Row::default() }],
            depth: 0,
        };
        let squeezed = squeeze.map(|squeeze| squeeze(masked));
        let parsed = grammar.parse(squeezed.as_ref().map_or(masked.as_bytes(), Squeezed::bytes));
        match &parsed {
            Ok(parsed) => tree.copy(parsed, squeezed.as_ref()),
            Err(cause) => tree.source.fault(GapKind::Unparsed, 0..text.len() as u32, (*cause).to_owned()),
        }
        (tree, parsed.ok())
    }

    fn copy(&mut self, parsed: &tree_sitter::Tree, squeezed: Option<&Squeezed>) {
        self.rows.reserve(parsed.root_node().descendant_count());
        let has_errors = parsed.root_node().has_error();
        let mut cursor = parsed.walk();
        let (mut parent, mut depth) = (ABSENT, 0);
        loop {
            let node = cursor.node();
            let kind = node.kind_id().min(self.grammar.error_kind());
            let offset = |at: usize| squeezed.map_or(at, |squeezed| squeezed.origin(at)).min(self.text.len()) as u32;
            let bytes = offset(node.start_byte())..offset(node.end_byte());
            if has_errors {
                self.note_error(node, parent, bytes.clone());
            }
            if self.grammar.kinds[usize::from(kind)].comment {
                self.source.comments.push(bytes);
            } else if depth == MAX_DEPTH {
                self.source.fault(GapKind::TooDeep, bytes, format!("more than {MAX_DEPTH} levels"));
            } else {
                if self.grammar.kinds[usize::from(kind)].annotation {
                    self.source.annotations.push(bytes.clone());
                }
                let id = self.rows.len() as u32;
                let field = cursor.field_id().map_or(0, u16::from);
                self.rows.push(Row { kind, field, parent, next: id + 1, start: bytes.start, end: bytes.end });
                if cursor.goto_first_child() {
                    (parent, depth) = (id, depth + 1);
                    self.depth = self.depth.max(depth);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                self.rows[parent as usize].next = self.rows.len() as u32;
                (parent, depth) = (self.rows[parent as usize].parent, depth - 1);
            }
        }
    }

    fn note_error(&mut self, node: tree_sitter::Node<'_>, parent: u32, bytes: Range<u32>) {
        let within = &self.grammar.kinds[usize::from(self.rows[parent as usize].kind)].name;
        let within = if within.is_empty() { "the file" } else { within };
        if node.is_missing() {
            self.source.fault(GapKind::Missing, bytes, format!("`{}` in {within}", node.kind()));
        } else if node.is_error() {
            let first = node.child(0).map_or("text", |child| child.kind());
            self.source.fault(GapKind::Unexpected, bytes, format!("`{first}` in {within}"));
        }
    }

    /// How much of the text its faults cover. One that covers nothing counts too.
    pub(crate) fn damage(&self) -> usize {
        self.faults.iter().map(|fault| fault.span.range().len() + 1).sum()
    }

    /// Whether its grammar reads another text without a fault.
    pub(crate) fn would_accept(&self, text: &[u8]) -> bool {
        self.grammar.accepts(text)
    }

    pub(crate) fn root(&'t self) -> Node<'t> {
        Node { tree: self, id: if self.rows.len() > 1 { 1 } else { ABSENT } }
    }

    /// The row that was copied from `node`, if it was.
    pub(crate) fn row_of(&self, node: tree_sitter::Node<'_>) -> Option<u32> {
        let [start, end] = [node.start_byte(), node.end_byte()].map(|at| at.min(self.text.len()) as u32);
        let first = self.rows.partition_point(|row| row.start < start).max(1);
        let mut starting_there = self.rows[first..].iter().take_while(|row| row.start == start);
        Some((first + starting_there.position(|row| row.end == end && row.kind == node.kind_id())?) as u32)
    }
}

impl<'t> Deref for Tree<'t> {
    type Target = Source<'t>;

    fn deref(&self) -> &Source<'t> {
        &self.source
    }
}
