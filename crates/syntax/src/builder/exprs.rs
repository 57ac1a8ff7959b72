//! Expressions, and the references that their names make.

use rutter_model::{Expr, ExprId, List, ParamFlags, Ref, Role, ScopeKind, WordKind};

use super::{Builder, Exprs, Spanned, UNKNOWN};

impl<'t> Builder<'t> {
    pub(crate) fn read(&self, id: ExprId) -> Expr {
        self.tables.expr(id)
    }

    pub(crate) fn list(&mut self, items: &[ExprId]) -> List {
        self.tables.add_list(items)
    }

    pub(crate) fn items(&self, list: List) -> &[ExprId] {
        self.tables.list(list)
    }

    /// Builds on `base`, unless nothing is known of it.
    fn derive(&mut self, base: ExprId, expr: Expr) -> ExprId {
        if self.is_unknown(base) { UNKNOWN } else { self.expr(expr) }
    }

    /// Records that the token `name` at offset `at` means the expression `expr`.
    pub(crate) fn refer(&mut self, role: Role, name: &'t str, at: u32, expr: Expr) -> ExprId {
        let id = self.expr(expr);
        if !name.is_empty() {
            let mut reference = Ref::new(role, self.str(name), id);
            (reference.line, reference.column) = self.source.position(at);
            reference.within = self.within;
            self.tables.refs.push(reference);
            self.named.push(id);
            self.note_reference(expr, name, at);
        }
        id
    }

    /// The text of a token, and its offset.
    pub(super) fn token(&self, token: impl Spanned) -> (&'t str, u32) {
        (self.source(token.span()), token.span().start)
    }

    /// A name to look up from here.
    pub(crate) fn lookup(&mut self, name: &'t str, at: u32) -> Expr {
        Expr::Name { name: self.str(name), scope: self.scope(), at }
    }

    /// What `name` means just outside the current scope.
    pub(crate) fn outer_lookup(&mut self, name: &'t str) -> ExprId {
        let (name, scope) = (self.str(name), self.tables.scopes[self.scope().index()].parent);
        self.expr(Expr::Name { name, scope, at: u32::MAX - 1 })
    }

    /// A use of a name as a value.
    pub(crate) fn name(&mut self, name: impl Spanned) -> ExprId {
        let (name, at) = self.token(name);
        let expr = self.lookup(name, at);
        self.refer(Role::Value, name, at, expr)
    }

    /// A use of a name as a type.
    pub(crate) fn type_name(&mut self, name: impl Spanned) -> ExprId {
        let (name, at) = self.token(name);
        let expr = self.lookup(name, at);
        self.refer(Role::Type, name, at, expr)
    }

    /// A use of `base.name`.
    pub(crate) fn member(&mut self, base: ExprId, name: impl Spanned) -> ExprId {
        let (name, at) = self.token(name);
        let expr = Expr::Member { base, name: self.str(name) };
        self.refer(Role::Value, name, at, expr)
    }

    /// A use of `base::name`.
    pub(crate) fn path(&mut self, base: ExprId, name: impl Spanned) -> ExprId {
        let (name, at) = self.token(name);
        self.mark(base, Role::Type);
        let expr = Expr::Path { base, name: self.str(name) };
        self.refer(Role::Value, name, at, expr)
    }

    /// An import of the module that `specifier` spells.
    pub(crate) fn module(&mut self, specifier: &'t str, at: u32) -> ExprId {
        let expr = Expr::Module { specifier: self.str(specifier), scope: self.scope() };
        self.refer(Role::Import, specifier, at, expr)
    }

    /// `base.name` where the source does not spell it, so with no reference.
    pub(crate) fn implied_member(&mut self, base: ExprId, name: &'t str) -> ExprId {
        let name = self.str(name);
        self.derive(base, Expr::Member { base, name })
    }

    /// `base.method(args)` where the source does not spell it: an operator, or a protocol of the language.
    pub(crate) fn implied_call(&mut self, base: ExprId, method: &'t str, args: &[ExprId]) -> ExprId {
        match self.implied_member(base, method) {
            UNKNOWN => UNKNOWN,
            callee => self.call(callee, args),
        }
    }

    pub(super) fn reference_to(&mut self, mut id: ExprId) -> Option<&mut Ref> {
        while let Expr::Apply { base, .. } = self.read(id) {
            id = base;
        }
        let index = self.named.binary_search(&self.plain(id)).ok()?;
        self.tables.refs.get_mut(index).filter(|reference| reference.role() != Role::Call)
    }

