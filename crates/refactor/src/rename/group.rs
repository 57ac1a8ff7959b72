//! The definitions that must keep one name among them.

use rustc_hash::FxHashSet;
use rutter_analysis::{ancestors, descendants, owners};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Kind, Name, Outcome, Role, Scope, ScopeId, ScopeKind};
use rutter_resolve::paths::{folder, without_extension};

use crate::languages::{self, Members};

/// `seed` with its overrides and what it overrides, its overloads, prototypes, parts, constructors and twins for other builds.
pub(super) fn of(view: &View, seed: DefRef) -> Vec<DefRef> {
    let name = view.name(seed);
    let names = [name.into(), format!("~{name}"), format!("@{name}"), format!("{name}=")];
    let mut others: Vec<DefRef> = names.iter().flat_map(|name| view.definitions(name)).collect();
    let goes_with = languages::of(view.facts(seed.file)).goes_with;
    others.retain(|&other| other != seed && !view.def(other).is_derived());
    let mut group = vec![seed];
    for next in 0.. {
        let Some(&member) = group.get(next) else { break };
        let (tied, family) = (tied_to(view, member), family_of(view, member));
        let belongs = |other: &mut DefRef| {
            tied.contains(other)
                || are_twins(view, member, *other)
                || makes(view, *other, member)
                || goes_with(view, member, *other)
                || view.name(*other) == view.name(member) && is_inherited_with(view, member, *other, &family)
        };
        let joined: Vec<DefRef> = others.extract_if(.., belongs).collect();
        group.extend(joined);
    }
    group
}

/// Those that an edge of the graph ties to it.
fn tied_to(view: &View, symbol: DefRef) -> FxHashSet<DefRef> {
    if view.def(symbol).kind().is_type() {
        // A struct that embeds a type has a field of that name.
        let embedded = view.each_reference(symbol).filter(|&site| view.reference(site).role() == Role::Inherit);
        let fields =
            embedded.filter_map(|site| Some(DefRef { file: site.file, def: view.reference(site).within.get()? }));
        return fields.filter(|&it| view.def(it).kind() == Kind::Field).chain(view.prototypes(symbol)).collect();
    }
    let relations = view.relations_from(symbol).into_iter().chain(view.relations_to(symbol));
    let mut tied: FxHashSet<DefRef> = relations.flat_map(|relation| [relation.from, relation.to]).collect();
    let qualified = |it: DefRef| view.facts(it.file).qualified_name(it.def);
    for site in view.each_possible_reference(symbol) {
        let Outcome::OneOf(choices) = view.outcome(site) else { break };
        tied.extend(choices.iter().filter(|&&it| it.def.get().is_some() && qualified(it) == qualified(symbol)));
    }
    tied
}

pub(super) fn scope_of(view: &View, symbol: DefRef) -> Option<(ScopeId, Scope)> {
    let facts = view.facts(symbol.file);
    let row = facts.bindings_of(Name::new(view.name(symbol))).iter().find(|row| row.def == symbol.def)?;
    Some((row.scope, facts.scope(row.scope)))
}

fn has(view: &View, symbol: DefRef, flags: DefFlags) -> bool {
    view.def(symbol).flags.intersects(flags)
}

/// Whether the two have one name in one place: overloads, a getter and its setter, parts, or versions for several builds.
fn are_twins(view: &View, a: DefRef, b: DefRef) -> bool {
    let (facts, dialect) = (view.facts(a.file), languages::of(view.facts(a.file)));
    let (first, second) = (view.def(a), view.def(b));
    let is_alike = first.kind().is_callable() == second.kind().is_callable() || !dialect.separate_functions;
    if !is_alike || facts.qualified_name(a.def) != view.facts(b.file).qualified_name(b.def) {
        return false;
    }
    let is_conditional = has(view, a, DefFlags::CONDITIONAL) && has(view, b, DefFlags::CONDITIONAL);
    if a.file == b.file {
        let scopes = [a, b].map(|it| scope_of(view, it).map(|it| it.0));
        return scopes[0].is_some() && scopes[0] == scopes[1] || is_conditional || has(view, a, DefFlags::PARTIAL);
    }
    let (path, other_path) = (view.path(a.file), view.path(b.file));
    let is_stub = |path: &str, of: &str| {
        dialect.stub_endings.iter().any(|it| path.strip_suffix(it) == Some(without_extension(of)))
    };
    is_stub(path, other_path)
        || is_stub(other_path, path)
        || (dialect.folder_is_package || has(view, a, DefFlags::PARTIAL) && has(view, b, DefFlags::PARTIAL))
            && share_namespace(view, a, b)
}

/// Whether their files add to one package or namespace.
pub(super) fn share_namespace(view: &View, a: DefRef, b: DefRef) -> bool {
    let namespace = |symbol: DefRef| {
        let facts = view.facts(symbol.file);
        let mut around = facts.scope_chain(scope_of(view, symbol)?.0).map(|id| facts.scope(id));
        let path = facts.str(around.find(|scope| scope.kind() == ScopeKind::Namespace)?.path);
        Some((facts.family(), path, languages::of(facts).folder_is_package.then(|| folder(view.path(symbol.file)))))
    };
    namespace(a).is_some_and(|own| Some(own) == namespace(b))
}

/// Whether `member` is a constructor or destructor of `ty`.
fn makes(view: &View, member: DefRef, ty: DefRef) -> bool {
    let is_special = view.def(member).kind() == Kind::Constructor || view.name(member).starts_with('~');
    is_special && member.file == ty.file && view.def(member).parent == ty.def
}

/// The types that give members to an object which has this one.
pub(crate) fn family_of(view: &View, member: DefRef) -> FxHashSet<DefRef> {
    let with =
        |ty: DefRef, relatives: Vec<rutter_analysis::Relative>| relatives.into_iter().map(|it| it.symbol).chain([ty]);
    let objects = owners(view, member).into_iter().flat_map(|ty| with(ty, descendants(view, ty)));
    objects.flat_map(|ty| with(ty, ancestors(view, ty))).collect()
}

/// The graph ties only methods that override. A field does so too, and an inherited method may be what meets an interface.
fn is_inherited_with(view: &View, member: DefRef, other: DefRef, family: &FxHashSet<DefRef>) -> bool {
    let is_contractual = |&it: &DefRef| {
        let is_contract = |ty: &DefRef| matches!(view.def(*ty).kind(), Kind::Interface | Kind::Trait);
        has(view, it, DefFlags::OVERRIDE | DefFlags::ABSTRACT) || owners(view, it).iter().any(is_contract)
    };
    let is_virtual =
        |&it: &DefRef| view.def(it).kind().is_executable() && !has(view, it, DefFlags::PRIVATE | DefFlags::STATIC);
    let (both, kinds) = ([member, other], [member, other].map(|it| view.def(it).kind()));
    let overrides = || match languages::of(view.facts(member.file)).members {
        Members::ByName => kinds[0].is_type() == kinds[1].is_type(),
        Members::Inherited => {
            both.iter().all(is_virtual) || kinds[0].is_data() == kinds[1].is_data() && both.iter().any(is_contractual)
        }
        Members::Declared => !kinds[0].is_callable() && kinds[0] == kinds[1] && both.iter().all(is_contractual),
    };
    !family.is_empty() && owners(view, other).iter().any(|ty| family.contains(ty)) && overrides()
}
