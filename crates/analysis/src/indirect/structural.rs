//! The interfaces that an object or a class meets by having their members, without saying so.

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Expr, Name, ScopeId, ScopeKind};

use crate::family::{ancestors, has_flag, is_test};

/// The members of such interfaces that `member` may stand for.
pub(super) fn met_members(view: &View, member: DefRef) -> Vec<DefRef> {
    let facts = view.facts(member.file);
    let mut namesakes = view.definitions(view.name(member));
    namesakes.retain(|&it| has_flag(view, it, DefFlags::STRUCTURAL) && view.facts(it.file).family() == facts.family());
    if namesakes.is_empty() || view.def(member).flags.intersects(DefFlags::STRUCTURAL | DefFlags::PRIVATE) {
        return Vec::new();
    }
    let Some(owner) = scope_of(view, member) else { return Vec::new() };
    let declared: FxHashSet<DefRef> = ancestors(view, member).iter().map(|base| base.symbol).collect();
    let offered = offered(view, member, owner);
    namesakes.retain(|&wanted| {
        !declared.contains(&wanted)
            // Source does not meet what only a test asks for.
            && (is_test(view, member) || !is_test(view, wanted))
            && required(view, wanted).all(|name| offered.as_ref().is_none_or(|offered| offered.contains(name)))
    });
    namesakes
}

/// The type or object that binds a member.
pub(super) fn scope_of(view: &View, member: DefRef) -> Option<ScopeId> {
    let facts = view.facts(member.file);
    let row = facts.bindings_of(Name::new(view.name(member))).iter().find(|row| row.def == member.def)?;
    (facts.scope(row.scope).kind() == ScopeKind::Type).then_some(row.scope)
}

/// The names that the owner of `member` has, its own and inherited. None if another object is spread into it.
fn offered(view: &View, member: DefRef, owner: ScopeId) -> Option<FxHashSet<&str>> {
    let facts = view.facts(member.file);
    if facts.list(facts.scope(owner).supers).iter().any(|it| matches!(facts.expr(it), Expr::TypeOf(_))) {
        return None;
    }
    let class = facts.scope(owner).def.get().map(|def| DefRef { def, ..member });
    let bases = class.into_iter().flat_map(|class| ancestors(view, class));
    let scopes = bases.map(|base| (base.symbol.file, view.def(base.symbol).scope)).chain([(member.file, owner)]);
    let names = scopes.flat_map(|(file, scope)| {
        let facts = view.facts(file);
        facts.bindings().iter().filter(move |row| row.scope == scope).map(move |row| facts.str(row.name))
    });
    Some(names.collect())
}

/// The names that the interface of `member` asks for.
fn required(view: &View, member: DefRef) -> impl Iterator<Item = &str> {
    let (facts, interface) = (view.facts(member.file), scope_of(view, member));
    let own = facts.bindings().iter().filter(move |row| Some(row.scope) == interface);
    let defs = own.filter_map(move |row| facts.defs().get(row.def.index()));
    defs.filter(|def| !def.flags.contains(DefFlags::OPTIONAL)).map(move |def| facts.str(def.name))
}
