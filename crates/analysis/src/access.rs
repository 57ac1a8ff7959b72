//! Whether a place may use a symbol.

use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefId, DefRef, Facts, Kind};

use crate::languages::rules;
use crate::{ancestors, with_body};

/// Each word reads as the end of "it is ...".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Allowed,
    Denied(&'static str),
    /// It rests on what the facts do not hold, such as a friend or the bounds of an assembly.
    InDoubt(&'static str),
}

/// What `symbol` is, such as "private", if that forbids its use at `site`.
pub fn denied(view: &View, site: Site, symbol: DefRef) -> Option<&'static str> {
    if let Reach::Denied(word) = reach(view, site, symbol) { Some(word) } else { None }
}

pub(crate) fn reach(view: &View, site: Site, symbol: DefRef) -> Reach {
    let is_open = |flags: DefFlags| flags.intersects(DefFlags::PUBLIC | DefFlags::LOCAL);
    // A framework reaches what it likes, by reflection.
    if symbol.def == DefId::NONE || is_open(view.def(symbol).flags) || view.reference(site).framework.get().is_some() {
        return Reach::Allowed;
    }
    (rules(view, symbol.file).reach)(view, site, symbol)
}

/// By `private` and `protected`, as most languages with classes have them.
pub(crate) fn by_modifier(view: &View, site: Site, symbol: DefRef) -> Reach {
    let (facts, def) = (view.facts(symbol.file), view.def(symbol));
    let (here, within) = (view.facts(site.file), view.reference(site).within);
    let owner = facts.owner_name(symbol.def);
    // Nested types see each other's members, and a type may have parts and methods in other files.
    let mut family = facts.def_chain(def.parent).map(|id| facts.str(facts.def(id).name)).chain([owner]);
    let around = types_around(here, within);
    // A trait's members are copied into each class that uses it, and its code runs as theirs.
    let is_in_trait = |facts: Facts<'_>, id| facts.def_chain(id).any(|id| facts.def(id).kind() == Kind::Trait);
    if !around.is_empty() && (is_in_trait(facts, def.parent) || is_in_trait(here, within)) {
        return Reach::Allowed;
    }
    if def.flags.contains(DefFlags::PRIVATE) {
        let is_member = def.parent.get().is_some_and(|id| facts.def(id).kind() != Kind::Module);
        let is_inside = family.any(|name| around.contains(&name)) || !is_member && site.file == symbol.file;
        return if is_inside { Reach::Allowed } else { Reach::Denied("private") };
    }
    if !def.flags.contains(DefFlags::PROTECTED) || family.any(|name| around.contains(&name)) {
        return Reach::Allowed;
    }
    let heirs = around.iter().flat_map(|name| view.definitions(name));
    let mut bases = heirs.flat_map(|heir| ancestors(view, with_body(view, heir)));
    let is_anonymous_heir = || here.def_chain(within).any(|id| here.def(id).flags.contains(DefFlags::LOCAL));
    match bases.any(|base| view.name(base.symbol) == owner) {
        true => Reach::Allowed,
        false if is_anonymous_heir() => Reach::InDoubt("protected"),
        false => Reach::Denied("protected"),
    }
}

/// The names of the types whose code a definition is part of.
fn types_around(facts: Facts<'_>, within: DefId) -> Vec<&str> {
    let defs = facts.def_chain(within).map(|id| facts.def(id));
    let names = defs.flat_map(|def| [def.kind().is_type().then_some(def.name), def.qualifier.get()]);
    names.flatten().map(|name| facts.str(name)).collect()
}
