//! Uses that spell no name: the methods behind operators, indexing, loops and their like.
//!
//! Nearly all of these are on numbers, strings and lists, or on values of no known type. So one becomes a reference
//! only if the file gives its operand a type that may be the project's.

use rutter_model::{Binding, BindingFlags, DefId, Expr, ExprId, Facts, Name, Ref, Role, ScopeId, ScopeKind, Span, Str};

use super::{Builder, Exprs, UNKNOWN};

/// How many members, calls and elements an operand may lie from a written type, and from a name of another file.
const STEPS_FROM_TYPE: u8 = 3;
const STEPS_FROM_IMPORT: u8 = 1;
/// How many expressions are looked at for one operand.
const MOST_VISITS: u8 = 24;
/// How many of a name's bindings, the last first.
const MOST_BINDINGS: usize = 4;

pub(super) struct Implicit<'t> {
    receiver: ExprId,
    method: &'t str,
    args: Option<Exprs>,
    at: u32,
    within: DefId,
    is_invocation: bool,
}

impl<'t> Builder<'t> {
    /// Says that the syntax at the offset `at` calls `receiver.method(args)`. With no `args`, any will do.
    pub(crate) fn implicit_call(&mut self, receiver: ExprId, method: &'t str, args: Option<&[ExprId]>, at: u32) {
        if args.is_some() || !self.is_unknown(receiver) {
            let (args, within) = (args.map(Exprs::from_slice), self.within);
            self.implicit.push(Implicit { receiver, method, args, at, within, is_invocation: false });
        }
    }

    /// The same for a call whose `callee` may be no function, but an object that has `method`.
    pub(crate) fn implicit_invocation(&mut self, callee: ExprId, method: &'t str, args: Option<&[ExprId]>, at: u32) {
        let (args, within) = (args.map(Exprs::from_slice), self.within);
        self.implicit.push(Implicit { receiver: callee, method, args, at, within, is_invocation: true });
    }

    /// A use of `base.name` that no token spells, and that is always kept.
    pub(crate) fn implicit_member(&mut self, base: ExprId, name: &'t str, at: u32) {
        let name = self.str(name);
        let member = self.expr(Expr::Member { base, name });
        self.refer_implicitly(Role::Value, name, member, at, self.within);
    }

    /// As [`Self::implicit_call`], but always kept.
    pub(crate) fn implicit_use(&mut self, receiver: ExprId, method: &'t str, args: &[ExprId], at: u32) {
        let name = self.str(method);
        let callee = self.expr(Expr::Member { base: receiver, name });
        let call = self.applied(callee, args);
        self.refer_implicitly(Role::Call, name, call, at, self.within);
    }

    /// Only at the end of the walk are all the bindings known.
    pub(super) fn keep_implicit_calls(&mut self) {
        let mut calls = std::mem::take(&mut self.implicit);
        if calls.is_empty() {
            return;
        }
        let prelude = crate::language_named(self.language).and_then(|language| crate::prelude(language.family));
        let has_namespaces = self.tables.scopes.iter().any(|scope| scope.kind() == ScopeKind::Namespace);
        calls.retain(|call| {
            let is_invocation = call.is_invocation;
            let args = call.args.iter().flatten().filter(|_| !is_invocation);
            [&call.receiver]
                .into_iter()
                .chain(args)
                .any(|&operand| Guess { b: self, prelude, has_namespaces, is_invocation, visits: 0 }.value(operand, 0))
        });
        let mut any = None;
        for Implicit { receiver, method, args, at, within, .. } in calls {
            self.spanned(Span::new(at, at), |b| {
                let args = match args {
                    Some(args) => b.list(&args),
                    None => {
                        let spread = *any.get_or_insert_with(|| b.expr(Expr::Spread(UNKNOWN)));
                        b.list(&[spread])
                    }
                };
                let name = b.str(method);
                let callee = b.expr(Expr::Member { base: b.plain(receiver), name });
                let call = b.expr(Expr::Call { callee, args });
                b.refer_implicitly(Role::Call, name, call, at, within);
                call
            });
        }
    }

    fn refer_implicitly(&mut self, role: Role, name: Str, expr: ExprId, at: u32, within: DefId) {
        let mut reference = Ref::new(role, name, expr);
        (reference.line, reference.column) = self.source.position(at);
        reference.within = within;
        reference.set_implicit();
        self.tables.refs.push(reference);
        self.named.push(expr);
        self.details.iter_mut().for_each(|recorder| recorder.details.ref_spans.push(Span::new(at, at)));
    }
}

/// Whether the resolver may find an operand to be of one of the project's types.
struct Guess<'b, 't> {
    b: &'b Builder<'t>,
    prelude: Option<Facts<'static>>,
    /// A name that the file does not bind may then still be the project's.
    has_namespaces: bool,
    /// What a call names is nearly always a function, unless the file shows that it is a variable.
    is_invocation: bool,
    visits: u8,
}

