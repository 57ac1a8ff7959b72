//! The forms of value that many grammars share. A language says only which of its nodes are what.

use std::ops::Range;

use rutter_model::{CompoundKind, DefId, Expr, ExprId, LiteralKind, Span};

use super::Node;
use crate::builder::{Builder, Exprs, Spanned, UNKNOWN};

/// What is put into a string, where its marks reach further than its node. That is absent if the grammar saw only text.
pub(crate) struct Hole<'t>(pub(crate) Span, pub(crate) Node<'t>);

impl Spanned for Hole<'_> {
    fn span(&self) -> Span {
        self.0
    }
}

impl Node<'_> {
    /// What stands between its first child and its last, which are quotes or brackets.
    pub(crate) fn between_delimiters(self) -> Span {
        let mut tokens = self.tokens();
        let start = tokens.next().map_or(self.end(), Node::end);
        Span::new(start, tokens.last().map_or(self.end(), Node::start).max(start))
    }

    /// What stands between its quotes, single or tripled, where the grammar gives those no nodes.
    pub(crate) fn between_quotes(self) -> Span {
        let text = self.text();
        let Some(open) = text.find(['"', '\'', '`']) else { return self.span() };
        let width = if text[open..].starts_with("\"\"\"") && text.len() >= open + 6 { 3 } else { 1 };
        let end = text.rfind(&text[open..open + width]).filter(|&close| close >= open + width).unwrap_or(text.len());
        Span::new(self.start() + (open + width) as u32, self.start() + end as u32)
    }
}

impl<'t> Builder<'t> {
    /// A literal that is all of a token, and a value of the prelude's type `class`.
    pub(crate) fn token_literal(&mut self, kind: LiteralKind, token: Node<'t>, class: &'static str) -> ExprId {
        let like = self.literal(class);
        self.scalar(kind, token.text(), like)
    }

    pub(crate) fn null_literal(&mut self, token: Node<'t>) -> ExprId {
        let like = self.null();
        self.scalar(LiteralKind::Null, token.text(), like)
    }

    /// A string with nothing put into it, and a value of the prelude's type `class`.
    pub(crate) fn string_literal(&mut self, content: impl Spanned, class: &'static str) -> ExprId {
        let like = self.literal(class);
        self.scalar(LiteralKind::String, self.source(content), like)
    }

    /// A name that stands for itself, as the key of an entry or the argument of a command does.
    pub(crate) fn bare_word(&mut self, word: impl Spanned) -> ExprId {
        self.spanned(word.span(), |b| b.scalar(LiteralKind::String, b.source(word), UNKNOWN))
    }

    /// A string whose `content` has `holes` in it, in the order of the text. `fill` gives the value of each.
    pub(crate) fn interpolated<H: Spanned>(
        &mut self,
        content: Span,
        holes: impl IntoIterator<Item = H>,
        like: ExprId,
        mut fill: impl FnMut(&mut Self, H) -> ExprId,
    ) -> ExprId {
        let (mut parts, mut at) = (Exprs::new(), content.start);
        for hole in holes {
            let span = hole.span();
            parts.extend((at < span.start).then(|| self.bare_word(at..span.start)));
            parts.push(self.spanned(span, |b| fill(b, hole)));
            at = span.end;
        }
        if parts.is_empty() {
            return self.scalar(LiteralKind::String, self.source(content), like);
        }
        parts.extend((at < content.end).then(|| self.bare_word(at..content.end)));
        self.compound(CompoundKind::Joined, &parts, like)
    }

    /// The children of `node`, as the items of a list of no known type.
    pub(crate) fn visit_list(&mut self, node: Node<'t>) -> ExprId {
        let items = self.visit_each(node);
        self.compound(CompoundKind::List, &items, UNKNOWN)
    }

    /// The entry of a map that stands at `at`. `read` gives its key and its value.
    pub(crate) fn entry_at(&mut self, at: impl Spanned, read: impl FnOnce(&mut Self) -> (ExprId, ExprId)) -> ExprId {
        self.spanned(at, |b| {
            let (key, value) = read(b);
            b.entry(key, value)
        })
    }

    /// The argument or item at `at`, which stands for all that `value` holds.
    pub(crate) fn spread(&mut self, at: impl Spanned, value: Node<'t>) -> ExprId {
        self.spanned(at, |b| {
            let value = b.visit(value);
            b.expr(Expr::Spread(value))
        })
    }

    /// The argument at `at`, which has a name unless that is empty.
    pub(crate) fn argument(
        &mut self,
        at: impl Spanned,
        name: &'t str,
        read: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        self.spanned(at, |b| {
            let value = read(b);
            if name.is_empty() { value } else { b.named_argument(name, value) }
        })
    }

    /// A call's arguments, of which `name_of` gives the names and `read` the values.
    ///
    /// One with a name may precede one without only in its own position, so that is what it counts as.
    pub(crate) fn arguments(
        &mut self,
        list: impl Iterator<Item = Node<'t>> + Clone,
        name_of: impl Fn(Node<'t>) -> &'t str,
        mut read: impl FnMut(&mut Self, Node<'t>) -> ExprId,
    ) -> Exprs {
        let last_positional = list.clone().filter(|&node| name_of(node).is_empty()).last().map_or(0, Node::start);
        let argument = |node: Node<'t>| {
            let written = self.argument(node, name_of(node), |b| read(b, node));
            match self.read(written) {
                Expr::Named { value, .. } if node.start() < last_positional && !name_of(node).is_empty() => {
                    if self.is_detailed() { self.spanned(node, |b| b.cast(written, value)) } else { value }
                }
                _ => written,
            }
        };
        list.map(argument).collect()
    }

    /// `base[indexes]` as the target of an assignment, which stands at `at`.
    pub(crate) fn element_target(
        &mut self,
        at: Node<'t>,
        base: Node<'t>,
        indexes: impl IntoIterator<Item = Node<'t>>,
    ) -> ExprId {
        self.spanned(at, |b| {
            let base = b.visit(base);
            let indexes: Exprs = indexes.into_iter().map(|index| b.visit(index)).collect();
            let args = b.list(&indexes);
            b.expr(Expr::Index { base, args })
        })
    }

    /// Ties each of `decorators` to `def`. Gives their rows, for [`Self::share_decorators`].
    pub(crate) fn decorate_all(&mut self, def: DefId, decorators: impl Iterator<Item = Node<'t>>) -> Range<usize> {
        let first = self.decorator_count();
        self.inside(def, |b| decorators.for_each(|node| b.decorate(def, node, |b| b.visit(node))));
        first..self.decorator_count()
    }

    /// The same for one of several definitions that a declaration makes. The first leaves its rows in `shared`.
    pub(crate) fn decorate_each_of(
        &mut self,
        def: DefId,
        decorators: impl Iterator<Item = Node<'t>>,
        shared: &mut Option<Range<usize>>,
    ) {
        match shared {
            Some(rows) => self.share_decorators(rows.clone(), def),
            None => *shared = Some(self.decorate_all(def, decorators)),
        }
    }

    /// Ties each of `decorators` to the parameter that was declared last.
    pub(crate) fn decorate_last_param(&mut self, decorators: impl Iterator<Item = Node<'t>>) -> Range<usize> {
        let first = self.decorator_count();
        decorators.for_each(|node| self.decorate_param(node, |b| b.visit(node)));
        first..self.decorator_count()
    }
}
