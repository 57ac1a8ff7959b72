//! Scopes and blocks, and the signatures that functions and types declare.

use std::ops::Range;

use rutter_model::{BindingFlags, DefId, Expr, ExprId, Param, ParamFlags, Role, Scope, ScopeId, ScopeKind, Str};

use super::{Builder, Exprs, Extent, Spanned, UNKNOWN};

/// The namespace that a prelude says it is in.
pub(crate) const PRELUDE: &str = "__prelude__";

/// A scope while the walk is in it.
pub(super) struct Frame {
    scope: ScopeId,
    pub(super) block: Range<u32>,
    /// The name of the type that an extension extends.
    pub(super) qualifier: Str,
    params: Vec<Param>,
    generics: Exprs,
    supers: Exprs,
    declared_result: Option<ExprId>,
    returned: Exprs,
}

impl Frame {
    pub(super) fn new(scope: ScopeId) -> Self {
        Self {
            scope,
            block: 0..u32::MAX,
            qualifier: Str::NONE,
            params: Vec::new(),
            generics: Exprs::new(),
            supers: Exprs::new(),
            declared_result: None,
            returned: Exprs::new(),
        }
    }
}

impl<'t> Builder<'t> {
    pub(crate) fn scope(&self) -> ScopeId {
        self.frame.scope
    }

    pub(crate) fn scope_kind(&self) -> ScopeKind {
        self.kind_of(self.scope())
    }

    pub(crate) fn in_function(&self) -> bool {
        self.scope_kind() == ScopeKind::Function
    }

    /// Whether the walk is in a scope of this kind, however deep.
    pub(crate) fn is_within(&self, kind: ScopeKind) -> bool {
        self.enclosing(self.scope()).any(|id| self.kind_of(id) == kind)
    }

    pub(super) fn kind_of(&self, scope: ScopeId) -> ScopeKind {
        self.tables.scopes[scope.index()].kind()
    }

