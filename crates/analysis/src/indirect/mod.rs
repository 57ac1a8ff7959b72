//! The sites that may run a function without being known to name it: through a value that holds it, an interface that it
//! meets, or an order of supertypes that only a subtype shows.

mod flow;
mod structural;
mod surroundings;

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Kind, Outcome, Role};

use crate::family::{ancestors, descendants, enclosing_type, has_flag, kind_of, supers};
use crate::languages::calls::calls;
use crate::uses::{Use, Wanted, direct_users, is_on_super, user_of};

/// None of them is proven, and none is among the symbol's proven uses.
pub(crate) fn indirect_users(view: &View, used: DefRef, wanted: Wanted) -> Vec<Use> {
    users_through(view, used, wanted, true)
}

/// The same, less the calls that its value or its object flows to unless it `follows_value`.
pub(crate) fn users_through(view: &View, used: DefRef, wanted: Wanted, follows_value: bool) -> Vec<Use> {
    let Some(kind) = kind_of(view, used).filter(|&kind| kind.is_executable() || kind == Kind::Field) else {
        return Vec::new();
    };
    let bases: Vec<DefRef> = ancestors(view, used).iter().map(|base| base.symbol).collect();
    let through =
        |base| direct_users(view, base, wanted).into_iter().map(move |it| Use { used, via: Some(base), ..it });
    // Whether an object of a function's own class ever gets to a caller of its base is not known.
    let local = bases.iter().copied().filter(|_| kind == Kind::Method && has_flag(view, used, DefFlags::LOCAL));
    let met = structural::met_members(view, used).into_iter().chain(local);
    let mut found: Vec<Use> = met.flat_map(through).filter(|it| !is_on_super(view, it)).collect();

    let rules = calls(view.facts(used.file).language_id());
    let class = enclosing_type(view, used).filter(|_| kind == Kind::Method);
    let mut called = if follows_value && kind.is_callable() { flow::calls_of_value(view, used) } else { Vec::new() };
    let is_followed =
        follows_value && (rules.call_method == view.name(used) || rules.is_duck_typed && has_rival(view, used, &bases));
    called.extend(
        class.filter(|_| is_followed).map(|class| flow::calls_on_objects(view, class, used)).unwrap_or_default(),
    );
    let is_proven = |site| matches!(view.outcome(site), Outcome::Resolved(it, _) if it == used || bases.contains(&it));
    called.retain(|&(site, _)| !is_proven(site));
    found.extend(called.into_iter().map(|(site, via)| Use {
        site,
        role: Role::Call,
        user: user_of(view, site),
        used,
        via,
    }));

    if rules.has_cooperative_super && (kind == Kind::Constructor || class.is_some()) && !bases.is_empty() {
        let siblings = enclosing_type(view, used).map(|class| mixed_with(view, class)).unwrap_or_default();
        let hands_on =
            |it: &Use| is_on_super(view, it) && enclosing_type(view, it.user).is_some_and(|ty| siblings.contains(&ty));
        found.extend(bases.iter().copied().filter(|_| !siblings.is_empty()).flat_map(through).filter(hands_on));
    }
    found
}

/// Whether calls are proven to mean a method of that name in an unrelated class, for which `method` might stand in.
fn has_rival(view: &View, method: DefRef, bases: &[DefRef]) -> bool {
    let is_rival = |it: DefRef| it != method && view.def(it).kind() == Kind::Method && !bases.contains(&it);
    view.definitions(view.name(method)).into_iter().any(|it| is_rival(it) && view.each_reference(it).next().is_some())
}

/// The classes, otherwise unrelated to `class`, that some subtype inherits from beside it. Their `super` may be `class`.
fn mixed_with(view: &View, class: DefRef) -> FxHashSet<DefRef> {
    let line = |ty| ancestors(view, ty).into_iter().map(|it| it.symbol).chain([ty]);
    let heirs: FxHashSet<DefRef> = descendants(view, class).iter().map(|it| it.symbol).collect();
    let parents = heirs.iter().flat_map(|&heir| supers(view, heir)).map(|(parent, _)| parent);
    let others: FxHashSet<DefRef> = parents.filter(|it| *it != class && !heirs.contains(it)).collect();
    let mut found: FxHashSet<DefRef> = others.into_iter().flat_map(line).collect();
    line(class).for_each(|own| _ = found.remove(&own));
    found
}
