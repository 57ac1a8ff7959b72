//! A method that hundreds of interfaces ask for.
//!
//! Where many of them are one interface, declared again by each package, every type would be related to every copy.
//! The first copy stands for the rest instead: a type implements that one, and it implements the others.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use rutter_model::{Binding, DefFlags, FileId, Name, Relation, RelationKind, ScopeId};

use super::interfaces::{asking_for, embedding, is_embedding, method_key, methods_of, signature};
use crate::engine::{Bound, Engine, Survey};
use crate::paths;
use crate::ty::{File, Place, Ty};

const FEW: usize = 32;

type Spot = (FileId, ScopeId);

/// The interfaces that have a method with one name and number of parameters, their own or embedded.
#[derive(Default)]
pub(super) struct Namesakes {
    /// Those that no other stands for, by the hash of that method's types. None is for those that may match any.
    by_signature: FxHashMap<Option<u64>, Vec<Spot>>,
    /// The others, by their folders. A type is still related to those of its own package.
    copies: FxHashMap<String, Vec<Spot>>,
    /// For each copy, the first.
    firsts: FxHashMap<Spot, Spot>,
}

fn spot(place: Place<'_>) -> Spot {
    (place.file.0.id, place.scope)
}

fn namesakes(engine: &mut Engine<'_>, name: &str, parameters: usize) -> Option<Arc<Survey<Namesakes>>> {
    engine.survey_of(method_key(name, parameters), FEW, |surveyor| sort_out(surveyor, name, parameters))
}

/// The interfaces that `method` may help to satisfy, with those that embed them. None if few ask for its like.
pub(super) fn candidates<'a>(engine: &mut Engine<'a>, method: Place<'a>, parameters: usize) -> Option<Vec<Place<'a>>> {
    let survey = namesakes(engine, method.name().text, parameters)?;
    let Namesakes { by_signature, copies, .. } = &survey.found;
    let mut spots: Vec<&Vec<Spot>> = match signature_hash(engine, method) {
        (own, true) => [Some(own), None].iter().filter_map(|hash| by_signature.get(hash)).collect(),
        _ => by_signature.values().collect(),
    };
    spots.extend(copies.get(paths::folder(method.file.path())));
    let mut found: Vec<_> = spots.into_iter().flatten().map(|&(file, scope)| engine.open(file).at(scope)).collect();
    found.sort_by_key(|place| (place.file.path(), place.scope));
    Some(found)
}

/// Relates each interface of `file` that is a copy to the first.
pub(super) fn relate_copies<'a>(engine: &mut Engine<'a>, file: File<'a>, relations: &mut Vec<Relation>) {
    let asks = |&row: &Binding| is_embedding(row) || Bound::new(file, row).has(DefFlags::ABSTRACT);
    for scope in file.bindings().iter().filter(asks).map(|row| row.scope).collect::<BTreeSet<_>>() {
        engine.reset_steps();
        let (copy, mut firsts) = (file.at(scope), BTreeSet::new());
        let wanted = methods_of(engine, copy);
        for method in wanted.iter().filter_map(|method| method.place()) {
            let survey =
                namesakes(engine, method.name().text, method.file.params(method.file.scope(method.scope)).len());
            firsts.extend(survey.and_then(|survey| survey.found.firsts.get(&spot(copy)).copied()));
        }
        for (file, scope) in firsts {
            let first = engine.open(file).at(scope);
            let given = methods_of(engine, first);
            for &wanted in &wanted {
                let twin = given.iter().find(|given| given.name() == wanted.name());
                relations.extend(twin.and_then(|&twin| engine.relation(RelationKind::Overrides, twin, wanted)));
            }
            if let (Some(from), Some(to)) = (first.symbol(), copy.symbol()) {
                relations.extend(engine.relation(RelationKind::Implements, from, to));
            }
        }
    }
}