    /// Changes the role of the reference that ends the expression `id`.
    pub(crate) fn mark(&mut self, id: ExprId, role: Role) -> ExprId {
        if let Some(reference) = self.reference_to(id) {
            reference.set_role(role);
        }
        id
    }

    /// Makes the reference that ends `id` mean the function that `call` would run, without calling it.
    pub(crate) fn name_callee(&mut self, id: ExprId, call: ExprId) {
        if let Some(reference) = self.reference_to(id) {
            reference.expr = call;
        }
    }

    pub(crate) fn call(&mut self, callee: ExprId, args: &[ExprId]) -> ExprId {
        let expr = Expr::Call { callee, args: self.list(args) };
        self.invoke(callee, args, expr)
    }

    /// A use of a macro, which says nothing of the closures among its arguments.
    pub(crate) fn call_macro(&mut self, callee: ExprId, args: &[ExprId]) -> ExprId {
        let expr = Expr::Call { callee, args: self.list(args) };
        self.invoke(callee, &[], expr)
    }

    /// `new ty(args)`
    pub(crate) fn construct(&mut self, ty: ExprId, args: &[ExprId]) -> ExprId {
        let expr = Expr::New { ty, args: self.list(args) };
        self.invoke(ty, args, expr)
    }

    fn invoke(&mut self, callee: ExprId, args: &[ExprId], expr: Expr) -> ExprId {
        let call = self.expr(expr);
        if let Some(reference) = self.reference_to(callee) {
            reference.set_role(Role::Call);
            reference.expr = call;
        }
        for &arg in args {
            self.expect(arg, call);
        }
        call
    }

    /// If `value` is a closure, says where it goes: into a call, or a place like the value `context`.
    pub(crate) fn expect(&mut self, value: ExprId, context: ExprId) {
        match self.read(value) {
            Expr::Function(scope) => self.tables.scopes[scope.index()].subject = context,
            Expr::Named { value, .. } => self.expect(value, context),
            Expr::Union(arms) => {
                Exprs::from(self.tables.list(arms)).into_iter().for_each(|arm| self.expect(arm, context))
            }
            _ => {}
        }
    }

    pub(crate) fn named_argument(&mut self, name: &'t str, value: ExprId) -> ExprId {
        self.note_word(name, WordKind::Argument(self.tables.next_expr()));
        let name = self.str(name);
        self.expr(Expr::Named { name, value })
    }

    /// A value of the type `ty`.
    pub(crate) fn of(&mut self, ty: ExprId) -> ExprId {
        self.derive(ty, Expr::Of(self.plain(ty)))
    }

    pub(crate) fn type_of(&mut self, value: ExprId) -> ExprId {
        self.derive(value, Expr::TypeOf(self.plain(value)))
    }

    /// `base<args>`
    pub(crate) fn apply(&mut self, base: ExprId, args: &[ExprId]) -> ExprId {
        if args.is_empty() {
            return base;
        }
        let args = self.list(args);
        self.derive(base, Expr::Apply { base, args })
    }

    /// `base[args]`
    pub(crate) fn index(&mut self, base: ExprId, args: &[ExprId]) -> ExprId {
        let args = self.list(args);
        self.derive(base, Expr::Index { base, args })
    }

    /// The namespace with this full dotted path.
    pub(crate) fn namespace_at(&mut self, path: &'t str) -> ExprId {
        let path = self.str(path);
        self.expr(Expr::Namespace(path))
    }

    /// What `name` means at the offset `at`, where the source does not spell it, so with no reference.
    pub(crate) fn implied_name(&mut self, name: &'t str, at: u32) -> ExprId {
        let name = self.lookup(name, at);
        self.expr(name)
    }

    /// A use of the variable that is bound as `name`, in a language whose variables are never symbols.
    pub(crate) fn local_use(&mut self, name: &'t str, token: impl Spanned) -> ExprId {
        let id = self.implied_name(name, token.span().start);
        self.note_token(token, WordKind::Local(id));
        id
    }