impl<'b, 't> Guess<'b, 't> {
    /// The operand is what `steps` members, calls and elements lead to from `id`.
    fn value(&mut self, id: ExprId, steps: u8) -> bool {
        self.visits = self.visits.saturating_add(1);
        if steps > STEPS_FROM_TYPE || self.visits > MOST_VISITS {
            return false;
        }
        let b = self.b;
        match b.read(id) {
            Expr::This(_) | Expr::Record(_) => true,
            Expr::Of(ty) | Expr::New { ty, .. } => self.ty(ty, steps),
            Expr::Name { name, scope, .. } => match self.bindings(scope, name) {
                Some(mut rows) => rows.any(|row| self.binding(row, steps)),
                None if !b.tables.str(name).starts_with(char::is_alphabetic) => false,
                None => self.has_namespaces && !self.is_standard(name) && self.is_near_import(steps),
            },
            Expr::Member { base, name } if let Some(class) = self.class_of_this(base) => {
                self.bindings_in(class, name).is_some_and(|mut rows| rows.any(|row| self.binding(row, steps)))
            }
            Expr::Member { .. } | Expr::Path { .. } if self.is_invocation && steps == 0 => false,
            Expr::Path { base, .. } => self.ty(base, steps),
            Expr::Call { callee, .. } => match b.read(callee) {
                Expr::Name { name, .. } if b.tables.str(name).starts_with(char::is_uppercase) => self.ty(callee, steps),
                Expr::Member { base, .. } if self.class_of_this(base).is_none() => self.value(base, steps + 1),
                _ => self.value(callee, steps + 1),
            },
            Expr::Member { base, .. }
            | Expr::Index { base, .. }
            | Expr::Element(base)
            | Expr::Item { base, .. }
            | Expr::Unpack { base, .. }
            | Expr::Unwrap { base, .. } => self.value(base, steps + 1),
            Expr::Without { base, .. } | Expr::Apply { base, .. } | Expr::Named { value: base, .. } => {
                self.value(base, steps)
            }
            Expr::Parameter { closure, .. } => self.value(b.tables.scopes[closure.index()].subject, steps),
            Expr::Union(arms) => b.items(arms).iter().any(|&arm| self.value(arm, steps)),
            _ => false,
        }
    }

    fn ty(&mut self, id: ExprId, steps: u8) -> bool {
        self.visits = self.visits.saturating_add(1);
        let b = self.b;
        match b.read(id) {
            _ if self.visits > MOST_VISITS => false,
            Expr::This(_) => true,
            Expr::Name { name, scope, .. } => {
                let may_be_own = self.has_namespaces || self.bindings(scope, name).is_some();
                (may_be_own || b.tables.str(name).starts_with(char::is_uppercase)) && !self.is_standard(name)
            }
            Expr::Member { name, .. } | Expr::Path { name, .. } => !self.is_standard(name),
            Expr::Apply { base, args } | Expr::Index { base, args } => {
                self.ty(base, steps) || steps > 0 && b.items(args).iter().any(|&arg| self.ty(arg, steps - 1))
            }
            Expr::Union(each) | Expr::All(each) => b.items(each).iter().any(|&ty| self.ty(ty, steps)),
            Expr::Tuple(each) => steps > 0 && b.items(each).iter().any(|&ty| self.ty(ty, steps - 1)),
            Expr::Named { value, .. } => self.ty(value, steps),
            Expr::TypeOf(value) => self.value(value, steps),
            _ => false,
        }
    }

    fn binding(&mut self, row: Binding, steps: u8) -> bool {
        let tables = &self.b.tables;
        let own = tables.defs.get(row.def.index()).and_then(|def| Some((def, tables.scopes.get(def.scope.index())?)));
        match own {
            Some((def, scope)) if scope.kind() == ScopeKind::Function => {
                let called = if def.kind().is_callable() { steps.checked_sub(1) } else { Some(steps) };
                called.is_some_and(|steps| self.value(scope.result, steps))
            }
            Some((def, _)) if !def.kind().is_data() => steps > 0,
            _ if row.flags.contains(BindingFlags::ALIAS | BindingFlags::TYPE) => self.is_near_import(steps),
            _ => self.value(row.value, steps),
        }
    }

    fn is_near_import(&self, steps: u8) -> bool {
        (u8::from(self.is_invocation)..=STEPS_FROM_IMPORT).contains(&steps)
    }

    fn is_standard(&self, name: Str) -> bool {
        self.prelude.is_some_and(|prelude| {
            prelude.bindings_of(Name::new(self.b.tables.str(name))).iter().any(|row| row.scope == ScopeId::FILE)
        })
    }

    /// The scope of the type or extension whose own receiver `id` is.
    fn class_of_this(&self, id: ExprId) -> Option<ScopeId> {
        let value = match self.b.read(id) {
            Expr::Name { name, scope, .. } => self.bindings(scope, name)?.next()?.value,
            _ => id,
        };
        let Expr::This(scope) = self.b.read(value) else { return None };
        let class = self.b.enclosing(scope).find(|&outer| self.b.kind_of(outer) != ScopeKind::Function)?;
        // An extension does not show the fields of its type.
        (self.b.kind_of(class) == ScopeKind::Type).then_some(class)
    }

    fn bindings(&self, from: ScopeId, name: Str) -> Option<impl Iterator<Item = Binding> + use<'b, 't>> {
        self.b.enclosing(from).find_map(|scope| self.bindings_in(scope, name))
    }

    fn bindings_in(&self, scope: ScopeId, name: Str) -> Option<impl Iterator<Item = Binding> + use<'b, 't>> {
        let b = self.b;
        let rows = b.bound.get(&(scope, name))?.rows();
        Some(rows.rev().take(MOST_BINDINGS).map(move |row| b.tables.bindings[row]))
    }
}
