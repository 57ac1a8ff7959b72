//! The values that a variable is given, as far as its own function and the file's constants show.

use rustc_hash::FxHashMap;
use rutter_model::{BindingFlags, Expr, ExprId, Facts, ScopeId, ScopeKind, Span, Str};

use super::code::Code;
use super::expression::Expression;
use super::settings::Target;

/// A name with the function that binds it, which is none for a field or a global.
type Variable = (Str, ScopeId);

type Values = Vec<(Span, ExprId)>;

#[derive(Default)]
pub(super) struct Variables {
    /// Each one's values, in the order in which they end.
    values: FxHashMap<Variable, Values>,
    /// Of the fields and globals, the values that are given outside any function.
    initial: FxHashMap<Str, Values>,
}

impl Variables {
    fn new(code: &Code<'_>) -> Self {
        let mut variables = Self::default();
        for setting in &code.settings {
            let Target::Variable(name, scope) = setting.target else { continue };
            let (owner, value) = (owner(code.facts, name, scope), (setting.value_span, setting.value));
            variables.values.entry((name, owner)).or_default().push(value);
            if owner == ScopeId::NONE && code.function_around(value.0.start as usize).is_none() {
                variables.initial.entry(name).or_default().push(value);
            }
        }
        for values in variables.values.values_mut().chain(variables.initial.values_mut()) {
            values.sort_by_key(|(span, _)| span.end);
            values.dedup();
        }
        variables
    }
}

/// The function whose variable `name` is, as seen from `scope`.
fn owner(facts: Facts<'_>, name: Str, scope: ScopeId) -> ScopeId {
    let rows = facts.bindings_named(name);
    let binds = |&scope: &ScopeId| {
        let own = rows.slice(rows.partition_point(|row| row.scope < scope)..).iter();
        own.take_while(|row| row.scope == scope)
            .any(|row| !row.flags.intersects(BindingFlags::NARROWED | BindingFlags::ALIAS))
    };
    let mut functions = facts.scope_chain(scope).filter(|&scope| facts.scope(scope).kind() == ScopeKind::Function);
    functions.find(binds).unwrap_or(ScopeId::NONE)
}

impl<'a> Expression<'a> {
    fn variable(self) -> Option<Variable> {
        let Expr::Name { name, scope, .. } = self.code.facts.expr(self.inner().id) else { return None };
        Some((name, owner(self.code.facts, name, scope)))
    }

    pub(crate) fn is_parameter(self) -> bool {
        let facts = self.code.facts;
        let Some((name, owner)) = self.variable().filter(|(_, owner)| *owner != ScopeId::NONE) else { return false };
        facts.params(facts.scope(owner)).iter().any(|param| param.name == name)
    }

    /// The values that a variable is given earlier in the same function; with none, those outside any.
    pub(crate) fn values(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        let code = self.code;
        self.earlier_values().unwrap_or_default().iter().map(move |&(_, value)| code.expression(value))
    }

    fn earlier_values(self) -> Option<&'a [(Span, ExprId)]> {
        let (variables, offset) = (self.code.variables.get_or_init(|| Variables::new(self.code)), self.bytes().start);
        let until = |values: &'a [(Span, ExprId)], end: usize| values.partition_point(|it| it.0.end as usize <= end);
        let variable @ (name, owner) = self.variable()?;
        let all = variables.values.get(&variable)?;
        if owner != ScopeId::NONE {
            return Some(&all[..until(all, offset)]);
        }
        let initial = variables.initial.get(&name).map_or(&[][..], Vec::as_slice);
        let Some(function) = self.code.function_around(offset) else { return Some(&initial[..until(initial, offset)]) };
        Some(&all[until(all, function.start)..until(all, offset)]).filter(|own| !own.is_empty()).or(Some(initial))
    }
}
