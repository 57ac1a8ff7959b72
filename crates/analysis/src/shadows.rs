//! Members that take the place of others, though the graph has no edge between the two.

use rutter_graph::View;
use rutter_model::{DefFlags, DefId, DefRef, Facts, Kind, Name, Role, ScopeId};
use rutter_syntax::Typing;

use crate::family::{ancestors, has_flag, is_type, kind_of, subs, supers};

/// The fields of supertypes that a field overrides: whoever reads one of those may get this.
pub(crate) fn shadowed(view: &View, field: DefRef) -> Vec<DefRef> {
    let is_field = kind_of(view, field).is_some_and(|kind| kind.is_data() && kind != Kind::Property);
    let overrides = || {
        has_flag(view, field, DefFlags::OVERRIDE)
            || rutter_syntax::hooks(view.facts(field.file).family()).typing == Typing::Duck
    };
    let Some(owner) = is_field.then(|| owner(view, field)).flatten().filter(|_| overrides()) else { return Vec::new() };
    ancestors(view, owner).iter().filter_map(|base| member(view, base.symbol, view.name(field))).collect()
}

/// The members whose uses may mean `symbol`, though it overrides none of them.
pub(crate) fn stand_ins(view: &View, symbol: DefRef) -> Vec<DefRef> {
    let mut found = mixed_in_before(view, symbol);
    // As after `this.close = this.close.bind(this)`.
    if kind_of(view, symbol) == Some(Kind::Method) {
        let (facts, def) = (view.facts(symbol.file), view.def(symbol));
        let is_field = |&id: &DefId| {
            facts.def(id).kind() == Kind::Field && rutter_syntax::hooks(facts.family()).typing == Typing::Duck
        };
        let scope = def.parent.get().map_or(ScopeId::NONE, |parent| facts.def(parent).scope);
        found.extend(bound_in(facts, scope, view.name(symbol)).filter(is_field).map(|def| DefRef { def, ..symbol }));
    }
    found
}

/// The namesakes in the other bases of a class that its type is mixed into. The order of bases says which one runs.
fn mixed_in_before(view: &View, symbol: DefRef) -> Vec<DefRef> {
    /// A type with more subtypes than this is the base, and not what is mixed into it.
    const MOST_HEIRS: usize = 200;
    let is_member = kind_of(view, symbol).is_some_and(|kind| !kind.is_type() && kind != Kind::Constructor);
    let Some(owner) = is_member.then(|| owner(view, symbol)).flatten() else { return Vec::new() };
    if has_flag(view, symbol, DefFlags::PRIVATE)
        || view.each_reference(owner).filter(|&it| view.reference(it).role() == Role::Inherit).nth(MOST_HEIRS).is_some()
    {
        return Vec::new();
    }
    let mut siblings: Vec<DefRef> =
        subs(view, owner).into_iter().flat_map(|(heir, _)| later_bases(view, heir, owner)).collect();
    siblings.sort_unstable();
    siblings.dedup();
    if siblings.is_empty() {
        return siblings;
    }
    let own: Vec<DefRef> = ancestors(view, owner).iter().map(|it| it.symbol).chain([owner]).collect();
    let above = siblings.iter().flat_map(|&it| ancestors(view, it).into_iter().map(|base| base.symbol).chain([it]));
    let mut found: Vec<DefRef> =
        above.filter(|it| !own.contains(it)).filter_map(|it| member(view, it, view.name(symbol))).collect();
    found.sort_unstable();
    found.dedup();
    found
}

/// The direct supertypes of `heir` other than `base`, less those that are written before it.
fn later_bases(view: &View, heir: DefRef, base: DefRef) -> Vec<DefRef> {
    let mut others: Vec<DefRef> = supers(view, heir).into_iter().map(|(it, _)| it).filter(|&it| it != base).collect();
    let signature = view.facts(heir.file).str(view.def(heir).signature);
    let place =
        |it: DefRef| signature.split(|c: char| !c.is_alphanumeric() && c != '_').position(|word| word == view.name(it));
    others.retain(|&other| place(other).zip(place(base)).is_none_or(|(other, base)| other > base));
    others
}

fn owner(view: &View, member: DefRef) -> Option<DefRef> {
    Some(DefRef { def: view.def(member).parent.get()?, ..member }).filter(|&owner| is_type(view, owner))
}

fn member(view: &View, ty: DefRef, name: &str) -> Option<DefRef> {
    bound_in(view.facts(ty.file), view.def(ty).scope, name).next().map(|def| DefRef { def, ..ty })
}

fn bound_in<'f>(facts: Facts<'f>, scope: ScopeId, name: &str) -> impl Iterator<Item = DefId> + use<'f> {
    let bound = facts.bindings_of(Name::new(name));
    let own =
        bound.slice(bound.partition_point(|it| it.scope < scope)..).iter().take_while(move |it| it.scope == scope);
    own.filter_map(|it| it.def.get())
}
