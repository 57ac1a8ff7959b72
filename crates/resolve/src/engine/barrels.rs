//! Modules that pass on the members of many others: which of their wildcards can bring a name.
//!
//! Without this each importer would try every wildcard for every name, and depend on all that they lead to. With it
//! an importer depends on two things: on who offers that name, and on the barrel, which vouches for its table.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{Binding, BindingFlags, Facts, FileId, Name, Rows, ScopeId, ScopeKind};

use super::bindings::END;
use super::wildcards::{applies, is_in_force};
use super::{Engine, Survey};
use crate::keys;
use crate::ty::{Place, Ty};

/// A barrel with more wildcards than this is left to its own table by the smaller ones that lead to it, since every
/// module of a project may.
const LARGE: usize = 16;

/// A wildcard, by its place among those of its scope. A later one goes first.
type Row = Reverse<u32>;

/// What the wildcards of one scope lead to, for those who see the bindings with some flags.
#[derive(Default)]
pub(super) struct Barrel {
    /// Each with the flags that its bindings need, and the first wildcard that leads to it.
    modules: FxHashMap<FileId, FxHashMap<ScopeId, Vec<(BindingFlags, Row)>>>,
    /// Those that may bring any name.
    opaque: Vec<Row>,
    /// Those that lead to a module whose implicit members they would bring.
    implicit: Vec<Row>,
    sees_private: bool,
    /// From this offset on, the wildcards in force are those at the end.
    settled_from: u32,
    /// The hash of each name that the modules bind, sorted.
    names: OnceLock<Vec<(u32, Row)>>,
}

/// Whether the scope with these wildcards has a table.
fn is_barrel(facts: Facts<'_>, rows: Rows<'_, Binding>) -> bool {
    let exported = rows.iter().filter(|row| row.flags.contains(BindingFlags::EXPORTED));
    (rows.len() > 4 || exported.count() > 1) && facts.scope(rows.at(0).scope).kind() == ScopeKind::Module
}

pub(super) fn scopes(facts: Facts<'_>) -> impl Iterator<Item = ScopeId> {
    let scopes = facts.bindings_of(Name::new(Binding::WILDCARD)).runs(|row| row.scope);
    scopes.filter(move |rows| is_barrel(facts, *rows)).map(|rows| rows.at(0).scope)
}

impl<'a> Engine<'a> {
    /// Makes the home file depend on all that its tables rest on, in the place of those who use them.
    pub(super) fn vouch_for_barrels(&mut self) {
        for scope in scopes(*self.home) {
            for required in [BindingFlags::empty(), BindingFlags::EXPORTED] {
                self.rely_on(&self.barrel(self.home.at(scope), required));
            }
        }
    }

    /// Of the wildcard `rows` of `place`, those that can bring `name`, first to last. None if all must be tried.
    pub(super) fn wildcards_with(
        &mut self,
        place: Place<'a>,
        rows: Rows<'a, Binding>,
        name: Name<'a>,
        at: u32,
        required: BindingFlags,
    ) -> Option<Vec<Binding>> {
        // A file's own few wildcards are soon tried, and it may well have no importer to share a table with.
        let pays = rows.len() > LARGE || place.file != self.home;
        if !pays || self.is_surveying || place.file.is_prelude() || !is_barrel(*place.file, rows) {
            return None;
        }
        let survey = self.barrel(place, required);
        let barrel = Some(&survey.found).filter(|barrel| at >= barrel.settled_from)?;
        self.rely_on(&survey);
        let names = barrel.names.get_or_init(|| self.names_in(barrel));
        let mut found = barrel.opaque.clone();
        let whole = Some(self.traits.whole_export).filter(|whole| !whole.is_empty()).map(Name::new);
        for hash in whole.into_iter().chain([name]).map(|name| name.hash) {
            self.lookups.insert(keys::asked_offered(hash, true));
            self.lookups.extend(barrel.sees_private.then(|| keys::asked_offered(hash, false)));
            let from = &names[names.partition_point(|entry| entry.0 < hash)..];
            found.extend(from.iter().take_while(|entry| entry.0 == hash).map(|entry| entry.1));
        }
        if found.len() == barrel.opaque.len() && !barrel.implicit.is_empty() && self.rules.may_be_implicit(self, name) {
            found.extend(&barrel.implicit);
        }
        found.sort_unstable();
        found.dedup();
        Some(found.into_iter().map(|Reverse(row)| rows.at(row as usize)).collect())
    }

    fn names_in(&self, barrel: &Barrel) -> Vec<(u32, Row)> {
        let mut names = Vec::new();
        for (&file, scopes) in &barrel.modules {
            let facts = self.open(file).0.facts;
            for binding in facts.bindings() {
                let reaches = scopes.get(&binding.scope).into_iter().flatten();
                let seen = reaches.filter(|(required, _)| binding.flags.contains(*required));
                names.extend(seen.map(|&(_, row)| (facts.name(binding.name).hash, row)));
            }
        }
        names.sort_unstable();
        names
    }

    fn barrel(&self, place: Place<'a>, required: BindingFlags) -> Arc<Survey<Barrel>> {
        let (key, barrels) = ((place.file.0.id, place.scope, required), &self.shared.barrels);
        let make = || self.survey(key.0, |surveyor| surveyor.follow_wildcards(place.scope, required));
        barrels.get(&key).unwrap_or_else(|| barrels.keep(key, make()))
    }

    fn follow_wildcards(&mut self, scope: ScopeId, required: BindingFlags) -> Barrel {
        let (start, mut barrel) = (self.home.at(scope), Barrel::default());
        let (rows, mut seen) = (self.wildcards(start), FxHashSet::from_iter([(start, required)]));
        for (index, first) in rows.iter().enumerate().rev().filter(|(_, row)| applies(*row, required)) {
            if !first.flags.contains(BindingFlags::ESCAPES) {
                let settled_from = if is_in_force(first, END) { first.from } else { first.until };
                barrel.settled_from = barrel.settled_from.max(settled_from);
            }
            let row = Reverse(index as u32);
            let mut pending = vec![(start.file, first)];
            while let Some((file, wildcard)) = pending.pop() {
                if !is_in_force(wildcard, END) {
                    continue;
                }
                self.reset_steps();
                for &source in self.wildcard_source(file, wildcard).alternatives() {
                    let module = match source {
                        Ty::Unknown | Ty::Never | Ty::External { .. } => continue,
                        Ty::Module(module) if !module.file.is_prelude() && module.kind() == ScopeKind::Module => module,
                        _ => {
                            barrel.opaque.push(row);
                            continue;
                        }
                    };
                    let is_exports_only = wildcard.flags.contains(BindingFlags::EXPORTS_ONLY);
                    let required = if is_exports_only { BindingFlags::EXPORTED } else { self.required_of_members() };
                    if !seen.insert((module, required)) {
                        continue;
                    }
                    let further = self.wildcards(module);
                    if further.len() > LARGE && rows.len() <= LARGE {
                        barrel.opaque.push(row);
                        continue;
                    }
                    barrel.implicit.extend((!is_exports_only).then_some(row));
                    barrel.sees_private |= required.is_empty();
                    let scopes = barrel.modules.entry(module.file.0.id).or_default();
                    scopes.entry(module.scope).or_default().push((required, row));
                    pending.extend(further.iter().filter(|it| applies(*it, required)).map(|it| (module.file, it)));
                }
            }
        }
        barrel.opaque.dedup();
        barrel.implicit.dedup();
        barrel
    }
}
