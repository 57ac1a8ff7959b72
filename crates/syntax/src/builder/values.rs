//! Values as they are written: literals and what is made of them, assignments and decorators.
//!
//! Each takes what the value is `like`, which is all that types are worked out from. The stored facts keep only the
//! values that a question about the whole project may need, and give that alone for the others.

use std::ops::Range;

use rutter_model::{Assignment, CompoundKind, Decorator, DefId, Expr, ExprId, LiteralKind, Value};

use super::{Builder, Spanned, UNKNOWN};

/// A longer string is prose or data, and no route, key or name.
const LONGEST_STORED_STRING: usize = 200;

/// A list or map of more literals than this, and nothing else, is data.
const MOST_STORED_LITERALS: usize = 24;

impl<'t> Builder<'t> {
    /// The expression that `id` is like. Compare this with [`UNKNOWN`], and never a value itself.
    pub(crate) fn plain(&self, id: ExprId) -> ExprId {
        self.tables.plain(id)
    }

    pub(crate) fn is_unknown(&self, id: ExprId) -> bool {
        self.plain(id) == UNKNOWN
    }

    pub(crate) fn value(&self, id: ExprId) -> Option<Value> {
        self.tables.value(id)
    }

    fn keeps_all(&self) -> bool {
        self.details.is_some() || self.is_in_decorator
    }

    /// A literal, by its `text` without quotes.
    pub(crate) fn scalar(&mut self, kind: LiteralKind, text: &'t str, like: ExprId) -> ExprId {
        if kind == LiteralKind::String {
            self.note_string(text);
        }
        let is_stored = !matches!(kind, LiteralKind::Number) && text.len() <= LONGEST_STORED_STRING;
        if !is_stored && !self.keeps_all() {
            return like;
        }
        let value = Value::Literal(kind, self.str(text));
        match self.details {
            Some(_) => self.add_value(value, like),
            None => *self.scalars.entry((value, like)).or_insert_with(|| self.tables.add_value(value, like)),
        }
    }

    /// A value that is made of `parts`.
    pub(crate) fn compound(&mut self, kind: CompoundKind, parts: &[ExprId], like: ExprId) -> ExprId {
        let is_written = |&part: &ExprId| self.value(part).is_some();
        let is_data = |&part: &ExprId| self.is_data(part);
        let is_stored = || match kind {
            CompoundKind::Other => false,
            CompoundKind::Joined | CompoundKind::Formatted | CompoundKind::Either | CompoundKind::Cast => {
                parts.iter().any(is_written)
            }
            CompoundKind::List | CompoundKind::Map => parts.len() <= MOST_STORED_LITERALS || !parts.iter().all(is_data),
            CompoundKind::Entry => true,
        };
        if !self.keeps_all() && !is_stored() {
            return self.plain(like);
        }
        let parts = self.list(parts);
        self.add_value(Value::Compound(kind, parts), like)
    }

    /// Whether it names nothing, as far as a look one level down tells.
    fn is_data(&self, id: ExprId) -> bool {
        let is_leaf = |&id: &ExprId| self.value(id).is_some() || matches!(self.read(id), Expr::Of(_) | Expr::Unknown);
        match self.value(id) {
            Some(Value::Compound(_, parts)) => self.items(parts).iter().all(is_leaf),
            _ => is_leaf(&id),
        }
    }

    /// One part of a [`CompoundKind::Map`].
    pub(crate) fn entry(&mut self, key: ExprId, value: ExprId) -> ExprId {
        self.compound(CompoundKind::Entry, &[key, value], UNKNOWN)
    }

    /// The arms of a conditional expression.
    pub(crate) fn either(&mut self, arms: &[ExprId]) -> ExprId {
        let like = self.union(arms);
        self.compound(CompoundKind::Either, arms, like)
    }

    /// `value` under another type, which `like` has.
    pub(crate) fn cast(&mut self, value: ExprId, like: ExprId) -> ExprId {
        if value == UNKNOWN { like } else { self.compound(CompoundKind::Cast, &[value], like) }
    }

    /// The same, where the stored facts must keep `value` too.
    pub(crate) fn stored_cast(&mut self, value: ExprId, like: ExprId) -> ExprId {
        let parts = self.list(&[value]);
        self.add_value(Value::Compound(CompoundKind::Cast, parts), like)
    }

    /// What an operator makes of its `operands`, which is none of them even where it is `like` one.
    pub(crate) fn operation(&mut self, operands: &[ExprId], like: ExprId) -> ExprId {
        self.compound(CompoundKind::Other, operands, like)
    }

    /// Pieces of text, one after the other.
    pub(crate) fn joined(&mut self, parts: &[ExprId], like: ExprId) -> ExprId {
        self.compound(CompoundKind::Joined, parts, like)
    }

    /// `base[args]`, where types are worked out from `like` and not from an [`Expr::Index`].
    pub(crate) fn subscript(&mut self, base: ExprId, args: &[ExprId], like: ExprId) -> ExprId {
        if self.details.is_none() {
            return self.plain(like);
        }
        let args = self.list(args);
        let index = self.expr(Expr::Index { base, args });
        self.cast(index, like)
    }

