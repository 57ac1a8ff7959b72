//! What stands around an expression in a file that is read in detail.

use std::ops::Range;

use rutter_model::{CompoundKind, Expr, ExprId, Facts, RefId, Span, Value};

use super::Reading;

impl Reading {
    /// The expression that `id` is an operand or a part of.
    pub(crate) fn parent(&self, id: ExprId) -> Option<ExprId> {
        let find = || {
            let facts = self.facts();
            let mut parents = vec![ExprId::NONE; facts.expr_ids().count()];
            for outer in facts.expr_ids().rev() {
                for inner in operands(facts, outer).into_iter().filter_map(ExprId::get) {
                    parents[inner.index()] = outer;
                }
            }
            parents
        };
        self.parents.get_or_init(find).get(id.index())?.get()
    }

    /// The reference that an expression ends in. For a call it is that of its callee.
    pub(crate) fn reference_of(&self, id: ExprId) -> Option<RefId> {
        let find = || self.facts().refs().iter().map(|reference| reference.expr).zip((0..).map(RefId)).collect();
        self.references.get_or_init(find).get(&id).copied()
    }

    pub(crate) fn references_in(&self, span: Span) -> impl Iterator<Item = RefId> {
        let before = |offset| self.details.ref_spans.partition_point(|it| it.start < offset) as u32;
        (before(span.start)..before(span.end)).map(RefId)
    }

    pub(crate) fn line_at(&self, offset: u32) -> u32 {
        let find = || self.text.match_indices('\n').map(|(at, _)| at as u32).collect();
        self.line_ends.get_or_init(find).partition_point(|&end| end < offset) as u32 + 1
    }

    /// The text of `span`, less its comments and the spans `left_out`.
    pub(crate) fn code(&self, span: Span, left_out: &[Span]) -> String {
        let holes = self.details.comments[self.comments_in(span)].iter().chain(left_out);
        let mut holes: Vec<Span> = holes.copied().filter(|hole| span.contains(hole.start)).collect();
        holes.sort_unstable();
        let (mut code, mut at) = (String::new(), span.start);
        for hole in holes.into_iter().chain([Span::new(span.end, span.end)]) {
            code.push_str(Span::new(at, hole.start).of(&self.text));
            at = at.max(hole.end);
        }
        code
    }

    /// Each line without its comments, and without what a formatter may change.
    pub(crate) fn plain_lines(&self) -> Vec<String> {
        let (mut lines, mut comments) = (vec![String::new()], self.details.comments.iter().peekable());
        for (at, c) in self.text.char_indices() {
            while comments.next_if(|comment| comment.end as usize <= at).is_some() {}
            let is_code = !comments.peek().is_some_and(|comment| comment.contains(at as u32));
            match lines.last_mut() {
                _ if c == '\n' => lines.push(String::new()),
                Some(line) if is_code && !c.is_whitespace() && !matches!(c, ',' | ';' | '"' | '\'') => line.push(c),
                _ => {}
            }
        }
        lines
    }

    fn comments_in(&self, span: Span) -> Range<usize> {
        let before = |offset| self.details.comments.partition_point(|comment| comment.start < offset);
        before(span.start)..before(span.end)
    }

    /// The text up to the last token before an offset.
    fn text_before(&self, mut offset: u32) -> &str {
        loop {
            let text = Span::new(0, offset).of(&self.text).trim_end();
            match self.details.comments[self.comments_in(Span::new(0, text.len() as u32))].last() {
                Some(comment) if comment.end as usize >= text.len() => offset = comment.start,
                _ => return text,
            }
        }
    }

    /// The text from the first token after an offset.
    fn text_after(&self, mut offset: u32) -> &str {
        loop {
            let text = self.text.get(offset as usize..).unwrap_or_default().trim_start();
            let at = (self.text.len() - text.len()) as u32;
            match self.details.comments[self.comments_in(Span::new(at, at + 1))].first() {
                Some(comment) if comment.end > at => offset = comment.end,
                _ => return text,
            }
        }
    }

    /// `id` with the `await` that is applied to it, if any is.
    pub(crate) fn awaited(&self, id: ExprId) -> Option<ExprId> {
        let (outer, span) = (self.parent(id)?, self.details.span(id));
        (self.text_before(span.start).ends_with("await") || self.text_after(span.end).starts_with(".await"))
            .then_some(outer)
    }

    /// Whether a reference spells its name as a string or a symbol.
    pub(crate) fn is_quoted(&self, id: ExprId) -> bool {
        let Some(token) = self.reference_of(id).and_then(|it| self.details.ref_span(it).get()) else { return false };
        let before = Span::new(0, token.start).of(&self.text);
        token.of(&self.text).starts_with(['"', '\'', ':'])
            || before.ends_with(['"', '\''])
            || before.ends_with("(:")
            || before.ends_with(" :")
    }

    pub(crate) fn is_returned(&self, id: ExprId) -> bool {
        let find = || self.details.returns.iter().map(|&(_, value)| value).collect();
        self.returned.get_or_init(find).contains(&id)
    }

    /// Whether an expression is a whole statement, so that nothing gets its value.
    pub(crate) fn is_discarded(&self, id: ExprId, has_tail_values: bool) -> bool {
        let Some(span) = self.details.span(self.awaited(id).unwrap_or(id)).get() else { return false };
        let (before, after) = (self.text_before(span.start), self.text_after(span.end));
        let starts_line = before.is_empty() || self.line_at(before.len() as u32) < self.line_at(span.start);
        let ends_line =
            after.is_empty() || self.line_at((self.text.len() - after.len()) as u32) > self.line_at(span.end);
        let starts =
            before.ends_with([';', '{', '}']) || starts_line && !before.ends_with(|c| "([,=+-*/&|?<>.\\".contains(c));
        let ends = after.starts_with(';')
            || !has_tail_values
                && (ends_line || after.starts_with('}'))
                && !after.starts_with(|c| ".)],?:+-*/&|".contains(c));
        let is_operand = self.parent(id).is_some_and(|outer| {
            !matches!(self.facts().value(outer), Some(Value::Compound(CompoundKind::Other | CompoundKind::Cast, _)))
        });
        starts && ends && !is_operand && !self.is_returned(id)
    }
}

fn operands(facts: Facts<'_>, id: ExprId) -> Vec<ExprId> {
    match (facts.value(id), facts.expr(id)) {
        (Some(Value::Compound(_, parts)), _) => facts.list(parts).iter().collect(),
        (Some(Value::Literal(..)), _) => Vec::new(),
        (_, Expr::Call { callee: base, args } | Expr::New { ty: base, args } | Expr::Index { base, args }) => {
            facts.list(args).iter().chain([base]).collect()
        }
        (
            _,
            Expr::Member { base, .. } | Expr::Path { base, .. } | Expr::Named { value: base, .. } | Expr::Spread(base),
        ) => {
            vec![base]
        }
        _ => Vec::new(),
    }
}
