//! What a language's walk calls to record facts. It keeps track of the scope, block and definition
//! that the walk is in, so that a language says only what its syntax means.

mod define;
mod describe;
mod exprs;
mod names;
mod scopes;

use bumpalo::Bump;
pub(crate) use define::Decl;
use names::Known;
pub(crate) use names::{Extent, settings};
use rustc_hash::FxHashMap;
use rutter_model::{DefId, Expr, ExprId, Gap, Role, ScopeId, ScopeKind, Str, Tables};
use scopes::Frame;
pub(crate) use scopes::PRELUDE;
use smallvec::SmallVec;

use crate::language::Visit;
use crate::tree::{Node, Tree};

/// The value of a statement, or of an expression that cannot be followed.
pub(crate) const UNKNOWN: ExprId = ExprId::NONE;

/// Generous even for a debug build, in which one level of syntax may take several large frames.
const STACK_PER_LEVEL: usize = 32 * 1024;

pub(crate) type Exprs = SmallVec<[ExprId; 4]>;

pub(crate) struct Builder<'t> {
    tree: &'t Tree<'t>,
    language: &'static str,
    visit: Visit,
    arena: &'t Bump,
    tables: Tables,
    strings: FxHashMap<&'t str, Str>,
    /// The value of each kind of literal, made once.
    literals: FxHashMap<&'static str, ExprId>,
    /// The expression that each reference was made with, in rising order.
    named: Vec<ExprId>,
    bound: FxHashMap<(ScopeId, Str), Known>,
    frame: Frame,
    within: DefId,
}

impl<'t> Builder<'t> {
    /// Visits the root, then lets `finish` add what no node says.
    pub(crate) fn walk(
        tree: &'t Tree<'t>,
        language: &'static str,
        visit: Visit,
        finish: impl for<'b> FnOnce(&mut Builder<'b>),
    ) -> Tables {
        let arena = Bump::new();
        let mut builder = Builder {
            arena: &arena,
            tree,
            language,
            visit,
            tables: Tables::default(),
            strings: FxHashMap::default(),
            literals: FxHashMap::default(),
            named: Vec::new(),
            bound: FxHashMap::default(),
            frame: Frame::new(ScopeId::FILE),
            within: DefId::NONE,
        };
        builder.file_doc(describe::opening_comment(tree));
        // The walk recurses, but only as deep as the tree, which is cut off at a fixed depth.
        let stack = (tree.depth() + 16) * STACK_PER_LEVEL;
        stacker::maybe_grow(stack, stack, || {
            builder.visit(tree.root());
            finish(&mut builder);
        });
        builder.drop_local_refs();
        for fault in &tree.faults {
            let (start, end) = (tree.position(fault.bytes.start).0, tree.last_line(fault.bytes.clone()));
            let cause = builder.tables.add_str(&fault.cause);
            builder.tables.gaps.push(Gap::new(fault.kind, start, end, cause));
        }
        builder.tables
    }

    /// Hands a node to the language, and gives its value.
    pub(crate) fn visit(&mut self, node: Node<'t>) -> ExprId {
        if node.exists() { (self.visit)(self, node) } else { UNKNOWN }
    }

    /// Visits the children of a node that means nothing by itself.
    pub(crate) fn visit_children(&mut self, node: Node<'t>) -> ExprId {
        self.visit_last(node);
        UNKNOWN
    }

    /// Visits the children, and gives the value of the last.
    pub(crate) fn visit_last(&mut self, node: Node<'t>) -> ExprId {
        node.children().fold(UNKNOWN, |_, child| self.visit(child))
    }

    /// Visits the children, and gives their values.
    pub(crate) fn visit_each(&mut self, node: Node<'t>) -> Exprs {
        node.children().map(|child| self.visit(child)).collect()
    }

    pub(crate) fn tree(&self) -> &'t Tree<'t> {
        self.tree
    }

    /// For a walk that serves several languages.
    pub(crate) fn language(&self) -> &'static str {
        self.language
    }

    /// The text at these offsets, for what the grammar gives no node.
    pub(crate) fn source(&self, bytes: std::ops::Range<u32>) -> &'t str {
        self.tree.slice(bytes)
    }

    pub(crate) fn file_doc(&mut self, comment: &str) {
        if !comment.is_empty() {
            self.tables.doc = self.tables.add_str(&crate::text::summary(comment));
        }
    }

    pub(crate) fn str(&mut self, text: &'t str) -> Str {
        *self.strings.entry(text).or_insert_with(|| self.tables.add_str(text))
    }

    /// A string that the source does not spell in one piece. Not for the name of a binding.
    pub(crate) fn string(&mut self, text: &str) -> Str {
        self.strings.get(text).copied().unwrap_or_else(|| self.tables.add_str(text))
    }

    /// A name that the source does not spell in one piece.
    pub(crate) fn compose(&self, parts: &[&str]) -> &'t str {
        self.arena.alloc_str(&parts.concat())
    }

    /// The comment that ends on the line above `node`.
    pub(crate) fn comment_above(&self, node: Node<'t>) -> &'t str {
        describe::comment_above(self.tree, node.start())
    }

    /// Most names are parameters and locals, whose uses are no edges.
    fn drop_local_refs(&mut self) {
        let mut refs = std::mem::take(&mut self.tables.refs);
        refs.retain(|reference| match self.tables.expr(reference.expr) {
            Expr::Name { name, scope, at } if reference.role() != Role::Import => {
                let functions = self.enclosing(scope).take_while(|&id| self.kind_of(id) == ScopeKind::Function);
                !functions.into_iter().find_map(|id| self.bound.get(&(id, name))).is_some_and(|it| it.is_local_at(at))
            }
            _ => true,
        });
        self.tables.refs = refs;
    }
}
