//! A file's expressions read upwards: for each, what takes its value.

use rutter_graph::Keepable;
use rutter_model::{CompoundKind, Expr, ExprId, Facts, RefId, Role, ScopeId, Str, Value};

#[derive(Clone, Copy)]
pub(super) enum Taker {
    Expr(ExprId),
    /// By its place among the file's bindings.
    Binding(u32),
    /// The function that returns it.
    Result(ScopeId),
    /// The target that it is assigned to.
    Target(ExprId),
}

pub(super) struct Surroundings {
    takers: Groups<Taker>,
    /// For each expression.
    references: Vec<RefId>,
    /// By name, each expression that spells it, with its scope.
    names: Groups<(ExprId, ScopeId)>,
    /// By closure, the expressions that stand for its parameters.
    parameters: Groups<ExprId>,
    /// For each closure and object, the expression that makes it.
    makers: Vec<ExprId>,
}

impl Surroundings {
    pub(super) fn of(facts: Facts<'_>) -> Self {
        let count = facts.expr_ids().size_hint().0;
        let (mut references, mut is_implicit) = (vec![RefId::NONE; count], vec![false; count]);
        for (id, reference) in (0..).zip(facts.refs()) {
            set(&mut references, reference.expr.index(), RefId(id));
            // An implicit call stands beside the expression that takes its operand, if the index has kept that.
            if reference.is_implicit() && reference.role() == Role::Call {
                set(&mut is_implicit, reference.expr.index(), true);
                if let Expr::Call { callee, .. } = facts.expr(reference.expr) {
                    set(&mut is_implicit, callee.index(), true);
                }
            }
        }

        let (mut takers, mut names, mut parameters) = (Vec::with_capacity(count * 3 / 2), Vec::new(), Vec::new());
        let mut makers = vec![ExprId::NONE; facts.scopes().len()];
        let mut add = |value: ExprId, taker| takers.push((value.0, taker));
        for id in facts.expr_ids() {
            let expr = facts.expr(id);
            if let Expr::Parameter { closure, .. } = expr {
                parameters.push((closure.0, id));
            }
            match (facts.value(id), expr) {
                _ if is_implicit[id.index()] => {}
                (Some(Value::Compound(kind, parts)), like) => {
                    facts.list(parts).iter().for_each(|part| add(part, Taker::Expr(id)));
                    if let (CompoundKind::Map, Expr::Record(scope)) = (kind, like) {
                        set(&mut makers, scope.index(), id);
                    }
                }
                (Some(Value::Literal(..)), _) => {}
                (None, Expr::Name { name, scope, .. }) => names.push((name.0, (id, scope))),
                (None, Expr::Function(scope) | Expr::Record(scope)) => set(&mut makers, scope.index(), id),
                (None, expr) => each_operand(facts, expr, |operand| add(operand, Taker::Expr(id))),
            }
        }
        (0..).zip(facts.bindings()).for_each(|(index, row)| add(row.value, Taker::Binding(index)));
        facts.assignments().iter().for_each(|row| add(row.value, Taker::Target(row.target)));
        (0..).zip(facts.scopes()).for_each(|(id, scope)| add(scope.result, Taker::Result(ScopeId(id))));
        let (takers, names, parameters) = (Groups::of(takers), Groups::of(names), Groups::of(parameters));
        Self { takers, references, names, parameters, makers }
    }

    /// None where the index has not kept what takes it, as it keeps no call that has no name and no use.
    pub(super) fn takers(&self, value: ExprId) -> &[Taker] {
        self.takers.get(value.index())
    }

    pub(super) fn reference(&self, expr: ExprId) -> Option<RefId> {
        self.references.get(expr.index())?.get()
    }

    pub(super) fn maker(&self, scope: ScopeId) -> Option<ExprId> {
        self.makers.get(scope.index())?.get()
    }

    pub(super) fn parameters(&self, closure: ScopeId) -> &[ExprId] {
        self.parameters.get(closure.index())
    }

    /// The expressions that spell `name` within `scope`, where no nearer scope binds it.
    pub(super) fn uses_of_local(&self, facts: Facts<'_>, name: Str, scope: ScopeId) -> Vec<ExprId> {
        // A parent comes before its children.
        let is_within = |from| facts.scope_chain(from).find(|&outer| outer <= scope) == Some(scope);
        let is_meant = |from| from >= scope && is_within(from) && binder(facts, name, from) == Some(scope);
        self.names.get(name.index()).iter().filter(|(_, from)| is_meant(*from)).map(|&(id, _)| id).collect()
    }
}

impl Keepable for Surroundings {
    fn bytes(&self) -> usize {
        let groups = self.takers.bytes() + self.names.bytes() + self.parameters.bytes();
        groups + size_of_val(&*self.references) + size_of_val(&*self.makers)
    }
}

/// The nearest scope that binds `name`, from `scope` outwards.
pub(super) fn binder(facts: Facts<'_>, name: Str, scope: ScopeId) -> Option<ScopeId> {
    let rows = facts.bindings_named(name);
    let binds = |&outer: &ScopeId| {
        rows.get(rows.partition_point(|row| row.scope < outer)).is_some_and(|row| row.scope == outer)
    };
    facts.scope_chain(scope).find(binds)
}

fn each_operand(facts: Facts<'_>, expr: Expr, mut visit: impl FnMut(ExprId)) {
    match expr {
        Expr::Call { callee, args } | Expr::New { ty: callee, args } => {
            facts.list(args).iter().chain([callee]).for_each(visit);
        }
        Expr::Union(items) | Expr::Tuple(items) => facts.list(items).iter().for_each(visit),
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
        | Expr::Spread(base) => visit(base),
        _ => {}
    }
}

/// The id that stands for none has no slot.
fn set<T>(slots: &mut [T], index: usize, value: T) {
    if let Some(slot) = slots.get_mut(index) {
        *slot = value;
    }
}

/// Values grouped by a dense id, each group in the order in which it was given.
struct Groups<T> {
    /// Where each group starts, and the last ends.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy> Groups<T> {
    fn of(mut pairs: Vec<(u32, T)>) -> Self {
        pairs.retain(|&(id, _)| id != u32::MAX);
        let mut starts = vec![0; pairs.iter().map(|&(id, _)| id as usize + 2).max().unwrap_or(0)];
        pairs.iter().for_each(|&(id, _)| starts[id as usize] += 1);
        let mut end = 0;
        for slot in &mut starts {
            end += *slot;
            *slot = end;
        }
        let mut values: Vec<T> = pairs.iter().map(|&(_, value)| value).collect();
        for &(id, value) in pairs.iter().rev() {
            starts[id as usize] -= 1;
            values[starts[id as usize] as usize] = value;
        }
        Self { starts, values }
    }

    fn get(&self, id: usize) -> &[T] {
        match self.starts.get(id..) {
            Some(&[start, end, ..]) => &self.values[start as usize..end as usize],
            _ => &[],
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.values)
    }
}
