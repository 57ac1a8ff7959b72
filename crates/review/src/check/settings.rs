//! The places where something that has a name is given a value.

use std::ops::Range;

use rutter_model::{
    Binding, BindingFlags, CompoundKind, Details, Expr, ExprId, Facts, Kind, Param, ScopeId, Span, Str, Value,
};

use super::code::Code;

/// How far before its value the name of a setting is sought.
const LONGEST_TARGET: usize = 200;

/// An assignment, a declaration with a value, a named argument, or an entry of a map.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    /// Without a leading `$`.
    pub(crate) name: &'a str,
    pub(crate) target: Target,
    pub(crate) value: ExprId,
    pub(super) value_span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// As it is bound, and a scope that sees it.
    Variable(Str, ScopeId),
    /// A member, or an element whose key is a string.
    Member(ExprId),
    Argument,
    Entry,
}

/// In the order in which their values start.
pub(super) fn find<'a>(facts: Facts<'a>, details: &Details) -> Vec<Setting<'a>> {
    let setting = |name: &'a str, target, value| Setting {
        name: name.trim_start_matches('$'),
        target,
        value,
        value_span: details.span(value),
    };
    let mut settings = Vec::new();
    for row in facts.assignments() {
        let id = facts.parts(row.target, CompoundKind::Cast).and_then(|parts| parts.only()).unwrap_or(row.target);
        let (name, target) = match facts.expr(id) {
            Expr::Name { name, scope, .. } => (Some(facts.str(name)), Target::Variable(name, scope)),
            Expr::Member { name, .. } | Expr::Path { name, .. } => (Some(facts.str(name)), Target::Member(id)),
            Expr::Index { args, .. } => (facts.list(args).only().and_then(|key| facts.string(key)), Target::Member(id)),
            _ => continue,
        };
        settings.extend(name.map(|name| setting(name, target, row.value)));
    }
    // An assignment often binds its name as well, to a value that holds its own.
    let mut assigned: Vec<(u32, &str)> = settings.iter().map(|it| (it.value_span.end, it.name)).collect();
    assigned.sort_unstable();
    for row in facts.bindings() {
        let Some(value) = first_value(facts, details, row) else { continue };
        let declared = setting(facts.str(row.name), Target::Variable(row.name, row.scope), value);
        if assigned.binary_search(&(declared.value_span.end, declared.name)).is_err() {
            settings.push(declared);
        }
    }
    for id in facts.expr_ids() {
        match (facts.value(id), facts.expr(id)) {
            (Some(Value::Compound(CompoundKind::Entry, parts)), _) if parts.len == 2 => {
                let parts = facts.list(parts);
                settings.extend(key_name(facts, parts.at(0)).map(|name| setting(name, Target::Entry, parts.at(1))));
            }
            (None, Expr::Named { name, value }) if facts.str(name) != Param::TRAILING => {
                settings.push(setting(facts.str(name), Target::Argument, value));
            }
            _ => {}
        }
    }
    settings.retain(|setting| setting.value_span.get().is_some());
    settings.sort_by_key(|setting| setting.value_span.start);
    settings
}

/// The value that a declaration is written with. A parameter, an import and a loop's variable have none.
fn first_value(facts: Facts<'_>, details: &Details, row: Binding) -> Option<ExprId> {
    let is_variant = facts.defs().get(row.def.index()).is_some_and(|def| def.kind() == Kind::Variant);
    if is_variant || row.flags.intersects(BindingFlags::ALIAS | BindingFlags::NARROWED | BindingFlags::TYPE_PARAMETER) {
        return None;
    }
    // Under its declared type, the value stands where the whole declaration does.
    let typed = facts.parts(row.value, CompoundKind::Cast).and_then(|parts| parts.only());
    let is_declared =
        |&value: &ExprId| details.span(value).start != details.span(row.value).start || facts.value(value).is_none();
    let value = typed.filter(is_declared).unwrap_or(row.value);
    let is_written = facts.value(value).is_some()
        || matches!(
            facts.expr(value),
            Expr::Name { .. }
                | Expr::Member { .. }
                | Expr::Path { .. }
                | Expr::Index { .. }
                | Expr::Call { .. }
                | Expr::New { .. }
                | Expr::Function(_)
        );
    is_written.then_some(value)
}

/// The name of an entry, if its key is a literal or a constant.
pub(super) fn key_name(facts: Facts<'_>, key: ExprId) -> Option<&str> {
    match (facts.value(key), facts.expr(key)) {
        (Some(Value::Literal(_, name)), _) => Some(facts.str(name)),
        (None, Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Path { name, .. }) => Some(facts.str(name)),
        _ => None,
    }
}

impl<'a> Code<'a> {
    /// From the name of a setting to the end of its value.
    pub(crate) fn setting_bytes(&self, name: &str, value: Range<usize>) -> Range<usize> {
        let near = self.text.ceil_char_boundary(value.start.saturating_sub(LONGEST_TARGET));
        let before = self.text.get(near..value.start).unwrap_or_default().to_ascii_lowercase();
        before.rfind(&name.to_ascii_lowercase()).map_or(value.start, |at| near + at)..value.end
    }

    /// The setting whose value is written just there.
    pub(crate) fn setting_of(&self, value: &Range<usize>) -> Option<Setting<'a>> {
        let first = self.settings.partition_point(|setting| (setting.value_span.start as usize) < value.start);
        let mut starting = self.settings[first..].iter().take_while(|it| it.value_span.start as usize == value.start);
        starting.find(|setting| setting.value_span.range() == *value).copied()
    }
}