    /// A scope, then each scope around it.
    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |id| self.tables.scopes[id.index()].parent.get())
    }

    /// The namespaces around the walk, innermost first.
    pub(crate) fn namespaces(&self) -> smallvec::IntoIter<[ScopeId; 4]> {
        let around = self.enclosing(self.scope()).filter(|&scope| self.kind_of(scope) == ScopeKind::Namespace);
        around.collect::<smallvec::SmallVec<_>>().into_iter()
    }

    /// Walks `body` in a new scope, which belongs to `def` unless that is [`DefId::NONE`].
    pub(crate) fn enter(&mut self, kind: ScopeKind, def: DefId, body: impl FnOnce(&mut Self)) -> ScopeId {
        let id = ScopeId(self.tables.scopes.len() as u32);
        let mut scope = Scope::new(kind, self.scope());
        scope.def = def;
        self.tables.scopes.push(scope);
        if let Some(def) = self.tables.defs.get_mut(def.index()) {
            def.scope = id;
        }
        let outer = std::mem::replace(&mut self.frame, Frame::new(id));
        self.inside(def, body);
        let frame = std::mem::replace(&mut self.frame, outer);

        let result = match frame.declared_result {
            Some(declared) => declared,
            None if frame.returned.is_empty() => UNKNOWN,
            None => self.union(&frame.returned),
        };
        let lists = (self.tables.add_params(&frame.params), self.list(&frame.generics), self.list(&frame.supers));
        let scope = &mut self.tables.scopes[id.index()];
        (scope.params, scope.generics, scope.supers) = lists;
        scope.result = result;
        id
    }

    /// Walks `body`, whose references and definitions belong to `def`.
    pub(crate) fn inside<T>(&mut self, def: DefId, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.within;
        self.within = def.get().unwrap_or(outer);
        let result = body(self);
        self.within = outer;
        result
    }

    /// Walks `body`, whose names are looked up from the scope around the current one.
    pub(crate) fn outside<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.frame.scope;
        self.frame.scope = self.tables.scopes[inner.index()].parent.get().unwrap_or(inner);
        let result = body(self);
        self.frame.scope = inner;
        result
    }

    /// The scope of a function, a closure or a function type. Gives it as a value.
    pub(crate) fn function(&mut self, def: DefId, body: impl FnOnce(&mut Self)) -> ExprId {
        let scope = self.enter(ScopeKind::Function, def, body);
        self.expr(Expr::Function(scope))
    }

    pub(crate) fn closure(&mut self, body: impl FnOnce(&mut Self)) -> ExprId {
        self.function(DefId::NONE, body)
    }

    /// The scope of a type or an object literal. Gives a value of it.
    pub(crate) fn class(&mut self, def: DefId, body: impl FnOnce(&mut Self)) -> ExprId {
        let scope = self.enter(ScopeKind::Type, def, body);
        self.expr(Expr::Record(scope))
    }

    /// Members added to the type called `name`. `body` says which type that is, through [`Self::extend`].
    pub(crate) fn extension(&mut self, name: &'t str, body: impl FnOnce(&mut Self)) {
        self.enter(ScopeKind::Extension, DefId::NONE, |b| {
            b.frame.qualifier = b.str(name);
            b.tables.scopes[b.frame.scope.index()].path = b.frame.qualifier;
            body(b);
        });
    }

    pub(crate) fn extend(&mut self, ty: ExprId) {
        self.tables.scopes[self.frame.scope.index()].subject = ty;
    }

    /// The namespace `name` within the current one. `name` may have dots; the global namespace has none.
    pub(crate) fn namespace(&mut self, def: DefId, name: &str, body: impl FnOnce(&mut Self)) {
        // A prelude's declarations are in no namespace, not even the global one.
        if name == PRELUDE {
            return body(self);
        }
        let outer = self.tables.str(self.tables.scopes[self.scope().index()].path);
        let path = if outer.is_empty() || name.is_empty() { [outer, name].concat() } else { [outer, name].join(".") };
        let path = self.string(&path);
        self.enter(ScopeKind::Namespace, def, |b| {
            b.tables.scopes[b.frame.scope.index()].path = path;
            body(b);
        });
    }

    /// The full path of the namespace that the walk is in.
    pub(crate) fn namespace_path(&self) -> String {
        let namespace = self.enclosing(self.scope()).find(|&id| self.kind_of(id) == ScopeKind::Namespace);
        namespace.map_or("", |id| self.tables.str(self.tables.scopes[id.index()].path)).to_owned()
    }

    /// Walks `body` as a block that covers `at`: what it binds holds there.
    pub(crate) fn block<T>(&mut self, at: impl Spanned, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.block, at.span().start..at.span().end);
        let result = body(self);
        self.frame.block = outer;
        result
    }

    /// The index of the parameter that was declared last.
    pub(super) fn last_param(&self) -> Option<usize> {
        self.frame.params.len().checked_sub(1)
    }

    /// Declares the next parameter without binding its name, and gives the value of one argument.
    pub(crate) fn unbound_param(&mut self, name: &'t str, ty: ExprId, flags: ParamFlags) -> ExprId {
        let (name, value) = (self.str(name), self.of(ty));
        let index = self.frame.params.len() as u32;
        self.frame.params.push(Param { name, value, flags, index });
        if value == UNKNOWN && self.in_function() {
            return self.expr(Expr::Parameter { closure: self.scope(), index });
        }
        value
    }

    /// Declares the next parameter, of the type `ty`, and binds its name.
    pub(crate) fn param(&mut self, name: &'t str, ty: ExprId, flags: ParamFlags) -> ExprId {
        let value = self.unbound_param(name, ty, flags);
        let declared = if self.is_unknown(ty) { BindingFlags::empty() } else { BindingFlags::DECLARED };
        self.bind(name, value, Extent::Block, BindingFlags::VALUE | declared);
        value
    }

    /// Declares the next type parameter. Named again, it only gains a bound.
    pub(crate) fn type_param(&mut self, name: &'t str, bound: ExprId) {
        let id = self.str(name);
        let same = |&generic: &ExprId| matches!(self.read(generic), Expr::Name { name, .. } if name == id);
        if !self.frame.generics.iter().any(same) {
            let generic = self.expr(Expr::Name { name: id, scope: self.scope(), at: 0 });
            self.frame.generics.push(generic);
        }
        self.bound(name, bound);
    }

    /// Says that the type parameter `name`, of this scope or one around it, is a `bound` here.
    pub(crate) fn bound(&mut self, name: &'t str, bound: ExprId) {
        self.bind(name, bound, Extent::Block, BindingFlags::TYPE | BindingFlags::TYPE_PARAMETER);
    }

    pub(crate) fn inherit(&mut self, ty: ExprId) {
        self.mark(ty, Role::Inherit);
        self.frame.supers.push(ty);
    }

    /// Declares the type that the current function returns.
    pub(crate) fn result_type(&mut self, ty: ExprId) {
        if !self.is_unknown(ty) {
            let value = self.of(ty);
            self.result(value);
        }
    }

    /// Declares a value like the one that the current function returns, whatever its body says.
    pub(crate) fn result(&mut self, value: ExprId) {
        self.frame.declared_result = Some(value);
    }

    /// Records one value that the current function returns.
    pub(crate) fn returns(&mut self, value: ExprId) -> ExprId {
        let scope = self.scope();
        if let Some(recorder) = &mut self.details {
            recorder.details.returns.push((scope, value));
        }
        match self.frame.declared_result {
            Some(declared) => self.expect(value, declared),
            None => self.frame.returned.push(value),
        }
        UNKNOWN
    }

    /// Replaces the inferred result by what `wrap` makes of it, as for an `async` function.
    pub(crate) fn wrap_result(&mut self, wrap: impl FnOnce(&mut Self, ExprId) -> ExprId) {
        let returned = std::mem::take(&mut self.frame.returned);
        let value = self.frame.declared_result.unwrap_or_else(|| self.union(&returned));
        self.frame.declared_result = Some(wrap(self, value));
    }

    /// A value like the one that the current function is declared to return.
    pub(crate) fn declared_result(&self) -> ExprId {
        self.frame.declared_result.unwrap_or(UNKNOWN)
    }

    pub(crate) fn has_declared_result(&self) -> bool {
        self.frame.declared_result.is_some()
    }
}
