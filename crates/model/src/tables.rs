//! A file's facts while they are being written.

use crate::expr::Packed;
use crate::{
    Assignment, Binding, Decorator, Def, Expr, ExprId, Gap, List, Param, Ref, Scope, ScopeId, ScopeKind, Str, Value,
};

/// Growable tables that [`Tables::finish`] lays out as a [`FactsBuf`](crate::FactsBuf).
pub struct Tables {
    pub doc: Str,
    pub defs: Vec<Def>,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub refs: Vec<Ref>,
    pub gaps: Vec<Gap>,
    pub decorators: Vec<Decorator>,
    pub assignments: Vec<Assignment>,
    pub(crate) params: Vec<Param>,
    pub(crate) exprs: Vec<Packed>,
    pub(crate) lists: Vec<ExprId>,
    /// Where each string ends in `text`, after a zero.
    pub(crate) string_ends: Vec<u32>,
    pub(crate) text: String,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            doc: Str::NONE,
            defs: Vec::new(),
            scopes: vec![Scope::new(ScopeKind::Module, ScopeId::NONE)],
            bindings: Vec::new(),
            refs: Vec::new(),
            gaps: Vec::new(),
            decorators: Vec::new(),
            assignments: Vec::new(),
            params: Vec::new(),
            exprs: Vec::new(),
            lists: Vec::new(),
            string_ends: vec![0],
            text: String::new(),
        }
    }
}

impl Tables {
    /// With room for what so many tokens usually give.
    pub fn for_tokens(count: usize) -> Self {
        Self {
            bindings: Vec::with_capacity(count / 16),
            refs: Vec::with_capacity(count / 3),
            exprs: Vec::with_capacity(count * 2 / 3),
            lists: Vec::with_capacity(count / 4),
            text: String::with_capacity(count * 2),
            ..Self::default()
        }
    }

    /// Stores a string. The caller must give all bindings of one name the same id.
    pub fn add_str(&mut self, text: &str) -> Str {
        if text.is_empty() { Str::NONE } else { self.push_str(text) }
    }

    pub(crate) fn push_str(&mut self, text: &str) -> Str {
        self.text.push_str(text);
        self.string_ends.push(self.text.len() as u32);
        Str(self.string_ends.len() as u32 - 2)
    }

    pub fn str(&self, id: Str) -> &str {
        match self.string_ends.get(id.index()..) {
            Some(&[start, end, ..]) => &self.text[start as usize..end as usize],
            _ => "",
        }
    }

    pub fn add_expr(&mut self, expr: Expr) -> ExprId {
        self.add_packed(expr.into())
    }

    /// An expression that is written as `value`, and is like `like` in all else.
    pub fn add_value(&mut self, value: Value, like: ExprId) -> ExprId {
        self.add_packed(Packed::of_value(value, self.plain(like)))
    }

    pub(crate) fn add_packed(&mut self, packed: Packed) -> ExprId {
        self.exprs.push(packed);
        ExprId(self.exprs.len() as u32 - 1)
    }

    /// The id that the next expression gets.
    pub fn next_expr(&self) -> ExprId {
        ExprId(self.exprs.len() as u32)
    }

    /// See [`Facts::expr`](crate::Facts::expr).
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs.get(self.plain(id).index()).map_or(Expr::Unknown, |&packed| packed.into())
    }

    /// See [`Facts::plain`](crate::Facts::plain).
    pub fn plain(&self, id: ExprId) -> ExprId {
        self.exprs.get(id.index()).and_then(|packed| packed.like()).unwrap_or(id)
    }

    pub fn value(&self, id: ExprId) -> Option<Value> {
        self.exprs.get(id.index())?.value()
    }

    pub fn add_list(&mut self, items: &[ExprId]) -> List {
        List::append(&mut self.lists, items)
    }

    pub fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.range()]
    }

    pub fn add_params(&mut self, params: &[Param]) -> List {
        List::append(&mut self.params, params)
    }
}
