//! A file's expressions read upwards: for each, what takes its value.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{Binding, CompoundKind, Expr, ExprId, Facts, RefId, Role, ScopeId, Str, Value};

#[derive(Clone, Copy)]
pub(super) enum Taker {
    Expr(ExprId),
    Binding(Binding),
    /// The function that returns it.
    Result(ScopeId),
    /// The target that it is assigned to.
    Target(ExprId),
}

#[derive(Default)]
pub(super) struct Surroundings {
    takers: FxHashMap<ExprId, Vec<Taker>>,
    references: FxHashMap<ExprId, RefId>,
    names: FxHashMap<Str, Vec<ExprId>>,
    /// The expression that makes each closure and object.
    makers: FxHashMap<ScopeId, ExprId>,
}

impl Surroundings {
    pub(super) fn of(facts: Facts<'_>) -> Self {
        let mut found = Self::default();
        // An implicit call stands beside the expression that takes its operand, if the index has kept that.
        let implicit = facts.refs().iter().filter(|it| it.is_implicit() && it.role() == Role::Call);
        let with_callee = |call| [call, if let Expr::Call { callee, .. } = facts.expr(call) { callee } else { call }];
        let implicit: FxHashSet<ExprId> = implicit.flat_map(|it| with_callee(it.expr)).collect();
        for id in facts.expr_ids().filter(|id| !implicit.contains(id)) {
            match (facts.value(id), facts.expr(id)) {
                (Some(Value::Compound(kind, parts)), like) => {
                    facts.list(parts).iter().for_each(|part| found.add(part, Taker::Expr(id)));
                    if let (CompoundKind::Map, Expr::Record(scope)) = (kind, like) {
                        found.makers.insert(scope, id);
                    }
                }
                (Some(Value::Literal(..)), _) => {}
                (None, expr) => found.add_operands(facts, id, expr),
            }
        }
        facts.bindings().iter().for_each(|row| found.add(row.value, Taker::Binding(row)));
        facts.assignments().iter().for_each(|row| found.add(row.value, Taker::Target(row.target)));
        (0..).zip(facts.scopes()).for_each(|(id, scope)| found.add(scope.result, Taker::Result(ScopeId(id))));
        found.references.extend((0..).zip(facts.refs()).map(|(id, reference)| (reference.expr, RefId(id))));
        found
    }

    fn add_operands(&mut self, facts: Facts<'_>, id: ExprId, expr: Expr) {
        match expr {
            Expr::Name { name, .. } => self.names.entry(name).or_default().push(id),
            Expr::Function(scope) | Expr::Record(scope) => _ = self.makers.insert(scope, id),
            Expr::Call { callee, args } | Expr::New { ty: callee, args } => {
                facts.list(args).iter().chain([callee]).for_each(|operand| self.add(operand, Taker::Expr(id)));
            }
            Expr::Union(items) | Expr::Tuple(items) => {
                facts.list(items).iter().for_each(|item| self.add(item, Taker::Expr(id)));
            }
            Expr::Member { base, .. }
            | Expr::Apply { base, .. }
            | Expr::Index { base, .. }
            | Expr::Unwrap { base, .. }
            | Expr::TypeOf(base)
            | Expr::Element(base)
            | Expr::Item { base, .. }
            | Expr::Unpack { base, .. }
            | Expr::Without { base, .. }
            | Expr::Named { value: base, .. }
            | Expr::Spread(base) => self.add(base, Taker::Expr(id)),
            _ => {}
        }
    }

    fn add(&mut self, value: ExprId, taker: Taker) {
        if value != ExprId::NONE {
            self.takers.entry(value).or_default().push(taker);
        }
    }

    /// None where the index has not kept what takes it, as it keeps no call that has no name and no use.
    pub(super) fn takers(&self, value: ExprId) -> &[Taker] {
        self.takers.get(&value).map_or(&[], Vec::as_slice)
    }

    pub(super) fn reference(&self, expr: ExprId) -> Option<RefId> {
        self.references.get(&expr).copied()
    }

    pub(super) fn maker(&self, scope: ScopeId) -> Option<ExprId> {
        self.makers.get(&scope).copied()
    }

    /// The expressions that spell `name` within `scope`, where no nearer scope binds it.
    pub(super) fn uses_of_local(&self, facts: Facts<'_>, name: Str, scope: ScopeId) -> Vec<ExprId> {
        let binds = |outer: &ScopeId| facts.bindings_named(name).iter().any(|row| row.scope == *outer);
        let is_meant = |id: &ExprId| matches!(facts.expr(*id), Expr::Name { scope: from, .. } if facts.scope_chain(from).find(binds) == Some(scope));
        self.names.get(&name).into_iter().flatten().copied().filter(is_meant).collect()
    }
}
