//! The detailed mode: where each expression and word stands, and contracts as they are written.

use rutter_model::{CompoundKind, Details, Expr, ExprId, Role, Span, Value, Word, WordKind, Written, WrittenParam};

use super::{Builder, Spanned};

/// [`Details`] while the walk goes on.
#[derive(Default)]
pub(super) struct Recorder {
    pub(super) details: Details,
    pub(super) parts: Parts,
    /// The innermost piece of syntax that the walk is in.
    current: Span,
    /// The values of the pieces that have ended inside those which have not.
    ended: Vec<ExprId>,
}

/// What only an editor needs to know of where things stand.
#[derive(Default)]
pub(crate) struct Parts {
    pub(crate) decorators: Vec<Span>,
    /// Each statement that declares several names with commas between, and its items.
    pub(crate) declarators: Vec<(Span, Vec<Span>)>,
}

impl<'t> Builder<'t> {
    /// Says that `statement` declares each of `items`, as `let a = 1, b = 2;` does.
    pub(crate) fn declarators(&mut self, statement: Span, items: impl Iterator<Item = Span>) {
        if let Some(recorder) = &mut self.details {
            recorder.parts.declarators.push((statement, items.collect()));
        }
    }

    /// Whether to walk what only the detailed mode keeps, where that takes work.
    pub(crate) fn is_detailed(&self) -> bool {
        self.details.is_some()
    }

    /// Walks an expression or a statement that stands at `at`.
    ///
    /// In the detailed mode the value that it gives always has a span. One that does not tell how it is written, such as
    /// [`UNKNOWN`](super::UNKNOWN), becomes a [`CompoundKind::Other`] of the pieces that `walk` went through.
    #[inline]
    pub(crate) fn spanned(&mut self, at: impl Spanned, walk: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let outer = self.details.as_mut().map(|it| (std::mem::replace(&mut it.current, at.span()), it.ended.len()));
        let first = self.tables.next_expr();
        let value = walk(self);
        match outer {
            Some((outer, ended)) => self.end_piece(value, first, outer, ended),
            None => value,
        }
    }

    /// The same where only `walk` finds out where the piece ends. It gives that offset after the value.
    pub(crate) fn spanned_from(&mut self, start: u32, walk: impl FnOnce(&mut Self) -> (ExprId, u32)) -> ExprId {
        let (first, open, mut end) = (self.tables.next_expr(), Span::new(start, start), start);
        let value = self.spanned(open, |b| {
            let value;
            (value, end) = walk(b);
            value
        });
        if let Some(recorder) = &mut self.details {
            let spans = recorder.details.expr_spans[first.index()..].iter_mut();
            spans.filter(|span| **span == open).for_each(|span| span.end = end.max(start));
        }
        value
    }

    fn end_piece(&mut self, mut value: ExprId, first: ExprId, outer: Span, ended: usize) -> ExprId {
        let parts = self.details.as_mut().map(|it| it.ended.split_off(ended)).unwrap_or_default();
        let is_spelled = self.value(value).is_some()
            || matches!(
                self.read(value),
                Expr::Name { .. }
                    | Expr::Member { .. }
                    | Expr::Path { .. }
                    | Expr::Call { .. }
                    | Expr::New { .. }
                    | Expr::Index { .. }
                    | Expr::Named { .. }
                    | Expr::Spread(_)
                    | Expr::Function(_)
                    | Expr::Module { .. }
                    | Expr::This(_)
                    | Expr::Super(_)
            );
        if value < first || !is_spelled {
            value = self.compound(CompoundKind::Other, &parts, value);
        }
        if let Some(recorder) = &mut self.details {
            recorder.current = outer;
            recorder.ended.push(value);
        }
        value
    }

    pub(crate) fn expr(&mut self, expr: Expr) -> ExprId {
        self.note_expr();
        self.tables.add_expr(expr)
    }

    pub(super) fn add_value(&mut self, value: Value, like: ExprId) -> ExprId {
        self.note_expr();
        self.tables.add_value(value, like)
    }

    #[inline]
    fn note_expr(&mut self) {
        if let Some(recorder) = &mut self.details {
            recorder.details.expr_spans.push(recorder.current);
        }
    }

    /// The last expression is that of the reference `name` at the offset `at`, and reaches from its base to that token.
    #[inline]
    pub(super) fn note_reference(&mut self, expr: Expr, name: &str, at: u32) {
        let Some(Recorder { details, .. }) = self.details.as_deref_mut() else { return };
        let token = self.source.token_for(name, at);
        let start = match expr {
            Expr::Name { .. } => Some(token.start),
            Expr::Member { base, .. } | Expr::Path { base, .. } => details.span(base).get().map(|base| base.start),
            _ => None,
        };
        if let (Some(start), Some(span)) = (start, details.expr_spans.last_mut()) {
            *span = Span::new(start.min(token.start), token.end);
        }
        details.ref_spans.push(token);
    }

    /// As [`Self::refer`], for a `token` that spells the name another way.
    pub(crate) fn refer_at(&mut self, role: Role, name: &'t str, token: impl Spanned, expr: Expr) -> ExprId {
        let id = self.refer(role, name, token.span().start, expr);
        if let Some(Recorder { details, .. }) = self.details.as_deref_mut().filter(|_| !name.is_empty()) {
            details
                .ref_spans
                .last_mut()
                .into_iter()
                .chain(details.expr_spans.last_mut())
                .for_each(|span| *span = token.span());
        }
        id
    }

    /// Records a name, if it is a slice of the source.
    #[inline]
    pub(crate) fn note_word(&mut self, name: &str, kind: WordKind) {
        if let Some(recorder) = &mut self.details {
            recorder.details.words.extend(self.source.span_of(name).map(|span| Word { span, kind }));
        }
    }

    /// Records a name that is bound under another spelling.
    pub(crate) fn note_token(&mut self, token: impl Spanned, kind: WordKind) {
        if let Some(recorder) = &mut self.details {
            recorder.details.words.extend(token.span().get().map(|span| Word { span, kind }));
        }
    }

    pub(super) fn written(&self, span: Span) -> Written {
        Written { span, hash: self.tokens.hash(span, "") }
    }

    /// Says how the type and the default of the parameter that was declared last are written. Either may be absent.
    pub(crate) fn param_written(&mut self, ty: impl Spanned, default: impl Spanned) {
        let Some(index) = self.last_param().filter(|_| self.is_detailed()) else { return };
        let [ty, default] = [ty.span(), default.span()].map(|span| span.get().map(|span| self.written(span)));
        let param = WrittenParam { scope: self.scope(), index, ty, default };
        self.details.iter_mut().for_each(|recorder| recorder.details.params.push(param.clone()));
    }

    pub(super) fn finish_details(&mut self) -> Option<Details> {
        let mut details = self.details.take()?.details;
        // As the references themselves will be.
        let mut spans: Vec<_> = self.tables.refs.iter().zip(details.ref_spans).collect();
        spans.sort_by_key(|(reference, _)| (reference.line, reference.column));
        details.ref_spans = spans.into_iter().map(|(_, span)| span).collect();
        details.params.sort_by_key(|param| (param.scope, param.index));
        details.words.sort_by_key(|word| word.span);
        details.words.dedup_by_key(|word| word.span);
        let mut names: Vec<Span> = details.contracts.iter().map(|contract| contract.name).collect();
        names.extend(&details.ref_spans);
        names.sort_unstable();
        details.words.retain(|word| names.binary_search(&word.span).is_err());
        details.comments = self.source.comments.iter().map(Spanned::span).collect();
        details.strings.clone_from(&self.tokens.strings);
        Some(details)
    }
}