    /// A keyword or an operator that acts as a call, such as `echo`, `debugger` or `` ` ``. Its callee is an
    /// [`Expr::Builtin`]. It makes no reference, and is like `like`.
    pub(crate) fn keyword_call(&mut self, keyword: &'t str, args: &[ExprId], like: ExprId) -> ExprId {
        if self.details.is_none() {
            return like;
        }
        let callee = self.builtin(keyword, &[]);
        let call = self.applied(callee, args);
        self.cast(call, like)
    }

    /// `callee(args)`, which leaves the role of a reference in `callee` as it is: an annotation's type stays a type.
    pub(crate) fn applied(&mut self, callee: ExprId, args: &[ExprId]) -> ExprId {
        let args = self.list(args);
        self.expr(Expr::Call { callee, args })
    }

    /// `target = value`, or `target += value` and its like. It binds no name: it only says what is written where.
    pub(crate) fn assign(&mut self, target: ExprId, value: ExprId) {
        if let Some(reference) = self.reference_to(target) {
            reference.set_write();
        }
        let is_field = matches!(self.read(target), Expr::Member { .. } | Expr::Path { .. } | Expr::Index { .. });
        let says_much = self.value(value).is_some() || !matches!(self.read(value), Expr::Unknown | Expr::Of(_));
        if self.details.is_some() || is_field && says_much {
            self.tables.assignments.push(Assignment { target, value, within: self.within });
        }
    }

    /// Stores a literal of the type `ty`, which a framework reads, wherever it goes.
    pub(crate) fn keep_literal(&mut self, ty: ExprId, value: ExprId) {
        self.tables.assignments.push(Assignment { target: ty, value, within: self.within });
    }

    /// `variable += items` outside any function, which is stored too: it may add to a list that a framework reads.
    pub(crate) fn extend_variable(&mut self, variable: ExprId, items: ExprId) {
        self.assign(variable, items);
        if self.details.is_none() && matches!(self.read(variable), Expr::Name { .. }) && !self.in_function() {
            self.tables.assignments.push(Assignment { target: variable, value: items, within: self.within });
        }
    }

    /// [`Self::assign`] for a variable that is bound as `name` and spelled at `at`, where that is no reference.
    pub(crate) fn assign_variable(&mut self, name: &'t str, at: impl Spanned, value: ExprId) {
        if self.details.is_some() {
            let target = self.spanned(at.span(), |b| b.implied_name(name, at.span().start));
            self.assign(target, value);
        }
    }

    /// `target++` and its like.
    pub(crate) fn update(&mut self, target: ExprId) -> ExprId {
        let value = self.operation(&[target], UNKNOWN);
        self.assign(target, value);
        self.operation(&[target], target)
    }

    /// Ties the decorator at `at` to a definition. `read` walks it, and gives its name or a call of that.
    pub(crate) fn decorate(&mut self, def: DefId, at: impl Spanned, read: impl FnOnce(&mut Self) -> ExprId) {
        self.add_decorator(def, Decorator::ON_DEF, at, read);
    }

    /// The same for the parameter that was declared last.
    pub(crate) fn decorate_param(&mut self, at: impl Spanned, read: impl FnOnce(&mut Self) -> ExprId) {
        let def = self.tables.scopes[self.scope().index()].def;
        self.add_decorator(def, self.last_param().unwrap_or(0) as u32, at, read);
    }

    /// Whether a definition around the walk has a decorator that is just this name.
    pub(crate) fn is_within_decorated(&self, name: &str) -> bool {
        let is_named = |row: &Decorator| matches!(self.read(row.expr), Expr::Name { name: own, .. } if self.tables.str(own) == name);
        let mut around = std::iter::successors(self.within.get(), |def| self.tables.defs[def.index()].parent.get());
        around.any(|def| {
            let rows = &self.tables.decorators[self.tables.decorators.partition_point(|row| row.def < def)..];
            rows.iter().take_while(|row| row.def == def).any(is_named)
        })
    }

    pub(crate) fn decorator_count(&self) -> usize {
        self.tables.decorators.len()
    }

    /// Ties the decorators in `rows` to a further definition that the same declaration makes.
    pub(crate) fn share_decorators(&mut self, rows: Range<usize>, def: DefId) {
        for row in rows.filter(|_| def != DefId::NONE) {
            self.tables.decorators.push(Decorator { def, param: Decorator::ON_DEF, ..self.tables.decorators[row] });
        }
    }

    fn add_decorator(&mut self, def: DefId, param: u32, at: impl Spanned, read: impl FnOnce(&mut Self) -> ExprId) {
        let was_inside = std::mem::replace(&mut self.is_in_decorator, true);
        let expr = self.spanned(at.span(), read);
        self.is_in_decorator = was_inside;
        if let Some(recorder) = &mut self.details {
            recorder.parts.decorators.push(at.span());
        }
        if def != DefId::NONE {
            let line = self.source.position(at.span().start).0;
            self.tables.decorators.push(Decorator { def, param, expr, line });
        }
    }
}