fn sort_out(engine: &mut Engine<'_>, name: &str, parameters: usize) -> Namesakes {
    let name = Name::new(engine.text(name.to_owned().into()));
    let mut alike: FxHashMap<u64, Vec<_>> = FxHashMap::default();
    for (interface, method) in having(engine, name, parameters) {
        engine.reset_steps();
        alike.entry(interface_hash(engine, interface)).or_default().push((interface, method));
    }
    let mut namesakes = Namesakes::default();
    for group in alike.values() {
        let first = group.iter().map(|each| each.0).find(|it| it.symbol().is_some()).filter(|_| group.len() > FEW);
        for &(interface, method) in group {
            if let Some(first) = first.filter(|&first| first != interface && interface.symbol().is_some()) {
                namesakes.firsts.insert(spot(interface), spot(first));
                namesakes.copies.entry(paths::folder(interface.file.path()).into()).or_default().push(spot(interface));
            } else {
                engine.reset_steps();
                let (hash, is_exact) = signature_hash(engine, method);
                namesakes.by_signature.entry(is_exact.then_some(hash)).or_default().push(spot(interface));
            }
        }
    }
    namesakes
}

/// Each interface that declares or embeds such a method, with that method, in the order of their places.
fn having<'a>(engine: &mut Engine<'a>, name: Name<'a>, parameters: usize) -> Vec<(Place<'a>, Place<'a>)> {
    let declared = asking_for(engine, name, parameters).into_iter();
    let mut found: FxHashMap<_, _> = declared.filter_map(|method| Some((method.parent()?, method))).collect();
    let mut names: Vec<Name<'a>> = found.keys().map(|interface| interface.name()).collect();
    names.sort_unstable_by_key(|name| name.text);
    let mut seen = FxHashSet::default();
    while let Some(inner) = names.pop() {
        let outers = if seen.insert(inner) { embedding(engine, inner) } else { Vec::new() };
        for outer in outers {
            engine.reset_steps();
            let method_of = |ty| if let Ty::Instance(place, _) = ty { found.get(&place).copied() } else { None };
            if let Some(method) = engine.lineage(Ty::Instance(outer, &[])).into_iter().find_map(method_of) {
                found.insert(outer, method);
                names.push(outer.name());
            }
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_unstable_by_key(|(interface, _)| (interface.file.path(), interface.scope));
    found
}

/// The same for two interfaces if the same types satisfy them.
fn interface_hash<'a>(engine: &mut Engine<'a>, interface: Place<'a>) -> u64 {
    let mut methods = Vec::new();
    for method in methods_of(engine, interface) {
        let package = if method.has(DefFlags::PUBLIC) { "" } else { paths::folder(method.file.path()) };
        methods.push((method.name().text, package, method.place().map(|place| signature_hash(engine, place))));
    }
    methods.sort_unstable();
    FxBuildHasher.hash_one(methods)
}

/// With whether only a signature with the same hash can match it.
fn signature_hash<'a>(engine: &mut Engine<'a>, method: Place<'a>) -> (u64, bool) {
    let mut hasher = FxHasher::default();
    let is_exact = hash_types(&signature(engine, method), &mut hasher);
    (hasher.finish(), is_exact)
}

/// It tells apart just what `interfaces::alike` does.
fn hash_types(types: &[Ty<'_>], hasher: &mut FxHasher) -> bool {
    types.len().hash(hasher);
    let mut is_exact = true;
    for ty in types {
        std::mem::discriminant(ty).hash(hasher);
        is_exact &= match *ty {
            Ty::Function(_) => true,
            Ty::Tuple(items) => hash_types(items, hasher),
            Ty::Instance(place, args) => {
                place.symbol().map(|symbol| (symbol.file.path(), symbol.def)).hash(hasher);
                hash_types(args, hasher)
            }
            Ty::Foreign(name, args, _) => {
                name.text.hash(hasher);
                hash_types(args, hasher)
            }
            _ => false,
        };
    }
    is_exact
}
