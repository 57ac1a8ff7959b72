//! Which types satisfy which interfaces. No declaration says so: a file's methods lead to the
//! interfaces that ask for one of them, and each of those is then checked in full.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{Binding, DefFlags, Facts, Key, Kind, Name, Relation, RelationKind};

use super::namesakes;
use crate::engine::{Bound, Engine};
use crate::ty::{File, Overload, Place, Symbol, Ty, Want};
use crate::{keys, paths};

pub(super) fn method_key(name: &str, parameters: usize) -> Key {
    keys::key("go interface method", &[name, &parameters.to_string()])
}

fn embedding_key(name: &str) -> Key {
    keys::key("go embedded interface", &[name])
}

pub(super) fn publish(facts: Facts<'_>, keys: &mut Vec<Key>) {
    for def in facts.defs().iter().filter(|def| def.flags.contains(DefFlags::ABSTRACT)) {
        keys.push(method_key(facts.str(def.name), facts.params(facts.scope(def.scope)).len()));
    }
    keys.extend(facts.bindings().iter().filter(|row| is_embedding(*row)).map(|row| embedding_key(facts.str(row.name))));
}

/// An interface binds the name of each that it embeds, as neither a value nor a type.
pub(super) fn is_embedding(row: Binding) -> bool {
    row.flags.is_empty()
}

pub(super) fn relate<'a>(engine: &mut Engine<'a>, file: File<'a>, relations: &mut Vec<Relation>) {
    let (mut tried, mut required) = (FxHashSet::default(), FxHashMap::default());
    for def in file.defs().iter().filter(|def| def.kind() == Kind::Method && !def.flags.contains(DefFlags::ABSTRACT)) {
        engine.reset_steps();
        let method = file.at(def.scope);
        let Ty::Instance(owner, _) = engine.this_at(method) else { continue };
        let count = file.params(file.scope(def.scope)).len().saturating_sub(1);
        let surveyed = namesakes::candidates(engine, method, count);
        let has_embedders = surveyed.is_some();
        let mut pending = surveyed.unwrap_or_else(|| {
            let mut wanted = asking_for(engine, method.name(), count);
            wanted.retain(|&wanted| {
                engine.reset_steps();
                same_signature(engine, method, wanted)
            });
            wanted.into_iter().filter_map(Place::parent).collect()
        });
        while let Some(interface) = pending.pop() {
            if !tried.insert((owner, interface)) {
                continue;
            }
            engine.reset_steps();
            let wanted = required.entry(interface).or_insert_with(|| methods_of(engine, interface));
            let Some(given) = wanted.iter().map(|&method| supplied(engine, owner, method)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            for (&given, &wanted) in given.iter().zip(&*wanted).filter(|(given, _)| !given.has(DefFlags::ABSTRACT)) {
                relations.extend(engine.relation(RelationKind::Overrides, given, wanted));
            }
            if let (Some(from), Some(to)) = (owner.symbol(), interface.symbol()) {
                relations.extend(engine.relation(RelationKind::Implements, from, to));
                if !has_embedders {
                    pending.extend(embedders(engine, interface));
                }
            }
        }
    }
    namesakes::relate_copies(engine, file, relations);
}

/// The methods of interfaces that have this name, in files where one has this many parameters.
pub(super) fn asking_for<'a>(engine: &mut Engine<'a>, name: Name<'a>, parameters: usize) -> Vec<Place<'a>> {
    let mut found = Vec::new();
    for &file in engine.providers(method_key(name.text, parameters)) {
        let rows = engine.bindings_anywhere(file, name).iter().map(|row| Bound::new(file, row));
        found.extend(rows.filter(|bound| bound.has(DefFlags::ABSTRACT)).filter_map(|bound| bound.symbol()?.place()));
    }
    found
}

pub(super) fn methods_of<'a>(engine: &mut Engine<'a>, interface: Place<'a>) -> Vec<Symbol<'a>> {
    let lineage = engine.lineage(Ty::Instance(interface, &[]));
    let members = |ty| if let Ty::Instance(place, _) = ty { engine.members(place) } else { Vec::new() };
    lineage.into_iter().flat_map(members).collect()
}

/// The interfaces that embed one called `name`.
pub(super) fn embedding<'a>(engine: &mut Engine<'a>, name: Name<'a>) -> Vec<Place<'a>> {
    let mut found = Vec::new();
    for &file in engine.providers(embedding_key(name.text)) {
        let rows = engine.bindings_anywhere(file, name).iter();
        found.extend(rows.filter(|row| is_embedding(*row)).map(|row| file.at(row.scope)));
    }
    found
}

/// The interfaces that embed this one, and may have no method of their own to be found by.
fn embedders<'a>(engine: &mut Engine<'a>, interface: Place<'a>) -> Vec<Place<'a>> {
    let mut found = embedding(engine, interface.name());
    found.retain(|&place| engine.is_a(Ty::Instance(place, &[]), Ty::Instance(interface, &[])));
    found
}

/// The method of a type that meets an interface's.
fn supplied<'a>(engine: &mut Engine<'a>, owner: Place<'a>, wanted: Symbol<'a>) -> Option<Symbol<'a>> {
    let found = engine.declared_member(Ty::Instance(owner, &[]), wanted.name(), Want::Call)?;
    let given = *found.symbols().first()?;
    let in_one_package = paths::folder(given.file.path()) == paths::folder(wanted.file.path());
    ((wanted.has(DefFlags::PUBLIC) || in_one_package) && same_signature(engine, given.place()?, wanted.place()?))
        .then_some(given)
}

fn same_signature<'a>(engine: &mut Engine<'a>, a: Place<'a>, b: Place<'a>) -> bool {
    all_alike(&signature(engine, a), &signature(engine, b))
}

/// The types of a method's parameters, and then of its result.
pub(super) fn signature<'a>(engine: &mut Engine<'a>, place: Place<'a>) -> Vec<Ty<'a>> {
    let params = engine.open_params(Overload { place, env: &[], bound: true });
    let values = params.iter().map(|param| param.value).chain([engine.signature(place).result]);
    values.map(|value| engine.value(place.file, value)).collect()
}

fn all_alike<'a>(a: &[Ty<'a>], b: &[Ty<'a>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| alike(a, b))
}

fn alike<'a>(a: Ty<'a>, b: Ty<'a>) -> bool {
    match (a, b) {
        (Ty::Param(..) | Ty::Unknown, _) | (_, Ty::Param(..) | Ty::Unknown) | (Ty::Function(_), Ty::Function(_)) => {
            true
        }
        (Ty::Tuple(a), Ty::Tuple(b)) => all_alike(a, b),
        (Ty::Instance(a, a_args), Ty::Instance(b, b_args)) => {
            (a == b || a.symbol().is_none() && b.symbol().is_none()) && all_alike(a_args, b_args)
        }
        (Ty::Foreign(a, a_args, _), Ty::Foreign(b, b_args, _)) => a == b && all_alike(a_args, b_args),
        _ => a == b,
    }
}
