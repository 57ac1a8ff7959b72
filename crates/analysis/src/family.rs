//! How definitions belong together: members, prototypes, supertypes and overrides.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{DefFlags, DefId, DefRef, FileId, Kind, Name, RelationKind};

/// A supertype or subtype, or an overridden or overriding method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relative {
    pub symbol: DefRef,
    /// The relative one step nearer to where the walk began.
    pub through: DefRef,
    pub kind: RelationKind,
    pub depth: u32,
}

/// What `symbol` inherits, implements or overrides, at any distance, nearest first.
pub fn ancestors(view: &View, symbol: DefRef) -> Vec<Relative> {
    relatives(symbol, |symbol| supers(view, symbol))
}

/// Whether it has any [`ancestors`].
pub fn has_ancestors(view: &View, symbol: DefRef) -> bool {
    supers(view, symbol).iter().any(|&(base, _)| base != symbol)
}

/// What inherits, implements or overrides `symbol`, at any distance, nearest first.
pub fn descendants(view: &View, symbol: DefRef) -> Vec<Relative> {
    relatives(symbol, |symbol| subs(view, symbol))
}

pub(crate) fn supers(view: &View, symbol: DefRef) -> Vec<(DefRef, RelationKind)> {
    let relations = with_prototypes(view, symbol).into_iter().flat_map(|part| view.relations_from(part));
    let relations = relations.filter(|relation| relation.kind != RelationKind::Declares);
    relations.map(|relation| (with_body(view, relation.to), relation.kind)).collect()
}

pub(crate) fn subs(view: &View, symbol: DefRef) -> Vec<(DefRef, RelationKind)> {
    let relations = with_prototypes(view, symbol).into_iter().flat_map(|part| view.relations_to(part));
    let relations = relations.filter(|relation| relation.kind != RelationKind::Declares);
    relations.map(|relation| (with_body(view, relation.from), relation.kind)).collect()
}

fn relatives(start: DefRef, next: impl Fn(DefRef) -> Vec<(DefRef, RelationKind)>) -> Vec<Relative> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut found: Vec<Relative> = Vec::new();
    let (mut through, mut depth) = (start, 1);
    for expanded in 0.. {
        let new = next(through).into_iter().filter(|&(symbol, _)| seen.insert(symbol));
        found.extend(new.map(|(symbol, kind)| Relative { symbol, through, kind, depth }));
        let Some(relative) = found.get(expanded) else { break };
        (through, depth) = (relative.symbol, relative.depth + 1);
    }
    found
}

/// The definition that a prototype or overload signature stands for; anything else is its own.
pub fn with_body(view: &View, symbol: DefRef) -> DefRef {
    if !has_flag(view, symbol, DefFlags::DECLARATION) {
        return symbol;
    }
    let mut bodies = view.relations_from(symbol).into_iter().filter(|relation| relation.kind == RelationKind::Declares);
    // With several, as for one header and a file for each platform, the prototype speaks for them all.
    bodies.next().filter(|_| bodies.next().is_none()).map_or(symbol, |relation| relation.to)
}

/// `symbol` first.
pub(crate) fn with_prototypes(view: &View, symbol: DefRef) -> Vec<DefRef> {
    [symbol].into_iter().chain(view.prototypes(symbol)).collect()
}

/// The definitions in a file, or in a type or module, with those that the same file adds to a type from outside it.
pub fn members(view: &View, symbol: DefRef) -> Vec<DefRef> {
    let facts = view.facts(symbol.file);
    members_with(view, symbol, |name| {
        facts.def_ids().filter(|&id| facts.str(facts.def(id).qualifier) == name).collect()
    })
}

/// Gives the [`members`] of many symbols, with one pass over each file.
#[derive(Default)]
pub struct Members<'v> {
    /// For each file, its definitions by the name of the type that they are added to.
    qualified: FxHashMap<FileId, FxHashMap<&'v str, Vec<DefId>>>,
}

impl<'v> Members<'v> {
    pub fn of(&mut self, view: &'v View, symbol: DefRef) -> Vec<DefRef> {
        let facts = view.facts(symbol.file);
        let index = || {
            let mut by_name: FxHashMap<&str, Vec<DefId>> = FxHashMap::default();
            facts.def_ids().for_each(|id| by_name.entry(facts.str(facts.def(id).qualifier)).or_default().push(id));
            by_name
        };
        let qualified_by =
            |name: &str| self.qualified.entry(symbol.file).or_insert_with(index).get(name).cloned().unwrap_or_default();
        members_with(view, symbol, qualified_by)
    }
}

