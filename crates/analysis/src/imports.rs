//! What a file takes from other modules and offers to them.

use rutter_model::{Binding, BindingFlags, DefFlags, Expr, ExprId, Facts, ScopeKind};

/// One entry a module, in source order: `os`, `shop.cart (Cart, total as sum)`.
pub fn imports(facts: Facts<'_>) -> Vec<String> {
    let mut modules: Vec<(String, Vec<String>)> = Vec::new();
    for binding in aliases(facts) {
        let local = facts.str(binding.name);
        let (module, name) = match facts.expr(binding.value) {
            Expr::Member { base, name } | Expr::Path { base, name } if local != Binding::WILDCARD => {
                let name = facts.str(name);
                (spell(facts, base), Some(if name == local { name.to_owned() } else { format!("{name} as {local}") }))
            }
            // `export { a }` names something of this file.
            Expr::Name { .. } if binding.flags.contains(BindingFlags::EXPORT_ONLY) => continue,
            _ => (spell(facts, binding.value), None),
        };
        let (module, name) = if module.is_empty() { (name.unwrap_or_default(), None) } else { (module, name) };
        match modules.iter_mut().find(|(known, _)| *known == module) {
            Some((_, names)) => names.extend(name.filter(|name| !names.contains(name))),
            None if !module.is_empty() => modules.push((module, name.into_iter().collect())),
            None => {}
        }
    }
    let entry = |(module, names): (String, Vec<String>)| {
        if names.is_empty() { module } else { format!("{module} ({})", names.join(", ")) }
    };
    modules.into_iter().map(entry).collect()
}

/// The public definitions that are not members, and then the names that it passes on.
pub fn exports(facts: Facts<'_>) -> Vec<String> {
    let own = facts.defs().iter().filter(|def| {
        def.parent.get().is_none() && def.qualifier.get().is_none() && def.flags.contains(DefFlags::PUBLIC)
    });
    let passed_on = aliases(facts)
        .into_iter()
        .filter(|binding| binding.flags.intersects(BindingFlags::EXPORTED | BindingFlags::EXPORT_ONLY));
    let mut seen = std::collections::HashSet::new();
    let names = own.map(|def| def.name).chain(passed_on.map(|binding| binding.name)).map(|name| facts.str(name));
    names.filter(|name| seen.insert(*name)).map(Into::into).collect()
}

/// Those outside any function or type, in source order.
fn aliases(facts: Facts<'_>) -> Vec<Binding> {
    let is_outermost = |binding: Binding| {
        let scope = facts.scope(binding.scope);
        scope.kind() == ScopeKind::Namespace || scope.parent.get().is_none()
    };
    let mut aliases: Vec<_> = facts
        .bindings()
        .iter()
        .filter(|binding| binding.flags.contains(BindingFlags::ALIAS) && is_outermost(*binding))
        .collect();
    aliases.sort_by_key(|binding| binding.value);
    aliases
}

fn spell(facts: Facts<'_>, mut id: ExprId) -> String {
    let mut pieces = Vec::new();
    loop {
        let (separator, base, name) = match facts.expr(id) {
            Expr::Member { base, name } => (".", base, name),
            Expr::Path { base, name } => ("::", base, name),
            Expr::Module { specifier: name, .. } | Expr::Namespace(name) | Expr::Name { name, .. } => {
                ("", ExprId::NONE, name)
            }
            _ => break,
        };
        pieces.extend([facts.str(name), separator]);
        id = base;
    }
    pieces.into_iter().rev().skip_while(|piece| matches!(*piece, "" | "::")).collect()
}
