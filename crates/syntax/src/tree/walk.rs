//! Joins tree-sitter's trees to the [`Builder`], which knows no parser.

use rutter_model::{ExprId, Span};

use super::{Node, Tree};
use crate::builder::{Builder, Exprs, Input, Output, Spanned, Tokens, UNKNOWN};

/// Generous even for a debug build, in which one level of syntax may take several large frames.
const STACK_PER_LEVEL: usize = 32 * 1024;

/// Records what a node says, and returns its value if it is an expression.
pub(crate) type Visit = for<'t> fn(&mut Builder<'t>, Node<'t>) -> ExprId;

impl Spanned for Node<'_> {
    fn span(&self) -> Span {
        Span::new(self.start(), self.end())
    }
}

impl Tree<'_> {
    /// Lets `walk` go through the tree from its root.
    pub(crate) fn walk(&self, input: Input<'_>, walk: impl for<'t> FnOnce(&mut Builder<'t>, Node<'t>)) -> Output {
        let tokens = self.tokens(input.is_detailed);
        // The walk recurses, but only as deep as the tree, which is cut off at a fixed depth.
        let stack = (self.depth + 16) * STACK_PER_LEVEL;
        stacker::maybe_grow(stack, stack, || Builder::run(input, &self.source, &tokens, |b| walk(b, self.root())))
    }

    fn tokens(&self, is_detailed: bool) -> Tokens {
        let mut tokens = Tokens::with_capacity(self.rows.len() * 2 / 3);
        let mut string_end = 0;
        for node in self.root().descendants().skip(1) {
            let (info, text) = (node.info(), node.text());
            let is_quoted = info.string && !node.is_leaf() && text.ends_with(['"', '\'', '`']);
            if is_detailed
                && (is_quoted || info.text_block)
                && tokens.strings.last().is_none_or(|outer| outer.end <= node.start())
            {
                tokens.strings.push(node.span());
            }
            if node.start() < string_end {
                continue;
            }
            if is_quoted {
                // Some grammars give a string's content no node.
                tokens.push_string(node.start(), text);
                string_end = node.end();
            } else if node.is_leaf() {
                let is_grouping = matches!(text, "(" | ")") && node.parent().kind().starts_with("parenthesized");
                tokens.push(node.start(), if is_grouping { "" } else { text });
            } else if info.block && !text.starts_with('{') {
                // Where blocks are made by indentation, no token says where one ends.
                tokens.push(node.start(), &format!("<{}>", node.children().count()));
            }
        }
        tokens
    }
}

impl<'t> Builder<'t> {
    /// Hands a node to the language, and gives its value.
    pub(crate) fn visit(&mut self, node: Node<'t>) -> ExprId {
        if node.exists() { self.spanned(node, |b| (node.tree.grammar.visit)(b, node)) } else { UNKNOWN }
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

    /// Visits the children of `node` as a block, and gives the value of the last.
    pub(crate) fn visit_block(&mut self, node: Node<'t>) -> ExprId {
        self.block(node, |b| b.visit_last(node))
    }
}
