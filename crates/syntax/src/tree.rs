//! A syntax tree copied into one flat array, without its comments.
//!
//! One cursor pass pays for itself: tree-sitter's own node API finds parents, fields and kind names
//! by searching. A child that is not there is an *absent* node with no kind, text or children, so
//! that a walk over half-written code needs no special cases.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use rutter_model::GapKind;
use tree_sitter::{ParseOptions, ParseState, Parser};

/// Syntax nested deeper than this is left out, which bounds every recursive walk.
const MAX_DEPTH: usize = 1000;
const MAX_PARSE_TIME: Duration = Duration::from_secs(20);
const ABSENT: u32 = 0;

pub(crate) struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<KindInfo>,
    fields: Vec<String>,
}

#[derive(Default)]
struct KindInfo {
    name: String,
    named: bool,
    comment: bool,
}

impl Grammar {
    pub(crate) fn new(language: tree_sitter::Language) -> Self {
        crate::allocator::settle();
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            let named = language.node_kind_is_named(id);
            KindInfo { name: name.to_owned(), named, comment: named && name.ends_with("comment") }
        };
        let mut kinds: Vec<KindInfo> = (0..language.node_kind_count() as u16).map(kind).collect();
        kinds.extend([KindInfo { name: "ERROR".to_owned(), named: true, comment: false }, KindInfo::default()]);
        let field = |id: u16| language.field_name_for_id(id).unwrap_or_default().to_owned();
        Self { fields: (0..=language.field_count() as u16).map(field).collect(), kinds, language }
    }

    pub(crate) fn language(&self) -> &tree_sitter::Language {
        &self.language
    }

    /// Whether it reads a text without a fault.
    pub(crate) fn accepts(&self, text: &[u8]) -> bool {
        run_parser(self, text).is_some_and(|parsed| !parsed.root_node().has_error())
    }

    fn error_kind(&self) -> u16 {
        self.kinds.len() as u16 - 2
    }
}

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

/// Text that gave no syntax.
pub(crate) struct Fault {
    pub(crate) kind: GapKind,
    pub(crate) bytes: Range<u32>,
    pub(crate) cause: String,
}

pub(crate) struct Tree<'t> {
    grammar: &'t Grammar,
    pub(crate) text: &'t str,
    /// In preorder, after the absent node.
    rows: Vec<Row>,
    line_starts: Vec<u32>,
    depth: usize,
    pub(crate) comments: Vec<Range<u32>>,
    pub(crate) faults: Vec<Fault>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

impl<'t> Tree<'t> {
    /// Parses `masked`, which is `text` with what the grammar cannot read replaced in place.
    /// Lines are counted in `file`, which has the same offsets. Tree-sitter's own tree comes too.
    pub(crate) fn parse(
        grammar: &'t Grammar,
        text: &'t str,
        masked: &str,
        file: &str,
    ) -> (Self, Option<tree_sitter::Tree>) {
        let newlines = memchr::memchr_iter(b'\n', file.as_bytes()).map(|at| at as u32 + 1);
        let mut tree = Self {
            grammar,
            text,
            rows: vec![Row { kind: grammar.error_kind() + 1, next: 1, ..Row::default() }],
            line_starts: std::iter::once(0).chain(newlines).collect(),
            depth: 0,
            comments: Vec::new(),
            faults: Vec::new(),
        };
        let parsed = run_parser(grammar, masked.as_bytes());
        match &parsed {
            Some(parsed) => tree.copy(parsed),
            None => tree.fault(GapKind::Unparsed, 0..text.len() as u32, "the parser ran out of time".to_owned()),
        }
        (tree, parsed)
    }

    fn copy(&mut self, parsed: &tree_sitter::Tree) {
        self.rows.reserve(parsed.root_node().descendant_count());
        let has_errors = parsed.root_node().has_error();
        let mut cursor = parsed.walk();
        let (mut parent, mut depth) = (ABSENT, 0);
        loop {
            let node = cursor.node();
            let kind = node.kind_id().min(self.grammar.error_kind());
            let len = self.text.len();
            let bytes = node.start_byte().min(len) as u32..node.end_byte().min(len) as u32;
            if has_errors {
                self.note_error(node, parent, bytes.clone());
            }
            if self.grammar.kinds[usize::from(kind)].comment {
                self.comments.push(bytes);
            } else if depth == MAX_DEPTH {
                self.fault(GapKind::TooDeep, bytes, format!("more than {MAX_DEPTH} levels"));
            } else {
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
            self.fault(GapKind::Missing, bytes, format!("`{}` in {within}", node.kind()));
        } else if node.is_error() {
            let first = node.child(0).map_or("text", |child| child.kind());
            self.fault(GapKind::Unexpected, bytes, format!("`{first}` in {within}"));
        }
    }

    fn fault(&mut self, kind: GapKind, bytes: Range<u32>, cause: String) {
        let repeats = |last: &Fault| last.kind == kind && (bytes.end <= last.bytes.end || kind == GapKind::TooDeep);
        match self.faults.last_mut() {
            Some(last) if repeats(last) => last.bytes.end = last.bytes.end.max(bytes.end),
            _ => self.faults.push(Fault { kind, bytes, cause }),
        }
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

    pub(crate) fn node(&'t self, row: u32) -> Node<'t> {
        Node { tree: self, id: row }
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn slice(&self, bytes: Range<u32>) -> &'t str {
        self.text.get(bytes.start as usize..bytes.end as usize).unwrap_or_default()
    }

    /// The line of an offset, from 1, and its distance from the start of that line.
    pub(crate) fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line as u32, offset - self.line_starts[line - 1])
    }

    /// The last line in `bytes` that has anything on it.
    pub(crate) fn last_line(&self, bytes: Range<u32>) -> u32 {
        self.position(bytes.start + (self.slice(bytes).trim_end().len() as u32).saturating_sub(1)).0
    }
}

fn run_parser(grammar: &Grammar, bytes: &[u8]) -> Option<tree_sitter::Tree> {
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(&grammar.language).ok()?;
        let started = Instant::now();
        let mut in_time = |_: &ParseState| {
            if started.elapsed() < MAX_PARSE_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        // Several grammars need a final newline, so a file without one is given it.
        let last: &[u8] = if bytes.ends_with(b"\n") { b"" } else { b"\n" };
        let mut read = |at: usize, _| if at == bytes.len() { last } else { bytes.get(at..).unwrap_or_default() };
        parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut in_time)))
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree<'t>,
    id: u32,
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

    fn at(self, id: u32) -> Self {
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

    pub(crate) fn kind(self) -> &'t str {
        &self.tree.grammar.kinds[usize::from(self.row().kind)].name
    }

    pub(crate) fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub(crate) fn is_named(self) -> bool {
        self.tree.grammar.kinds[usize::from(self.row().kind)].named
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

    pub(crate) fn all(self, kind: &'static str) -> impl Iterator<Item = Self> + use<'t> {
        self.tokens().filter(move |child| child.is(kind))
    }

    pub(crate) fn has(self, kind: &str) -> bool {
        self.child(kind).exists()
    }
}