/// As [`members`], for a caller that knows which of the file's definitions are `qualified_by` a name.
fn members_with(view: &View, symbol: DefRef, qualified_by: impl FnOnce(&str) -> Vec<DefId>) -> Vec<DefRef> {
    if kind_of(view, symbol).is_some_and(|kind| !kind.is_type() && kind != Kind::Module) {
        return Vec::new();
    }
    let mut all: Vec<DefId> = inner(view, symbol).chain(qualified_by(view.name(symbol))).collect();
    all.sort_unstable();
    all.dedup();
    let all = all.into_iter().map(|def| DefRef { def, ..symbol });
    all.filter(|&member| member != symbol && !has_flag(view, member, DefFlags::LOCAL)).collect()
}

/// What a definition holds, at any depth. A walk records that right after it, so the rest of the file is not read.
pub(crate) fn inner(view: &View, symbol: DefRef) -> impl Iterator<Item = DefId> {
    let (facts, outer) = (view.facts(symbol.file), symbol.def.get());
    let is_inside = move |id: DefId| outer.is_none_or(|outer| facts.def_chain(id).any(|it| it == outer));
    let after = (outer.map_or(0, |outer| outer.0 + 1)..facts.defs().len() as u32).map(DefId);
    let near = after.take_while(move |&id| is_inside(id) || facts.def(id).start < facts.def(symbol.def).end);
    let parsed = near.take_while(move |&id| !facts.def(id).is_derived());
    parsed.chain(facts.derived_def_ids().filter(move |&id| Some(id) != outer)).filter(move |&id| is_inside(id))
}

pub(crate) fn constructors(view: &View, ty: DefRef) -> Vec<DefRef> {
    if !is_type(view, ty) {
        return Vec::new();
    }
    let facts = view.facts(ty.file);
    let is_own = |&id: &DefId| facts.def(id).parent == ty.def && facts.def(id).kind() == Kind::Constructor;
    inner(view, ty).filter(is_own).map(|def| with_body(view, DefRef { def, ..ty })).collect()
}

/// The type whose text holds a definition.
pub(crate) fn enclosing_type(view: &View, symbol: DefRef) -> Option<DefRef> {
    let facts = view.facts(symbol.file);
    facts.def_chain(symbol.def).find(|&id| facts.def(id).kind().is_type()).map(|def| DefRef { def, ..symbol })
}

pub fn is_test(view: &View, symbol: DefRef) -> bool {
    view.is_test(symbol.file) || has_flag(view, symbol, DefFlags::TEST)
}

pub(crate) fn is_type(view: &View, symbol: DefRef) -> bool {
    kind_of(view, symbol).is_some_and(Kind::is_type)
}

pub(crate) fn kind_of(view: &View, symbol: DefRef) -> Option<Kind> {
    symbol.def.get().map(|_| view.def(symbol).kind())
}

pub(crate) fn has_flag(view: &View, symbol: DefRef, flag: DefFlags) -> bool {
    symbol.def != DefId::NONE && view.def(symbol).flags.contains(flag)
}

/// The type that a definition is a member of, in all its [`parts`]. One that is written outside it names it.
pub fn owners(view: &View, member: DefRef) -> Vec<DefRef> {
    let (facts, def) = (view.facts(member.file), view.def(member));
    let holds_members = |it: DefRef| is_type(view, it) || has_flag(view, it, DefFlags::PARTIAL);
    if def.qualifier.get().is_none() {
        let parent = DefRef { def: def.parent, ..member };
        // A member of an object literal within a type is none of the type's.
        let is_direct = || def.scope.get().is_none_or(|own| facts.scope(own).parent == view.def(parent).scope);
        return if holds_members(parent) && is_direct() { parts(view, parent) } else { Vec::new() };
    }
    let name = facts.str(def.qualifier).rsplit(['.', ':']).next().unwrap_or_default();
    let mut in_file = facts.bindings_of(Name::new(name)).iter().map(|it| DefRef { def: it.def, ..member });
    if let Some(ty) = in_file.find(|&it| holds_members(it)) {
        return parts(view, ty);
    }
    let mut types = view.definitions(name);
    types.retain(|&it| holds_members(it) && view.facts(it.file).family() == facts.family());
    let folder = |it: &DefRef| view.path(it.file).rsplit_once('/').map(|(folder, _)| folder);
    if types.iter().any(|it| folder(it) == folder(&member)) {
        types.retain(|it| folder(it) == folder(&member));
    }
    types
}

/// A type, with the other parts that it is written in.
pub(crate) fn parts(view: &View, ty: DefRef) -> Vec<DefRef> {
    if !has_flag(view, ty, DefFlags::PARTIAL) {
        return vec![ty];
    }
    let name = |it: DefRef| view.facts(it.file).qualified_name(it.def);
    let mut parts = view.definitions(view.name(ty));
    parts.retain(|&it| has_flag(view, it, DefFlags::PARTIAL) && name(it) == name(ty));
    parts
}