    /// A construction that `token` stands for without naming the type: `super(args)`, `new(args)`.
    pub(crate) fn implied_construct(&mut self, token: impl Spanned, ty: ExprId, args: &[ExprId]) -> ExprId {
        let (token, at) = self.token(token);
        let expr = Expr::New { ty, args: self.list(args) };
        let call = self.refer(Role::Call, token, at, expr);
        args.iter().for_each(|&arg| self.expect(arg, call));
        call
    }

    /// A function that `token` names without calling it, as a closure that passes its arguments on.
    pub(crate) fn forwarder(&mut self, token: impl Spanned, call: impl FnOnce(List) -> Expr) -> ExprId {
        let (token, at) = self.token(token);
        let any = self.expr(Expr::Spread(UNKNOWN));
        let call = call(self.list(&[any]));
        let result = self.refer(Role::Value, token, at, call);
        self.closure(|b| {
            b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC);
            b.result(result);
        })
    }

    /// The prelude's type `name<args>`.
    pub(crate) fn builtin(&mut self, name: &'t str, args: &[ExprId]) -> ExprId {
        let name = self.str(name);
        let base = self.expr(Expr::Builtin(name));
        self.apply(base, args)
    }

    /// A value of the prelude's type `name`.
    pub(crate) fn literal(&mut self, name: &'static str) -> ExprId {
        self.once(name, |b| {
            let ty = b.builtin(name, &[]);
            b.of(ty)
        })
    }

    /// What `make` gives, which is the same throughout the file and is made once for each `key`.
    pub(crate) fn once(&mut self, key: &'static str, make: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        if let Some(&id) = self.literals.get(key) {
            return id;
        }
        let value = make(self);
        self.literals.insert(key, value);
        value
    }

    /// A value of the prelude's container `name`, with one sample value for each type argument.
    pub(crate) fn container(&mut self, name: &'static str, samples: &[ExprId]) -> ExprId {
        if samples.iter().all(|&sample| self.is_unknown(sample)) {
            return self.literal(name);
        }
        let args: Exprs = samples.iter().map(|&sample| self.type_of(sample)).collect();
        let ty = self.builtin(name, &args);
        self.of(ty)
    }

    /// Null, and its type: nothing that has members.
    pub(crate) fn null(&mut self) -> ExprId {
        if self.null == UNKNOWN {
            self.null = self.expr(Expr::Union(List::default()));
        }
        self.null
    }

    pub(crate) fn union(&mut self, items: &[ExprId]) -> ExprId {
        // No reader gains from more alternatives, and data tables have thousands.
        const MOST: usize = 16;
        match items {
            [only] => *only,
            [first, rest @ ..] if rest.iter().all(|&item| self.plain(item) == self.plain(*first)) => self.plain(*first),
            _ if items.len() > MOST => UNKNOWN,
            _ => {
                let items: Exprs = items.iter().map(|&item| self.plain(item)).collect();
                let items = self.list(&items);
                self.expr(Expr::Union(items))
            }
        }
    }

    /// A type that is all of these at once.
    pub(crate) fn all(&mut self, items: &[ExprId]) -> ExprId {
        match items {
            [] => UNKNOWN,
            [only] => *only,
            _ => {
                let items = self.list(items);
                self.expr(Expr::All(items))
            }
        }
    }

    pub(crate) fn tuple(&mut self, items: &[ExprId]) -> ExprId {
        let items = self.list(items);
        self.expr(Expr::Tuple(items))
    }

    pub(crate) fn element(&mut self, base: ExprId) -> ExprId {
        self.derive(base, Expr::Element(base))
    }

    pub(crate) fn item(&mut self, base: ExprId, index: usize) -> ExprId {
        self.derive(base, Expr::Item { base, index: index as u32 })
    }

    /// `base.method()` if there is such a method, else `base`.
    pub(crate) fn unwrap(&mut self, base: ExprId, method: &'t str) -> ExprId {
        let method = self.str(method);
        self.derive(base, Expr::Unwrap { base, method })
    }

    /// The receiver of the enclosing method, or as a type, `Self`.
    pub(crate) fn this(&mut self) -> ExprId {
        self.expr(Expr::This(self.scope()))
    }

    pub(crate) fn this_super(&mut self) -> ExprId {
        self.expr(Expr::Super(self.scope()))
    }

    /// Whether the walk is directly inside a type or an extension of one.
    pub(crate) fn in_type(&self) -> bool {
        matches!(self.scope_kind(), ScopeKind::Type | ScopeKind::Extension)
    }
}
